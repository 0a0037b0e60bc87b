"""Presses and releases of 20 switches, one edge at a time, each counted by a program's handler.

Our side is `open_toy` on the gpiod backend, with `toy.on` for `Press` and `Release`. An edge enters
as the kernel's event, in a pipe that stands in for its line, and gets all that a toy does from
there: the system calls that wait for it and read it, the queue, the sensor and its tap, the
debounce timer, the read of the pin before a press, the channel, the long-press timer, the
`ShortPress` and the callbacks' thread. So that 10 ms of debouncing need not pass, the clock skips;
it and the feeding are charged to us.

- One at a time: the next edge comes only when the last is decided, as in play. The callbacks'
  thread wakes for nearly every event, as it does on a toy.
- With the callbacks in batches: the same, but that thread sleeps through 1,000 events at a time.
  No toy runs so. The row only shows what the change of thread costs.
- Queued: 1,000 stamped edges wait in the lines' queues, as on a toy that is flat out. Each settles
  the one before, so hardly any timer fires or pin is read.

MPF gets one `process_switch_by_num` a turn of its loop, as from a platform, and calls an
`add_switch_handler` for each state, on the same thread. It reads no device, and does not debounce:
its controller boards do.

No contact bounces. Both sides are rated by the processor time of all their threads.
"""

from collections.abc import Iterator

from benchmarks.peers import _mpf
from benchmarks.peers._race import Figures, Row, Wrong, interleaved, ours, theirs

WORK = "Switch events a second, from edge to handler"
TARGET = 1.5


def compare(quick: bool) -> Iterator[Row]:
    edges = 10_000 if quick else 20_000
    with _mpf.machine_folder() as folder:
        singly, batched, queued, mpf = interleaved(
            1 if quick else 25,
            lambda: _rate(ours("our_events.py", edges, 1), edges),
            lambda: _rate(ours("our_events.py", edges, 1, "batched"), edges),
            lambda: _rate(ours("our_events.py", edges, 1000), edges),
            lambda: _rate(theirs("mpf_events.py", folder, edges), edges),
        )
    for how, us, target in (
        ("one at a time", singly, TARGET),
        ("one at a time, with the callbacks in batches", batched, None),
        ("queued", queued, TARGET),
    ):
        yield Row(f"{WORK}, {how}", us["rate"], _mpf.NAME, mpf["rate"], "{:,.0f}", at_least=target)


def _rate(handled: Figures, edges: int) -> Figures:
    if not handled["presses"] == handled["releases"] == edges / 2:
        raise Wrong(f"{edges} edges gave {handled}")
    return {"rate": edges / handled["seconds"]}
