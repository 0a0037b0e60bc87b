"""The light pen is held at nine marks, which give each diode's gain and each corner's bends."""

from collections.abc import Generator, Sequence
from math import atan2, degrees, hypot, inf, radians
from statistics import fmean, median
from typing import NamedTuple

from tablewire.drivers.core.calibration import Instruction, Procedure
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts.light_pen import LightPenFrame
from tablewire.drivers.parts.light_pen.driver import LightPen
from tablewire.drivers.parts.light_pen.sensor import SUNNY, TOO_DARK, PenSample, is_too_dark
from tablewire.drivers.parts.light_pen.triangulation import (
    CORNERS,
    DIODES,
    PenCalibration,
    PenFrame,
    Triangulator,
    bend,
    bend_terms,
)
from tablewire.errors import HardwareError

_NEAR, _MIDDLE, _FAR = 0.15, 0.5, 0.85
MARKS: dict[str, tuple[float, float]] = {
    tr("top left"): (_NEAR, _NEAR),
    tr("top centre"): (_MIDDLE, _NEAR),
    tr("top right"): (_FAR, _NEAR),
    tr("middle left"): (_NEAR, _MIDDLE),
    tr("middle centre"): (_MIDDLE, _MIDDLE),
    tr("middle right"): (_FAR, _MIDDLE),
    tr("bottom left"): (_NEAR, _FAR),
    tr("bottom centre"): (_MIDDLE, _FAR),
    tr("bottom right"): (_FAR, _FAR),
}
SWEEPS = 10  # at each mark
_POLL_US, _TIMEOUT_US = 10_000, 5_000_000
_TRIES = 3
_MIN_SHARE = 0.5  # of the median diode's gain; good ones are within 25% of their nominal gain
_MIN_GAIN = 4.5e6  # half of what the faintest new pen, of 3 mW/sr, gives a nominal diode
_MAX_MISS = 0.04  # of the frame's width
_MAX_BEND_RAD = 0.5  # aim and beam width explain half of this; a swapped pair needs twice it
_STIFFNESS = 0.01  # draws the bends towards none, so that a shaky hand is not fitted too


class Mark(NamedTuple):
    name: str
    x_mm: float
    y_mm: float
    signals: list[float]
    corners: list[int]  # those that did not clip


def calibrate(light_pen: LightPenFrame, toy: Toy) -> Procedure:
    part, frame, pen = light_pen.name, light_pen.frame, toy.driver(light_pen.role, LightPen)
    assert pen
    samples: list[PenSample] = []
    dark: list[bool] = []  # for each of those samples
    marks = []
    yield Instruction("Lay the frame on its sheet of nine marks, out of the sun.", ("begin",))
    pen.on_sample = samples.append
    pen.on_sweep = lambda sweep: dark.append(is_too_dark(sweep))
    pen.want(True)
    try:
        for name, (x, y) in MARKS.items():
            held = yield from _hold(part, name, x, y, samples, dark)
            marks.append(mark_of(frame, name, held))
    finally:
        pen.want(False)
        pen.on_sample = pen.on_sweep = None
    yield Instruction("Put the pen down.", ("end",), confirm=False)
    return fit(part, frame, marks)


def mark_of(frame: PenFrame, name: str, held: Sequence[PenSample]) -> Mark:
    x, y = MARKS[name]
    signals = [fmean(each) for each in zip(*(g.signals for g in held), strict=True)]
    corners = [c for c in range(len(CORNERS)) if all(c not in g.clipped for g in held)]
    return Mark(name, x * frame.width_mm, y * frame.height_mm, signals, corners)


