"""What one seat's pages are asked, and what their answers do.

Each question has a ticket, which an answer must give back and which serves once. So an answer
that comes twice, or after the question has gone, does nothing.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterable
from typing import Any

from tablewire.firmware_bridge.play.controller import RESERVED, MatchController
from tablewire.firmware_bridge.play.input.menus import NextMatch
from tablewire.firmware_bridge.play.input.move_entry import MoveEntry
from tablewire.firmware_bridge.play.output.scenes import sensed_text
from tablewire.firmware_bridge.play.record import positions_after
from tablewire.firmware_bridge.ui.web.feed import Message
from tablewire.firmware_bridge.ui.web.page_rules import (
    Refused as Refused,
    page_rules,
    sketch_aspect,
    typed_for,
    typed_note,
)
from tablewire.games.core import Ask, Chance, IllegalMove, Prompt, Result, Together
from tablewire.games.core.match import Match
from tablewire.games.core.page_rules import history
from tablewire.games.core.steps import towards
from tablewire.games.core.turns import Acting, mover

MAX_LINE = 100
_MAX_AGE_MS = 1000  # of a point that a page has drawn
_AGAIN = Prompt("", ("again",), ("New game",))
_NO_CHOICE = "That is not one of the choices."


def refuse_behind_menu(controller: MatchController) -> None:
    if controller.controls.blocked:
        raise Refused("Answer on the toy's screen first.")
    if controller.clock.timed and controller.controls.menus:
        raise Refused("The game is paused. Close the menu on the toy.")


class SeatPrompts:
    def __init__(self, controller: MatchController, seat: int) -> None:
        self._controller = controller
        self._seat = seat
        self._match: Match[Any] | None = None
        self._turn: Acting | None = None
        self._entry: MoveEntry | None = None
        self._ticket = ""

    def shown(self) -> Message:
        self._follow()
        prompt, entry, rules = self._prompt, self._entry, page_rules(self._controller)
        asked = prompt and prompt._asdict() | {
            "text": rules.question(prompt.text),
            "ticket": self._ticket,
            "picked": entry.picks[-1] if entry and self._is_span_end(entry) else None,
            "sketch": sketch_aspect(self._controller, self._seat),
            "back": bool(entry and entry.picks),
            "open": self._is_open(),
        }
        shown: Message = {"prompt": asked, "wrote": self._wrote()}
        if self._controller.clock.hides_turn:
            return shown | {"prompt": None}
        if self._turn and not self._turn.moves:
            return shown | {"task": sensed_text(self._controller, self._turn)}
        return shown

    def answer(self, message: Message) -> None:
        self._follow()
        if not (prompt := self._prompt) or message.get("ticket") != self._ticket:
            raise Refused("The game has moved on.")
        refuse_behind_menu(self._controller)
        if message.get("type") == "sketch":
            self._sketch(message)
            return
        self._ticket = _new_ticket()
        kind, text = message.get("type"), message.get("text")
        if kind == "pick" and isinstance(text, str) and text in prompt.choices:
            self._pick(text)
        elif kind == "type" and isinstance(text, str) and self._entry:
            self._type(" ".join(text.split()), self._entry)
        elif kind == "back" and self._entry:
            self._entry.back()
        else:
            raise Refused(_NO_CHOICE)

    @property
    def _prompt(self) -> Prompt | None:
        if self._entry:
            return self._entry.prompt
        return (
            _AGAIN
            if isinstance(self._controller.match.turn, Result) and self._controller.stay
            else None
        )

    def _follow(self) -> None:
        """Catch up with the match. Within a round, others' moves leave the question standing."""
        earlier, match, turn = self._match, self._controller.match, self._own_turn()
        if earlier is match and turn is self._turn:
            return
        picks: tuple[str, ...] = ()
        if earlier and self._entry and _same_round(earlier, match, self._seat):
            picks = self._entry.picks
        else:
            self._ticket = _new_ticket()
        self._match, self._turn = match, turn
        self._begin(picks)

    def _wrote(self) -> str:
        """What was typed for this seat's latest move."""
        moves = (after for _, after in history(self._controller.match) if after.seat == self._seat)
        latest = next(moves, None)
        return typed_for(self._controller.record, latest) if latest else ""

    def _is_span_end(self, entry: MoveEntry) -> bool:
        """Whether it asks for a second cell of the panel on which the last one was picked."""
        if not (entry.turn and entry.picks and entry.prompt.kind == "cell"):
            return False
        last = self._controller.match.prompt(entry.turn, entry.picks[:-1])
        return last is not None and (last.kind, last.on) == ("cell", entry.prompt.on)

    def _sketch(self, message: Message) -> None:
        """A stroke is not an answer, so the ticket stands."""
        if not sketch_aspect(self._controller, self._seat):
            raise Refused("You cannot draw here now.")
        points = message.get("points")
        if not isinstance(points, list) or not all(map(_is_point, points)):
            raise Refused("That stroke could not be read. Draw it again.")
        points = [[x, y, min(age_ms, _MAX_AGE_MS)] for x, y, age_ms in points]
        self._controller.sketch(points, message.get("lifted") is True)

    def _own_turn(self) -> Acting | None:
        turns = self._controller.turns(of_people=True)
        if self._seat >= self._controller.match.game.seats:
            return None
        return next(filter(self._is_own, turns), None)

    def _is_own(self, turn: Acting) -> bool:
        if isinstance(turn, Ask):
            return page_rules(self._controller).answerer(turn) == self._seat
        return turn.seat == self._seat or self._any(turn)

    def _any(self, turn: Acting) -> bool:
        """Whether any seat may enter it: the table's own chance, or a bot's open roll."""
        if not isinstance(turn, Chance):
            return False
        return turn.seat is None or not (turn.private or self._controller.is_person(turn.seat))

    def _begin(self, picks: Iterable[str]) -> None:
        turn = self._turn
        self._entry = entry = (
            MoveEntry(self._controller.match, [turn], self._drawn_label(turn))
            if turn and turn.moves
            else None
        )
        for pick in picks:
            if not entry or pick not in entry.prompt.choices or entry.pick(pick):
                break

    def _drawn_label(self, turn: Acting) -> str:
        """Empty unless the move falls from the seed, where nobody may name it."""
        if isinstance(turn, Ask) or (self._controller.record.game.referee and not turn.dictated):
            return ""
        return "Let the toy do it" if self._controller.binding_for(turn) else "Go"

    def _is_open(self) -> bool:
        """Whether it asks for a guess: one choice is offered, and the other moves are unlisted."""
        turn, entry = self._turn, self._entry
        if not isinstance(turn, Ask) or not entry or entry.picks or len(entry.prompt.choices) > 1:
            return False
        return any(towards(entry.prompt.choices, (), move) is None for move in turn.moves)

    def _pick(self, choice: str) -> None:
        if not self._entry:
            NextMatch(self._controller).start()
        elif whole := self._entry.pick(choice):
            self._play(*whole)

    def _type(self, line: str, entry: MoveEntry) -> None:
        turn, prompt = entry.turn, entry.prompt
        assert turn
        if not 0 < len(line) <= MAX_LINE:
            raise Refused(f"Type 1 to {MAX_LINE} characters.")
        move = None if self._drawn_label(turn) else _named(line, turn.moves)
        if self._is_open():
            self._guess(line, move or prompt.choices[0])
        elif choice := _choice_named(line, prompt):
            self._pick(choice)
        elif move := move or self._typed_move(line, turn):
            self._play(mover(turn), move)
        elif prompt.kind == "text":
            self._spell(_in_blanks(line.replace(" ", ""), prompt.text), entry)
        else:
            raise Refused(_NO_CHOICE)

    def _typed_move(self, line: str, turn: Acting) -> str | None:
        try:
            return page_rules(self._controller).typed_move(line) if isinstance(turn, Ask) else None
        except IllegalMove as refusal:
            raise Refused(str(refusal)) from None

    def _guess(self, line: str, move: str) -> None:
        """One that names no move counts as the choice on offer, and looks just the same."""
        before = self._controller.match
        self._play(self._seat, move)
        if made := positions_after(before, self._controller.match):
            self._controller.keep(typed_note(made[0], line))

    def _spell(self, letters: str, entry: MoveEntry) -> None:
        """All of a word is entered, or none of it."""
        picks, whole = entry.picks, None
        try:
            for letter in letters:
                if whole or entry.prompt.kind != "text":
                    raise Refused("That is too many letters.")
                if not (choice := _choice_named(letter, entry.prompt)):
                    raise Refused(f"{letter.upper()} cannot go there.")
                whole = entry.pick(choice)
            if whole:
                self._play(*whole)
        except Refused:
            self._begin(picks)
            raise

    def _play(self, seat: int | None, move: str) -> None:
        if self._controller.is_reserved(seat, move):
            raise Refused(RESERVED)
        try:
            self._controller.match.play(seat, move)  # the controller would announce a refusal
        except IllegalMove as refusal:
            raise Refused(str(refusal)) from None
        self._controller.play(seat, move)


