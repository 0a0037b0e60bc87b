"""Trace: draw a card's picture in the air with the light pen, and have the others guess it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any, NamedTuple

from tablewire.games.core import (
    Ask,
    Chance,
    Drawing,
    Game,
    Option,
    Prompt,
    Scores,
    Text,
    Turn,
    View,
    add,
    best,
    drop,
    packaged,
    player,
    put,
)
from tablewire.games.core.bots import random_bot
from tablewire.games.core.match import Match
from tablewire.games.core.page_rules import PageRules, history

UNIT = "unit"  # the bot whose guesses the toy makes from the sensed strokes
SEEN, DONE, WRITTEN, RIGHT, WRONG = "seen", "done", "written", "right", "wrong"
WORTH = ("1 point", "2 points")
BOXED = ("boxed 1", "boxed 2")  # a printed card, of which the toy is told only the value
_LABELS = {
    SEEN: "Got it",
    **{move: f"Printed, {worth}" for move, worth in zip(BOXED, WORTH, strict=True)},
    **{worth: f"Toy's, {worth}" for worth in WORTH},
}
TWO_TIE = "Two players always tie, so you play as a team."
FRAME_ASPECT = 9 / 11  # the printed game's frame, for a unit without a pen
_CARD_SIDE = 99  # as scripts/trace_cards.py draws them


class Card(NamedTuple):
    value: int
    picture: Drawing


class Pad(NamedTuple):
    scores: tuple[int, ...]
    left: tuple[tuple[str, ...], ...]  # the cards not yet revealed, by their value
    step: str = "worth"  # then card, look, trace, guess and mark
    value: int = 0
    boxed: bool = False
    card: str = ""  # "" is a printed card, or a secret
    guesses: tuple[str, ...] = ()  # from the drawer's left: a card's name, or WRITTEN
    marked: int = 0  # guesses so far
    mark: tuple[int, int] | None = None  # the last move's: a seat, and what it earned
    turns: int = 1  # the round


@cache
def deck() -> dict[str, Card]:
    cards = {}
    for card in json.loads(packaged("trace_cards.json"))["cards"]:
        lines = ([each / _CARD_SIDE for each in stroke] for stroke in card["strokes"])
        strokes = tuple(tuple(zip(line[::2], line[1::2], strict=True)) for line in lines)
        cards[card["name"]] = Card(card["value"], Drawing(card["name"], strokes))
    return cards


@cache
def _names_by_value() -> tuple[tuple[str, ...], ...]:
    return tuple(
        tuple(name for name, card in deck().items() if card.value == value) for value in (1, 2)
    )


class Trace(Game[Pad]):
    id = "trace"
    title = "Trace"
    players = (2, 6)
    bots = {"random": random_bot, UNIT: random_bot}  # every choice here has odds

    rounds = Option(12, "how many cards are traced", low=1, high=200)
    trail_s = Option(0.5, "how long a stroke stays on the screen; 0 keeps it", high=5)
    skill = Option(0.5, "how often a bot guesses right", low=0.001, high=1)

    def start(self) -> Pad:
        return Pad((0,) * self.seats, _names_by_value())

    def drawer(self, pad: Pad) -> int:
        return (pad.turns - 1) % self.seats

    def guesser(self, pad: Pad, place: int) -> int:
        return (pad.turns + place) % self.seats

    def turn(self, pad: Pad) -> Turn[Pad]:
        step = pad.step
        if step == "worth":
            # The value is announced, so it is drawn apart from the card. Nobody is dealt a
            # printed card: only a referee's table enters one.
            values = [at for at, cards in enumerate(pad.left) if cards]
            moves = (*BOXED, *(WORTH[at] for at in values))
            odds = (0, 0, *(len(pad.left[at]) for at in values))
            return Chance("Which card is drawn?", moves, self.announce, odds)
        if step == "card":
            cards = pad.left[pad.value - 1]
            return Chance("Draw a card", cards, self.deal, private=True, dictated=True)
        if step == "look":
            return Ask(self.drawer(pad), "", (SEEN,), self.look, private=True)
        if step == "trace":
            return Ask(self.drawer(pad), "Trace it", (DONE,), self.trace)
        if step == "guess":
            # A guess stays on paper, unless it names one of the toy's cards for the rules to judge.
            names = pad.left[pad.value - 1] if pad.card else ()
            seat, odds = self.guesser(pad, len(pad.guesses)), (1,) + (0,) * len(names)
            return Ask(seat, "Write your guess", (WRITTEN, *names), self.guess, odds)
        if step == "mark":
            seat, guess = self.guesser(pad, pad.marked), pad.guesses[pad.marked]
            if guess != WRITTEN:
                return Ask(seat, "", (RIGHT if guess == pad.card else WRONG,), self.score)
            by_skill = self.skill, 1 - self.skill
            return Ask(seat, f"P{seat + 1}'s guess", (RIGHT, WRONG), self.score, by_skill)
        return best(pad.scores, "The most points!" if self.seats > 2 else "Two score as a team.")

    def announce(self, pad: Pad, worth: str) -> Pad:
        if worth in BOXED:
            return pad._replace(step="trace", value=BOXED.index(worth) + 1, boxed=True, mark=None)
        return pad._replace(step="card", value=WORTH.index(worth) + 1, mark=None)

    def deal(self, pad: Pad, card: str) -> Pad:
        return pad._replace(step="look", card=card)

    def look(self, pad: Pad, move: str) -> Pad:
        return pad._replace(step="trace")

    def trace(self, pad: Pad, move: str) -> Pad:
        return pad._replace(step="guess")

    def guess(self, pad: Pad, guess: str) -> Pad:
        guesses = (*pad.guesses, guess)
        return pad._replace(
            guesses=guesses, step="guess" if len(guesses) < self.seats - 1 else "mark"
        )

    def score(self, pad: Pad, mark: str) -> Pad:
        """A right guess earns the card's value, for the guesser and for the drawer."""
        seat, points = self.guesser(pad, pad.marked), pad.value if mark == RIGHT else 0
        scores = add(add(pad.scores, seat, points), self.drawer(pad), points)
        pad = pad._replace(scores=scores, marked=pad.marked + 1, mark=(seat, points))
        return pad if pad.marked < len(pad.guesses) else self.pass_left(pad)

    def pass_left(self, pad: Pad) -> Pad:
        if pad.turns == self.rounds:
            return pad._replace(step="over")
        left, cards = pad.left, pad.left[pad.value - 1]
        if pad.card:
            left = put(left, pad.value - 1, drop(cards, cards.index(pad.card)))
        if not any(left):
            left = _names_by_value()
        return Pad(pad.scores, left, mark=pad.mark, turns=pad.turns + 1)

    def known(self, pad: Pad, seat: int | None) -> Pad:
        if pad.step in ("mark", "over"):
            return pad
        card = pad.card if seat == self.drawer(pad) else ""
        return pad._replace(card=card, guesses=(WRITTEN,) * len(pad.guesses))

    def imagine(self, pad: Pad, seat: int, random: Random) -> Pad:
        if pad.card or pad.step not in ("look", "trace", "guess") or pad.boxed:
            return pad
        return pad._replace(card=random.choice(pad.left[pad.value - 1]))

    def page_rules(self) -> type[PageRules]:
        return _Pages

    def standing(self, pad: Pad) -> tuple[int, ...]:
        return pad.scores

    def view(self, pad: Pad, seat: int | None) -> View:
        scores = Scores("Points", pad.scores)
        if pad.step in ("worth", "card", "over"):
            return View((scores,), *_told(pad))
        picture: tuple[Drawing, ...] = (deck()[pad.card].picture,) if pad.card else ()
        worth = WORTH[pad.value - 1]
        if pad.step == "look":
            return View(picture or (scores,), f"Round {pad.turns}, for {worth}.", "turn")
        if pad.step == "trace":
            return View(picture, f"P{self.drawer(pad) + 1} draws for {worth}.")
        if pad.step == "guess":
            return View((), f"What did P{self.drawer(pad) + 1} draw?")
        answer = f"It was: {pad.card}" if pad.card else "Show the card."
        news, cue = _told(pad) if pad.mark else (answer, "turn")
        picture = tuple(each._replace(name="") for each in picture)
        if (guess := pad.guesses[pad.marked]) != WRITTEN:
            return View(picture, f"{news}\nSaid: {guess}", cue)
        return View((Text(answer), *picture) if pad.mark else picture, news, cue)

    def prompt(
        self, pad: Pad, turn: Ask[Pad] | Chance[Pad], picks: tuple[str, ...]
    ) -> Prompt | None:
        if picks:
            return None
        moves = (WRITTEN,) if pad.step == "guess" else tuple(turn.moves)
        labels = tuple(_LABELS.get(move, move.capitalize()) for move in moves)
        # A table without a screen is told its card here.
        return Prompt(pad.card if pad.step == "look" else turn.text, moves, labels)


