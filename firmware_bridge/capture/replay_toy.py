"""A toy whose sensors are fed a capture's samples."""

from collections.abc import Callable, Iterator
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

from tablewire.drivers.core.debounce import SWITCH_RULES, SwitchSensor
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.sensors import Sample, Sensor
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.stable_keys import key_of
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.clock import VirtualClock
from tablewire.drivers.sim.world import World
from tablewire.firmware_bridge.capture.format import (
    Capture,
    EventEntry,
    SampleEntry,
    damaged,
    recorded_keys,
)
from tablewire.firmware_bridge.capture.loading import calibrations_of
from tablewire.firmware_bridge.capture.state import (
    OnUnknown,
    Snapshot,
    with_exact_type,
)

S = TypeVar("S", bound=Sensor)
_EDGE_LATENCY_US = 10_000  # an edge can take this long to arrive from a bridge


def event_of(entry: EventEntry) -> Event | None:
    """The recorded event, or None if no part of this unit has that type of event."""
    # A dataclass with slots is made twice, and the later one counts.
    cls = {key_of(each): each for each in _subclasses(Event)}.get(entry.kind)
    return with_exact_type(msgspec.convert(entry.fields, cls)) if cls else None


def _subclasses(base: type[Event]) -> Iterator[type[Event]]:
    for cls in base.__subclasses__():
        yield cls
        yield from _subclasses(cls)


class ReplayToy(Toy):
    """The drivers are opened, since bindings talk to them, but their loop never runs.

    Samples arrive as the clock moves, even while the controller is busy, as on a real toy.
    """

    def __init__(self, capture: Capture, unit: Unit, on_unknown: OnUnknown) -> None:
        self.switch_rules = capture.header.switch_rules
        if not 1 <= self.switch_rules <= SWITCH_RULES:
            on_unknown(f"version {self.switch_rules} of the rules for switches")
        super().__init__(unit, build_twin(unit), calibrations_of(capture, unit))
        self.on_unknown = on_unknown
        self._capture = capture
        self._world = World()
        self._world.now_us = capture.start.t_us
        self.clock = VirtualClock(self._world)
        self.loop = Loop(self.clock)
        self._entries = iter(capture.sensing)
        then = capture.header.unit["parts"]
        now = {name: recorded_keys(part) for name, part in unit.parts.items()}
        self._replayed_sensors = {
            name: sensor
            for name, sensor in self.sensors.items()
            if name in then and Path(then[name]["kind"]).stem == Path(now[name]["kind"]).stem
        }
        self._changed = {name for name in self._replayed_sensors if then[name] != now[name]}
        for name, sensor in self._replayed_sensors.items():
            Snapshot(sensor).restore(capture.start.sensors.get(name, {}), name, on_unknown)
        self._schedule_next()

    def sense(self, name: str, sensor: S) -> S:
        if isinstance(sensor, SwitchSensor) and self.switch_rules == 1:
            sensor.min_tap_us = 0
        self.sensors[name] = sensor
        return sensor

    def run_command(self, work: Callable[[], Any]) -> Any:
        """At once, so that a binding gets the reading of a sensor that is being replayed."""
        return work()

    def _schedule_next(self) -> None:
        if entry := next(self._entries, None):
            self._world.at(entry.t_us, self._take, entry)

    def _take(self, entry: Any) -> None:
        self._schedule_next()
        try:
            if isinstance(entry, SampleEntry):
                self._feed(entry)
            elif entry.by_sensor:
                return
            elif event := event_of(entry):
                self.emit(event)
            else:
                self.on_unknown(f"the event '{entry.kind}'")
        except msgspec.ValidationError:
            how = f"what it has at {entry.t_us} µs does not fit its part"
            raise damaged(self._capture.path, how) from None

    def _feed(self, entry: SampleEntry) -> None:
        if (sensor := self._replayed_sensors.get(entry.part)) is None:
            return
        if entry.call not in sensor.INPUTS:
            raise damaged(self._capture.path, f"{entry.part} takes no {entry.call!r}")
        args = _decoder(getattr(type(sensor), entry.call))(entry.args)
        for listener in self.sample_listeners:
            listener(Sample(entry.t_us, entry.part, entry.call, args))
        getattr(sensor, entry.call)(*args)
        if entry.part in self._changed and isinstance(sensor, SwitchSensor):
            self._poll_at_deadline(sensor)

    def _poll_at_deadline(self, sensor: SwitchSensor) -> None:
        """Poll at the new thresholds' deadline, as the recorded polls were for the old ones."""

        def poll(due_us: int) -> None:
            if sensor.deadline_us == due_us:
                sensor.advance(due_us)

        if sensor.deadline_us is not None:
            self._world.at(sensor.deadline_us + _EDGE_LATENCY_US, poll, sensor.deadline_us)


@cache
def _decoder(method: Callable[..., None]) -> Callable[[msgspec.Raw], tuple[Any, ...]]:
    """Arguments get their annotated types. Trailing ones may be left to their defaults."""
    hints = get_type_hints(method)
    parameters = list(signature(method).parameters.values())[1:]
    types = [hints.get(each.name, Any) for each in parameters]
    required = sum(each.default is each.empty for each in parameters)

    def decode(raw: msgspec.Raw) -> tuple[Any, ...]:
        values = msgspec.json.decode(raw, type=list)
        if len(values) < required:
            raise msgspec.ValidationError("too few arguments")
        return tuple(map(msgspec.convert, values, types))

    return decode
