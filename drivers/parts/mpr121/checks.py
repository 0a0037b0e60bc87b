"""The chip's filter hides spikes and chatter from the switches, so its raw counts are judged."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise

from tablewire import Press, Probe, Step, Steps, tr, tr_cause

from . import Mpr121
from .driver import Mpr121Driver

# A result takes 4 ms. Its samples meet one spike in ten, if they last 0.1 ms on average.
_RESULT_US, _RESULTS = 4000, 3000
_LOOK_US, _MAX_CHATTER_MS = 60_000, 18
_NOISY = tr_cause(
    "mpr121.noisy", "Its wire picks up interference: shorten it, and keep it away from other wires."
)
_CHATTERS = tr_cause("mpr121.chatter", "The joint between the pad and its wire is worn or dirty.")


def checks(part: Mpr121) -> Iterable[Step]:
    yield Step(part.name, tr("keeps its settings"), "chips", Probe.keeps_settings)
    yield Step(part.name, tr("quiet pads"), "rest", partial(_quiet, part))
    yield Step(part.name, tr("clean touches"), "after", partial(_clean, part))
    if part.interrupt:
        yield Step(part.name, tr("interrupt"), "after", partial(_interrupt, part))


def _quiet(part: Mpr121, probe: Probe) -> Steps:
    """A spike lowers a single result, where a hand lowers many."""
    host, results = probe.driver(Mpr121Driver), []
    for _ in range(_RESULTS if host.pads else 0):
        next_us = probe.now_us + _RESULT_US
        results.append(host.counts())
        yield max(0, next_us - probe.now_us)
    for electrode, name in host.pads.items():
        counts = [each[electrode] for each in results]
        limit = sorted(counts)[len(counts) // 2] - part.threshold
        runs = groupby(count < limit for count in counts)
        spikes = sum(low and len(list(run)) <= 2 for low, run in runs)
        if not _was_touched(probe, name):
            probe.measure(
                tr("spikes on {part}", part=name),
                spikes,
                high=0,
                causes=probe.suspect(_NOISY, name),
            )


def _clean(part: Mpr121, probe: Probe) -> None:
    """This judges the touches that the pads' own steps asked for."""
    host = probe.driver(Mpr121Driver)
    for electrode, name in host.pads.items():
        if _was_touched(probe, name):
            trace = [(t_us, counts[electrode]) for t_us, counts in host.trace]
            ms, cause = _chatter_ms(trace, part.threshold), probe.suspect(_CHATTERS, name)
            probe.measure(
                tr("chatter of {part}", part=name),
                ms,
                high=_MAX_CHATTER_MS,
                unit="ms",
                causes=cause,
            )


def _chatter_ms(trace: Sequence[tuple[int, int]], threshold: int) -> float:
    """How long the first touch took to settle, or 0 if it only grew, as with a slow finger."""
    falls = (now[0] for last, now in pairwise(trace) if last[1] - now[1] > threshold)
    first_us = next(falls, 0)
    touch = [(t_us, count) for t_us, count in trace if 0 <= t_us - first_us < _LOOK_US]
    if not any(now[1] - last[1] > threshold for last, now in pairwise(touch)):
        return 0
    limit = min(count for _, count in touch) + threshold
    return (max(t_us for t_us, count in touch if count > limit) - first_us) / 1000


def _interrupt(part: Mpr121, probe: Probe) -> Steps:
    host = probe.driver(Mpr121Driver)
    assert host.irq
    for _ in range(10):  # it is rightly low from a change until the next read
        if high := host.irq.read():
            break
        yield _RESULT_US
    shorted = tr_cause(
        "mpr121.interrupt_grounded",
        "Its IRQ wire to {pin} is shorted to ground.",
        pin=part.interrupt,
    )
    touched = any(_was_touched(probe, name) for name in host.pads.values())
    if probe.expect(tr("has its line high at rest"), high, tr("low"), shorted) and touched:
        broken = tr_cause(
            "mpr121.interrupt_open", "The wire from its IRQ to {pin} is open.", pin=part.interrupt
        )
        probe.expect(tr("interrupts"), host.interrupts > 0, tr("never"), broken)


def _was_touched(probe: Probe, name: str) -> bool:
    return any(isinstance(event, Press) and event.part == name for event in probe.events)
