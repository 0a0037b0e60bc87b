"""Operates and inspects the twin. Each action returns once it has been done and sensed."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tablewire.drivers.core.color import Color
from tablewire.drivers.core.driver import ScreenDriver
from tablewire.drivers.core.part import Part
from tablewire.drivers.core.readback import words_on
from tablewire.drivers.core.renamed import hook, renamed_arguments, renamed_attribute
from tablewire.drivers.core.sim_controls import SimAction, SimControls
from tablewire.drivers.sim.room import parse_room
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import InputError
from tablewire.firmware_bridge.runtime.api.arguments import part_named, seconds_as_us
from tablewire.firmware_bridge.runtime.api.runner import ToyRunner
from tablewire.firmware_bridge.util.plugins import suggest

_POLL_INTERVAL_S = 0.04  # longer than the screen ever gives way to the sensors
_MAX_POLLS = 25
_EXPECT_INTERVAL_S = 0.01
SETTLE_US = 400_000  # for a sampled sensor's filter
_MAX_CLICKS = 1000
_LAST_CLICK_US = 20_000  # for the knob's contacts to come to rest


class TwinControls:
    def __init__(self, twin: Twin, runner: ToyRunner) -> None:
        self._twin = twin
        self._runner = runner
        self._unit = runner.toy.unit

    def tap(self, part: str, seconds: float | None = None) -> None:
        """Press and let go: briefly, or after this long."""
        if seconds is None:
            self.do(part)
            return
        (hold, takes_us), length_us = self._hold_of(part), seconds_as_us(seconds, "seconds")
        self._perform(_acts((lambda: hold(True), length_us), (lambda: hold(False), takes_us)))

    def press(self, part: str) -> None:
        """Press, and keep it down."""
        hold, takes_us = self._hold_of(part)
        self._perform(_acts((lambda: hold(True), takes_us)))

    def release(self, part: str) -> None:
        hold, takes_us = self._hold_of(part)
        self._perform(_acts((lambda: hold(False), takes_us)))

    def turn(self, clicks: int, *, part: str | None = None) -> None:
        """Turn the knob clockwise, or back with a negative number."""
        if not isinstance(clicks, int) or abs(clicks) > _MAX_CLICKS:
            raise InputError(f"turn() takes a whole number up to {_MAX_CLICKS}, not {clicks!r}.")
        way = "left" if clicks < 0 else "right"
        sim_action = self._action(self._part_that("turn", way, part), way)
        each = sim_action.act, sim_action.takes_us
        self._perform(_acts(*[each] * abs(clicks), (lambda: None, _LAST_CLICK_US)))

    def spin(self, section: str | int, *, part: str | None = None) -> None:
        """Flick the spinner so that it stops in this section."""
        self.do(self._part_that("spin", "spin", part).name, "spin", section)

    def roll(self, face: str | int, *, die: str | None = None, part: str | None = None) -> None:
        """Throw a die so that it lands with this face up."""
        self.do(self._part_that("roll", "roll", part).name, "roll", face, die)

    def draw(
        self, strokes: Sequence[Sequence[tuple[float, float]]], *, part: str | None = None
    ) -> None:
        """Draw with the pen through points (x, y), from 0 to 1 from the frame's top left."""
        self.do(self._part_that("draw", "draw", part).name, "draw", strokes)

    @renamed_arguments(deed="action")
    def do(self, part: str, action: str = "", *details: object) -> None:
        """Operate any kind of part, by an action of its `sim_controls` or of its `perform`."""
        found = part_named(self._unit, part)
        actions = {each.label: each for each in self._controls(found).actions}
        if action in actions and not details:
            self._perform(_acts((actions[action].act, actions[action].takes_us)))
        elif action in renamed_attribute(found, "ACTIONS") or (
            action
            and not renamed_attribute(found, "ACTIONS")
            and renamed_attribute(found, "perform").__func__ is not Part.perform
        ):
            self._perform(hook(found, Part.perform)(self._twin, (action, *details)))
        else:
            raise self._cannot(found, action or "tap")

    def set(self, part: str, value: float) -> None:
        """Move something that has a range, such as a potentiometer or a hand before a sensor."""
        found = part_named(self._unit, part)
        self._perform(_acts((slide(found.name, self._controls(found), value), SETTLE_US)))

    def place(self, part: str, tag: str) -> None:
        """Put a tag on a reader, by its name or its id."""
        self.do(part, "place", tag)

    def lift(self, part: str) -> None:
        """Take the tag off a reader."""
        self.do(part, "lift")

    def state(self, part: str) -> dict[str, Any]:
        """What the simulated part shows now, such as {"angle_deg": 90}. Its page has the keys."""
        state = self._controls(part_named(self._unit, part)).state
        return dict(self._runner.call(self._runner.toy.loop, state).values)

    def expect(self, part: str, *, within_s: float = 2, **values: object) -> None:
        """Wait until the part's state has these values, or else raise AssertionError."""
        __tracebackhide__ = True  # pytest then shows the test's own line
        toy, state = self._runner.toy, self.state(part)
        until_us = toy.now_us + seconds_as_us(within_s, "within_s")
        if not values or not values.keys() <= state.keys():
            keys = ", ".join(state) or "no values"
            raise InputError(f"expect() takes the keys of {part}'s state, which has {keys}.")
        while not all(_matches(state[key], value) for key, value in values.items()):
            if toy.now_us >= until_us or self._runner.ending:
                shown = {key: state[key] for key in values}
                raise AssertionError(f"After {within_s:g} s, {part} shows {shown}, not {values}.")
            self._runner.wait(_EXPECT_INTERVAL_S)
            state = self.state(part)

    def fault(self, spec: str) -> None:
        """Break a part, as `PART:FAULT[@START][+LENGTH]`."""
        self._runner.call(self._runner.toy.loop, lambda: self._twin.inject(spec))

    def clear_fault(self, spec: str) -> None:
        """Take away a fault that is set, as `PART:FAULT`."""
        self._runner.call(self._runner.toy.loop, lambda: self._twin.clear_fault(spec))

    mend = clear_fault  # the earlier name

    def set_room(self, room: str) -> None:
        """Change the light that the toy stands in, as in "lamp" or "light=800,flicker=30%"."""
        parsed = parse_room(room)
        self._runner.call(self._runner.toy.loop, lambda: setattr(self._twin, "room", parsed))

    def is_on(self, part: str) -> bool:
        """Whether an output is on, a buzzer sounds, or a switch is down."""
        state = self._controls(part_named(self._unit, part)).state
        return self._runner.call(self._runner.toy.loop, state).lit

    @property
    def screen_text(self) -> str:
        """The text on the screen, with single spaces, once the picture has stopped changing."""
        frame, screen = self._read_frame(), self._runner.toy.driver("screen", ScreenDriver)
        for _ in range(_MAX_POLLS):
            self._runner.wait(_POLL_INTERVAL_S)
            before, frame = frame, self._read_frame()
            if frame == before and not (screen and screen.busy):
                break
        return words_on(frame)

    def _read_frame(self) -> bytes:
        frame = self._runner.call(self._runner.toy.loop, self._peek)
        if frame is None:
            raise InputError(f"{self._unit.name} has no screen. Add one to its unit file.")
        return frame

    def _peek(self) -> bytes | None:
        parts = sorted(self._unit.parts.values(), key=lambda part: part.role != "screen")
        all_controls = map(self._controls, parts)
        return next(
            (controls.state().frame for controls in all_controls if controls.has_frame), None
        )

    def _perform(self, steps: Iterator[int]) -> None:
        self._runner.perform(steps)
        self._runner.catch_up()

    def _controls(self, part: Part) -> SimControls:
        return hook(part, Part.sim_controls)(self._twin)

    def _action_names(self, part: Part) -> list[str]:
        return [
            *(each.label or "tap" for each in self._controls(part).actions),
            *renamed_attribute(part, "ACTIONS"),
        ]

    def _action(self, part: Part, label: str) -> SimAction:
        return next(each for each in self._controls(part).actions if each.label == label)

    def _hold_of(self, name: str) -> tuple[Callable[[bool], None], int]:
        part = part_named(self._unit, name)
        for sim_action in self._controls(part).actions:
            if sim_action.hold:
                return sim_action.hold, sim_action.takes_us
        raise self._cannot(part, "press")

    def _part_that(self, verb: str, action: str, name: str | None) -> Part:
        parts = self._unit.parts.values() if name is None else [part_named(self._unit, name)]
        able = [part for part in parts if action in self._action_names(part)]
        if not able:
            raise InputError(f"{name or self._unit.name} has nothing to {verb}. Check the unit.")
        if len(able) > 1:
            names = ", ".join(part.name for part in able)
            raise InputError(f"Several parts can {verb}: {names}. Name one with part=.")
        return able[0]

    def _cannot(self, part: Part, action: str) -> InputError:
        names = self._action_names(part)
        hint = suggest(str(action), names) if names else "That part has no actions."
        return InputError(f"{part.name} has no action '{action}'. {hint}")


def slide(name: str, controls: SimControls, value: float) -> Callable[[], None]:
    """A call for the sensing loop that sets a part's slider to a value, which is checked now."""
    if not (slider := controls.slider):
        raise InputError(f"{name} has no value to set. Name an analogue part or a distance sensor.")
    if not (isinstance(value, int | float) and slider.low <= value <= slider.high):
        limits = f"{slider.low:g} to {slider.high:g} {slider.unit}".rstrip()
        raise InputError(f"{name} cannot be set to {value!r}. Give a number from {limits}.")
    return partial(slider.set, value)


def _matches(shown: object, wanted: object) -> bool:
    if isinstance(shown, float) and isinstance(wanted, int | float):
        return math.isclose(shown, wanted, rel_tol=0.01, abs_tol=0.005)
    if isinstance(shown, list) and isinstance(wanted, list):
        return len(shown) == len(wanted) and all(map(_matches, shown, wanted))
    if isinstance(shown, str) and shown.startswith("#") and shown != wanted:
        with suppress(InputError):  # a colour may be written as the commands take it
            return shown == str(Color(wanted))
    return shown == wanted


def _acts(*acts: tuple[Callable[[], object], int]) -> Iterator[int]:
    for act, takes_us in acts:
        act()
        yield takes_us
