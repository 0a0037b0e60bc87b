"""The servo swings a random number of times, and the operator counts."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Step, Steps, tr, tr_cause

from . import Servo

_FAILURES: dict[str, str] = {
    tr("It stays still"): tr_cause(
        "servo.dead", "It is jammed or has no power, or its signal wire is open."
    )
}


def checks(part: Servo) -> Iterable[Step]:
    yield Step(part.name, tr("swings"), "hands", partial(_swing, part))


def _swing(part: Servo, probe: Probe) -> Steps:
    servo = probe.toy.part(part.name)
    try:
        servo.move(part.test_deg[0])
        yield 500_000
        yield from probe.count_pulses(
            "swing",
            lambda out: servo.move(part.test_deg[out]),
            _FAILURES,
            phase_us=400_000,
            name=tr("can swing"),
        )
    finally:
        servo.limp()
