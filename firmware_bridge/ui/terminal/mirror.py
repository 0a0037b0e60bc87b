"""Snapshots of a match and of the twin's parts, which another thread may read."""

from collections.abc import Callable
from typing import NamedTuple

from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.sim_controls import SimState
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.output.names import named, named_scene
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.printers import panel_text, result_text
from tablewire.firmware_bridge.storage.journal import Entry
from tablewire.firmware_bridge.ui.controls import StateReader, controls_of
from tablewire.games.core import Scores, Text

REFRESH_US = 30_000  # changes within this time are drawn as one
MAX_LOG_LINES = 20


class PartSnapshot(NamedTuple):
    state: SimState
    faults: tuple[str, ...]


class LogLine(NamedTuple):
    text: str
    warning: bool


class Mirror(MatchObserver):
    """Each attribute is replaced whole, and then `on_change` is called, from either loop."""

    def __init__(self, toy: Toy, twin: Twin) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.part_controls = controls_of(toy.unit, twin)
        self.snapshots: dict[str, PartSnapshot] = {}
        self.scene = Scene("")
        self.log: tuple[LogLine, ...] = ()
        self.warnings: tuple[str, ...] = ()
        self.result = ""
        self._names: tuple[str, ...] = ()
        self._twin = twin
        self._reader = StateReader(self.part_controls, twin.clock.now_us)
        self._timer = toy.loop.timer(self._refresh)
        toy.loop.post(self._watch)

    def move_to(self, loop: Loop) -> None:
        """The twin's toy has been opened anew, with this loop, which does not run yet."""
        self._timer = loop.timer(self._refresh)
        loop.post(self._refresh)

    def line(self, line: Entry) -> None:
        if line["type"] == "result":
            self.result = named(result_text(line), self._names)

    def seated(self, names: tuple[str, ...]) -> None:
        self._names = names

    def announce(self, text: str, cue: str) -> None:
        if text:
            self._note(LogLine(named(text, self._names), False))

    def warn(self, text: str) -> None:
        self.warnings = (*self.warnings, text)[-MAX_LOG_LINES:]
        self._note(LogLine(text, True))

    def show(self, scene: Scene) -> None:
        if any(self._names):
            panels = (Text(panel_text(p)) if isinstance(p, Scores) else p for p in scene.panels)
            scene = named_scene(scene._replace(panels=tuple(panels)), self._names)
        self.scene = scene
        self.on_change()

    def refresh_soon(self) -> None:
        """On the sensing loop: a part may have changed."""
        due_us = self._twin.clock.now_us() + REFRESH_US
        if self._timer.due_us is None or due_us < self._timer.due_us:
            self._timer.at(due_us)
            self._twin.clock.wake()  # a wire can change while the loop waits for a later deadline

    def _note(self, logged: LogLine) -> None:
        self.log = (*self.log, logged)[-MAX_LOG_LINES:]
        self.on_change()

    def _watch(self) -> None:
        for controls in self.part_controls.values():
            controls.watch(self.refresh_soon)
        self._refresh()

    def _refresh(self) -> None:
        snapshots = {
            name: PartSnapshot(self._reader.read(name), tuple(self._twin.parts[name].faults))
            for name in self.part_controls
        }
        if snapshots != self.snapshots:
            self.snapshots = snapshots
            self.on_change()
        # Motion under way and timed faults are in the world's future. With none, nothing wakes us.
        if self._reader.stale:
            self.refresh_soon()
        elif (next_us := self._twin.world.next_us) is not None:
            self._timer.at(max(next_us, self._twin.clock.now_us()) + REFRESH_US)
