"""The fix for a misspelt name."""

from collections.abc import Iterable


def closest(wrong: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    """The name that was probably meant, or none."""
    import difflib  # noqa: PLC0415 - only an error needs it

    return difflib.get_close_matches(wrong.lower(), known, n=1, cutoff=cutoff)


def suggest(wrong: str, known: Iterable[str]) -> str:
    known = list(known)
    if close := closest(wrong, known):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(known)}."
