"""One activity after another, from power-on to off.

Each opens the toy anew and closes it. So none can leave a listener, a timer or a thread behind,
and a new calibration is in use at once.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tablewire.drivers.core.part import Part
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.errors import HardwareError, TablewireError
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import unit_options
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.record import MatchRecord, new_seed
from tablewire.firmware_bridge.runtime.ipc.match_sharing import MatchSharing
from tablewire.firmware_bridge.runtime.ipc.server import Channel
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.calibrations import CalibrationStore
from tablewire.firmware_bridge.storage.journal import Journal, Listing
from tablewire.firmware_bridge.storage.preferences import PreferenceStore
from tablewire.firmware_bridge.ui.home.catalog import GameCatalog
from tablewire.firmware_bridge.ui.home.matches import MAX_TRIES, PreferenceSaver, ResumeTracker
from tablewire.firmware_bridge.ui.home.menu import HomeMenu
from tablewire.firmware_bridge.ui.home.panel import Panel, has_panel
from tablewire.firmware_bridge.util.plugins import place_of
from tablewire.firmware_bridge.util.systemd import feed_watchdog

if TYPE_CHECKING:
    from tablewire.drivers.sim.twin import Twin

Activity = Callable[[], "Activity | None"]  # it returns the next activity

STABLE_AFTER_US = 15_000_000  # a match that has run this long did not crash or hang at once
GOODBYE_US = 2_000_000


class Home:
    """With `strict`, a toy that cannot ask stops when its disk fails, and shows nothing unsaved."""

    def __init__(
        self,
        unit: Unit,
        game: str,
        data_dir: Path,
        observers: Sequence[MatchObserver],
        strict: bool = False,
        twin: Twin | None = None,
        seats: tuple[str, ...] = (),
        options: Mapping[str, object] | None = None,
    ) -> None:
        """`seats` and `options` are for new matches of the toy's own game."""
        self._options = dict(options or {})
        self.switched_off = False
        self.on_open: Callable[[Toy], None] = lambda toy: None
        self._unit = unit
        self._twin = twin
        self._channel: Channel | None = None
        self._data_dir = data_dir
        self._observers = observers
        self._has_panel = has_panel(unit)
        self._unsaved = None if self._has_panel else not strict
        self._stopping = self._gave_up = False
        self._stop: Callable[[], None] = lambda: None
        self._after_match: Activity | None = None
        self._news: Sequence[str] = ()  # to be shown as the next activity begins
        self.preferences = PreferenceStore(data_dir, self._warn)
        self.catalog = GameCatalog(game, self.preferences, self._warn, seats)
        self.matches = ResumeTracker(data_dir, self.preferences)

    def run(self) -> None:
        """Until the toy is switched off. A stop raises KeyboardInterrupt, or just returns."""
        if damage := Journal(self._data_dir).recover():
            self._announce([damage])
        activity: Activity | None = self._resume
        while activity and not self._stopping:
            activity = activity()

    def stop(self) -> None:
        """From any thread."""
        self._stopping = True
        self._stop()

    def menu(self) -> Activity | None:
        if self._after_match:
            gc.collect()  # a closed controller's cycles hold its worker's pipes and word lists
        with self._panel() as panel:
            menu = HomeMenu(self, panel)
            if self._news:
                panel.read("Note", self._news)
                self._news = ()
            panel.toy.loop.run(lambda: menu.next is not None)
            return menu.next

    def play(self, stored: Listing | None = None) -> Activity | None:
        """A new match of the chosen game, or a stored one."""
        with self._toy() as toy:
            tries = self.matches.begin_try(resumed=stored is not None)
            record = saver = None
            real_time = toy.loop.clock.REAL_TIME
            try:
                record = self._record(stored)
                with open_match(
                    toy, record, real_time=real_time, stay=True, unsaved=self._unsaved
                ) as controller:
                    saver = self._set_up(controller)
                    controller.run()
            except KeyboardInterrupt:
                self.preferences.update(tries=0)
                raise
            except (HardwareError, OSError):
                raise
            except TablewireError as error:
                return self._give_up(str(error))
            except Exception as error:
                cause = f"{place_of(error)}: {error!r}."
                tries = 0 if saver and saver.moved else tries
                if not (record and record.id) or tries >= MAX_TRIES:
                    return self._give_up(cause)
                self._warn(cause)
                self.preferences.update(tries=tries)
                return self._resume
        self.preferences.update(tries=0)
        return self._after_match

    def calibrate(self, part: Part) -> Activity:
        from tablewire.firmware_bridge.ui.home.calibrating import calibrate  # noqa: PLC0415

        twin = self._twin
        store = CalibrationStore(self._data_dir, self._unit, twin.seed if twin else None)
        with self._panel(calibrated=False) as panel:
            self._announce(calibrate(panel, part, store, twin))
        return self.menu

    def check(self, only: str | None) -> Activity:
        from tablewire.firmware_bridge.ui.home.self_test import check_parts  # noqa: PLC0415

        with self._panel() as panel:
            self._announce(check_parts(panel, only))
        return self.menu

    def off(self) -> None:
        with self._panel() as panel:
            panel.ignored = self._unit.parts
            panel.show("Goodbye!", "See you next time.")
            panel.announce("Goodbye!", "undo")
            loop = panel.toy.loop
            loop.run(until_us=loop.clock.now_us() + GOODBYE_US)
        self.switched_off = True

    def _resume(self) -> Activity:
        last = self.matches.last_unfinished()
        own, was_own = self.catalog.own.id, self.preferences.values.own_game
        if last is None or (last.game != own and not (self._has_panel and was_own in ("", own))):
            return self._start_over()
        if (tries := self.matches.failed_tries) < MAX_TRIES:
            return partial(self.play, last)
        self._warn(f"The toy hung or died {tries} times as match {last.match} went on.")
        next_step = (
            "Your game is saved: choose Go on." if self._has_panel else "This is a new game."
        )
        if last.game == self.catalog.chosen.id:  # or the menu has no Go on
            self._news = [f"The toy kept stopping. {next_step}"]
        return self._start_over()

    def _start_over(self) -> Activity:
        if self._has_panel:
            return self.menu
        self.catalog.choose(self.catalog.own)
        return self.play

    def _give_up(self, cause: str) -> Activity:
        """A toy with no menu starts a new match. If that fails too, the game itself is broken."""
        if self._gave_up and not self._has_panel:
            raise TablewireError(cause)
        self._gave_up = self.matches.given_up = True
        self.preferences.update(
            tries=0
        )  # the next start tries again, since an upgrade may have fixed it
        self._warn(cause)
        next_step = "Start a new one." if self._has_panel else "This is a new one."
        self._news = [f"That game could not go on. {next_step}"]
        return self._start_over()

    def _record(self, stored: Listing | None) -> MatchRecord:
        journal, catalog = Journal(self._data_dir), self.catalog
        if stored is None:
            given = self._options if catalog.chosen is catalog.own else {}
            values = unit_options(self._unit, catalog.chosen, given) | given
            game = catalog.chosen(len(catalog.seats), **values)
            return MatchRecord(journal, game, catalog.seats, new_seed())
        if rules := catalog.find(stored.game):
            return MatchRecord.resume(journal, rules, stored.match)
        raise TablewireError(f"Match {stored.match} is of a game that this toy no longer has.")

    def _set_up(self, controller: MatchController) -> PreferenceSaver:
        def leave_for(activity: Activity) -> None:
            self._after_match = activity
            controller.stop()

        self._after_match = None
        controller.exits = [("Switch off", partial(leave_for, self.off))]
        if self._has_panel:
            controller.exits.insert(0, ("Home", partial(leave_for, self.menu)))
        saver = PreferenceSaver(controller, self.matches, self.catalog, self.preferences)
        controller.observers[:] = [saver, *controller.observers, *self._observers]
        if self._channel:
            controller.observers.append(MatchSharing(controller, self._channel))
        controller.loop.timer(partial(self.preferences.update, tries=0)).after(STABLE_AFTER_US)
        if self._news:
            controller.loop.post(controller.notice, " ".join(self._news), "trouble")
            self._news = ()
        self._on_stop(controller.stop)
        feed_watchdog(controller.toy.loop, controller.loop)
        return saver

    @contextmanager
    def _toy(self, calibrated: bool = True) -> Iterator[Toy]:
        with open_unit(
            self._unit,
            sim=self._twin or False,
            calibrated=calibrated,
            data_dir=self._data_dir,
            calibration_hint="Choose Calibrate in the Home menu." if self._has_panel else "",
        ) as opened:
            toy, self._channel = opened.toy, opened.channel
            if self._channel:
                self._channel.on_stop(self.stop)
            toy.muted = self.preferences.values.muted
            self.on_open(toy)
            yield toy

    @contextmanager
    def _panel(self, calibrated: bool = True) -> Iterator[Panel]:
        with self._toy(calibrated) as toy:
            self._on_stop(partial(toy.loop.post, _interrupt))
            feed_watchdog(toy.loop)
            yield Panel(toy, self._observers)

    def _on_stop(self, stop: Callable[[], None]) -> None:
        self._stop = stop
        if self._stopping:
            stop()

    def _announce(self, paragraphs: Sequence[str]) -> None:
        self._news = paragraphs
        for observer in self._observers:
            observer.announce(" ".join(paragraphs), "")

    def _warn(self, text: str) -> None:
        for observer in self._observers:
            observer.warn(text)


def _interrupt() -> None:
    raise KeyboardInterrupt
