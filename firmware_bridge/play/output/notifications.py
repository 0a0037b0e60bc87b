"""Messages for the players: the game's news, notices, and faults in parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.events import ActiveFaults, Event, Gap, PartFault, Recovered
from tablewire.drivers.core.peripherals import reads_aloud
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.firmware_bridge.display.scene import Signs
from tablewire.firmware_bridge.play.output.signs import SignObserver, signs_after, sounded
from tablewire.firmware_bridge.play.output.spoken import spoken
from tablewire.firmware_bridge.storage import quarantine
from tablewire.games.core import Result, Text, player
from tablewire.games.core.match import Match

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

_MISSED = "Steps may have been missed."
NOTICE_US = 4_000_000
_BASE_READING_US, _READING_US_PER_CHAR = 600_000, 35_000
_SPEECH_US_PER_CHAR = 100_000
_REAL_TIME_PAUSE_US = 100_000


@stored_as(
    "notifications",
    troubles="faults",
    news="_news",
    notice="_notice",
    signs="_signs",
    alert="_alert",
    warned="_warned",
    gaps="_gaps",
    notice_timer="_notice_timer",
    alert_timer="_alert_timer",
)
class Notifications:
    """A notice stands in for the news until the next move. An alert outlasts moves."""

    def __init__(self, controller: MatchController) -> None:
        self.faults: dict[str, PartFault] = {}
        self._controller = controller
        self._news = ("", "")
        self._notice: tuple[str, str] | None = None
        self._signs: Signs | None = None
        self._alert = ""
        self._warned: set[str] = set()
        self._gaps: Counter[str] = Counter()
        self._notice_timer = controller.timer(self.end_notice, "notifications.notice")
        self._alert_timer = controller.timer(self._end_alert, "notifications.alert")

    @property
    def latest(self) -> tuple[str, str]:
        """The text to show, and its cue."""
        text, cue = self._notice or self._news
        return (f"{self._alert} {text}".strip(), "trouble") if self._alert else (text, cue)

    @property
    def signs(self) -> Signs | None:
        """The pictures of the latest text, in a game that has them."""
        if self._signs and (self._notice or self._alert):
            cue = self.latest[1]
            return self._signs._replace(told=(cue,) if cue else ())
        return self._signs

    @property
    def last_notice(self) -> str:
        return self._notice[0] if self._notice else ""

    def reading_us(self) -> int:
        """How long a bot waits, so that people can follow."""
        if self._controller.clock.real_time:
            return _REAL_TIME_PAUSE_US
        view = self._controller.match.view(None)
        chars = len(view.news) + sum(
            len(each.text) for each in view.panels if isinstance(each, Text)
        )
        aloud = 0
        if reads_aloud(self._controller.toy.unit):
            aloud = len(spoken(self._controller.match.game.read_aloud(view.news)))
        whole_us = _BASE_READING_US + max(_READING_US_PER_CHAR * chars, _SPEECH_US_PER_CHAR * aloud)
        # A turn timer leaves two thirds of the turn for thinking.
        limits = (
            ask.deadline.ms * 1000 // 3 for ask in self._controller.match.asks if ask.deadline
        )
        return min([whole_us, *limits])

    def report(self, positions: Sequence[Match[Any]], undone: bool) -> None:
        """Announce what the moves to these positions did, or with none the current position."""
        match = self._controller.match
        views = [each.view(None) for each in positions or [match]]
        texts = [*dict.fromkeys(view.news for view in views if view.news)]
        cue = next((view.cue for view in reversed(views) if view.cue), "")
        if isinstance(match.turn, Result):
            texts.append(match.turn.reason)
            cue = {"win": "win", "tie": "tie", "loss": "lose"}[match.turn.outcome]
        self._news = ("Move undone.", "undo") if undone else (" ".join(texts), cue)
        self._notice = None
        before = self._signs if positions else None
        self._signs = signs_after(match, views, self._news[1])
        self._announce(*self._news, sounded(match, self._signs, before) if self._signs else ())
        record = self._controller.record
        if warning := record.storage_warning:
            record.storage_warning = ""
            self.warn(f"{warning} They are in {record.journal.data_dir / quarantine.FOLDER}.")
            self.alert(warning)

    def notice(self, text: str, cue: str) -> None:
        self._notice = text, cue
        self._notice_timer.after(NOTICE_US)
        self._announce(text, cue)

    def end_notice(self) -> None:
        if self._notice:
            self._notice = None
            self._controller.controls.redraw()

    def warn(self, text: str) -> None:
        for observer in self._controller.observers:
            observer.warn(text)

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self.warn(text)

    def on_event(self, event: Event) -> None:
        ActiveFaults(self.faults).apply(event)
        if isinstance(event, PartFault):
            named = "" if event.part in event.text else f"{event.part}: "
            self.warn(f"{named}{event.text} {event.hint}".strip())
            self.alert(event.text)
        elif isinstance(event, Recovered):
            self.warn(f"{event.part} works again.")
            self._end_alert()
        elif isinstance(event, Gap):
            self._report_gap(event.part)

    def _report_gap(self, part: str) -> None:
        self._gaps[part] += 1
        count = self._gaps[part]
        if count == 1:
            self.warn(
                f"{part} was not sensed for a while, so steps or presses may have been missed."
            )
        elif count.bit_count() == 1:  # a bad cable must not flood the log
            self.warn(f"{part} has had {count} gaps in its input. Check its cable and power.")
        if self._alert != _MISSED:
            self.alert(_MISSED)

    def alert(self, text: str) -> None:
        self._alert = text
        self._alert_timer.after(NOTICE_US)
        self._announce("", "trouble")

    def _end_alert(self) -> None:
        self._alert = ""
        self._controller.controls.redraw()

    def _announce(self, text: str, cue: str, signs: Sequence[str] = ()) -> None:
        self._controller.controls.redraw()
        for observer in self._controller.observers:
            if self._signs and isinstance(observer, SignObserver):
                observer.say(cue, signs)
            else:
                observer.announce(text, cue)


def headline(outcome: str, winners: Sequence[int]) -> str:
    """A result in a few words."""
    if outcome != "win":
        return {"tie": "It is a tie", "loss": "Everyone loses"}.get(outcome, "Unfinished")
    if len(winners) == 1:
        return f"{player(winners[0])} wins!"
    return f"P{'+'.join(str(seat + 1) for seat in winners)} win!"
