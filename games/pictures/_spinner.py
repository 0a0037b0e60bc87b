"""A spinner, and the geometry of things that lie in a circle."""

from collections.abc import Sequence
from math import cos, sin, tau

from tablewire.games.core import Group, Shape
from tablewire.games.pictures._art import INK


def around(turns: float, radius: float) -> tuple[float, float]:
    """The point that lies this fraction of a turn clockwise from the top of a circle."""
    return radius * sin(turns * tau), -radius * cos(turns * tau)


def spinner(
    sections: Sequence[tuple[str, Shape | Group]], pointer: Group, at: float, *, spun: bool
) -> list[Shape | Group]:
    """A wheel of radius 20, from each section's colour and mark. The pointer is drawn upright."""
    shapes: list[Shape | Group] = []
    count = len(sections)
    for index, (color, mark) in enumerate(sections):
        edges = (around((index + side) / count, 20) for side in (-0.5, 0, 0.5))
        rim = "A20 20 0 0 1 ".join(f"{x:.1f} {y:.1f}" for x, y in edges)
        shapes.append(Shape("path", color=color, outline=INK, path=f"M0 0L{rim}z"))
        shapes.append(Group([mark], *around(index / count, 15.5)))
    return [*shapes, pointer._replace(angle_deg=360 * at / count, effect="spin" if spun else "")]
