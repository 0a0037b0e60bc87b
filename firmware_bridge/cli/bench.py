"""The `tablewire bench` command."""

import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import HardwareError, InputError
from tablewire.firmware_bridge.cli._game_errors import stoppable
from tablewire.firmware_bridge.cli._game_options import players_option, seats_option, set_option
from tablewire.firmware_bridge.cli._match_options import make_record, names_option, resume_option
from tablewire.firmware_bridge.cli._options import (
    data_dir_option,
    fault_option,
    json_option,
    only_with,
    room_option,
)
from tablewire.firmware_bridge.cli._pages import DEFAULT_PORT, host_option, require_pages_extra
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.sources import reference_units
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import game_of, load_game
from tablewire.firmware_bridge.play.loading.toy_folder import defines_game, game_and_unit, game_in
from tablewire.firmware_bridge.play.output.names import name_of
from tablewire.firmware_bridge.play.output.printers import NewsPrinter
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.attaching import await_owner, own_or_attach
from tablewire.firmware_bridge.runtime.ipc.client import Attached
from tablewire.firmware_bridge.runtime.ipc.lock import HardwareBusy
from tablewire.firmware_bridge.runtime.ipc.match_sharing import MatchSharing
from tablewire.firmware_bridge.runtime.ipc.server import Channel
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.ui.web.bench_feed import BenchFeed
from tablewire.firmware_bridge.ui.web.bench_status import BenchStatus
from tablewire.firmware_bridge.ui.web.feed import FeedContext
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.reloading import Reloader
from tablewire.firmware_bridge.ui.web.seat_feed import Seats
from tablewire.firmware_bridge.ui.web.site import LastPorts, Site, listen, load_secret
from tablewire.firmware_bridge.ui.web.supervisor import ServerSupervisor, pipe_to
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.firmware_bridge.util.systemd import notify
from tablewire.firmware_bridge.util.text import plain

_POLL_INTERVAL_S = 0.5  # Ctrl-C does not always cut a wait short


