"""Snug as a Bug in a Rug: together, hide every bug before the third stink bug lands."""

from __future__ import annotations

import csv
import re
from functools import partial
from random import Random
from typing import NamedTuple

from tablewire.games.core import (
    Ask,
    Chance,
    Content,
    Game,
    Grid,
    Option,
    Prompt,
    Result,
    Text,
    Turn,
    View,
    cell,
    packaged,
)
from tablewire.games.core.page_rules import PageRules

DIE = ("colour", "shape", "number")
FEATURES = (*DIE, "eyes")
SHAPES = {"circle": "●", "square": "■", "triangle": "▲", "heart": "♥", "star": "★", "diamond": "◆"}
EYES = ("big", "small")
SEVERAL = "several"  # what counts at level 3, in place of one feature
_COLUMNS = 6  # as many bugs as fit across the screen

Features = dict[str, str]  # of a bug, or of a section of the spinner


class Rug(NamedTuple):
    out: frozenset[str]  # the cells of the bugs that are not yet snug
    step: str  # roll, spin or find
    counts: str  # the feature to match, or SEVERAL
    snug: tuple[str, ...] = ()  # in the order in which they were hidden
    stink: int = 0
    section: str = ""
    found: int = 0  # since the last spin
    last: str = ""  # roll, spin, hide, or what counted when a stink bug landed
    turns: int = 1


def house(name: str) -> list[Features]:
    return list(csv.DictReader(packaged(f"snug_{name}.csv").splitlines()))


def described(it: Features) -> str:
    return f"{it['colour']} {SHAPES[it['shape']]}{it['number']} {it['eyes']}"


def drawn(bug: Features) -> str:
    """Three characters, so that the whole rug fits on the screen. A capital means big eyes."""
    initial = bug["colour"][0].upper() if bug["eyes"] == "big" else bug["colour"][0]
    return f"{initial}{SHAPES[bug['shape']]}{bug['number']}"


def pictured(it: Features, counts: str = SEVERAL) -> tuple[str, ...]:
    """The signs of the features that count."""
    signs = it | {"eyes": f"{it['eyes']}-eyes"}
    return tuple(signs[each] for each in FEATURES if counts in (each, SEVERAL))


def even_eyes(game: SnugAsABug, rug: Rug, ask: Ask[Rug], random: Random) -> str:
    """Keeps big and small eyes even. Among equals, it spares the last few bugs of any spin."""
    eyes = [game.bug_at[at]["eyes"] for at in rug.out]
    later = DIE if game.level == 2 else (rug.counts,)
    left = [rug.out.intersection(game.matching[each, s]) for each in later for s in game.spins]

    def spare(at: str) -> tuple[int, float]:
        missed = sum(0.5 ** len(bugs) for bugs in left if at in bugs)
        return eyes.count(game.bug_at[at]["eyes"]), -missed

    return max(ask.moves, key=spare)


