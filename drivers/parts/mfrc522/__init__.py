"""An MFRC522 RFID reader on SPI, which tells which tagged piece lies on it."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

from tablewire import Component, ConfigIssue, Part, Pin, PinClaim, Signal, SpiClaim, Unit

# A four-byte id never begins with 88, which tells a reader that more bytes follow.
_ID = re.compile(r"(?!88)[0-9A-F]{8}|[0-9A-F]{14}|[0-9A-F]{20}")
ID_HINT = 'Give 4, 7 or 10 bytes in hexadecimal, as in "04A1B2C3".'
_DECIMAL_HINT = (
    "An id is hexadecimal, not the decimal number that SimpleMFRC522 prints. To find it, "
    "take this entry out, run `tablewire monitor` and put the tag on the reader."
)


def parse_id(text: str) -> str | None:
    """The id in capitals and without separators, or None if the text is not an id."""
    digits = re.sub(r"\b0X|[\s:,-]", "", text.upper())
    return digits if _ID.fullmatch(digits) else None


class Mfrc522(Part, frozen=True, kw_only=True):
    ACTIONS = "place", "lift"
    KEY_HINTS: ClassVar[dict[str, str]] = {"tags": _DECIMAL_HINT}

    reset: Pin
    spi: int = 0
    cs: int = 0
    tags: dict[str, str] = {}  # the id of each name

    def names(self) -> dict[str, str]:
        """The name of each id."""
        return {parse_id(text) or text: name for name, text in self.tags.items()}

    def claims(self) -> Iterable[PinClaim | SpiClaim]:
        yield SpiClaim("cs", self.spi, self.cs)
        yield PinClaim("reset", self.reset, "output")

    def validate(self, unit: Unit) -> Iterable[ConfigIssue]:
        names = self.names()
        for name, text in self.tags.items():
            key = f"tags.{name}"
            if not (tag_id := parse_id(text)):
                hint = 'Write it as name = "id".' if parse_id(name) else ID_HINT
                if hint == ID_HINT and text.isdecimal():
                    hint += f" {_DECIMAL_HINT}"
                yield ConfigIssue(key, f"{self.name}'s tag {name!r} has the id {text!r}. {hint}")
            elif (other := names[tag_id]) != name:
                same = f"{self.name}'s tags {name!r} and {other!r} have the same id."
                yield ConfigIssue(key, f"{same} Remove one.")

    def circuit(self, unit: Unit) -> Iterable[Component]:
        leads: dict[str, Pin | str] = {"SDA": "CS", "SCK": "SCLK", "MOSI": "MOSI", "MISO": "MISO"}
        leads |= {"GND": "GND", "RST": self.reset, "3.3V": "3V3"}
        number = "Joy-IT SBC-RFID-RC522"
        note = "The reader's SDA is its chip select. Leave IRQ open, and keep metal from its coil."
        yield Component("", "RC522 RFID reader board", leads, number, {"3V3": 100}, note)
        for _ in self.tags:
            yield Component("tag", "13.56 MHz tag, ISO 14443 A", {})

    def signals(self, sample: Any, sensor: object) -> Iterable[Signal]:
        t_us, tag_id = sample.args
        yield Signal("tag answers", t_us, bool(tag_id))


KIND = Mfrc522
