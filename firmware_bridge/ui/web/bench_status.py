"""Tells the bench page what the toy is waiting for, and that it is asleep or has quit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.bench_support import AsksForAction, Hints, KeepsStrokes
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.input.roles import LOOK
from tablewire.firmware_bridge.play.inputs import ControllerInput, ControllerListener
from tablewire.firmware_bridge.ui.web.feed import Feed, FeedContext, Message, Page
from tablewire.games.core import Chance

TOPIC = "bench"
ASLEEP = "The toy is asleep. Press a button to wake it."
NO_GAME = "No game is running, as this unit names none. To play one, add --game to the command."
_GOODBYE_TIMEOUT_S = 1


class BenchStatus(Feed, ControllerListener):
    def __init__(self, context: FeedContext) -> None:
        super().__init__(context)
        self._pages: set[Page] = set()
        self._pages_changed = threading.Condition()
        self._sent: Message = {}
        if context.controller:
            context.controller.listeners.append(self)

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        with self._pages_changed:
            self._pages.add(page)
        if controller := self.context.controller:
            controller.loop.post(self._send, controller, True)
        else:
            self.context.send(page, {"type": "status", "text": NO_GAME})

    def leave(self, page: Page) -> None:
        with self._pages_changed:
            self._pages.discard(page)
            self._pages_changed.notify()

    def handle_message(self, page: Page, message: Message) -> None:
        if message.get("type") == "goodbye":
            self.leave(page)

    def after_input(self, item: ControllerInput) -> None:
        if self._pages and (controller := self.context.controller):
            self._send(controller, False)

    @contextmanager
    def saying_goodbye(self, unless: Callable[[], object] = bool) -> Iterator[None]:
        """Afterwards, tell the pages that the toy has quit, and wait for them to answer."""
        try:
            yield
        finally:
            if not unless():
                self.context.send(TOPIC, {"type": "quit"})
                with self._pages_changed:
                    self._pages_changed.wait_for(lambda: not self._pages, _GOODBYE_TIMEOUT_S)

    def _send(self, controller: MatchController, even_if_same: bool) -> None:
        status: Message = {"type": "status", "text": ASLEEP if controller.controls.resting else ""}
        if self.context.twin:
            status["text"] = status["text"] or _hint(controller)
            for binding in controller.bindings:
                if isinstance(binding, AsksForAction):
                    status.setdefault("asked", {}).update([binding.asked_action()])
                if isinstance(binding, KeepsStrokes):
                    status["strokes"], status["drawing"] = binding.pad_strokes()
        if even_if_same or status != self._sent:
            self._sent = status
            self.context.send(TOPIC, status)


def _hint(controller: MatchController) -> str:
    if controller.controls.menus:
        return ""
    for binding in controller.bindings:
        if isinstance(binding, Hints) and (hint := binding.bench_hint()):
            return hint
    look = controller.toy.unit.playing(LOOK)
    if look and controller.controls.needs_look:
        return f"Hold {look.name} to see. A right-click keeps it down until the next click."
    return ""


def choice_text(controller: MatchController, scene: Scene) -> str:
    """The knob's choice, worded so that it is not read as a part of a gesture's prompt."""
    if not (scene.prompt and scene.prompt.choices):
        return ""
    label = scene.prompt.label(scene.selected)
    turn = controller.entry and controller.entry.turn
    if controller.controls.menus or not turn or not controller.binding_for(turn):
        return label
    if isinstance(turn, Chance) and not controller.record.game.referee:
        return "(or push the knob, and the toy does it for you)"
    return f"(or push the knob to choose {label})"
