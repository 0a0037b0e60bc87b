"""What the models of OLED controllers share: control bytes, row mapping and the panel."""

from collections.abc import Callable, Collection, Generator, Mapping
from functools import partial
from random import Random
from typing import ClassVar, Literal

from tablewire.drivers.core.calibration import Action
from tablewire.drivers.core.framebuffer import WIDTH_PX
from tablewire.drivers.core.readback import read_screen
from tablewire.drivers.core.sim_controls import SimControls, SimState
from tablewire.drivers.hal.interfaces import BusError
from tablewire.drivers.parts._oled import DIGITS, UNREADABLE, OledModule
from tablewire.drivers.sim.bus import SimChip
from tablewire.drivers.sim.faults import FaultClass
from tablewire.drivers.sim.twin import Twin

WIDTH, PAGES = 128, 8
_DEAD_ROWS = 0xFF << 24
_BITS_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_LOOKS, _LOOK_INTERVAL_US = 3, 200_000
MISTYPE_SHARE = 0.004  # of digits


class SimOled(SimChip):
    """A module on which A1 and C8 are upright. Its panel is 64 or 32 pixels high.

    The datasheets give a status byte whose bit 6 is 1 while the display is off. Only the SH1106's
    promises it over I2C, so `answer` can make this a module that has none.
    """

    FAULTS: ClassVar[Mapping[str, str]] = {
        **SimChip.FAULTS,
        "dead": "answers, but the panel stays dark",
        "dead-rows": "eight rows of the panel stay dark",
    }
    FAULT_CLASSES = {"dead*": FaultClass.DEAD}
    STRAP = 0x01
    COLUMNS: ClassVar[int] = WIDTH  # of RAM; the panel is on those in the middle
    ARGUMENTS: ClassVar[Mapping[int, int]] = {}

    def __init__(self, address: int, random: Random, height: int = 64) -> None:
        super().__init__(address)
        self.on_write: Callable[[], None] = lambda: None
        self.answer: Literal["status", "ones", "zeros", "noise", "nothing"] = "status"  # to a read
        self._random = random
        self._height = height
        self.reset()

    def reset(self) -> None:
        self.ram = bytearray(self._random.randbytes(self.COLUMNS * PAGES))  # as on the panel
        self.on = self.pump = self.all_lit = self.inverted = False
        self.remapped = self.flipped = False
        self.contrast = 0x7F
        self.start_line = self.offset = 0
        self.rows_driven = 64
        self.alternate_rows = True
        self._column = self._page = 0
        self._command: list[int] = []
        self._data_selected = False  # by the D/C bit of the last control byte
        self.on_write()

    def write(self, message: bytes) -> None:
        at = 0
        while at < len(message):
            control = message[at]
            end = at + 2 if control & 0x80 else len(message)  # Co: one byte, then a control byte
            self._data_selected = bool(control & 0x40)
            if self._data_selected:
                self._take_data(message[at + 1 : end])
            else:
                for value in message[at + 1 : end]:
                    self._take_command(value)
            at = end
        self.on_write()

    def begin_read(self) -> None:
        if self.answer == "nothing":
            raise BusError(f"the chip at 0x{self.address:02X} does not acknowledge a read")

    def read_byte(self) -> int:
        if self.answer in ("ones", "zeros"):
            return 0xFF if self.answer == "ones" else 0x00
        if self.answer == "noise" or self._data_selected:  # reading the RAM is not modelled
            return self._random.randrange(256)
        return self._reserved_bits() | (0x00 if self.on else 0x40)

    def frame(self) -> bytes:
        """What a person sees: 8 or 4 pages of 128 bytes, with bit 0 on top."""
        pages = self._height // 8
        if not (self.on and self.pump) or "dead" in self.faults or "missing" in self.faults:
            return bytes(WIDTH * pages)
        margin = (self.COLUMNS - WIDTH) // 2
        starts = range(margin, len(self.ram), self.COLUMNS)
        ram = b"".join(self.ram[start : start + WIDTH] for start in starts)
        scans = map(self._scan_of, range(self._height))
        rows = [(at + self.start_line) % 64 if at < self.rows_driven else None for at in scans]
        plain = not (self.inverted or self.all_lit or "dead-rows" in self.faults)
        if plain and rows == list(range(self._height)):
            return ram[: WIDTH * pages]
        columns = [self._lit(ram[x::WIDTH], rows).to_bytes(pages, "little") for x in range(WIDTH)]
        return bytes(column[page] for page in range(pages) for column in columns)

    def _scan_of(self, y: int) -> int:
        """When in the scan a row of the panel is lit."""
        if self._height == 64:
            common = y if self.alternate_rows else y // 2 + y % 2 * 32
            return ((common if self.flipped else 63 - common) + self.offset) % 64
        common = (31 - y) * (2 if self.alternate_rows else 1)  # it is on one side's pins only
        return ((self.rows_driven - 1 - common if self.flipped else common) + self.offset) % 64

    def _lit(self, column: bytes, rows: list[int | None]) -> int:
        held = int.from_bytes(column, "little")
        held = -1 if self.all_lit else ~held if self.inverted else held
        lit = sum((held >> row & 1) << y for y, row in enumerate(rows) if row is not None)
        return lit & ~_DEAD_ROWS if "dead-rows" in self.faults else lit

    def _store(self, data: bytes) -> None:
        """From the pointer on, within its page."""
        x = self._column if self.remapped else self.COLUMNS - self._column - len(data)
        start = self._page * self.COLUMNS + x
        self.ram[start : start + len(data)] = data if self.remapped else data[::-1]

    def _reserved_bits(self) -> int:
        """Of the status byte, as the ss_oled library and Meshtastic find them on real modules."""
        raise NotImplementedError

    def _take_data(self, data: bytes) -> None:
        raise NotImplementedError

    def _take_command(self, value: int) -> None:
        self._command.append(value)  # arguments may come in later transfers
        if len(self._command) > self.ARGUMENTS.get(self._command[0], 0):
            command, self._command = self._command, []
            self._run_command(command)

    def _run_command(self, command: list[int]) -> None:
        match command:
            case [0x81, contrast]:
                self.contrast = contrast
            case [0xA8, ratio] if ratio & 0x3F >= 15:
                self.rows_driven = (ratio & 0x3F) + 1
            case [0xD3, offset]:
                self.offset = offset & 0x3F
            case [0xDA, pins]:
                self.alternate_rows = bool(pins & 0x10)
            case [0xA0 | 0xA1 as code]:
                self.remapped = code == 0xA1
            case [0xA4 | 0xA5 as code]:
                self.all_lit = code == 0xA5
            case [0xA6 | 0xA7 as code]:
                self.inverted = code == 0xA7
            case [0xAE | 0xAF as code]:
                self.on = code == 0xAF
            case [0xC0 | 0xC8 as code]:
                self.flipped = code == 0xC8
            case [code] if 0x40 <= code <= 0x7F:
                self.start_line = code & 0x3F


