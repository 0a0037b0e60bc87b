"""Opens a capture as a toy and a match controller on the virtual clock. Nothing is stored.

with open_capture(path) as playback:
    playback.toy.listen(events.append)
    playback.toy.loop.run(until_us=playback.start_us + 5_000_000)
    playback.table.run()  # to the end
"""

import tempfile
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from inspect import signature
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
import tomlkit

from tablewire.drivers.core.debounce import SWITCH_RULES, SwitchSensor
from tablewire.drivers.core.diagnostics.plugin_errors import plugin_place
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.sensors import Sample, Sensor
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.stable_keys import key_of
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.clock import VirtualClock
from tablewire.drivers.sim.world import World
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.capture.format import (
    SAVE_LABEL,
    Capture,
    Command,
    End,
    EventDelivered,
    EventEntry,
    Input,
    JournalCall,
    MidMatchState,
    Position,
    SampleEntry,
    Timed,
    TimerFired,
    TurnShown,
    as_data,
    damaged,
    describe,
    encode,
    read_capture,
    recorded_keys,
)
from tablewire.firmware_bridge.capture.state import (
    OnUnknown,
    Snapshot,
    helpers_by_key,
    old_names,
    snapshots_of,
    with_exact_type,
)
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.input.menus import main_menu
from tablewire.firmware_bridge.play.inputs import (
    CommandInput,
    ControllerInput,
    ControllerListener,
    EventInput,
    StartInput,
    TimerInput,
)
from tablewire.firmware_bridge.play.players.bots import Bots
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.play.worker import Worker
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.firmware_bridge.storage.journal import ERROR_TYPES, Entry, Journal, Listing, Setup
from tablewire.firmware_bridge.util.plugins import GAMES, KINDS
from tablewire.games.core import Game, IllegalMove, player

S = TypeVar("S", bound=Sensor)
_EDGE_LATENCY_US = 10_000  # an edge can take this long to arrive from a bridge
_MAX_TIMER_DELAY_US = 1_000_000  # a later firing of the same timer was for another deadline


def unit_of(capture: Capture) -> Unit:
    """The capture's unit. It is loaded as a unit file, so that it gets the same validation."""
    stored, installed = capture.header.unit, KINDS.names()
    parts = {}
    for name, part in stored["parts"].items():
        if part["kind"] not in installed:
            raise InputError(
                f"In {capture.path}, {name!r} is of the kind {Path(part['kind']).name!r}, which is "
                "not installed, and a capture never runs a file. Give your own unit with --unit."
            )
        parts[name] = {key: value for key, value in part.items() if key != "name"}
    settings = {key: stored[key] for key in ("name", "bus", "pins")} | {"parts": parts}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "unit.toml")
        path.write_text(tomlkit.dumps(_without_none(settings)), encoding="utf-8")
        try:
            return load_unit(str(path))
        except InputError as error:
            first = str(error).splitlines()[0].removeprefix(f"{path}, ")
            raise InputError(
                f"The unit in {capture.path} is refused ({first!r}). Give your own with --unit."
            ) from None


def calibrations_of(capture: Capture, unit: Unit) -> dict[str, object]:
    calibrations = {}
    for part in unit.calibrated_parts():
        if stored := capture.header.calibrations.get(part.name):
            if stored[0] != as_data(part.calibrated_for()):
                raise InputError(
                    f"In {capture.path}, {part.name} was calibrated for {stored[0]}. "
                    "Give it the same in your unit."
                )
            calibrations[part.name] = msgspec.convert(stored[1], part.CALIBRATION)
    return calibrations


def rules_of(capture: Capture, given: type[Game[Any]] | None) -> type[Game[Any]]:
    position = capture.start.position
    if given is None and (position.from_file or position.game not in GAMES.names()):
        raise InputError(
            f"The game in {capture.path}, {position.game!r}, is not installed, and a capture "
            "never runs a file. Give your own copy with --game."
        )
    rules: type[Game[Any]] = given or GAMES.load(position.game, "GAME")
    if rules.id != position.game:
        raise InputError(f"{capture.path} is of {position.game!r}, not {rules.id}. Fix --game.")
    if rules.version != position.rules_version:
        raise InputError(
            f"{capture.path} was played under other rules of {rules.title}. "
            f"Replay it with tablewire {capture.header.version!r}."
        )
    return rules


def record_at(
    position: Position, rules: type[Game[Any]], journal: Journal, path: Path
) -> MatchRecord:
    game = rules(len(position.seats), position.referee, **position.options)
    record = MatchRecord(journal, game, position.seats, position.seed)
    record.id, record.saving, record.notes = position.match, position.saving, list(position.notes)
    try:
        for move in position.moves:
            record.match = record.match.play(*move)
    except IllegalMove:
        raise damaged(path, f"move {record.match.n + 1} of its match is not allowed") from None
    return record


