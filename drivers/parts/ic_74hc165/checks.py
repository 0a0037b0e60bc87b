"""The chain must shift out both levels. The switches on its inputs test those."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Step, Steps, tr, tr_cause

from . import Hc165
from .driver import NO_END_BIT, Hc165Driver

_ALL_LOW = tr_cause(
    "74hc165.all_low",
    "Its data wire is shorted to ground, or its load or clock wire is open or shorted.",
)


def checks(part: Hc165) -> Iterable[Step]:
    yield Step(part.name, tr("shifts"), "chips", partial(_shifts, part))
    yield Step(part.name, tr("spikes"), "rest", _catch_spikes)


def _shifts(part: Hc165, probe: Probe) -> None:
    host = probe.driver(Hc165Driver)
    low_at_rest = host.switches.active_high.bit_count() == 8 * part.chips
    if not (
        probe.expect(tr("ends with a low bit"), host.working, tr("a high one"), NO_END_BIT)
        and probe.expect(
            tr("has a high input"), host.levels > 0 or low_at_rest, tr("none"), _ALL_LOW
        )
    ):
        probe.unusable.add(part.name)


def _catch_spikes(probe: Probe) -> Steps:
    yield from probe.driver(Hc165Driver).switches.catch_spikes()
