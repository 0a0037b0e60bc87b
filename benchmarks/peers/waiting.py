"""The CPU time of all threads over the wall time, while nobody touches the toy.

Ours is `open_toy` on the live twin, whose own computing is counted. Watch Your Step waits for the
first step of a match, and checks its two expanders and its screen. It is measured for 57.6 s, which
takes in one refresh of the screen. The peers have 20 switches and no chip to check: MPF on its
virtual platform, and gpiozero on its mock pins. Each side settles for 12 s first, and must take a
press afterwards.
"""

from collections.abc import Iterator

from benchmarks.peers import _mpf
from benchmarks.peers._race import Row, interleaved, ours, theirs
from benchmarks.peers._units import switches_on_pins

TARGET = 0.002
FORM = "{:.3%}"


def compare(quick: bool) -> Iterator[Row]:
    seconds, game_seconds = (0.2, 0.2) if quick else (15, 57.6)
    with _mpf.machine_folder() as folder:
        unit, game = switches_on_pins(folder), "watch-your-step"
        pins, toy, mpf, buttons = interleaved(
            1 if quick else 3,
            lambda: ours("our_waiting.py", seconds, folder, unit, "s0"),
            lambda: ours("our_waiting.py", game_seconds, folder, game, "tile1a", game),
            lambda: theirs("mpf_waiting.py", seconds, folder),
            lambda: theirs("gpiozero_waiting.py", seconds),
        )
    for what, us in ("20 switches on pins", pins), ("all of Watch Your Step", toy):
        work = f"Share of a core while waiting, {what}"
        yield Row(work, us["share"], _mpf.NAME, mpf["share"], FORM, under=TARGET)
        if us is toy:
            yield Row("The same", us["share"], _mpf.NAME, mpf["share"], FORM, at_most=1)
        yield Row("The same", us["share"], "20 gpiozero Buttons", buttons["share"], FORM)
