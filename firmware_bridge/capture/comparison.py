"""How a replay differs from what happened when its capture was made."""

from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from tablewire.drivers.core.events import Event
from tablewire.firmware_bridge.capture.format import EventEntry, Printed, SampleEntry, describe
from tablewire.firmware_bridge.capture.replay import Playback
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.storage.journal import Entry
from tablewire.games.core import player

_MAX_LISTED = 10


class _EventLine(NamedTuple):
    t_us: int
    text: str


class ReplayComparison(MatchObserver):
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._events: Counter[_EventLine] = Counter()
        self._lines: list[Entry] = []
        self._last_sample_us = playback.start_us
        for sample in playback.capture.sensing.only(SampleEntry):
            self._last_sample_us = sample.t_us
        self._from_last_sample: list[_EventLine] = []
        playback.toy.listen(self._on_event)

    def line(self, line: Entry) -> None:
        if line.get("outcome") != "unfinished":
            self._lines.append(line)

    def report(self) -> list[str]:
        """The differences, if any. Call it once the controller has stopped."""
        playback = self._playback
        playback.clock.block_until(
            playback.end_us
        )  # feed samples from after the controller stopped
        surplus = self._events.copy()
        surplus.subtract(
            _event_line(it.kind, it.fields) for it in playback.capture.sensing.only(EventEntry)
        )
        gained, lost = +surplus, -surplus
        if playback.capture.cut_off:  # the cut may fall between a sample and its event
            for event_line in self._from_last_sample:
                del gained[event_line]
        events = [*self._listing("gained", gained), *self._listing("lost", lost)]
        if move := self._first_difference():
            return [*events, move]
        return [*events, "The moves are the same."] if events else []

    def _on_event(self, event: Event) -> None:
        event_line = _event_line(*describe(event))
        self._events[event_line] += 1
        if self._playback.clock.now_us() >= self._last_sample_us:
            self._from_last_sample.append(event_line)

    def _listing(self, how: str, events: Counter[_EventLine]) -> list[str]:
        listed = [
            f"  {(t_us - self._playback.start_us) / 1e6:9.3f} s  {text}"
            for t_us, text in sorted(events)[:_MAX_LISTED]
        ]
        more = [f"  and {len(events) - len(listed)} more"] if len(events) > len(listed) else []
        return [f"Events {how}: {events.total()}", *listed, *more] if events else []

    def _first_difference(self) -> str:
        capture = self._playback.capture
        printed = (each.line for each in capture.controller.only(Printed))
        for then, now in zip_longest(printed, self._lines):
            if capture.cut_off and None in (then, now):  # the cut may fall within a move's lines
                break
            before, after = _describe_line(then), _describe_line(now)
            if before != after:
                return f"The first move that differs was {before}, and is now {after}."
        return ""


def _event_line(kind: str, fields: Entry) -> _EventLine:
    more = (f"{key}={value}" for key, value in fields.items() if key not in ("part", "t_us"))
    t_us = fields.get("t_us")
    text = " ".join([str(fields.get("part")), kind.lower(), *more])
    return _EventLine(t_us if isinstance(t_us, int) else 0, text)


def _describe_line(line: Entry | None) -> str:
    match line:
        case {"type": "move", "n": n, "seat": None | int() as seat, "move": move}:
            return f"move {n}, '{move}' by {'chance' if seat is None else player(seat)}"
        case {"type": "undo", "to": to}:
            return f"an undo to move {to}"
        case {"outcome": outcome}:
            return f"the result '{outcome}'"
    return "none"
