"""The `tablewire qa take` command."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._options import data_dir_option, json_option
from tablewire.firmware_bridge.factory.records.file_transfer import (
    files_in,
    is_repair,
    read_record,
    read_repair,
)
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.records.rows import Filter
from tablewire.firmware_bridge.util.output import print_json

T = TypeVar("T")


@click.command("take")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@json_option
@data_dir_option
def command(paths: tuple[Path, ...], as_json: bool, data_dir: Path) -> None:
    """Take in records and repairs from a USB stick, a folder or files.

    \b
    Example:
      tablewire qa take /media/me/RECORDS
    """
    files = list(files_in(paths))
    repairs = [file for file in files if is_repair(file)]
    records = [file for file in files if not is_repair(file)]
    refusals: list[str] = []
    with closing(LocalRecords(data_dir)) as local:
        before = local.count(Filter())
        local.add(_readable(records, read_record, refusals))
        taken = local.count(Filter()) - before
        taken += local.add_repairs(_readable(repairs, read_repair, refusals))
    known = len(files) - len(refusals) - taken
    if as_json:
        print_json({"taken": taken, "known": known})
    else:
        click.echo(f"{taken} taken in, {known} known already.")
    if refusals:
        raise InputError("\n".join(refusals))


def _readable(files: Iterable[Path], read: Callable[[Path], T], refusals: list[str]) -> Iterator[T]:
    for file in files:
        try:
            yield read(file)
        except InputError as error:
            refusals.append(str(error))
