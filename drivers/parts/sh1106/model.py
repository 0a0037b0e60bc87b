"""The SH1106 by its commands and RAM, after Sino Wealth's datasheet."""

from collections.abc import Mapping
from typing import ClassVar

from tablewire.drivers.parts._oled.model import SimOled
from tablewire.drivers.parts.sh1106 import Sh1106Module
from tablewire.drivers.sim.faults import SimPart
from tablewire.drivers.sim.twin import Twin


class SimSh1106(SimOled):
    """It has page mode only. The SSD1306's 20, 21, 22 and 8D mean nothing to it, so their
    arguments are taken for commands. Data past the last column is assumed to be lost."""

    COLUMNS = 132
    ARGUMENTS: ClassVar[Mapping[int, int]] = dict.fromkeys(
        (0x81, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1
    )

    def reset(self) -> None:
        super().reset()
        self.pump = True
        self.contrast = 0x80

    def _reserved_bits(self) -> int:
        return 0x08

    def _take_data(self, data: bytes) -> None:
        if kept := data[: max(0, self.COLUMNS - self._column)]:
            self._store(kept)
            self._column += len(kept)

    def _run_command(self, command: list[int]) -> None:
        match command:
            case [0xAD, 0x8A | 0x8B as converter]:
                self.pump = converter == 0x8B
            case [code] if code <= 0x0F:
                self._column = self._column & 0xF0 | code
            case [code] if code <= 0x1F:
                self._column = (code & 0x0F) << 4 | self._column & 0x0F
            case [code] if 0xB0 <= code <= 0xB7:
                self._page = code & 7
            case _:
                super()._run_command(command)


def simulate(part: Sh1106Module, twin: Twin) -> SimPart:
    return twin.bus.attach(SimSh1106(part.address, twin.random(part.name)))
