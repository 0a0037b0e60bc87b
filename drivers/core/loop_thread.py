"""A loop on a thread of its own."""

import threading
from collections.abc import Callable
from typing import Self

from tablewire.drivers.core import shutdown
from tablewire.drivers.core.diagnostics.plugin_errors import exit_as_error
from tablewire.drivers.core.loop import Loop

OnFailure = Callable[[Exception], None]


class LoopThread(threading.Thread):
    """Calls `run`, which returns once `ask_to_stop` was called, and keeps what it raises.

    `on_failure` gets an error at once, on the thread.
    """

    def __init__(
        self,
        name: str,
        run: Callable[[], None],
        ask_to_stop: Callable[[], None],
        on_failure: OnFailure = lambda error: None,
    ) -> None:
        super().__init__(name=name, daemon=True)
        self.ask_to_stop = ask_to_stop
        self.failure: BaseException | None = None
        self._run = run
        self._on_failure = on_failure

    @classmethod
    def started(cls, name: str, loop: Loop, on_failure: OnFailure) -> Self:
        """For a bare loop. It stops after the step under way, and `sys.exit()` is an error."""
        stopping = threading.Event()

        def ask_to_stop() -> None:
            stopping.set()
            loop.clock.wake()

        def run() -> None:
            try:
                loop.run(stopping.is_set)
            except SystemExit as request:
                raise exit_as_error(request) from None

        thread = cls(name, run, ask_to_stop, on_failure)
        thread.start()
        return thread

    def run(self) -> None:
        try:
            self._run()
        except BaseException as failure:
            self.fail(failure)

    def fail(self, failure: BaseException) -> None:
        """From any thread. The first failure is the one that is kept."""
        self.failure = self.failure or failure
        if isinstance(failure, Exception):
            self._on_failure(failure)

    def raise_failure(self) -> None:
        if self.failure:
            raise self.failure

    def stop(self, what: str, timeout_s: float = 0) -> None:
        """Wait for it to end, but not for ever. A warning names it as `what` if it hangs."""
        self.ask_to_stop()
        if self.ident and self is not threading.current_thread():
            shutdown.join_or_report(self, what, timeout_s)
