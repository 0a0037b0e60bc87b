"""The `tablewire qa repair` command."""

import sys
from contextlib import closing
from pathlib import Path

import click
import msgspec

from tablewire.drivers.core.qa.messages import error_text, tr
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.cli._factory_options import database_option, label, language_option
from tablewire.firmware_bridge.cli._options import data_dir_option, json_option, only_with
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.cli.qa._page import check_page_options, page_options, serve_page
from tablewire.firmware_bridge.cli.qa._record_options import WarningPrinter
from tablewire.firmware_bridge.factory.console import say
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.repair.bench import NO_FAULT, FailedUnit, RepairBench
from tablewire.firmware_bridge.factory.repair.page import TOPIC, RepairFeed
from tablewire.firmware_bridge.factory.repair.terminal import RepairTerminal
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.stdin import keyboard


@click.command("repair")
@click.option("--serial", help="Show this unit and end. Default: scan one unit after another.")
@click.option(
    "--found", metavar="PART", multiple=True, help="With --serial: a part that was at fault."
)
@click.option("--no-fault", is_flag=True, help="With --serial: no fault was found.")
@click.option("--undo", is_flag=True, help="With --serial: withdraw the last entry.")
@click.option("--note", help="What was done, to store with the entry.")
@click.option("--operator", default="", callback=label, help="Who repairs, for the record.")
@click.option("--simulated", is_flag=True, help="Repair simulated units instead of real ones.")
@page_options(TOPIC)
@language_option
@database_option
@json_option
@data_dir_option
def command(
    serial: str | None,
    found: tuple[str, ...],
    no_fault: bool,
    undo: bool,
    note: str | None,
    operator: str,
    simulated: bool,
    page: bool,
    host: str | None,
    port: int | None,
    translate: Translator,
    database: str | None,
    as_json: bool,
    data_dir: Path,
) -> None:
    """See why a unit failed, and record what was really wrong with it.

    \b
    Examples:
      tablewire qa repair --page --operator R7
      tablewire qa repair --serial 0043 --found tile3a --note "Cold joint"
    """
    answers = {"found": found, "no-fault": no_fault, "undo": undo}
    only_with("--serial", serial is not None, **answers, note=note)
    check_page_options(page, host, port)
    if page and serial is not None:
        raise InputError("The page scans its own serial numbers. Leave out --serial or --page.")
    given = sum(map(bool, answers.values()))
    if given > 1 or (note is not None and not given):
        raise InputError("Give exactly one of --found, --no-fault and --undo.")
    if NO_FAULT in found:
        raise InputError("--found is empty. Name a part, or give --no-fault.")

    with closing(Records(data_dir, database, WarningPrinter())) as records:
        bench = RepairBench(records, operator, simulated)
        terminal = RepairTerminal(bench, translate, as_json)
        if serial is not None:
            try:
                unit = bench.scan(serial)
                if undo:
                    entries = bench.undo(unit.test.id, note=note or "")
                else:
                    parts = [NO_FAULT] if no_fault else found
                    entries = bench.record(unit.test.id, parts, note or "")
            except TablewireError as error:
                error.args = (translate(error_text(error)),)
                raise
            if as_json:
                print_json(_as_json(unit))
            else:
                terminal.show(unit)
                terminal.confirm(entries)
        elif page:
            hub = PageHub()
            hub.feeds.append(feed := RepairFeed(records, operator, simulated, translate, hub.send))
            with until_interrupted():
                serve_page(hub, TOPIC, host, port, data_dir, as_json, feed.poll)
        else:
            with until_interrupted(), keyboard() as lines:
                terminal.read_input(lines)
    if count := records.unsent():
        waiting = tr("{count} unsent. They are saved here, and will be sent later.", count=count)
        say(f"{translate(waiting)} {records.last_error}".rstrip(), err=True)
    if terminal.refused and not sys.stdin.isatty():
        raise SystemExit(2)  # a script must not take it that every line was recorded


def _as_json(unit: FailedUnit) -> dict[str, object]:
    tests = [
        {
            "record": each.id,
            "started": each.started,
            "station": each.station,
            "outcome": each.verdict.outcome,
            "suspects": each.verdict.suspects,
        }
        for each in unit.history.tests
    ]
    earlier = [each for each in unit.history.repairs if each.record != unit.test.id]
    return {
        "serial": unit.serial,
        "record": unit.test.id,
        "suspects": unit.test.verdict.suspects,
        "findings": msgspec.to_builtins(unit.test.verdict.findings),
        "tests": tests,
        "repairs": msgspec.to_builtins(earlier + unit.repairs),
        "error": unit.history.error,
    }
