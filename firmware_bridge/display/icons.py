"""A picture for each cue and sign, for players who cannot read yet.

To add one, put 16 lines of 16 characters (# is lit, . is dark) in `art/cues` or `art/signs`.
"""

from functools import cache
from pathlib import Path

from tablewire.drivers.core.font import columns_of

_ART = Path(__file__).with_name("art")
PICTURE_PX = 16

Picture = tuple[bytes, bytes]  # its upper and lower row

# Where each number's pips are, among three columns of three or four.
PIPS = {
    "1": "... .#. ...",
    "2": "..# ... #..",
    "3": "..# .#. #..",
    "4": "#.# ... #.#",
    "5": "#.# .#. #.#",
    "6": "#.# #.# #.#",
    "7": "#.# ### #.#",
    "8": "### #.# ###",
    "9": "### ### ###",
    "10": "### #.# #.# ###",
    "11": "### ### #.# ###",
    "12": "### ### ### ###",
}


@cache
def pictures() -> dict[str, Picture]:
    """Each cue's picture."""
    return {cue: _read(path) for cue, path in _files("cues").items()}


def sign_names() -> list[str]:
    return [*_files("signs"), *PIPS]


@cache
def picture_of(sign: str) -> Picture | None:
    """A cue's name will do as a sign too."""
    if sign in PIPS:
        return _die_face(PIPS[sign].split())
    path = _files("signs").get(sign) or _files("cues").get(sign)
    return _read(path) if path else None


@cache
def _files(folder: str) -> dict[str, Path]:
    return {path.stem: path for path in sorted((_ART / folder).glob("*.txt"))}


def _read(path: Path) -> Picture:
    return _halves(path.read_text(encoding="utf-8").split())


def _halves(art: list[str]) -> Picture:
    return columns_of(art[:8]), columns_of(art[8:])


def _die_face(pips: list[str]) -> Picture:
    """Dark pips on a lit die with round corners."""
    blank, edge = "#" * 15 + ".", "." + "#" * 13 + ".."
    art = []
    for line in pips:
        across = "#".join("..." if pip == "#" else "###" for pip in line)
        art += [f"##{across}##."] * (3 if len(pips) == 3 else 2) + [blank]
    return _halves([edge, blank, *art, edge, "." * PICTURE_PX])
