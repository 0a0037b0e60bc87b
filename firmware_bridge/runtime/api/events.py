"""The events that only an embedded toy gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tablewire.drivers.core.events import Emit, Event
from tablewire.drivers.core.loop import Loop

if TYPE_CHECKING:
    from tablewire.games.core import Result

MATCH = "match"  # the `part` of the events that come from the rules


class LongPress(Event):
    """A switch has been down for `long_press_s`, and still is.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.tap("select", seconds=1)
    ...     print(toy.seen(tablewire.LongPress)[0].part)
    select
    """

    __slots__ = ()


class ShortPress(Event):
    """A switch was let go before it became a long press.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.tap("select")
    ...     print(toy.seen(tablewire.ShortPress)[0].part)
    select
    """

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Move(Event):
    """A move was made and saved. `n` counts from 1, and `seat` is None for chance.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     match = toy.play("watch-your-step")
    ...     toy.twin.tap("select")
    ...     print(toy.seen(tablewire.Move)[0].n)
    1
    """

    n: int
    seat: int | None
    move: str


@dataclass(frozen=True, slots=True)
class Finished(Event):
    """The match is over, with this `result`.

    >>> toy = tablewire.open_toy("console", sim=True)
    >>> @toy.on(tablewire.Finished)
    ... def announce(event):
    ...     print(event.result.winners, event.result.reason)
    >>> toy.close()
    """

    result: "Result"


class PressLengths:
    """Follows every press with one LongPress or one ShortPress. It runs on the sensing loop.

    Both are made even if nobody awaits them, since `seen` may ask later. One timer serves all
    presses, and is left alone unless it would be late or no switch is down.
    """

    def __init__(self, loop: Loop, long_us: int, emit: Emit) -> None:
        self._clock = loop.clock
        self._long_us = long_us
        self._emit = emit
        self._due_us: dict[str, int] = {}  # when each press that is still short becomes long
        self._timer = loop.timer(self._report_long_press)

    def on_press(self, event: Event) -> None:
        due_us = self._due_us[event.part] = event.t_us + self._long_us
        if self._timer.due_us is None or due_us < self._timer.due_us:
            self._timer.at(due_us)

    def on_release(self, event: Event) -> None:
        if self._due_us.pop(event.part, None) is not None:
            if not self._due_us:
                self._timer.at(None)
            self._emit(ShortPress(event.part, event.t_us))

    def _report_long_press(self) -> None:
        part, now_us = min(self._due_us, key=self._due_us.__getitem__), self._clock.now_us()
        if self._due_us[part] <= now_us:
            del self._due_us[part]
            self._emit(LongPress(part, now_us))
        self._timer.at(min(self._due_us.values(), default=None))
