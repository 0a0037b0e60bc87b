"""Reports a part as faulty if it is pressed or turned faster than a person can sustain.

Each press adds to a part's score, which drains at a steady rate (a leaky bucket). A loose wire may
close no more often than a child taps, but it goes on for longer, and its openings are briefer.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.events import Click, Event, PartFault, Press, Recovered, Release
from tablewire.drivers.core.loop import Timer
from tablewire.drivers.core.stable_keys import key_of, stored_as

if TYPE_CHECKING:
    from tablewire.drivers.core.toy import Toy

QUIET_US = 5_000_000
_MAX_RATE_SCORE, _DRAIN_PER_SECOND = 500, 3  # so ten presses a second may go on for 70 s
FLICKER_US = 35_000  # a finger that taps ten times a second is up for about 50 ms
DROPOUT_US = 60_000  # a loose contact opens for up to 40 ms, and bounce and polling add to that
_FLICKER_RATE_SCORE, _CLICK_RATE_SCORE = 15, 0.1
# Captures store this hint, and capture/state.py finds a stored ChatterFault by it.
_HINT = "Look for a loose wire or a worn contact. It counts again once it is quiet."


@stored_as(key_of(PartFault))
class ChatterFault(PartFault):
    """A part chatters, so its presses are ignored. Files and messages store it as a `PartFault`."""

    __slots__ = ()


def is_chatter(fault: PartFault | None) -> bool:
    return isinstance(fault, ChatterFault)


def dropout_us(event: Event, opened_us: dict[str, int]) -> int | None:
    """How long a button was open, if this event is a press that only resumes a push.

    Give it every event, and it keeps each last release in `opened_us`. It goes by the events' own
    times, since they may have waited in a queue.
    """
    if isinstance(event, Release):
        opened_us[event.part] = event.t_us
    if not isinstance(event, Press) or event.part not in opened_us:
        return None
    open_us = event.t_us - opened_us[event.part]
    return open_us if open_us < DROPOUT_US else None


def watch_for_chatter(toy: Toy) -> None:
    """Start watching, except in a replay, which has its own clock and recorded faults."""
    if toy.loop.clock is toy.backend.clock:
        toy.shared("chatter", partial(_ChatterMonitor, toy))


class _ChatterMonitor(Driver):
    """Keeps a detector for each part, on the sensing loop."""

    def __init__(self, toy: Toy) -> None:
        self._detectors = {name: _ChatterDetector(name, toy) for name in toy.unit.parts}
        toy.listen(self._on_event)

    def _on_event(self, event: Event) -> None:
        if detector := self._detectors.get(event.part):
            detector.on_event(event)


class _ChatterDetector:
    def __init__(self, part: str, toy: Toy) -> None:
        self._part = part
        self._toy = toy
        self._score = 0.0
        self._last_us = 0
        self._opened_us: int | None = None
        self._flickered = False
        self._quiet_timer = Timer(
            toy.loop, self._recover
        )  # set while the part is reported as faulty

    def on_event(self, event: Event) -> None:
        if isinstance(event, Release):
            self._opened_us = event.t_us
        elif isinstance(event, Click):
            self._add(event.t_us, _CLICK_RATE_SCORE)
        elif isinstance(event, Press):
            flickered = self._opened_us is not None and event.t_us - self._opened_us < FLICKER_US
            # One flicker alone is a worn switch's bounce.
            self._add(event.t_us, _FLICKER_RATE_SCORE if flickered and self._flickered else 1)
            self._flickered = flickered

    def _add(self, t_us: int, points: float) -> None:
        drained = max(0, t_us - self._last_us) / 1e6 * _DRAIN_PER_SECOND
        self._score = min(_MAX_RATE_SCORE, max(0, self._score - drained) + points)
        self._last_us = t_us
        if self._quiet_timer.due_us is None:
            if self._score < _MAX_RATE_SCORE:
                return
            fault = ChatterFault(
                self._part, t_us, f"{self._part} chatters, so it is ignored.", _HINT
            )
            self._toy.loop.post(self._toy.emit, fault)  # after the press, outside any sensor
        self._quiet_timer.after(QUIET_US)

    def _recover(self) -> None:
        self._toy.emit(Recovered(self._part, self._toy.loop.clock.now_us()))