def event_of(entry: EventEntry) -> Event | None:
    """The recorded event, or None if no part of this unit has that type of event."""
    # A dataclass with slots is made twice, and the later one counts.
    cls = {key_of(each): each for each in _subclasses(Event)}.get(entry.kind)
    return with_exact_type(msgspec.convert(entry.fields, cls)) if cls else None


def _subclasses(base: type[Event]) -> Iterator[type[Event]]:
    for cls in base.__subclasses__():
        yield cls
        yield from _subclasses(cls)


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return value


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


class Playback(NamedTuple):
    """An open capture. `toy.loop` also runs the controller, `table`, which stops at the end."""

    capture: Capture
    toy: Toy
    table: MatchController
    start_us: int
    end_us: int
    clock: VirtualClock


@contextmanager
def open_capture(
    path: Path,
    unit: Unit | None = None,
    rules: type[Game[Any]] | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> Iterator[Playback]:
    """Open a capture for replay. `unit` and `rules`, if given, replace the capture's own."""
    capture = read_capture(path)

    @cache  # each is reported once
    def on_unknown(what: str) -> None:
        warn(
            f"{path} holds {what}, which is unknown here, so the replay may differ. Replay it "
            f"with the unit, plug-ins and tablewire ({capture.header.version}) that made it."
        )

    with _errors_as_damage(capture):
        rules = rules_of(capture, rules)
        toy = ReplayToy(capture, unit or unit_of(capture), on_unknown)
    with toy:
        with _errors_as_damage(capture):
            controller = _Replayer(toy, capture, rules).controller
        yield Playback(capture, toy, controller, capture.start.t_us, capture.end_us, toy.clock)


@contextmanager
def _errors_as_damage(capture: Capture) -> Iterator[None]:
    try:
        yield
    except TablewireError:
        raise
    except Exception as error:
        if plugin_place(error):
            raise
        raise damaged(capture.path, f"its header is invalid ({error!r})") from error


class _NoBots(Bots):
    def begin_turn(self) -> None:
        """No bot thinks, because the capture holds their moves."""

    def play(self, command: CommandInput) -> bool:
        """Drop a move that a binding's timer makes for no person. The capture holds it too."""
        return True


class _NoWorker(Worker):
    def run(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Skip the job. It may use the data folder, and the capture holds any resulting move."""


class _Replayer(ControllerListener):
    """Dispatches a capture's inputs to a controller, each at its recorded time.

    A recorded event is delivered only if the sensors derive it again.
    """

    def __init__(self, toy: ReplayToy, capture: Capture, rules: type[Game[Any]]) -> None:
        self._capture, self._rules, self._clock = capture, rules, toy.clock
        self._loop, self._on_unknown = toy.loop, toy.on_unknown
        record = record_at(capture.start.position, rules, ReplayJournal(capture), capture.path)
        self.controller = controller = MatchController(
            toy,
            toy.loop,
            record,
            by_hand=capture.header.by_hand,
            stay=capture.header.stay,
            unsaved=capture.header.unsaved,
            driven=True,
            bots=_NoBots,
            worker=_NoWorker,
        )
        self._snapshots = snapshots_of(controller)
        controller.listeners.append(self)
        controller.menu_items.append((SAVE_LABEL, controller.controls.menus.clear))
        toy.listen(self._on_event)
        # In mid-match, the moves so far and any result were printed before the capture began.
        toy.loop.post(controller.dispatch, StartInput(silent=capture.start.midway is not None))
        emitted = capture.sensing.only(EventEntry)
        self._keys = {each.number: encode((each.kind, each.fields)) for each in emitted}
        self._awaited = Counter(self._keys.values())
        self._derived: dict[bytes, list[Event]] = {}  # but not yet delivered
        self._script = _with_end(capture)
        self._timings: list[Timed] = []  # of what the controller did before its next input
        self._timer = toy.loop.timer(self._take_input)
        if capture.start.midway:
            toy.loop.post(self._restore, capture.start.midway)
            toy.loop.post(self._schedule_input)
        else:
            self._schedule_input()

    def before_input(self, item: ControllerInput) -> None:
        if isinstance(item, TimerInput):
            latest_us = self._clock.now_us() + _MAX_TIMER_DELAY_US
            self._wait_for(
                lambda it: (
                    isinstance(it, TimerFired)
                    and self._key_of(it) == item.key
                    and it.t_us < latest_us
                )
            )
            self.controller.input_us = self._clock.now_us()

    def before_turn(self) -> None:
        self._wait_for(lambda it: isinstance(it, TurnShown) and it.n == self.controller.match.n)

    def _on_event(self, event: Event) -> None:
        key = encode(describe(event))
        if self._awaited[key] > 0:
            self._derived.setdefault(key, []).append(event)
        else:
            self._loop.post(self.controller.dispatch, EventInput(event))

    def _key_of(self, fired: TimerFired) -> str:
        if fired.timer in self.controller.timer_keys:
            return fired.timer
        return old_names("timers").get(fired.timer, fired.timer)

    def _drop_timings(self, count: int) -> None:
        for timing in self._timings[:count]:
            if (
                isinstance(timing, TimerFired)
                and self._key_of(timing) not in self.controller.timer_keys
            ):
                self._on_unknown(f"the timer '{timing.timer}'")
        del self._timings[:count]

    def _wait_for(self, fits: Callable[[Timed], bool]) -> None:
        for at, timing in enumerate(self._timings):
            if fits(timing):
                self._drop_timings(at + 1)
                self._clock.block_until(timing.t_us)
                return

    def _schedule_input(self) -> None:
        self._drop_timings(len(self._timings))
        while not isinstance(entry := next(self._script), Input):
            self._timings.append(entry)
        self._input = entry
        self._timer.at(min(entry.t_us, entry.ahead_of_us - 1))

    def _take_input(self) -> None:
        entry, due_us = self._input, self._loop.next_due_us()
        if due_us is not None and due_us < entry.ahead_of_us:
            self._timer.at(due_us)  # behind the timer that is due at the same time
            return
        self._clock.block_until(entry.t_us)
        if isinstance(entry, End):
            self._drop_timings(len(self._timings))
            self.controller.stop()
            return
        self._schedule_input()
        if isinstance(entry, Command):
            self._run_command(entry)
        elif isinstance(entry, EventDelivered) and (key := self._keys.get(entry.number)):
            self._deliver_derived(key)

    def _deliver_derived(self, key: bytes) -> None:
        self._awaited[key] -= 1
        if key in self._derived:
            event, *later = self._derived.pop(key)
            if later:
                self._derived[key] = later
            self.controller.dispatch(EventInput(event))

    def _run_command(self, command: Command) -> None:
        match command.verb, command.args:
            case "switch_to", [stored]:
                position, path = msgspec.convert(stored, Position), self._capture.path
                self.controller.switch_to(
                    record_at(position, self._rules, self.controller.record.journal, path)
                )
            case "expire", [seat]:
                self.controller.dispatch(CommandInput("expire", (seat,)))
            case "choose", [index]:
                if index < len(self._choices()):  # under other thresholds it may be gone
                    self.controller.choose(index)
            case verb, args:
                getattr(self.controller, verb)(*args)

    def _choices(self) -> Sequence[object]:
        if self.controller.controls.menus:
            return self.controller.controls.menus[-1].items
        return self.controller.entry.prompt.choices if self.controller.entry else ["menu"]

    def _restore(self, midway: MidMatchState) -> None:
        self._clock.block_until(midway.t_us)
        controls = self.controller.controls
        with _errors_as_damage(self._capture):
            self.controller.asked_us = midway.asked_us
            for key, state in helpers_by_key(midway.helpers, self._snapshots).items():
                if key in self._snapshots:
                    self._snapshots[key].restore(state, key, self._on_unknown)
                elif state:
                    self._on_unknown(f"the state of '{key}'")
            if self.controller.entry:
                if self.controller.entry.turn is None and midway.seat is not None:
                    self.controller.entry.pick(player(midway.seat))
                for pick in midway.picks:
                    self.controller.entry.pick(pick)
            if midway.menus:
                controls.menus.append(main_menu(self.controller))
                for index in midway.menus[:-1]:
                    controls.choose(index)
                controls.menus[-1].selected = midway.menus[-1]
            controls.redraw()


def _with_end(capture: Capture) -> Iterator[Timed]:
    """After a cut, no timer may run past an event that was not yet delivered."""
    delivered = {each.number for each in capture.controller.only(EventDelivered)}
    undelivered = (
        each.t_us for each in capture.sensing.only(EventEntry) if each.number not in delivered
    )
    last_us = capture.controller.last_us
    return chain(capture.controller, [End(last_us, min(last_us, next(undelivered, last_us)) + 1)])


class ReplayJournal(Journal):
    """Returns the results that a capture recorded, and never touches the disk."""

    def __init__(self, capture: Capture) -> None:
        super().__init__(Path())
        self._answers: dict[str, deque[JournalCall]] = defaultdict(deque)
        for entry in capture.controller.only(JournalCall):
            self._answers[entry.call].append(entry)

    def begin(self, setup: Setup) -> str:
        return str(self._next("begin") or "")

    def append(self, match: str, seq: int, entries: Sequence[Entry]) -> None:
        self._next("append")

    def unfinished(self, game: str) -> list[Listing]:
        listed = msgspec.convert(self._next("matches") or [], list[Listing])
        return [each for each in reversed(listed) if each.game == game]

    def setup(self, match: str) -> Setup:
        if (answer := self._next("setup")) is None:
            raise StorageError(self.path, "the capture lacks that match", "It was not resumed.")
        return msgspec.convert(answer, Setup)

    def entries(self, match: str) -> Iterator[Entry]:
        return iter(self._next("entries") or [])

    def _next(self, call: str) -> Any:
        if not self._answers[call]:
            return None
        entry = self._answers[call].popleft()
        if entry.failure:
            kind = ERROR_TYPES.get(entry.failure, StorageError)
            raise kind(self.path, entry.failure, "This happened when the capture was made.")
        return entry.answer
