"""What a game's pages say and ask beyond its view, which is cut to fit the toy's small screen.

Nothing here changes a move or who it is stored under, so every stored match replays.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tablewire.games.core.turns import Ask

if TYPE_CHECKING:
    from tablewire.games.core.match import Match


def history(match: Match[Any]) -> Iterator[tuple[Match[Any], Match[Any]]]:
    """The positions before and after each move, newest first."""
    while match.before:
        yield match.before, match
        match = match.before


@dataclass
class PageRules:
    """For one position. By default, the pages follow the game's view and prompts."""

    match: Match[Any]
    is_person: Callable[[int], bool]
    typed_for: Callable[[Match[Any]], str]  # the words typed for the move to a position

    def __post_init__(self) -> None:
        self.game, self.state = self.match.game, self.match.state

    def captions(self) -> list[str]:
        """Lines that every page shows under the game."""
        return []

    def shows_scores(self) -> bool:
        """Whether each player has a score of their own."""
        return True

    def news(self, text: str) -> str:
        return text

    def answerer(self, ask: Ask[Any]) -> int:
        """The seat whose page is asked for the move."""
        return ask.seat

    def question(self, text: str) -> str:
        return text

    def typed_move(self, line: str) -> str | None:
        """The move that the asked seat means by a line which is not one of its choices.

        It may raise `IllegalMove`, which only that seat is told.
        """
        return None

    def sketch_aspect(self, seat: int) -> float | None:
        """The width over the height of the pad, if the seat is to draw now."""
        return None
