"""A week of play in one process, which must not grow in memory, threads or open files.

Each unit plays seven days on the virtual clock, with the players of the `wear` benchmark. The lower
of the last two nights is compared with the higher of the second and third. It fails for any more
threads or open files, over 300 more of Python's allocated blocks, or over 2 MB more resident
memory. It also plants two leaks, and fails if it misses either. Days are shorter where the twin's
physics is dear to compute. The virtual clock runs no sensing thread and no worker process, so those
two are not covered.

The benchmark has glibc give freed memory back, by `malloc_trim` and by holding its trim and mmap
thresholds at their starting values. A toy does not, so the thread that saves captures keeps its
freed buffers for the next save: 2.4 MB in Trace, whose captures are the largest. That is one step,
and does not add up from save to save. Most of Trace's growth is empty pools that Python keeps, and
SQLite's page cache, which stops at 2 MB.
"""

import ctypes
import gc
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks._family import MINUTE_US, family_at
from benchmarks._report import print_head, print_row
from tablewire.drivers.parts.die_reader import physics
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.storage.journal import Entry

# Minutes of play a day, and of idling. Both are fewer where the twin's physics is dear to compute.
WEEK = (
    ("watch-your-step", "watch-your-step", 60, 240),
    ("woodpecker", "woodpecker", 30, 6),
    ("console", "snakes-in-the-grass", 60, 1380),
    ("sealed-with-a-kiss", "sealed-with-a-kiss", 10, 6),
    ("trace", "trace", 3, 1),
)
DAYS = 7
SPARE_BLOCKS, SPARE_BYTES = 300, 2_000_000
_PROCESS = Path("/proc/self")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _GLIBC_DEFAULT_BYTES = -1, -3, 128 * 1024


class Use(NamedTuple):
    blocks: int  # of Python's allocator: about one an object
    resident_bytes: int
    threads: int
    files: int


def give_freed_buffers_back() -> None:
    """Once a large buffer is freed, glibc raises these thresholds, and from then on keeps the top
    of each thread's heap, where `malloc_trim` does not reach. Setting them holds them still."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_TRIM_THRESHOLD, _GLIBC_DEFAULT_BYTES)
        mallopt(_M_MMAP_THRESHOLD, _GLIBC_DEFAULT_BYTES)


def use_now() -> Use:
    # The twin's table of light by rounded height is finite, but takes weeks to fill. No toy has it.
    physics._overlaps.cache_clear()
    physics._overlap.cache_clear()
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)  # glibc keeps freed pages, which would count as resident
    kib = int((_PROCESS / "status").read_text().partition("VmRSS:")[2].split()[0])
    files = len([*(_PROCESS / "fd").iterdir()])
    return Use(sys.getallocatedblocks(), kib * 1024, threading.active_count(), files)


class Leak(MatchObserver):
    """Planted, to show that the measure can fail. It keeps something for each saved line."""

    def __init__(self, name: str, keep: Callable[[Entry], object]) -> None:
        self.name = name
        self._keep = keep

    def line(self, line: Entry) -> None:
        self._keep(line)


def grows(unit: str, game: str, minutes: int, idle: int, leak: Leak | None = None) -> bool:
    with tempfile.TemporaryDirectory() as folder, family_at(unit, game, Path(folder)) as family:
        family.table.observers += [leak] if leak else []
        uses = []
        for _ in range(DAYS):
            family.play(minutes * MINUTE_US)
            family.start_match()  # so that each night finds the toy holding as much
            family.leave(idle * MINUTE_US)
            uses.append(use_now())
        if family.table.stopped or not family.moves:
            sys.exit(f"The players could not go on with {game}.")
    # A leak is there every night. The clutter of a loop's queues comes and goes.
    early, late = Use(*map(max, *uses[1:3])), Use(*map(min, *uses[-2:]))
    growth = Use(*(now - then for now, then in zip(late, early, strict=True)))
    grew = any(
        each > spare for each, spare in zip(growth, (SPARE_BLOCKS, SPARE_BYTES, 0, 0), strict=True)
    )
    print_row(
        unit + (f", leaking {leak.name}" if leak else ""),
        f"{minutes} + {idle}",
        family.matches,
        family.moves,
        f"{growth.blocks:+,}",
        f"{growth.resident_bytes / 1e6:+.1f} MB",
        f"{growth.threads:+}",
        f"{growth.files:+}",
        "grows" if grew else "steady",
    )
    return grew


def run(quick: bool) -> bool:
    if not _PROCESS.exists():
        print("This needs Linux.")
        return True
    give_freed_buffers_back()
    print_head(
        "Unit",
        "Minutes a day, played + idle",
        "Matches",
        "Moves",
        "Objects",
        "Resident",
        "Threads",
        "Files",
        "Verdict",
    )
    unit, game, *_ = WEEK[0]
    grown = [grows(unit, game, 6, 6)] if quick else [grows(*each) for each in WEEK]
    objects: list[Entry] = []
    buffer = bytearray()
    leaks = [
        Leak("an object a move", lambda line: objects.append(dict(line))),
        Leak("20 kB a move into one buffer", lambda line: buffer.extend(b"x" * 20_000)),
    ]
    caught = [grows(unit, game, 7, 1, leak) for leak in leaks[: 1 if quick else None]]
    return all(caught) and not any(grown)
