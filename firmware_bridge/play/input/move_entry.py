"""A move being entered, one small prompt at a time."""

from collections.abc import Sequence
from typing import Any

from tablewire.games.core import Prompt, Together, player
from tablewire.games.core.match import Match
from tablewire.games.core.steps import towards
from tablewire.games.core.turns import Acting, mover


class MoveEntry:
    """With several `turns` it first asks whose. With a `drawn` label, a push draws by chance."""

    def __init__(self, match: Match[Any], turns: Sequence[Acting], drawn: str = "") -> None:
        self.turn = turns[0] if len(turns) == 1 else None
        self.picks: tuple[str, ...] = ()
        self._match = match
        self._turns = {player(turn.seat or 0): turn for turn in turns}
        self._drawn = drawn
        self._ask_next()

    def pick(self, choice: str) -> tuple[int | None, str] | None:
        """Answer the prompt. Returns the seat and its move once that is complete, legal or not."""
        if self._drawn:
            return None, self._match.drawn()
        if self.turn is None:
            self.turn = self._turns[choice]
        else:
            self.picks += (choice,)
        if self._ask_next():
            return None
        whole = mover(self.turn), " ".join(self.picks)
        self.picks = ()
        self._ask_next()
        return whole

    def back(self) -> bool:
        """Take back the last answer, if there is one."""
        if self.picks:
            self.picks = self.picks[:-1]
        elif self.turn is not None and len(self._turns) > 1:
            self.turn = None
        else:
            return False
        return self._ask_next()

    def towards(self, turn: Acting, move: str) -> int | None:
        """The index of the choice that leads to a move, or None if the answers so far do not."""
        choices = self.prompt.choices
        if self._drawn:
            return 0
        if self.turn is None:
            return choices.index(player(turn.seat or 0))
        if self.turn.seat != turn.seat:
            return None
        return towards(choices, self.picks, move)

    def _ask_next(self) -> bool:
        match, prompt = self._match, None
        if self.turn is None:
            assert isinstance(match.turn, Together)
            prompt = Prompt(match.turn.race, tuple(self._turns))
        elif self._drawn:
            prompt = Prompt(self.turn.text, ("go",), (self._drawn,))
        else:
            prompt = match.prompt(self.turn, self.picks)
        if prompt is not None:
            self.prompt = prompt
        return prompt is not None
