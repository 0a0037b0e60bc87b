"""From a click to changed pixels in Chromium, and from a contact to its event with 20 pages.

Watch Your Step is played on the twin, with a real journal.

- A click is timed from the pointer's time stamp on a tile, in headless Chromium without a GPU, to
  the end of the first frame in which the toy's screen differs. It includes the move's commit.
  There are 200 clicks.
- A contact is timed from the end of the bounce, on an expander at 400 kHz, to the binding's
  handler. The pages are sockets in another process: 13 of the bench, 6 of the table and seats, and
  one of the bench that never reads.
- Matches of 50 contacts with and without the pages take turns, in 20 pairs, so that a busy spell of
  the machine falls on both. A pair shares its bounces, and which goes first alternates. The target
  is for the difference between the 99th percentiles, and its interval comes from resampling pairs.
- CPU time is for each contact and all that follows it, in the toy's process. The server and the
  pages have processes of their own, which only compete for the cores.
"""

import asyncio
import operator
import socket
import tempfile
import time
from collections.abc import Iterable, Sequence
from multiprocessing import get_context
from pathlib import Path
from queue import SimpleQueue
from random import Random
from typing import Any, NamedTuple

from benchmarks._report import percentile, print_head, print_row, spread_ms
from benchmarks._support import support
from benchmarks._units import tile_unit
from benchmarks.latency import HANDOVER_US, Case, Feet, PatientFeet, Probe, furthest_without_winning
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.ui.web.bench_feed import BenchFeed
from tablewire.firmware_bridge.ui.web.feed import FeedContext
from tablewire.firmware_bridge.ui.web.hub import PageHub
from tablewire.firmware_bridge.ui.web.seat_feed import Seats
from tablewire.firmware_bridge.ui.web.site import Site, listen
from tablewire.firmware_bridge.ui.web.supervisor import ServerSupervisor, pipe_to
from tablewire.games.watch_your_step import WatchYourStep

STALLED = "a bench page that never reads"
PAGES = ["bench"] * 13 + ["table", "seat/0", "seat/1"] * 2 + [STALLED]
_PONG = b"\x8a\x80\0\0\0\0"  # keeps the server from dropping the stalled page as dead
_BETWEEN_S = 0.25
PAIRS, CONTACTS = 20, 50
TARGET_MS = 2
_RESAMPLES = 1000

# The time runs from the pointer's own stamp to the end of the first frame with other pixels.
_TIME_CLICKS = """() => {
    const screen = document.querySelector(".glass canvas");
    const pixels = () => screen.getContext("2d").getImageData(0, 0, 128, 64).data;
    addEventListener("pointerdown", (event) => {
        const before = pixels();
        window.took = new Promise((done) => {
            const tookUs = () => Math.round(1000 * (performance.now() - event.timeStamp));
            (function look() {
                const changed = pixels().some((value, at) => value !== before[at]);
                if (changed) setTimeout(() => done(tookUs()));
                else if (tookUs() > 3e6) done(null);
                else requestAnimationFrame(look);
            })();
        });
    }, true);
}"""


def _new_record(data_dir: Path) -> MatchRecord:
    return MatchRecord(Journal(data_dir), WatchYourStep(2), [HUMAN, HUMAN], seed=1)


def _saved_moves(data_dir: Path) -> list[str]:
    journal = Journal(data_dir)
    match_id = journal.unfinished(WatchYourStep.id)[0].match
    moves = [each["move"] for each in journal.entries(match_id) if each.get("seat") is not None]
    journal.close()
    return moves


