"""A small SVG canvas. Its type is monospaced, so that a text's width is known without a font.

A schematics library such as schemdraw leaves the hard part to its caller: a layout in which no wire
crosses a label. Without one, no library release or system font can outdate a committed picture.
"""

from functools import partial
from html import escape
from unicodedata import east_asian_width

from tablewire.firmware_bridge.util.text import printable

INK, FAINT, PAPER = "#1f2328", "#6e7781", "#ffffff"
MARK = "Made by tablewire"
_FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"

Point = tuple[float, float]


legible = partial(printable, replacement="\ufffd")


def width_of(text: str, size: int = 12) -> int:
    cells = sum(2 if east_asian_width(each) in "WF" else 1 for each in text)
    return round(cells * size * 0.61)


class SvgCanvas:
    """It is as large as what is drawn on it, and has its own paper, for dark pages."""

    def __init__(self, title: str) -> None:
        self.right = self.bottom = 0.0
        self._title = title
        self._shapes: list[str] = []
        self.text(20, 26, title, size=16, bold=True)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "start",
        *,
        size: int = 12,
        colour: str = INK,
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the letters."""
        self._extend(
            x + width_of(text, size) * {"start": 1, "middle": 0.5, "end": 0}[anchor], y + 8
        )
        weight = ' font-weight="bold"' if bold else ""
        self._shapes.append(
            f'<text x="{x:g}" y="{y + size // 3:g}" font-size="{size}" text-anchor="{anchor}" '
            f'fill="{colour}"{weight}>{escape(legible(text), quote=False)}</text>'
        )

    def line(
        self, *points: Point, colour: str = INK, width: float = 1.5, fill: str = "none"
    ) -> None:
        for point in points:
            self._extend(*point)
        path = " ".join(f"{x:g},{y:g}" for x, y in points)
        self._shapes.append(
            f'<polyline points="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width:g}"/>'
        )

    def box(
        self, x: float, y: float, w: float, h: float, fill: str, edge: str = INK, corner: int = 0
    ) -> None:
        self._extend(x + w, y + h)
        self._shapes.append(
            f'<rect x="{x:g}" y="{y:g}" width="{w:g}" height="{h:g}" rx="{corner}" fill="{fill}" '
            f'stroke="{edge}" stroke-width="1.5"/>'
        )

    def disc(self, x: float, y: float, radius: float, fill: str, edge: str = "none") -> None:
        self._extend(x + radius, y + radius)
        self._shapes.append(
            f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" stroke="{edge}"/>'
        )

    def svg(self) -> str:
        w, h = round(self.right + 20), round(self.bottom + 16)
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{w}" height="{h}" '
            f'viewBox="0 0 {w} {h}" font-family="{_FONT}" stroke-linejoin="round">',
            f"<title>{escape(legible(self._title), quote=False)}</title><desc>{MARK}</desc>",
            f'<rect width="{w}" height="{h}" rx="8" fill="{PAPER}"/>',
        ]
        return "\n".join([*lines, *self._shapes, "</svg>\n"])

    def _extend(self, x: float, y: float) -> None:
        self.right, self.bottom = max(self.right, x), max(self.bottom, y)
