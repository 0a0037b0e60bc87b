"""From scans of a reflectance array to rolls of a die.

Every state but Moving needs STILL_US without change. A face is a roll only if the tray has been
empty since the last roll, so the same number can come twice and a die left lying counts once.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot
from operator import le, sub
from statistics import fmean, pstdev
from typing import ClassVar, Literal, NamedTuple

from tablewire.drivers.core.events import Emit, Event, PartFault, Recovered
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.drivers.parts.die_reader.landing import was_placed
from tablewire.drivers.parts.die_reader.marks import (
    BOLD,
    CELLS,
    FAINT,
    Underside,
    pattern,
    rotations,
)
from tablewire.drivers.parts.die_reader.templates import best_faint, rivals

REVISION = 2  # of the rules that judge a scan
STILL_US = 150_000
CLIPPED = 1550  # counts of 2 mV. The driver reports a saturated sensor as this or more.
EMPTY_BELOW = 0.12  # of calibrated white, in every cell
DIMMEST_DIE = 0.4
# Of what today's emitters give on white. A die that stands on an edge lights one row, as six
# marks do, but more dimly. On the twin, this threshold separates the two.
_DIMMEST_TODAY = 0.72
_AVERAGED = 4  # scans
_STILL_SHARE, _STILL_COUNTS = 0.06, 16  # of white, and four sigma of noise between two scans
_USEFUL_GLARE = 60  # counts over the array; less is lost in noise
_STRIKES = 3
_FAINTEST_DIE = 0.03  # of white, over the empty tray, in any cell
_MAX_BARE_SCANS, _MAX_PATH_SCANS = 16, 24
_BARE_SPREAD = 0.012  # of white: a scan that is brighter than the rest by this saw a die coming
_SCAN_NOISE, _CALIBRATION_NOISE = 2.3, 0.5  # standard deviations, in counts
_PROOF_SIGMAS = 3.5
_DIMMEST_WHITE = 0.85  # a white cell between marks, as a share of one on a blank face
_MAX_GLARE_GAIN = 1.3  # more is dirt, a die or a finger

Why = Literal["cocked", "unknown", "dazzled"]


@stored_as("Empty")
@dataclass(frozen=True, slots=True)
class Empty(Event):
    """No die is in the pocket."""


@stored_as("Moving")
@dataclass(frozen=True, slots=True)
class Moving(Event):
    """Something in the pocket is changing."""


@stored_as("Rolled")
@dataclass(frozen=True, slots=True)
class Rolled(Event):
    """A die came to rest with `face` on top. `dice` are those that it can be.

    >>> with tablewire.open_toy("sealed-with-a-kiss", sim=True) as toy:
    ...     toy.twin.roll(3)
    ...     print(toy.seen(tablewire.Rolled)[0].face)
    3
    """

    face: str
    dice: tuple[str, ...]
    thrown_us: int  # when the tray was last empty


@stored_as("Placed")
@dataclass(frozen=True, slots=True)
class Placed(Event):
    """A die was put down with `face` on top, not thrown. `Rolled` follows unless it is refused.

    >>> with tablewire.open_toy("sealed-with-a-kiss", sim=True) as toy:
    ...     toy.twin.do("tray", "place", 2)
    ...     print(toy.seen(tablewire.Placed)[0].face)
    2
    """

    face: str


@stored_as("Lying")
@dataclass(frozen=True, slots=True)
class Lying(Event):
    """A die shows `face`, but has not left the pocket since its roll or since sensing began."""

    face: str


@stored_as("Unreadable")
@dataclass(frozen=True, slots=True)
class Unreadable(Event):
    """A die is still, but cannot be read. `why` is "cocked", "unknown" or "dazzled".

    >>> with tablewire.open_toy("sealed-with-a-kiss", sim=True) as toy:
    ...     toy.twin.roll(6)
    ...     toy.twin.do("tray", "cock")
    ...     toy.wait(0.5)
    ...     print(toy.seen(tablewire.Unreadable)[-1].why)
    cocked
    """

    why: Why


@stored_as("die.scan")
class TrayScan(NamedTuple):
    """Nine readings with the emitters off, and nine with them on.

    A scan names the rules that judge it, so that a stored capture replays as it happened. Revision
    1 has no templates and no test for a weak cell, a barely visible die or a die that is put down.
    """

    t_us: int
    dark: Sequence[int]
    lit: Sequence[int]
    revision: int = 1


@dataclass(frozen=True)
class TrayCalibration:
    """Lit minus dark in counts: on the empty tray, and what a white face adds to that."""

    empty: tuple[float, ...]
    white: tuple[float, ...]
    taught: tuple[Underside, ...] = ()

    def __post_init__(self) -> None:
        if len(self.empty) != 9 or len(self.white) != 9 or min(self.white) <= 0:
            raise ValueError("a tray has nine cells, each of which sees white")

    def levels(self, signal: Sequence[float]) -> list[float]:
        cells = zip(signal, self.empty, self.white, strict=True)
        return [(counts - empty) / white for counts, empty, white in cells]


def mean_signal(scans: Sequence[TrayScan]) -> list[float]:
    """Lit minus dark, which room light does not change."""
    signals = (map(sub, scan.lit, scan.dark) for scan in scans)
    return [sum(cell) / len(scans) for cell in zip(*signals, strict=True)]


@stored_as(
    "die",
    strikes="_strikes",
    trouble="_fault",
    glare_then="_glare_then",
    glare_now="_glare_now",
    settled="settled",
    still="_still",
    anchor="_anchor",
    moving="_moving",
    was_empty="_was_empty",
    thrown_us="_thrown_us",
    bare="_bare",
    floor="_floor",
    occupied="_occupied",
    path="_path",
    doubts="_ambiguous_faces",
)
class DieSensor:
    """Takes scans, and emits an event whenever the tray has become still."""

    INPUTS: ClassVar[tuple[str, ...]] = ("begin", "scan")

    def __init__(
        self,
        part: str,
        emit: Emit,
        calibration: TrayCalibration,
        undersides: Iterable[Underside],
        refuse_placed: bool = False,
    ) -> None:
        self.part = part
        self._emit = emit
        self._calibration = calibration
        self._refuse_placed = refuse_placed
        self.levels = calibration.levels
        self._known: dict[str, list[Underside]] = {}
        for underside in (*undersides, *calibration.taught):
            for marks in set(rotations(underside.marks)):
                self._known.setdefault(marks, []).append(underside)
        self._slack = [_STILL_SHARE * white + _STILL_COUNTS for white in calibration.white]
        cells = zip(calibration.empty, calibration.white, strict=True)
        self._empty_below = [empty + EMPTY_BELOW * white for empty, white in cells]
        self._strikes = [0] * 9
        self._ambiguous_faces = 0  # faces in a row that a weak cell could have explained
        self._floor: list[float | None] = [0.0] * 9  # the levels when the tray last seemed empty
        self._fault = ""
        self._glare_then = self._glare_now = 0.0  # fading sums, whose ratio is the emitters' age
        self.begin()

    def begin(self) -> None:
        """Sensing starts, or starts again after a gap in which anything may have happened."""
        self.settled = False
        self._still: list[TrayScan] = []
        self._anchor: list[int] = []
        self._moving = self._was_empty = False
        self._thrown_us: int | None = None
        self._bare: list[TrayScan] = []  # the last scans of the empty tray
        self._path: list[list[float]] = []  # the levels since then
        self._occupied = False

    def scan(self, scan: TrayScan) -> None:
        signal = self._signal(scan)
        empty = self._is_empty(signal) and min(scan.lit) < CLIPPED and not self._unlit([scan])
        if scan.revision > 1:
            self._remember(scan, signal, empty)
        if empty and self._was_empty:  # twice, so that one false scan is no throw
            self._thrown_us = scan.t_us
            self._follow_emitters(scan)
        self._was_empty = empty
        if not self._anchor or not all(
            map(le, map(abs, map(sub, signal, self._anchor)), self._slack)
        ):
            if self._anchor and not self._moving:
                self._moving = True
                self._emit(Moving(self.part, scan.t_us))
            self._anchor, self._still, self.settled = signal, [], False
        elif self.settled and empty and self._fault == "light":
            self._still, self.settled = [], False  # the light came back, too faintly to be a move
        if not self.settled:
            self._still.append(scan)
            if len(self._still) >= _AVERAGED and scan.t_us - self._still[0].t_us >= STILL_US:
                self.settled, self._moving = True, False
                self._judge(self._still[-_AVERAGED:])

    def _signal(self, scan: TrayScan) -> list[int]:
        """A clipped cell gives the least that it can be, so that flicker is no movement."""
        if scan.revision == 1:
            return list(map(sub, scan.lit, scan.dark))
        return [
            lit - dark if lit < CLIPPED else max(round(glare), CLIPPED - dark)
            for dark, lit, glare in zip(scan.dark, scan.lit, self._calibration.empty, strict=True)
        ]

    def _remember(self, scan: TrayScan, signal: Sequence[float], empty: bool) -> None:
        if empty and self._was_empty:
            if self._occupied:
                self._bare, self._occupied = [], False
            self._path = []
        if empty:
            self._bare = [*self._bare[1 - _MAX_BARE_SCANS :], scan]
        if len(self._path) < _MAX_PATH_SCANS:
            self._path.append([round(level, 3) for level in self.levels(signal)])

    def _cell_levels(self, scans: Sequence[TrayScan]) -> list[float | None]:
        """A cell that clipped has no level."""
        clipped = [max(cell) >= CLIPPED for cell in zip(*(scan.lit for scan in scans), strict=True)]
        levels = self.levels(mean_signal(scans))
        return [None if clip else level for clip, level in zip(clipped, levels, strict=True)]

    def _is_empty(self, signal: Sequence[float]) -> bool:
        return all(map(le, signal, self._empty_below))

    def _glare(self, scans: Sequence[TrayScan]) -> tuple[float, float]:
        """What the window of an empty tray sent back at calibration, and in these scans."""
        then = now = 0.0
        for scan in scans:
            for empty, dark, lit in zip(self._calibration.empty, scan.dark, scan.lit, strict=True):
                if lit < CLIPPED:
                    then, now = then + empty, now + lit - dark
        return then / len(scans), now / len(scans)

    def _unlit(self, scans: Sequence[TrayScan]) -> bool:
        then, now = self._glare(scans)
        return then > _USEFUL_GLARE and now < then / 5

    def _follow_emitters(self, scan: TrayScan) -> None:
        then, now = self._glare([scan])
        if then > _USEFUL_GLARE and now < _MAX_GLARE_GAIN * then:
            self._glare_then = 0.9 * self._glare_then + then
            self._glare_now = 0.9 * self._glare_now + now

    def _judge(self, scans: Sequence[TrayScan]) -> None:
        t_us, revised = scans[-1].t_us, scans[-1].revision > 1
        signal = [sum(cell) / len(scans) for cell in zip(*map(self._signal, scans), strict=True)]
        empty = self._is_empty(signal)
        if empty and self._unlit(scans):
            self._thrown_us = None
            hint = "They are dead or stuck on. Check their supply, their MOSFET and its pin."
            self._report_fault("light", t_us, f"{self.part}'s emitters do not switch.", hint)
            return
        if self._fault == "light":
            self._recover(t_us)
        if empty and min(scans[-1].lit) < CLIPPED:
            cocked = revised and self._sees_faint_die(scans)
            self._emit(Unreadable(self.part, t_us, "cocked") if cocked else Empty(self.part, t_us))
        elif any(max(scan.lit) >= CLIPPED for scan in scans):
            self._emit(Unreadable(self.part, t_us, "dazzled"))
        else:
            self._read(t_us, self.levels(signal), revised)

    def _sees_faint_die(self, scans: Sequence[TrayScan]) -> bool:
        """A die that leans steeply on the rim adds little light. Dust does too, but only once."""
        floor, self._floor = self._floor, self._cell_levels(scans)
        cells = zip(self._floor, floor, strict=True)
        return any(now is not None and now - (then or 0) > _FAINTEST_DIE for now, then in cells)

    def _read(self, t_us: int, levels: list[float], revised: bool) -> None:
        self._occupied = revised
        marks, found = self._match(levels, revised)
        if not found:
            self._emit(Unreadable(self.part, t_us, "unknown" if marks else "cocked"))
            self._find_bad_cell(t_us, levels, revised)
            return
        assert marks
        if revised and self._refuse_if_ambiguous(t_us, levels, marks):
            return
        self._strikes = [n * (mark == "#") for n, mark in zip(self._strikes, marks, strict=True)]
        if self._fault and max(*self._strikes, self._ambiguous_faces) < _STRIKES:
            self._recover(t_us)
        if self._thrown_us is None:
            self._emit(Lying(self.part, t_us, found[0].top))
            return
        thrown_us, self._thrown_us = self._thrown_us, None
        if revised and was_placed(self._path, levels, marks):
            self._emit(Placed(self.part, t_us, found[0].top))
            if self._refuse_placed:
                return
        dice = tuple(dict.fromkeys(each.die for each in found))
        self._emit(Rolled(self.part, t_us, found[0].top, dice, thrown_us))

    def _refuse_if_ambiguous(self, t_us: int, levels: list[float], marks: str) -> bool:
        """A weak cell looks like a mark, so a mark that alone decides the face needs proof."""
        suspects = {rival.weak_cell for rival in rivals(levels, marks, self._known)}
        if not suspects:
            return False
        cells = sorted(cell for cell in suspects if cell is not None)
        doubted = [cell for cell in cells if not self._is_proven(cell, levels[cell])]
        if not doubted and None not in suspects:
            self._ambiguous_faces = 0
            return False
        dazzled = any(scan.lit[cell] >= CLIPPED for cell in doubted for scan in self._bare)
        self._emit(Unreadable(self.part, t_us, "dazzled" if dazzled else "cocked"))
        if doubted and self._bare and not dazzled:
            self._ambiguous_faces += 1
            if self._ambiguous_faces >= _STRIKES:
                name = CELLS[doubted[0]]
                text = f"{self.part} cannot tell a pip at {name} from a weak cell."
                hint = "Some faces are refused. Check the cell, fit a reflector, and calibrate."
                self._report_fault(name, t_us, text, hint)
        return True

    def _is_proven(self, cell: int, level: float) -> bool:
        """Whether the empty tray's glare showed that white would have read well above `level`."""
        scans = [scan for scan in self._bare if scan.lit[cell] < CLIPPED]
        then = self._calibration.empty[cell]
        if len(scans) < 2 or then <= 0:
            return False
        means = [fmean(n for n in self._cell_levels([scan]) if n is not None) for scan in scans]
        limit = min(0, sorted(means)[1]) + _BARE_SPREAD
        pairs = zip(scans, means, strict=True)
        glares = [scan.lit[cell] - scan.dark[cell] for scan, mean in pairs if mean <= limit]
        if len(glares) < 2:
            return False
        noise = hypot(max(_SCAN_NOISE, pstdev(glares)) / len(glares) ** 0.5, _CALIBRATION_NOISE)
        least = (fmean(glares) - _PROOF_SIGMAS * noise) / then
        glare = then / self._calibration.white[cell]  # which `level` lacks, though it has faded too
        return level + glare < (_DIMMEST_WHITE + glare) * least and least < _MAX_GLARE_GAIN

    def _match(self, levels: list[float], revised: bool) -> tuple[str | None, list[Underside]]:
        """Only a pattern of one face counts. No cell is ever corrected."""
        strength = min(1, self._glare_now / self._glare_then) if self._glare_then else 0
        if sum(sorted(levels)[-3:]) / 3 < max(DIMMEST_DIE, _DIMMEST_TODAY * strength):
            return None, []
        marks = pattern(levels, BOLD)
        found = self._known.get(marks or "", [])
        if any(each.faint for each in self._calibration.taught):
            faint = pattern(levels, FAINT)
            if revised and not (found and marks == faint):
                marks = best_faint(levels, self._known) or (marks if marks == faint else None)
                found = [each for each in self._known.get(marks or "", []) if each.faint]
            elif marks is None:
                marks = faint
                found = [each for each in self._known.get(faint or "", []) if each.faint]
            elif marks != faint:  # a faint mark may have been taken for white
                return None, []
        return marks, found if len({each.top for each in found}) == 1 else []

    def _find_bad_cell(self, t_us: int, levels: list[float], revised: bool) -> None:
        """Report a cell that keeps spoiling faces, since refusing only some would bias the die."""
        white = sorted(levels)[-2]
        for cell, name in enumerate(CELLS):
            if (
                levels[cell] < white / 2
                and self._match([*levels[:cell], white, *levels[cell + 1 :]], revised)[1]
            ):
                self._strikes[cell] += 1
                if self._strikes[cell] >= _STRIKES:
                    hint = "Clean its window, check its emitter and sensor, and calibrate again."
                    self._report_fault(name, t_us, f"{self.part}'s cell {name} reads dark.", hint)

    def _report_fault(self, fault: str, t_us: int, text: str, hint: str) -> None:
        if not self._fault or (fault == "light" and self._fault != fault):
            self._fault = fault
            self._emit(PartFault(self.part, t_us, text, hint))

    def _recover(self, t_us: int) -> None:
        self._fault = ""
        self._emit(Recovered(self.part, t_us))