@click.command("bench")
@click.argument("unit", required=False)
@click.option("--sim", is_flag=True, help="Use the simulated toy.")
@click.option(
    "--attach", is_flag=True, help="Never open the toy: wait for whatever has it. Needs no UNIT."
)
@click.option("--game", help="A game's name or file. Default: the unit's own, if it has one.")
@players_option
@seats_option
@names_option
@set_option
@click.option("--seed", type=int, help="The same seed gives the same twin, chance and bots' moves.")
@fault_option
@room_option
@resume_option
@host_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    help=f"0 is the last one, or any free one. Default: {DEFAULT_PORT}, or the last with --resume.",
)
@json_option
@data_dir_option
def command(
    unit: str | None,
    sim: bool,
    attach: bool,
    game: str | None,
    players: int | None,
    seats: str | None,
    names: str | None,
    settings: tuple[str, ...],
    seed: int | None,
    faults: tuple[str, ...],
    room: str | None,
    resume: bool,
    host: str,
    port: int,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Show a toy in a browser, with a page for the table and one for each seat.

    UNIT is a reference unit, a unit file, or a toy's folder. On the real toy the page is a live
    monitor, even while another command plays on it.

    \b
    Examples:
      tablewire bench watch-your-step --sim
      tablewire bench console --sim --game switch --players 3 --host 0.0.0.0
      tablewire bench --attach
    """
    require_pages_extra()
    only_with("--sim", sim, fault=faults, room=room)
    of_match = {"--players": players is not None, "--seats": seats, "--set": settings}
    of_players = {"--names": names, "--resume": resume}
    asked = [flag for flag, given in (of_match | of_players).items() if given]
    source = click.get_current_context().get_parameter_source("port")
    try_last = port == 0 or (resume and source is ParameterSource.DEFAULT)
    if attach:
        if sim or game or asked:
            raise InputError("--attach only watches the real toy. Leave out --sim and the match.")
        with listen(host, port) as listener:
            site = Site.of(listener, host, load_secret(data_dir))
            _Bench(None, listener, site, data_dir, as_json).run_attached()
        return
    if unit is None:
        raise click.UsageError("Missing argument 'UNIT'.")
    described = load_unit(unit)
    playing = game_and_unit(game, unit)[0] if game else _own_game(described, unit)
    if asked and not playing:
        raise InputError(f"{asked[0]} needs a game, and {described.name} has none. Add --game.")
    record = None
    if playing:
        record = make_record(
            load_game(playing),
            data_dir,
            players,
            seats,
            settings,
            seed,
            resume,
            unit=described,
            player_names=names,
        )
    ports = LastPorts(data_dir, record.game.id if record else described.name)
    with ports.listen(host, port, try_last=try_last) as listener:
        site = ports.keep(Site.of(listener, host, load_secret(data_dir)), same_seats=resume)
        bench = _Bench(record, listener, site, data_dir, as_json)
        if sim:
            bench.run_twin(described, record.match.seed if record else seed or 0, faults, room)
        else:
            bench.run_real(described, may_attach=not (game or asked))


def _own_game(unit: Unit, given: str) -> str | None:
    """The unit's [game], its folder's game, NAME.py beside NAME.toml, or the game of its name."""
    path = Path(given).expanduser()
    if given not in reference_units() and path.is_dir():
        return game_in(path, unit)
    if unit.game:
        return game_of(unit)
    # It may as well be a program that embeds the toy, which loading would run.
    if given not in reference_units() and not path.is_file():
        path = Path(f"{path}.toml")  # as the unit was found
    if path.is_file() and defines_game(beside := path.with_suffix(".py")):
        return str(beside)
    return unit.name if unit.name in GAMES.names() else None


@dataclass
class _Bench:
    """Serves the bench pages for a twin, the real toy, or a toy that another process owns."""

    record: MatchRecord | None
    listener: socket.socket
    site: Site
    data_dir: Path
    as_json: bool
    reloader: Reloader | None = None  # for a twin
    announced: bool = False

    def run_twin(self, unit: Unit, seed: int, faults: Iterable[str], room: str | None) -> None:
        def run(unit: Unit) -> None:
            if self.announced and self.record:
                self.record = _reopened(self.record, Journal(self.data_dir))
            with open_unit(
                unit,
                sim=True,
                data_dir=self.data_dir,
                realtime=True,
                seed=seed,
                faults=faults,
                room=room,
            ) as opened:
                self._run(opened.toy, opened.twin, None)

        self.reloader = Reloader(unit)
        with stoppable():
            self.reloader.run(run)

    def run_real(self, unit: Unit, may_attach: bool) -> None:
        with stoppable(), ExitStack() as stack:
            connection = own_or_attach(unit, self.data_dir, stack)
            if not isinstance(connection, Attached):
                self._run(connection.toy, None, connection.channel)
                return
            if not may_attach:
                raise HardwareBusy(connection.owner)
            stack.close()  # each server gets a link of its own
            self._attach(connection)

    def run_attached(self) -> None:
        """Attach to each process that opens the toy, one after another."""
        with stoppable():
            notify("READY=1")  # the port is open, and the toy may not start for a long time
            while True:
                click.echo("Waiting for a command that has the toy.", err=True)
                with await_owner() as connection:
                    pass
                with suppress(ConnectionError, FileNotFoundError, HardwareError):  # it has gone
                    self._attach(connection)

    def _attach(self, connection: Attached) -> None:
        click.echo(connection.about(), err=True)
        owner = connection.owner
        with self._serve_pages(lambda: Attached(owner, for_pages=True).connection, 0) as ended:
            _wait(ended)
        click.echo(f"Process {owner.pid} has released the toy.", err=True)

    def _run(self, toy: Toy, twin: Twin | None, channel: Channel | None) -> None:
        if self.record is None:
            self._run_without_match(toy, twin, channel)
            return
        with open_match(toy, self.record, real_time=True, stay=True, twin=twin) as controller:
            if channel:
                controller.observers.append(MatchSharing(controller, channel))
            if not self.as_json:
                controller.observers.append(NewsPrinter())
            with self._serve_feeds(toy, twin, controller, channel):
                controller.run()
            self.record = controller.record

    def _run_without_match(self, toy: Toy, twin: Twin | None, channel: Channel | None) -> None:
        with self._serve_feeds(toy, twin, None, channel) as ended:
            if channel:
                channel.on_stop(ended.set)
            sensing = toy.sense_in_background(lambda error: ended.set())
            _wait(ended)
        sensing.raise_failure()

    @contextmanager
    def _serve_feeds(
        self,
        toy: Toy,
        twin: Twin | None,
        controller: MatchController | None,
        channel: Channel | None,
    ) -> Iterator[threading.Event]:
        hub = PageHub()
        context = FeedContext(toy, twin, controller, hub.send, self.site.url)
        feed, reloader = BenchFeed(context), self.reloader
        hub.feeds += [feed, Seats(context)] if controller else [feed]
        hub.feeds.append(status := BenchStatus(context))
        if channel:
            channel.serve_pages = hub.serve
        seats = controller.record.game.seats if controller else 0
        with self._serve_pages(lambda: pipe_to(hub), seats) as ended, ExitStack() as stack:
            stack.enter_context(status.saying_goodbye(lambda: reloader and reloader.pending))
            if reloader:
                stop = controller.stop if controller else ended.set
                stack.enter_context(reloader.watching(feed, stop))
            yield ended

    @contextmanager
    def _serve_pages(self, connect: Callable[[], Any], seats: int) -> Iterator[threading.Event]:
        with ServerSupervisor(self.listener, self.site, connect) as supervisor:
            if not (self.reloader and self.announced):
                self._print_addresses(seats, supervisor.pid)
            self.announced = True
            notify("READY=1")
            yield supervisor.ended

    def _print_addresses(self, seats: int, server_pid: int | None) -> None:
        bench, table_url = self.site.url("bench"), self.site.url("table") if seats else None
        seat_urls = [self.site.url(f"seat/{seat}") for seat in range(seats)]
        if self.as_json:
            print_json(
                {"bench": bench, "table": table_url, "seats": seat_urls, "server": server_pid}
            )
            return
        names = self.record.names if self.record else ()
        players = [(name_of(seat, names), url) for seat, url in enumerate(seat_urls)]
        for name, url in [("Bench", bench), ("Table", table_url), *players]:
            if url:
                click.echo(plain(f"{name:<9} {url}"))
        hint = "" if self.site.networked or not seats else "For phones, add --host 0.0.0.0. "
        click.echo(f"{hint}Ctrl-C ends.", err=True)


def _reopened(record: MatchRecord, journal: Journal) -> MatchRecord:
    """The same match, after its journal has been closed."""
    if record.id is None:
        return MatchRecord(journal, record.game, record.seats, record.match.seed)
    return MatchRecord.resume(journal, type(record.game), record.id)


def _wait(ended: threading.Event) -> None:
    while not ended.wait(_POLL_INTERVAL_S):
        pass
