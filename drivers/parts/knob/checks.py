"""Checks that a knob counts in both directions, and that turning it presses no switch."""

from collections.abc import Iterable
from itertools import pairwise

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.events import Click, Press
from tablewire.drivers.core.part import OUTPUT_USES
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import TIMEOUT_US, Probe, Step, Steps, beside, suspect_swap
from tablewire.drivers.parts.knob import Knob

CLICKS = 3  # in a row, which a false start the wrong way does not reach
_APART_US = 1000  # edges of two contacts that are always closer than this are one edge
_MIN_CROSSED_PRESSES = 2  # presses, after which it is the wiring and not the operator


def checks(part: Knob) -> Iterable[Step]:
    yield Step(part.name, tr("turn"), "hands", turn)


def turn(probe: Probe) -> Steps:
    start_us = probe.now_us
    for text, name, step in (
        (tr("Turn {part} clockwise.", part=probe.part), tr("counts clockwise"), 1),
        (tr("Turn {part} anticlockwise.", part=probe.part), tr("counts anticlockwise"), -1),
    ):
        from_us = probe.now_us
        yield Instruction(text, ("turn", step), confirm=False)
        counted = yield from _clicks_in_a_row(probe, step)
        if other := _crossed_switch(probe, start_us):
            suspects = _crossed(probe, other, counted)
            probe.expect(
                tr("turns alone"), False, tr("it presses {other}", other=other), causes=suspects
            )
            probe.unusable.add(other)
            return
        found, causes = ("", []) if counted else _diagnose(probe, from_us, step)
        if not probe.expect(name, counted, found, causes=causes):
            return
    probe.expect(tr("turns alone"), True)


def _clicks_in_a_row(probe: Probe, step: int) -> Steps:
    from_us = probe.now_us
    while (left_us := from_us + TIMEOUT_US - probe.now_us) > 0:
        yield from probe.wait_for(lambda event: isinstance(event, Click), left_us)
        if _clicks(probe, from_us)[-CLICKS:] == [step] * CLICKS:
            return True
    return False


def _clicks(probe: Probe, from_us: int) -> list[int]:
    clicks = (each for each in probe.events if isinstance(each, Click) and each.t_us >= from_us)
    return [each.step for each in clicks if each.part == probe.part]


def _crossed_switch(probe: Probe, from_us: int) -> str | None:
    """A switch that closed again and again while the knob was turned."""
    pressed = [e.part for e in probe.events if isinstance(e, Press) and e.t_us >= from_us]
    return next((part for part in pressed if pressed.count(part) >= _MIN_CROSSED_PRESSES), None)


def _crossed(probe: Probe, other: str, counted: bool) -> list[Suspect]:
    if counted:
        own = tr_cause(
            "knob.shorted_to_switch", "One of its wires is shorted to {other}'s.", other=other
        )
        its = tr_cause(
            "switch.shorted_to_knob", "Its wire is shorted to one of {part}'s.", part=probe.part
        )
    else:
        own = tr_cause(
            "knob.crossed_with_switch",
            "One of its wires is swapped with or shorted to {other}'s.",
            other=other,
        )
        its = tr_cause(
            "switch.crossed_with_knob",
            "Its wire is swapped with or shorted to one of {part}'s.",
            part=probe.part,
        )
    return [probe.suspect(own), probe.suspect(its, other)]


def _swaps(probe: Probe, contact: str) -> list[Suspect]:
    """Outputs on the pins next to a contact's. A swap with a switch would have pressed it."""
    return [
        suspect_swap(probe, own, other)
        for own, other in beside(probe)
        if own.name == contact and other.claim.use in OUTPUT_USES
    ]


def _diagnose(probe: Probe, from_us: int, step: int) -> tuple[str, list[str | Suspect]]:
    own = [each for each in probe.samples if each.part == probe.part]
    moves = [each.args for each in own if each.at_us >= from_us and each.call == "sample"]
    closed = dict(zip("ab", own[-1].args[-2:], strict=True))
    still = [name for n, name in enumerate("ab", 1) if len({each[n] for each in moves}) < 2]
    if len(still) == 2 and not any(closed.values()):
        return tr("neither contact closes"), [
            tr_cause("knob.common_open", "Its common pin is open, or it is missing.")
        ]
    if still:
        contact = max(still, key=closed.__getitem__)
        if closed[contact]:
            cause = tr_cause(
                "knob.contact_jammed",
                "Contact {contact} is jammed, or its wire is shorted to ground or a neighbour.",
                contact=contact,
            )
            return tr("contact {contact} stays closed", contact=contact), [
                cause,
                *probe.outputs_beside(),
            ]
        cause = tr_cause(
            "knob.contact_open",
            "Contact {contact} is broken, or its wire is open or on another pin.",
            contact=contact,
        )
        return tr("contact {contact} stays open", contact=contact), [cause, *_swaps(probe, contact)]
    if all(a == b or then[0] - t_us < _APART_US for (t_us, a, b), then in pairwise(moves)):
        return tr("its contacts move as one"), [
            tr_cause("knob.wires_shorted", "Its wires a and b are shorted together.")
        ]
    if _clicks(probe, from_us).count(-step) >= CLICKS:
        return tr("it counts backwards"), [
            tr_cause("knob.wires_swapped", "Its wires a and b are swapped.")
        ]
    return tr("it misses clicks"), [
        tr_cause("knob.worn", "Its contacts are worn or dirty: replace it.")
    ]
