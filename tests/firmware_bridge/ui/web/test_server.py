"""The guards, on a server of our own on loopback, with the test in the place of the toy."""

import asyncio
import functools
import json
import socket
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp import WSCloseCode

from support.pages import UPGRADE
from tablewire.firmware_bridge.ui.web import relay, server
from tablewire.firmware_bridge.ui.web.site import Site, listen

TOPICS = "bench", "table", "seat/0", "seat/1"


def story(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 120))

    return run


class Served:
    def __init__(self, site, client):
        self.site, self.client = site, client
        self.relay = relay.Relay()
        self._heard = []

    @property
    def heard(self):
        while not self.relay.to_toy.empty():
            self._heard.append(self.relay.to_toy.get())
        return self._heard

    def url(self, path):
        return f"http://127.0.0.1:{self.site.port}/{path}"

    def of_type(self, kind):
        return [message for message in self.heard if message["type"] == kind]

    async def until_heard(self, kind, count=1):
        while len(self.of_type(kind)) < count:
            await asyncio.sleep(0.005)
        return self.of_type(kind)[-1]

    async def open(self, topic):
        joined = len(self.of_type("join"))
        page = await self.client.ws_connect(self.site.url(topic))
        await self.until_heard("join", joined + 1)
        return page

    async def statuses(self, url, **headers):
        """Of the page, and of its socket."""
        async with self.client.get(url, headers=headers) as response:
            try:
                await (await self.client.ws_connect(url, headers=headers)).close()
            except aiohttp.WSServerHandshakeError as refusal:
                return response.status, refusal.status
            return response.status, 101


@asynccontextmanager
async def serving(networked=False):
    with listen("127.0.0.1", 0) as listener:
        site = Site("127.0.0.1", listener.getsockname()[1], networked, b"secret")
        async with aiohttp.ClientSession() as client:
            served = Served(site, client)
            running = asyncio.create_task(server.Server(site, served.relay).run(listener))
            yield served
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running


OPEN, SHUT = (200, 101), (403, 403)


@story
async def test_on_loopback_only_seats_need_a_token():
    async with serving() as served:
        paths = "", "table", "seat/0"
        assert [await served.statuses(served.url(path)) for path in paths] == [OPEN, OPEN, SHUT]
        assert await served.statuses(served.site.url("seat/0")) == OPEN


@pytest.mark.parametrize("topic", TOPICS)
@story
async def test_on_a_network_a_page_opens_to_its_own_token_alone(topic):
    async with serving(networked=True) as served:
        bare, own = served.site.url(topic).split("?token=")
        others = [served.site.token(each) for each in TOPICS if each != topic]
        assert await served.statuses(bare) == SHUT
        for token in *others, "", own[:-1], own + "x", "é", "%ff":
            assert await served.statuses(f"{bare}?token={token}") == SHUT
        assert not served.heard
        assert await served.statuses(f"{bare}?token={own}") == OPEN
        assert (await served.until_heard("join"))["topic"] == topic


@pytest.mark.parametrize("networked", [False, True])
@story
async def test_another_sites_name_is_refused_as_host_and_as_origin(networked):
    async with serving(networked) as served:
        url, port = served.site.url("bench"), served.site.port
        for name in "other.example", "localhost.other.example", "127.0.0.1.other.example":
            rebound = {"Host": f"{name}:{port}", "Origin": f"http://{name}:{port}"}
            assert await served.statuses(url, **rebound) == SHUT
        for origin in "http://other.example", "null", f"http://127.0.0.1:{port + 1}":
            assert await served.statuses(url, Origin=origin) == SHUT
        assert not served.heard
        ours = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
        assert await served.statuses(url, **ours) == OPEN


@story
async def test_only_scripts_and_styles_are_static_and_every_answer_has_the_headers():
    async with serving() as served:
        wanted = {"static/link.js": 200, "seat/0": 403, "static/seat.html": 404}
        for path, status in (wanted | {"static/..%2Fsecret.py": 404, "seat/00": 404}).items():
            async with served.client.get(served.url(path)) as response:
                assert response.status == status
                assert response.headers["Referrer-Policy"] == "no-referrer"
                assert response.headers["X-Content-Type-Options"] == "nosniff"
                assert "default-src 'self'" in response.headers["Content-Security-Policy"]
                assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@story
async def test_no_token_is_logged_even_from_a_malformed_request(caplog):
    caplog.set_level("DEBUG")
    async with serving() as served:
        token = served.site.token("seat/0")
        await served.statuses(served.site.url("seat/0"))
        reader, writer = await asyncio.open_connection("127.0.0.1", served.site.port)
        writer.write(f"GET /seat/0?token={token} \x01 HTTP/9\r\n\r\n".encode())
        assert b" 400 " in await reader.readline()
        writer.close()
    assert token not in caplog.text


@story
async def test_a_seat_hears_its_own_topic_alone_and_cannot_speak_for_another():
    async with serving() as served:
        first, second = await served.open("seat/0"), await served.open("seat/1")
        for topic in TOPICS:
            served.relay.from_toy({"type": "send", "topic": topic, "message": {"for": topic}})
        assert await second.receive_json() == {"for": "seat/1"}
        assert await first.receive_json() == {"for": "seat/0"}
        claim = {"type": "join", "topic": "bench", "page": 0}
        await second.send_json(claim)
        assert await served.until_heard("message") == {
            "type": "message",
            "page": 1,
            "message": claim,
        }


