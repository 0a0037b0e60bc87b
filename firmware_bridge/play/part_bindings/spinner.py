"""A spinner supplies chance to any game whose spin has the same sections, with the same odds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tablewire.drivers.core.events import Event, PartFault
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.drivers.parts.spinner.driver import SpinnerDriver
from tablewire.drivers.parts.spinner.sensor import Nudged, Spinning, Stopped, StoppedOnBoundary
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.games.core import Chance

if TYPE_CHECKING:
    from tablewire.drivers.parts.spinner import Spinner
    from tablewire.drivers.parts.spinner.physics import Disc
    from tablewire.drivers.sim.twin import Twin
    from tablewire.firmware_bridge.play.controller import MatchController
    from tablewire.games.core.turns import Acting

_READY_US, _ANSWER_US = 300_000, 500_000
_MAX_FLICKS = 8
_NUDGE_SHARE = 0.05


@stored_as("spin", on_line="_on_line")
class SpinnerBinding(Binding):
    def __init__(self, controller: MatchController, part: Spinner) -> None:
        super().__init__(controller)
        driver = controller.toy.driver(part.role, SpinnerDriver)
        assert driver
        self.driver = driver
        self._part = part
        self._on_line = False

    def takes(self, turn: Acting) -> bool:
        if not isinstance(turn, Chance) or turn.source != "spinner":
            return False
        sections = Counter(self._part.names)
        odds = turn.odds or [1] * len(turn.moves)
        return sections.keys() == set(turn.moves) and all(
            math.isclose(sections[move] / sections.total(), share / sum(odds), rel_tol=1e-3)
            for move, share in zip(turn.moves, odds, strict=True)
        )

    def misfit(self, turn: Acting) -> str:
        if not isinstance(turn, Chance) or turn.source != "spinner" or self.takes(turn):
            return ""
        return (
            f"{self._part.name} is not used: its sections are {', '.join(self._part.names)}, "
            f"and this game's are {', '.join(turn.moves)}. Change `sections` to match."
        )

    def on_turn(self) -> None:
        asked = any(map(self.takes, self.table.turns(of_people=True)))
        self.driver.want(asked or self.table.controls.restart.awaited)
        turn = self.table.match.turn
        if isinstance(turn, Chance) and (text := self.misfit(turn)):
            self.table.notifications.warn_once(text)
        if self.is_asked() and (fault := self.table.notifications.faults.get(self._part.name)):
            self.table.notifications.alert(f"{fault.text} Use the knob.")

    def is_asked(self) -> bool:
        """Whether a person's spin is awaited, and it is for this binding to read."""
        return bool(self.table.turns_for(self))

    def on_event(self, event: Event) -> None:
        controller = self.table
        if event.part != self._part.name or not self.is_asked():
            return
        self._on_line = isinstance(event, StoppedOnBoundary)
        if isinstance(event, PartFault):
            controller.notifications.alert(f"{event.text} Use the knob.")
        elif isinstance(event, Spinning):
            controller.notice("Spinning...", "spin")
        elif isinstance(event, Nudged):
            controller.notice("That was a nudge. Give it a real spin.")
        elif isinstance(event, StoppedOnBoundary):
            controller.notice("On the line! Spin again.")
        elif isinstance(event, Stopped):
            if event.spun_us is None or event.spun_us < controller.asked_us:
                controller.notice("That spin came too early. Spin again.")
            else:
                self.on_stop(event)

    def starts_match(self, event: Event) -> bool:
        """Not the spin that was under way as the match ended."""
        return isinstance(event, Stopped) and (event.spun_us or 0) > self.table.asked_us

    def on_stop(self, stop: Stopped) -> None:
        self.table.play(None, stop.section)

    def perform(self, turn: Acting, move: str, twin: Twin) -> Iterator[int]:
        """Aim anywhere in the section, so that some spins end on a line as real ones do."""
        from tablewire.drivers.parts.spinner.model import disc_of  # noqa: PLC0415

        disc, world = disc_of(self._part, twin), twin.world
        yield _READY_US
        if disc.random.random() < _NUDGE_SHARE:
            disc.push(15)
            yield disc.rests_us - world.now_us + _ANSWER_US
        sections = [index for index, name in enumerate(self._part.names) if name == move]
        for _ in range(_MAX_FLICKS):
            self._on_line = False
            aim_deg = disc.place_in(disc.random.choice(sections), disc.random.random())
            min_deg = self._part.min_turn_deg + 90
            disc.flick_by(min_deg + (aim_deg - disc.angle_deg(world.now_us) - min_deg) % 360)
            yield from self.follow_flick(disc, twin)
            yield max(0, disc.rests_us - world.now_us) + _ANSWER_US
            if not self._on_line:
                return

    def bench_hint(self) -> str:
        return f"Click {self._part.name} to spin it, or fling it." if self.is_asked() else ""

    def resume_twin(self, twin: Twin) -> None:
        from tablewire.drivers.parts.spinner.model import disc_of  # noqa: PLC0415

        disc, match = disc_of(self._part, twin), self.table.match
        disc.random.seed(f"{twin.seed}/{self._part.name}/{match.n}")
        while match.before:
            if isinstance(turn := match.before.turn, Chance) and self.takes(turn):
                disc.rest_at(disc.place_in(self._part.names.index(match.move), 0.5))
                return
            match = match.before

    def follow_flick(self, disc: Disc, twin: Twin) -> Iterator[int]:
        """What else a simulated player does while the disc runs down."""
        return iter(())


def binding_for(controller: MatchController, part: Spinner) -> Binding:
    return SpinnerBinding(controller, part)
