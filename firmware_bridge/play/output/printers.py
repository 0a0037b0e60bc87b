"""A match as lines of output: JSON for scripts, sentences for people."""

import json
import sys

from tablewire.firmware_bridge.play.output.names import named
from tablewire.firmware_bridge.play.output.notifications import headline
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.storage.journal import Entry
from tablewire.firmware_bridge.util.log import console
from tablewire.firmware_bridge.util.text import plain
from tablewire.games.core.view import Grid, Hand, Panel, Scores, Text, Track, cell


def result_text(line: Entry) -> str:
    kept = f"match {line['match']}" if line["match"] else "not saved"
    if line["match"] and line.get("unsaved"):
        kept += ", saved only in part"
    return f"{headline(line['outcome'], line['winners'])} ({kept})"


def _print_line(text: str) -> None:
    """In one write, so that neither a kill nor a prompt on the other stream cuts it."""
    sys.stdout.write(f"{text}\n")
    sys.stdout.flush()


class _Printer(MatchObserver):
    def warn(self, text: str) -> None:
        console.warning(plain(text))


class JsonPrinter(_Printer):
    def line(self, line: Entry) -> None:
        _print_line(json.dumps(line))


class NewsPrinter(_Printer):
    """Prints only what every player may know."""

    def __init__(self) -> None:
        self._result: Entry | None = None
        self._names: tuple[str, ...] = ()

    def seated(self, names: tuple[str, ...]) -> None:
        self._names = names

    def line(self, line: Entry) -> None:
        if line["type"] == "result":
            self._result = line  # it follows the last move's news
            if line["outcome"] == "unfinished":
                self.announce("", "")

    def announce(self, text: str, cue: str) -> None:
        if text:
            _print_line(plain(named(text, self._names)))
        if self._result:
            _print_line(plain(named(result_text(self._result), self._names)))
            self._result = None


def panel_text(panel: Panel) -> str:
    """A panel for a plain terminal, with its cells and cards named as prompts name them."""
    match panel:
        case Text():
            return panel.text
        case Scores():
            entries = (f"P{seat} {value}" for seat, value in enumerate(panel.values, 1))
            return f"{panel.name}: {', '.join(entries)}".removeprefix(": ")
        case Hand():
            cards = (f"{number}:{card}" for number, card in enumerate(panel.cards, 1))
            return f"{panel.name}: {' '.join(cards)}"
        case Track():
            pieces = (f"piece {name} on space {space}" for name, space in panel.pieces)
            return f"{', '.join(pieces)}, of {panel.length}"
        case Grid():
            letters = [cell(0, column)[0] for column in range(max(map(len, panel.rows), default=0))]
            rows = [("", *letters), *((str(at), *row) for at, row in enumerate(panel.rows, 1))]
            return "\n".join(
                [panel.name, *("".join(f"{each or '.':>4}" for each in row) for row in rows)]
            )
    return panel.name
