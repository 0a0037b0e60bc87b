"""Checks that the cells see a blank die about equally well, and read marks in the right places."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import TIMEOUT_US, Probe, Step, Steps, suspect_at
from tablewire.drivers.parts.die_reader import DieReader
from tablewire.drivers.parts.die_reader.calibration import (
    GLARE_SCANS,
    MAX_GLARE,
    least_symmetrical,
    take_scans,
)
from tablewire.drivers.parts.die_reader.driver import SCAN_US, Tray
from tablewire.drivers.parts.die_reader.marks import BOLD, CELLS, Underside, pattern, rotations
from tablewire.drivers.parts.die_reader.sensor import (
    CLIPPED,
    DIMMEST_DIE,
    TrayCalibration,
    TrayScan,
    mean_signal,
)

MV_PER_COUNT = 2
_POLL_INTERVAL_US = 250_000 - SCAN_US
_STILL_SHARE, _STILL_COUNTS = 0.06, 16  # the counts are four sigma of noise between two scans
_USEFUL_ROOM_COUNTS = 10  # over ten times the noise of six scans
_TRIES = 3
_ODD_SHARE = 0.6  # of the worst cell's misfit, for another to be named with it
# A cell also gets light from the emitters round it, so on white the outer ones get less.
_PLACE_SHARES = 0.9, 0.95, 0.9, 0.95, 1.0, 0.95, 0.9, 0.95, 0.9
# A cell's signal under a die over that under a card on the rim, against an edge cell's.
_CARD_RATIOS = 1.2, 1.0, 1.2, 1.0, 0.83, 1.0, 1.2, 1.0, 1.2
_CARD_SENSITIVITY = 0.75  # the share of that ratio which is due to the cell's own emitter
_CARD_LEVELS = 0.04, 0.35  # of white
_MIN_REFLECTOR_GLARE = 0.04  # of white; the design is 5%, less the spread of this measurement
_NEIGHBOURS = [(n, n + 1) for n in range(8) if n % 3 < 2] + [(n, n + 3) for n in range(6)]
_BRIGHT = tr_cause("die_reader.too_bright", "The light is too strong: shade the tray.")
_CLIPS = tr_cause(
    "die_reader.cell_saturated",
    "A cell's wire is open or touches 3.3 V, or its load resistor is open or too large.",
)


def checks(part: DieReader) -> Iterable[Step]:
    yield Step(part.name, tr("dice"), "hands", partial(read_dice, part))


def read_dice(part: DieReader, probe: Probe) -> Steps:
    if not (calibration := (yield from _calibrate(part, probe))):
        return
    for face in _test_faces(part):
        if not (yield from _read_face(part, probe, calibration, face)):
            return
    probe.calibration = calibration


def _calibrate(part: DieReader, probe: Probe) -> Steps:
    def has_die(scan: TrayScan) -> bool:
        return max(mean_signal([scan])) * MV_PER_COUNT >= part.min_white_mv

    def is_bare(scan: TrayScan) -> bool:
        return not has_die(scan) and max(scan.lit) < CLIPPED

    (first,) = yield from take_scans(probe.driver(Tray), 1)
    if has_die(first):  # as when the step is repeated
        yield Instruction(tr("Empty {part}.", part=part.name), ("empty",), confirm=False)
        yield from _watch(probe, lambda scan: not has_die(scan))
    yield Instruction(
        tr("Put a blank white die in {part}.", part=part.name), ("fetch", "blank"), confirm=False
    )
    blank = yield from _watch(probe, has_die)
    if not (
        _is_shaded(part, probe, tr("most light with a die"), blank)
        and _emitters_switch(part, probe, blank)
    ):
        return None
    yield Instruction(tr("Take it out, and shade the tray with a hand."), ("empty",), confirm=False)
    empty = yield from _watch(probe, is_bare)
    causes = [
        tr_cause("die_reader.die_left_in", "The die was left in."),
        tr_cause("die_reader.window_or_pocket", "The window is dirty, or the pocket is not black."),
    ]
    if not probe.expect(tr("sees the die go"), not has_die(empty[-1]), causes=causes):
        return None
    if not _is_shaded(part, probe, tr("most light when empty"), empty):
        return None
    glare = mean_signal([*empty, *(yield from _more_of(probe, empty, is_bare))])
    white = [full - each for full, each in zip(mean_signal(blank), glare, strict=True)]
    room = [sum(cell) / len(empty) for cell in zip(*(scan.dark for scan in empty), strict=True)]
    if not (emitters := _emitters_by_room(white, room)) and min(white) > 0:
        emitters = yield from _emitters_by_card(part, probe, glare, white)
        if not emitters:
            return None
    if not _cells_are_valid(part, probe, white, glare, emitters):
        return None
    causes = [
        tr_cause(
            "die_reader.reflector",
            "The reflector over b2 is missing or too small, or `centre_reflector` is wrong.",
        )
    ]
    if part.centre_reflector and not probe.measure(
        tr("b2 reflector"), glare[4] / white[4], low=_MIN_REFLECTOR_GLARE, causes=causes
    ):
        return None
    return TrayCalibration(tuple(glare), tuple(white))


def _more_of(probe: Probe, scans: Sequence[TrayScan], wanted: Callable[[TrayScan], bool]) -> Steps:
    more = yield from take_scans(probe.driver(Tray), GLARE_SCANS - len(scans))
    return [scan for scan in more if wanted(scan) and _alike(scans[-1], scan)]


def _emitters_by_room(white: Sequence[float], room: Sequence[float]) -> list[float]:
    """Each emitter's share of a typical one's light, or nothing if the room is too dark.

    Room light reaches a sensor without its emitter, and so tells which of the two is weak.
    """
    if sorted(room)[1] < _USEFUL_ROOM_COUNTS:  # one cell may be dead
        return []
    return _relative(white, room, _PLACE_SHARES)


def _emitters_by_card(
    part: DieReader, probe: Probe, glare: Sequence[float], white: Sequence[float]
) -> Steps:
    """The same without room light: a card on the rim is lit mostly by the other emitters."""
    levels = TrayCalibration(tuple(glare), tuple(white)).levels

    def has_card(scan: TrayScan) -> bool:
        return _CARD_LEVELS[0] < median(levels(mean_signal([scan]))) < _CARD_LEVELS[1]

    text = tr("Lay a white card flat on the rim of {part}'s pocket.", part=part.name)
    yield Instruction(text, ("fetch", "card"), confirm=False)
    scans = yield from _watch(probe, has_card)
    causes = [
        tr_cause(
            "die_reader.no_card",
            "No white card was laid on the rim, or the pocket is not 5 mm deep.",
        )
    ]
    if not probe.expect(tr("sees the card"), has_card(scans[-1]), causes=causes):
        return []
    scans += yield from _more_of(probe, scans, has_card)
    card = [full - each for full, each in zip(mean_signal(scans), glare, strict=True)]
    return [1 - (1 - each) / _CARD_SENSITIVITY for each in _relative(white, card, _CARD_RATIOS)]


def _relative(
    white: Sequence[float], other: Sequence[float], usual: Sequence[float]
) -> list[float]:
    """The ratio of two readings cancels a sensor's gain. A dead sensor's cell counts as 1."""
    cells = zip(white, other, usual, strict=True)
    ratios = [a / b / share if b >= _USEFUL_ROOM_COUNTS / 2 else None for a, b, share in cells]
    typical = median(each for each in ratios if each is not None)
    return [1 if each is None or typical <= 0 else each / typical for each in ratios]


def _is_shaded(part: DieReader, probe: Probe, name: str, scans: Sequence[TrayScan]) -> bool:
    peaks = [max(cell) for cell in zip(*(scan.lit for scan in scans), strict=True)]
    clipped = [cell for cell, peak in enumerate(peaks) if peak >= CLIPPED]
    causes: list[str | Suspect] = [_BRIGHT, _CLIPS]
    if len(clipped) == 1:
        causes = [_in_cells(part, clipped, _CLIPS), _BRIGHT]
    top_mv, max_mv = max(peaks) * MV_PER_COUNT, (CLIPPED - 1) * MV_PER_COUNT
    return probe.measure(name, top_mv, high=max_mv, unit="mV", causes=causes)


def _emitters_switch(part: DieReader, probe: Probe, blank: Sequence[TrayScan]) -> bool:
    """Emitters that are always on look like room light, which a die would have shut out."""
    causes = [
        tr_cause(
            "die_reader.emitters_off",
            "Its emitters do not light: check their supply, their MOSFET and its gate.",
        ),
        tr_cause(
            "die_reader.emitters_on",
            "Its emitters are always on: check their MOSFET and its gate's pull-down.",
        ),
    ]
    if median(blank[-1].dark) * MV_PER_COUNT >= part.min_white_mv:
        causes.reverse()
    suspects = [suspect_at(part.name, str(part.emitters), cause) for cause in causes]
    suspects.append(probe.suspect(tr_cause("die_reader.no_blank_die", "No blank die was put in.")))
    step_mv = max(mean_signal(blank)) * MV_PER_COUNT
    return probe.measure(
        tr("emitters' step"), step_mv, low=part.min_white_mv, unit="mV", causes=suspects
    )


def _cells_are_valid(
    part: DieReader, probe: Probe, white: list[float], glare: list[float], emitters: list[float]
) -> bool:
    evened = [counts / share for counts, share in zip(white, _PLACE_SHARES, strict=True)]
    least = part.min_cell_share or 0.9 / part.gain_ratio
    valid = True
    for n, cell in enumerate(CELLS):
        sensor, emitter, window = (
            _in_cells(part, [n], cause)
            for cause in (
                tr_cause(
                    "die_reader.sensor_weak",
                    "Cell {cell}'s sensor is weak or dead, or its wire is open or grounded.",
                    cell=cell,
                ),
                tr_cause(
                    "die_reader.emitter_dim", "Cell {cell}'s emitter is dim or dead.", cell=cell
                ),
                tr_cause("die_reader.window_dirty", "Cell {cell}'s window is dirty.", cell=cell),
            )
        )
        causes = [sensor, emitter, window]
        if emitters and not probe.measure(
            tr("{cell} emitter", cell=cell),
            emitters[n],
            low=part.min_emitter_share,
            causes=[emitter],
        ):
            valid, causes = False, [emitter, sensor, window]
        probe.measure(tr("{cell} contrast", cell=cell), white[n] * MV_PER_COUNT, unit="mV")
        valid &= probe.measure(
            tr("{cell} share", cell=cell), evened[n] / max(1, *evened), low=least, causes=causes
        ) and probe.measure(
            tr("{cell} glare", cell=cell), glare[n] / white[n], high=MAX_GLARE, causes=[window]
        )
    return valid


def _test_faces(part: DieReader) -> list[Underside]:
    """The most chequered face shows crossed neighbours however it is turned."""
    faces = part.undersides()
    chequered = sorted(faces, key=lambda f: sum(f.marks[a] == f.marks[b] for a, b in _NEIGHBOURS))
    lopsided = (least_symmetrical(part, die) for die in part.dice)
    return list(dict.fromkeys([*chequered[:1], *lopsided]))


def _read_face(
    part: DieReader, probe: Probe, calibration: TrayCalibration, face: Underside
) -> Steps:
    def has_die(scan: TrayScan) -> bool:
        return max(calibration.levels(mean_signal([scan]))) > DIMMEST_DIE

    text = tr(
        "Put the {die} die in {part}, with {top} on top.",
        die=face.die,
        part=part.name,
        top=face.top,
    )
    action = "fetch", "show", face.die, part.dice[face.die].faces().index(face.top)
    for attempt in range(_TRIES):
        again = tr("Not read as that. Take it out. {request_text}", request_text=text)
        yield Instruction(again if attempt else text, action, confirm=False)
        yield from _watch(probe, lambda scan: not has_die(scan), still=False)
        scans = yield from _watch(probe, has_die)
        levels = calibration.levels(mean_signal(scans))
        if (read := pattern(levels, BOLD) in rotations(face.marks)) or not has_die(scans[-1]):
            break
    name = tr("reads {die} {top}", die=face.die, top=face.top)
    if not has_die(scans[-1]):
        return probe.expect(
            name, False, tr("no die"), causes=[tr_cause("die_reader.no_die", "No die was put in.")]
        )
    misfits = min((_misfits(levels, marks) for marks in rotations(face.marks)), key=sum)
    odd = [n for n, each in enumerate(misfits) if each >= _ODD_SHARE * max(misfits)]
    cells = " and ".join(CELLS[n] for n in odd)
    causes = [
        _in_cells(
            part,
            odd,
            tr_cause(
                "die_reader.cells_crossed",
                "The wiring of {cells_text} is swapped or shorted with a neighbour's.",
                cells_text=cells,
            ),
        ),
        probe.suspect(
            tr_cause(
                "die_reader.marks_wrong", "The die's marks are wrong, or are not black in infrared."
            )
        ),
    ]
    return probe.expect(name, read, tr("wrong at {cells_text}", cells_text=cells), causes=causes)


def _misfits(levels: Sequence[float], marks: str) -> list[float]:
    """How far each cell is from the typical one of its colour."""
    cells = list(zip(levels, marks, strict=True))
    typical = {kind: median(level for level, mark in cells if mark == kind) for kind in set(marks)}
    return [abs(level - typical[mark]) for level, mark in cells]


def _watch(probe: Probe, wanted: Callable[[TrayScan], bool], still: bool = True) -> Steps:
    """Scans of the tray once it is as wanted, or as it is at the timeout."""
    tray, until_us = probe.driver(Tray), probe.now_us + TIMEOUT_US
    before: TrayScan | None = None
    while probe.now_us < until_us:
        (scan,) = yield from take_scans(tray, 1)
        if wanted(scan) and not still:
            return [scan]
        if wanted(scan) and before and _alike(before, scan):
            scans = yield from take_scans(tray)
            if all(wanted(each) and _alike(scan, each) for each in scans):
                return scans
        before = scan
        yield _POLL_INTERVAL_US
    return (yield from take_scans(tray))


def _alike(one: TrayScan, other: TrayScan) -> bool:
    pairs = zip(mean_signal([one]), mean_signal([other]), strict=True)
    return all(abs(a - b) <= _STILL_SHARE * abs(a) + _STILL_COUNTS for a, b in pairs)


def _in_cells(part: DieReader, cells: Sequence[int], cause: str) -> Suspect:
    return suspect_at(part.name, ", ".join(str(part.pins()[n]) for n in cells), cause)
