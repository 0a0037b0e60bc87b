"""The options that select factory records, and the database that they are read from."""

import platform
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._factory_options import database_option
from tablewire.firmware_bridge.cli._options import data_dir_option
from tablewire.firmware_bridge.factory.console import say
from tablewire.firmware_bridge.factory.records.local import FILE_NAME, LocalRecords
from tablewire.firmware_bridge.factory.records.rows import Filter, Warn, timestamp
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.testing import clean_label

if TYPE_CHECKING:
    from tablewire.firmware_bridge.factory.records.shared import SharedRecords

Store: TypeAlias = "LocalRecords | SharedRecords"
_Command = TypeVar("_Command", bound=Callable[..., None])


class WarningPrinter:
    """Prints each distinct warning once, on standard error."""

    def __init__(self) -> None:
        self.messages: dict[str, None] = {}

    def __call__(self, text: str) -> None:
        if text not in self.messages:
            self.messages[text] = None
            say(f"Warning: {text}", err=True)


def parse_time(ctx: click.Context, param: click.Parameter, given: str | None) -> str | None:
    """Parse a date or a time into the format that records use."""
    if given is None:
        return None
    try:
        moment = datetime.fromisoformat(given)
        if param.name == "until" and _is_date(given):
            moment += timedelta(days=1)
        return timestamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise InputError(
            f"--{param.name} {given[:40]!r} is not a date or a time. "
            "Write 2026-01-31, 2026-01-31T09:30 (UTC) or 2026-01-31T09:30+08:00."
        ) from None


def _is_date(text: str) -> bool:
    try:
        return bool(date.fromisoformat(text))
    except ValueError:
        return False


def _label(ctx: click.Context, param: click.Parameter, given: str | None) -> str | None:
    if given and param.name == "serial":
        given = trimmed(given)
    return given and clean_label(given, str(param.name))


_OPTIONS = (
    click.option("--since", metavar="WHEN", callback=parse_time, help="From this UTC day or time."),
    click.option(
        "--until", metavar="WHEN", callback=parse_time, help="To this day's end, or to this time."
    ),
    click.option("--lot", callback=_label, help="Only this lot."),
    click.option("--station", callback=_label, help="Only this station."),
    click.option("--serial", callback=_label, help="Only this serial number."),
    click.option("--simulated", is_flag=True, help="Include simulated runs."),
    database_option,
    data_dir_option,
)


def record_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def filter_of(simulated: bool, given: dict[str, str | None]) -> Filter:
    wanted = Filter(**given, simulated=None if simulated else False)
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        raise InputError("--since is not before --until, so no test can match. Swap them.")
    return wanted


@contextmanager
def open_store(data_dir: Path, database: str | None, warn: Warn) -> Iterator[Store]:
    """Not `Records`, which would send this machine's own records to the shared database."""
    if database:
        # psycopg is optional.
        from tablewire.firmware_bridge.factory.records.shared import SharedRecords  # noqa: PLC0415

        yield SharedRecords(database, warn)
    else:
        with closing(LocalRecords(data_dir, warn)) as local:
            yield local


def check_has_records(store: Store) -> None:
    """An empty report of the wrong folder would read as a line that has tested nothing."""
    if isinstance(store, LocalRecords) and not store.count(Filter()):
        raise InputError(
            f"There are no factory records in {store.path.parent}. Give --data-dir the folder "
            f"that holds {store.path.name}, or give --database."
        )


def source_name(data_dir: Path, database: str | None) -> str:
    """It names neither the database's user nor the password."""
    if not database:
        return f"{data_dir.absolute() / FILE_NAME} on {platform.node()}"
    # psycopg is optional.
    from tablewire.firmware_bridge.factory.records.shared import parse_url  # noqa: PLC0415

    settings = parse_url(database)
    parts = {"dbname": " {}", "host": " on {}", "port": ", port {}"}
    named = (form.format(settings[key]) for key, form in parts.items() if settings.get(key))
    return "the PostgreSQL database" + "".join(named)


def simulated_note(store: Store, wanted: Filter) -> list[str]:
    """How many simulated runs match, if any do."""
    if not (count := store.count(wanted._replace(simulated=True))):
        return []
    if wanted.simulated is None:
        return [f"Simulated runs included: {count:,}."]
    return [f"Simulated runs left out: {count:,}. Add --simulated to include them."]
