"""Opens a capture as a toy and a match controller on the virtual clock. Nothing is stored.

with open_capture(path) as playback:
    playback.toy.listen(events.append)
    playback.toy.loop.run(until_us=playback.start_us + 5_000_000)
    playback.table.run()  # to the end
"""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tablewire.drivers.core.diagnostics.plugin_errors import plugin_place
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.clock import VirtualClock
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.capture.format import (
    SAVE_LABEL,
    Capture,
    Command,
    End,
    EventDelivered,
    EventEntry,
    Input,
    MidMatchState,
    Position,
    Timed,
    TimerFired,
    TurnShown,
    damaged,
    describe,
    encode,
    read_capture,
)
from tablewire.firmware_bridge.capture.journals import ReplayJournal
from tablewire.firmware_bridge.capture.loading import record_at, rules_of, unit_of
from tablewire.firmware_bridge.capture.replay_toy import ReplayToy
from tablewire.firmware_bridge.capture.state import (
    helpers_by_key,
    old_names,
    snapshots_of,
)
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
from tablewire.firmware_bridge.play.worker import Worker
from tablewire.games.core import Game, player

_MAX_TIMER_DELAY_US = 1_000_000  # a later firing of the same timer was for another deadline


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
