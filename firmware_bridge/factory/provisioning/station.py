"""The station that an untested unit boots into. It tests its own unit, and ships it on a pass."""

import platform
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress

from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import QaRecord
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.unit import Unit
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.board import board_id
from tablewire.firmware_bridge.factory.console import say
from tablewire.firmware_bridge.factory.provisioning import shipping, state_files, upload
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.factory.provisioning.state_files import Identity
from tablewire.firmware_bridge.factory.records import Records
from tablewire.firmware_bridge.factory.records.journal import has_journals
from tablewire.firmware_bridge.factory.station.barcodes import BarcodeCard
from tablewire.firmware_bridge.factory.station.oled_view import Card, OledView, idle_card
from tablewire.firmware_bridge.factory.station.picture import picture_of
from tablewire.firmware_bridge.factory.station.station import Station, StationOptions
from tablewire.firmware_bridge.factory.station.terminal import Printer, read_input
from tablewire.firmware_bridge.factory.station.view import StationView
from tablewire.firmware_bridge.factory.testing import MAX_CHARS, Job, test_unit, twin_seed
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.runtime.selftest.runner import Operator
from tablewire.firmware_bridge.util.stdin import read_in_background

_POLL_INTERVAL_S = 0.5
_BOARD_CHARS = 8


class BootStation:
    """Tests the unit that it runs on, uploads the record, and ships the unit on a pass."""

    def __init__(
        self, root: Root, unit: Unit, faults: Sequence[str], speed: float | None, to_stderr: bool
    ) -> None:
        self.shipped: Identity | None = None
        self._root = root
        self._unit = unit
        self._faults = faults
        self._speed = speed
        self._to_stderr = to_stderr
        self._translate = Translator()
        with suppress(TablewireError, OSError):  # `run` says what is wrong with the file
            self._translate = Translator(state_files.read_line(root).language)
        self._oled = OledView(unit, self._translate)
        self._line = state_files.LineOptions()
        self._wake = threading.Event()
        self._ended = threading.Event()  # the input
        self._last_notice = ""
        self._shown: Card | None = None

    def run(self, lines: Iterable[str]) -> None:
        """Run until the input ends, so that the last message stays on the displays."""
        with closing(self._oled):
            if not has_journals(self._root.data_dir):  # or a pass would stand for a later test
                with suppress(TablewireError):  # a power cut may have come while it was shipping
                    self.shipped = shipping.ship(self._root, self._unit)
            if self.shipped:
                self._announce(self.shipped)
                for _ in lines:
                    pass
                return
            self._line = state_files.read_line(self._root)
            with (
                closing(Records(self._root.data_dir, self._line.database)) as records,
                closing(Station(self._unit, self._test, records, self._options())) as station,
            ):
                self._listen(station, lines)
                self._serve(station, records)
            if self.shipped:
                self._announce(self.shipped)
                self._ended.wait()

    def _listen(self, station: Station, lines: Iterable[str]) -> None:
        picture = picture_of(self._unit, build_twin(self._unit, 0, self._faults))
        Printer(station, picture, self._translate, self._to_stderr, ships=True)
        station.observers.append(lambda view: self._wake.set())

        def on_end() -> None:
            self._ended.set()
            self._wake.set()

        read_in_background(lambda: read_input(station, lines, BarcodeCard(station)), on_end)

    def _serve(self, station: Station, records: Records) -> None:
        while True:
            self._wake.clear()
            if last := self._ended.is_set():
                station.close()
                records.close()  # which gives the last record a moment to go
            with station.paused() as view:
                if view.phase != "testing":
                    self._between_tests(view, records)
                if self.shipped:
                    station.close()
            if last or self.shipped:
                return
            self._wake.wait(_POLL_INTERVAL_S)

    def _between_tests(self, view: StationView, records: Records) -> None:
        waiting = self._upload(records)
        card, notice, passed = idle_card(view, self._translate), None, None
        try:
            passed = shipping.check_shippable(self._root, self._unit)
            if waiting:
                head = tr("WAIT {serial}", serial=passed.serial)
                text = self._lines(head, tr("Passed, but not ready to pack."), waiting)
                notice = Card(text, "wait", passed.serial)
            else:
                self.shipped = shipping.ship(self._root, self._unit)
        except (TablewireError, OSError) as error:
            if passed or view.outcome == "pass":
                notice = Card(self._lines(tr("NOT SHIPPED"), str(error)), "warning", view.serial)
            elif waiting:
                why = tr("Its record is still on the card. {why_text}", why_text=waiting)
                notice = card._replace(text=f"{card.text.splitlines()[0]}\n{self._translate(why)}")
        if notice and notice.text != self._last_notice:
            say(f"\n{notice.text}", fg="yellow", bold=True, err=self._to_stderr)
        self._last_notice = notice.text if notice else ""
        if not self.shipped:
            self._show(
                notice if notice and view.outcome in (None, "pass") and not view.ask else card
            )

    def _lines(self, *texts: str) -> str:
        return "\n".join(map(self._translate, texts))

    def _upload(self, records: Records) -> str:
        """Upload the records. Return why any remain, or an empty string."""
        try:
            if not self._line.database:
                upload.upload_records(self._root)
            return (records.last_error or tr("Sending the record.")) if records.unsent() else ""
        except TablewireError as error:
            return str(error)

    def _options(self) -> StationOptions:
        line = self._line
        # Every clone has the same host name.
        name = (line.station or platform.node())[: MAX_CHARS - _BOARD_CHARS - 1]
        name += f"-{board_id()[-_BOARD_CHARS:]}"
        return StationOptions(name, line.operator, line.lot, self._root.rehearsal)

    def _test(self, job: Job, operators: Sequence[Operator]) -> QaRecord:
        self._oled.close()
        self._shown, self._last_notice = None, ""
        shipping.require_own_serial(self._root, job.serial)
        return test_unit(
            self._unit,
            job,
            operators=[*operators, self._oled],
            sim=self._root.rehearsal,
            seed=twin_seed(0, job.serial),
            faults=self._faults,
            speed=self._speed,
        )

    def _announce(self, identity: Identity) -> None:
        words = self._lines(
            tr("SHIPPED {serial}", serial=identity.serial), tr("Unplug it and pack it.")
        )
        mark = f"  {self._translate(tr('SIMULATED'))}" * self._root.rehearsal
        say(f"\n{words}{mark}", fg="green", bold=True, err=self._to_stderr)
        self._show(Card(words, "box", identity.serial))

    def _show(self, card: Card) -> None:
        if card != self._shown and not self._root.rehearsal:
            self._shown = card
            self._oled.show(card)
