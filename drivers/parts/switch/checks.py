"""Checks that a switch is open at rest, closes alone when pressed, settles and stays closed."""

from collections.abc import Iterable
from functools import partial

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.events import Held, Press, Release
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import TIMEOUT_US, Probe, Step, Steps
from tablewire.drivers.parts.switch import Switch

HOLD_US = 400_000
SPIKE_INTERVAL_US = 350_000  # spikes that come this often, or more, are sure to be found
NOISY = tr_cause(
    "switch.noisy",
    "Its wire picks up interference: check its pull resistor, its route and the ground.",
)
_TOGETHER_US = 60_000
_STEADY_US = 8000  # a bouncing contact is never closed for this long
_MIN_CROSSED_PRESSES = 3  # times, after which it is the wiring and not the operator
_MAX_TRIES = 6
_JAMMED = (
    tr_cause("switch.jammed", "It is jammed down."),
    tr_cause("switch.shorted_to_rail", "Its wire is shorted to its rail."),
)
_BROKEN = (
    tr_cause("switch.wire_open", "Its wire or a joint is open."),
    tr_cause("switch.broken", "The switch is broken or missing."),
)


def checks(part: Switch) -> Iterable[Step]:
    yield Step(part.name, tr("at rest"), "rest", at_rest)
    yield Step(part.name, tr("press"), "hands", partial(press, part))
    yield Step(part.name, tr("lets go"), "after", lets_go)


def at_rest(probe: Probe) -> None:
    name = probe.part
    held = any(isinstance(event, Held) and event.part == name for event in probe.events)
    stuck: list[str | Suspect] = [*(_BROKEN if opens(probe, probe.part) else _JAMMED)]
    if isinstance(part := probe.toy.unit.parts[name], Switch) and part.senses_magnet:
        stuck = [
            tr_cause("switch.magnet_near", "A magnet is near it: take every piece off."),
            *stuck,
        ]
    stuck += probe.outputs_beside() if held else []
    if not probe.expect(tr("is open at rest"), not held, tr("closed"), causes=stuck):
        probe.unusable.add(name)
        return
    pressed = any(isinstance(event, Press) and event.part == name for event in probe.events)
    spikes = 0 if pressed else sum(closed for _, closed in _changes(probe, 0))  # or a hasty hand
    probe.measure(tr("spikes at rest"), spikes, high=0, causes=[NOISY])


def press(part: Switch, probe: Probe) -> Steps:
    host = probe.toy.host(part.pin)
    host.timing_bounce, host.timed_label = True, str(part.pin.label)
    try:
        yield from _press(part.max_bounce_ms, probe)
    finally:
        host.timing_bounce, host.timed_label = False, ""


