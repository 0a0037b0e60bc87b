"""Simulated players, who operate the twin's parts and never pass a move straight to the rules."""

from collections.abc import Iterator
from typing import Any

from tablewire.drivers.sim.faults import SimButton, SimDial
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import HardwareError
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.input.controls import LONG_PUSH_US
from tablewire.firmware_bridge.play.input.roles import KNOB, LOOK, MENU, NEXT, PREVIOUS, SELECT
from tablewire.firmware_bridge.play.inputs import ControllerListener
from tablewire.firmware_bridge.play.record import is_clocks_move
from tablewire.firmware_bridge.play.turn_clock import is_real_time
from tablewire.games.core.match import Match
from tablewire.games.core.turns import Acting, Ask

_PUSH_US, _SETTLE_US = 80_000, 120_000
_ROUNDS = 8  # of gestures and knob, before giving up on a move
_ROUND_PAUSE_US = 3_000_000
_MAX_PUSHES = 60  # for one move


class AutoPlayers(ControllerListener):
    """They need the virtual clock, on which the controller and the twin share a thread."""

    def __init__(self, controller: MatchController, twin: Twin) -> None:
        self._controller = controller
        self._twin = twin
        self._task = controller.loop.spawn(self._play())
        self._began: dict[int, Match[Any]] = {}  # each seat's latest real-time ask
        controller.listeners.append(self)

    def after_turn(self) -> None:
        """In real time each seat has hands of its own, which finish a gesture once it is begun."""
        controller, match = self._controller, self._controller.match
        for ask in match.asks:
            began = controller.clock.began_at(ask.seat)
            if not began or began is self._began.get(ask.seat) or not is_real_time(match, ask):
                continue
            if ask in controller.turns(of_people=True):
                self._began[ask.seat] = began
                move = controller.bots.suggestion([ask])[1]
                controller.loop.spawn(self._react(ask, move, match.delay_ms(ask, move), began))

    def _react(self, ask: Ask[Any], move: str, delay_ms: int, began: Match[Any]) -> Iterator[int]:
        controller, clock = self._controller, self._controller.clock
        if is_clocks_move(ask, move):
            return
        while clock.began_at(ask.seat) is began:
            wait_us = clock.time_of(ask.seat, delay_ms) - controller.loop.clock.now_us()
            if wait_us <= 0 and not clock.paused:
                yield from (
                    self._make(ask, move) if move in ask.moves else self._sense(ask, move, began)
                )
                return
            yield _SETTLE_US if clock.paused else wait_us

    def _sense(self, ask: Ask[Any], move: str, began: Match[Any]) -> Iterator[int]:
        """Make a move that the knob cannot. If that fails, only a deadline lets play go on."""
        controller, binding = self._controller, self._controller.binding_for(ask)
        name = move if move in ask.sensed else move.rpartition(" ")[0]
        text = f"The simulated players cannot make the sensed move '{name}'."
        if not binding or type(binding).perform is Binding.perform:
            controller.stop(HardwareError(f"{text} Give the game's binding a `perform` for it."))
            return
        for _ in range(_ROUNDS):
            yield from binding.perform(ask, move, self._twin)
            yield _SETTLE_US
            if controller.clock.began_at(ask.seat) is not began:
                return
        if not ask.deadline:
            controller.stop(HardwareError(f"{text} Fix its part, or the binding's `perform`."))

    def _play(self) -> Iterator[int]:
        controller = self._controller
        while True:
            yield controller.notifications.reading_us()
            people = controller.turns(of_people=True)
            if turns := [each for each in people if not is_real_time(controller.match, each)]:
                yield from self._make(*controller.bots.suggestion(turns))

    def _make(self, turn: Acting, move: str) -> Iterator[int]:
        controller, match = self._controller, self._controller.match
        binding = controller.binding_for(turn)
        for _ in range(_ROUNDS):
            gestures = (
                [binding.perform(turn, move, self._twin) for _ in range(binding.TRIES)]
                if binding
                else []
            )
            entering, said = self._enter(turn, move), ""
            for attempt in [*gestures, entering, iter([_ROUND_PAUSE_US])]:
                said = controller.notifications.last_notice or said
                yield from attempt
                if controller.match is not match:
                    if binding and attempt is entering:
                        why = f" The toy said: {said}" if said else ""
                        controller.notifications.warn(
                            f"Move {match.n + 1} was not sensed: used the knob.{why}"
                        )
                    return
        controller.stop(
            HardwareError(
                f"The simulated players cannot make move {match.n + 1}: neither its gesture nor "
                "the knob and its push work on this unit. Fix or add one of them."
            )
        )

    def _enter(self, turn: Acting, move: str) -> Iterator[int]:
        """Enter a move with the knob or buttons, watching the screen as a person does."""
        controller, controls, match = (
            self._controller,
            self._controller.controls,
            self._controller.match,
        )
        if not any(map(controller.toy.unit.playing, (KNOB, NEXT))):
            return
        look = self._switch(LOOK) if turn.private else None
        if look:
            look.press()
            yield _SETTLE_US
        for _ in range(_MAX_PUSHES):
            if controller.match is not match or not controller.entry:
                break
            index = None if controls.menus else controller.entry.towards(turn, move)
            if index is None and self._switch(MENU):
                yield from self._push(MENU)
            elif index is None:
                yield from self._push(SELECT, LONG_PUSH_US + _PUSH_US)
            elif index == controls.scene.selected or (controls.needs_look and not look):
                yield from self._push(SELECT)
            else:
                yield from self._step_on(
                    index - controls.scene.selected, len(controller.entry.prompt.choices)
                )
        if look:
            look.release()
            yield _SETTLE_US

    def _step_on(self, steps: int, count: int) -> Iterator[int]:
        """Move the selection round `count` choices, the shorter way if the toy has both."""
        shorter = (steps + count // 2) % count - count // 2
        if knob := self._controller.toy.unit.playing(KNOB):
            ends_us = self._twin.part(knob.name, SimDial).turn(shorter)
            yield ends_us - self._twin.world.now_us + _SETTLE_US
            return
        back = shorter < 0 and self._switch(PREVIOUS)
        for _ in range(-shorter if back else steps % count):
            yield from self._push(PREVIOUS if back else NEXT)

    def _push(self, role: str, length_us: int = _PUSH_US) -> Iterator[int]:
        if switch := self._switch(role):
            switch.tap(length_us)
        yield length_us + _SETTLE_US

    def _switch(self, role: str) -> SimButton | None:
        part = self._controller.toy.unit.playing(role)
        return self._twin.part(part.name, SimButton) if part else None
