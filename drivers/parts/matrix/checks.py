"""Checks a matrix for open, shorted and swapped lines, and for missing diodes."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.events import Held, PartFault, Press, Release
from tablewire.drivers.core.part import Pin, PinClaim
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import TIMEOUT_US, Probe, Step, Steps, UntilEvent
from tablewire.drivers.parts.matrix import Matrix, key_places
from tablewire.drivers.parts.matrix.continuity import Pair, joined_pairs
from tablewire.drivers.parts.matrix.driver import MatrixHost
from tablewire.drivers.parts.matrix.lines import Line
from tablewire.drivers.parts.switch.checks import NOISY, SPIKE_INTERVAL_US, opens

_GHOST_US = 100_000
_POLLED_SPIKE_US = 4_000_000  # only one read in about 1,700 meets a spike
_RELEASE_US = 400_000
_TRIES = 2  # keys of one line that must be dead, before it is the line and not a key
_POLL_US = 250_000
_MIN_WRONG_PRESSES = 3  # that read alike, before it is the wiring and not the operator
_MAX_PRESSES = 6


def checks(part: Matrix) -> Iterable[Step]:
    yield Step(part.name, tr("at rest"), "rest", at_rest)
    yield Step(part.name, tr("spikes"), "rest", spikes)
    yield Step(part.name, tr("shorts"), "rest", shorts)
    yield Step(part.name, tr("rows and columns"), "hands", lines)
    if part.diodes:
        yield Step(part.name, tr("diodes"), "hands", diodes)


def at_rest(probe: Probe) -> None:
    own = (event for event in probe.events if event.part == probe.part)
    faults = [event for event in own if isinstance(event, PartFault)]
    found = faults[0].text if faults else ""
    causes = [tr_cause("driver.hint", "{hint_text}", hint_text=each.hint) for each in faults[:1]]
    if not probe.expect(tr("has its columns high at rest"), not faults, found, causes=causes):
        probe.unusable.add(probe.part)


def spikes(probe: Probe) -> Steps:
    """A spike is over before a scan can find it, but its edge wakes the matrix.

    Its key is then found by grounding one row at a time.
    """
    host, keys = _host(probe), _keys(probe)
    rows, wakes = range(len(_matrix(probe).rows)), host.wakes
    watch_us = _POLLED_SPIKE_US if host.polled else SPIKE_INTERVAL_US
    if host.polled and host.resting:
        with host.watching(*rows) as columns:
            yield watch_us
        wakes += len(columns)
    if wakes:
        yield _GHOST_US  # a hasty hand's contact becomes a press
    if any(isinstance(event, Press) and event.part in keys.values() for event in probe.events):
        wakes = 0
    noisy: list[str] = []
    for row in rows if wakes else ():
        with host.watching(row) as columns:
            yield watch_us
        noisy += [keys[row, column] for column in sorted(columns) if (row, column) in keys]
    causes = [probe.suspect(NOISY, name) for name in noisy or [probe.part]]
    probe.measure(tr("spikes at rest"), wakes, high=0, causes=causes)


def shorts(probe: Probe) -> Steps:
    """A row that is joined to a column cannot be told from a jammed key, so both are named."""
    pairs = yield from joined_pairs(_host(probe))
    keys = {_ends(place): name for place, name in _all_keys(probe).items()}
    crossings = {pair for pair in pairs if len({line.axis for line in pair}) == 2}
    jammed, causes, found = _jammed(probe), list[Suspect](), list[str]()
    for pair in sorted(pairs, key=sorted):
        if name := keys.get(pair):
            if name not in jammed or opens(probe, name):  # a hasty hand, or normally closed
                continue
            causes.append(probe.suspect(tr_cause("switch.jammed", "It is jammed down."), name))
        elif any(pair & other for other in crossings - {pair}):  # they may be joined through keys
            continue
        else:
            probe.unusable.add(probe.part)
        causes.append(probe.suspect(_pair_fault(probe, pair, shorted=True)))
        found.append(tr("{lines_text} are joined", lines_text=_listed(pair)))
    probe.expect(tr("has no lines joined"), not found, "; ".join(found), causes=causes)


def lines(probe: Probe) -> Steps:
    """One key that works proves its row and its column.

    A dead key among working ones is left to its own step. One that is alone on a line cannot be
    told from that line, so both are named, and only once the fuller lines are proved.
    """
    keys = _Keys(probe)
    dead: list[tuple[Line, list[str]]] = []
    tested: list[Line] = []
    skipped: set[str] = set()
    for line, names in sorted(keys.by_line.items(), key=lambda each: len(each[1]) == 1):
        if not (own := [name for name in names if name not in skipped]):
            continue
        tested.append(line)
        start = line.at % len(own)  # a diagonal proves the most lines with the fewest presses
        for name in (own[start:] + own[:start])[:_TRIES]:
            if not any(map(keys.works.get, own)) and (yield from keys.shows_crossing(name)):
                return
        if not any(map(keys.works.get, own)):
            dead.append((line, own))
            skipped.update(own)
    for name in keys.second_keys(skipped):
        if (yield from keys.shows_crossing(name)):
            return
    for line in tested:
        own = dict(dead).get(line, [])
        misread = next((name for name in own if name in keys.misread), None)
        found = keys.reading(misread) if misread else tr("no key closes")
        causes = [probe.suspect(_line_fault(probe, line, misread=bool(misread)))]
        if len(own) == 1:
            causes.append(
                probe.suspect(tr_cause("switch.broken", "The switch is broken or missing."), own[0])
            )
        probe.expect(tr("{line_text} works", line_text=line), not own, found, causes=causes)
    probe.unusable.update(skipped)
    yield from _release()


class _Keys:
    """Has keys pressed, and compares the lines that each joins with those that it should."""

    def __init__(self, probe: Probe) -> None:
        self._probe = probe
        self._ends = {name: _ends(place) for place, name in _keys(probe).items()}
        self._closed_at_rest = {ends for name, ends in self._ends.items() if opens(probe, name)}
        self._readable = len(self._ends) == len(_all_keys(probe))  # a jammed key joins more lines
        self.by_line = {
            line: [name for name, ends in self._ends.items() if line in ends]
            for line in _pins(probe)
        }
        self.works: dict[str, bool] = {}
        self.misread: dict[str, frozenset[Line]] = {}

    def reading(self, name: str) -> str:
        return tr("{part} joins {lines_text}", part=name, lines_text=_listed(self.misread[name]))

    def second_keys(self, skipped: set[str]) -> Iterator[str]:
        """A key still works if its row and column are swapped, so another must share one."""
        for name in [name for name, works in self.works.items() if works]:
            others = [each for each in self._on_one_of(self._ends[name]) if each not in skipped]
            if not any(map(self.works.get, others)):
                yield from [each for each in others if each not in self.works][:1]

    def shows_crossing(self, name: str) -> Steps:
        """Try a key, and record and return whether it shows two lines to be swapped or shorted."""
        yield from self._try(name)
        if not (seen := self.misread.get(name)):
            return False
        probe, ends = self._probe, self._ends[name]
        pair = seen ^ ends
        if shorted := seen > ends:
            pair = Pair(line for line in seen if _shares_axis(line, seen))
        if len(pair) != 2:
            return False
        causes = [probe.suspect(_pair_fault(probe, pair, shorted))]
        if reference := next((each for each in self._on_one_of(pair) if each != name), None):
            yield from self._try(reference)
            if self.works[reference]:  # so only the one key is wired wrongly
                return False
        else:
            causes.append(
                probe.suspect(
                    tr_cause("matrix.key_miswired", "It is wired to the wrong line."), name
                )
            )
        probe.expect(tr("has its keys on their lines"), False, self.reading(name), causes=causes)
        probe.unusable.add(probe.part)
        return True

    def _on_one_of(self, pair: Pair) -> list[str]:
        return [name for name, ends in self._ends.items() if len(ends & pair) == 1]

    def _try(self, name: str) -> Steps:
        """A wrong reading may be the operator's slip, so it counts only when it is repeated."""
        if name in self.works:
            return
        text, wrong = tr("Press and hold {part}.", part=name), list[frozenset[Line]]()
        while len(wrong) < _MAX_PRESSES:
            yield Instruction(text, ("hold", name), confirm=False)
            if not (seen := (yield from self._wrong_press(name))):
                break
            wrong.append(seen)
            if wrong.count(seen) == _MIN_WRONG_PRESSES:
                self.misread[name] = seen
                yield from self._until_released()
                break
            text = tr("Once more: let go, then press and hold {part}.", part=name)
        self.works[name] = name not in self.misread and name in _down(self._probe)

    def _until_released(self) -> Steps:
        """While it is held, a crossed key would pass for the next one."""
        probe = self._probe
        yield from _release()
        if _down(probe) & self._ends.keys():
            yield from probe.wait_for(lambda _: not _down(probe) & self._ends.keys(), TIMEOUT_US)

    def _wrong_press(self, name: str) -> Steps:
        """The lines that the next press joins, or None if they are right or no press comes.

        A key between two rows, or at an empty place, gives no event, so the lines are polled.
        """
        probe = self._probe
        mark, until_us, released = len(probe.events), probe.now_us + TIMEOUT_US, False
        while probe.now_us < until_us:
            yield UntilEvent(_POLL_US)
            pressed = any(isinstance(event, Press) for event in probe.events[mark:])
            seen: frozenset[Line] = frozenset()
            if self._readable:
                pairs = yield from joined_pairs(_host(probe))
                seen = seen.union(*pairs ^ self._closed_at_rest)
            if seen and seen != self._ends[name]:
                if released or pressed:  # and not the last key, which is still held
                    return seen
            elif name in _down(probe) and (seen or not self._readable):
                break
            released |= not seen
        return None


