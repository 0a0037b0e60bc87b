"""A simulated switch, with its bounce and its faults."""

from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import ClassVar

from tablewire.drivers.core.calibration import Action
from tablewire.drivers.core.sim_controls import SimAction, SimControls, SimState
from tablewire.drivers.parts.switch import RACE_ROLES, Switch
from tablewire.drivers.sim.contact import Contact
from tablewire.drivers.sim.faults import FaultClass, SimButton, SimPart
from tablewire.drivers.sim.twin import Twin
from tablewire.drivers.sim.wire import Wire
from tablewire.drivers.sim.world import World

MAX_BOUNCE_US = 10_000
_WORN_BOUNCE_US = 30_000
_RELEASE_US = 200_000
_LIFT_US = 60_000  # a finger is off a control for this long, beside its bounce
_CONTROLS = "select", "menu", "previous", "next"
_KEYS = {"select": ("enter",), "menu": ("escape", "m"), "look": ("space",), "landing": ("b",)}
_KEYS |= {"previous": ("left", "up"), "next": ("right", "down")}
_KEYS |= {role: (role[-1],) for role in RACE_ROLES}


class SimSwitch(SimButton):
    FAULTS: ClassVar[Mapping[str, str]] = {
        "open": "never closes, as with a broken wire",
        "stuck": "is always closed",
        "worn": "bounces for 30 ms",
        "intermittent": "while held, opens for 15 to 40 ms a few times a second",
        "spikes": "picks up a spike of under 0.2 ms a few times a second",
    }
    FAULT_CLASSES = {
        "open": FaultClass.OPEN,
        "stuck": FaultClass.STUCK,
        "worn": FaultClass.WORN,
        "intermittent": FaultClass.INTERMITTENT,
        "spikes": FaultClass.NOISE,
    }

    def __init__(
        self, world: World, random: Random, wire: Wire, to_3v3: bool, opens: bool = False
    ) -> None:
        super().__init__()
        self.held = False
        self.contact = Contact(world, random, self._update, MAX_BOUNCE_US)
        self._world = world
        self._random = random
        self._wire = wire
        self._to_3v3 = to_3v3
        self._opens = opens
        self._forced: bool | None = None
        self._glitching = False
        self._free_us = 0
        self._update()

    def press(self) -> None:
        self._move(True)

    def release(self) -> None:
        self._move(False)

    def tap(self, length_us: int = 120_000) -> None:
        """Press, and start to let go that long after the first contact.

        For a program that debounces, the finger stays down and then up for as long as it must.
        """
        start_us = max(self._world.now_us, self._free_us)
        if debounce_us := self._wire.longest_debounce_us:
            needed_us = debounce_us + 2 * MAX_BOUNCE_US
            length_us = max(length_us, needed_us)
            self._free_us = start_us + length_us + needed_us
        if start_us > self._world.now_us:
            self._world.at(start_us, self.press)
        else:
            self.press()
        self._world.at(start_us + length_us, self.release)

    def glitch(self, closed: bool, length_us: int) -> None:
        """Read as closed or open for a moment, whatever the contact does."""
        self._force(closed)
        self._world.at(self._world.now_us + length_us, self._force, None)

    def fault_changed(self, fault: str) -> None:
        self._update()
        if not self._glitching:
            self._plan_glitch()

    def _move(self, held: bool) -> None:
        if held != self.held:
            self.held = held
            self.contact.move(held, _WORN_BOUNCE_US if "worn" in self.faults else None)

    def _force(self, closed: bool | None) -> None:
        self._forced = closed
        self._update()

    def _plan_glitch(self) -> None:
        self._glitching = "intermittent" in self.faults or "spikes" in self.faults
        if self._glitching:
            self._world.at(self._world.now_us + self._random.randint(50_000, 300_000), self._glitch)

    def _glitch(self) -> None:
        if self.held and "intermittent" in self.faults:
            self.glitch(False, self._random.randint(15_000, 40_000))
        elif "spikes" in self.faults:
            self.glitch(not self.contact.closed, self._random.randint(10, 199))
        self._plan_glitch()

    def _update(self) -> None:
        closed = (self.contact.closed if self._forced is None else self._forced) != self._opens
        if self.faults:
            closed = (closed or "stuck" in self.faults) and "open" not in self.faults
        self._wire.drive(self, self._to_3v3 if closed else None)


def simulate(part: Switch, twin: Twin) -> SimPart:
    wire = twin.wire(str(part.pin))
    if part.pull == "none" or (part.to_3v3 and part.pin.host):
        wire.pull(part.name, not part.to_3v3)
    return SimSwitch(twin.world, twin.random(part.name), wire, part.to_3v3, part.opens)


def sim_controls(part: Switch, twin: Twin) -> SimControls:
    switch = twin.part(part.name, SimSwitch)
    tap_us = round(part.press_ms * 1000) + 80_000
    takes_us = tap_us + round(part.release_ms * 1000) + 2 * MAX_BOUNCE_US
    takes_us += _LIFT_US if part.role in _CONTROLS else 0

    def hold(down: bool) -> None:
        (switch.press if down else switch.release)()

    def watch(changed: Callable[[], None]) -> None:
        twin.wire(str(part.pin)).watch(lambda high: changed())

    tap = SimAction("", lambda: switch.tap(tap_us), takes_us, _KEYS.get(part.role, ()), hold)
    return SimControls((tap,), lambda: SimState(switch.held), watch, shape="button")


def perform(part: Switch, twin: Twin, action: Action) -> Iterator[int]:
    """Hold it down, until there is something else to do."""
    switch = twin.part(part.name, SimSwitch)
    switch.press()
    try:
        yield 60_000_000
    finally:
        twin.world.at(twin.world.now_us + _RELEASE_US, switch.release)
