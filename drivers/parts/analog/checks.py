"""The operator takes the part to each end of its range."""

from collections.abc import Iterable
from functools import partial

from tablewire import Instruction, Probe, Step, Steps, tr, tr_cause

from . import Analog

_HOLD_US = 600_000
_MAX_NOISE = 0.01  # between the quartiles
_MOVED, _SAME = 0.1, 0.02


def checks(part: Analog) -> Iterable[Step]:
    yield Step(part.name, tr("sweeps"), "hands", partial(_sweeps, part))


def _test_of(part: Analog) -> tuple[str, str, str, float]:
    """What to do for the low end, the high end and afterwards, and the least swing between them."""
    let_go = tr("Let go of {part}.", part=part.name)
    return {
        "potentiometer": (
            tr("Turn {part} fully anticlockwise.", part=part.name),
            tr("Turn {part} fully clockwise.", part=part.name),
            tr("Centre {part}.", part=part.name),
            0.9,
        ),
        "joystick": (
            tr("Hold {part} at one end.", part=part.name),
            tr("Hold {part} at its other end.", part=part.name),
            let_go,
            0.7,
        ),
        "light": (
            tr("Cover {part}.", part=part.name),
            tr("Shine a torch on {part}.", part=part.name),
            tr("Take the torch away from {part}.", part=part.name),
            0.25,
        ),
        "force": (
            tr("Take any weight off {part}.", part=part.name),
            tr("Press {part} hard, and hold it.", part=part.name),
            let_go,
            0.4,
        ),
    }[part.type]


def _sweeps(part: Analog, probe: Probe) -> Steps:
    to_low, to_high, to_rest, least = _test_of(part)
    low = yield from _hold(probe, to_low, "low")
    high = yield from _hold(probe, to_high, "high")
    yield Instruction(to_rest, ("rest",))
    if not probe.expect(tr("is read"), part.name in low and part.name in high, tr("no readings")):
        return
    swings = {name: high[name][1] - low[name][1] for name in low if name in high}
    swing = swings.pop(part.name)
    moved = [name for name, each in swings.items() if abs(each) > _MOVED]
    for other in moved:
        if all(abs(end[other][1] - end[part.name][1]) < _SAME for end in (low, high)):
            cause = tr_cause(
                "analog.shorted_to_other",
                "A short joins {part} to {other}.",
                part=part.name,
                other=other,
            )
        elif abs(swing) < _MOVED:
            cause = tr_cause(
                "analog.swapped",
                "{part} and {other} have changed places.",
                part=part.name,
                other=other,
            )
        else:
            continue  # as the two axes of a joystick may
        causes = [probe.suspect(cause), probe.suspect(cause, other)]
        probe.expect(tr("moves alone"), False, tr("{other} moved", other=other), causes)
        return
    cause = tr_cause("analog.wire_fault", "One of its three wires is open or shorted.")
    if part.type == "joystick":
        swing = abs(swing)
    elif swing < -_MOVED:
        cause = tr_cause("analog.supply_reversed", "Its 3.3 V and ground have changed places.")
    if probe.measure(tr("swing"), swing, low=least, causes=cause):
        noise = max(end[part.name][2] - end[part.name][0] for end in (low, high))
        probe.measure(
            tr("noise"),
            noise,
            high=_MAX_NOISE,
            causes=tr_cause("analog.worn", "It is worn, or has a bad joint."),
        )


def _hold(probe: Probe, text: str, action: str) -> Steps:
    """The quartiles of the readings of every analogue part, by its name."""
    yield Instruction(text, (action,))
    first, readings = len(probe.samples), dict[str, list[float]]()
    yield _HOLD_US
    for sample in probe.samples[first:]:
        if isinstance(probe.toy.unit.parts.get(sample.part), Analog):
            readings.setdefault(sample.part, []).append(sample.args[1])
    return {
        name: [sorted(values)[len(values) * quarter // 4] for quarter in (1, 2, 3)]
        for name, values in readings.items()
    }
