"""Plays a simulated toy from lines of text, for scripts and plain terminals."""

from collections.abc import Callable
from typing import Any, TextIO

from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.names import named
from tablewire.firmware_bridge.play.output.printers import panel_text
from tablewire.games.core import Prompt
from tablewire.games.core.match import Match
from tablewire.games.core.turns import Acting, mover

_POLL_INTERVAL_US = 100_000
_MAX_LINE = 1000
_LISTED_NUMBERS = 12
_HELP = "Type a choice or its start, or look, back, menu, undo or quit."


class TypedPlayers:
    """The clock stops for input. There is no look button, so a private turn shows its secrets."""

    def __init__(
        self, controller: MatchController, lines: TextIO, ask: Callable[[str], None]
    ) -> None:
        self._controller = controller
        self._lines = lines
        self._ask = ask
        self._looking = False
        self._timer = controller.loop.timer(self._step)
        self._timer.after(_POLL_INTERVAL_US)

    @property
    def _prompt(self) -> Prompt | None:
        controller, controls = self._controller, self._controller.controls
        if controls.menus:
            return controls.scene.prompt
        if controller.entry:
            return controller.entry.prompt
        # Sensed moves cannot be typed. Unless a deadline ends the wait, there must be a way out.
        waits = controller.turns(of_people=True) and not controller.turns(of_people=False)
        idle = controller.clock.paused and controls.resting
        endless = waits and not any(ask.deadline for ask in controller.match.asks)
        return (
            Prompt("Sensed moves cannot be typed. Type menu or quit.") if idle or endless else None
        )

    @property
    def _turn(self) -> Acting | None:
        controller = self._controller
        return None if controller.controls.menus or not controller.entry else controller.entry.turn

    def _step(self) -> None:
        self._timer.after(_POLL_INTERVAL_US)
        if not (prompt := self._prompt):
            return
        self._ask(self._question(prompt))
        self._looking = False
        if line := self._lines.readline(_MAX_LINE):
            self._handle_line(" ".join(line.lstrip("\ufeff").lower().split()), prompt)
        else:
            self._controller.stop()

    def _question(self, prompt: Prompt) -> str:
        controller, scene, turn = self._controller, self._controller.controls.scene, self._turn
        panels = scene.panels
        if turn and (turn.private or self._looking):
            panels = controller.match.view(turn.seat).panels
            if panels != scene.panels:
                controller.notifications.warn_once(
                    "Typed play prints secrets, so others should look away."
                )
        labels = prompt.labels or prompt.choices
        if prompt.kind == "number" and len(labels) > _LISTED_NUMBERS:
            labels = (f"{labels[0]} to {labels[-1]}",)
        question = f"{scene.title}: {prompt.text} [{' | '.join(labels)}]"
        return named("\n".join([*map(panel_text, panels), question]), controller.record.names)

    def _handle_line(self, typed: str, prompt: Prompt) -> None:
        controller, turn = self._controller, self._turn
        may_name_move = turn and (mover(turn) is not None or controller.record.game.referee)
        moves = {move.lower(): move for move in turn.moves} if turn and may_name_move else {}
        if (index := _named(typed, prompt, str.__eq__)) is not None:
            controller.choose(index)
        elif turn and typed in moves:
            controller.play(mover(turn), moves[typed])
        elif typed in ("menu", "back"):
            controller.go_back()
        elif typed == "undo" and not controller.controls.blocked:
            controller.undo()
        elif typed == "quit":
            controller.stop()
        elif typed == "look":
            self._looking = True
        elif (index := _named(typed, prompt, str.startswith)) is not None:
            controller.choose(index)
        elif turn and may_name_move and (move := _as_entered(typed, controller.match, turn)):
            controller.enter(mover(turn), move)  # for the game to say why it is refused
        elif typed and not self._spell(typed.replace(" ", "")):
            controller.notice(f"'{typed[:20]}' is none of the choices. {_HELP}")

    def _spell(self, letters: str) -> bool:
        """Enter a word a letter at a time, as far as the prompts take it."""
        entry = self._controller.entry
        for count, letter in enumerate(letters):
            prompt = self._prompt if self._controller.entry is entry else None
            index = _named(letter, prompt, str.__eq__) if prompt and prompt.kind == "text" else None
            if index is None:
                return count > 0
            self._controller.choose(index)
        return True


def _as_entered(typed: str, match: Match[Any], turn: Acting) -> str | None:
    """The whole move, legal or not, that the prompts would make of these words."""
    picks: tuple[str, ...] = ()
    words = typed.split()
    while prompt := match.prompt(turn, picks):
        index = _named(words.pop(0), prompt, str.__eq__) if words else None
        if index is None:
            return None
        picks += (prompt.choices[index],)
    return None if words else " ".join(picks)


def _named(typed: str, prompt: Prompt, fits: Callable[[str, str], bool]) -> int | None:
    for names in prompt.choices, prompt.labels:
        found = [at for at, name in enumerate(names) if fits(name.lower(), typed)]
        if len(found) == 1 or (found and fits is str.__eq__):
            return found[0]
    return None
