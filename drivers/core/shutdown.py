"""Closes a toy's parts so that one that fails or hangs cannot block the others."""

import logging
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from tablewire.drivers.core.diagnostics.hangs import plugin_place_on
from tablewire.drivers.core.diagnostics.plugin_errors import exit_as_error

CLOSE_TIMEOUT_S = 2.0
_PACKAGE = Path(__file__).parents[2]

Step = tuple[str, Callable[[], object]]  # what is closed, and how


def run_each(steps: Iterable[Step]) -> None:
    """Run the steps in order, and then raise the first error, if there was one.

    They run on another thread. A step that hangs keeps that thread, and the rest get a new one.
    """
    pending, errors = deque(steps), list[BaseException]()
    while pending:
        _Closer(pending, errors).finish()
    if errors:
        raise errors[0]


def join_or_report(thread: threading.Thread, what: str, timeout_s: float = 0) -> None:
    """Wait for a daemon thread that was asked to stop, but not for ever.

    A `timeout_s` longer than `CLOSE_TIMEOUT_S` is for our own work, not for a plug-in's.
    """
    thread.join(CLOSE_TIMEOUT_S)
    if timeout_s > CLOSE_TIMEOUT_S and not plugin_place_on(thread.ident or 0):
        thread.join(timeout_s - CLOSE_TIMEOUT_S)
    if thread.is_alive():
        _report_hang(thread, what)


class _Closer(threading.Thread):
    def __init__(self, pending: deque[Step], errors: list[BaseException]) -> None:
        super().__init__(name="closing", daemon=True)
        self._pending = pending
        self._errors = errors
        self._current = ""
        self._abandoned = False
        self._done = threading.Event()

    def run(self) -> None:
        while self._pending and not self._abandoned:
            self._current, close = self._pending.popleft()
            try:
                close()
            except SystemExit as request:
                self._errors.append(exit_as_error(request))
            except BaseException as error:
                self._errors.append(error)
        self._done.set()

    def finish(self) -> None:
        try:
            self.start()
        except RuntimeError:  # From Python 3.12, no thread starts while the interpreter exits.
            self.run()
        while not self._done.is_set():
            left = len(self._pending)
            try:
                self._done.wait(CLOSE_TIMEOUT_S)
            except BaseException as error:  # A second Ctrl-C must not leave a pin driven.
                self._errors.append(error)
                continue
            if not self._done.is_set() and len(self._pending) == left:
                self._abandoned = True
                _report_hang(self, f"Closing {self._current}")
                return
        if self.ident:
            self.join()


def _report_hang(thread: threading.Thread, what: str) -> None:
    frame = sys._current_frames().get(thread.ident or 0)
    stack = traceback.extract_stack(frame) if frame else []
    libraries = _PACKAGE, Path(threading.__file__).parent
    own = [it for it in stack if not any(map(Path(it.filename).is_relative_to, libraries))]
    place = "".join(f" at {it.filename}, line {it.lineno}" for it in (own or stack)[-1:])
    logging.getLogger(__name__).warning(
        "%s hangs%s, so the toy closes without it. A part's code must not wait.", what, place
    )
