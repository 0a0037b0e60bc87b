"""The `tablewire` command. Each command is a module here, loaded only when it is named."""

import ast
import contextlib
import errno
import gc
import importlib.util
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from tablewire import __version__
from tablewire.drivers.core.diagnostics.hangs import watching_for_hangs
from tablewire.drivers.core.diagnostics.plugin_errors import explain, forget_plugins, plugin_place
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.util.plugins import PluginRegistry, suggest

_COMMANDS = PluginRegistry("command", __name__, "tablewire.commands", folders=True)


class LazyGroup(click.Group):
    """A group whose commands are a registry's modules, each imported only when it is run."""

    def __init__(self, *args: Any, registry: PluginRegistry, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._registry = registry

    def list_commands(self, ctx: click.Context) -> list[str]:
        return self._registry.names()

    def get_command(self, ctx: click.Context, name: str) -> click.Command:
        module = None if name.endswith(".py") else self._registry.find(name)
        if module is None:
            ctx.fail(f"There is no command '{name}'. {suggest(name, self._registry.names())}")
        command = getattr(module, "command", None)
        if not isinstance(command, click.Command):
            raise InputError(f"{module.__file__} has no click command named `command`. Add one.")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = {name: self._command_for_help(ctx, name) for name in self.list_commands(ctx)}
        click.Group(commands=commands).format_commands(ctx, formatter)

    def _command_for_help(self, ctx: click.Context, name: str) -> click.Command:
        """Return a stub for a built-in command, since importing all of them is slow."""
        if self._registry.is_built_in(name):
            module = f"{self._registry.package}.{name.replace('-', '_')}"
            if docstring := _read_command_docstring(module):
                return click.Command(name, help=docstring)
        return self.get_command(ctx, name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.parent is None:
            forget_plugins()
        with self._reporting_errors(ctx):  # --help imports the plug-ins' commands
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with self._reporting_errors(ctx), watching_for_hangs():
            return super().invoke(ctx)

    @contextlib.contextmanager
    def _reporting_errors(self, ctx: click.Context) -> Iterator[None]:
        """Turn a command's errors into a message and an exit status."""
        try:
            yield
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except (Exception, SystemExit) as error:
            # A command may exit, and may print to a closed pipe, though it is a plug-in.
            ends_itself = isinstance(error, SystemExit | BrokenPipeError) and not (
                self._registry.is_built_in(ctx.invoked_subcommand or "")
            )
            if not ends_itself and (message := explain(error)):
                click.echo(message, err=True)
            elif isinstance(error, TablewireError):
                click.echo(str(error), err=True)
            elif isinstance(error, OSError):
                ctx.exit(_report_os_error(error))
            elif isinstance(error, SystemExit) and ends_itself and ctx.parent:
                ctx.exit(_status_of(error))  # or the group above would take it for a hook's
            else:
                raise
            ctx.exit(2 if isinstance(error, InputError) else 1)


def _read_command_docstring(module: str) -> str | None:
    """Read the docstring of a module's `command` from its source, if that is installed."""
    spec = importlib.util.find_spec(module)
    if spec and spec.origin and spec.origin.endswith(".py"):
        for node in ast.parse(Path(spec.origin).read_bytes()).body:
            if isinstance(node, ast.FunctionDef) and node.name == "command":
                return ast.get_docstring(node)
    return None


def _status_of(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    click.echo(request.code, err=True)
    return 1


def _report_os_error(error: OSError) -> int:
    """Print the error, and return the exit status."""
    if error.filename is None:
        _drop_output()
    if error.errno == errno.EPIPE:  # the reader has seen enough, as `head` does
        return 0
    where = error.filename or "the output"
    click.echo(f"Cannot use {where}: {error.strerror}. Check it and its disk.", err=True)
    return 1


def _report_thread_error(args: threading.ExceptHookArgs) -> None:
    """Report an error in a thread that a plug-in started, without a traceback."""
    error = args.exc_value
    if isinstance(error, Exception) and plugin_place(error):
        click.echo(explain(error) or str(error), err=True)
    else:
        threading.__excepthook__(args)


def _drop_output() -> None:
    """Discard standard output, which Python would otherwise flush again as it exits."""
    with contextlib.suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=LazyGroup, registry=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="tablewire")
def tablewire() -> None:
    """The software inside electronic tabletop games, and their simulated twins.

    \b
    Example:
      tablewire play watch-your-step --sim
    """
    if not gc.isenabled():  # `main` paused it, and the command has now been imported
        gc.freeze()
        gc.enable()


def main() -> None:
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 - a service may have closed it
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a Windows code page lacks some characters
    threading.excepthook = _report_thread_error
    gc.disable()  # what imports make lasts as long as the process, so searching it is wasted time
    try:
        tablewire(prog_name="tablewire")
    finally:
        gc.enable()
