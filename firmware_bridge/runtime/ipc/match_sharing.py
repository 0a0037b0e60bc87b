"""Shares a match on the channel: its public scene goes out, and moves, undo and stop come in."""

from collections.abc import Callable
from typing import Any

from tablewire.firmware_bridge.capture.recorder import recorder_of
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.runtime.ipc.messages import Message
from tablewire.firmware_bridge.runtime.ipc.server import Channel, Command
from tablewire.games.core import Result
from tablewire.games.core.match import Match
from tablewire.games.core.turns import mover


def public_scene(match: Match[Any]) -> Message:
    """Built from the public view, and not from the screen, which can show a seat's secret."""
    view, turn = match.view(None), match.turn
    over = isinstance(turn, Result) and {"outcome": turn.outcome, "winners": turn.winners}
    return {
        "type": "scene",
        "game": match.game.id,
        "n": match.n,
        "seats": [ask.seat for ask in match.asks],
        "news": view.news,
        "cue": view.cue,
        "panels": [{"type": type(each).__name__.lower(), **each._asdict()} for each in view.panels],
        "result": over or None,
    }


class MatchSharing(MatchObserver):
    def __init__(self, controller: MatchController, channel: Channel) -> None:
        self._controller = controller
        self._channel = channel
        self._shown: Match[Any] | None = None
        channel.commands["move"] = self._on_match_loop(self._move)
        channel.commands["undo"] = self._on_match_loop(self._undo)
        if recorder := recorder_of(controller):
            channel.commands["capture"] = lambda message, answer: controller.loop.post(
                recorder.save_minute, lambda path, problem: answer(problem)
            )
        channel.on_stop(controller.stop)

    def announce(self, text: str, cue: str) -> None:
        if self._controller.match is not self._shown:
            self._shown = self._controller.match
            self._channel.publish(public_scene(self._shown))

    def _on_match_loop(self, act: Callable[[Message], str]) -> Command:
        """Commands name the scene's `n`, so that one sent twice or late does not count."""

        def attempt(message: Message) -> str:
            before = self._controller.match
            if message.get("n") != before.n:
                return f"The match is at move {before.n}. Give that as 'n'."
            if self._controller.controls.blocked:
                return "Answer on the toy's screen first."
            refusal = act(message)
            return refusal if self._controller.match is before else ""

        return lambda message, answer: self._controller.loop.post(lambda: answer(attempt(message)))

    def _move(self, message: Message) -> str:
        """Return the reason to report if the match did not change. `_undo` does the same."""
        controller, move = self._controller, message.get("move")
        for turn in controller.turns(of_people=True):
            seat = mover(turn)
            if seat == message.get("seat") and (seat is not None or controller.record.game.referee):
                if not isinstance(move, str) or move not in turn.moves:
                    return "That move is not allowed now."
                controller.play(seat, move)
                return "The move could not be saved."
        return "No move is awaited from that seat."

    def _undo(self, message: Message) -> str:
        self._controller.undo()
        return "Nothing was undone."
