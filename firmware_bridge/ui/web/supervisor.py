"""Keeps a server running in a process of its own, where no page can slow the sensing."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from typing import Any, Self

from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.site import Site
from tablewire.firmware_bridge.util.log import console
from tablewire.firmware_bridge.util.processes import follow_parent

_MIN_BACKOFF_S, _MAX_BACKOFF_S = 0.1, 5
# Drawing the pages' scenes keeps the GIL. By default the sensing loop would wait 5 ms for it.
_SWITCH_INTERVAL_S = 0.0005
_NICENESS = 5  # each event wakes the server, which must not take the sensing loop's core


class ServerSupervisor:
    """The listener stays open here, so nothing can take the port between two servers.

    `connect` gives each server its link to the toy. Once it cannot, `ended` is set.
    """

    def __init__(
        self, listener: socket.socket, site: Site, connect: Callable[[], Any], restarts: bool = True
    ) -> None:
        self._restarts = restarts
        self.ended = threading.Event()
        self._listener = listener
        self._site = site
        self._connect = connect
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._supervise, name="supervisor", daemon=True)

    @property
    def pid(self) -> int | None:
        return self._server.pid

    def __enter__(self) -> Self:
        self._server = self._start()
        self._thread.start()
        self._switch_interval_s = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        return self

    def __exit__(self, *error: object) -> None:
        sys.setswitchinterval(self._switch_interval_s)
        with self._lock:
            self.ended.set()
            self._server.kill()  # it holds nothing that must be saved
        self._thread.join()

    def _start(self) -> BaseProcess:
        with closing(self._connect()) as link:
            server = get_context("spawn").Process(
                target=_serve, args=(self._listener, self._site, link), daemon=True
            )
            server.start()
        return server

    def _supervise(self) -> None:
        backoff_s = _MIN_BACKOFF_S
        with suppress(OSError):
            while True:
                began_s = time.monotonic()
                self._server.join()
                brief = time.monotonic() - began_s < _MAX_BACKOFF_S
                backoff_s = min(2 * backoff_s, _MAX_BACKOFF_S) if brief else _MIN_BACKOFF_S
                self.ended.wait(backoff_s)
                with self._lock:
                    if self.ended.is_set():
                        return
                    if not self._restarts:
                        console.warning("The pages' server ended. Run the command again.")
                        break
                    self._server = self._start()
                console.warning("The pages' server ended. Process %s replaces it.", self.pid)
        self.ended.set()


def pipe_to(hub: PageHub) -> Any:
    """A link to a hub in this process. It has no address, so any number of benches can run."""
    ours, theirs = get_context("spawn").Pipe()

    def serve() -> None:
        with ours:
            hub.serve(ours)

    threading.Thread(target=serve, name="pages in", daemon=True).start()
    return theirs


def _serve(listener: socket.socket, site: Site, link: Any) -> None:
    follow_parent()
    from tablewire.firmware_bridge.ui.web.server import serve  # noqa: PLC0415

    if sys.platform != "win32":
        os.nice(_NICENESS)
    serve(listener, site, link)
