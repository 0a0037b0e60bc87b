"""Trace with the light pen: strokes go to the screen as they are made, and stay with the match."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from tablewire.drivers.core.events import Event
from tablewire.drivers.core.sampling import Wake
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.drivers.parts.light_pen.driver import LightPen
from tablewire.drivers.parts.light_pen.sensor import PenLift, PenMove
from tablewire.firmware_bridge.play.bench_support import Line
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.input.roles import SELECT
from tablewire.firmware_bridge.play.record import HUMAN
from tablewire.firmware_bridge.play.strokes import lessons
from tablewire.firmware_bridge.play.strokes.tracing import (
    Point,
    Stroke,
    Tracing,
    card_note,
    paced,
    stroke_note,
    tracings_in,
)
from tablewire.games.core import Ask, Drawing
from tablewire.games.core.match import Match
from tablewire.games.trace import FRAME_ASPECT, SEEN, TWO_TIE, UNIT, WRITTEN, Pad, Trace, deck

if TYPE_CHECKING:
    from tablewire.drivers.sim.twin import Twin
    from tablewire.firmware_bridge.play.controller import MatchController
    from tablewire.games.core.turns import Acting

PEOPLES_FILE, SIMULATED_FILE = "trace-lessons.json", "trace-lessons-simulated.json"
PEN = "pen"
REDRAW_US = 80_000
MAX_POINTS = 6000  # kept in a round: three minutes of a lit pen
_POINT_US = 30_000  # positions are averaged over this long, which also steadies the line
_PAUSE_MS = 1000  # before a bot traces again, and where a resumed drawing goes on
_WOBBLE, _BOT_MARGIN = 0.012, 0.02  # of the frame
_PUSH_US, _SETTLE_US = 80_000, 300_000


@stored_as("guesser", file_name="file_name", answer="_answer", timer="_timer")
class Guesser:
    """The unit as one more player, who guesses the card from the drawing."""

    def __init__(self, controller: MatchController) -> None:
        self.file_name = PEOPLES_FILE
        self._controller = controller
        self._answer: tuple[Match[Any], str] | None = None
        self._timer = controller.timer(self._play_answer, "guesser.answer")

    def guess(self, tracing: Tracing | None) -> None:
        """It knows what every player knows: the card's value, and which cards have gone.

        With no tracing to go by, it is a bot like any other.
        """
        match = self._controller.match
        if tracing is None:
            self._guessed(match, WRITTEN, "")
            return
        pad = match.game.known(match.state, None)
        cards: dict[str, lessons.Shape] = {
            name: deck()[name].picture.strokes for name in pad.left[pad.value - 1]
        }
        path = self._controller.record.journal.data_dir / self.file_name
        job = partial(lessons.guess, path, self._source(tracing), cards, tracing.shape())
        self._controller.worker.run(job, lambda answer: self._guessed(match, *answer))

    def learn(self, tracing: Tracing) -> None:
        record = self._controller.record
        if record.saving:
            lesson = lessons.TrainingExample(self._source(tracing), tracing.card, tracing.shape())
            job = partial(lessons.teach, record.journal.data_dir / self.file_name, lesson)
            self._controller.worker.run(job, self._warn)

    def _source(self, tracing: Tracing) -> str:
        return f"{self._controller.record.id}/{tracing.round}"

    def _guessed(self, match: Match[Any], card: str, warning: str) -> None:
        self._warn(warning)
        if match is self._controller.match:
            self._answer = match, card
            self._timer.after(self._controller.notifications.reading_us())

    def _play_answer(self) -> None:
        controller = self._controller
        if self._answer and self._answer[0] is controller.match:
            if controller.controls.menus:
                self._timer.after(controller.notifications.reading_us())
            else:
                controller.play(controller.match.asks[0].seat, self._answer[1])

    def _warn(self, warning: str) -> None:
        if warning:
            self._controller.notifications.warn(warning)


@stored_as(
    "tracing",
    guesser="_guesser",
    tracing="_tracing",
    stroke="_stroke",
    moves="_moves",
    zero_us="_zero_us",
    wanted_since_us="_wanted_since_us",
    timer="_timer",
)
class TraceBinding(Binding):
    TRIES = 1

    def __init__(self, controller: MatchController) -> None:
        super().__init__(controller)
        self._pen = controller.toy.driver(PEN, LightPen)
        self._aspect = self._pen.aspect if self._pen else FRAME_ASPECT
        self._guesser = Guesser(controller)
        self._tracing = Tracing(0, "", self._aspect, [])  # the pen's, or a bot's
        self._stroke: Stroke = []  # the stroke being drawn
        self._moves: list[PenMove] = []  # that will be its next point
        self._zero_us: int | None = None  # when the tracing's time began
        self._wanted_since_us: int | None = None
        self._on_pad: tuple[Tracing | None, list[Line]] = None, []  # a cache for the bench
        self._match = controller.match
        self._timer = controller.timer(self._redraw, "tracing.redraw")

    @property
    def _game(self) -> Trace:
        game = self.table.match.game
        assert isinstance(game, Trace)
        return game

    @property
    def _pad(self) -> Pad:
        pad: Pad = self.table.match.state
        return pad

    @property
    def _by_bot(self) -> bool:
        return not self.table.is_person(self._game.drawer(self._pad))

    @property
    def _sensed(self) -> bool:
        """Whether the pen has drawn one of the toy's cards in this round."""
        return bool(self._tracing.strokes and self._pad.card) and not self._by_bot

    def roles(self) -> Collection[str]:
        return (PEN,)

    def takes(self, turn: Acting) -> bool:
        return bool(self._pen) and self._pad.step == "trace"

    def plays(self, turn: Acting) -> bool:
        seats = self.table.record.seats
        return isinstance(turn, Ask) and self._pad.step == "guess" and seats[turn.seat] == UNIT

    def on_turn(self) -> None:
        controller, pad, earlier = self.table, self._pad, self._match
        onward, self._match = controller.match.before is earlier, controller.match
        if onward and pad.step == "guess":
            self._end_stroke()
        self._stroke, self._moves = [], []
        if controller.record.seats == (HUMAN, HUMAN):
            controller.notifications.warn_once(TWO_TIE)
        self._save_card()
        if not (onward and pad.step == "guess"):
            self._load_tracing()
        self._want(pad.step in ("look", "trace") and not self._by_bot)
        if any(map(self.plays, controller.match.asks)):
            self._guesser.guess(self._tracing if self._sensed else None)
        elif (
            pad.step == "mark"
            and not pad.marked
            and self._sensed
            and UNIT in controller.record.seats
        ):
            self._guesser.learn(self._tracing)
        controller.controls.ink = self._ink()

    def on_event(self, event: Event) -> None:
        if isinstance(event, PenLift):
            self._end_stroke()
        elif isinstance(event, Wake) and self.role_of(event) == PEN:
            self.notice("The toy was resting. Draw that again.")
        elif isinstance(event, PenMove) and self._may_draw(event):
            if self._pad.step == "look" and not self.table.play(self._game.drawer(self._pad), SEEN):
                return
            if self._zero_us is None:
                elapsed_ms = self._tracing.end_ms + _PAUSE_MS if self._tracing.strokes else 0
                self._zero_us = event.t_us - elapsed_ms * 1000
            if self._moves and event.t_us - self._moves[0].t_us >= _POINT_US:
                self._add_point()
            self._moves.append(event)
            if self._timer.due_us is None:
                self._timer.after(REDRAW_US)

    def on_sketch(self, points: Sequence[Sequence[float]], lifted: bool) -> None:
        """A finger on the drawer's page stands in for the pen."""
        if self._pad.step != "trace":
            return
        for x, y, age_ms in points:
            t_us = self.table.input_us - round(age_ms * 1000)
            last_ms = self._stroke[-1].t_ms if self._stroke else self._tracing.end_ms
            if self._zero_us is None:
                self._zero_us = t_us - (last_ms + _PAUSE_MS if self._tracing.strokes else 0) * 1000
            self._stroke.append(Point(x, y, max(last_ms, (t_us - self._zero_us) // 1000)))
        self.table.controls.wake()
        if lifted or len(self._stroke) > MAX_POINTS:
            self._end_stroke()
        else:
            self._redraw()

    def perform(self, turn: Acting, move: str, twin: Twin) -> Iterator[int]:
        from tablewire.drivers.parts.light_pen.model import SimPen  # noqa: PLC0415
        from tablewire.drivers.sim.faults import SimButton  # noqa: PLC0415

        unit, pad = self.table.toy.unit, self._pad
        self._guesser.file_name = SIMULATED_FILE  # simulated drawings must not replace people's
        if (pen := unit.playing(PEN)) and pad.card:
            random = Random(f"{self.table.match.seed}/{pad.turns}/hand")
            steady = paced(deck()[pad.card].picture, self._aspect, SimPen.MARGIN + _WOBBLE)
            ends_us = twin.part(pen.name, SimPen).trace([_wobbly(each, random) for each in steady])
            yield ends_us - twin.world.now_us + _SETTLE_US
        if select := unit.playing(SELECT):
            twin.part(select.name, SimButton).tap(_PUSH_US)
            yield _PUSH_US + _SETTLE_US

    def bench_hint(self) -> str:
        if self._wanted_since_us is None:
            return ""
        if self._pad.step == "look":
            return "Hold look to see your card. Then let go, and draw it in the frame."
        return "Now draw in the frame. Push the knob when you have finished."

    def pad_strokes(self) -> tuple[list[Line], bool]:
        from tablewire.drivers.parts.light_pen.model import SimPen  # noqa: PLC0415

        def on_pad(share: float) -> float:
            return round((share - SimPen.MARGIN) / (1 - 2 * SimPen.MARGIN), 3)

        strokes = [] if self._by_bot else self._tracing.strokes
        if self._on_pad[0] is not self._tracing or len(self._on_pad[1]) != len(strokes):
            lines = [[(on_pad(x), on_pad(y)) for x, y, _ in stroke] for stroke in strokes]
            self._on_pad = self._tracing, lines
        return self._on_pad[1], self._wanted_since_us is not None and not self.table.controls.menus

    def _save_card(self) -> None:
        pad = self._pad
        if pad.card:
            note = card_note(pad.turns, pad.value, deck()[pad.card].picture)
            if not any(note.items() <= each.items() for each in self.table.record.notes):
                self.table.keep(note)

    def _load_tracing(self) -> None:
        """Load the tracing from the match's notes, so that it survives an undo or a resume."""
        pad = self._pad
        self._tracing, self._zero_us = Tracing(pad.turns, pad.card, self._aspect, []), None
        if self._by_bot and pad.card:
            self._tracing.strokes.extend(paced(deck()[pad.card].picture, self._aspect, _BOT_MARGIN))
            self._zero_us = self.table.loop.clock.now_us()
        elif kept := tracings_in(n for n in self.table.record.notes if n.get("round") == pad.turns):
            self._tracing = kept[0]

    def _want(self, wanted: bool) -> None:
        if self._pen and wanted != (self._wanted_since_us is not None):
            self._wanted_since_us = self.table.asked_us if wanted else None
            self._pen.want(wanted)

    def _may_draw(self, move: PenMove) -> bool:
        since_us = self._wanted_since_us
        return since_us is not None and move.t_us >= since_us and not self.table.controls.menus

    def _add_point(self) -> None:
        moves, self._moves = self._moves, []
        assert self._zero_us is not None
        x, y = (sum(each) / len(moves) for each in zip(*((m.x, m.y) for m in moves), strict=True))
        self._stroke.append(Point(x, y, (moves[len(moves) // 2].t_us - self._zero_us) // 1000))
        self.table.controls.wake()
        if len(self._stroke) > MAX_POINTS:
            self._end_stroke()

    def _end_stroke(self) -> None:
        if self._moves:
            self._add_point()
        stroke, self._stroke = self._stroke, []
        room = max(0, MAX_POINTS - sum(map(len, self._tracing.strokes)))
        if len(stroke) > room:
            self.table.notice("Too long to keep. Undo starts again.")
        if stroke := stroke[:room]:
            self._tracing.strokes.append(stroke)
            self.table.keep(stroke_note(self._tracing.round, self._tracing.aspect, stroke))
        self._timer.after(0)

    def _redraw(self) -> None:
        self.table.controls.ink = self._ink()
        self.table.controls.redraw()

    def _ink(self) -> Drawing | None:
        """What the watchers see now. It sets the timer if that is going to change."""
        self._timer.at(None)
        step, tracing, trail_ms = self._pad.step, self._tracing, self._game.trail_s * 1000
        if step == "mark":
            return tracing.revealed() if tracing.strokes and not self._by_bot else None
        if step not in ("trace", "guess") or (
            not (tracing.strokes or self._stroke) and self._wanted_since_us is None
        ):
            return None
        if self._stroke:
            tracing = tracing._replace(strokes=[*tracing.strokes, self._stroke])
        if self._zero_us is None:
            return tracing.watched(math.inf if trail_ms else 0, math.inf)
        now_ms = (self.table.loop.clock.now_us() - self._zero_us) / 1000
        fades_ms = tracing.end_ms + trail_ms
        if self._by_bot and trail_ms:
            now_ms %= fades_ms + _PAUSE_MS
        if now_ms <= fades_ms or (self._by_bot and trail_ms):
            self._timer.after(REDRAW_US)
        return tracing.watched(now_ms - trail_ms if trail_ms else 0, now_ms)


def _wobbly(stroke: Stroke, random: Random) -> list[tuple[float, float, int]]:
    """A hand sways about its line once or twice a second."""
    sways = [(random.uniform(0.005, 0.012), random.uniform(0, math.tau)) for _ in "xy"]
    points = []
    for x, y, t_ms in stroke:
        dx, dy = (_WOBBLE * math.sin(rate * t_ms + phase) for rate, phase in sways)
        points.append((x + dx, y + dy, t_ms * 1000))
    return points


BINDING = TraceBinding
