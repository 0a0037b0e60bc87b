"""Runs a match or the home menu beside the terminal that shows it, and ends both on a signal."""

import contextlib
import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from tablewire.drivers.core.diagnostics import hangs
from tablewire.drivers.core.loop_thread import LoopThread
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.hal.speaker import SystemSpeaker
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.ui.home.home import Home
from tablewire.firmware_bridge.ui.terminal.app import ToyApp
from tablewire.firmware_bridge.util.log import console
from tablewire.firmware_bridge.util.text import plain

GRACE_S = 5.0
STOP_TIMEOUT_S = 10  # it may still be saving a move


@contextlib.contextmanager
def stop_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """A signal calls `stop`, since an exception could land while the terminal is being restored.

    Textual can then wait for ever to write to a terminal that has gone. Only a twin runs here and
    every move is saved, so after GRACE_S the process just ends.
    """
    give_up = threading.Timer(GRACE_S, os._exit, [1])
    give_up.daemon = True

    def end(*_: object) -> None:
        threading.Thread(target=stop, daemon=True).start()  # it may take a lock that we hold
        with contextlib.suppress(RuntimeError):  # a second signal
            give_up.start()

    names = "SIGINT", "SIGTERM", "SIGHUP"
    stops = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, end) for number in stops}
    try:
        yield
    finally:
        give_up.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def showing_hangs(app: ToyApp) -> Iterator[None]:
    """The app covers standard error, so warnings of a step that hangs go to its own log."""

    class ToApp(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            app.mirror.warn(record.getMessage())

    logger, handler = logging.getLogger(hangs.__name__), ToApp()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def play_in_terminal(controller: MatchController, twin: Twin) -> None:
    """Play until the match stops or the player quits. Call it on the main thread."""
    twin.speaker.aloud = SystemSpeaker()
    app = ToyApp(controller.toy, twin, controller.record.game.title)
    controller.observers.append(app.mirror)
    run_with_app(app, controller.run, controller.stop)


def run_with_app(app: ToyApp, run: Callable[[], None], stop: Callable[[], None]) -> None:
    """Show the toy while `run` runs on another thread. Whichever ends first ends the other."""

    def run_then_end() -> None:
        try:
            run()
        finally:
            app.end()

    thread = LoopThread("match", run_then_end, stop)

    async def start_match(pilot: object) -> None:
        thread.start()

    def on_signal() -> None:
        stop()
        if thread.ident:  # A thread that hangs would never end the app.
            app.end()

    try:
        with stop_on_signals(on_signal), showing_hangs(app):
            app.run(auto_pilot=start_match)  # called once the toy is drawn
    finally:
        thread.stop("The game", STOP_TIMEOUT_S)
    for warning in app.mirror.warnings:
        console.warning(plain(warning))
    if app.mirror.result:
        print(app.mirror.result)
    thread.raise_failure()
    if app.return_code:
        raise TablewireError("The terminal could not draw the toy. Go on with --resume.")


def boot_in_terminal(
    unit: Unit, twin: Twin, make_home: Callable[[list[MatchObserver]], Home]
) -> Home:
    """Until it is switched off or the player quits. Call it on the main thread."""
    twin.speaker.aloud = SystemSpeaker()
    with open_unit(unit, sim=twin, calibrated=False).toy as toy:
        app = ToyApp(toy, twin, unit.name)
        toy.loop.run(lambda: bool(app.mirror.snapshots))
    home = make_home([app.mirror])

    def on_open(opened: Toy) -> None:
        nonlocal toy
        toy = opened
        app.move_to(toy)

    home.on_open = on_open

    def run() -> None:
        with suppress(KeyboardInterrupt):
            home.run()

    try:
        run_with_app(app, run, home.stop)
    finally:
        toy.close()  # The menu's thread has not done so if it hangs.
    return home
