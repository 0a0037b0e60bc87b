"""Turns users' bytes into text. No other module works out an encoding."""

import codecs
import math
from typing import NamedTuple

from charset_normalizer import from_bytes

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"%PDF-", b"\x89PNG", b"<SALEAE>")
"""How the binary files begin that people give by mistake."""

# The lowest rank that fits is taken. The library's `best()` goes by how natural a text looks, and
# takes UTF-8 "°C" for Windows-1252, and Windows-1252 "Würfel" for UTF-16.
_RANKS = {"utf_8": 0, "utf_16": 1, "cp1252": 2, "utf_16_le": 3, "utf_16_be": 3}


class DecodedText(NamedTuple):
    text: str  # without its byte-order mark
    encoding: str


def decode(data: bytes) -> DecodedText | None:
    """None unless the bytes are text in UTF-8, UTF-16 or Windows-1252."""
    if data.startswith(SIGNATURES):
        return None
    data = data.removeprefix(codecs.BOM_UTF8)
    matches = from_bytes(
        data,
        cp_isolation=list(_RANKS),
        threshold=math.inf,  # a text full of symbols is still text
        preemptive_behaviour=False,  # a comment may name an encoding that the file has since lost
    )
    fitting = [encoding for match in matches for encoding in match.could_be_from_charset]
    readings = (DecodedText(data.decode(encoding), encoding) for encoding in fitting)
    return min(filter(_is_text, readings), key=_rank, default=None)


def utf16_encoding(head: bytes) -> str | None:
    """The codec for a stream that begins with these bytes, if it is UTF-16."""
    decoded = decode(head)
    return decoded.encoding if decoded and decoded.encoding.startswith("utf_16") else None


def _is_text(reading: DecodedText) -> bool:
    text, encoding = reading
    if "\0" in text or (encoding == "cp1252" and text.startswith(("ÿþ", "þÿ"))):
        return False  # binary, or UTF-16 that is cut short
    # Almost any bytes decode as UTF-16, so without a mark a quarter must be Latin characters.
    unmarked = encoding in ("utf_16_le", "utf_16_be")
    return not unmarked or 4 * _count_latin(text) > len(text)


def _rank(reading: DecodedText) -> tuple[int, int, str]:
    return _RANKS[reading.encoding], -_count_latin(reading.text), reading.encoding


def _count_latin(text: str) -> int:
    return len(text.encode("latin-1", "ignore"))
