"""The chip must keep its RAM, and the operator reads the digits."""

from collections.abc import Iterable

from tablewire import Probe, Step, tr

from .._segments.checks import reading_step
from . import Ht16k33


def checks(part: Ht16k33) -> Iterable[Step]:
    yield Step(part.name, tr("keeps its settings"), "chips", Probe.keeps_settings)
    yield reading_step(part.name, "8.8.:8.8.")
