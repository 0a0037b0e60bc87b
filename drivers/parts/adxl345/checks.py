"""The chip keeps its settings, and its built-in self-test moves each axis. No hands are needed."""

from collections.abc import Iterable

from tablewire import Probe, Step, Steps, tr, tr_cause

from . import Adxl345
from .driver import Adxl345Driver

# The datasheet's limits in counts at 2.5 V, and its factors for 3.3 V.
_SHIFTS = {"X": (50, 540, 1.77), "Y": (-540, -50, 1.77), "Z": (75, 875, 1.47)}


def checks(part: Adxl345) -> Iterable[Step]:
    yield Step(part.name, tr("keeps its settings"), "chips", _keeps_settings)
    yield Step(part.name, tr("passes its self-test"), "rest", _self_test)


def _keeps_settings(probe: Probe) -> Steps:
    found = probe.toy.bus.read(probe.driver(Adxl345Driver).address, 0, 1)[0]
    if probe.expect(
        tr("is an ADXL345"),
        found == 0xE5,
        tr("the id {id}", id=f"0x{found:02X}"),
        tr_cause("adxl345.wrong_chip", "Fit an ADXL345."),
    ):
        yield from probe.keeps_settings()
    else:
        probe.unusable.add(probe.part)


def _self_test(probe: Probe) -> Steps:
    driver = probe.driver(Adxl345Driver)
    before = driver.counts
    driver.self_test(True)
    try:
        yield 200_000
    finally:
        driver.self_test(False)
    for (axis, (low, high, factor)), off, on in zip(
        _SHIFTS.items(), before, driver.counts, strict=True
    ):
        limits, cause = (
            (round(low * factor), round(high * factor)),
            tr_cause("adxl345.damaged", "It is damaged, or was moved."),
        )
        probe.measure(tr("{axis} shift", axis=axis), on - off, *limits, "counts", cause)
    yield 100_000
