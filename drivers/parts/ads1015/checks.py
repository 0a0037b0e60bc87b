"""Checks that the chip is as fast as an ADS1015, has 12 bits, and keeps its thresholds."""

from collections.abc import Iterable
from functools import partial

from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step, Steps, register_holds
from tablewire.drivers.parts.ads1015 import Ads1015Part
from tablewire.drivers.parts.ads1015.driver import (
    CONFIG,
    CONVERSION,
    HI_THRESH,
    LO_THRESH,
    Converter,
)

# At the slowest rate an ADS1015 takes 8 ms and an ADS1115 125, which no delay of ours can blur.
_AIN0_SLOWLY = bytes([0xC3, 0x03])
_MAX_MS, _GIVE_UP_US = 50, 200_000
_IDLE = 0x80
_LOOK_ALIKE = tr_cause("ads1015.wrong_chip", "It is an ADS1115, or another chip: fit an ADS1015.")


def checks(part: Ads1015Part) -> Iterable[Step]:
    yield Step(part.name, tr("converts"), "chips", partial(converts, part.address))
    yield Step(part.name, tr("keeps its settings"), "chips", partial(keeps_settings, part.address))


def converts(address: int, probe: Probe) -> Steps:
    converter = probe.driver(Converter)
    try:
        yield from converter.acquire(probe)
        yield from _time_a_conversion(address, probe)
    finally:
        converter.release(probe)


def _time_a_conversion(address: int, probe: Probe) -> Steps:
    bus = probe.toy.bus
    bus.write(address, CONFIG, _AIN0_SLOWLY)
    start_us = probe.now_us
    while not bus.read(address, CONFIG, 2)[0] & _IDLE and probe.now_us - start_us < _GIVE_UP_US:
        yield 1000
    took_ms = (probe.now_us - start_us) / 1000
    quick = probe.measure(tr("conversion"), took_ms, high=_MAX_MS, unit="ms", causes=[_LOOK_ALIKE])
    spare_bits = bus.read(address, CONVERSION, 2)[1] & 0x0F
    if not (
        probe.expect(tr("has 12 bits"), not spare_bits, tr("more"), causes=[_LOOK_ALIKE]) and quick
    ):
        probe.unusable.add(probe.part)


def keeps_settings(address: int, probe: Probe) -> Steps:
    """The comparator is off, so its thresholds do nothing. Only their top 12 bits count."""
    yield from register_holds(probe, address, LO_THRESH, "Lo_thresh", 0xFFF0, keep_us=0)
    yield from register_holds(probe, address, HI_THRESH, "Hi_thresh", 0xFFF0)