def diodes(probe: Probe) -> Steps:
    """Without diodes, three corners of a rectangle close the fourth."""
    matrix, pressed = _matrix(probe), {e.part for e in probe.events if isinstance(e, Press)}
    keys = {place: name for place, name in _keys(probe).items() if not opens(probe, name)}
    rows, columns = (
        sorted({place[axis] for place, name in keys.items() if name in pressed}) for axis in (0, 1)
    )
    rectangles = (
        [keys.get((row, column), "") for row in two_rows for column in two_columns]
        for two_rows in combinations(rows, 2)
        for two_columns in combinations(columns, 2)
    )
    if not (corners := next(filter(all, rectangles), None)):
        return
    *held, fourth = corners
    if (yield from _hold(probe, *held)):
        yield _GHOST_US
        causes = [
            tr_cause(
                "matrix.diodes",
                "The diodes of {part} are missing, or that of {key} is shorted.",
                part=matrix.name,
                key=held[0],
            )
        ]
        probe.expect(
            tr("has no ghost"),
            fourth not in _down(probe),
            tr("{part} closes", part=fourth),
            causes=causes,
        )
    else:
        dead = [name for name in held if name not in _down(probe)]
        suspects = [
            probe.suspect(tr_cause("matrix.key_dead", "It does not close."), name) for name in dead
        ]
        probe.expect(
            tr("takes three keys"), False, tr("not {parts}", parts=", ".join(dead)), causes=suspects
        )
    yield from _release()