def measure_clicks(clicks: int) -> bool:
    pages, moves, took_us = support("pages"), [], []
    with (
        pages.bench("watch-your-step", "--sim", "--seed", 1) as running,
        pages.chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(running.url)
        page.wait_for_selector(".glass canvas")
        page.evaluate(_TIME_CLICKS)
        match, seat = _new_record(running.data_dir).match, None
        for _ in range(clicks):
            time.sleep(_BETWEEN_S + HANDOVER_US / 1e6 * (match.asks[0].seat != seat))
            seat = match.asks[0].seat
            move, match = furthest_without_winning(match)
            moves.append(move)
            page.click(f'[data-part="tile{move}"] button', delay=60)
            if (each_us := page.evaluate("took")) is not None:
                took_us.append(each_us)
        saved = _saved_moves(running.data_dir)
    print_head("Clicks made / saved / shown", "Click to changed pixels")
    print_row(f"{clicks} / {len(saved)} / {len(took_us)}", spread_ms(took_us))
    return saved == moves and len(took_us) == clicks


def _open_pages(site: Site, topics: Sequence[str], parent: Any) -> None:
    """In a process of its own. It says when all are open, and at the end how many still are."""
    import aiohttp

    async def read(page: aiohttp.ClientWebSocketResponse) -> None:
        async for _ in page:
            pass

    async def run() -> None:
        async with aiohttp.ClientSession() as client:
            async with client.get(site.url("bench")):  # with no page, wait for the server too
                pass
            pages = [await client.ws_connect(site.url(it)) for it in topics if it != STALLED]
            for page in pages:
                await page.receive()
            readers = [asyncio.create_task(read(page)) for page in pages]
            parent.send(None)
            while not parent.poll():
                if stalls:
                    stalled.sendall(_PONG)
                await asyncio.sleep(0.5)
            parent.send(stalls + sum(not reader.done() for reader in readers))

    with socket.socket() as stalled:
        if stalls := STALLED in topics:
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            stalled.connect((site.host, site.port))
            stalled.sendall(support("pages").UPGRADE)
            stalled.recv(1)
        asyncio.run(run())


class Block(NamedTuple):
    """One match, with or without the pages."""

    right: bool  # every contact was sensed and saved, and every page stayed open
    latencies_us: list[int]
    loop_cpu_s: float
    process_cpu_s: float


def _cpu_s(loop: Loop) -> tuple[float, float]:
    """So far, of the loop's thread and of the process."""
    answer = SimpleQueue[float]()
    loop.post(lambda: answer.put(time.thread_time()))
    return answer.get(), time.process_time()


def play_block(topics: Sequence[str], seed: int, quick: bool, data_dir: Path) -> Block:
    unit, record = tile_unit(on_pi_pins=False, speed_khz=400), _new_record(data_dir)
    twin, hub = build_twin(unit, seed=seed, live=True), PageHub()
    toy = open_unit(unit, sim=twin, calibrated=False).toy
    kind, contacts = (PatientFeet, 3) if quick else (Feet, CONTACTS)
    feet = kind(twin, record.match, Case(""), contacts)
    with (
        listen("127.0.0.1", 0) as listener,
        open_match(toy, record, real_time=True, unsaved=False) as table,
    ):
        probe = Probe(table)  # the screen takes one observer, which must be the bench's feed
        site = Site.of(listener, "127.0.0.1", b"benchmark")
        rig = FeedContext(toy, twin, table, hub.send, lambda seat: site.url(f"seat/{seat}"))
        hub.feeds += [BenchFeed(rig), Seats(rig)]
        with ServerSupervisor(listener, site, lambda: pipe_to(hub)):
            ours, theirs = get_context("spawn").Pipe()
            work = site, topics, theirs
            pages = get_context("spawn").Process(target=_open_pages, args=work, daemon=True)
            pages.start()
            theirs.close()
            while not ours.poll():
                table.loop.run(until_us=twin.clock.now_us() + 100_000)
            ours.recv()
            before_s = _cpu_s(toy.loop)
            toy.loop.post(feet.walk, table, probe)
            table.run()
            loop_s, process_s = map(operator.sub, _cpu_s(toy.loop), before_s)
            ours.send(None)
            open_pages = ours.recv()
            pages.join()
    counts = len(probe.handled_us), open_pages
    right = _saved_moves(data_dir) == feet.moves and counts == (contacts, len(topics))
    latencies_us = [*map(operator.sub, probe.handled_us, feet.settles_us)]
    return Block(right, latencies_us, loop_s, process_s)


def _pooled_us(blocks: Iterable[Block]) -> list[int]:
    return [each for block in blocks for each in block.latencies_us]


def _added_ms(pairs: Sequence[Sequence[Block]]) -> float:
    closed, opened = (percentile(_pooled_us(blocks), 99) for blocks in zip(*pairs, strict=True))
    return (opened - closed) / 1000


def measure_contacts(quick: bool) -> bool:
    conditions = [], PAGES
    played: tuple[list[Block], list[Block]] = [], []
    for seed in range(1 if quick else PAIRS):
        for which in (1, 0) if seed % 2 else (0, 1):
            with tempfile.TemporaryDirectory() as folder:
                played[which].append(play_block(conditions[which], seed, quick, Path(folder)))
    print_head(
        "Pages open",
        "Contacts",
        "Handler from bounce's end",
        "Sensing thread's CPU for each",
        "Process's CPU for each",
    )
    for topics, blocks in zip(conditions, played, strict=True):
        latencies_us = _pooled_us(blocks)
        cpu_s = sum(each.loop_cpu_s for each in blocks), sum(each.process_cpu_s for each in blocks)
        costs = (f"{1000 * each / len(latencies_us):.1f} ms" for each in cpu_s)
        print_row(len(topics), len(latencies_us), spread_ms(latencies_us), *costs)
    pairs, random = list(zip(*played, strict=True)), Random(0)
    resampled = [_added_ms(random.choices(pairs, k=len(pairs))) for _ in range(_RESAMPLES)]
    interval = " to ".join(f"{percentile(resampled, each):.1f}" for each in (2.5, 97.5))
    print_head("Added by the pages at the 99th percentile", "95% interval", "Target")
    print_row(f"{_added_ms(pairs):.1f} ms", f"{interval} ms", f"at most {TARGET_MS} ms")
    return all(block.right for pair in pairs for block in pair)


def run(quick: bool) -> bool:
    try:
        clicks = measure_clicks(4 if quick else 200)
    except support("pages").NoChromium as reason:
        print(f"Clicks are not measured. {reason}")
        clicks = True
    return measure_contacts(quick) and clicks
