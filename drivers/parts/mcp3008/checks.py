"""The chip begins each result with a zero. The parts on its inputs test the rest."""

from collections.abc import Iterable

from tablewire import HardwareError, Probe, Step, tr, tr_cause

from . import Mcp3008
from .driver import Mcp3008Driver


def checks(part: Mcp3008) -> Iterable[Step]:
    yield Step(part.name, tr("answers"), "chips", _answers)


def _answers(probe: Probe) -> None:
    try:
        probe.driver(Mcp3008Driver).convert(0)
    except HardwareError:
        probe.unusable.add(probe.part)
    cause = tr_cause("mcp3008.silent", "It is missing or has no power, or an SPI wire is open.")
    probe.expect(tr("answers"), probe.part not in probe.unusable, tr("no answer"), cause)
