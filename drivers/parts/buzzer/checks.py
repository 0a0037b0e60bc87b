"""The operator counts a random number of beeps."""

from collections.abc import Iterable, Iterator
from functools import partial

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.pinout import PinLead
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import (
    NOTICE_US,
    Probe,
    Question,
    Step,
    Steps,
    beside,
    quiz,
    suspect_swap,
)
from tablewire.drivers.parts.buzzer import COUNTS, ENDLESS, NONE, BuzzerPart
from tablewire.drivers.parts.buzzer.driver import Buzzer

_HZ, _BEEP_MS, _REST_MS = 2093, 100, 120
_EACH_US = 270_000  # an active buzzer's driver adds a rest of its own


def checks(part: BuzzerPart) -> Iterable[Step]:
    yield Step(part.name, tr("count the beeps"), "hands", count_beeps)


def count_beeps(probe: Probe) -> Steps:
    right, given = yield from quiz(partial(_ask, probe), (NONE, ENDLESS))
    found, cause = {
        NONE: (
            tr("silent"),
            tr_cause("buzzer.dead", "It is broken or missing, or its wire is open."),
        ),
        ENDLESS: (
            tr("it never stops"),
            tr_cause("output.shorted", "Its transistor or its wire is shorted."),
        ),
    }.get(
        given,
        (
            tr("{given} heard of {right}", given=given, right=right),
            tr_cause("buzzer.faint", "It is faint, or has a loose joint."),
        ),
    )
    swaps = _swaps(probe) if given == NONE else ()
    probe.expect(tr("beeps"), given == right, found, causes=[cause, *swaps])


def _swaps(probe: Probe) -> Iterator[Suspect]:
    """A swap with the next pin silences the buzzer and leaves that pin open, so it is one fault."""
    for own, other in beside(probe):
        if _stayed_open(probe, other):
            yield suspect_swap(probe, own, other)


def _stayed_open(probe: Probe, end: PinLead) -> bool:
    part, sensor = probe.toy.unit.parts[end.part], probe.toy.sensors.get(end.part)
    samples = (each for each in probe.samples if each.part == end.part)
    signals = (signal for sample in samples for signal in part.signals(sample, sensor))
    return {each.value for each in signals if each.name == end.name or not end.name} == {False}


def _ask(probe: Probe) -> Steps:
    buzzer = probe.driver(Buzzer)
    count, from_us = probe.random.choice(COUNTS), probe.now_us
    yield Instruction(tr("Count the beeps of {part}.", part=probe.part), confirm=False)
    yield NOTICE_US
    buzzer.play([(_HZ, _BEEP_MS), (None, _REST_MS)] * int(count))
    yield _EACH_US * int(count)
    choices = *COUNTS, NONE, ENDLESS
    return count, (yield Question(tr("How many beeps?"), choices, ("count", from_us)))
