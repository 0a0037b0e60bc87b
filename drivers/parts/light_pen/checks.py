"""The frame is read in the room's light, and then with the pen on each of nine marks."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import hypot, log, sqrt
from statistics import fmean, median

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import TIMEOUT_US, Probe, Step, Steps
from tablewire.drivers.core.sweeps import FULL_COUNT, Sweep
from tablewire.drivers.parts.light_pen import LightPenFrame
from tablewire.drivers.parts.light_pen.calibration import (
    MARKS,
    SWEEPS,
    Mark,
    fit,
    gains_of,
    mark_of,
    miss_mm,
    require_unclipped,
)
from tablewire.drivers.parts.light_pen.driver import LightPen
from tablewire.drivers.parts.light_pen.sensor import is_too_dark, sample_of
from tablewire.drivers.parts.light_pen.triangulation import DIODES, PenFrame, Triangulator

_POLL_INTERVAL_US = 150_000  # between looks at whether the pen is lit
_SETTLE_US = 150_000  # pressing the button nudges the ball
_SILENT_US = 3_000_000
_REST_SWEEPS = 25  # 200 ms, over which flicker of 100 or 120 Hz averages out
_FIRST_UA = 70  # the first stage's full scale
_GAIN_PER_MW_SR = 4500 * FULL_COUNT / 6  # a nominal diode's µA at 1 mm, in an AC stage of 6 µA
_FAINT = 0.15  # of the median diode's light: too little to tell which diode it is
_NOISE = 0.008  # of the same: a cover lets more through


def checks(part: LightPenFrame) -> Iterable[Step]:
    yield Step(part.name, tr("room light"), "rest", partial(at_rest, part))
    yield Step(part.name, tr("marks"), "hands", partial(touch_marks, part))


def at_rest(part: LightPenFrame, probe: Probe) -> Steps:
    sweeps = yield from _sweeps(part, probe, _REST_SWEEPS)
    if sweeps:
        _judge_rest(part, probe, sweeps)
    if not all(each.passed for each in probe.measurements):
        probe.unusable.add(part.name)


def touch_marks(part: LightPenFrame, probe: Probe) -> Steps:
    marks: list[Mark] = []
    for name, place in MARKS.items():
        first = (
            tr("Let go of the button.")
            if marks
            else tr("Lay the frame on its sheet of nine marks.")
        )
        text = tr(
            "{first_text} Touch the pen to the {mark_text} mark, and hold its button.",
            first_text=first,
            mark_text=name,
        )
        yield Instruction(text, ("touch", *place), confirm=False)
        mark = yield from _await_touch(part, probe, name, was_lit=bool(marks))
        if mark is None:
            return
        marks.append(mark)
    yield Instruction(tr("Put the pen down."), confirm=False)
    if _judge_wiring(part, probe, marks) and _judge_light(part, probe, marks):
        _calibrate(part, probe, marks)


def _sweeps(part: LightPenFrame, probe: Probe, count: int) -> Steps:
    """That many, or none and a failure. The pen is pulsed only meanwhile."""
    pen = probe.driver(LightPen)
    sweeps: list[Sweep] = []
    until_us = probe.now_us + _SILENT_US
    pen.on_sweep = sweeps.append
    pen.want(True)
    try:
        while len(sweeps) < count and probe.now_us < until_us:
            yield (count - len(sweeps)) * part.scan.period_us
    finally:
        pen.want(False)
        pen.on_sweep = None
    if len(sweeps) >= count:
        return sweeps
    lost = probe.suspect(
        tr_cause("light_pen.no_readings", "It sends no readings: check its USB cable."),
        part.pulsed.host,
    )
    probe.expect(
        tr("is read"),
        False,
        tr("{count} sweeps of {total}", count=len(sweeps), total=count),
        causes=[lost],
    )
    return []


def _judge_rest(part: LightPenFrame, probe: Probe, sweeps: Sequence[Sweep]) -> None:
    channels = list(zip(*(sweep.channels for sweep in sweeps), strict=True))
    room_ua = max(fmean(each.steady for each in own) for own in channels) * _FIRST_UA / FULL_COUNT
    rests = [fmean(each.before for each in own) * 100 / FULL_COUNT for own in channels]
    steady = tr_cause(
        "light_pen.steady_wire",
        "The first stages' wire to {pin} is open or shorted.",
        pin=part.steady,
    )
    causes = [
        tr_cause("light_pen.too_bright", "Sun or a hot lamp shines on the frame: shade the bench."),
        steady,
    ]
    dark = [
        steady,
        tr_cause(
            "light_pen.unbiased",
            "The first stages are unbiased: fit their bias resistors, or add daylight.",
        ),
    ]
    if not part.biased:
        dark.reverse()
    if room_ua < part.min_room_ua:
        causes = dark
    low, high = part.min_room_ua, part.max_room_ua
    room_ua = round(room_ua, 2)
    if not probe.measure(tr("room light"), room_ua, low=low, high=high, unit="µA", causes=causes):
        return
    railed = sum(map(is_too_dark, sweeps))
    found = tr("on it in {count} sweeps of {total}", count=railed, total=len(sweeps))
    if probe.expect(tr("has its first stages off the rail"), not railed, found, causes=dark):
        pulsed = tr_cause(
            "light_pen.pulsed_wire",
            "The AC stages' wire to {pin} is open, shorted or swapped.",
            pin=part.pulsed,
        )
        bias = tr_cause(
            "light_pen.bias_wrong", "An AC stage's bias resistors or coupling capacitor are wrong."
        )
        worst = max(rests, key=lambda percent: abs(percent - 100 / 3))
        probe.measure(tr("resting level"), worst, low=28, high=39, unit="%", causes=[pulsed, bias])


def _await_touch(part: LightPenFrame, probe: Probe, name: str, was_lit: bool) -> Steps:
    """The button must be let go between marks, which is how one is told from the next."""
    until_us = probe.now_us + TIMEOUT_US
    while probe.now_us < until_us:
        yield _POLL_INTERVAL_US
        if not (sweeps := (yield from _sweeps(part, probe, 1))):
            return None
        if not sample_of(sweeps[-1], part.wiring).lit:
            was_lit = False
        elif not was_lit:
            yield _SETTLE_US
            if not (sweeps := (yield from _sweeps(part, probe, SWEEPS))):
                return None
            held = [sample_of(sweep, part.wiring) for sweep in sweeps]
            if all(each.lit for each in held):
                return mark_of(part.frame, name, held)
    if was_lit:
        stuck = [
            tr_cause("light_pen.button_jammed", "Its button is jammed, or was not let go."),
            tr_cause(
                "light_pen.pulse_leaks", "{pulse_pin} leaks into a reading.", pulse_pin=part.pulse
            ),
        ]
        probe.expect(
            tr("goes dark"),
            False,
            tr("still lit before the {mark_text} mark", mark_text=name),
            causes=stuck,
        )
    else:
        dead = [
            tr_cause(
                "light_pen.dead", "Its infrared LEDs, its button, its lead or its MOSFET are dead."
            ),
            tr_cause(
                "light_pen.pulse_wire",
                "The wire to {pulse_pin} or {pin} is open, shorted or swapped.",
                pulse_pin=part.pulse,
                pin=part.pulsed,
            ),
        ]
        probe.expect(
            tr("lights"), False, tr("no light at the {mark_text} mark", mark_text=name), causes=dead
        )
    return None


def _judge_wiring(part: LightPenFrame, probe: Probe, marks: Sequence[Mark]) -> bool:
    """Each diode's light rises and falls over the marks in a way of its own, whatever its gain."""
    require_unclipped(part.name, marks)
    totals = [sum(mark.signals[diode] for mark in marks) for diode in range(len(DIODES))]
    clear = [diode for diode, total in enumerate(totals) if total > _FAINT * median(totals)]
    seen = {diode: _best_match(part.frame, diode, marks) for diode in clear}
    wrong = {diode: other for diode, other in seen.items() if other != diode}
    found = ", ".join(
        tr("{diode} reads as {other}", diode=DIODES[diode], other=DIODES[other])
        for diode, other in wrong.items()
    )
    bits = 0
    for diode, other in wrong.items():
        bits |= part.wiring[diode] ^ part.wiring[other]
    pins = " or ".join(f"S{bit} ({pin})" for bit, pin in enumerate(part.select) if bits >> bit & 1)
    causes = [
        tr_cause(
            "light_pen.select_wire",
            "The multiplexers' select wire {pins_text} is open, shorted or swapped.",
            pins_text=pins,
        ),
        tr_cause(
            "light_pen.diodes_miswired",
            "Diodes are on the wrong channels: compare their wires with `diodes` in the unit file.",
        ),
        tr_cause(
            "light_pen.marks_out_of_order",
            "The marks were touched out of order, or the frame lies the wrong way round.",
        ),
    ]
    if len(wrong) <= 2:  # a select wire moves half of the channels
        causes.append(causes.pop(0))
    return probe.expect(tr("has each diode on its channel"), not wrong, found, causes=causes)


