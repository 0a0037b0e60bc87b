"""The `tablewire qa export` command."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli.qa._record_options import (
    WarningPrinter,
    check_has_records,
    filter_of,
    open_store,
    record_options,
    simulated_note,
)
from tablewire.firmware_bridge.factory.reports import to_csv, to_junit, to_openhtf
from tablewire.firmware_bridge.util.files import replace_file

_FORMATS = {
    "csv": to_csv.export,
    "csv-tests": to_csv.export_tests,
    "junit": to_junit.export,
    "openhtf": to_openhtf.export,
}
_SUFFIXES = {
    "csv": (".csv",),
    "csv-tests": (".csv",),
    "junit": (".xml",),
    "openhtf": (".jsonl", ".json"),
}


@click.command("export")
@click.option(
    "--format",
    "form",
    required=True,
    type=click.Choice(list(_FORMATS)),
    help="csv has a row for each measurement, and csv-tests a row for each test.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Default: standard output.",
)
@record_options
def command(
    form: str,
    out: Path | None,
    simulated: bool,
    database: str | None,
    data_dir: Path,
    **given: str | None,
) -> None:
    """Write the records to standard output or a file, oldest first.

    \b
    Example:
      tablewire qa export --format csv --lot 7 --since 2026-01-31 --out lot7.csv
    """
    wanted = filter_of(simulated, given)
    if out:
        _check_name(out := out.expanduser(), form)
    with open_store(data_dir, database, WarningPrinter()) as store:
        check_has_records(store)
        notes = simulated_note(store, wanted)
        pieces = (text.encode() for text in _FORMATS[form](store.find(wanted)))
        if out:
            _write(out, pieces)
        else:
            for piece in pieces:
                click.echo(piece, nl=False)  # as bytes, it is UTF-8 on Windows too
    for note in () if simulated else notes:
        click.echo(note, err=True)


def _check_name(out: Path, form: str) -> None:
    """A mistyped name must not replace a unit file, or the records themselves."""
    if os.path.lexists(out) and out.suffix.lower() not in _SUFFIXES[form]:
        hint = f"Give a name that ends in {_SUFFIXES[form][0]}."
        raise InputError(f"--out would overwrite {out}. {hint}")


def _write(out: Path, contents: Iterable[bytes]) -> None:
    try:
        replace_file(out, contents)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Give another place.") from error
