"""The options that the `qa` and `image` commands have in common."""

import platform
import shlex
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.factory.provisioning.state_files import LineOptions
from tablewire.firmware_bridge.factory.records.serials import trimmed
from tablewire.firmware_bridge.factory.testing import MAX_CHARS, clean_label
from tablewire.firmware_bridge.factory.translation import LANGUAGES, Translator, find_language
from tablewire.firmware_bridge.util.text_files import read_piped_line, read_text

_MAX_BYTES = 4096
_LANGUAGE_HELP = (
    f"The operator's language: {', '.join(LANGUAGES)}. All but en are machine-translated."
)


def label(ctx: click.Context, param: click.Parameter, given: str) -> str:
    return clean_label(given, str(param.name))


serial_option = click.option(
    "--serial",
    required=True,
    callback=lambda ctx, param, given: clean_label(trimmed(given), "serial number"),
    help="The serial number on the unit's label.",
)
install_option = click.option(
    "--install", is_flag=True, help="This is the toy's own Pi: store its calibrations."
)
lot_option = click.option("--lot", default="", callback=label, help="The lot, for the record.")
station_option = click.option(
    "--station",
    default=lambda: platform.node()[:MAX_CHARS],
    callback=label,
    help="This station's name, for the record. Default: the host's.",
)
operator_option = click.option(
    "--operator", default="", callback=label, help="Who tests, for the record."
)
database_option = click.option(
    "--database",
    metavar="URL",
    envvar="TABLEWIRE_DATABASE",
    show_envvar=True,
    help="The PostgreSQL database that stations share. Give a password through the variable.",
)
language_option = click.option(
    "--language",
    "translate",
    metavar="CODE",
    default="en",
    envvar="TABLEWIRE_LANGUAGE",
    show_envvar=True,
    callback=lambda ctx, param, given: Translator(given),
    help=f"{_LANGUAGE_HELP} A .po file of your own works too.",
)


def root_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --root and --data-dir, which the command receives as `root`."""

    @click.option(
        "--root",
        type=click.Path(file_okay=False, path_type=Path),
        default="/",
        help="A mounted image or a rehearsal's folder. Default: this system.",
    )
    @click.option(
        "--data-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Only the install's own is accepted, which is the default.",
    )
    @wraps(command)
    def with_root(root: Path, data_dir: Path | None, **others: Any) -> None:
        command(root=Root(root, data_dir), **others)

    return with_root


def line_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the production line's options as `line`. Apply it beneath `root_options`."""

    @click.option(
        "--database-file",
        metavar="FILE",
        help="A file with the line's PostgreSQL URL; - asks. Default: records go to a USB stick.",
    )
    @lot_option
    @click.option(
        "--station",
        default="",
        callback=label,
        help="Each unit adds its board's number to this. Default: the host's name.",
    )
    @operator_option
    @click.option(
        "--language",
        metavar="CODE",
        default="en",
        callback=lambda ctx, param, given: find_language(given),
        help=_LANGUAGE_HELP,
    )
    @wraps(command)
    def with_line(
        root: Root,
        database_file: str | None,
        lot: str,
        station: str,
        operator: str,
        language: str,
        **others: Any,
    ) -> None:
        url = "" if database_file is None else _url_in(database_file, root)
        line = LineOptions(
            database=url, lot=lot, station=station, operator=operator, language=language
        )
        command(root=root, line=line, **others)

    return with_line


def destination(line: LineOptions) -> str:
    return "the line's database" if line.database else "a USB stick named RECORDS"


def _url_in(file: str, root: Root) -> str:
    if "://" in file:
        raise InputError(
            "--database-file takes a file that holds the URL, or - to be asked for it. "
            "Other users can see a command line, so change that password."
        )
    # psycopg is optional.
    from tablewire.firmware_bridge.factory.records.shared import parse_url  # noqa: PLC0415

    if file != "-":
        url = read_text(path := Path(file).expanduser(), _MAX_BYTES)
        if root.holds(path):
            raise InputError(
                f"{file} is on the card, so the password would be sold with it. Erase it with "
                f"`shred -u {shlex.quote(str(path))}`, and give `--database-file -` to be asked."
            )
    elif sys.stdin.isatty():
        url = click.prompt("The database's URL (not shown)", hide_input=True, err=True)
    else:
        url = read_piped_line(sys.stdin.buffer, _MAX_BYTES)
    parse_url(url := url.strip(), "What --database-file gives")
    return url
