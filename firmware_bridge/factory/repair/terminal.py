"""The repair bench's front end for a terminal or a pipe."""

from collections.abc import Iterable

import msgspec

from tablewire.drivers.core.qa.messages import error_text, tr
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.console import say
from tablewire.firmware_bridge.factory.records.repairs import Repair
from tablewire.firmware_bridge.factory.repair.bench import MARK, FailedUnit, RepairBench
from tablewire.firmware_bridge.factory.repair.view import confirmation, view_of
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.util.output import print_json

_HINT = tr(
    "Type +NUMBER or +PART for what was wrong, or +0 for no fault, then any note, then Enter. "
    "+- undoes the last entry."
)


class RepairTerminal:
    """With `as_json`, text goes to standard error."""

    def __init__(self, bench: RepairBench, translate: Translator, as_json: bool) -> None:
        self.refused = 0
        self._bench = bench
        self._translate = translate
        self._as_json = as_json

    def read_input(self, lines: Iterable[str]) -> None:
        self._say(tr("Scan a failed unit."), bold=True)
        for line in filter(str.strip, lines):
            try:
                self._enter(line)
            except TablewireError as error:
                self.refused += 1
                self._say(error_text(error), fg="yellow")

    def show(self, unit: FailedUnit) -> None:
        view = view_of(unit, self._translate)
        mark = f"  {self._translate(tr('SIMULATED'))}" * self._bench.simulated
        self._say(f"{view.serial}{mark}  {view.summary}", bold=True)
        for warning in view.warnings:
            self._say(warning, fg="yellow")
        for finding in view.findings:
            for measured in finding.measured:
                self._say(f"  {measured}")
            for each in finding.suspects:
                key, where = each.key and MARK + each.key, each.where and f" ({each.where})"
                self._say(f"    {key} {each.part}{where}", bold=True)
                for cause in each.causes:
                    self._say(f"       {cause}")
        self._say(tr("History"), bold=True)
        for line in *view.history, *view.repairs.values():
            self._say(f"  {line}")

    def confirm(self, entries: Iterable[Repair]) -> None:
        for entry in entries:
            self._say(confirmation(entry, self._translate), fg="green", bold=True)

    def _enter(self, line: str) -> None:
        bench = self._bench
        entries = bench.enter(line, bench.unit.test.id if bench.unit else "")
        if entries:
            self.confirm(entries)
            for entry in entries if self._as_json else ():
                print_json(msgspec.to_builtins(entry))
            self._say(tr("Record another part, or scan the next unit."))
        elif bench.unit:
            self._say("")
            self.show(bench.unit)
            self._say(_HINT)

    def _say(self, text: str, fg: str | None = None, bold: bool = False) -> None:
        say(self._translate(text), fg, bold, self._as_json)