def read_digits(read_frame: Callable[[], bytes], random: Random) -> Generator[int, None, str]:
    """Look for a while, and type what is there if it is steady and has no dark line."""
    seen = {read_frame()}
    for _ in range(_LOOKS):
        yield _LOOK_INTERVAL_US
        seen.add(read_frame())
    frame = seen.pop()
    if seen or _has_dark_row(frame):
        return UNREADABLE
    digits = [each for each in read_screen(frame) if each.isdigit()]
    if len(digits) != len(frame) // WIDTH_PX:
        return UNREADABLE
    return "".join(random.choice(DIGITS) if random.random() < MISTYPE_SHARE else d for d in digits)


def _has_dark_row(frame: bytes) -> bool:
    bands = (frame[start : start + WIDTH_PX] for start in range(0, len(frame), WIDTH_PX))
    return not all(any(each >> y & 1 for each in band) for band in bands for y in range(8))


def inapplicable_faults(part: OledModule) -> Collection[str]:
    """A screen with no address in the unit file works at its other one too."""
    return ("wrong-address",) if len(part.candidates) > 1 else ()


def sim_controls(part: OledModule, twin: Twin) -> SimControls:
    chip = twin.part(part.name, SimOled)

    def watch(changed: Callable[[], None]) -> None:
        chip.on_write = changed

    def state() -> SimState:
        return SimState.of_screen(_as_mounted(part, chip))

    return SimControls(state=state, watch=watch, has_frame=True)


def observe(
    part: OledModule, twin: Twin, action: Action, random: Random
) -> Generator[int, None, str]:
    return read_digits(partial(_as_mounted, part, twin.part(part.name, SimOled)), random)


def _as_mounted(part: OledModule, chip: SimOled) -> bytes:
    """With `rotate`, the module is upside down in the toy."""
    return chip.frame()[::-1].translate(_BITS_REVERSED) if part.rotate else chip.frame()
