"""The SSD1306 by its commands and RAM, after Solomon Systech's datasheet."""

from collections.abc import Mapping
from importlib.util import find_spec
from random import Random
from typing import ClassVar

from tablewire.drivers.parts._oled.model import PAGES, WIDTH, SimOled
from tablewire.drivers.parts.ssd1306 import Ssd1306Module
from tablewire.drivers.sim.faults import FaultClass, SimPart
from tablewire.drivers.sim.twin import Twin

HORIZONTAL, VERTICAL, PAGE_MODE = 0, 1, 2
_LOOK_ALIKE = "tablewire.drivers.parts.sh1106"  # without its folder, only "wrong-chip" is lost


class SimSsd1306(SimOled):
    """Scrolling is parsed but not shown."""

    FAULT_CLASSES = {"wrong-chip": FaultClass.WRONG_CHIP}
    ARGUMENTS: ClassVar[Mapping[int, int]] = {
        **dict.fromkeys((0x20, 0x81, 0x8D, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1),
        **{0x21: 2, 0x22: 2, 0xA3: 2, 0x29: 5, 0x2A: 5, 0x26: 6, 0x27: 6},
    }

    def __init__(self, address: int, random: Random, height: int = 64) -> None:
        self._look_alike: SimOled | None = None
        super().__init__(address, random, height)

    def possible_faults(self) -> Mapping[str, str]:
        wrong = {"wrong-chip": "is an SH1106, as many modules that are sold as an SSD1306 are"}
        return (
            {**self.FAULTS, **wrong}
            if self._height == 64 and find_spec(_LOOK_ALIKE)
            else self.FAULTS
        )

    def fault_changed(self, fault: str) -> None:
        if fault == "wrong-chip":
            fitted = fault in self.faults
            self._look_alike = self._make_look_alike() if fitted else None
            self.reset()
        if self._look_alike:
            self._look_alike.faults = self.faults
        super().fault_changed(fault)

    def write(self, message: bytes) -> None:
        if self._look_alike:
            self._look_alike.write(message)
        super().write(message)

    def frame(self) -> bytes:
        return self._look_alike.frame() if self._look_alike else super().frame()

    def reset(self) -> None:
        if self._look_alike:
            self._look_alike.reset()
        self.mode = PAGE_MODE
        self.columns, self.pages = (0, WIDTH - 1), (0, PAGES - 1)
        self._first_column = 0
        super().reset()

    def _make_look_alike(self) -> SimOled:
        from tablewire.drivers.parts.sh1106.model import SimSh1106  # noqa: PLC0415

        return SimSh1106(self._address, self._random)

    def _reserved_bits(self) -> int:
        if self._look_alike:
            return self._look_alike._reserved_bits()
        return 0x06 if self._height == 64 else 0x03

    def _take_data(self, data: bytes) -> None:
        while data:
            # All up to the next turn of the pointer is stored at once, for speed.
            inside = self.mode == HORIZONTAL and self._column <= self.columns[1]
            run = data[: self.columns[1] - self._column + 1 if inside else 1]
            self._store(run)
            self._column += len(run) - 1
            self._advance()
            data = data[len(run) :]

    def _advance(self) -> None:
        if self.mode == HORIZONTAL:
            if self._next_column():
                self._next_page()
        elif self.mode == VERTICAL:
            if self._next_page():
                self._next_column()
        else:
            self._column = self._column + 1 if self._column < WIDTH - 1 else self._first_column

    def _next_column(self) -> bool:
        wraps = self._column == self.columns[1]
        self._column = self.columns[0] if wraps else (self._column + 1) % WIDTH
        return wraps

    def _next_page(self) -> bool:
        wraps = self._page == self.pages[1]
        self._page = self.pages[0] if wraps else (self._page + 1) % PAGES
        return wraps

    def _run_command(self, command: list[int]) -> None:
        match command:
            case [0x20, mode]:
                self.mode = mode & 3
            case [0x21, first, last]:
                self.columns = first & 0x7F, last & 0x7F
                self._column = self.columns[0]
            case [0x22, first, last]:
                self.pages = first & 7, last & 7
                self._page = self.pages[0]
            case [0x8D, pump]:
                self.pump = bool(pump & 0x04)
            case [code] if self.mode == PAGE_MODE and (code <= 0x1F or 0xB0 <= code <= 0xB7):
                self._run_in_page_mode(code)
            case _:
                super()._run_command(command)

    def _run_in_page_mode(self, code: int) -> None:
        if code <= 0x0F:
            self._column = self._first_column = self._first_column & 0x70 | code
        elif code <= 0x1F:
            self._column = self._first_column = (code & 7) << 4 | self._first_column & 0x0F
        else:
            self._page = code & 7


def simulate(part: Ssd1306Module, twin: Twin) -> SimPart:
    return twin.bus.attach(SimSsd1306(part.address, twin.random(part.name), part.height))
