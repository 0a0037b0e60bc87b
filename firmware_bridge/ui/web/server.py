"""The web server: its routes and its guards. It knows nothing of what pages and feeds say."""

import asyncio
import logging
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tablewire.firmware_bridge.runtime.ipc import messages
from tablewire.firmware_bridge.ui.web.relay import Relay
from tablewire.firmware_bridge.ui.web.site import Site
from tablewire.firmware_bridge.ui.web.widgets import widget_files

MAX_CONNECTIONS, MAX_CONNECTIONS_EACH = 200, 100  # macOS gives a process 256 files
REQUEST_S = 20  # for a connection to get its file, or to become a page's socket
_SEND_BUFFER_BYTES = 64 * 1024
_STATIC = Path(__file__).with_name("static")
# Windows takes these from its registry, where .js can be text/plain, which no browser runs.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Server:
    def __init__(self, site: Site, relay: Relay) -> None:
        self._site = site
        self._relay = relay
        files = *widget_files().values(), *_STATIC.iterdir()
        self._files = {path.name: path for path in files if path.suffix in _TYPES}
        self._peers: dict[asyncio.Transport, str] = {}
        self._pages: set[asyncio.Transport | None] = set()

    async def run(self, listener: socket.socket) -> None:
        app = web.Application(middlewares=[self._check_names])
        app.router.add_get(
            "/{topic:|table|station|repair|overview|seat/(?:0|[1-9][0-9]?)}", self._page
        )
        app.router.add_get("/static/{name}", self._file)
        app.router.add_get("/favicon.ico", _no_icon)
        app.on_response_prepare.append(_add_headers)
        # Neither an access log nor aiohttp's word on a malformed request: both would hold tokens.
        log = logging.getLogger(__name__)
        log.addFilter(_is_our_mistake)
        runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=0.1)
        await runner.setup()
        assert runner.server
        listener.setblocking(False)
        try:
            while True:
                with suppress(ConnectionError):
                    await self._accept(listener, runner.server)
        finally:
            await runner.cleanup()

    async def _accept(self, listener: socket.socket, server: web.Server) -> None:
        loop = asyncio.get_running_loop()
        connection, (peer, *_) = await loop.sock_accept(listener)
        self._peers = {each: at for each, at in self._peers.items() if _is_open(each)}
        peers = list(self._peers.values())
        if len(peers) >= MAX_CONNECTIONS or peers.count(peer) >= MAX_CONNECTIONS_EACH:
            connection.close()
            return
        # The system would hold megabytes for a slow page, which would then show the past.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        transport, _ = await loop.connect_accepted_socket(server, connection)
        self._peers[transport] = peer
        loop.call_later(REQUEST_S, self._drop_unless_page, transport)

    def _drop_unless_page(self, transport: asyncio.Transport) -> None:
        if transport not in self._pages and _is_open(transport):
            transport.abort()

    @web.middleware
    async def _check_names(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        if not self._site.accepts_host(host):
            raise web.HTTPForbidden(text="Use the address that `tablewire bench` printed.")
        if origin is not None and origin.lower() != f"http://{host}".lower():
            raise web.HTTPForbidden(text="Other sites' pages may not use this bench.")
        return await handler(request)

    async def _page(self, request: web.Request) -> web.StreamResponse:
        """A page and its socket have one address, and so one check."""
        topic = request.match_info["topic"] or "bench"
        if not self._site.admits(topic, request.query.get("token", "")):
            raise web.HTTPForbidden(
                text="This page needs its own token. Scan its QR code, or use the whole address "
                "that `tablewire bench` printed."
            )
        if request.headers.get("Upgrade", "").lower() != "websocket":
            return _respond(_STATIC / f"{topic.partition('/')[0]}.html", "text/html")
        transport = request.transport
        self._pages.add(transport)
        try:
            return await self._relay.serve_page(request, topic)
        finally:
            self._pages.discard(transport)
            if transport:  # a dead client never takes the last bytes
                asyncio.get_running_loop().call_later(1, self._drop_unless_page, transport)

    async def _file(self, request: web.Request) -> web.StreamResponse:
        if not (path := self._files.get(request.match_info["name"])):
            raise web.HTTPNotFound
        return _respond(path, _TYPES[path.suffix])


def _is_open(transport: asyncio.Transport) -> bool:
    return bool(transport.get_extra_info("socket").fileno() >= 0)


def _respond(path: Path, content_type: str) -> web.Response:
    response = web.Response(body=path.read_bytes(), content_type=content_type, charset="utf-8")
    response.force_close()
    return response


async def _no_icon(request: web.Request) -> web.Response:
    return web.Response(status=204)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.pop("Server", None)


def _is_our_mistake(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return error is not None and not isinstance(error, HttpProcessingError | ConnectionError)


def serve(listener: socket.socket, site: Site, link: Any) -> None:
    """Until the toy's end of the link is gone."""
    # On Windows the default loop would bind the listener to this process for good.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        loop, relay = runner.get_loop(), Relay()
        serving = loop.create_task(Server(site, relay).run(listener))

        def read() -> None:
            with suppress(OSError, EOFError):
                while True:
                    loop.call_soon_threadsafe(relay.from_toy, messages.decode(link.recv_bytes()))
            loop.call_soon_threadsafe(serving.cancel)

        def write() -> None:
            with suppress(OSError):
                while True:
                    link.send_bytes(messages.encode(relay.to_toy.get()))

        for work in read, write:
            threading.Thread(target=work, daemon=True).start()
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(serving)
