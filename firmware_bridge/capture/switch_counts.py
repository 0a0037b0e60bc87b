"""Each switch's bounce and repeat counts, added up over every run."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from tablewire.drivers.core.bounce_meter import BounceMeter, SwitchCounts
from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.events import Event
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.toy import Toy
from tablewire.firmware_bridge.util.json_file import DamagedJson, JsonFile, NewerFormat, indented

FORMAT = 1
FILE_NAME = "switches.json"


class StoredCounts(msgspec.Struct):
    format: int
    units: dict[str, dict[str, SwitchCounts]] = {}


COUNTS_FILE = JsonFile(StoredCounts, FORMAT, dumps=indented)


def read_counts(data_dir: Path) -> StoredCounts:
    """A missing or damaged file has no counts."""
    try:
        return COUNTS_FILE.read(data_dir / FILE_NAME)
    except NewerFormat as newer:
        return StoredCounts(newer.version)
    except (FileNotFoundError, DamagedJson):
        return StoredCounts(FORMAT)


class SwitchCounter:
    """Counts each switch's bounces and repeats. It and `on_repeat` run on the sensing loop."""

    def __init__(self, toy: Toy, on_repeat: Callable[[str], None]) -> None:
        self._unit = f"{toy.unit.name} (simulated)" if toy.simulated else toy.unit.name
        self._on_repeat = on_repeat
        self._meters = {
            name: BounceMeter(sensor)
            for name, sensor in toy.sensors.items()
            if isinstance(sensor, SwitchSensor)
        }
        toy.sample_listeners += (self._on_sample,)
        toy.listen(self._on_event)

    def take(self, data_dir: Path) -> Callable[[], None]:
        """Reset the counts, and return a job that adds the old ones to the file."""
        fresh = {name: meter.wear for name, meter in self._meters.items()}
        for meter in self._meters.values():
            meter.wear = SwitchCounts()

        def store() -> None:
            if all(wear == SwitchCounts() for wear in fresh.values()):
                return
            if (stored := read_counts(data_dir)).format == FORMAT:
                for name, wear in fresh.items():
                    stored.units.setdefault(self._unit, {}).setdefault(name, SwitchCounts()).add(
                        wear
                    )
                COUNTS_FILE.write(data_dir / FILE_NAME, stored)

        return store

    def _on_sample(self, sample: Sample) -> None:
        if meter := self._meters.get(sample.part):
            meter.sample(sample.call, sample.args)

    def _on_event(self, event: Event) -> None:
        if (meter := self._meters.get(event.part)) and meter.event(event):
            self._on_repeat(event.part)