def _told(pad: Pad) -> tuple[str, str]:
    if pad.mark is None:
        return "", ""
    seat, points = pad.mark
    return (f"P{seat + 1} right!", "good") if points else (f"P{seat + 1} wrong.", "bad")


class _Pages(PageRules):
    game: Trace

    def shows_scores(self) -> bool:
        return self.game.seats > 2

    def captions(self) -> list[str]:
        lines = self._guesses()
        if not self.shows_scores():
            lines.append(f"{TWO_TIE} Shared score: {self.state.scores[0]}")
        return lines

    def news(self, text: str) -> str:
        """The view names the next guess after the last mark, which reads as one player's."""
        return text.partition("\nSaid: ")[0]

    def answerer(self, ask: Ask[Any]) -> int:
        """The drawer marks a guess. A bot cannot read one, so the next other person does."""
        is_person, seats = self.is_person, self.game.seats
        if self.state.step != "mark" or not is_person(ask.seat):
            return ask.seat
        others = ((self.game.drawer(self.state) + step) % seats for step in range(seats))
        return next((seat for seat in others if seat != ask.seat and is_person(seat)), ask.seat)

    def question(self, text: str) -> str:
        if self.state.step != "mark":
            return text
        seat, guess = self._written()[self.state.marked]
        return f"{player(seat)} guessed {guess}. Is that right?"

    def sketch_aspect(self, seat: int) -> float | None:
        is_drawing = self.state.step == "trace" and seat == self.game.drawer(self.state)
        return FRAME_ASPECT if is_drawing else None

    def _revealed(self) -> Iterator[tuple[Match[Any], Match[Any]]]:
        """The moves of the round that was revealed last, until the next drawing begins."""
        step, turns = self.state.step, self.state.turns
        if step in ("trace", "guess"):
            return
        turns -= step not in ("mark", "over")
        for before, after in history(self.match):
            if before.state.turns < turns:
                return
            if before.state.turns == turns:
                yield before, after

    def _written(self) -> list[tuple[int, str]]:
        guesses = []
        for before, after in self._revealed():
            if before.state.step == "guess":
                typed = self.typed_for(after)
                words = typed or ("" if after.move == WRITTEN else after.move)
                guesses.append((before.asks[0].seat, f"“{words}”" if words else "on paper"))
        return guesses[::-1]

    def _guesses(self) -> list[str]:
        marks = {
            after.seat: " ✓ right" if after.move == RIGHT else " ✗ wrong"
            for before, after in self._revealed()
            if before.state.step == "mark"
        }
        return [
            f"{player(seat)} guessed {guess}{marks.get(seat, '')}"
            for seat, guess in self._written()
        ]


GAME = Trace
