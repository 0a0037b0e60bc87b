"""The motor runs each way a random number of times, and the operator counts and names the way."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Question, Step, Steps, tr, tr_cause

from . import Motor

_SPEEDS: dict[str, int] = {tr("forward"): 1, tr("backward"): -1}
# For each way: the names of its two measurements, and why the motor may stay still.
_TEXTS = {
    "forward": (
        tr("runs forward"),
        tr("forward is forward"),
        tr_cause(
            "motor.forward_dead", "It is jammed or has no power, or its forward wire is open."
        ),
    ),
    "backward": (
        tr("runs backward"),
        tr("backward is backward"),
        tr_cause(
            "motor.backward_dead", "It is jammed or has no power, or its backward wire is open."
        ),
    ),
}
_FOUND = {"forward": tr("it runs forward"), "backward": tr("it runs backward")}
_WRONG_WAY = tr_cause(
    "motor.swapped", "Its two leads, or its forward and backward wires, are swapped."
)


def checks(part: Motor) -> Iterable[Step]:
    yield Step(part.name, tr("runs both ways"), "hands", _both_ways)


def _both_ways(probe: Probe) -> Steps:
    motor = probe.toy.part(probe.part)

    def switch(speed: int, on: bool) -> None:
        motor.run(speed * on)

    for way in probe.random.sample(list(_SPEEDS), 2):
        runs, is_right, dead = _TEXTS[way]
        failures: dict[str, str] = {
            tr("It stays still"): dead,
            tr("It never stops"): tr_cause(
                "motor.shorted", "One of its wires, or its H-bridge, is shorted."
            ),
        }
        run = partial(switch, _SPEEDS[way])
        if not (yield from probe.count_pulses("run", run, failures, 400_000, runs)):
            return
        seen = yield Question(tr("Which way did it run?"), tuple(_SPEEDS), ("way",))
        if not probe.expect(is_right, seen == way, _FOUND[seen], _WRONG_WAY):
            return
