"""The guided session that `calibrate` and `teach` share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from tablewire.drivers.core.calibration import (
    CalibrationRunner,
    Instruction,
    Procedure,
    require_no_faults,
)
from tablewire.drivers.core.events import Event, PartFault, Press
from tablewire.drivers.core.part import Part
from tablewire.drivers.core.renamed import hook
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.cli._options import only_with
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.input.roles import SELECT
from tablewire.firmware_bridge.play.output.presenter import Presenter
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.stdin import on_enter
from tablewire.firmware_bridge.util.text import plain
from tablewire.games.core import Prompt

sim_option = click.option("--sim", is_flag=True, help="Let a simulated person do it on the twin.")
seed_option = click.option("--seed", type=int, help="Which simulated unit. Default: 0.")


class CalibrationSession:
    """Instructions go to the terminal and the toy's screen. Enter or the knob's push confirms."""

    def __init__(self, toy: Toy, twin: Twin | None, store: CalibrationStore, as_json: bool) -> None:
        self.toy = toy
        self.store = store
        self._twin = twin
        self._as_json = as_json
        self._presenter = Presenter(toy)
        self._runner: CalibrationRunner | None = None
        toy.listen(self._on_event)
        if twin is None:
            on_enter(partial(toy.loop.post, self._confirm))

    def run(self, part: Part, procedure: Procedure) -> None:
        """Run a procedure, and store what it returns as the part's calibration."""
        perform = partial(hook(part, Part.perform), self._twin) if self._twin else None
        self._runner = CalibrationRunner(
            self.toy.loop, procedure, partial(self._show_instruction, part), perform
        )
        calibration = self._runner.run()
        require_no_faults(part, self.toy.active_faults)
        path = self.store.save(part, calibration)
        if self._as_json:
            print_json({"type": "calibrated", "part": part.name, "file": str(path)})
        else:
            click.echo(f"{part.name} is calibrated: {path}")

    def _show_instruction(self, part: Part, instruction: Instruction) -> None:
        text, _, confirm = instruction
        self._presenter.show(Scene(part.name, text, prompt=Prompt("", ("Done",) * confirm)))
        self._presenter.announce(text, "turn")
        if self._as_json:
            print_json({"type": "instruction", "part": part.name, "text": text})
        else:
            click.echo(plain(text) + (" [Enter]" if confirm and not self._twin else ""))

    def _on_event(self, event: Event) -> None:
        select = self.toy.unit.playing(SELECT)
        if isinstance(event, Press) and select and event.part == select.name:
            self._confirm()
        elif isinstance(event, PartFault):
            click.echo(plain(f"{event.text} {event.hint}"), err=True)

    def _confirm(self) -> None:
        if self._runner:
            self._runner.confirm()


@contextmanager
def calibration_session(
    unit: Unit,
    sim: bool,
    seed: int | None,
    faults: Iterable[str],
    room: str | None,
    data_dir: Path,
    as_json: bool,
) -> Iterator[CalibrationSession]:
    """Open the toy uncalibrated, since a new calibration must not depend on the old one."""
    only_with("--sim", sim, fault=faults, room=room, seed=seed)
    with (
        until_interrupted(),
        open_unit(
            unit, sim=sim, calibrated=False, seed=seed or 0, faults=faults, room=room
        ) as opened,
    ):
        store = CalibrationStore(data_dir, unit, opened.twin.seed if opened.twin else None)
        yield CalibrationSession(opened.toy, opened.twin, store, as_json)
        return
    raise TablewireError("Stopped before the end. That part keeps its earlier calibration.")
