"""The `tablewire qa coverage` command."""

import random
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.sim.faults import FaultClass
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._options import json_option, room_option, unused_data_dir_option
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.coverage import (
    NOT_MODELLED,
    Attempt,
    class_of,
    measure_coverage,
)
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import aligned, plain


@click.command("coverage", context_settings={"allow_extra_args": True})
@click.option("--unit", default="console", help="A reference unit or a unit file.")
@click.option("--seed", type=int, help="Repeat a measurement. Default: a fresh one.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes. Default: one a core.")
@click.option("--full", is_flag=True, help="Run every step for every fault. It is slower.")
@room_option
@json_option
@unused_data_dir_option
def command(
    unit: str, seed: int | None, jobs: int | None, full: bool, room: str | None, as_json: bool
) -> None:
    """Run the factory test against every fault of a unit's twin, and list what it misses.

    It exits with 1 if any fault is missed.

    \b
    Example:
      tablewire qa coverage --unit watch-your-step
    """
    if stray := click.get_current_context().args:
        raise InputError(plain(f"Give the unit after its flag, as in --unit {stray[0]}."))
    described = load_unit(unit)
    seed = random.randrange(1_000_000) if seed is None else seed
    twin = build_twin(described, room=room)
    with click.progressbar(
        measure_coverage(described, seed, jobs, room, full),
        length=len(twin.faults()),
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as bar:
        attempts = list(bar)
    if as_json:
        print_json(_summary(twin, attempts) | {"seed": seed})
    else:
        click.echo(plain("\n".join([f"{described.name}, --seed {seed}", *_lines(twin, attempts)])))
    raise SystemExit(int(not all(each.detected for each in attempts)))


def _counts(attempts: Sequence[Attempt]) -> dict[str, int]:
    return {
        "faults": len(attempts),
        "detected": sum(each.detected for each in attempts),
        "located": sum(each.located for each in attempts),
    }


def _by_class(twin: Twin, attempts: Sequence[Attempt]) -> dict[str, dict[str, int]]:
    groups = {
        each.value: [a for a in attempts if class_of(twin, a.fault) is each] for each in FaultClass
    }
    return {name: _counts(group) for name, group in groups.items() if group}


def _summary(twin: Twin, attempts: Sequence[Attempt]) -> dict[str, Any]:
    return {
        **_counts(attempts),
        "missed": [each.fault.spec for each in attempts if not each.detected],
        "mislocated": [each.fault.spec for each in attempts if each.detected and not each.located],
        "false_failures": sum(each.false_failures for each in attempts),
        "classes": _by_class(twin, attempts),
        "not_modelled": NOT_MODELLED,
    }


def _lines(twin: Twin, attempts: Sequence[Attempt]) -> Iterator[str]:
    titles = "Faults", "Detected", "Located"
    rows = [["Class", *titles]]
    for name, counts in (_by_class(twin, attempts) | {"all": _counts(attempts)}).items():
        rows.append([name, *(str(counts[title.lower()]) for title in titles)])
    yield ""
    yield from aligned(rows, [max(map(len, FaultClass)), *map(len, titles)], right=(1, 2, 3))
    yield ""
    for each in attempts:
        if not each.located:
            what, got = ("Mislocated", "blamed") if each.detected else ("Missed", "outcome:")
            yield f"{what}: {each.fault.spec} with --seed {each.seed} ({got} {each.got})"
    if not all(each.located for each in attempts):
        yield "To see one: tablewire qa run --unit UNIT --serial 1 --sim --fault SPEC --seed N"
    yield f"Good units that failed: {sum(each.false_failures for each in attempts)}."
    yield "The twin does not model:"
    yield from (f"  {each}" for each in NOT_MODELLED)
