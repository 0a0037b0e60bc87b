"""Handles interrupts and errors in the commands that play a match."""

import contextlib
from collections.abc import Iterator
from traceback import walk_tb

import click

from tablewire.drivers.core.diagnostics.plugin_errors import describe, place_of, plugin_errors_as
from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.part import Part
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.cli._signals import until_interrupted
from tablewire.firmware_bridge.play.binding import Binding
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.games.core import Game


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """Ctrl-C, a stop from systemd and an error in a game all end with the toy closed."""
    advice = "`tablewire laws` finds more. Then go on with --resume."
    try:
        with plugin_errors_as(TablewireError, advice), until_interrupted():
            yield
    except (TablewireError, OSError):
        raise
    except SystemExit as request:
        if request.code or not _is_from_game(request):
            raise
        click.echo(f"{place_of(request)}: sys.exit() stopped the toy.", err=True)
    except Exception as error:
        raise TablewireError(
            f"{place_of(error)}: {describe(error)}. Go on with --resume."
        ) from error


def _is_from_game(request: SystemExit) -> bool:
    """Return whether a game or a binding exited. The innermost call with a known owner decides."""
    for frame, _ in reversed(list(walk_tb(request.__traceback__))):
        owner, names = frame.f_locals.get("self"), frame.f_globals.keys()
        if isinstance(owner, Game | Binding | MatchController):
            return True
        if isinstance(owner, Part | Driver | Loop):
            return False
        in_game_file = "GAME" in names or "BINDING" in names
        if in_game_file != ("KIND" in names):
            return in_game_file
    return False
