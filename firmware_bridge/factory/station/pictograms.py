"""Pictures for the toy's own screen, for a language whose letters its font lacks."""

from collections.abc import Callable
from functools import partial

from PIL import Image, ImageDraw

from tablewire.drivers.core.framebuffer import ROW_PX

SIZE_PX = 32
_Draw = ImageDraw.ImageDraw
_BARS = "##.#..###.#.##..#.###.#..##.#.##"
_THIRDS = 5, 16, 27


def rows_of(name: str) -> list[bytes]:
    """A picture, as rows of the screen."""
    _PICTURES[name](ImageDraw.Draw(image := Image.new("1", (SIZE_PX, SIZE_PX))))
    return [
        bytes(
            sum(bool(image.getpixel((x, top + bit))) << bit for bit in range(ROW_PX))
            for x in range(SIZE_PX)
        )
        for top in range(0, SIZE_PX, ROW_PX)
    ]


def _tick(draw: _Draw) -> None:
    draw.line([(2, 17), (11, 26), (29, 4)], 1, 5, "curve")


def _cross(draw: _Draw) -> None:
    draw.line([(4, 4), (27, 27)], 1, 5)
    draw.line([(4, 27), (27, 4)], 1, 5)


def _warning(draw: _Draw) -> None:
    draw.polygon([(15, 1), (16, 1), (31, 30), (0, 30)], 1)
    draw.rectangle((14, 11, 17, 21), 0)
    draw.rectangle((14, 24, 17, 27), 0)


def _barcode(draw: _Draw) -> None:
    for x, bar in enumerate(_BARS):
        draw.line([(x, 5), (x, 26)], int(bar == "#"))


def _question(draw: _Draw) -> None:
    draw.arc((7, 1, 24, 18), 180, 90, 1, 4)
    draw.rectangle((14, 15, 17, 22), 1)
    draw.rectangle((14, 26, 17, 29), 1)


def _hourglass(draw: _Draw) -> None:
    draw.polygon([(7, 3), (24, 3), (7, 28), (24, 28)], outline=1)
    draw.polygon([(11, 9), (20, 9), (16, 15), (15, 15)], 1)
    draw.polygon([(15, 22), (16, 22), (24, 28), (7, 28)], 1)
    for y in 1, 28:
        draw.rectangle((4, y, 27, y + 2), 1)


def _box(draw: _Draw) -> None:
    draw.rectangle((5, 15, 26, 31), outline=1, width=2)
    draw.line([(5, 15), (0, 9)], 1, 2)
    draw.line([(26, 15), (31, 9)], 1, 2)
    _arrow(draw, 0, 22)


def _arrow(draw: _Draw, tail_y: int, tip_y: int) -> None:
    head_y = tip_y + (7 if tip_y < tail_y else -7)
    draw.rectangle((14, min(tail_y, head_y), 17, max(tail_y, head_y)), 1)
    draw.polygon([(8, head_y), (23, head_y), (16, tip_y), (15, tip_y)], 1)


def _button(tail_y: int, tip_y: int, draw: _Draw) -> None:
    _arrow(draw, tail_y, tip_y)
    draw.rounded_rectangle((7, 21, 24, 30), 3, 1)
    draw.rectangle((1, 28, 30, 31), 1)


def _turn(clockwise: bool, draw: _Draw) -> None:
    draw.arc((3, 4, 28, 29), *((320, 270) if clockwise else (270, 220)), 1, 3)
    base_x, tip_x = (15, 23) if clockwise else (16, 8)
    draw.polygon([(base_x, 0), (base_x, 11), (tip_x, 6)], 1)


def _pointer(draw: _Draw) -> None:
    draw.ellipse((4, 8, 26, 30), outline=1)
    draw.line([(15, 9), (15, 19), (6, 24)], 1)
    draw.line([(15, 19), (24, 24)], 1)
    draw.polygon([(10, 0), (20, 0), (15, 6)], 1)


def _tray(tail_y: int, tip_y: int, draw: _Draw) -> None:
    _arrow(draw, tail_y, tip_y)
    draw.line([(4, 19), (4, 30), (27, 30), (27, 19)], 1, 2)
    draw.rounded_rectangle((10, 16, 21, 27), 2, 1)


def _marks(column: int, row: int, draw: _Draw) -> None:
    for x in _THIRDS:
        for y in _THIRDS:
            radius = 4 if (x, y) == (_THIRDS[column], _THIRDS[row]) else 1
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 1)


def _attention(draw: _Draw) -> None:
    draw.rectangle((1, 13, 17, 18), 1)
    draw.polygon([(17, 4), (17, 27), (30, 16), (30, 15)], 1)


_PICTURES: dict[str, Callable[[_Draw], None]] = {
    "tick": _tick,
    "cross": _cross,
    "warning": _warning,
    "barcode": _barcode,
    "question": _question,
    "wait": _hourglass,
    "box": _box,
    "press": partial(_button, 0, 18),
    "release": partial(_button, 18, 0),
    "clockwise": partial(_turn, True),
    "anticlockwise": partial(_turn, False),
    "aim": _pointer,
    "put in": partial(_tray, 0, 13),
    "take out": partial(_tray, 13, 0),
    "attention": _attention,
    **{f"mark {x} {y}": partial(_marks, x, y) for x in range(3) for y in range(3)},
}
