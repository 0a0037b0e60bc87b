"""The Pi's 40-pin header, and which of a unit's pins lie side by side on it or on a host."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from tablewire.drivers.core.part import Part, Pin, PinClaim
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.unit import Unit

_ODD = "3V3 2 3 4 GND 17 27 22 3V3 10 9 11 GND 0 5 6 13 19 26 GND"
_EVEN = "5V 5V GND 14 15 18 GND 23 24 GND 25 8 7 1 GND 12 GND 16 20 21"
LABELS = {
    2 * row + side + 1: f"GPIO{word}" if word.isdigit() else word
    for row, pair in enumerate(zip(_ODD.split(), _EVEN.split(), strict=True))
    for side, word in enumerate(pair)
}
RAILS = {"3V3": "3.3 V rail", "5V": "5 V rail", "GND": "ground rail"}
EXTERNAL_SUPPLY = "V+"  # the label of a supply that the plans add
BUS_1 = {"SDA": "GPIO2", "SCL": "GPIO3"}
_NUMBERED = re.compile(r"([A-Z]+)(\d+)")


def position(net: Pin) -> int | None:
    """Its number on the header. A rail is fed from the first pin that has it."""
    return next((n for n, label in LABELS.items() if not net.host and label == net.label), None)


def side_by_side(one: Pin, other: Pin) -> bool:
    """Of two pins on the header: next to each other in a row, or across from each other."""
    low, high = sorted(n for n, label in LABELS.items() if label in (one.label, other.label))
    return high - low == 2 or (high - low == 1 and low % 2 == 1)


def is_gpio(net: Pin) -> bool:
    return not net.host and net.label.startswith("GPIO")


def is_supply(net: Pin) -> bool:
    """Of the Pi, or of a part that has its own."""
    return net.label in RAILS or net.label in ("VBUS", EXTERNAL_SUPPLY)


def pin_name(net: Pin) -> str:
    return f"Pi pin {position(net)} ({net.label})"


class PinLead(NamedTuple):
    """A part's lead. Its `name` is empty if the part has no other connection."""

    part: str
    name: str
    claim: PinClaim

    def __str__(self) -> str:
        part, lead, pin = self.part, self.name, self.claim.pin
        if lead:
            return str(tr("{part}'s {lead} ({pin})", part=part, lead=lead, pin=pin))
        return str(tr("{part}'s wire ({pin})", part=part, pin=pin))


def ends_of(part: Part) -> Iterator[PinLead]:
    """The pins of a list are numbered from 1, as row1 and row2 of `rows`."""
    claims = list(part.claims())
    keys = [claim.key.partition("[")[0] for claim in claims]
    for at, (key, claim) in enumerate(zip(keys, claims, strict=True)):
        if isinstance(claim, PinClaim):
            listed = keys.count(key) > 1 or key != claim.key
            name = f"{key.removesuffix('s')}{keys[: at + 1].count(key)}" if listed else key
            yield PinLead(part.name, name if len(claims) > 1 else "", claim)


def neighbours(unit: Unit) -> Iterator[tuple[PinLead, PinLead]]:
    """Each pair once, in the unit's order. A shared wire goes by the first part on it."""
    ends: dict[Pin, PinLead] = {}
    for part in unit.parts.values():
        for end in ends_of(part):
            ends.setdefault(end.claim.pin, end)
    for one, other in combinations(ends, 2):
        if one.host == other.host and _are_neighbours(unit, one, other):
            yield ends[one], ends[other]


def _are_neighbours(unit: Unit, one: Pin, other: Pin) -> bool:
    if not one.host:
        return side_by_side(one, other)
    first, second = (_NUMBERED.fullmatch(pin.label) for pin in (one, other))
    if not first or not second or first[1] != second[1]:
        return False
    low, high = sorted((int(first[2]), int(second[2])))
    return high - low == 1 and f"{first[1]}{high}" not in unit.parts[one.host].AFTER_A_GAP
