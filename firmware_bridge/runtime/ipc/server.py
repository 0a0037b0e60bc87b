"""The owner's end of the channel. Its threads sleep until there is something to do."""

import os
import socket
import stat
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tablewire.drivers.core.events import FAULT_EVENTS, ActiveFaults, Event
from tablewire.errors import InputError
from tablewire.firmware_bridge.runtime.ipc import messages
from tablewire.firmware_bridge.runtime.ipc.lock import this_user
from tablewire.firmware_bridge.runtime.ipc.messages import Message
from tablewire.firmware_bridge.runtime.ipc.outbox import Outbox

if sys.platform == "win32":
    from multiprocessing.connection import Listener
else:

    class Listener:
        def __init__(self, address: str, backlog: int) -> None:
            self._path = Path(address)
            self._socket = socket.socket(socket.AF_UNIX)
            try:
                self._socket.bind(address)
                self._socket.listen(backlog)
            except OSError:
                self._socket.close()
                raise
            self._socket.setblocking(True)  # whatever default timeout the program has set

        def accept(self) -> Any:
            client = self._socket.accept()[0]
            client.setblocking(True)
            from multiprocessing.connection import Connection  # noqa: PLC0415

            return Connection(client.detach())

        def close(self) -> None:
            self._socket.close()
            self._path.unlink(missing_ok=True)


MAX_CLIENTS = 16
GROUP_MAY_ATTACH = "TABLEWIRE_GROUP_MAY_ATTACH"  # set for the services, which nobody logs in as
_SHUTDOWN_TIMEOUT_S = 1.0  # for all clients together, to take their last messages
_KEPT = dict, *FAULT_EVENTS  # a scene or a fault, which a later client gets too

Answer = Callable[[str], None]  # takes the reason for a refusal, or "" for done
Command = Callable[[Message, Answer], None]


class Channel:
    """Each of `commands` runs on its client's thread, and must be answered once, from any."""

    def __init__(self, unit_name: str, now_us: Callable[[], int]) -> None:
        self.commands: dict[str, Command] = {}
        self.serve_pages: Callable[[Any], None] = lambda connection: None
        self._unit_name = unit_name
        self._now_us = now_us
        self._address = messages.address(this_user())
        self._lock = threading.Lock()  # never held across I/O
        self._peers: list[_Peer] = []
        self._faults = ActiveFaults()  # under the lock, so a new client gets each just once
        self._scene: Message | None = None
        self._accepting: threading.Thread | None = None
        self._closing = False

    def serve(self) -> None:
        if sys.platform != "win32":
            _prepare_socket_folder(Path(self._address))
        listener = Listener(self._address, backlog=MAX_CLIENTS)
        if sys.platform != "win32" and os.environ.get(GROUP_MAY_ATTACH):
            Path(self._address).chmod(0o660)
            Path(self._address).parent.chmod(0o710)
        self._accepting = _start(lambda: self._accept(listener))

    def publish(self, item: Event | Message) -> None:
        """Send an event or a scene. It only queues, so the sensing loop may call it."""
        if not self._peers and not isinstance(item, _KEPT):
            return
        with self._lock:
            self._faults.apply(item)
            if isinstance(item, dict):
                self._scene = item
            for peer in self._peers:
                peer.outbox.put(item)

    def on_stop(self, stop: Callable[[], None]) -> None:
        """Let clients end the owner, with a call that is safe from any thread."""

        def command(message: Message, answer: Answer) -> None:
            answer("")
            stop()

        self.commands["stop"] = command

    def close(self) -> None:
        self._closing = True
        if self._accepting:
            from multiprocessing.connection import Client  # noqa: PLC0415

            with suppress(OSError):
                Client(self._address).close()  # nothing else portably ends an accept()
            self._accepting.join(1)  # if it is late, it removes the next owner's socket
        peers, until_s = list(self._peers), time.monotonic() + _SHUTDOWN_TIMEOUT_S
        for peer in peers:
            peer.outbox.close()
        for peer in peers:
            peer.end(until_s)

    def _accept(self, listener: Listener) -> None:
        with suppress(OSError), closing(listener):
            while not self._closing:
                with suppress(ConnectionError):
                    self._add_client(listener.accept())

    def _add_client(self, connection: Any) -> None:
        if self._closing or len(self._peers) >= MAX_CLIENTS:
            connection.close()
            return
        peer = _Peer(connection, self, self._forget)
        with self._lock:
            peer.greeting = {"type": "hello", "unit": self._unit_name, "t_us": self._now_us()}
            for item in filter(None, [*self._faults.values(), self._scene]):
                peer.outbox.put(item)
            self._peers.append(peer)
        peer.start()

    def _forget(self, peer: "_Peer") -> None:
        with self._lock:
            self._peers.remove(peer)


