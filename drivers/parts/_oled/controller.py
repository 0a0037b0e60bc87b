"""Sends an OLED controller its settings, and the bytes of the picture that it does not hold yet."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from tablewire.drivers.core.bus import Bus
from tablewire.drivers.hal.interfaces import MAX_BLOCK, BusError

WIDTH = 128
COMMANDS, DATA = 0x00, 0x40
DISPLAY_OFF, DISPLAY_ON, NOP = 0xAE, 0xAF, 0xE3
STATUS_OFF = 0x40  # the bit that is set while the panel is off, as it is after a reset
# Up to six equal bytes cost no more to send than a new window and a new block do.
_RUN = re.compile(rb"[^\0]+(?:\0{1,6}[^\0]+)*")
_MAX_ARGUMENTS = 6
_CHECKS_PER_REFRESH = 12  # for damage that neither the status nor a failed transfer shows


class Span(NamedTuple):
    page: int
    column: int
    length: int


class FrameDiff:
    """Finds the spans in which the wanted frame differs from what the chip holds."""

    def __init__(self, width: int, pages: int) -> None:
        self.wanted: bytes | memoryview = bytes(width * pages)
        self._held = bytearray(width * pages)
        self._width = width
        self._pages = pages
        self._unknown_from = [0] * pages  # on each page, the first column that may hold anything
        self._next = 0  # searching on from the last span serves every page, however fast we draw

    @property
    def known(self) -> bool:
        """Whether every byte has been sent since it was last in doubt."""
        return min(self._unknown_from) == self._width

    def forget(self) -> None:
        self._unknown_from = [0] * self._pages

    def next_span(self) -> Span | None:
        first_page, column = divmod(self._next, self._width)
        for page in range(first_page, first_page + self._pages + 1):
            if span := self._span_in(page % self._pages, column):
                return span
            column = 0
        return None

    def take(self, span: Span) -> bytes:
        """The bytes to send for a span, which from now on count as held."""
        start = span.page * self._width + span.column
        self._next = start + span.length
        self._held[start : self._next] = data = bytes(self.wanted[start : self._next])
        if span.column <= self._unknown_from[span.page] < span.column + span.length:
            self._unknown_from[span.page] = span.column + span.length
        return data

    def invalidate(self, span: Span) -> None:
        """Mark a span as unknown, after its transfer has failed."""
        self._unknown_from[span.page] = min(self._unknown_from[span.page], span.column)

    def _span_in(self, page: int, column: int) -> Span | None:
        unknown = self._unknown_from[page]
        if unknown <= column:
            return Span(page, unknown, min(MAX_BLOCK, self._width - unknown))
        known = slice(page * self._width, page * self._width + unknown)
        changes = int.from_bytes(self.wanted[known]) ^ int.from_bytes(self._held[known])
        differing = changes.to_bytes(unknown).ljust(self._width, b"\xff")
        if not (run := _RUN.search(differing, column)):
            return None
        return Span(page, run.start(), len(run[0][:MAX_BLOCK].rstrip(b"\0")))


class Oled:
    """An OLED controller, which is updated one short transfer at a time.

    `settings` must not switch the panel off or on: they are sent again, and it would blink.
    `preamble` is sent before them, until it has arrived once.

    A reset switches the panel off, which most modules show in their status byte. That is tested
    first, and a module that fails is refreshed at every `check`. The panel is never switched on
    without cause, since that would hide a reset.
    """

    WRAPS = False  # whether the pointer goes on to the next page, at the column where it was put

    def __init__(
        self, bus: Bus, address: int, pages: int, settings: bytes, preamble: bytes = b""
    ) -> None:
        self.address = address
        self.pages = pages
        self.lit = True
        self._bus = bus
        self._settings = settings
        self._preamble = preamble
        self._diff = FrameDiff(WIDTH, pages)
        self._commands = bytearray()
        self._pointer: tuple[int, int] | None = None  # page and column, where they are known
        self._seek_span: Span | None = None  # at whose start the pointer was last put
        self._span: Span | None = None
        self._panel_lit: bool | None = None  # it is switched on only once it holds the picture
        self._status_steps: deque[Callable[[], None]] = deque()  # each makes one transfer
        self._showed_off = False  # it has passed the first half of the test
        self._lit_status: int | None = None  # None unless it has passed both
        self._checks_left = 0  # until the next refresh
        self._bus_failures = 0  # at the last check
        self.reconnect()

    def draw(self, frame: bytes | memoryview) -> None:
        self._diff.wanted = frame

    def turn_upside_down(self) -> None:
        """Mirror the columns and the rows. No argument in the settings has these two values."""
        self._settings = self._settings.translate(bytes.maketrans(b"\xa1\xc8", b"\xa0\xc0"))
        self.refresh()

    def reconnect(self) -> None:
        """Assume nothing, since the module may be another one."""
        self._showed_off, self._lit_status = False, None
        self._status_steps = deque([self._darken, self._test_dark_status])
        self.refresh()

    def refresh(self) -> None:
        """Send the settings and the picture again, and then switch the panel on or off."""
        self._resend()
        self._panel_lit = None

    def check(self) -> None:
        """Have the next transfers find and undo a reset, unless the chip is being set up."""
        if not self._panel_lit:
            return
        if self._lit_status is None:
            self.refresh()
        else:
            self._status_steps.append(self._poll_status)

    def send_next(self) -> bool:
        """Make one transfer, if any is needed. After a BusError, just call it again."""
        try:
            return self._send_next()
        except BusError:
            if self._span:
                self._diff.invalidate(self._span)
            self._start_over()
            raise

    def switch_off(self) -> None:
        self._bus.write(self.address, COMMANDS, bytes([NOP] * _MAX_ARGUMENTS + [DISPLAY_OFF]))

    def _resend(self) -> None:
        self._start_over()
        self._diff.forget()
        self._checks_left = _CHECKS_PER_REFRESH

    def _start_over(self) -> None:
        # A broken transfer may have left a command waiting for arguments. The NOPs feed it, and
        # the settings then undo whatever it made of them.
        self._commands = bytearray([NOP] * _MAX_ARGUMENTS) + self._preamble + self._settings
        self._pointer = self._seek_span = self._span = None

    def _send_next(self) -> bool:
        if self._commands:
            self._write(COMMANDS, bytes(self._commands[:MAX_BLOCK]))
            del self._commands[:MAX_BLOCK]
            self._preamble = b""
        elif self._status_steps:
            self._status_steps[0]()
            self._status_steps.popleft()
        elif self.lit != self._panel_lit and (self._diff.known or not self.lit):
            self._switch_panel()
        elif self.lit and (span := self._span or self._diff.next_span()):
            self._send_span(span)
        else:
            return False
        return True

    def _switch_panel(self) -> None:
        self._write(COMMANDS, bytes([DISPLAY_ON if self.lit else DISPLAY_OFF]))
        self._panel_lit = self.lit
        self._checks_left = 1  # a reset while the panel was off has left no sign
        if self.lit and self._showed_off:
            self._status_steps.append(self._test_lit_status)

    def _darken(self) -> None:
        self._write(COMMANDS, bytes([DISPLAY_OFF]))

    def _test_dark_status(self) -> None:
        self._showed_off = bool((self._read_status() or 0) & STATUS_OFF)

    def _test_lit_status(self) -> None:
        self._showed_off, status = False, self._read_status()
        if status is not None and not status & STATUS_OFF:
            self._lit_status = status

    def _poll_status(self) -> None:
        """The whole byte must match, or random bytes would hide every other reset."""
        self._checks_left -= 1
        failures = self._bus.failures.total()  # noise that broke one transfer may garble another
        if self._read_status() != self._lit_status:
            self.refresh()
        elif self._checks_left <= 0 or failures != self._bus_failures:
            self._resend()
        self._bus_failures = failures

    def _read_status(self) -> int | None:
        """None if it is refused. If the chip has gone, the next write says so."""
        self._pointer = None  # a module may take this for a read of its RAM
        return self._bus.probe_read(self.address, COMMANDS)

    def _send_span(self, span: Span) -> None:
        self._span, sought, pointer = span, self._seek_span, self._pointer
        if sought and pointer == (span.page, span.column):
            self._write(DATA, self._diff.take(span))
            end, self._span = span.column + span.length, None
            wraps = self.WRAPS and end == WIDTH
            self._pointer = (span.page + 1, sought.column) if wraps else (span.page, end)
            return
        on_page = sought and pointer and sought.page == pointer[0] == span.page
        self._write(COMMANDS, self._seek(span, new_page=not on_page))
        self._pointer, self._seek_span = (span.page, span.column), span

    def _seek(self, span: Span, new_page: bool) -> bytes:
        """The commands that put the chip's pointer on a span's start."""
        raise NotImplementedError

    def _write(self, control: int, data: bytes) -> None:
        self._bus.write(self.address, control, data, tries=1)
