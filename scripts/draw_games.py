"""Photographs games on a phone and on the table, at the start, in mid-match and at the end.

    python scripts/draw_games.py FOLDER GAME...

Each game gives one sheet, FOLDER/GAME.png. The pages are given the feed's messages directly.
"""

import io
import json
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.pages import chromium
from support.phones import Phones
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.games.core import Chance, Result
from tablewire.games.core.bots import random_bot
from tablewire.games.core.match import Match

STATIC = Path(__file__).parents[1] / "firmware_bridge" / "ui" / "web" / "static"
LINK = """export function connect({ onMessage, onState }) {
  window.receive = (message) => { onState("online"); onMessage(message); };
  return { send() {} };
}"""
SIZES = {"seat": (360, 680), "table": (1100, 680)}
SHARES = 0.05, 0.3, 0.7, 1


def positions(match: Match) -> list[Match]:
    found = [match]
    while not isinstance(match.turn, Result) and match.n < 3000:
        if isinstance(match.turn, Chance):
            match = match.play(None, match.drawn())
        else:
            match = match.play(match.asks[0].seat, match.move_by(random_bot, match.asks[0]))
        found += [match] if getattr(match.turn, "seat", 0) is not None else []
    return [found[round(share * (len(found) - 1))] for share in SHARES]


def scenes(game: str):
    """The acting seat's scene at each position, and the table's at the middle one and the last."""
    counts = load_game(game).player_counts()
    with tempfile.TemporaryDirectory() as folder:
        phones = Phones(Path(folder), game, counts[min(1, len(counts) - 1)])
        for number, match in enumerate(positions(phones.table.match)):
            phones.table._move_to(match.back_to(match.n - 1))  # so that the news is of one move
            phones.table._move_to(match)
            phones.wait(0)
            seat = match.asks[0].seat if match.asks else getattr(match.turn, "seat", 0) or 0
            yield "seat", phones.last(seat)
            if number >= 2:
                yield "table", phones.last(None)
        phones.journal.close()


def serve(route) -> None:
    name = route.request.url.rpartition("/")[2]
    if name == "link.js":
        route.fulfill(body=LINK, content_type="text/javascript")
    else:
        route.fulfill(path=STATIC / name)


def main(folder: Path, games: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        pages = {}
        for name, (width, height) in SIZES.items():
            viewport = {"width": width, "height": height}
            page = pages[name] = browser.new_page(viewport=viewport, reduced_motion="reduce")
            page.on("pageerror", print)
            page.route("**/*", serve)
            page.goto(f"http://toy.invalid/{name}.html")
            page.evaluate("receive({type: 'rules', pages: []})")
        for game in games:
            sheet, lefts = Image.new("RGB", (2210, 1370), "grey"), dict.fromkeys(SIZES, 0)
            for name, scene in scenes(game):
                pages[name].evaluate("(text) => receive(JSON.parse(text))", json.dumps(scene))
                shot = Image.open(io.BytesIO(pages[name].screenshot()))
                sheet.paste(shot, (lefts[name], 0 if name == "seat" else 690))
                lefts[name] += shot.width + 10
            sheet.save(folder / f"{game}.png")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
