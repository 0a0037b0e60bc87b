"""Turns a bouncing contact into one press and one release.

A burst begins at the first contact and ends when the contact has been open for `release_us`.
It becomes a press as soon as its closed time adds up to `press_us`:

    contact  ____|‾|_|‾‾‾‾‾‾‾‾‾‾|__|‾‾‾‾‾‾|_|‾|______________|‾|__________
    events       ^ Press                      ^ Release       (a spike)

No tap is shorter than `MIN_TAP_US`, so an opening in that first part of a press is timed from its
end. A worn contact opens for longest just after it is struck.
"""

from typing import ClassVar

from tablewire.drivers.core.events import Emit, Held, Press, Release
from tablewire.drivers.core.stable_keys import stored_as

PRESS_US = 200  # interference spikes are shorter than this, and come singly
RELEASE_US = 10_000  # real held keys were recorded dropping out for up to 8.5 ms
MIN_TAP_US = 20_000  # a worn key was recorded open from 8.5 to 22 ms after its first contact

# Captures store this, and replay by the rules that made them. Rules 1 have no minimum tap, and a
# match under them looks for neither dropouts nor switches that stick.
SWITCH_RULES = 2


@stored_as(
    "switch",
    closed="closed",
    pressed="pressed",
    deadline_us="deadline_us",
    first_us="_first_us",
    since_us="_since_us",
    closed_us="_closed_us",
)
class SwitchSensor:
    """A debouncer. Give it the contact's edges in order, and call `advance` at `deadline_us`.

    >>> sensor = tablewire.SwitchSensor("start", lambda event: print(type(event).__name__))
    >>> sensor.edge(1000, True)
    >>> sensor.advance(sensor.deadline_us)
    Press
    """

    INPUTS: ClassVar[tuple[str, ...]] = ("begin", "edge", "found_open", "advance")

    def __init__(
        self, part: str, emit: Emit, press_us: int = PRESS_US, release_us: int = RELEASE_US
    ) -> None:
        self.part = part
        self.closed = False
        self.pressed = False
        self.deadline_us: int | None = None
        # A lowered release threshold is for something that is faster than a finger.
        self.min_tap_us = MIN_TAP_US if release_us >= RELEASE_US else 0
        self._emit = emit
        self._press_us = press_us
        self.release_us = release_us
        self._first_us: int | None = None  # the burst's first contact
        self._since_us = 0  # the last change
        self._closed_us = 0  # closed time in this burst, before the last change

    @property
    def undecided(self) -> bool:
        """Whether there was a contact that may yet become a press."""
        return self._first_us is not None and not self.pressed

    def date_closing(self, seen_us: int) -> int:
        """The time to give a closing that a read found. An opening within `release_us` of a
        press's first contact is its bounce, however late the next read comes."""
        if self._first_us is None or not self.pressed or self.closed:
            return seen_us
        if self._since_us - self._first_us > self.release_us:
            return seen_us
        return min(seen_us, self._since_us + self.release_us - 1)

    def begin(self, t_us: int, closed: bool) -> None:
        """Give the level at which sensing starts."""
        self._since_us = t_us
        if closed:
            self.closed = self.pressed = True
            self._first_us = t_us
            self._emit(Held(self.part, t_us))

    def edge(self, t_us: int, closed: bool) -> None:
        """The contact closed or opened at this time. A repeated level only passes time."""
        if self.deadline_us is not None and t_us >= self.deadline_us:
            self._decide()
        if closed == self.closed:
            return
        if t_us < self._since_us:
            t_us = self._since_us
        if not closed:
            self._closed_us += t_us - self._since_us
            self.deadline_us = self._burst_end_us(t_us)
        elif self.pressed:
            self.deadline_us = None
        else:
            if self._first_us is None:
                self._first_us = t_us
            self.deadline_us = t_us + self._press_us - self._closed_us
        self.closed = closed
        self._since_us = t_us

    def found_open(self, t_us: int) -> None:
        """The contact opened at some time up to this one, so no closed time is credited."""
        if self.closed:
            self.closed = False
            self._since_us = max(t_us, self._since_us)
            self.deadline_us = self._burst_end_us(self._since_us)

    def advance(self, t_us: int) -> None:
        """Nothing changed up to this time."""
        self.edge(t_us, self.closed)

    def _burst_end_us(self, opened_us: int) -> int:
        if self.pressed and self._first_us is not None:
            opened_us = max(opened_us, self._first_us + self.min_tap_us)
        return opened_us + self.release_us

    def _decide(self) -> None:
        self.deadline_us = None
        if self.closed:
            assert self._first_us is not None
            self.pressed = True
            self._emit(Press(self.part, self._first_us))
            return
        was_pressed = self.pressed
        self.pressed, self._first_us, self._closed_us = False, None, 0
        if was_pressed:
            self._emit(Release(self.part, self._since_us))
