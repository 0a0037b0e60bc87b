"""From the launch of a process until a press reaches its handler, and its peak memory by then.

Ours is the whole of Watch Your Step: as a program on `open_toy`, and as `tablewire play` until its
first step is saved and printed. Both take the real path, with the lock, the channel, gpiod, smbus2
and hardware PWM, and load only what that path loads. `play` finds the matches of the runs before.
MPF has 20 switches on its virtual platform and a production bundle, and is spared its command line
and log files. Both have compiled bytecode. Memory is Linux's VmHWM.

The twin is not loaded. In the kernel's place is `programs/stand_in_pi.py`, whose work is charged to
us, as is each I2C message's time at 400 kHz. It spares us the kernel's own drivers, and a search of
a whole device tree for the PWM pins. MPF has no screen here, so the time to our first picture is
set beside its first input.
"""

import time
from collections.abc import Iterator

from benchmarks.peers import _mpf
from benchmarks.peers._race import Row, interleaved, ours, theirs

MEASURES = [
    ("ms", "Start to first input", "{:.0f} ms"),
    ("cpu_ms", "CPU time to first input", "{:.0f} ms"),
    ("mb", "Peak resident memory", "{:.1f} MB"),
]
TARGET = 0.7


def compare(quick: bool) -> Iterator[Row]:
    with _mpf.machine_folder() as folder:
        sides = (
            lambda: ours("our_play_start.py", time.monotonic(), folder),
            lambda: theirs("mpf_start.py", time.monotonic(), folder),
            lambda: ours("our_start.py", time.monotonic(), folder),
            lambda: ours("our_libraries.py", time.monotonic()),
            lambda: ours("our_play_start.py", time.monotonic(), folder, "picture"),
        )
        interleaved(1, *sides)  # compiles the bytecode
        play, mpf, program, libraries, picture = interleaved(1 if quick else 21, *sides)
    for name, work, form in MEASURES:
        peer, target = (_mpf.NAME, mpf[name], form), None if name == "cpu_ms" else TARGET
        yield Row(f"{work}, a whole `play`", play[name], *peer, at_most=target)
        yield Row("The same, `open_toy`", program[name], *peer, at_most=target)
        yield Row("The same, Python and the libraries alone", libraries[name], *peer)
    yield Row("Start to first picture, `play`", picture["ms"], _mpf.NAME, mpf["ms"], "{:.0f} ms")
