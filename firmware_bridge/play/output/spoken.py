"""Turns the screen's short forms into words that can be read aloud."""

import re

_SYMBOLS = {
    **{"●": "circle", "■": "square", "▲": "triangle", "△": "triangle", "◆": "diamond"},
    **{"★": "star", "♥": "heart", "%": "percent", "&": "and"},
}
_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"\bP(\d+)\b", r"Player \1"),
        (r"(?<=\d)\+(?=\d[\d+]* win)", " and "),
        (r"(?<=[a-z])\+(?=[a-z])", " and "),
        (r"(?<=\d)=(?=Player)", " and "),
        (r" \(bot\)", ", the bot"),
        (r"\b(\d+)([A-Z])\b", r"\1 \2"),
        (r"\b(\d+)/(\d+)\b", r"\1 of \2"),
        (r"(?<=\w)\n(?=[A-Z])", ". "),
        (r"\s+", " "),
        (r" (?=[.,:!?])", ""),
    )
]
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")  # for emphasis, but a voice would spell them


def spoken(text: str) -> str:
    """A whole sentence, or "" if there is nothing to say."""
    text = "".join(f" {_SYMBOLS[each]} " if each in _SYMBOLS else each for each in text)
    for pattern, words in _REWRITES:
        text = pattern.sub(words, text)
    text = _CAPITALS.sub(lambda found: found[0].lower(), text).strip(" :")
    return text + "." * text[-1:].isalnum()
