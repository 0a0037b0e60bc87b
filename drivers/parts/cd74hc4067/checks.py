"""Tells a fault of the multiplexer from one of a switch, by where a press shows up.

A fault in a switch's wiring affects only that channel and one beside it.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations

from tablewire import Instruction, Probe, Step, Steps, tr, tr_cause

from . import Multiplexer
from .driver import MultiplexerDriver

Places = set[tuple[str, int]]  # multiplexers' names and channels

_SCAN_US, _MAX_SCANS = 20_000, 500
_DWELL_US, _LOOK_US = 350_000, 5000  # spikes that come once in a dwell are sure to be found
_PRESS_US = 50_000  # in which a hasty hand's contact becomes a press
_SHORTED = (
    tr_cause("multiplexer.switches_held", "Its switches are held: take every piece off."),
    tr_cause(
        "multiplexer.signal_shorted", "Its signal wire is shorted to ground or to a select wire."
    ),
)
_MISWIRED = tr_cause(
    "multiplexer.miswired", "A select wire or its signal wire is open, shorted or swapped."
)
_DEAD = tr_cause(
    "multiplexer.dead",
    "It is missing, has no power or is not enabled, or its signal or a select wire is open.",
)


def checks(part: Multiplexer) -> Iterable[Step]:
    yield Step(part.name, tr("at rest"), "chips", _at_rest)
    yield Step(part.name, tr("spikes"), "rest", _catch_spikes)
    yield Step(part.name, tr("selects"), "hands", _selects)


def _at_rest(probe: Probe) -> None:
    host = probe.driver(MultiplexerDriver)
    [levels] = host.scanner.scan([host])
    low = 16 - (levels | host.switches.active_high).bit_count()
    if not probe.measure(tr("channels that are low"), low, high=7, causes=_SHORTED):
        probe.unusable.add(probe.part)


def _catch_spikes(probe: Probe) -> Steps:
    """The first multiplexer's step covers all that are scanned with it."""
    scanner = probe.driver(MultiplexerDriver).scanner
    if scanner.hosts[0].name != probe.part:
        return
    for channel in range(16):
        quiet = [host for host in scanner.hosts if channel in host.guests]
        while quiet and (noisy := (yield from _watch(quiet, channel))):
            for host in noisy:
                host.switches.report_spike(channel)
                quiet.remove(host)
            yield _PRESS_US


def _watch(hosts: list[MultiplexerDriver], channel: int) -> Steps:
    """Stay on a channel until a signal has an edge, and return the hosts that had one."""
    scanner, noisy = hosts[0].scanner, set[MultiplexerDriver]()

    def note(host: MultiplexerDriver, t_us: int, high: bool) -> None:
        noisy.add(host)

    yield _LOOK_US  # for a scan since the last channel
    scanner.dwell(channel)
    try:
        yield _LOOK_US  # for the signals to settle
        for host in hosts:
            host.signal.watch(partial(note, host))
        for _ in range(_DWELL_US // _LOOK_US):
            yield _LOOK_US
            if noisy:
                break
    finally:
        scanner.start()
        for host in hosts:
            host.signal.watch(None)
    return [host for host in hosts if host in noisy]


def _selects(probe: Probe) -> Steps:
    """A few presses prove the select wires. After a wrong one, every switch is tried."""
    host = probe.driver(MultiplexerDriver)
    first = _telling_channels(sorted(host.guests))
    wrong: dict[int, Places] = {}
    for channel in *first, *sorted(host.guests.keys() - first):
        if channel not in first and not wrong:
            break
        for _ in range(2):  # the operator may have pressed another
            seen = yield from _press(host, channel)
            if seen <= {(host.name, channel)}:
                break
        if seen == {(host.name, channel)}:
            continue
        wrong[channel] = seen
        near = {(host.name, each) for each in host.guests if abs(each - channel) <= 1}
        dead = not any(wrong.values())
        if seen - near or max(wrong) - min(wrong) > (0 if dead else 1):
            places = ", ".join(f"{name}.C{each}" for name, each in sorted(seen)) or tr("no channel")
            found = tr("C{channel} shows on {places_text}", channel=channel, places_text=places)
            probe.expect(tr("selects each channel"), False, found, _DEAD if dead else _MISWIRED)
            probe.unusable.add(probe.part)
            return
    probe.expect(tr("selects each channel"), True)


def _telling_channels(channels: list[int]) -> list[int]:
    """A few channels whose numbers give different levels to each pair of select wires."""

    def told_apart(channel: int) -> set[tuple[int, int]]:
        return {(a, b) for a, b in pairs if (channel >> a ^ channel >> b) & 1}

    pairs, chosen = set(combinations(range(4), 2)), list[int]()
    while channels and (not chosen or any(map(told_apart, channels))):
        chosen.append(max(channels, key=lambda channel: len(told_apart(channel))))
        pairs -= told_apart(chosen[-1])
    return chosen


def _press(host: MultiplexerDriver, channel: int) -> Steps:
    """The places that change while the operator holds this channel's switch."""
    name, before = host.guests[channel], _low_places(host)
    yield Instruction(tr("Press and hold {part}.", part=name), ("hold", name), confirm=False)
    held = yield from _wait_until(host, lambda low: low != before)
    yield Instruction(tr("Let go of {part}.", part=name), confirm=False)
    yield from _wait_until(host, lambda low: low == before)
    return set() if held is None else held ^ before


def _wait_until(host: MultiplexerDriver, wanted: Callable[[Places], bool]) -> Steps:
    """The places that are low, once three scans agree on what is wanted, or else None."""
    scans: list[Places] = []
    for _ in range(_MAX_SCANS):
        yield _SCAN_US
        scans = [*scans[-2:], low := _low_places(host)]
        if scans.count(low) == 3 and wanted(low):
            return low
    return None


def _low_places(host: MultiplexerDriver) -> Places:
    hosts = host.scanner.hosts
    scans = zip(hosts, host.scanner.scan(hosts), strict=True)
    return {(each.name, n) for each, levels in scans for n in range(16) if not levels >> n & 1}
