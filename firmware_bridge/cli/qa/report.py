"""The `tablewire qa report` command."""

from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path

import click

from tablewire.firmware_bridge.cli._options import json_option
from tablewire.firmware_bridge.cli.qa._record_options import (
    Store,
    WarningPrinter,
    check_has_records,
    filter_of,
    open_store,
    record_options,
    simulated_note,
    source_name,
)
from tablewire.firmware_bridge.factory.records.repairs import Repair
from tablewire.firmware_bridge.factory.records.rows import Filter
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.reports.local_time import LocalTime
from tablewire.firmware_bridge.factory.reports.repair_totals import RepairTotals
from tablewire.firmware_bridge.factory.reports.tally import ReportTotals
from tablewire.firmware_bridge.util.html_report import check_report, tags, write_page
from tablewire.firmware_bridge.util.output import print_json

_MAX_TESTS = 20  # of one unit: a golden unit is tested every shift
_MAX_TESTS_IN_FULL = 200


@click.command("report")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="qa-report.html",
    show_default=True,
    help="The file to write.",
)
@record_options
@json_option
def command(
    out: Path,
    simulated: bool,
    database: str | None,
    data_dir: Path,
    as_json: bool,
    **given: str | None,
) -> None:
    """Write yield, causes, Cpk and units' histories as one HTML file.

    Times are local. The TZ variable selects another zone.

    \b
    Example:
      tablewire qa report --lot 7 --out lot7.html
    """
    wanted, local = filter_of(simulated, given), LocalTime()
    check_report(out := out.expanduser(), "--out")
    # matplotlib is optional.
    from tablewire.firmware_bridge.factory.reports import page  # noqa: PLC0415

    warnings = WarningPrinter()
    with open_store(data_dir, database, warnings) as store:
        check_has_records(store)
        notes = simulated_note(store, wanted)
        tally = ReportTotals(store.summaries(wanted))
        repairs = RepairTotals(store.repairs(wanted))
        serials = [wanted.serial] if wanted.serial else list(reversed(tally.last_failed))
        histories = list(_histories(store, serials, wanted, local))
    chosen = [f"{key.capitalize()}: {value}" for key, value in given.items() if value is not None]
    source = f"Source: {source_name(data_dir, database)}"
    heading = page.heading(tally, local, [source, *chosen, *notes, *warnings.messages])
    write_page(out, "Factory report", [*heading, *page.sections(tally, repairs, local), *histories])
    if as_json:
        total = tally.total
        counts = {
            "units": total.units,
            "passed_first": total.passed,
            "passed_finally": total.passed_finally,
        }
        print_json({"file": str(out), "tests": tally.outcomes.total(), **counts})
    else:
        click.echo("\n".join([*page.summary(tally), *notes, f"Wrote {out}."]))


def _histories(store: Store, serials: list[str], wanted: Filter, local: LocalTime) -> Iterator[str]:
    """Yield each serial's history, ignoring the date, lot and station filters."""
    # matplotlib is optional.
    from tablewire.firmware_bridge.factory.reports.page import history  # noqa: PLC0415

    if serials:
        title = "History" if wanted.serial else f"The latest units to fail ({len(serials)})"
        yield tags("h2", [title])
    repairs = defaultdict[str, list[Repair]](list)
    for repair in store.repairs(Filter(serial=wanted.serial, simulated=wanted.simulated)):
        repairs[trimmed(repair.serial)].append(repair)
    max_tests = _MAX_TESTS_IN_FULL if wanted.serial else _MAX_TESTS
    for serial in serials:
        own = Filter(serial=serial, simulated=wanted.simulated)
        tests = deque(enumerate(store.find(own)), max_tests)
        records = [record for _, record in tests]
        yield from history(serial, records, repairs[serial], local, in_full=bool(wanted.serial))
        if tests and (dropped := tests[0][0]):
            yield tags("p", [f"Earlier tests not shown: {dropped:,}."])
