"""The options that most commands share."""

import os
import sys
from functools import partial
from pathlib import Path

import click

from tablewire.errors import InputError

_MIN_SPEED = 0.001


def _data_dir(ctx: click.Context, param: click.Parameter, given: Path | None) -> Path:
    if sys.platform == "linux" and os.geteuid() == 0:
        # Only root needs these, so other users start faster.
        from tablewire.firmware_bridge.config import settings  # noqa: PLC0415

        if settings.SETTINGS_FILE.exists() and given in (None, settings.DATA_DIR):
            from tablewire.firmware_bridge.tools.install.files import restore_owner  # noqa: PLC0415

            ctx.call_on_close(partial(restore_owner, settings.DATA_DIR, "*"))
            return settings.DATA_DIR
    if given:
        return given.expanduser()
    # A service gives --data-dir, and starts faster without this.
    import platformdirs  # noqa: PLC0415

    return platformdirs.user_state_path("tablewire", appauthor=False)


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print only JSON objects, one a line."
)
data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_data_dir,
    help="Where stored data is kept. Default: the platform's state folder, "
    "or with sudo the installed toy's.",
)
# Scripts give --data-dir to every command, so those that store nothing accept it too.
unused_data_dir_option = click.option("--data-dir", expose_value=False, hidden=True)
fault_option = click.option(
    "--fault",
    "faults",
    multiple=True,
    metavar="SPEC",
    help="Break the twin: PART:FAULT[@START][+LENGTH], as in near:missing@5s+2s.",
)
room_option = click.option(
    "--room",
    metavar="ROOM",
    help="The twin's light: dark, led, lamp, window, or settings such as "
    "light=800,flicker=30%,hz=120. Default: drawn from the seed.",
)


def only_with(flag: str, given: bool, **dependants: object) -> None:
    """Refuse the options, named without their dashes, that do nothing without `flag`."""
    for name, value in dependants.items():
        if not given and value is not None and value is not False and value != ():
            raise InputError(f"--{name} works only with {flag}. Add {flag}, or leave --{name} out.")


def check_speed(speed: float | None) -> None:
    if speed is not None and not _MIN_SPEED <= speed < float("inf"):
        raise InputError(
            f"--speed cannot be {speed:g}. Give a number from {_MIN_SPEED} up; 1 is real time."
        )
