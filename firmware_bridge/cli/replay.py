"""The `tablewire replay` command."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

import click

from tablewire.drivers.core.events import Event
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.capture.comparison import ReplayComparison
from tablewire.firmware_bridge.capture.format import NothingRecorded
from tablewire.firmware_bridge.capture.replay import Playback, open_capture
from tablewire.firmware_bridge.capture.vcd import VcdExport
from tablewire.firmware_bridge.cli._options import data_dir_option, json_option
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.printers import result_text
from tablewire.firmware_bridge.play.record import result_line
from tablewire.firmware_bridge.play.strokes.svg import save_svg
from tablewire.firmware_bridge.play.strokes.tracing import standing_notes, tracings_in
from tablewire.firmware_bridge.runtime.ipc.messages import event_message
from tablewire.firmware_bridge.storage.journal import PRINTED, Entry, Journal
from tablewire.firmware_bridge.ui.monitor.log import EventLog, as_text
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.plugins import place_of
from tablewire.firmware_bridge.util.text import plain
from tablewire.games.core import player


@click.command("replay")
@click.argument("match", metavar="MATCH_OR_CAPTURE")
@click.option("--unit", help="Replay a capture with this unit's thresholds, and say what changes.")
@click.option("--game", metavar="FILE", help="Your copy of a capture's game, if that was a file.")
@click.option("--events", is_flag=True, help="Also list what a capture's sensors made of it.")
@click.option(
    "--vcd",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save a capture's signals there, for PulseView.",
)
@click.option(
    "--svg",
    "folder",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Save each round's drawing there, as a picture that plays when it is opened.",
)
@json_option
@data_dir_option
def command(
    match: str,
    unit: str | None,
    game: str | None,
    events: bool,
    vcd: Path | None,
    folder: Path | None,
    as_json: bool,
    data_dir: Path,
) -> None:
    """Print a stored match, or feed a capture through the sensors again. Every secret is shown.

    \b
    Examples:
      tablewire replay m1
      tablewire replay m1 --svg drawings
      tablewire replay bug.capture --events
      tablewire replay bug.capture --unit slower.toml
      tablewire replay bug.capture --vcd bug.vcd
    """
    show = print_json if as_json else lambda line: click.echo(plain(_format_line(line)))
    if re.fullmatch(r"(?i)\s*m?\d+\s*", match) and not Path(match[:99]).is_file():
        if game or vcd or events:
            raise InputError(
                f"Match {match} has no samples. Give --events, --game and --vcd a capture."
            )
        _print_match(match, folder, as_json, data_dir, show)
    elif folder:
        raise InputError("--svg takes a stored match, not a capture. See `tablewire matches`.")
    else:
        _replay_capture(Path(match).expanduser(), unit, game, events, vcd, as_json, show)


def _print_match(
    match: str, folder: Path | None, as_json: bool, data_dir: Path, show: Callable[[Entry], None]
) -> None:
    journal = Journal(data_dir)
    setup = journal.setup(match)
    tracings = tracings_in(standing_notes(journal.entries(match)))
    if folder and not tracings:
        raise InputError(f"Match {match} has no drawings, as no pen was used. Leave out --svg.")
    files = [save_svg(each, folder, match.strip().lower()) for each in tracings] if folder else []
    if not as_json:
        click.echo(plain(f"{setup.game}, seed {setup.seed}, seats {', '.join(setup.seats)}"))
    for line in _lines(journal, match):
        show(line)
    if tracings and not as_json:
        click.echo("\nDrawings:" if files else "\nDrawings, which --svg FOLDER saves:")
        for tracing, file in zip_longest(tracings, files):
            click.echo(plain(f"  {tracing.summary}" + (f": {file}" if file else "")))


def _lines(journal: Journal, match: str) -> Iterator[Entry]:
    last_type = ""
    for entry in journal.entries(match):
        if entry["type"] in PRINTED:
            last_type = entry["type"]
            yield entry
    if last_type != "result":
        yield result_line(match, None)


def _format_line(line: Entry) -> str:
    if line["type"] == "move":
        who = "chance" if line["seat"] is None else player(line["seat"])
        return f"{line['n']:>5}  {who:<9} {line['move']}"
    return f"       undo to move {line['to']}" if line["type"] == "undo" else result_text(line)


def _replay_capture(
    path: Path,
    unit: str | None,
    game: str | None,
    events: bool,
    vcd: Path | None,
    as_json: bool,
    show: Callable[[Entry], None],
) -> None:
    def say(text: str) -> None:
        click.echo(plain(text), err=as_json)

    if vcd and vcd.is_file():
        with vcd.open("rb") as old:
            if old.read(1) not in (b"", b"$"):  # every VCD opens with a $keyword
                raise InputError(
                    f"--vcd would overwrite {vcd}, which is not a VCD. Give another file."
                )
    printer = _LinePrinter(show)
    opening = open_capture(
        path, load_unit(unit) if unit else None, load_game(game) if game else None, printer.warn
    )
    try:
        with opening as playback:
            if not as_json:
                say(_title(playback))
            changes, export = ReplayComparison(playback), VcdExport(playback) if vcd else None
            playback.table.observers += [printer, changes]
            if events:
                _list_events(playback, as_json)
            try:
                _run(playback)
            finally:  # the signals before a crash are the ones that are wanted most
                if vcd and export:
                    say(f"Saved {export.save(vcd)} channels in {vcd}.")
    except NothingRecorded as error:
        say(str(error))
        return
    if playback.capture.cut_off:
        say(f"{path} was cut off after {(playback.end_us - playback.start_us) / 1e6:.1f} s.")
    for text in changes.report() or (["The same events and the same moves."] if unit else []):
        say(text)


class _LinePrinter(MatchObserver):
    def __init__(self, show: Callable[[Entry], None]) -> None:
        self._show = show

    def line(self, line: Entry) -> None:
        self._show(line)

    def warn(self, text: str) -> None:
        click.echo(plain(text), err=True)


def _list_events(playback: Playback, as_json: bool) -> None:
    """Print events as the monitor does, with times from the capture's start."""
    log = EventLog(playback.start_us)

    def show(event: Event) -> None:
        if not (line := log.line_for(event_message(event))):
            return
        if as_json:
            print_json(line)
        else:
            click.echo(as_text(line))

    playback.toy.listen(show)


def _title(playback: Playback) -> str:
    header, at = playback.capture.header, playback.capture.start.position
    return (
        f"{at.game}, seed {at.seed}, seats {', '.join(at.seats)}, from move {len(at.moves) + 1} "
        f"({header.why}, {header.made})"
    )


def _run(playback: Playback) -> None:
    try:
        playback.table.run()
    except (TablewireError, OSError):
        raise
    except Exception as error:
        raise TablewireError(
            f"The replay crashes at {place_of(error)}: {error!r}. "
            "If the toy crashed there too, fix that line. If not, get a fresh copy of the capture."
        ) from error