class _Peer:
    """One client: a thread that reads its commands, and one that writes to it."""

    def __init__(
        self, connection: Any, channel: Channel, forget: Callable[["_Peer"], None]
    ) -> None:
        self.outbox = Outbox()
        self.greeting: Message = {}
        self._connection = connection
        self._channel = channel
        self._commands = channel.commands
        self._forget = forget
        self._answered = threading.Semaphore(0)
        self._ending = threading.Lock()
        self._over = False

    def start(self) -> None:
        self._reader = _start(self._read)

    def end(self, until_s: float) -> None:
        self._reader.join(max(0, until_s - time.monotonic()))
        self._hang_up()
        self._reader.join(1)

    def _read(self) -> None:
        writer = None
        with suppress(OSError, EOFError):
            # Windows lets every user read a pipe, but only its owner write: so clients speak first.
            first = self._receive()
            self._connection.send_bytes(messages.encode(self.greeting))
            if first == messages.encode({"type": "pages"}):
                self.outbox.close()
                self._channel.serve_pages(self._connection)
            else:
                writer = _start(self._write)
                self._take_commands()
        self._hang_up()
        if writer:
            writer.join()
        with self._ending:
            self._connection.close()
        self._forget(self)

    def _take_commands(self) -> None:
        while not self._over:
            self._dispatch(self._receive())
            self._answered.acquire()  # one at a time, so that no client can flood the match

    def _receive(self) -> bytes:
        data: bytes = self._connection.recv_bytes(messages.MAX_TO_OWNER_BYTES)
        return data

    def _dispatch(self, data: bytes) -> None:
        try:
            message = messages.decode(data)
        except InputError as error:
            self._answer(str(error))
            return
        if command := self._commands.get(message["type"]):
            command(message, self._answer)
        else:
            self._answer(f"The toy's owner takes only: {', '.join(self._commands) or 'nothing'}.")

    def _answer(self, refusal: str) -> None:
        self.outbox.put({"type": "answer", "ok": not refusal, "text": refusal})
        self._answered.release()

    def _write(self) -> None:
        with suppress(OSError, EOFError):
            while message := self.outbox.take():
                data = messages.encode(message)
                if len(data) > messages.MAX_FROM_OWNER_BYTES:
                    data = messages.encode({"type": "lost", "count": 1})
                self._connection.send_bytes(data)
        self._hang_up()

    def _hang_up(self) -> None:
        """Free both threads from whatever they wait for."""
        self._over = True
        self.outbox.close()
        self._answered.release()
        with self._ending, suppress(OSError):
            if sys.platform == "win32":
                self._connection.close()
            else:
                with socket.socket(fileno=os.dup(self._connection.fileno())) as same:
                    same.shutdown(socket.SHUT_RDWR)


def _start(run: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=run, name="channel", daemon=True)
    thread.start()
    return thread


def _prepare_socket_folder(path: Path) -> None:
    """The folder's mode is what keeps other users out. A killed owner leaves its socket in it."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    status = path.parent.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != this_user() or status.st_mode & 0o067:
        raise PermissionError(f"{path.parent} is not this user's private folder")
    path.parent.chmod(0o700)  # a service may have opened it to its group
    path.unlink(missing_ok=True)
