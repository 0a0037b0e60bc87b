"""The chip must keep its settings. The parts on its outputs test those."""

from collections.abc import Iterable

from tablewire import Probe, Step, tr

from . import Pca9685


def checks(part: Pca9685) -> Iterable[Step]:
    yield Step(part.name, tr("keeps its settings"), "chips", Probe.keeps_settings)
