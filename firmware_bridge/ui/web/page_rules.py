"""Applies the `PageRules` that a game declares, and keeps the words that were typed for a move."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from tablewire.errors import InputError
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.ui.web.artwork import game_hook
from tablewire.games.core import Game
from tablewire.games.core.match import Match
from tablewire.games.core.page_rules import PageRules

if TYPE_CHECKING:
    from tablewire.firmware_bridge.storage.journal import Entry
    from tablewire.firmware_bridge.ui.web.feed import Message

_TYPED_FORMAT = 1


class Refused(InputError):
    """Sent only to the page that tried, since a failed attempt can reveal a hand."""


def typed_note(position: Match[Any], text: str) -> Entry:
    """Stores the words that were typed for the move to this position."""
    return {"type": "typed", "format": _TYPED_FORMAT, "n": position.n, "text": text}


def typed_for(record: MatchRecord, position: Match[Any]) -> str:
    notes = (note for note in reversed(record.notes) if note["type"] == "typed")
    return next((str(note["text"]) for note in notes if note["n"] == position.n), "")


def page_rules(controller: MatchController) -> PageRules:
    match = controller.match
    kind: type[PageRules] = game_hook(match.game, Game.page_rules)(match.game)
    return kind(match, controller.is_person, partial(typed_for, controller.record))


def restate(controller: MatchController, scene: Message) -> Message:
    """The scene's message, with the captions as its last panels."""
    if controller.clock.hides_turn:
        return scene
    rules = page_rules(controller)
    panels = [each for each in scene["panels"] if each["type"] != "scores" or rules.shows_scores()]
    panels += [{"type": "text", "text": line} for line in rules.captions()]
    acting = [rules.answerer(ask) for ask in controller.match.asks] or scene["acting"]
    return scene | {"panels": panels, "news": rules.news(scene["news"]), "acting": acting}


def sketch_aspect(controller: MatchController, seat: int) -> float | None:
    """A page has no drawing pad while a sensor on the toy takes the drawing."""
    aspect = page_rules(controller).sketch_aspect(seat)
    return None if aspect and controller.binding_for(controller.match.asks[0]) else aspect
