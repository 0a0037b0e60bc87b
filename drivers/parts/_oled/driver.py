"""Sends a screen its picture in the gaps between the sensors' reads."""

import contextlib

from tablewire.drivers.core.bus import TRIES, Bus
from tablewire.drivers.core.driver import Driver, ScreenDriver, bus_fault
from tablewire.drivers.core.events import Emit, PartFault, Recovered
from tablewire.drivers.core.health import SCREEN_CHECK_US, next_check_us
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.interfaces import BusError, BusTimeout
from tablewire.drivers.parts._oled import OledModule
from tablewire.drivers.parts._oled.controller import WIDTH, Oled

RETRY_US = 200_000
MAX_YIELDED_US = 30_000  # a switch that never stops chattering must not freeze the picture


class Screen(ScreenDriver):
    """The driver of any OLED. It retries failed transfers, and refreshes a chip that was reset.

    If the chip does not answer at its own address, it is looked for at `other_addresses`.
    """

    def __init__(
        self,
        part: str,
        chip: Oled,
        bus: Bus,
        loop: Loop,
        emit: Emit,
        rest_after_us: int,
        other_addresses: tuple[int, ...] = (),
    ) -> None:
        self.rest_after_us = rest_after_us
        self.drawn = b""  # the last frame, which may not be on the panel yet
        self.rows = chip.pages  # of text, each 8 pixels high
        self._part = part
        self._chip = chip
        self._bus = bus
        self._loop = loop
        self._emit = emit
        self._sending = loop.timer(self._send)
        self._checking = loop.timer(self._check)
        self._addresses = chip.address, *other_addresses
        self._found = False
        self._failures = 0
        self._yielding_since_us: int | None = None

    def start(self) -> None:
        self._check()

    def show(self, frame: bytes) -> None:
        """From any thread."""
        if len(frame) != WIDTH * self.rows:
            raise ValueError(f"{self._part} takes {WIDTH * self.rows} bytes, not {len(frame)}")
        self._loop.post(self._draw, frame)

    def light(self, lit: bool) -> None:
        """From any thread. The picture is kept while the panel is off."""
        self._loop.post(self._light, lit)

    def close(self) -> None:
        with contextlib.suppress(BusError):
            self._chip.switch_off()

    def _draw(self, frame: bytes) -> None:
        self.drawn = frame
        self._chip.draw(frame)
        if self._failures < TRIES:
            self._sending.after(0)

    def _light(self, lit: bool) -> None:
        self._chip.lit = lit
        self._chip.refresh()
        self._check()

    def _check(self) -> None:
        self._chip.check()
        self._sending.after(0)
        due_us = next_check_us(self._loop.clock.now_us(), SCREEN_CHECK_US)
        self._checking.at(due_us if self._chip.lit else None)

    def _send(self) -> None:
        now_us = self._loop.clock.now_us()
        self._yielding_since_us = self._yielding_since_us or now_us
        free_us = min(self._bus.wanted_until_us, self._yielding_since_us + MAX_YIELDED_US)
        if now_us < free_us:
            self._sending.at(free_us)
            return
        self._yielding_since_us = None
        try:
            if not self._send_next():
                return
        except BusError as error:
            self._failed(now_us, error)
            return
        if self._failures >= TRIES:
            self._emit(Recovered(self._part, now_us))
        self._failures = 0
        self._sending.after(0)

    def _send_next(self) -> bool:
        """Until the chip is found, each address is tried in turn."""
        if self._found:
            return self._chip.send_next()
        for address in self._addresses:
            self._chip.address = address
            try:
                self._found = self._chip.send_next()
                break
            except BusError as error:
                if isinstance(error, BusTimeout) or address == self._addresses[-1]:
                    raise
        return self._found

    def _failed(self, now_us: int, error: BusError) -> None:
        self._failures += 1
        if self._failures == TRIES:
            self._found = False
            text, hint = bus_fault(self._part, self._addresses[0], error, *self._addresses[1:])
            self._emit(PartFault(self._part, now_us, text, hint))
            self._chip.reconnect()
        self._sending.after(0 if self._failures < TRIES else RETRY_US)


def open_screen(part: OledModule, toy: Toy, chip: Oled) -> Driver:
    if part.rotate:
        chip.turn_upside_down()
    rest_after_us = round(part.rest_after_s * 1e6)
    return Screen(part.name, chip, toy.bus, toy.loop, toy.emit, rest_after_us, part.candidates[1:])


DRIVER = Screen
