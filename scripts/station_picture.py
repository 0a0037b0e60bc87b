"""Make the picture of the station's page: an instruction, a pass, a failure and an abort.

python scripts/station_picture.py [FILE]
"""

import importlib
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs" / "pictures" / "station.png"
WIDTH, HEIGHT, GAP = 1280, 720, 16
WORDS = "--unit", "watch-your-step", "--sim", "--station", "bench-2", "--lot", "7", "--speed", "8"


def screenshots() -> Iterator[bytes]:
    sys.path.insert(0, str(ROOT / "tests"))
    pages, stations = map(importlib.import_module, ("support.pages", "support.stations"))
    expect.set_options(timeout=60_000)
    with pages.chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})

        def scan(url: str, serial: str) -> None:
            page.goto(url)
            expect(page.locator("#unsent")).to_contain_text("unsent")
            stations.scan(page, serial)
            expect(page.locator("#serial")).to_have_text(serial)

        def once(selector: str, text: str) -> bytes:
            page.wait_for_function(
                "([at, text]) => document.querySelector(at).textContent.includes(text)",
                arg=[selector, text],
                timeout=60_000,
            )
            return page.screenshot()  # type: ignore[no-any-return]

        with stations.page_station(*WORDS) as running:
            scan(running.url, "WYS-0041")
            yield once("#text", "Press and hold tile")  # one tile's prompt is too brief to wait for
            yield once("#verdict", "PASS")
        with stations.page_station(*WORDS, "--fault", "tile3a:open") as running:
            scan(running.url, "WYS-0042")
            yield once("#verdict", "FAIL")
            scan(running.url, "WYS-0043")
            page.keyboard.press("Escape")
            yield once("#verdict", "ABORTED")


if __name__ == "__main__":
    sheet = Image.new("RGB", (2 * WIDTH + GAP, 2 * HEIGHT + GAP), "white")
    for number, shot in enumerate(screenshots()):
        row, column = divmod(number, 2)
        sheet.paste(Image.open(io.BytesIO(shot)), (column * (WIDTH + GAP), row * (HEIGHT + GAP)))
    small = sheet.reduce(2).quantize(128, Image.Quantize.FASTOCTREE)
    small.save(sys.argv[1] if sys.argv[1:] else PICTURE, optimize=True)
