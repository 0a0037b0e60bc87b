"""The bench page's feed: it sends the parts and their states, and takes actions and faults."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tablewire.drivers.core.sim_controls import Pixels, SimAction, SimControls, SimState
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.ui.controls import controls_of
from tablewire.firmware_bridge.ui.terminal.actions import ActionQueue
from tablewire.firmware_bridge.ui.terminal.keys import ActionRef
from tablewire.firmware_bridge.ui.web.bench_status import choice_text
from tablewire.firmware_bridge.ui.web.command_forms import command_forms, try_command
from tablewire.firmware_bridge.ui.web.feed import Feed, FeedContext, Message, Page
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.layout import layout, state_fields
from tablewire.firmware_bridge.ui.web.part_states import (
    PartStates,
    RealPartStates,
    TwinPartStates,
    faults_set,
)
from tablewire.firmware_bridge.ui.web.pictures import PictureSender
from tablewire.firmware_bridge.ui.web.readings import Readings
from tablewire.firmware_bridge.ui.web.seat_code import seat_code
from tablewire.firmware_bridge.ui.web.seat_names import with_names
from tablewire.firmware_bridge.ui.web.unit_file import places_of, save_places
from tablewire.firmware_bridge.ui.web.wires import digital_pins, level_of, parts_behind

MAX_SPEED_DEG_S = 1500
TOPIC = "bench"


class TwinInput:
    def __init__(
        self,
        toy: Toy,
        twin: Twin,
        part_controls: Mapping[str, SimControls],
        changed: Callable[[], None],
    ) -> None:
        self._twin = twin
        self._part_controls = part_controls
        self._changed = changed
        self._faults = {fault.spec: fault for fault in twin.faults()}
        self._holding: set[tuple[Page, ActionRef]] = set()
        self._drawing: dict[str, tuple[Page, float, float]] = {}
        # Each part has its own queue, except that a push must not overtake its part's turn.
        self._queues = {name: ActionQueue(toy.loop, changed) for name in part_controls}
        for name, controls in part_controls.items():
            if push := toy.unit.playing(controls.push):
                self._queues[push.name] = self._queues[name]

    def handle_message(self, page: Page, message: Message) -> None:
        match message:
            case {"type": "work", "part": str(part), "handle": int(n)} if self._has(part, n):
                if self._part_controls[part].shape == "tray":
                    self._action(ActionRef(part, n)).act()  # queued, it would hit the next turn
                else:
                    self._queues[part].perform(self._action(ActionRef(part, n)))
            case {"type": "hold", "part": str(part), "handle": int(n), "down": bool(down)}:
                if self._has(part, n):
                    self._hold(page, ActionRef(part, n), down)
            case {"type": "touch", "part": str(part), "x": x, "y": y, "down": bool(down)}:
                if part in self._part_controls and _within(x, 0, 1) and _within(y, 0, 1):
                    self._touch(page, part, x, y, down)
            case {"type": "fling", "part": str(part), "deg_s": deg_s} if (
                part in self._part_controls
            ):
                fling = self._part_controls[part].fling
                if fling and _within(deg_s, -MAX_SPEED_DEG_S, MAX_SPEED_DEG_S):
                    fling(deg_s)
            case {"type": "slide", "part": str(part), "value": value} if part in self._queues:
                slider = self._part_controls[part].slider
                if slider and _within(value, slider.low, slider.high):
                    slider.set(value)
            case {"type": "fault", "spec": str(spec), "on": bool(on)} if spec in self._faults:
                self._set_fault(spec, on)
        self._changed()

    def release(self, page: Page) -> None:
        """Let go of all that a page was holding."""
        for ref in [ref for holder, ref in self._holding if holder == page]:
            self._hold(page, ref, False)
        for part, (holder, x, y) in list(self._drawing.items()):
            if holder == page:
                self._touch(page, part, x, y, False)

    def _has(self, part: str, number: int) -> bool:
        return part in self._part_controls and 0 <= number < len(self._part_controls[part].actions)

    def _action(self, ref: ActionRef) -> SimAction:
        return self._part_controls[ref.part].actions[ref.number]

    def _hold(self, page: Page, ref: ActionRef, down: bool) -> None:
        """It stays down while any page holds it."""
        was_held = any(each == ref for _, each in self._holding)
        (self._holding.add if down else self._holding.discard)((page, ref))
        if was_held != any(each == ref for _, each in self._holding):
            queue, action = self._queues[ref.part], self._action(ref)
            half = action._replace(takes_us=action.takes_us // 2)  # down and up make one tap
            (queue.toggle if down else queue.release)(half)

    def _touch(self, page: Page, part: str, x: float, y: float, down: bool) -> None:
        if pad := self._part_controls[part].pad:
            self._drawing.pop(part, None)
            if down:
                self._drawing[part] = page, x, y
            self._queues[part].touch(pad, x, y, down)

    def _set_fault(self, spec: str, on: bool) -> None:
        fault = self._faults[spec]
        part = self._twin.holder(fault.part, fault.name)
        while part and bool(part.faults[fault.name]) != on:
            part.set_fault(fault.name, on)


def _within(value: Any, low: float, high: float) -> bool:
    return isinstance(value, int | float) and low <= value <= high


class BenchFeed(Feed):
    """Its state belongs to the sensing loop."""

    def __init__(self, context: FeedContext) -> None:
        super().__init__(context)
        toy, twin = context.toy, context.twin
        model = twin or build_twin(toy.unit)  # for a real toy it only gives the parts' shapes
        part_controls = controls_of(toy.unit, model)
        # A real toy's states come from its events, and not from what its outputs show.
        self._shapes = {name: each.shape if twin else "" for name, each in part_controls.items()}
        self._pictures = PictureSender(partial(context.send, TOPIC))
        self._pixels_sent: dict[str, Pixels] = {}
        faults = [fault._asdict() for fault in twin.faults()] if twin else []
        self._layout = layout(toy.unit, part_controls) | {"simulated": bool(twin), "faults": faults}
        self._layout["commands"] = command_forms(toy) if twin else {}
        self._places = places_of(toy.unit)
        self._mistake = ""
        self._wired: set[Page] = set()  # the pages that show the wires
        self._pins = digital_pins(toy.unit)
        self._levels: dict[str, str] | None = None
        self._broken: set[str] | None = None
        self._plotted: dict[Page, str] = {}  # every open page, and the part that it plots
        self._faults: list[str] | None = None
        self._part_states: PartStates = (
            TwinPartStates(toy, twin, part_controls, self._show)
            if twin
            else RealPartStates(toy, self._show)
        )
        self._input = (
            TwinInput(toy, twin, part_controls, self._part_states.refresh_soon) if twin else None
        )
        self._readings = Readings(toy, partial(context.send, TOPIC))
        self._caption = _Caption(context, context.controller) if context.controller else None

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        self.context.toy.loop.post(self._join, page)

    def leave(self, page: Page) -> None:
        self.context.toy.loop.post(self._leave, page)

    def handle_message(self, page: Page, message: Message) -> None:
        match message:
            case {"type": "place", "places": dict(places)} if self.context.twin:
                self._save(page, places)  # here, since the sensing loop must not wait for a disk
            case _:
                self.context.toy.loop.post(self._handle_message, page, message)

    def show_places(self, places: dict[str, list[float]]) -> None:
        """From any thread."""
        self._places = places
        self.context.send(TOPIC, {"type": "places", "places": places})

    def show_mistake(self, text: str) -> None:
        """From any thread: what is wrong with the saved unit file, or nothing."""
        self._mistake = text
        self.context.send(TOPIC, {"type": "mistake", "text": text})

    def _save(self, page: Page, places: Mapping[str, object]) -> None:
        try:
            self.show_places(self._places | save_places(self.context.toy.unit, places))
            text = "Saved in the unit file."
        except TablewireError as error:
            text = str(error)
        self.context.send(page, {"type": "placed", "text": text})

    def _join(self, page: Page) -> None:
        context = self.context
        self._plotted.setdefault(page, "")
        context.send(
            page, {"type": "unit", "now_us": context.toy.loop.clock.now_us(), **self._layout}
        )
        context.send(page, {"type": "places", "places": self._places})
        context.send(page, {"type": "mistake", "text": self._mistake})
        self._faults = self._broken = self._levels = None
        self._pixels_sent.clear()
        self._part_states.show_all()
        self._readings.open(partial(context.send, page))
        self._update_demands()
        if self._caption:
            self._caption.switch(True)

    def _leave(self, page: Page) -> None:
        self._plotted.pop(page, None)
        self._wired.discard(page)
        self._update_demands()
        if self._input:
            self._input.release(page)
        if not self._plotted:
            self._part_states.stop()
            self._readings.close()
            if self._caption:
                self._caption.switch(False)

    def _handle_message(self, page: Page, message: Message) -> None:
        match message:
            case _ if page not in self._plotted:
                pass
            case {"type": "plot", "part": str(part)}:
                self._plotted[page] = part
                self._update_demands()
            case {"type": "wires", "on": bool(on)}:
                (self._wired.add if on else self._wired.discard)(page)
                self._levels = None
            case {"type": "command", "part": str(part), "name": str(name), "texts": dict(texts)}:
                if self.context.twin:
                    self.context.send(page, try_command(self.context.toy, part, name, texts))
            case {"type": "free", "seat": int(seat)} if controller := self.context.controller:
                controller.loop.offer(controller.free_seat, seat)
            case _ if self._input:
                self._input.handle_message(page, message)

    def _update_demands(self) -> None:
        """With no game to ask for parts, an open page has them all sampled."""
        everything = bool(self._plotted) and not self.context.controller
        for name, demand in self.context.toy.sampling_requests.items():
            demand.watch(everything or name in self._plotted.values())

    def _show(self, states: dict[str, SimState]) -> None:
        """These do not wait for a batch, so that the screen answers a click at once."""
        context = self.context
        if states:
            fields = {
                name: state_fields(self._shapes.get(name, ""), each)
                for name, each in states.items()
            }
            context.send(TOPIC, {"type": "states", "states": fields})
        for name, state in states.items():
            if state.pixels and state.pixels != self._pixels_sent.get(name):
                self._pixels_sent[name] = state.pixels
                self._pictures.put(name, state.pixels)
        if context.twin and (faults := faults_set(context.twin)) != self._faults:
            self._faults = faults
            context.send(TOPIC, {"type": "faults", "on": faults})
        self._show_wiring()

    def _show_wiring(self) -> None:
        toy, twin = self.context.toy, self.context.twin
        broken = {*toy.active_faults, *(spec.partition(":")[0] for spec in self._faults or ())}
        if broken != self._broken:
            self._broken, behind = broken, parts_behind(toy.unit, broken)
            self.context.send(TOPIC, {"type": "broken", "parts": sorted(broken), "behind": behind})
        if twin and self._wired:
            levels = {pin: level_of(twin, pin) for pin in self._pins}
            if levels != self._levels:
                self._levels = levels
                self.context.send(TOPIC, {"type": "levels", "levels": levels})


class _Caption(MatchObserver):
    """The shared screen in words, and the links to the seats."""

    def __init__(self, context: FeedContext, controller: MatchController) -> None:
        self._context = context
        self._controller = controller
        self._on = False
        controller.observers.append(self)

    def switch(self, on: bool) -> None:
        self._on = on
        self._controller.loop.post(lambda: self.show(self._controller.controls.scene))

    def show(self, scene: Scene) -> None:
        if not self._on:
            return
        game, prompt = self._controller.match.game, scene.prompt
        urls = [self._context.url(f"seat/{seat}") for seat in range(game.seats)]
        message = {
            "type": "scene",
            "game": game.title,
            "table": self._context.url("table"),
            "seats": urls,
            "codes": [seat_code(seat, url) for seat, url in enumerate(urls)],
            "title": scene.title,
            "news": scene.news,
            "prompt": prompt.text if prompt else "",
            "choice": choice_text(self._controller, scene),
            "taken": sorted(self._controller.record.taken),
        }
        self._context.send(TOPIC, with_names(message, self._controller.record.names))

    def seated(self, names: tuple[str, ...]) -> None:
        self.show(self._controller.controls.scene)


def page_server(toy: Toy) -> Callable[[Any], None]:
    """A function that serves one bench's connection until it ends."""
    return bench_hub(toy, None, lambda topic: "").serve


def bench_hub(toy: Toy, twin: Twin | None, url: Callable[[str], str]) -> PageHub:
    """A hub for the bench page of a toy with no match."""
    hub = PageHub()
    hub.feeds.append(BenchFeed(FeedContext(toy, twin, None, hub.send, url)))
    return hub