def _press(max_bounce_ms: float, probe: Probe) -> Steps:
    name, wrong_presses = probe.part, list[frozenset[str]]()
    text = tr("Press and hold {part}.", part=name)
    # Pressing a swapped neighbour by mistake looks right, so right presses must outnumber wrong.
    extra_presses = int(_follows_a_crossing(probe))
    while len(wrong_presses) < _MAX_TRIES:
        mark = len(probe.events)
        yield Instruction(text, ("hold",), confirm=False)
        first = yield from probe.wait_for(lambda event: isinstance(event, Press), TIMEOUT_US)
        if first is None:
            break
        yield _TOGETHER_US
        presses = [event for event in probe.events[mark:] if isinstance(event, Press)]
        seen = frozenset(each.part for each in presses)
        if seen == {name} and extra_presses:
            extra_presses -= 1
            text = tr("Once more: let go, then press and hold {part}.", part=name)
            continue
        if seen == {name}:
            yield max(0, first.t_us + HOLD_US - probe.now_us)
            probe.expect(tr("closes alone"), True)
            _judge_contact(probe, first.t_us, max_bounce_ms)
            return
        wrong_presses.append(seen)
        extra_presses += 1
        others = sorted(seen - {name})
        if wrong_presses.count(seen) == _MIN_CROSSED_PRESSES:
            parts = ", ".join(others)
            found = (
                tr("with {parts}", parts=parts)
                if name in seen
                else tr("it reads as {parts}", parts=parts)
            )
            probe.expect(
                tr("closes alone"), False, found, causes=_crossed(probe, others[0], name in seen)
            )
            return
        text = tr(
            "That was {other}. Let go, then press and hold {part}.", other=others[0], part=name
        )
    if _is_down(probe):
        probe.expect(tr("lets go"), False, tr("still closed"), causes=_JAMMED)
        probe.unusable.add(name)
        return
    broken = (
        (tr_cause("switch.does_not_open", "Its contact does not open."), _JAMMED[1])
        if opens(probe, probe.part)
        else _BROKEN
    )
    probe.expect(
        tr("closes"),
        False,
        tr("not within {seconds} s", seconds=TIMEOUT_US // 1_000_000),
        causes=broken,
    )


def lets_go(probe: Probe) -> Steps:
    """A button can jam at its first press."""
    if _is_down(probe):
        yield Instruction(tr("Let go of {part}.", part=probe.part), confirm=False)
        yield from probe.wait_for(lambda _: not _is_down(probe), TIMEOUT_US)
    probe.expect(tr("lets go"), not _is_down(probe), tr("still closed"), causes=_JAMMED)


def opens(probe: Probe, name: str) -> bool:
    """Whether a switch is normally closed, so that a broken wire reads as a press."""
    part = probe.toy.unit.parts[name]
    return isinstance(part, Switch) and part.opens


def _is_down(probe: Probe) -> bool:
    own = (each for each in reversed(probe.events) if each.part == probe.part)
    last = next((each for each in own if isinstance(each, Press | Held | Release)), None)
    return isinstance(last, Press | Held)


def _follows_a_crossing(probe: Probe) -> bool:
    """Whether the last presses were all of one switch, as when a swap has just failed a step."""
    last = [event.part for event in probe.events if isinstance(event, Press)][
        -_MIN_CROSSED_PRESSES:
    ]
    return len(last) == _MIN_CROSSED_PRESSES and len(set(last)) == 1


def _crossed(probe: Probe, other: str, both: bool) -> list[Suspect]:
    def cause(other: str) -> str:
        if both:
            return tr_cause(
                "switch.shorted_to_other", "Its wire is shorted to {other}'s.", other=other
            )
        return tr_cause("switch.swapped", "Its wire is swapped with {other}'s.", other=other)

    return [probe.suspect(cause(other)), probe.suspect(cause(probe.part), other)]


def _judge_contact(probe: Probe, first_us: int, max_bounce_ms: float) -> None:
    changes = _changes(probe, first_us)
    ends_us = [*(t_us for t_us, _ in changes[1:]), probe.now_us]
    runs = zip(changes, ends_us, strict=True)
    steady = (t_us for (t_us, closed), end_us in runs if closed and end_us - t_us >= _STEADY_US)
    settled_us = next(steady, probe.now_us)
    worn = [tr_cause("switch.worn", "Its contact is worn or dirty: replace it.")]
    probe.measure(
        tr("bounce"), (settled_us - first_us) / 1000, high=max_bounce_ms, unit="ms", causes=worn
    )
    openings = sum(not closed for t_us, closed in changes if t_us > settled_us)
    loose = [
        tr_cause("switch.loose", "A joint or its connector is loose."),
        tr_cause("switch.released_early", "It was let go too soon."),
    ]
    probe.measure(tr("openings while held"), openings, high=0, causes=loose)


def _changes(probe: Probe, from_us: int) -> list[tuple[int, bool]]:
    part, sensor = probe.toy.unit.parts[probe.part], probe.toy.sensors[probe.part]
    own = (each for each in probe.samples if each.part == probe.part and each.at_us >= from_us)
    changes: list[tuple[int, bool]] = []
    for signal in (signal for sample in own for signal in part.signals(sample, sensor)):
        if bool(signal.value) != (changes[-1][1] if changes else False):
            changes.append((signal.t_us, bool(signal.value)))
    return changes
