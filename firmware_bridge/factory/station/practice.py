"""Shows the simulated unit on the station's page, so that a person can test it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tablewire.drivers.core.sim_controls import Pixels, SimState
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.factory.simulated.operator import SimHands
from tablewire.firmware_bridge.factory.station.page import TOPIC
from tablewire.firmware_bridge.runtime.selftest.runner import Operator
from tablewire.firmware_bridge.ui.controls import controls_of
from tablewire.firmware_bridge.ui.web.bench_feed import TwinInput
from tablewire.firmware_bridge.ui.web.feed import Feed, Message, Page
from tablewire.firmware_bridge.ui.web.layout import layout, state_fields
from tablewire.firmware_bridge.ui.web.part_states import TwinPartStates
from tablewire.firmware_bridge.ui.web.pictures import PictureSender

Send = Callable[[str | Page, Message], None]

_HAND_INPUTS = "work", "hold", "touch", "fling", "slide"  # of the bench's, which include faults


class PracticeFeed(Feed):
    """It shares the station's topic, so the type of each of its messages begins with "practice"."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._shown: _ShownUnit | None = None

    @contextmanager
    def showing(self, toy: Toy, twin: Twin) -> Iterator[Operator]:
        """Show a twin for the length of its test. Use it on the thread that runs the toy's loop."""
        shown = self._shown = _ShownUnit(toy, twin, self._send)
        toy.loop.post(shown.show_to, TOPIC)
        try:
            yield shown.hands
        finally:
            self._shown = None
            self._send(TOPIC, {"type": "practice-end"})

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        self._send(page, {"type": "practice-end"})  # of any test that it showed before
        if shown := self._shown:
            shown.loop.post(shown.show_to, page)

    def leave(self, page: Page) -> None:
        if shown := self._shown:
            shown.loop.post(shown.input.release, page)

    def handle_message(self, page: Page, message: Message) -> None:
        if not (shown := self._shown):
            return
        match message:
            case {"type": "practice-perform"}:
                shown.loop.post(shown.hands.perform)
            case {"type": "practice-input", "input": dict(sent)}:
                if sent.get("type") in _HAND_INPUTS:
                    shown.loop.post(shown.input.handle_message, page, sent)


class _ShownUnit:
    """It sends only what a person could see or hear of the twin. Use it on the toy's loop."""

    def __init__(self, toy: Toy, twin: Twin, send: Send) -> None:
        self.loop = toy.loop
        self._send = send
        self._controls = controls_of(toy.unit, twin)
        self._layout = layout(toy.unit, self._controls)
        self._states = TwinPartStates(toy, twin, self._controls, self._show_states)
        self._pictures = PictureSender(
            lambda sent: send(TOPIC, sent | {"type": "practice-picture"})
        )
        self._pixels_sent: dict[str, Pixels] = {}
        self.input = TwinInput(toy, twin, self._controls, self._states.refresh_soon)
        self.hands = SimHands(toy, twin, self._show_task)

    def show_to(self, to: str | Page) -> None:
        self._send(to, {"type": "practice-unit", **self._layout})
        self._pixels_sent.clear()
        self._states.show_all()
        self._show_task()

    def _show_task(self) -> None:
        task = {"part": self.hands.part, "can_perform": self.hands.can_perform}
        self._send(TOPIC, {"type": "practice-task", **task})

    def _show_states(self, states: dict[str, SimState]) -> None:
        fields = {}
        for name, state in states.items():
            fields[name] = state_fields(shape := self._controls[name].shape, state)
            if not _has_caption(shape, state):
                fields[name] |= {"text": "", "status": ""}
            if state.pixels and state.pixels != self._pixels_sent.get(name):
                self._pixels_sent[name] = state.pixels
                self._pictures.put(name, state.pixels)
        if fields:
            self._send(TOPIC, {"type": "practice-states", "states": fields})


def _has_caption(shape: str, state: SimState) -> bool:
    """The bench's words for a light would answer its question. Speech shows while it is spoken."""
    if shape == "speaker":
        return state.lit and not state.hz
    return shape not in ("lamp", "digits")