class SnugAsABug(Game[Rug]):
    id = "snug-as-a-bug"
    title = "Snug as a Bug in a Rug"
    players = (1, 4)
    cooperative = True
    bots = {"even-eyes": even_eyes}

    level = Option(1, "1 rolls once, 2 rolls each turn, 3 matches two features", low=1, high=3)
    stink_bugs = Option(3, "how many stink bugs lose the game", low=1, high=20)
    level3_bugs = Option(2, "how many bugs a turn takes at level 3", low=1, high=4)
    level3_features = Option(2, "how many features must match at level 3", low=1, high=4)
    colour_faces = Option(2, "how many faces of the die say colour", high=6)
    shape_faces = Option(2, "how many say shape", high=6)
    number_faces = Option(2, "how many say number", high=6)
    bugs = Content(partial(house, "bugs"), "the colourful bugs", reader="bug-features")
    sections = Content(partial(house, "sections"), "the spinner's sections", reader="bug-features")

    def set_up(self) -> None:
        self.faces = self.colour_faces, self.shape_faces, self.number_faces
        self.require(any(self.faces), "the die needs a face")
        self.bug_at = {cell(*divmod(at, _COLUMNS)): bug for at, bug in enumerate(self.bugs)}
        self.spinner = {str(number): each for number, each in enumerate(self.sections, 1)}
        self.spins = tuple(self.spinner)
        self.matching = {
            (counts, spin): [at for at, bug in self.bug_at.items() if self.fits(bug, shown, counts)]
            for counts in (*FEATURES, SEVERAL)
            for spin, shown in self.spinner.items()
        }

    def fits(self, bug: Features, shown: Features, counts: str) -> bool:
        if counts == SEVERAL:
            return sum(bug[each] == shown[each] for each in FEATURES) >= self.level3_features
        return bug[counts] == shown[counts]

    def start(self) -> Rug:
        out = frozenset(self.bug_at)
        return Rug(out, "spin", SEVERAL) if self.level == 3 else Rug(out, "roll", "")

    def turn(self, rug: Rug) -> Turn[Rug]:
        out, step, seat = rug.out, rug.step, (rug.turns - 1) % self.seats
        if not out:
            return Result("win", tuple(range(self.seats)), "Every bug is snug!")
        if rug.stink == self.stink_bugs:
            return Result("loss", (), "The stink bugs got there first.")
        if step == "roll":
            return Chance("Roll the die", DIE, self.roll, self.faces, seat, source="die")
        if step == "spin":
            return Chance("Spin", self.spins, self.spin, None, seat, source="spinner")
        found = [at for at in self.matching[rug.counts, rug.section] if at in out]
        return Ask(seat, "Which bug?", found, self.hide)

    def roll(self, rug: Rug, face: str) -> Rug:
        return Rug(rug.out, "spin", face, rug.snug, 0, "", 0, "roll", rug.turns)

    def spin(self, rug: Rug, section: str) -> Rug:
        out, _, counts, snug, stink, _, _, _, turns = rug
        if not out.isdisjoint(self.matching[counts, section]):
            return Rug(out, "find", counts, snug, stink, section, 0, "spin", turns)
        goes_on = stink + 1 < self.stink_bugs
        return Rug(out, "spin", "eyes", snug, stink + 1, section, 0, counts, turns + goes_on)

    def hide(self, rug: Rug, bug: str) -> Rug:
        out, _, counts, snug, stink, section, found, _, turns = rug
        out, snug, found = out - {bug}, (*snug, bug), found + 1
        another = counts == SEVERAL and found < self.level3_bugs
        if another and not out.isdisjoint(self.matching[counts, section]):
            return Rug(out, "find", counts, snug, stink, section, found, "hide", turns)
        step = "roll" if self.level == 2 and not stink else "spin"
        return Rug(out, step, counts, snug, stink, section, found, "hide", turns + bool(out))

    def wanted(self, counts: str, section: str) -> str:
        shown = self.spinner[section]
        return {
            "colour": shown["colour"],
            "shape": f"{shown['shape']} {SHAPES[shown['shape']]}",
            "number": f"number {shown['number']}",
            "eyes": f"{shown['eyes']} eyes",
            SEVERAL: described(shown),
        }[counts]

    def view(self, rug: Rug, seat: int | None) -> View:
        if rug.step == "find":
            cells = [drawn(bug) if at in rug.out else "" for at, bug in self.bug_at.items()]
            rows = (tuple(cells[at : at + _COLUMNS]) for at in range(0, len(cells), _COLUMNS))
            verb = "Like" if rug.counts == SEVERAL else "Find"
            # The grid has no name, since the screen has no row to spare for one.
            news = f"{verb} {self.wanted(rug.counts, rug.section)}"
            cue, signs = ("good", ("snug",)) if rug.found else ("", ())
            task = "find", *pictured(self.spinner[rug.section], rug.counts)
            return View((Grid("", tuple(rows)),), news, cue, signs, task)
        tally = f"Bugs to hide: {len(rug.out)}\nStink bugs: {rug.stink} of {self.stink_bugs}"
        action = "throw" if rug.step == "roll" else "spin"
        return View((Text(tally),), *self.news(rug), self.signs(rug), (action,))

    def signs(self, rug: Rug) -> tuple[str, ...]:
        if rug.last in (*FEATURES, SEVERAL):
            return *pictured(self.spinner[rug.section], rug.last), "stink"
        return {"roll": (rug.counts,), "hide": ("snug",)}.get(rug.last, ())

    def news(self, rug: Rug) -> tuple[str, str]:
        if not rug.last:
            return "Hide every bug under the rug!", "turn"
        if rug.last == "roll":
            return f"Match by {rug.counts}.", "roll"
        if rug.last == "hide":
            return f"Snug: {described(self.bug_at[rug.snug[-1]])}", "good"
        missed = "match" if rug.last == SEVERAL else self.wanted(rug.last, rug.section)
        only_eyes = " Now only eyes count." if rug.stink == 1 < self.stink_bugs else ""
        return f"No {missed}: a stink bug!{only_eyes}", "bad"

    def prompt(
        self, rug: Rug, turn: Ask[Rug] | Chance[Rug], picks: tuple[str, ...]
    ) -> Prompt | None:
        if picks:
            return None
        if rug.step == "roll":
            return Prompt(turn.text, DIE, signs=tuple((face,) for face in DIE))
        if rug.step == "spin":
            signs = tuple(map(pictured, self.sections))
            return Prompt(turn.text, self.spins, tuple(map(described, self.sections)), signs=signs)
        text = turn.text
        if rug.counts == SEVERAL:
            text = f"{'Again, ' if rug.found else 'Any '}{self.level3_features} alike"
        cells = tuple(at for at in self.bug_at if at in rug.out)
        bugs = [self.bug_at[at] for at in cells]
        labels, signs = tuple(map(described, bugs)), tuple(map(pictured, bugs))
        return Prompt(text, cells, labels, "cell", signs=signs)

    def read_aloud(self, text: str) -> str:
        for name, symbol in SHAPES.items():
            text = text.replace(f"{name} {symbol}", symbol).replace(symbol, name)
        text = re.sub(r"(\d+) (big|small)\b", r", number \1, \2 eyes", text)
        return text.replace("Like ", "Find one like this: ").replace("Snug:", "Snug under the rug:")

    def page_rules(self) -> type[PageRules]:
        return _Pages

    def why_not(self, rug: Rug, move: str) -> str:
        if rug.step != "find":
            return super().why_not(rug, move)
        several = f"{self.level3_features} of " if rug.counts == SEVERAL else ""
        return f"No, find {several}{self.wanted(rug.counts, rug.section)}."

    def standing(self, rug: Rug) -> tuple[int, ...]:
        return (len(rug.snug),) * self.seats

    def pieces(self, rug: Rug) -> list[str]:
        return sorted((*rug.out, *rug.snug))


class _Pages(PageRules):
    """A page has room for the whole words that a speaker says."""

    def news(self, text: str) -> str:
        return self.game.read_aloud(text).replace(" ,", ",")


GAME = SnugAsABug
