"""Serves the one page of a `qa` command."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from tablewire.errors import TablewireError
from tablewire.firmware_bridge.cli._options import only_with
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.site import Site, listen, load_secret
from tablewire.firmware_bridge.ui.web.supervisor import ServerSupervisor, pipe_to
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import plain

_HOST = "127.0.0.1"
_PORTS = {"station": 8751, "repair": 8752, "overview": 8753}  # by topic
_POLL_INTERVAL_S = 0.5
_Command = TypeVar("_Command", bound=Callable[..., None])


def page_options(topic: str) -> Callable[[_Command], _Command]:
    """Add --page, --host and --port."""
    page = click.option("--page", is_flag=True, help="Use a browser instead of the terminal.")
    host = click.option("--host", help="With --page: 0.0.0.0 lets a tablet in. Default: loopback.")
    port = click.option(
        "--port",
        type=click.IntRange(0, 65535),
        help=f"With --page: 0 is any. Default: {_PORTS[topic]}.",
    )
    return lambda command: page(host(port(command)))


def check_page_options(page: bool, host: str | None, port: int | None) -> None:
    only_with("--page", page, host=host, port=port)
    if page and not all(map(importlib.util.find_spec, ("aiohttp", "ifaddr"))):
        raise TablewireError("The page needs an extra. In a clone, run `pip install '.[pages]'`.")


def serve_page(
    hub: PageHub,
    topic: str,
    host: str | None,
    port: int | None,
    data_dir: Path,
    as_json: bool,
    poll: Callable[[], object] = lambda: None,
) -> None:
    """Print the page's address, and then call `poll` twice a second until Ctrl-C."""
    host = host or _HOST
    with listen(host, _PORTS[topic] if port is None else port) as listener:
        site = Site.of(listener, host, load_secret(data_dir))
        with ServerSupervisor(listener, site, lambda: pipe_to(hub)) as supervisor:
            if as_json:
                print_json({topic: site.url(topic), "server": supervisor.pid})
            else:
                click.echo(f"{topic.capitalize()} {plain(site.url(topic))}")
                click.echo("Ctrl-C ends.", err=True)
            while not supervisor.ended.wait(_POLL_INTERVAL_S):
                poll()
