"""Traces a failure of a display back to a value of the wrong type that the game gave it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tablewire.drivers.core.diagnostics.plugin_errors import add_diagnosis, definition_of
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.games.core import Chance, typecheck
from tablewire.games.core.match import Match

MAX_POSITIONS = 20  # the news of one move includes that of the chance moves that follow it


@contextmanager
def diagnosing(controller: MatchController) -> Iterator[None]:
    """Types are checked only after a failure, so a loose value that works keeps working."""
    try:
        yield
    except (TablewireError, OSError):
        raise
    except Exception as error:
        add_diagnosis(error, lambda: _wrong_value(controller))
        raise


def _wrong_value(controller: MatchController) -> str | None:
    picks = controller.entry.picks if controller.entry else ()
    with suppress(Exception):  # the first error is the one to report
        for hook, problems in _checks(controller.match, picks):
            for problem in problems:
                return f"{definition_of(type(controller.match.game), hook)} ({hook}): {problem}"
    return None


def _checks(match: Match[Any], picks: tuple[str, ...]) -> Iterator[tuple[str, Iterator[str]]]:
    yield "turn", typecheck.turn_problems(match.turn)
    for n in range(match.n, max(-1, match.n - MAX_POSITIONS), -1):
        for seat in None, *range(match.game.seats):
            yield "view", typecheck.view_problems(match.back_to(n).view(seat))
    for turn in [match.turn] if isinstance(match.turn, Chance) else match.asks:
        for count in range(len(picks) + 1):
            yield "prompt", typecheck.prompt_problems(match.prompt(turn, picks[:count]))
