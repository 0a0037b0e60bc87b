"""Calibrates a die tray on nothing and on white, and teaches it other dice."""

import dataclasses
from collections import Counter
from collections.abc import Generator, Sequence
from statistics import median
from typing import TypeVar

from tablewire.drivers.core.calibration import Instruction, Procedure
from tablewire.drivers.core.qa.steps import fault_cause
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts.die_reader import DieReader
from tablewire.drivers.parts.die_reader.driver import SCAN_US, Tray
from tablewire.drivers.parts.die_reader.marks import (
    BOLD,
    CELLS,
    FAINT,
    Underside,
    alike,
    pattern,
    rotations,
)
from tablewire.drivers.parts.die_reader.sensor import (
    CLIPPED,
    DIMMEST_DIE,
    TrayCalibration,
    TrayScan,
    mean_signal,
)
from tablewire.drivers.parts.die_reader.templates import misfit
from tablewire.errors import HardwareError

_SCANS = 6
GLARE_SCANS = 24  # the glare is faint, and is the proof that a cell works
_MIN_WHITE_COUNTS = 30  # some ten times the noise of a scan
MAX_GLARE = 0.3  # of white
_TRIES = 3
_MAX_SHOWINGS = 12  # of one face

T = TypeVar("T")
Steps = Generator[Instruction | int, None, T]


def calibrate(part: DieReader, toy: Toy, earlier: object = None) -> Procedure:
    """The dice that were taught are kept."""
    taught = earlier.taught if isinstance(earlier, TrayCalibration) else ()
    tray = _tray(part, toy)
    empty = yield from _measure(
        tray, "Empty the tray, and shade it with a hand.", "empty", count=GLARE_SCANS
    )
    blank = yield from _measure(tray, "Put a blank white die in the pocket.", "blank")
    white = [full - glare for full, glare in zip(blank, empty, strict=True)]
    _check_cells(part, empty, white)
    calibration = TrayCalibration(tuple(empty), tuple(white), taught)
    for name in part.dice:
        yield from _check_die(part, tray, calibration, name)
    return calibration


recalibrate = calibrate


def teach(
    part: DieReader, toy: Toy, calibration: TrayCalibration, die: str, faces: Sequence[str]
) -> Procedure:
    """Learn what lies under each of a die's faces. With no faces, forget the die."""
    tray, learnt = _tray(part, toy), []
    others = [each for each in calibration.taught if each.die != die]
    for number, top in enumerate(faces):
        marks, faint = yield from _learn(tray, calibration, die, number, top)
        learnt.append(Underside(die, top, marks, faint))
        for one, other, apart in alike([*part.undersides(), *others, *learnt]):
            if other is learnt[-1] and not apart and one.top != top:
                raise HardwareError(
                    f"The tray cannot tell '{top}' from the {one.die} die's '{one.top}': the "
                    "marks under them are the same. Nothing was taught. Use a die with other marks."
                )
    faint = any(each.faint for each in learnt)
    return dataclasses.replace(
        calibration, taught=(*others, *(each._replace(faint=faint) for each in learnt))
    )


def similar_faces(part: DieReader, calibration: TrayCalibration, die: str) -> list[str]:
    """A warning for each face of a taught die that one weak cell could turn into another."""
    warnings = (
        f"'{one.top}' ({one.die}) and '{other.top}' ({other.die}) differ in one cell only "
        "underneath, so one is refused unless the window's glare shows that the cell works."
        for one, other, apart in alike([*part.undersides(), *calibration.taught])
        if apart and die in (one.die, other.die) and one.top != other.top
    )
    return list(dict.fromkeys(warnings))


def _tray(part: DieReader, toy: Toy) -> Tray:
    tray = toy.driver(part.role, Tray)
    assert tray
    return tray


def least_symmetrical(part: DieReader, die: str) -> Underside:
    """The face of a die that is the likeliest to show crossed wires."""
    faces = (each for each in part.undersides() if each.die == die)
    return max(faces, key=lambda each: len(set(rotations(each.marks))))


