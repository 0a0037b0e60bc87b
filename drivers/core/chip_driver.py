"""The base class of a driver that keeps a chip set up, up to date and watched."""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from tablewire.drivers.core.driver import Driver, bus_fault
from tablewire.drivers.core.events import PartFault, Recovered
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.hal.interfaces import BusError
from tablewire.errors import HardwareError

if TYPE_CHECKING:
    from tablewire.drivers.core.toy import Toy

Waits = Generator[int, None, Any]  # it yields microseconds, in place of sleeping

MAX_FAILURES = 3  # in a row, before a fault is reported
RETRY_US, FAULTY_RETRY_US = 20_000, 200_000
MAX_DEFERRED_US = 30_000


class ChipDriver(Driver):
    """A driver that survives a reset or a loose plug. Override the hooks that the chip needs.

    `set_up`, `update` and `check` run one at a time. Each may be a generator that yields
    microseconds to wait. If one raises HardwareError, the driver starts again from `set_up`, and
    reports a `PartFault` after three failures in a row.

    >>> class Latch(tablewire.ChipDriver):
    ...     value = 0
    ...     @tablewire.command
    ...     def show(self, value: int):
    ...         self.value = value
    ...         self.refresh()
    ...     def update(self):
    ...         self.toy.bus.transfer(self.address, bytes([self.value]))
    """

    BULK: ClassVar[bool] = False  # its I2C transfers wait while a switch's press is undecided

    check_interval_us = 500_000  # a sensor's driver sets its sampling interval here

    def __init__(self, toy: Toy, name: str, address: int = 0) -> None:
        self.toy = toy
        self.name = name
        self.address = address  # 0 for a chip that is not on I2C
        self.resets = 0  # times that the chip answered, but had lost its settings
        self.working = False  # whether its last check passed
        self._task = toy.task()
        self._stale = self._idle = False
        self._check_us = 0
        self._failures = 0

    def set_up(self) -> Waits | None:
        """Configure the chip, assuming nothing of its state. `update` and `check` follow."""
        return None

    def update(self) -> Waits | None:
        """Send what commands have changed. It runs once, however many `refresh` calls came."""
        return None

    def check(self) -> Waits | bool | None:
        """Read the chip. Return False if it has lost its settings, and must be set up again."""
        return None

    def make_safe(self) -> None:
        """Switch it off as the toy closes. It cannot yield, and a failed transfer is ignored."""

    def refresh(self) -> None:
        """Have `update` run as soon as the chip is free."""
        self._stale = True
        self._wake()

    def check_now(self) -> None:
        """Have `check` run as soon as the chip is free, as after an interrupt."""
        self._check_us = 0
        self._wake()

    def start(self) -> None:
        self._task.start(self._run())

    def close(self) -> None:
        if self._task.running:
            self._task.stop()
            self._idle = False
            with contextlib.suppress(HardwareError):
                self.make_safe()

    def _wake(self) -> None:
        if self._idle:
            self._task.timer.after(0)

    def _run(self) -> Iterator[int]:
        while True:
            try:
                yield from self._run_hook(self.set_up)
                yield from self._serve()
            except HardwareError as error:
                self._fail(error)
                yield RETRY_US if self._failures < MAX_FAILURES else FAULTY_RETRY_US

    def _serve(self) -> Iterator[int]:
        """Until the chip has lost its settings."""
        self._stale, self._check_us, checked = True, 0, False
        while True:
            if self._stale:
                self._stale = False
                yield from self._run_hook(self.update)
            if (now_us := self.toy.now_us) >= self._check_us:
                self._check_us = now_us + 1  # so that a `check_now` meanwhile shows
                if (yield from self._run_hook(self.check)) is False:
                    self.resets += 1
                    if checked:
                        return
                    raise HardwareError(tr("It does not keep its settings. Check its supply."))
                checked = True
                self._succeed()
                if self._check_us:
                    self._check_us = now_us + self.check_interval_us
            self._idle = True
            yield 0 if self._stale else max(0, self._check_us - self.toy.now_us)
            self._idle = False

    def _run_hook(self, hook: Any) -> Waits:
        yield from self._defer()
        if not isinstance(steps := hook(), Generator):
            return steps
        try:
            while True:
                yield next(steps)
                yield from self._defer()
        except StopIteration as end:
            return end.value

    def _defer(self) -> Iterator[int]:
        if self.BULK and self.address:
            latest_us = self.toy.now_us + MAX_DEFERRED_US
            while (left_us := min(self.toy.bus.wanted_until_us, latest_us) - self.toy.now_us) > 0:
                yield left_us

    def _succeed(self) -> None:
        if self._failures >= MAX_FAILURES:
            self.toy.emit(Recovered(self.name, self.toy.now_us))
        self._failures, self.working = 0, True

    def _fail(self, error: HardwareError) -> None:
        self._failures, self.working = self._failures + 1, False
        if self._failures != MAX_FAILURES:
            return
        if isinstance(error, BusError) and self.address:
            fault = bus_fault(self.name, self.address, error)
        else:
            fault = str(tr("{part} is not working.", part=self.name)), str(error)
        self.toy.emit(PartFault(self.name, self.toy.now_us, *fault))