def _new_ticket() -> str:
    """Random, so that none from before a restart fits."""
    return secrets.token_hex(6)


def _same_round(earlier: Match[Any], later: Match[Any], seat: int) -> bool:
    """Whether all that happened between is that other seats of a simultaneous round moved."""
    for after in positions_after(earlier, later):
        waiting = {(ask.seat, ask.text) for ask in earlier.asks if ask.seat != after.seat}
        if after.before is not earlier or not isinstance(earlier.turn, Together):
            return False
        if after.seat == seat or waiting != {(ask.seat, ask.text) for ask in after.asks}:
            return False
        earlier = after
    return earlier is later


def _is_point(point: object) -> bool:
    match point:
        case [int(x) | float(x), int(y) | float(y), int(age_ms)]:
            return 0 <= x <= 1 and 0 <= y <= 1 and age_ms >= 0
    return False


def _named(line: str, names: Iterable[str]) -> str | None:
    return next((name for name in names if name.casefold() == line.casefold()), None)


def _choice_named(line: str, prompt: Prompt) -> str | None:
    label = _named(line, prompt.labels)
    return _named(line, prompt.choices) or (label and prompt.choices[prompt.labels.index(label)])


def _in_blanks(word: str, question: str) -> str:
    """Asked to spell H__, people type HAT as often as AT."""
    frame = re.search(r"\w*_\w*", question)
    blanks = frame and re.fullmatch(frame[0].replace("_", "(.)"), word, re.IGNORECASE)
    return "".join(blanks.groups()) if blanks else word