def take_scans(tray: Tray, count: int = _SCANS) -> Steps[list[TrayScan]]:
    scans: list[TrayScan] = []
    listener, tray.on_scan = tray.on_scan, scans.append
    tray.want(True)
    try:
        while len(scans) < count:
            yield SCAN_US // 2
            if tray.fault:
                raise HardwareError(fault_cause(tray.fault))
    finally:
        tray.on_scan = listener
        tray.want(False)
    return scans[:count]


def _measure(tray: Tray, text: str, *action: object, count: int = _SCANS) -> Steps[list[float]]:
    yield Instruction(text, action)
    scans = yield from take_scans(tray, count)
    if any(max(scan.lit) >= CLIPPED for scan in scans):
        raise HardwareError(
            "A cell is at the top of its range. Move the tray out of strong light. If it is in "
            "shade already, fit smaller load resistors."
        )
    return mean_signal(scans)


def _check_cells(part: DieReader, empty: Sequence[float], white: Sequence[float]) -> None:
    if max(white) < _MIN_WHITE_COUNTS:
        raise HardwareError(
            f"{part.name} sees no die. If the blank one is in the pocket, the emitters are dead "
            f"or stuck on: check their supply, their MOSFET and {part.emitters}."
        )
    typical = median(white)
    least = max(_MIN_WHITE_COUNTS, 0.8 * typical / part.gain_ratio)
    for cell, pin, glare, counts in zip(CELLS, part.pins(), empty, white, strict=True):
        name = f"{part.name}'s cell {cell} ({pin})"
        if counts < least:
            raise HardwareError(
                f"{name} gives {round(2 * counts)} mV on white, beside a typical "
                f"{2 * typical:.0f}. Check its emitter and sensor, and that the die is blank."
            )
        if glare > MAX_GLARE * counts:
            raise HardwareError(f"{name} sees light in the empty tray. Clean its window.")


def _check_die(part: DieReader, tray: Tray, calibration: TrayCalibration, name: str) -> Steps[None]:
    face = least_symmetrical(part, name)
    number = part.dice[name].faces().index(face.top)
    text = f"Put the {name} die in the pocket, with {face.top} on top."
    for attempt in range(_TRIES):
        again = "Not read as that. " * bool(attempt)
        signal = yield from _measure(tray, again + text, "show", name, number)
        seen = pattern(calibration.levels(signal), BOLD)
        if seen in rotations(face.marks):
            return
    raise HardwareError(
        f"Under the {name} die's {face.top}, {part.name} sees {_rows(seen)}, not "
        f"{_rows(face.marks)}. Check the order of `cells`, the die's marks and their ink."
    )


def _learn(
    tray: Tray, calibration: TrayCalibration, die: str, number: int, top: str
) -> Steps[tuple[str, bool]]:
    """The marks that lead all others by two showings, and whether any showing was faint."""
    votes: Counter[str] = Counter()
    faint = False
    text = f"Face {number + 1} of 6: put the die in the pocket with {top} on top."
    for _ in range(_MAX_SHOWINGS):
        levels = calibration.levels((yield from _measure(tray, text, "show", die, number)))
        marks = pattern(levels, FAINT) if max(levels) > DIMMEST_DIE else None
        if marks:
            faint |= marks != pattern(levels, BOLD)
            faint |= misfit(levels, marks, faint=True) < misfit(levels, marks, faint=False)
        text = f"{'' if marks else 'Not clear. '}Give it a quarter turn, with {top} still on top."
        if marks:
            votes[min(rotations(marks))] += 1
            best, lead = votes.most_common(1)[0]
            if 2 * lead - votes.total() >= 2:
                return best, faint
    raise HardwareError(
        f"The marks under '{top}' are not clear. Nothing was taught. Use a white die whose marks "
        "are large, and black in infrared."
    )


def _rows(marks: str | None) -> str:
    return f'"{marks[:3]} {marks[3:6]} {marks[6:]}"' if marks else "no clear marks"
