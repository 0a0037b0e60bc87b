"""The sensor gives pulses, and measures a card at two distances."""

from collections.abc import Iterable
from functools import partial

from tablewire import Instruction, Probe, Step, Steps, tr, tr_cause

from . import HcSr04
from .driver import CYCLE_US, HcSr04Driver

_WRONG = tr_cause(
    "hc_sr04.wrong_distance",
    "It is damaged, something is in its way, or it has another sensor's wires.",
)


def checks(part: HcSr04) -> Iterable[Step]:
    yield Step(part.name, tr("answers"), "chips", _answers)
    yield Step(part.name, tr("measures"), "hands", partial(_measures, part))


def _answers(probe: Probe) -> None:
    cause = tr_cause(
        "hc_sr04.no_pulse",
        "It has no 5 V, or Trig or Echo is open, shorted or in the other's place.",
    )
    causes = [probe.suspect(cause), *probe.outputs_beside()]
    if not probe.expect(tr("answers"), probe.driver(HcSr04Driver).working, tr("no pulse"), causes):
        probe.unusable.add(probe.part)


def _measures(part: HcSr04, probe: Probe) -> Steps:
    sensors = sum(isinstance(each, HcSr04) for each in probe.toy.unit.parts.values())
    for card_mm in 100, 300:
        text = tr("Hold a flat card {mm} mm in front of {part}.", mm=card_mm, part=part.name)
        yield Instruction(text, ("hold card", card_mm))
        yield 8 * sensors * CYCLE_US
        found_mm, name = probe.driver(HcSr04Driver).distance_mm(), tr("card at {mm} mm", mm=card_mm)
        if found_mm is None:
            probe.expect(
                tr("hears the card at {mm} mm", mm=card_mm),
                False,
                tr("no echo"),
                tr_cause("hc_sr04.transducer_dead", "One of its transducers is dead."),
            )
            return
        if not probe.measure(name, found_mm, 0.7 * card_mm, 1.3 * card_mm, "mm", _WRONG):
            return
