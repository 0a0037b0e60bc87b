"""Makes text safe to show, and lines it up in columns."""

from collections.abc import Container, Sequence
from functools import partial

_HALF_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20, 0x3002: 0x2E}


def printable(text: str, replacement: str | None = "?", keep: str = "") -> str:
    """Replace control characters, which terminals obey and XML forbids, except those in `keep`.

    With no replacement they are spelled out, as `\\x1d`.
    """
    if text.isprintable():
        return text

    def replaced(char: str) -> str:
        return ascii(char)[1:-1] if replacement is None else replacement

    return "".join(each if each.isprintable() or each in keep else replaced(each) for each in text)


plain = partial(printable, keep="\n")  # for a terminal
visible = partial(printable, replacement=None)  # for a report, which must lose nothing


def half_width(text: str) -> str:
    """The keys that were pressed, where a Chinese or Japanese input method gave full-width forms.

    Such a method also turns a point into an ideographic full stop. Each character stays one.
    """
    return text.translate(_HALF_WIDTH)


def counted(number: int, noun: str) -> str:
    """Such as "1 part" or "1,200 parts"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def aligned(
    rows: Sequence[Sequence[str]], widths: Sequence[int] = (), right: Container[int] = ()
) -> list[str]:
    """A line for each row. The columns whose indexes are in `right` are aligned to the right."""
    widths = widths or column_widths(rows)

    def padded(column: int, cell: str) -> str:
        return cell.rjust(widths[column]) if column in right else cell.ljust(widths[column])

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]
