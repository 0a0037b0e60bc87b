"""Which signs the toy shows and sounds, in a game for players who cannot read.

They come only from the public view, so none gives a secret away.
"""

from collections.abc import Sequence
from typing import Any

from tablewire.firmware_bridge.display.scene import Scene, Signs
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.games.core import Chance, Result, Together, View, player, seat_sign
from tablewire.games.core.match import Match

_EVERYONE = ("everyone",)


class SignObserver(MatchObserver):
    """An observer that plays the tunes of signs."""

    def say(self, cue: str, signs: Sequence[str]) -> None:
        """Called in place of `announce`, in a game that has signs."""


def signs_after(match: Match[Any], views: Sequence[View], cue: str) -> Signs | None:
    """What to show for the moves that gave these `views`, or None in a game without signs."""
    view = views[-1]
    if not view.task and not view.signs:
        return None
    if cue == "undo":
        return Signs(_seats(match), view.task, (cue,))
    news = next((each.signs for each in reversed(views) if each.signs), ())
    return Signs(_seats(match), (cue,) if isinstance(match.turn, Result) else view.task, news)


def sounded(match: Match[Any], now: Signs, before: Signs | None) -> tuple[str, ...]:
    """The signs to play, in order. A seat's means "your turn" or "you win", and is not repeated."""
    seats = [*map(seat_sign, range(match.game.seats))]
    news = tuple(sign for sign in now.told if sign not in seats)
    if isinstance(match.turn, Result):
        return *news, *now.task, *now.seats
    if not before or now.seats != before.seats:
        return *news, *now.seats, *now.task
    return news if now.task == before.task else (*news, *now.task)


def illustrated(scene: Scene, signs: Signs | None, seats: int) -> Scene:
    """Add the signs to a scene, and to the controller's own prompt for who moves next."""
    names = {player(seat): (seat_sign(seat),) for seat in range(seats)}
    prompt = scene.prompt
    if signs and prompt and not prompt.signs and names.keys() >= set(prompt.choices):
        prompt = prompt._replace(signs=tuple(names[choice] for choice in prompt.choices))
    return scene._replace(prompt=prompt, signs=signs)


def _seats(match: Match[Any]) -> tuple[str, ...]:
    """The signs of the seats to move. A chance move with no seat belongs to the turn before."""
    turn = match.turn
    if isinstance(turn, Result):
        shared = not turn.winners or (match.game.cooperative and match.game.seats > 1)
        return _EVERYONE if shared else tuple(map(seat_sign, turn.winners))
    while isinstance(turn, Chance) and turn.seat is None and match.before:
        match = match.before
        turn = match.turn
    if isinstance(turn, Together | Result) or turn.seat is None:
        return _EVERYONE
    return (seat_sign(turn.seat),)