@story
async def test_a_message_may_have_4096_bytes_and_no_more():
    async with serving() as served:
        page = await served.open("bench")
        for size in 4096, 4097:
            await page.send_str('{"type": "x"}'.ljust(size))
        assert (await page.receive()).data == WSCloseCode.MESSAGE_TOO_BIG
        assert len(served.of_type("message")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "hello",
        "[]",
        '{"type": 1}',
        '{"type": "x", "x": NaN}',
        '{"type": "x", "x": 1e999}',
        '{"type": "x", "x": "\\ud800"}',
        pytest.param('{"type": "x", "x": ' + "[" * 500 + "]" * 500 + "}", id="deep"),
    ],
)
@story
async def test_what_is_no_message_never_reaches_the_toy(text):
    async with serving() as served:
        page = await served.open("bench")
        await page.send_str(text)
        assert (await page.receive()).data == WSCloseCode.UNSUPPORTED_DATA
        await served.until_heard("leave")
        assert not served.of_type("message")


@story
async def test_a_page_that_sends_too_fast_is_closed_and_others_stay():
    async with serving() as served:
        hasty, calm = await served.open("bench"), await served.open("bench")
        for _ in range(1500):
            await hasty.send_json({"type": "x"})
        await hasty.receive()
        assert (await served.until_heard("leave"))["page"] == 0
        passed = len(served.of_type("message"))
        assert 400 <= passed < 1500
        await calm.send_json({"type": "x"})
        assert (await served.until_heard("message", passed + 1))["page"] == 1


@story
async def test_while_the_toy_takes_nothing_pages_wait_and_lose_nothing(monkeypatch):
    monkeypatch.setattr(relay, "MAX_QUEUED_TO_TOY", 10)
    async with serving() as served:
        page = await served.open("bench")
        for n in range(50):
            await page.send_json({"type": "x", "n": n})
        while served.relay.to_toy.empty():
            await asyncio.sleep(0.005)
        assert served.relay.to_toy.qsize() <= 10
        await served.until_heard("message", 50)
        assert [each["message"]["n"] for each in served.of_type("message")] == [*range(50)]


@story
async def test_more_pages_get_a_seat_no_more_messages_through(monkeypatch):
    monkeypatch.setattr(relay, "time", SimpleNamespace(monotonic=lambda: 0))
    async with serving() as served:
        other, *pages = [await served.open(f"seat/{seat}") for seat in (1, 0, 0, 0)]
        for page in pages * 300:
            await page.send_json({"type": "x"})
        await served.until_heard("message", 800)
        await other.send_json({"type": "x"})
        assert (await served.until_heard("message", 801))["page"] == 0
        relay.time.monotonic = lambda: 1
        await served.until_heard("message", 901)


@story
async def test_a_seat_with_too_many_pages_shuts_no_other_seat_out():
    async with serving() as served:
        pages = [await served.open("seat/0") for _ in range(relay.MAX_SEAT_PAGES)]
        assert await served.statuses(served.site.url("seat/0")) == (200, 503)
        assert await served.statuses(served.site.url("seat/1")) == OPEN
        await pages[0].close()
        await served.until_heard("leave", 2)
        assert await served.statuses(served.site.url("seat/0")) == OPEN


@story
async def test_a_page_that_reconnects_in_a_loop_is_held_back(monkeypatch):
    monkeypatch.setattr(relay, "JOINS_PER_SECOND", 1)
    monkeypatch.setattr(relay, "time", SimpleNamespace(monotonic=lambda: 0))
    async with serving() as served:
        answers = [await served.statuses(served.site.url("table")) for _ in range(8)]
        assert answers[0] == OPEN and (200, 429) in answers


@story
async def test_silent_connections_are_limited_and_dropped_while_pages_stay(monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS_EACH", 2)
    monkeypatch.setattr(server, "REQUEST_S", 10)
    async with serving() as served:
        page = await served.open("bench")
        silent, extra = [await asyncio.open_connection("127.0.0.1", served.site.port) for _ in "ab"]
        assert await extra[0].read() == b"" and not silent[0].at_eof()
        loop = asyncio.get_running_loop()
        monkeypatch.setattr(loop, "time", lambda now=loop.time: now() + server.REQUEST_S)
        assert await silent[0].read() == b""
        await page.send_json({"type": "x"})
        await served.until_heard("message")
        await served.open("bench")
        for _, writer in silent, extra:
            writer.close()


@story
async def test_a_stalled_page_holds_up_no_other_and_joins_afresh_when_it_wakes():
    async with serving() as served:
        with socket.create_connection(("127.0.0.1", served.site.port)) as stalled:
            stalled.sendall(UPGRADE)
            await served.until_heard("join")
            lively = await served.open("bench")
            for n in range(400):
                message = {"n": n, "filler": "x" * 50_000}
                served.relay.from_toy({"type": "send", "topic": "bench", "message": message})
                assert json.loads(await lively.receive_str())["n"] == n
            assert len(served.of_type("join")) == 2
            stalled.setblocking(False)
            late_bytes = 0
            while len(served.of_type("join")) < 3:
                with suppress(BlockingIOError):
                    late_bytes += len(stalled.recv(1 << 20))
                await asyncio.sleep(0)
            assert served.of_type("join")[-1]["page"] == 0
            assert late_bytes < 200 * 50_000


@story
async def test_a_page_that_answers_no_ping_leaves(monkeypatch):
    monkeypatch.setattr(relay, "_HEARTBEAT_S", 0.1)
    async with serving() as served:
        with socket.create_connection(("127.0.0.1", served.site.port)) as dead:
            dead.sendall(UPGRADE)
            assert (await served.until_heard("leave"))["page"] == 0


@story
async def test_all_pages_join_afresh_when_the_toy_had_to_drop_messages():
    async with serving() as served:
        pages = [await served.open(topic) for topic in TOPICS]
        served.relay.from_toy({"type": "lost", "count": 1})
        await served.until_heard("join", 2 * len(pages))
        assert served.heard[: len(pages)] == served.heard[len(pages) :]
