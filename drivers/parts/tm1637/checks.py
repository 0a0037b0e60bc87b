"""The chip must acknowledge, and the operator reads the digits."""

from collections.abc import Iterable

from tablewire import ChipDriver, Probe, Step, tr, tr_cause

from .._segments.checks import reading_step
from . import Tm1637


def checks(part: Tm1637) -> Iterable[Step]:
    yield Step(part.name, tr("acknowledges"), "chips", _acknowledges)
    yield reading_step(part.name, "88:88" if part.dots == "colon" else "8.8.8.8.")


def _acknowledges(probe: Probe) -> None:
    causes = [
        tr_cause("tm1637.silent", "It has no power, or its CLK or DIO is open, shorted or swapped.")
    ]
    working = probe.driver(ChipDriver).working
    if not probe.expect(
        tr("acknowledges"), working, tr("no answer"), [*causes, *probe.outputs_beside()]
    ):
        probe.unusable.add(probe.part)
