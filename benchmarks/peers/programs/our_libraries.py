"""LAUNCHED_S: only Python, and the libraries that `play` has loaded by its first input."""

import charset_normalizer  # noqa: F401
import click  # noqa: F401
import gpiod  # noqa: F401
import lazy_loader  # noqa: F401
import msgspec  # noqa: F401
import proc
import smbus2  # noqa: F401

proc.end_at_first_input()
