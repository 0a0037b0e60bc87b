"""The `tablewire qa overview` command."""

from datetime import datetime
from pathlib import Path

import click
import msgspec

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._factory_options import database_option
from tablewire.firmware_bridge.cli._options import data_dir_option, json_option
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.cli.qa._page import check_page_options, page_options, serve_page
from tablewire.firmware_bridge.cli.qa._record_options import WarningPrinter, parse_time
from tablewire.firmware_bridge.factory.overview.page import TOPIC, OverviewFeed
from tablewire.firmware_bridge.factory.overview.text import terminal_lines
from tablewire.firmware_bridge.factory.overview.view import Overview, overview_of
from tablewire.firmware_bridge.factory.records.forwarding import call_with_timeout
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.util.output import print_json

_TIMEOUT_S = 21  # just past the server's own limit on a query


@click.command("overview")
@click.option(
    "--since",
    metavar="WHEN",
    callback=parse_time,
    help="Count tests from this day or time. Default: the last 8 hours.",
)
@click.option("--simulated", is_flag=True, help="Include simulated stations.")
@page_options(TOPIC)
@database_option
@json_option
@data_dir_option
def command(
    since: str | None,
    simulated: bool,
    page: bool,
    host: str | None,
    port: int | None,
    database: str | None,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Show all stations: who is testing, yield, unsent records and drift.

    \b
    Examples:
      tablewire qa overview --since 2026-01-31T06:00+08:00
      tablewire qa overview --page --host 0.0.0.0
    """
    check_page_options(page, host, port)
    if not database:
        raise InputError(
            "The overview reads the database that the stations share. Give --database, or set "
            "TABLEWIRE_DATABASE. For this machine's own records, use `tablewire qa report`."
        )
    # psycopg is optional.
    from tablewire.firmware_bridge.factory.records.shared import SharedRecords  # noqa: PLC0415

    shared = SharedRecords(database, WarningPrinter())
    start = _start_of(since) if since else None

    def read() -> Overview:
        return overview_of(
            call_with_timeout(_TIMEOUT_S, lambda: shared.activity(start, simulated=simulated))
        )

    if page:
        hub = PageHub()
        hub.feeds.append(feed := OverviewFeed(read, hub.send))
        with until_interrupted():
            serve_page(hub, TOPIC, host, port, data_dir, as_json, feed.poll)
    elif as_json:
        print_json(msgspec.to_builtins(read()))
    else:
        click.echo("\n".join(terminal_lines(read())))


def _start_of(since: str) -> datetime:
    """Not every system can give the local time of a date outside this range."""
    if not "1971" <= since < "3000":
        raise InputError("--since must be in the years 1971 to 2999. Check its year.")
    return datetime.fromisoformat(since)
