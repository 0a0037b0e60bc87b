"""Converts what a step hands over into what a record can hold, or refuses it."""

import math
import operator
import reprlib
from collections.abc import Awaitable, Iterator
from contextlib import suppress
from enum import Enum
from numbers import Complex, Real
from typing import Any

MAX_TEXT_LENGTH = 10_000
MAX_EXACT_INT = 2**53  # a float holds every whole number up to this
MAX_INT_BITS = 2048  # Python prints an integer of this size under any setting
# What bench instruments report in place of infinity and of "not a number" (SCPI).
SCPI_INFINITY, SCPI_NAN = 9.9e37, 9.91e37


class ProbeError(TypeError):
    """A step gave its probe something that cannot be judged or recorded."""


def as_number(value: Any, what: str) -> float:
    """A float, or an int where a float would lose digits."""
    try:
        whole = int(operator.index(value))
    except TypeError:
        pass
    else:
        if whole.bit_length() > MAX_INT_BITS:
            raise ProbeError(f"{what} has {whole.bit_length()} bits. Keep to {MAX_INT_BITS}")
        return float(whole) if abs(whole) <= MAX_EXACT_INT else whole
    imaginary = isinstance(value, Complex) and not isinstance(value, Real)
    if not imaginary and not isinstance(value, str | bytes) and hasattr(value, "__float__"):
        with suppress(TypeError, ValueError, OverflowError):
            return float(value)
    raise ProbeError(f"{what} is {reprlib.repr(value)}. Give one real number")


def as_limit(value: object, what: str, unlimited: float) -> float | None:
    """`unlimited` is the infinity that every value is within."""
    if value is None or (limit := as_number(value, what)) == unlimited:
        return None
    if limit == -unlimited:
        return math.copysign(SCPI_INFINITY, limit)
    with suppress(OverflowError):
        if not math.isnan(limit):
            return limit
    raise ProbeError(f"{what} is {reprlib.repr(limit)}. Give a number that a float holds, or None")


def as_truth(value: object, what: str) -> bool:
    if isinstance(value, Iterator | Awaitable) or callable(value):  # these are always true
        raise ProbeError(
            f"{what} is a {type(value).__name__} that was never run. Call it, or use `yield from`"
        )
    try:
        return bool(value)
    except (TypeError, ValueError):
        raise ProbeError(f"{what} is {reprlib.repr(value)}. Give True or False") from None


def as_text(value: object) -> str:
    """UTF-8 has no lone surrogates and PostgreSQL no NUL, so both are written as escapes."""
    if isinstance(value, Enum):
        value = value.value
    text = "" if value is None else value if isinstance(value, str) else str(value)
    text = text.encode(errors="backslashreplace").decode().replace("\0", r"\x00")
    return text if len(text) <= MAX_TEXT_LENGTH else text[: MAX_TEXT_LENGTH - 1] + "…"


def number_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(number).removesuffix(".0")
