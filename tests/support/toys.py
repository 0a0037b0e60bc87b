"""A twin on the virtual clock, to be worked and watched as a person would."""

from copy import deepcopy
from functools import cache
from unittest.mock import patch

from tablewire.drivers.core import simulation
from tablewire.drivers.core.readback import read_screen
from tablewire.drivers.core.simulation import build_twin, factory_calibration
from tablewire.drivers.parts.knob.model import SimKnob
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.sources import reference_units
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.presenter import Presenter
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal


@cache
def _built_in_calibration(unit_name, part_name, seed):
    unit = load_unit(unit_name)
    return factory_calibration(unit, unit.parts[part_name], seed)


def _calibration(unit, part, seed):
    """A built-in unit goes through the guided steps once for each seed, not in every test."""
    if unit.source not in reference_units():
        return factory_calibration(unit, part, seed)
    return deepcopy(_built_in_calibration(unit.source, part.name, seed))


class SimToy:
    """The drivers on a twin, with no game. Nothing runs until the first `wait`."""

    def __init__(self, unit="watch-your-step", seed=0, faults=()):
        self.unit = load_unit(str(unit))
        self.twin = build_twin(self.unit, seed, faults)
        self.parts = self.twin.parts
        with patch.object(simulation, "factory_calibration", _calibration):
            self.toy = open_unit(self.unit, sim=self.twin).toy
        self.events = []
        self.toy.listen(self.events.append)

    @property
    def now_us(self):
        return self.twin.clock.now_us()

    def wait(self, ms):
        self.toy.loop.run(until_us=self.now_us + round(ms * 1000))
        return self

    def tap(self, name, ms=80, then_ms=320):
        self.parts[name].tap(round(ms * 1000))
        return self.wait(ms + then_ms)

    def turn(self, clicks):
        ends_us = self.twin.part("knob", SimKnob).turn(clicks)
        return self.wait((ends_us - self.now_us) / 1000 + 60)

    def seen(self, *kinds):
        return [event for event in self.events if isinstance(event, kinds)]

    @property
    def screen(self):
        """The words on the simulated chip's glass."""
        return " ".join(read_screen(self.parts["screen"].frame()).split())


class SimTable(SimToy, MatchObserver):
    """The same with a match on it."""

    def __init__(
        self,
        data_dir,
        game="watch-your-step",
        unit="watch-your-step",
        seats=("human", "human"),
        seed=0,
        faults=(),
        referee=False,
        **options,
    ):
        super().__init__(unit, seed, faults)
        self.lines, self.warnings = [], []
        self.journal = Journal(data_dir)
        rules = load_game(game) if isinstance(game, str) else game
        record = MatchRecord(self.journal, rules(len(seats), referee, **options), seats, seed)
        self.table = MatchController(self.toy, self.toy.loop, record, stay=True)
        self.table.observers += [Presenter(self.toy), self]
        self.wait(100)

    def line(self, line):
        self.lines.append(line)

    def warn(self, text):
        self.warnings.append(text)

    @property
    def moves(self):
        """The players' moves so far, without chance."""
        return [each["move"] for each in self.lines if each.get("seat") is not None]

    def choose(self, label):
        """Turn the knob to a choice, and push it."""
        scene = self.table.controls.scene
        labels = scene.prompt.labels or scene.prompt.choices
        index = next(at for at, each in enumerate(labels) if each.startswith(label))
        return self.turn(index - scene.selected).tap("select")

    def menu(self, *labels):
        self.tap("menu")
        for label in labels:
            self.choose(label)
        return self