def _hold(probe: Probe, *names: str) -> Steps:
    """Whether they were all down in time."""
    yield Instruction(
        tr("Press and hold {part}.", part=", ".join(names)), ("hold", *names), confirm=False
    )
    until_us = probe.now_us + TIMEOUT_US
    while not _down(probe).issuperset(names) and probe.now_us < until_us:
        yield UntilEvent(until_us - probe.now_us)
    return _down(probe).issuperset(names)


def _release() -> Steps:
    yield Instruction(tr("Let go."), confirm=False)
    yield _RELEASE_US


def _down(probe: Probe) -> set[str]:
    last = {e.part: e for e in probe.events if isinstance(e, Press | Release)}
    return {name for name, event in last.items() if isinstance(event, Press)}


def _ends(place: tuple[int, int]) -> Pair:
    return Pair((Line("row", place[0]), Line("column", place[1])))


def _shares_axis(line: Line, among: frozenset[Line]) -> bool:
    return any(other.axis == line.axis for other in among - {line})


def _rows_first(among: Iterable[Line]) -> list[Line]:
    return sorted(among, key=lambda line: (line.axis != "row", line.at))


def _listed(among: Iterable[Line]) -> str:
    return " and ".join(map(str, _rows_first(among)))


def _line_fault(probe: Probe, line: Line, misread: bool) -> str:
    place = {"line_text": line, "pin": _pins(probe)[line]}
    if misread:
        return tr_cause(
            "matrix.line_misplaced",
            "The wire of {line_text}, on {pin}, is on the wrong pin: check the order of all.",
            **place,
        )
    if line.axis == "row":
        return tr_cause(
            "matrix.row_open",
            "The wire of {line_text}, on {pin}, is open, or shorted to ground.",
            **place,
        )
    return tr_cause("matrix.column_open", "The wire of {line_text}, on {pin}, is open.", **place)


def _pair_fault(probe: Probe, pair: Pair, shorted: bool) -> str:
    (one, other), pins = _rows_first(pair), _pins(probe)
    places = {"one_text": one, "pin": pins[one], "other_text": other, "other_pin": pins[other]}
    if shorted:
        return tr_cause(
            "matrix.lines_shorted",
            "The wires of {one_text}, on {pin}, and {other_text}, on {other_pin}, are shorted "
            "together.",
            **places,
        )
    return tr_cause(
        "matrix.lines_swapped",
        "The wires of {one_text}, on {pin}, and {other_text}, on {other_pin}, are swapped.",
        **places,
    )


def _pins(probe: Probe) -> dict[Line, Pin]:
    matrix = _matrix(probe)
    rows = {Line("row", at): pin for at, pin in enumerate(matrix.rows)}
    return rows | {Line("column", at): pin for at, pin in enumerate(matrix.columns)}


def _jammed(probe: Probe) -> set[str]:
    return {event.part for event in probe.events if isinstance(event, Held)}


def _keys(probe: Probe) -> dict[tuple[int, int], str]:
    """By row and column, without those that were jammed from the start."""
    jammed = _jammed(probe)
    return {place: name for place, name in _all_keys(probe).items() if name not in jammed}


def _all_keys(probe: Probe) -> dict[tuple[int, int], str]:
    matrix = _matrix(probe)
    places = key_places(len(matrix.rows), len(matrix.columns))
    return {
        places[claim.pin.label]: part.name
        for part in probe.toy.unit.parts.values()
        for claim in part.claims()
        if isinstance(claim, PinClaim) and claim.pin.host == matrix.name
    }


def _host(probe: Probe) -> MatrixHost:
    host = probe.toy.host(Pin(probe.part, ""))
    assert isinstance(host, MatrixHost)
    return host


def _matrix(probe: Probe) -> Matrix:
    matrix = probe.toy.unit.parts[probe.part]
    assert isinstance(matrix, Matrix)
    return matrix
