"""Make the README's picture from a seeded match that bots play on the twin.

python scripts/readme_picture.py [FILE]
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.display.image import to_image
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.ui.terminal.keys import Row, grid_rows
from tablewire.firmware_bridge.ui.terminal.mirror import Mirror, PartSnapshot
from tablewire.games.watch_your_step import WatchYourStep

PICTURE = Path(__file__).parents[1] / "docs" / "pictures" / "watch-your-step.png"
SEED, TILES_CROSSED = 1, 6
SETTLE_US = 140_000  # the screen has been sent, and the shoe is still down

SIZE, SMOOTH = (860, 540), 2  # shapes are drawn at twice the size, to smooth their edges
CASE, BUTTON, INK, LIT = "#1a202c", "#39435a", "#d8dee9", "#ffd75f"
GRASS, CIRCLE = "#3f9b4b", "#24572f"
CONTROLS = {  # each part's label, centre and radius
    "select": ("knob", 655, 90, 48),
    "buzzer": ("buzzer", 780, 108, 30),
    "menu": ("menu", 655, 245, 28),
    "look": ("look", 780, 245, 28),
}


def run_to_the_moment() -> tuple[dict[str, PartSnapshot], list[Row]]:
    """What every part shows just after a safe step in the middle of the grass."""
    unit = load_unit("watch-your-step")
    twin = build_twin(unit, SEED)
    with tempfile.TemporaryDirectory() as folder:
        record = MatchRecord(Journal(Path(folder)), WatchYourStep(), [HUMAN, HUMAN], SEED)
        with open_match(
            open_unit(unit, sim=twin, calibrated=False).toy, record, real_time=False, by_hand=True
        ) as table:
            mirror = Mirror(table.toy, twin)
            AutoPlayers(table, twin)
            table.loop.run(lambda: table.stopped or table.match.state.crossed == TILES_CROSSED)
            table.loop.run(until_us=twin.clock.now_us() + SETTLE_US)
            return mirror.snapshots, grid_rows(unit, mirror.part_controls)


def draw_toy(snapshots: dict[str, PartSnapshot], rows: list[Row]) -> Image.Image:
    image = Image.new("RGBA", (SIZE[0] * SMOOTH, SIZE[1] * SMOOTH))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(17 * SMOOTH)

    def box(corners: tuple[int, ...], radius: int, colour: str) -> None:
        draw.rounded_rectangle([each * SMOOTH for each in corners], radius * SMOOTH, colour)

    def disc(x: int, y: int, radius: int, colour: str) -> None:
        box((x - radius, y - radius, x + radius, y + radius), radius, colour)

    def label(x: int, y: int, text: str, colour: str = INK) -> None:
        draw.text((x * SMOOTH, y * SMOOTH), text, colour, font, anchor="mm")

    box((0, 0, *SIZE), 24, CASE)
    box((22, 22, 574, 318), 10, BUTTON)
    for name, (text, x, y, radius) in CONTROLS.items():
        state = snapshots[name].state
        disc(x, y, radius, LIT if state.lit else BUTTON)
        label(x, y + radius + 16, f"{text} {state.text}".strip())
    for column, cells in enumerate(zip(*rows, strict=True)):
        x = 60 + 82 * column
        box((x - 38, 340, x + 38, 518), 10, GRASS)
        for y, cell in zip((387, 471), cells, strict=True):
            assert cell
            lit = snapshots[cell.part].state.lit
            disc(x, y, 30, LIT if lit else CIRCLE)
            label(x, y, cell.label, CASE if lit else INK)
    image = image.reduce(SMOOTH)
    image.paste(to_image(snapshots["screen"].state.frame), (30, 30))
    return image


if __name__ == "__main__":
    path = Path(sys.argv[1]) if sys.argv[1:] else PICTURE
    draw_toy(*run_to_the_moment()).save(path, optimize=True)
    print(path)
