"""The SSD1306 screen, which is addressed through a window of columns and pages."""

from tablewire.drivers.core.bus import Bus, Transfer
from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.part import Decoded
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts._oled.commands import decode_commands
from tablewire.drivers.parts._oled.controller import WIDTH, Oled, Span
from tablewire.drivers.parts._oled.driver import open_screen
from tablewire.drivers.parts.ssd1306 import Ssd1306Module

SET_COLUMNS, SET_PAGES = 0x21, 0x22
_OWN_COMMANDS = {
    0x20: ("ADDRESSING", 1),
    SET_COLUMNS: ("COLUMNS", 2),
    SET_PAGES: ("PAGES", 2),
    0x8D: ("CHARGE_PUMP", 1),
    0xAD: ("IREF", 1),
}


def _settings(height: int) -> bytes:
    return (
        b"\x20\x00\x40\xa1"  # horizontal addressing, start line 0, columns upright
        b"\xa8%c\xc8\xd3\x00"  # so many rows, upright, with no offset
        b"\xda%c"  # a tall panel's rows are on alternate sides
        b"\xd5\x80\xd9\xf1\xdb\x30"  # clock, precharge and VCOMH for the charge pump's supply
        b"\x81\xff\xa4\xa6"  # full contrast, showing RAM, not inverted
        b"\xad\x30\x8d\x14"  # internal reference current, charge pump on
    ) % (height - 1, 0x12 if height == 64 else 0x02)


class Ssd1306(Oled):
    WRAPS = True

    def __init__(self, bus: Bus, address: int, height: int = 64) -> None:
        super().__init__(bus, address, height // 8, _settings(height))

    def _seek(self, span: Span, new_page: bool) -> bytes:
        pages = [SET_PAGES, span.page, self.pages - 1] if new_page else []
        return bytes([SET_COLUMNS, span.column, WIDTH - 1, *pages])


def open_driver(part: Ssd1306Module, toy: Toy) -> Driver:
    return open_screen(part, toy, Ssd1306(toy.bus, part.address, part.height))


def decode(part: Ssd1306Module, transfer: Transfer) -> Decoded:
    return decode_commands(transfer, _OWN_COMMANDS)
