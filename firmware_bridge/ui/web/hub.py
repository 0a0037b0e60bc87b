"""The toy's end of the link to a server: pages come in to their feeds, and messages go out.

The server sends `join`, `leave` and `message`, and gets `send`, `refuse` and the outbox's `lost`.
"""

import itertools
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tablewire.errors import InputError
from tablewire.firmware_bridge.runtime.ipc import messages
from tablewire.firmware_bridge.runtime.ipc.outbox import Outbox
from tablewire.firmware_bridge.ui.web.feed import Feed, Message, Page
from tablewire.firmware_bridge.util.log import console
from tablewire.firmware_bridge.util.plugins import place_of

_MAX_FROM_SERVER_BYTES = 64 * 1024  # a page's 4 KB, with every character escaped


class PageHub:
    def __init__(self) -> None:
        self.feeds: list[Feed] = []
        self._links: tuple[_Link, ...] = ()
        self._numbers = itertools.count()
        self._lock = threading.Lock()  # feeds need not know that links can be several

    def send(self, to: str | Page, message: Message) -> None:
        """From any thread. It only queues: a topic's message once, however many pages show it."""
        for link in self._links:
            for number, page in link.pages.copy().items():
                if to == page:
                    link.outbox.put({"type": "send", "page": number, "message": message})
                elif to == page.topic:
                    link.outbox.put({"type": "send", "topic": to, "message": message})
                    break

    def serve(self, connection: Any) -> None:
        """Until the server at the other end is gone. Its pages then leave."""
        link = _Link(connection)
        with self._lock:
            self._links += (link,)
        try:
            with suppress(OSError, EOFError, InputError):
                while True:
                    message = messages.decode(connection.recv_bytes(_MAX_FROM_SERVER_BYTES))
                    with self._lock:
                        self._handle_message(link, message)
        finally:
            with self._lock:
                self._links = tuple(each for each in self._links if each is not link)
                for page in link.pages.values():
                    self._notify_feeds(page, lambda feed, page: feed.leave(page))
            link.close()

    def _handle_message(self, link: "_Link", message: Message) -> None:
        match message:
            case {"type": "join", "page": int(number), "topic": str(topic)}:
                if not any(feed.serves(topic) for feed in self.feeds):
                    link.outbox.put({"type": "refuse", "page": number})
                    return
                page = link.pages.setdefault(number, Page(topic, next(self._numbers)))
                self._notify_feeds(page, lambda feed, page: feed.join(page))
            case {"type": "leave", "page": int(number)} if number in link.pages:
                self._notify_feeds(link.pages.pop(number), lambda feed, page: feed.leave(page))
            case {"type": "message", "page": int(number), "message": dict(sent)}:
                if number in link.pages:
                    self._notify_feeds(
                        link.pages[number], lambda feed, page: feed.handle_message(page, sent)
                    )

    def _notify_feeds(self, page: Page, call: Callable[[Feed, Page], None]) -> None:
        for feed in self.feeds:
            if feed.serves(page.topic):
                try:
                    call(feed, page)
                except Exception as error:
                    _report(error)


class _Link:
    """One server, and a thread that writes to it."""

    def __init__(self, connection: Any) -> None:
        self.outbox = Outbox()
        self.pages: dict[int, Page] = {}  # by the server's numbers
        self._writer = threading.Thread(
            target=self._write, args=(connection,), name="pages out", daemon=True
        )
        self._writer.start()

    def close(self) -> None:
        self.outbox.close()
        self._writer.join(1)

    def _write(self, connection: Any) -> None:
        with suppress(OSError, EOFError):
            while message := self.outbox.take():
                try:
                    connection.send_bytes(messages.encode(message))
                except (TypeError, ValueError, RuntimeError) as error:
                    _report(error)


def _report(error: Exception) -> None:
    console.error("A page was not served. %s: %r. Reload it.", place_of(error), error)
