"""`open_toy`, and the helpers that it shares with the pytest fixture."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tablewire.drivers.core.diagnostics.hangs import watching_for_hangs
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.settings import DATA_DIR_VARIABLE
from tablewire.firmware_bridge.runtime.api.arguments import Warnings, seconds_as_us
from tablewire.firmware_bridge.runtime.api.runner import START_S, ThreadedRunner, ToyRunner
from tablewire.firmware_bridge.runtime.api.toy import OpenToy
from tablewire.firmware_bridge.runtime.opening import open_unit

if TYPE_CHECKING:
    from tablewire.drivers.core.toy import Toy
    from tablewire.drivers.hal.interfaces import Backend
    from tablewire.drivers.sim.twin import Twin

LONG_PRESS_S = 0.8


class StandIn(NamedTuple):
    """The twin that `tablewire run` puts in the place of any toy that a program opens."""

    twin: "Twin"
    open_backend: Callable[[], "Backend"]
    on_open: Callable[["Toy"], None]
    data_dir: Path | None


stand_in: StandIn | None = None


def open_toy(
    unit: str | os.PathLike[str],
    *,
    sim: bool = False,
    seed: int = 0,
    faults: Iterable[str] = (),
    room: str | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    long_press_s: float = LONG_PRESS_S,
) -> OpenToy:
    """Open a reference unit or a unit file, and begin to sense it.

        with tablewire.open_toy("console", sim=True) as toy:
            toy.on(tablewire.Press, print)
            toy.twin.tap("select")

    `sim` opens the twin, whose build and noise follow `seed`, and which has these `faults`.
    `room` is the light that it stands in, such as "lamp" or "light=800,flicker=30%".
    Calibrations and matches are in `data_dir`: by default, where the commands keep them.
    """
    _refuse_in_worker()
    loaded, long_us = load_unit(os.fspath(unit)), seconds_as_us(long_press_s, "long_press_s")
    folder, specs = _folder(data_dir), fault_specs(faults)
    if specs and not sim:
        raise InputError("faults work on the simulated toy only. Add sim=True.")
    if room is not None and not sim:
        raise InputError("room works on the simulated toy only. Add sim=True.")
    if isinstance(sim, str) and sim:
        Warnings().warn(f"sim={sim!r} is text, which always opens the twin. Give True or False.")
    if stand_in and (seed or specs or room is not None):
        Warnings().warn("Under `tablewire run`, give seed, faults and room to that command.")
    elif seed and not sim:
        Warnings().warn("seed does nothing on the real toy. For a match, give it to toy.play().")
    with ExitStack() as stack:
        stack.enter_context(watching_for_hangs())
        opened_unit = open_unit(
            loaded,
            sim=stand_in.twin if stand_in else bool(sim),
            data_dir=folder,
            realtime=True,
            seed=seed,
            faults=specs,
            room=room,
            sim_flag="sim=True",
            backend=stand_in.open_backend() if stand_in else None,
        )
        stack.enter_context(opened_unit)
        if stand_in:
            stand_in.on_open(opened_unit.toy)
        toy, twin, channel, resources = (
            opened_unit.toy,
            opened_unit.twin,
            opened_unit.channel,
            stack.pop_all(),
        )
    with closed_on_error(ThreadedRunner(toy, resources)) as runner:
        if channel:
            channel.on_stop(runner.fail)
        if not twin:
            return OpenToy(runner, folder, long_us, None, channel)
        from tablewire.firmware_bridge.runtime.api.twin_controls import TwinControls  # noqa: PLC0415

        opened = OpenToy(runner, folder, long_us, TwinControls(twin, runner))
        runner.wait(START_S)
        return opened


def fault_specs(faults: Iterable[str]) -> list[str]:
    return [faults] if isinstance(faults, str) else list(faults)


@contextmanager
def closed_on_error(runner: ToyRunner) -> Iterator[ToyRunner]:
    with ExitStack() as stack:
        yield stack.enter_context(closing(runner))
        stack.pop_all()


def _folder(data_dir: str | os.PathLike[str] | None) -> Path:
    if data_dir is not None:
        return Path(data_dir).expanduser()
    if stand_in and stand_in.data_dir:
        return stand_in.data_dir
    if installed := os.environ.get(DATA_DIR_VARIABLE):
        return Path(installed)
    import platformdirs  # noqa: PLC0415

    return platformdirs.user_state_path("tablewire", appauthor=False)


def _refuse_in_worker() -> None:
    """A search bot's process imports the main program again, which must not open a second toy."""
    processes = sys.modules.get("multiprocessing")
    if processes and getattr(processes.current_process(), "_inheriting", False):
        raise InputError(
            "This program is imported again by a process that thinks for a bot or reads drawings. "
            'Put open_toy under `if __name__ == "__main__":`.'
        )
