"""Reads a match aloud: the news, whose turn it is, the prompt, and the choice under the knob."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablewire.drivers.core.driver import VoiceDriver
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.output.names import named
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.scenes import unmarked
from tablewire.firmware_bridge.play.output.spoken import spoken
from tablewire.games.core import Chance, Prompt

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController


_MAX_LISTED = 4  # choices that are read with their question


class Narrator(MatchObserver):
    """It speaks once an input has been handled, and so after any outcome's own sounds."""

    def __init__(self, controller: MatchController, voice: VoiceDriver) -> None:
        self._controller, self._voice = controller, voice
        self._news = self._notice = self._title = self._question = self._choice = ""
        self._match: object = None  # the position that was read last
        self._pending = self._muted = False

    def announce(self, text: str, cue: str) -> None:
        if text != self._controller.notifications.last_notice:
            self._news = text or self._news
        elif not self._is_private():  # a refusal may quote the move
            self._notice = text
        self._read_soon()

    def show(self, scene: Scene) -> None:
        self._read_soon()

    def _read_soon(self) -> None:
        if not self._pending:
            self._pending = True
            self._controller.loop.post(self._read)

    def _read(self) -> None:
        controller = self._controller
        news, notice, muted = self._spoken(self._news), self._notice, controller.toy.muted
        self._news, self._notice, self._pending = "", "", False
        if muted and not self._muted:
            self._voice.silence()
        self._muted = muted
        if muted or controller.controls.menus:
            return
        moved, self._match = controller.match is not self._match, controller.match
        title, *rest = map(self._spoken, self._changes(controller.controls.scene, moved))
        parts = self._spoken(notice), "" if news.endswith(f"Now {title}") else title, *rest
        if (prompt := " ".join(filter(None, parts))) or news or moved:
            names = controller.record.names
            self._voice.narrate(named(news, names), named(prompt, names))

    def _changes(self, scene: Scene, moved: bool) -> tuple[str, str, str]:
        """The title, the question and the selected choice, each empty unless it is new."""
        title, question, choice = unmarked(scene.title), "", ""
        if title == self._controller.match.game.title:
            title = ""
        if (prompt := scene.prompt) and not self._is_private():
            question = _question(prompt)
            choice = prompt.label(scene.selected) if len(prompt.choices) > 1 else ""
        is_new = moved or question != self._question
        changes = (
            title if title != self._title else "",
            question if is_new else "",
            choice if choice != self._choice and not is_new else "",
        )
        self._title, self._question, self._choice = title, question, choice
        return changes

    def _spoken(self, text: str) -> str:
        return spoken(self._controller.match.game.read_aloud(text)) if text else ""

    def _is_private(self) -> bool:
        """Whoever is looking at the screen, everyone hears the voice."""
        match = self._controller.match
        turns = [match.turn] if isinstance(match.turn, Chance) else match.asks
        return any(turn.private for turn in turns)


def _question(prompt: Prompt) -> str:
    """With its choices, if it asks for one of a few."""
    labels = prompt.labels or prompt.choices
    if not (prompt.text.endswith(("?", ":")) and 0 < len(labels) <= _MAX_LISTED):
        return prompt.text
    return f"{prompt.text} {', or '.join(labels)}"
