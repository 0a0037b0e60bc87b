"""Make games/data/words.txt, and its licence, from Debian's `scowl` package (2020.12.07).

    sudo apt-get install scowl && python scripts/make_words.py

Or unpack the package with `dpkg -x`, and name that folder.
"""

import re
import sys
from pathlib import Path

from tablewire.games._words import LONGEST, SHORTEST

HERE = Path(__file__).parent
DATA = HERE.parent / "games" / "data"
SIZES = (10, 20, 35, 40, 50)  # each file holds only what its size adds
SPELLINGS = ("english", "american", "british", "british_z", "variant_1", "british_variant_1")
PLAYABLE = re.compile(f"[a-z]{{{SHORTEST},{LONGEST}}}")


def scowl_words(folder: Path) -> set[str]:
    """SCOWL keeps names, abbreviations and contractions in other files than these."""
    files = [folder / f"{spelling}-words.{size}" for spelling in SPELLINGS for size in SIZES]
    entries = (entry for file in files for entry in file.read_text("latin-1").split("\n"))
    return set(filter(PLAYABLE.fullmatch, entries))


def left_out() -> set[str]:
    return set(re.sub("#.*", "", (HERE / "words_left_out.txt").read_text("utf-8")).split())


def main(root: Path) -> None:
    if not (lists := root / "usr/share/dict/scowl").is_dir():
        sys.exit(f"There is no folder {lists}. Run `sudo apt-get install scowl` first.")
    words = sorted(scowl_words(lists) - left_out())
    (DATA / "words.txt").write_text("\n".join(words) + "\n", "utf-8", newline="\n")
    (DATA / "words-LICENCE.txt").write_bytes((root / "usr/share/doc/scowl/copyright").read_bytes())
    print(f"{len(words)} words")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/"))
