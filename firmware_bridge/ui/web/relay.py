"""The server's end of the link: every open page, and the bounded queues to and from it."""

import asyncio
import itertools
import json
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from aiohttp import WSCloseCode, WSMsgType, web

from tablewire.firmware_bridge.ui.web.feed import Message

MAX_MESSAGE_BYTES = 4096
MESSAGES_PER_SECOND = 200
JOINS_PER_SECOND = 20  # for each topic, since a join makes its feed send everything
MAX_PAGES, MAX_SEAT_PAGES = 32, 8  # for each topic, so that no seat can shut another out
MAX_WAITING_BYTES = 256 * 1024
MAX_QUEUED_TO_TOY = 1024
NO_SUCH_PAGE = 4404  # link.js knows this code
_BURST_S = 2  # a wireless network delivers in bursts what a page sent evenly
_HEARTBEAT_S = 20
_SHUTDOWN_TIMEOUT_S = 1


class TokenBucket:
    """A rate limiter that allows bursts of `_BURST_S` seconds' worth."""

    def __init__(self, rate_per_s: int) -> None:
        self._rate_per_s = rate_per_s
        self._tokens = self._capacity = float(rate_per_s * _BURST_S)
        self._updated_s = time.monotonic()

    def consume(self) -> bool:
        now_s = time.monotonic()
        self._tokens = min(
            self._capacity, self._tokens + (now_s - self._updated_s) * self._rate_per_s
        )
        self._updated_s = now_s
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True


class Client:
    """One open page. If it reads too slowly, what waits is dropped and it joins afresh."""

    def __init__(self, topic: str, socket: web.WebSocketResponse, join: Callable[[], None]) -> None:
        self.topic = topic
        self._socket = socket
        self._join = join
        self._waiting: deque[str] = deque()
        self._waiting_bytes = 0
        self._behind = True  # a new page lacks everything
        self._refused = False
        self._work = asyncio.Event()

    def put(self, text: str) -> None:
        if self._waiting_bytes > MAX_WAITING_BYTES:
            self.fall_behind()
        elif not self._behind:
            self._waiting.append(text)
            self._waiting_bytes += len(text)
            self._work.set()

    def fall_behind(self) -> None:
        self._waiting.clear()
        self._waiting_bytes, self._behind = 0, True
        self._work.set()

    def refuse(self) -> None:
        self._refused = True
        self._work.set()

    async def write(self) -> None:
        with suppress(ConnectionError):
            while not self._refused:
                if self._behind:
                    self._behind = False
                    self._join()
                elif self._waiting:
                    text = self._waiting.popleft()
                    self._waiting_bytes -= len(text)
                    await self._socket.send_str(text)
                else:
                    self._work.clear()
                    await self._work.wait()
            await self._socket.close(code=NO_SUCH_PAGE)


class Relay:
    def __init__(self) -> None:
        self.to_toy: SimpleQueue[Message] = SimpleQueue()
        self._topic_buckets = defaultdict[str, TokenBucket](
            lambda: TokenBucket(2 * MESSAGES_PER_SECOND)
        )
        self._clients: dict[int, Client] = {}
        self._numbers = itertools.count()
        self._joins = defaultdict[str, TokenBucket](lambda: TokenBucket(JOINS_PER_SECOND))

    def from_toy(self, message: Message) -> None:
        if message["type"] == "lost":
            for client in self._clients.values():
                client.fall_behind()
            return
        page, topic = message.get("page"), message.get("topic")
        text = json.dumps(message.get("message"), separators=(",", ":"))
        for number, client in self._clients.items():
            if number == page and message["type"] == "refuse":
                client.refuse()
            elif number == page or client.topic == topic:
                client.put(text)

    async def serve_page(self, request: web.Request, topic: str) -> web.WebSocketResponse:
        """Pass a page's messages both ways until it goes."""
        limit = MAX_SEAT_PAGES if topic.startswith("seat/") else MAX_PAGES
        if sum(client.topic == topic for client in self._clients.values()) >= limit:
            raise web.HTTPServiceUnavailable(text=f"This page is open {limit} times. Close one.")
        if not self._joins[topic].consume():
            raise web.HTTPTooManyRequests(text="This page is opened too often. Wait a second.")
        socket = web.WebSocketResponse(
            timeout=_SHUTDOWN_TIMEOUT_S,
            heartbeat=_HEARTBEAT_S,
            compress=False,
            max_msg_size=MAX_MESSAGE_BYTES + 1,  # aiohttp refuses a message of this very size
        )
        number = next(self._numbers)
        joining = {"type": "join", "page": number, "topic": topic}
        client = self._clients[number] = Client(topic, socket, lambda: self.to_toy.put(joining))
        try:
            await socket.prepare(request)
            writing = asyncio.create_task(client.write())
            try:
                await asyncio.sleep(0)  # the page joins before anything that it says is passed on
                code = await self._read(socket, number, topic)
                await socket.close(code=code, drain=False)
            finally:
                writing.cancel()
        finally:
            del self._clients[number]
            self.to_toy.put({"type": "leave", "page": number})
        return socket

    async def _read(self, socket: web.WebSocketResponse, number: int, topic: str) -> WSCloseCode:
        bucket = TokenBucket(MESSAGES_PER_SECOND)
        async for frame in socket:
            if not bucket.consume():
                return WSCloseCode.POLICY_VIOLATION
            message = _parse(frame.data) if frame.type is WSMsgType.TEXT else None
            if message is None:
                return WSCloseCode.UNSUPPORTED_DATA
            # More pages get a topic no more of the toy's time. Waiting pushes back through TCP.
            while (
                self.to_toy.qsize() >= MAX_QUEUED_TO_TOY or not self._topic_buckets[topic].consume()
            ):
                await asyncio.sleep(1 / MESSAGES_PER_SECOND)
            self.to_toy.put({"type": "message", "page": number, "message": message})
        return WSCloseCode.OK


def _parse(text: str) -> Message | None:
    """Accept only what JSON.stringify makes: no NaN, no infinity and no lone surrogate."""
    try:
        message = json.loads(text)
        json.dumps(message, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    if isinstance(message, dict) and isinstance(message.get("type"), str) and _shallow(message):
        return message
    return None


def _shallow(value: object, levels: int = 8) -> bool:
    """What only just parses here could be too deep at the link's other end."""
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return True
    return levels > 0 and all(_shallow(each, levels - 1) for each in value)
