"""Tracks which match was played last, and how often resuming it has failed."""

from pathlib import Path

from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.storage.database import StorageError
from tablewire.firmware_bridge.storage.journal import Entry, Journal, Listing
from tablewire.firmware_bridge.storage.preferences import PreferenceStore
from tablewire.firmware_bridge.ui.home.catalog import GameCatalog

MAX_TRIES = 3  # to resume a match that crashes or hangs the toy at once
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # Linux draws a new one at each power-on


class ResumeTracker:
    def __init__(self, data_dir: Path, preferences: PreferenceStore) -> None:
        self.given_up = False  # the last match has just failed, so it is not offered
        self._data_dir = data_dir
        self._preferences = preferences
        self._newest = "m0"
        try:
            self._boot = BOOT_ID.read_text(encoding="ascii").strip()
        except OSError:
            self._boot = ""

    @property
    def failed_tries(self) -> int:
        """A try of an earlier power-on was ended by the switch, so the match is not blamed."""
        values = self._preferences.values
        return values.tries if values.boot == self._boot else max(0, values.tries - 1)

    def begin_try(self, resumed: bool) -> int:
        """Counted beforehand, since a hang or a hard crash gives no chance afterwards."""
        tries = self.failed_tries + 1 if resumed else 0
        self._preferences.update(tries=tries, boot=self._boot)
        self.given_up = False
        return tries

    def last_unfinished(self) -> Listing | None:
        """The match last played, unless it is over."""
        older, newest = self._preferences.values.taken_up or ("", "")
        journal = Journal(self._data_dir)
        try:
            last, taken_up = journal.listing(), journal.listing(older)
        except StorageError:
            return None  # the controller reports it, and offers to play unsaved
        self._newest = last.match if last else "m0"
        if taken_up and self._newest == newest:
            last = taken_up
        return None if last is None or last.finished else last

    def now_playing(self, match: str) -> None:
        self._newest = max(self._newest, match, key=lambda name: int(name[1:]))
        self._preferences.update(taken_up=None if match == self._newest else (match, self._newest))


class PreferenceSaver(MatchObserver):
    """Saves what changes in a match. It must be the first observer, to save before it shows."""

    def __init__(
        self,
        controller: MatchController,
        matches: ResumeTracker,
        catalog: GameCatalog,
        preferences: PreferenceStore,
    ) -> None:
        self.moved = False
        self._controller = controller
        self._matches = matches
        self._catalog = catalog
        self._preferences = preferences

    def line(self, line: Entry) -> None:
        if line["type"] != "result":
            self.moved = True
            self._preferences.update(tries=0)
            self._note()

    def show(self, scene: Scene) -> None:
        self._note()

    def _note(self) -> None:
        record = self._controller.record
        self._preferences.update(muted=self._controller.toy.muted)
        self._catalog.choose(type(record.game), record.seats)
        if record.id:
            self._matches.now_playing(record.id)