def _best_match(frame: PenFrame, diode: int, marks: Sequence[Mark]) -> int:
    """The diode whose place best explains what was read for this one."""
    usable = [mark for mark in marks if diode // 2 in mark.corners] or marks

    def misfit(other: int) -> float:
        gains = []
        for mark in usable:
            axes = frame.offset(other // 2, mark.x_mm, mark.y_mm)
            gains.append(log(max(mark.signals[diode], 1) * hypot(*axes) ** 3 / axes[other % 2]))
        mean = fmean(gains)
        return sum((each - mean) ** 2 for each in gains)

    return min(range(len(DIODES)), key=misfit)


def _judge_light(part: LightPenFrame, probe: Probe, marks: Sequence[Mark]) -> bool:
    gains = gains_of(part.name, part.frame, marks)
    usual, good = max(median(gains), 1), []
    for name, gain in zip(DIODES, gains, strict=True):
        percent = 100 * gain / usual
        causes = _why_weak(name, gain / usual)
        if probe.measure(name, percent, low=part.min_diode_percent, unit="%", causes=causes):
            good.append(gain)
    faded = [
        tr_cause(
            "light_pen.faint",
            "The pen is faint: clean its ball, and check its LEDs and their resistor.",
        )
    ]
    mw_sr = fmean(good or gains) / _GAIN_PER_MW_SR
    bright = probe.measure(
        tr("brightness"), mw_sr, low=part.min_pen_mw_sr, unit="mW/sr", causes=faded
    )
    return bright and len(good) == len(DIODES)


def _why_weak(diode: str, share: float) -> list[str]:
    if share > _FAINT:
        return [
            tr_cause(
                "light_pen.diode_dim",
                "Diode {diode} is dim: wipe it, check its amplifier's resistor, or replace it.",
                diode=diode,
            )
        ]
    causes: list[str] = [
        tr_cause(
            "light_pen.diode_dead", "Diode {diode} is dead, reversed or unsoldered.", diode=diode
        ),
        tr_cause("light_pen.diode_covered", "Diode {diode} is covered.", diode=diode),
    ]
    return causes if share < _NOISE else causes[::-1]


def _calibrate(part: LightPenFrame, probe: Probe, marks: Sequence[Mark]) -> None:
    calibration = fit(part.name, part.frame, marks)
    triangulator = Triangulator(part.frame, calibration)
    percent = 100 * sqrt(fmean(miss_mm(triangulator, mark) ** 2 for mark in marks)) / part.width_mm
    causes = [
        tr_cause(
            "light_pen.off_the_marks",
            "The pen was not held on the marks, or the frame moved on its sheet.",
        ),
        tr_cause(
            "light_pen.corner_loose",
            "A corner is loose or partly shaded, or the frame is not the size that its file says.",
        ),
    ]
    if probe.measure(
        tr("position error"), percent, high=part.max_error_percent, unit="%", causes=causes
    ):
        probe.calibration = calibration
