"""A round's strokes with their times, and the notes that keep them with a match."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from tablewire.drivers.core.stable_keys import stored_as
from tablewire.errors import InputError
from tablewire.firmware_bridge.storage.journal import PRINTED, Entry
from tablewire.firmware_bridge.util.text import counted
from tablewire.games.core import Drawing

FORMAT = 1
_STEPS = 1000  # across the frame, in a note
_PACE_STEP_MS, _PEN_UP_MS = 30, 250
_WIDTHS_PER_MS = 0.0011  # an unhurried hand
_MIN_FITTED = 0.4  # of the frame's height, so that a speck is not blown up


@stored_as("stroke.point")
class Point(NamedTuple):
    """Fractions of the frame as the drawer sees it, and the time since the drawing began."""

    x: float
    y: float
    t_ms: int


Stroke = list[Point]


@stored_as("stroke.tracing")
class Tracing(NamedTuple):
    round: int
    card: str  # "" for a printed one
    aspect: float
    strokes: list[Stroke]

    @property
    def end_ms(self) -> int:
        return self.strokes[-1][-1].t_ms if self.strokes else 0

    @property
    def summary(self) -> str:
        count = counted(len(self.strokes), "stroke")
        card = self.card or "a printed card"
        return f"round {self.round}, {card}, {count} in {self.end_ms / 1000:.1f} s"

    def shape(self) -> list[list[tuple[float, float]]]:
        """The strokes in true proportion, in heights of the frame."""
        return [[(x * self.aspect, y) for x, y, _ in stroke] for stroke in self.strokes]

    def watched(self, from_ms: float, to_ms: float) -> Drawing:
        """What was drawn between two times, as seen from the frame's other side."""
        strokes = (
            tuple((1 - x, y) for x, y, t_ms in stroke if from_ms <= t_ms <= to_ms)
            for stroke in self.strokes
            if stroke[-1].t_ms >= from_ms
        )
        return Drawing("", tuple(filter(None, strokes)), self.aspect)

    def revealed(self) -> Drawing:
        """All of it from that side, enlarged to fill a square."""
        shape = self.shape()
        xs, ys = zip(*(point for stroke in shape for point in stroke), strict=True)
        side = max(max(xs) - min(xs), max(ys) - min(ys), _MIN_FITTED)
        mid_x, mid_y = (max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2
        strokes = (
            tuple((0.5 - (x - mid_x) / side, 0.5 + (y - mid_y) / side) for x, y in stroke)
            for stroke in shape
        )
        return Drawing("", tuple(strokes))


def paced(picture: Drawing, aspect: float, margin: float) -> list[Stroke]:
    """A card's picture as a steady hand would trace it, `margin` clear of the frame's edges."""
    width, height = (1 - 2 * margin) * min(1, 1 / aspect), (1 - 2 * margin) * min(1, aspect)
    strokes, t_ms = [], 0
    for line in picture.strokes:
        corners = [(0.5 + (x - 0.5) * width, 0.5 + (y - 0.5) * height) for x, y in line]
        stroke = [Point(*corners[0], t_ms)]
        for (x0, y0), (x1, y1) in pairwise(corners):
            duration_ms = max(1, round(math.hypot(x1 - x0, (y1 - y0) / aspect) / _WIDTHS_PER_MS))
            for elapsed_ms in (*range(_PACE_STEP_MS, duration_ms, _PACE_STEP_MS), duration_ms):
                part = elapsed_ms / duration_ms
                stroke.append(
                    Point(x0 + (x1 - x0) * part, y0 + (y1 - y0) * part, t_ms + elapsed_ms)
                )
            t_ms += duration_ms
        if t_ms - stroke[0].t_ms < 3 * _PACE_STEP_MS:  # a dot needs time to be seen
            t_ms += 3 * _PACE_STEP_MS
            stroke.append(Point(*corners[-1], t_ms))
        strokes.append(stroke)
        t_ms += _PEN_UP_MS
    return strokes


def card_note(round_: int, value: int, picture: Drawing) -> Entry:
    strokes = [
        [round(each * _STEPS) for point in line for each in point] for line in picture.strokes
    ]
    card = {"name": picture.name, "value": value, "strokes": strokes}
    return {"type": "card", "format": FORMAT, "round": round_, **card}


def stroke_note(round_: int, aspect: float, stroke: Sequence[Point]) -> Entry:
    points = [[round(x * _STEPS), round(y * _STEPS), t_ms] for x, y, t_ms in stroke]
    return {"type": "stroke", "format": FORMAT, "round": round_, "aspect": aspect, "points": points}


def standing_notes(entries: Iterable[Entry]) -> list[Entry]:
    """A stored match's notes, without those that were undone."""
    notes: list[Entry] = []
    for entry in entries:
        if entry["type"] == "undo":
            notes = [note for note in notes if note["after"] <= entry["to"]]
        elif entry["type"] not in PRINTED:
            notes.append(entry)
    return notes


def tracings_in(notes: Iterable[Entry]) -> list[Tracing]:
    """One for each round in which the pen drew."""
    cards: dict[int, str] = {}
    tracings: dict[int, Tracing] = {}
    for note in notes:
        if note["type"] not in ("card", "stroke"):
            continue
        if note["format"] > FORMAT:
            raise InputError("A newer tablewire saved this match's drawings. Upgrade tablewire.")
        number = note["round"]
        if note["type"] == "card":
            cards[number] = note["name"]
        else:
            empty = Tracing(number, cards.get(number, ""), note["aspect"], [])
            stroke = [Point(x / _STEPS, y / _STEPS, t_ms) for x, y, t_ms in note["points"]]
            tracings.setdefault(number, empty).strokes.append(stroke)
    return list(tracings.values())
