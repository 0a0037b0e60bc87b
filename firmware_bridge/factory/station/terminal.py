"""The station's front end for a terminal or a pipe."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from tablewire.drivers.core.qa.messages import tr
from tablewire.firmware_bridge.factory.console import (
    NO_DATABASE,
    duplicates_unchecked,
    repair_lines,
    say,
    verdict_word,
)
from tablewire.firmware_bridge.factory.station.barcodes import BarcodeCard
from tablewire.firmware_bridge.factory.station.picture import Picture, picture_lines
from tablewire.firmware_bridge.factory.station.station import CHECKING, Station
from tablewire.firmware_bridge.factory.station.view import StationPrompt, StationView
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.util.text import half_width

ABORT = "abort"
_BANNERS = {
    "pass": ("green", ["###   ##   ###  ###", "#  # #  # #    #   ", "###  ####  ##   ## ",
                       "#    #  #    #    #", "#    #  # ###  ### "]),
    "fail": ("red", ["####  ##  ### #   ", "#    #  #  #  #   ", "###  ####  #  #   ",
                     "#    #  #  #  #   ", "#    #  # ### ####"]),
}  # fmt: skip


class Printer:
    """Prints the station's view, and from then on what is new in it."""

    def __init__(
        self,
        station: Station,
        picture: Picture,
        translate: Translator,
        to_stderr: bool,
        ships: bool = False,
    ) -> None:
        self._ships = ships  # then no other unit follows a pass
        self._picture = picture
        self._translate = translate
        self._mark = f"  {translate(tr('SIMULATED'))}" * station.options.simulated
        self._to_stderr = to_stderr
        self._last: StationView | None = None
        self._drawn: tuple[str, ...] = ()
        if not (station.has_database or ships):
            self._say(NO_DATABASE)
        with station.paused() as view:
            station.observers.append(self._print)
            self._print(view)

    def _print(self, view: StationView) -> None:
        is_first = self._last is None
        last, self._last = self._last or StationView(view.line), view
        if view.line != last.line and view.phase == last.phase:  # the next prompt shows it
            return
        if view.notice and (view.notice != last.notice or view.phase == "ready"):
            self._say(view.notice, fg="yellow")
        if view.ignored and view.ignored != last.ignored:
            self._say(view.ignored, fg="yellow")
        if view.phase == "ready":
            self._prompt_for_serial(view)
        elif view.phase == "done" and (is_first or last.phase != "done"):
            self._announce(view)
            if not (self._ships and view.outcome == "pass"):
                self._prompt_for_serial(view)
        elif view.phase == "testing" and last.phase != "testing":
            self._introduce(view)
        elif view.text != CHECKING and (view.text, view.ask) != (last.text, last.ask):
            self._instruct(view)

    def _introduce(self, view: StationView) -> None:
        self._drawn = ()
        testing = self._translate(tr("Testing {serial}.", serial=view.serial))
        how_to_stop = self._translate(tr("Type {word} to stop it.", word=ABORT))
        self._say(f"{testing}{self._mark}  {how_to_stop}")
        if view.history:
            self._say(view.history, fg="yellow", bold=True)
        if view.lookup_error:
            self._say(duplicates_unchecked(view.lookup_error), fg="yellow")

    def _instruct(self, view: StationView) -> None:
        progress = f"[{view.step}/{view.steps}] " if view.step else ""
        hint = f" ({self._translate(self._hint(view.ask))})" if view.ask else ""
        self._say(f"\n{progress}{self._translate(view.text)}{hint}", bold=True)
        if view.parts != self._drawn:
            self._drawn = view.parts
            for line in picture_lines(self._picture, view.parts):
                self._say(line)

    def _hint(self, ask: StationPrompt) -> str:
        if ask.how != "choose":
            return tr("type it; then Enter") if ask.how == "type" else tr("do it; then Enter")
        named = (
            key if key == choice else f"{key}: {self._translate(choice)}"
            for key, choice in ask.choices.items()
        )
        return tr("{choices}; then Enter", choices=", ".join(named))

    def _announce(self, view: StationView) -> None:
        translate = self._translate
        colour, rows = _BANNERS.get(str(view.outcome), ("yellow", []))
        self._say("")
        for row in rows:
            self._say("".join(3 * each for each in row).rstrip(), fg=colour)
        word = translate(verdict_word(str(view.outcome), view.text))
        head = f"{word}  {view.serial}{self._mark}  {translate(view.text)}"
        self._say(head.rstrip(), fg=colour, bold=True)
        if view.verdict:
            for line in repair_lines(translate.findings(view.verdict), translate):
                self._say(line)
        for warning in filter(None, (view.ignored, view.line.fixture)):
            self._say(warning, fg="yellow", bold=True)

    def _prompt_for_serial(self, view: StationView) -> None:
        self._say("")
        if error := view.line.database_error:
            self._say(duplicates_unchecked(error), fg="yellow")
        if error := view.line.send_error:
            self._say(error, fg="yellow")
        self._say(tr("Scan a serial number. ({count} unsent)", count=view.line.unsent))

    def _say(self, text: str, fg: str | None = None, bold: bool = False) -> None:
        say(self._translate(text), fg, bold, self._to_stderr)


class RunSummary:
    """What one run of the command did, for whoever started it."""

    def __init__(self, translate: Translator) -> None:
        self._translate = translate
        self.outcomes = Counter[str]()
        self._not_passed: dict[str, str] = {}  # by serial, why its latest test was no pass

    def note(self, done: StationView) -> None:
        self.outcomes[str(done.outcome)] += 1
        self._not_passed.pop(done.serial, None)
        if done.outcome != "pass":
            likeliest = (self._translate.suspect(each.suspects[0]) for each in done.findings)
            repairs = " ".join(f"{each.part}: {each.cause}" for each in likeliest)
            why = f"{self._word(str(done.outcome))}  {repairs or self._translate(done.text)}"
            self._not_passed[done.serial] = why.rstrip()

    def lines(self) -> Iterator[str]:
        tally = self.outcomes.most_common()
        counts = ", ".join(f"{count} {self._word(outcome).lower()}" for outcome, count in tally)
        total = self.outcomes.total()
        yield self._translate(tr("Tests: {total} ({counts}).", total=total, counts=counts))
        if self._not_passed:
            yield self._translate(tr("To repair, or to test again:"))
            yield from (f"  {serial}  {why}" for serial, why in self._not_passed.items())

    def _word(self, outcome: str) -> str:
        return self._translate(verdict_word(outcome, ""))


def read_input(station: Station, lines: Iterable[str], card: BarcodeCard | None = None) -> None:
    """Read until the input ends: a keyboard at once, and a pipe only when a line is expected."""
    live = sys.stdin.isatty()

    def wants_a_line(view: StationView) -> bool:
        return view.phase != "testing" or (view.ask is not None and not station.options.simulated)

    for line in map(half_width, lines):
        if not live:
            station.wait_for(wants_a_line)
        ask = station.view.ask
        if line.strip().lower() == ABORT:
            station.abort()
        elif not (card and card.handle_line(line)):
            station.enter(line, ask.number if ask else None)
    station.wait_for(wants_a_line)
