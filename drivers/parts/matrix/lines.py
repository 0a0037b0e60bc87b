"""The rows and columns of a matrix, each on the Pi or on an expander."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Literal, NamedTuple

from tablewire.drivers.core.part import Pin
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts._expander.driver import ExpanderHost
from tablewire.drivers.parts.matrix import Matrix

_Bits = dict[ExpanderHost, dict[int, int]]  # each line's bit in its chip, by its number from 0


class Line(NamedTuple):
    axis: Literal["row", "column"]
    at: int  # from 0

    def __str__(self) -> str:
        if self.axis == "row":
            return str(tr("row {number}", number=self.at + 1))
        return str(tr("column {number}", number=self.at + 1))


class Unreadable(Exception):
    """An expander does not answer, which its own driver reports."""


class MatrixLines:
    """A row is grounded or let go, never driven high, so no keys can short two rows' drivers."""

    def __init__(self, part: Matrix, toy: Toy, on_edge: Callable[[int, int, bool], None]) -> None:
        self._rows = {
            at: toy.header.loose(pin.label) for at, pin in enumerate(part.rows) if not pin.host
        }
        self._columns = {
            at: toy.header.edges(pin.label, "up", partial(on_edge, at))
            for at, pin in enumerate(part.columns)
            if not pin.host
        }
        self._row_bits, self._column_bits = _claim(toy, part.rows), _claim(toy, part.columns)
        self._grounded: Collection[int] = ()
        self.on_bus = bool(self._row_bits or self._column_bits)
        self.polled = bool(self._column_bits)  # such a column gives no edge
        self.groundable = [Line("row", at) for at in range(len(part.rows))]
        self.groundable += [Line("column", at) for at, pin in enumerate(part.columns) if pin.host]

    def ground(self, rows: Collection[int]) -> None:
        """Ground these rows, and let go of the others."""
        for at in self._grounded:
            if at in self._rows and at not in rows:
                self._rows[at].let_go("up")
        for host, bits in self._row_bits.items():
            host.ground(sum(bits.values()), sum(bits.get(at, 0) for at in rows))
        for at in rows:
            if at in self._rows and at not in self._grounded:
                self._rows[at].ground()
        self._grounded = rows

    def low_columns(self) -> int:
        low = 0
        for host in self._row_bits | self._column_bits:  # a read also undoes a chip's reset
            if (levels := host.read_lines()) is None:
                raise Unreadable
            for at, bit in self._column_bits.get(host, {}).items():
                low |= (not levels & bit) << at
        for at, pin in self._columns.items():
            low |= (not pin.read()) << at
        return low

    def ground_alone(self, line: Line | None) -> None:
        """For the factory test: ground one of the `groundable` lines, and let go of the others."""
        axis, at = line or ("", -1)
        for host, bits in self._column_bits.items():
            host.ground(sum(bits.values()), bits.get(at, 0) if axis == "column" else 0)
        self.ground((at,) if axis == "row" else ())

    def low_lines(self) -> set[Line]:
        columns = self.low_columns()
        low = {Line("column", at) for at in range(columns.bit_length()) if columns >> at & 1}
        for host, bits in self._row_bits.items():
            if (levels := host.read_lines()) is None:
                raise Unreadable
            low |= {Line("row", at) for at, bit in bits.items() if not levels & bit}
        return low | {Line("row", at) for at, pin in self._rows.items() if not pin.read()}


def _claim(toy: Toy, pins: tuple[Pin, ...]) -> _Bits:
    bits: _Bits = {}
    for at, pin in enumerate(pins):
        if pin.host:
            host = toy.host(pin)
            assert isinstance(host, ExpanderHost)
            bits.setdefault(host, {})[at] = host.line(pin.label)
    return bits