def _hold(
    part: str, name: str, x: float, y: float, samples: list[PenSample], dark: list[bool]
) -> Generator[Instruction | int, None, list[PenSample]]:
    again = ""
    for _ in range(_TRIES):
        yield Instruction(f"{again}Hold the pen, lit, on the {name} mark.", ("hold", x, y))
        samples.clear()
        dark.clear()
        for _ in range(_TIMEOUT_US // _POLL_US):
            yield _POLL_US
            if len(samples) >= SWEEPS + 2:
                break
        else:
            raise HardwareError(f"No readings of {part} arrive. Check its bridge and USB cable.")
        held = samples[2:]  # the first may have been on their way already
        if any(each.sunny for each in held):
            raise HardwareError(f"{part}: {' '.join(SUNNY)}")
        if any(dark):
            raise HardwareError(f"{part}: {' '.join(TOO_DARK)}")
        if all(each.lit for each in held):
            return held
        again = "No light seen. "
    raise HardwareError(
        f"No diode sees {part} at the {name} mark. Keep its button down, and check its LEDs, "
        "its lead and its MOSFET."
    )


def require_unclipped(part: str, marks: Sequence[Mark]) -> None:
    for name, its_marks in zip(CORNERS, _unclipped(marks), strict=True):
        if len(its_marks) < 5:
            raise HardwareError(
                tr_cause(
                    "light_pen.corner_saturated",
                    "The {corner} corner of {part} saturates at {count} of the "
                    "marks. Move away from "
                    "flickering lamps, and check its AC stages.",
                    corner=name,
                    part=part,
                    count=len(marks) - len(its_marks),
                )
            )


def gains_of(part: str, frame: PenFrame, marks: Sequence[Mark]) -> tuple[float, ...]:
    require_unclipped(part, marks)
    seen = _unclipped(marks)
    return tuple(_gain(frame, diode, seen[diode // 2]) for diode in range(len(DIODES)))


def fit(part: str, frame: PenFrame, marks: Sequence[Mark]) -> PenCalibration:
    gains, seen = gains_of(part, frame, marks), _unclipped(marks)
    _check_gains(part, gains)
    bends = tuple(_bends(frame, corner, each, gains) for corner, each in enumerate(seen))
    _check_bends(part, bends)
    calibration = PenCalibration(gains, bends)
    triangulator = Triangulator(frame, calibration)
    worst_mm, name = max((miss_mm(triangulator, mark), mark.name) for mark in marks)
    if worst_mm > _MAX_MISS * frame.width_mm:
        raise HardwareError(
            tr_cause(
                "light_pen.corners_disagree",
                "The corners of {part} do not agree on the {mark_text} mark. "
                "Try again with the pen "
                "on each mark, and check `diodes`, `width_mm` and `height_mm` in the unit file.",
                part=part,
                mark_text=name,
            )
        )
    return calibration


def _unclipped(marks: Sequence[Mark]) -> list[list[Mark]]:
    return [[mark for mark in marks if corner in mark.corners] for corner in range(len(CORNERS))]


def _gain(frame: PenFrame, diode: int, marks: Sequence[Mark]) -> float:
    got = due = 0.0
    for mark in marks:
        axes = frame.offset(diode // 2, mark.x_mm, mark.y_mm)
        got += mark.signals[diode] * hypot(*axes) ** 2
        due += axes[diode % 2] / hypot(*axes)
    return got / due


def _check_gains(part: str, gains: Sequence[float]) -> None:
    usual = median(gains)
    if usual < _MIN_GAIN:
        raise HardwareError(
            tr_cause(
                "light_pen.below_minimum",
                "{part} gives {share} of the least light that will do. Clean its ball, and check "
                "its LEDs and their resistor.",
                part=part,
                share=f"{usual / _MIN_GAIN:.0%}",
            )
        )
    gain, name = min(zip(gains, DIODES, strict=True))
    if gain < _MIN_SHARE * usual:
        raise HardwareError(
            tr_cause(
                "light_pen.diode_weak",
                "Diode {diode} of {part} gives {share} of what the others do. Uncover and wipe it, "
                "and check its wiring and its place in `diodes`.",
                diode=name,
                part=part,
                share=f"{max(gain, 0) / usual:.0%}",
            )
        )


def _check_bends(part: str, bends: Sequence[Sequence[float]]) -> None:
    for name, weights in zip(CORNERS, bends, strict=True):
        max_rad = max(abs(bend(weights, radians(deg))) for deg in (15, 45, 75))
        if max_rad > _MAX_BEND_RAD:
            raise HardwareError(
                tr_cause(
                    "light_pen.corner_misaimed",
                    "The {corner} corner of {part} points {degrees} degrees "
                    "wrong. Aim its diodes along "
                    "the edges, and check their places in `diodes`.",
                    corner=name,
                    part=part,
                    degrees=f"{degrees(max_rad):.0f}",
                )
            )


def _bends(
    frame: PenFrame, corner: int, marks: Sequence[Mark], gains: Sequence[float]
) -> tuple[float, ...]:
    """Least squares. A hand's miss turns the bearing of a near mark more, so that counts less."""
    rows = []
    for mark in marks:
        h, v = (mark.signals[diode] / gains[diode] for diode in (2 * corner, 2 * corner + 1))
        dx, dy = frame.offset(corner, mark.x_mm, mark.y_mm)
        raw, weight = atan2(v, h), hypot(dx, dy) / frame.width_mm
        rows.append([weight * each for each in (*bend_terms(raw), atan2(dy, dx) - raw)])
    size = len(rows[0]) - 1
    normal = [
        [sum(row[i] * row[j] for row in rows) + _STIFFNESS * (i == j) for j in range(size + 1)]
        for i in range(size)
    ]
    for i in range(size):  # Gauss-Jordan; the matrix is positive definite, so needs no pivoting
        pivot = [each / normal[i][i] for each in normal[i]]
        normal = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in normal]
        normal[i] = pivot
    return tuple(row[-1] for row in normal)


def miss_mm(triangulator: Triangulator, mark: Mark) -> float:
    fix = triangulator.cross([triangulator.ray(corner, mark.signals) for corner in mark.corners])
    return hypot(fix.x - mark.x_mm, fix.y - mark.y_mm) if fix else inf
