"""A switch matrix as a circuit: a driven level spreads along the paths that closed keys make."""

from collections.abc import Iterator, Mapping, Sequence

from tablewire.drivers.core.calibration import Action
from tablewire.drivers.parts.matrix import Matrix
from tablewire.drivers.sim.faults import FaultClass, SimButton, SimPart
from tablewire.drivers.sim.twin import Twin
from tablewire.drivers.sim.wire import Wire

_FINGER_US, _RELEASE_US = 500_000, 200_000


class SimMatrix(SimPart):
    """A key is closed while its own wire is low. Diodes conduct from column to row."""

    FAULT_CLASSES = {
        "open-*": FaultClass.OPEN,
        "stuck-*": FaultClass.STUCK,
        "no-diodes": FaultClass.OTHER,
    }

    def __init__(
        self,
        rows: Sequence[Wire],
        columns: Sequence[Wire],
        keys: Mapping[tuple[int, int], Wire],
        diodes: bool,
    ) -> None:
        super().__init__()
        self.shorted = False  # whether a pin that was driven high was ever joined to ground
        self._lines = {f"row{at + 1}": wire for at, wire in enumerate(rows)}
        self._lines |= {f"column{at + 1}": wire for at, wire in enumerate(columns)}
        self._keys = {(f"row{r + 1}", f"column{c + 1}"): wire for (r, c), wire in keys.items()}
        self._diodes = diodes
        for wire in keys.values():
            wire.pull(self, True)
            wire.watch(lambda high: self._settle())
        for wire in self._lines.values():
            wire.on_drive = self._driven

    def possible_faults(self) -> Mapping[str, str]:
        faults = {}
        for line in self._lines:
            faults[f"open-{line}"] = f"the wire to {line} is broken"
            faults[f"stuck-{line}"] = f"{line} is shorted to ground"
        if self._diodes:
            faults["no-diodes"] = "its diodes were left out, so it has ghosts"
        return faults

    def fault_changed(self, fault: str) -> None:
        self._settle()

    def _driven(self, source: object) -> None:
        if source is not self:
            self._settle()

    def _settle(self) -> None:
        wired = {name: w for name, w in self._lines.items() if f"open-{name}" not in self.faults}
        stuck = {name for name in self._lines if f"stuck-{name}" in self.faults}
        driven = {name for name, wire in wired.items() if False in wire.drives(but=self)}
        low = self._reached(stuck | driven, False)
        raised = {name for name, wire in wired.items() if True in wire.drives(but=self)}
        high = (self._reached(raised, True) - raised) & wired.keys()
        for name, wire in self._lines.items():
            grounded = name in low and name in wired
            self.shorted |= grounded and True in wire.drives(but=self)
            wire.drive(self, False if grounded else True if name in high else None)

    def _reached(self, lines: set[str], high: bool) -> set[str]:
        paths = [(c, r) if high else (r, c) for (r, c), wire in self._keys.items() if not wire.high]
        if not self._diodes or "no-diodes" in self.faults:
            paths += [(to, start) for start, to in paths]
        while more := {to for start, to in paths if start in lines} - lines:
            lines = lines | more
        return lines


def simulate(part: Matrix, twin: Twin) -> SimPart:
    rows, columns = ([twin.wire(str(pin)) for pin in pins] for pins in (part.rows, part.columns))
    places = part.places()
    keys = {place: twin.wire(f"{part.name}.{label}") for label, place in places.items()}
    return SimMatrix(rows, columns, keys, part.diodes)


def perform(part: Matrix, twin: Twin, action: Action) -> Iterator[int]:
    """Hold the named keys, one finger after another, until there is something else to do."""
    keys = [twin.part(name, SimButton) for name in action[1:]]
    try:
        for key in keys:
            key.press()
            yield _FINGER_US
        yield 60_000_000
    finally:
        for key in keys:
            if key.held:
                twin.after(_RELEASE_US, key.release)
