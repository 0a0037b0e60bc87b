"""A keypad, or any switches in rows and columns. It gives switches the pins R1C1, R1C2 and so on.

Wire `rows` and `columns` to the Pi or an expander. Each key joins a row to a column. With diodes,
each cathode (the band) faces the row.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, cast

from msgspec import Meta

from tablewire.drivers.core.components import between, diode
from tablewire.drivers.core.diagnostics.wording import quote
from tablewire.drivers.core.part import Component, ConfigIssue, Part, Pin, PinClaim, Use
from tablewire.drivers.core.unit import Unit

if TYPE_CHECKING:
    from tablewire.drivers.parts.switch import Switch

Lines = Annotated[tuple[Pin, ...], Meta(min_length=1, max_length=16)]


def key_places(rows: int, columns: int) -> Mapping[str, tuple[int, int]]:
    """Each key's label, with its row and column from 0."""
    return {f"R{r + 1}C{c + 1}": (r, c) for r in range(rows) for c in range(columns)}


class Matrix(Part, frozen=True, kw_only=True):
    """The keys and the circuit of `kind = "matrix"`."""

    NEW_KEYS = ("empty",)
    UNRECORDED_KEYS = ("keypad",)

    rows: Lines
    columns: Lines
    diodes: bool = False
    empty: Annotated[tuple[str, ...], Meta(max_length=256)] = ()  # places with no key
    keypad: bool = False  # it is bought whole, with its keys and any diodes inside

    def places(self) -> Mapping[str, tuple[int, int]]:
        """Those that may have a key."""
        places, empty = key_places(len(self.rows), len(self.columns)), self._empty_labels()
        return {label: place for label, place in places.items() if label not in empty}

    def _empty_labels(self) -> list[str]:
        return [label.strip().upper() for label in self.empty or ()]

    def claims(self) -> Iterable[PinClaim]:
        for key, pins in ("rows", self.rows), ("columns", self.columns):
            for at, pin in enumerate(pins or ()):
                yield PinClaim(f"{key}[{at}]", pin, "line" if pin and pin.host else "edges")

    def offers(self) -> Mapping[str, tuple[Use, ...]]:
        return dict.fromkeys(self.places(), ("switch",))

    def validate(self, unit: Unit) -> Iterable[ConfigIssue]:
        for at, label in enumerate(self._empty_labels()):
            if label not in key_places(len(self.rows), len(self.columns)):
                text = f"{self.name} has no place {quote(label)}. Give one from R1C1 to "
                yield ConfigIssue(f"empty[{at}]", f"{text}R{len(self.rows)}C{len(self.columns)}.")

    def validate_guest(self, guest: Part) -> Iterable[ConfigIssue]:
        text = f"{guest.name} is a key of {self.name}, so it cannot"
        switch = cast("Switch", guest) if guest.kind == "switch" else None
        if switch and switch.pull in ("down", "none"):
            yield ConfigIssue("pull", f"{text} choose its pull. Take out its line `pull`.")
        elif switch and switch.type in ("hall", "beam"):
            yield ConfigIssue("type", f"{text} be a powered sensor. Move it to a pin of its own.")
        elif switch and switch.opens:
            if switch.to_3v3:
                yield ConfigIssue("active", f"{text} be active low. Take out its line `active`.")
            elif not self.diodes:
                text += " be normally closed without diodes. Fit them, and write diodes = true."
                yield ConfigIssue("normally", text)
        elif getattr(guest, "active", None) == "high":
            yield ConfigIssue("active", f"{text} be active high. Take out its line `active`.")

    def circuit(self, unit: Unit) -> Iterable[Component]:
        leads = {f"row {n}": pin for n, pin in enumerate(self.rows, 1)}
        leads |= {f"column {n}": pin for n, pin in enumerate(self.columns, 1)}
        what = "key matrix's connector"
        note = "A bought keypad has its keys inside: wire only its rows and columns."
        if self.keypad:
            what = f"{len(self.rows)} x {len(self.columns)} matrix keypad"
            what += " with diodes" if self.diodes else ""
            note = "Keypads differ in the order of their pins: check yours against its datasheet."
        yield Component("", what, leads, note=note)

    def wire_switch(self, switch: Component, pin: Pin, active_high: bool) -> Iterable[Component]:
        if self.keypad:
            return
        row, column = key_places(len(self.rows), len(self.columns))[pin.label]
        yield between(switch, self.columns[column], pin if self.diodes else self.rows[row])
        if self.diodes:
            yield diode(pin, self.rows[row])


KIND = Matrix
