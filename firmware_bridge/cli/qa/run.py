"""The `tablewire qa run` command."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import click
import msgspec

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.cli._factory_options import (
    database_option,
    install_option,
    language_option,
    lot_option,
    operator_option,
    station_option,
)
from tablewire.firmware_bridge.cli._options import (
    data_dir_option,
    fault_option,
    json_option,
    only_with,
    room_option,
)
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.cli.qa._record_options import WarningPrinter
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory import calibrations
from tablewire.firmware_bridge.factory.console import (
    duplicates_unchecked,
    failed_before,
    passed_before,
    say,
    verdict_lines,
)
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.history import UnitHistory
from tablewire.firmware_bridge.factory.records.journal import Journal
from tablewire.firmware_bridge.factory.terminal import ConsoleReporter, TerminalOperator
from tablewire.firmware_bridge.factory.testing import Job, clean_serial, save_record, test_unit
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.stdin import keyboard


@click.command("run")
@click.option("--unit", required=True, help="A reference unit or a unit file.")
@click.option("--serial", required=True, help="The unit's serial number.")
@lot_option
@station_option
@operator_option
@database_option
@install_option
@click.option("--sim", is_flag=True, help="Test the twin, by a simulated operator.")
@fault_option
@room_option
@click.option("--seed", type=int, help="Which simulated unit and operator. Default: 0.")
@language_option
@json_option
@data_dir_option
def command(
    unit: str,
    serial: str,
    lot: str,
    station: str,
    operator: str,
    database: str | None,
    install: bool,
    sim: bool,
    faults: tuple[str, ...],
    room: str | None,
    seed: int | None,
    translate: Translator,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Test one unit, keep its record, and say what to repair. Exits with 0 only for a pass.

    \b
    Examples:
      tablewire qa run --unit toy.toml --serial 0042 --lot L7 --operator A12
      tablewire qa run --unit watch-your-step --serial 0042 --sim --fault tile3a:open
    """
    only_with("--sim", sim, fault=faults, room=room, seed=seed)
    described = load_unit(unit)
    serial = clean_serial(serial, described)
    passed = False
    with (
        until_interrupted(),
        closing(Records(data_dir, database, WarningPrinter())) as records,
        keyboard() as lines,
    ):
        with suppress(TablewireError):  # a failing disk shows in the verdict
            for killed in records.recover_interrupted():
                _warn(f"The interrupted test of {killed.serial} has now been recorded.")
        history = records.history(serial, simulated=sim)
        for warning in _warnings(history):
            _warn(warning, translate)
        with closing(Journal(data_dir)) as journal:
            record = test_unit(
                described,
                Job(serial, lot, station, operator, len(history.attempts) + 1, journal),
                operators=[
                    ConsoleReporter(as_json, translate)
                    if sim
                    else TerminalOperator(lines, as_json, translate)
                ],
                sim=sim,
                seed=seed or 0,
                faults=faults,
                room=room,
            )
            record = save_record(record, records)
        passed = record.verdict.outcome == "pass"
        with suppress(BrokenPipeError):  # which other commands take for success
            _print(record, translate, as_json)
        if install and passed:
            store = CalibrationStore(data_dir, described, (seed or 0) if sim else None)
            calibrations.install(calibrations.export_of(record), serial, described, store)
        if record.id:
            _forward(records)
    raise SystemExit(0 if passed else 1)


def _warnings(history: UnitHistory) -> Iterator[str]:
    if history.has_passed:
        yield passed_before(history)
    if notice := failed_before(history):
        yield notice
    if history.error:
        yield duplicates_unchecked(history.error)


def _warn(text: str, translate: Translator | None = None) -> None:
    warning = tr("Warning: {warning_text}", warning_text=text)
    say(translate(warning) if translate else warning, err=True)


def _print(record: QaRecord, translate: Translator, as_json: bool) -> None:
    verdict = record.verdict
    if as_json:
        print_json(
            {
                "serial": record.serial,
                "outcome": verdict.outcome,
                "suspects": verdict.suspects,
                "findings": msgspec.to_builtins(verdict.findings),
                "reason": verdict.reason,
                "untested": verdict.untested,
                "attempt": record.attempt,
                "id": record.id or None,
            }
        )
    else:
        say("\n".join(verdict_lines(record.serial, verdict, translate)))


def _forward(records: Records) -> None:
    records.close()  # which gives the record a moment to go
    if unsent := records.unsent():
        text = f"Unsent records: {unsent}. They go with the next test, or `tablewire qa send`."
        say(f"{records.last_error} {text}".strip(), err=True)
