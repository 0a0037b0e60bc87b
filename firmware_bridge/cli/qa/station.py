"""The `tablewire qa station` command."""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.simulation import build_twin
from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._factory_options import (
    database_option,
    install_option,
    language_option,
    lot_option,
    operator_option,
    station_option,
)
from tablewire.firmware_bridge.cli._options import (
    check_speed,
    data_dir_option,
    fault_option,
    json_option,
    only_with,
    room_option,
)
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.cli.qa._page import check_page_options, page_options, serve_page
from tablewire.firmware_bridge.cli.qa._record_options import WarningPrinter
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory import calibrations
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.simulated.testing import Batch
from tablewire.firmware_bridge.factory.station.page import TOPIC, StationFeed
from tablewire.firmware_bridge.factory.station.picture import picture_of
from tablewire.firmware_bridge.factory.station.practice import PracticeFeed
from tablewire.firmware_bridge.factory.station.station import Station, StationOptions
from tablewire.firmware_bridge.factory.station.terminal import Printer, RunSummary, read_input
from tablewire.firmware_bridge.factory.station.view import StationView
from tablewire.firmware_bridge.factory.testing import Job, test_unit, twin_seed
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.runtime.selftest.runner import Operator
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.stdin import keyboard
from tablewire.firmware_bridge.util.text import plain


@click.command("station")
@click.option("--unit", required=True, help="A reference unit or a unit file.")
@click.option("--sim", is_flag=True, help="Test twins, by a simulated operator.")
@page_options(TOPIC)
@click.option(
    "--practice", is_flag=True, help="With --sim and --page: you test the twin, drawn on the page."
)
@fault_option
@room_option
@click.option(
    "--bad",
    type=click.IntRange(0, 100),
    metavar="PERCENT",
    help="With --sim: about this share of units has a random fault, until its retest.",
)
@click.option("--seed", type=int, help="With --sim: which unit each serial is. Default: 0.")
@click.option("--speed", type=float, help="With --sim: 1 is real time, the default but on a pipe.")
@lot_option
@station_option
@operator_option
@click.option(
    "--max-attempts",
    type=click.IntRange(1),
    metavar="N",
    help="Refuse a unit that has failed N times in a row, until a repair is recorded.",
)
@language_option
@database_option
@install_option
@json_option
@data_dir_option
def command(
    unit: str,
    sim: bool,
    page: bool,
    host: str | None,
    port: int | None,
    practice: bool,
    faults: tuple[str, ...],
    room: str | None,
    bad: int | None,
    seed: int | None,
    speed: float | None,
    lot: str,
    station: str,
    operator: str,
    max_attempts: int | None,
    translate: Translator,
    database: str | None,
    install: bool,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Test unit after unit: scan a serial number, follow the instructions, see PASS or FAIL.

    \b
    Examples:
      tablewire qa station --unit watch-your-step --sim --page --bad 10
      tablewire qa station --unit woodpecker --sim --page --practice
      tablewire qa station --unit woodpecker --lot 7 --operator A12
    """
    only_with("--sim", sim, fault=faults, room=room, bad=bad, seed=seed, speed=speed)
    check_page_options(page, host, port)
    check_speed(speed)
    if practice and not (sim and page):
        raise InputError("--practice draws a simulated unit in a browser. Add --sim and --page.")
    if practice and speed is not None:
        raise InputError("--practice runs in real time. Leave out --speed.")
    if speed is None and sim and (page or sys.stdin.isatty()):
        speed = 1
    described = load_unit(unit)
    twin = build_twin(described, 0, faults, room=room)  # it refuses a bad --fault or --room
    picture = picture_of(described, twin)
    batch = Batch(twin.faults(), bad or 0, seed or 0)
    hub = PageHub()
    practice_feed = PracticeFeed(hub.send) if practice else None

    def test(job: Job, operators: Sequence[Operator]) -> QaRecord:
        return test_unit(
            described,
            job,
            operators=operators,
            sim=sim,
            seed=twin_seed(seed or 0, job.serial),
            faults=[*faults, *batch.faults_of(job.serial)],
            room=room,
            speed=speed,
            practice=practice_feed.showing if practice_feed else None,
        )

    def calibrate(record: QaRecord) -> None:
        store = CalibrationStore(
            data_dir, described, twin_seed(seed or 0, record.serial) if sim else None
        )
        calibrations.install(calibrations.export_of(record), record.serial, described, store)

    options = StationOptions(station, operator, lot, sim, max_attempts)
    summary, refused = RunSummary(translate), 0
    with (
        until_interrupted(),
        closing(Records(data_dir, database, WarningPrinter())) as records,
        closing(
            Station(described, test, records, options, calibrate if install else None)
        ) as running,
    ):
        running.on_verdict.append(summary.note)
        if as_json:
            running.on_verdict.append(_print_verdict)
        if page:
            hub.feeds.append(StationFeed(running, described.name, picture, translate, hub.send))
            if practice_feed:
                hub.feeds.append(practice_feed)
            serve_page(hub, TOPIC, host, port, data_dir, as_json, running.poll_records)
        else:
            Printer(running, picture, translate, to_stderr=as_json)
            with keyboard() as lines:
                read_input(running, lines)
        refused = running.refused
    _print_summary(summary, batch)
    if refused and not page and not sys.stdin.isatty():
        raise SystemExit(2)  # a script must not take it that they passed
    raise SystemExit(not page and not summary.outcomes.keys() <= {"pass"})


def _print_verdict(view: StationView) -> None:
    suspects = view.verdict.suspects if view.verdict else []
    line = {"serial": view.serial, "outcome": view.outcome, "suspects": suspects}
    print_json({**line, "attempt": view.attempt})


def _print_summary(summary: RunSummary, batch: Batch) -> None:
    lines = [*summary.lines()] if summary.outcomes.total() > 1 else []
    if batch.injected:
        lines.append("The faults that --bad gave:")
        lines += [f"  {serial}  {spec}" for serial, spec in batch.injected.items()]
    if lines:
        with suppress(OSError):  # its terminal may be what ended it
            click.echo(plain("\n".join(["", *lines])), err=True)
