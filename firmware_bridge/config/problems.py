"""What is wrong with a unit file, and where."""

from typing import NamedTuple

from tablewire.drivers.core.diagnostics.wording import quote as quote
from tablewire.firmware_bridge.util.text import visible

# The way to a value from the top of a file, such as ("parts", "die", "rows", 2).
Keys = tuple[str | int, ...]


class Place(NamedTuple):
    rank: int  # of the file, which is higher than that of any file it includes
    file: str
    line: int


class Problem(NamedTuple):
    """A cause and its fix. A warning does not stop the unit."""

    place: Place
    text: str
    warning: bool = False

    def __str__(self) -> str:
        return visible(f"{self.place.file}, line {self.place.line}: {self.text}")
