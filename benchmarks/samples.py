"""CPU time for each sample of each sensor, and from it an estimate for a Pi Zero 2 W.

Each part is worked on its twin, alone in its unit, while every answer of the pins, the bus, the
port and the clock is noted. The drivers then run again on those answers, so no physics is timed.
The whole step is all that the sensing loop does, with the last minute and the switches' counts
kept as in a match. For the sensor alone, the same samples go straight to a fresh one. Each figure
is the least CPU time of several runs. The table's thread is left out, and so are the kernel and
the libraries beneath the drivers: the calls to them, sleeps included, are counted instead.

The Zero 2 W's column is no measurement: it is this machine's share times ZERO_TIMES_SLOWER.
That factor is an assumption: a 1 GHz in-order Cortex-A53 has about a third of a server core's
clock, and in an interpreter about a fifth of its instructions a cycle. No published figure for
Python was found. The nearest is kinder: sbc-bench's Results.md gives a Zero 2 at 1 GHz 3,030 7-Zip
MIPS on four cores, or 760 each, and a core of the busy AMD EPYC on which the factor was chosen
gave 2,900 (`7za b -mmt1 -md22`, by CPU time), which is four times as much.
"""

import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks._answers import Answering, Noting, Script
from benchmarks._report import print_head, print_row
from tablewire.drivers.core.events import Click, Event, Press
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.simulation import build_twin, factory_calibration
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.parts.die_reader.model import simulated_die
from tablewire.drivers.parts.die_reader.sensor import Rolled
from tablewire.drivers.parts.light_pen.sensor import PenMove
from tablewire.drivers.parts.spinner.sensor import Spinning
from tablewire.firmware_bridge.capture.ring_buffer import RingBuffer
from tablewire.firmware_bridge.capture.switch_counts import SwitchCounter
from tablewire.firmware_bridge.config.loader import load_unit

ZERO_TIMES_SLOWER = 15
_STARTED_US = 300_000  # chips are set up by then, which is not timed
_HEAD = 'format = 1\nname = "bench"\n'
_ROWS, _COLUMNS = [5, 6, 13, 19], [12, 16, 20]

Work = Callable[[Unit, Any], int]  # a gesture on the twin's parts; it gives the time to the next


class Case(NamedTuple):
    name: str
    doing: str
    sample: str
    unit_text: str
    work: Work
    gives: type[Event]
    samples: Callable[[Counter[str]], int]  # from the calls to the backend and the sensors


def _switch(name: str, pin: str) -> str:
    return f'[parts.{name}]\nkind = "switch"\npin = "{pin}"\n'


def _without_console(name: str) -> str:
    text = (files("tablewire.firmware_bridge.config") / "units" / f"{name}.toml").read_text("utf-8")
    return text.replace('include = "console"', "")


def _tap(unit: Unit, parts: Any) -> int:
    parts["tile1a"].tap(100_000)
    return 200_000


def _hold(unit: Unit, parts: Any) -> int:
    parts["tile1a"].press()
    return 1_000_000


def _turn(unit: Unit, parts: Any) -> int:
    parts["knob"].turn(25, 40_000)
    return 1_000_000


def _spin(unit: Unit, parts: Any) -> int:
    parts["spinner"].disc.flick_by(270)
    return 5_000_000


def _throw(unit: Unit, parts: Any) -> int:
    reader: Any = unit.parts["tray"]
    parts["tray"].throw(simulated_die(reader, "number"), 2)
    return 1_300_000


def _draw(unit: Unit, parts: Any) -> int:
    turns = [(step / 20 * math.tau, step * 50_000) for step in range(21)]
    parts["pen"].trace([[(0.5 + math.cos(a) / 4, 0.5 + math.sin(a) / 4, t) for a, t in turns]])
    return 1_000_000


_MATRIX = f'[parts.keys]\nkind = "matrix"\nrows = {_ROWS}\ncolumns = {_COLUMNS}\n' + "".join(
    _switch(f"tile{row}{'abc'[column]}", f"keys.R{row}C{column + 1}")
    for row in range(1, len(_ROWS) + 1)
    for column in range(len(_COLUMNS))
)
_KNOB = '[parts.knob]\nkind = "knob"\na = "GPIO17"\nb = "GPIO27"\n'
_READS_A_SCAN = (len(_ROWS) + 2) * len(_COLUMNS)
_TAPS = "5 taps a second"
CASES = (
    Case(
        "Switch",
        _TAPS,
        "an edge",
        _HEAD + _switch("tile1a", "GPIO5"),
        _tap,
        Press,
        lambda calls: calls["handler"],
    ),
    Case(
        "Knob",
        "25 clicks a second",
        "an edge",
        _HEAD + _KNOB,
        _turn,
        Click,
        lambda calls: calls["handler"],
    ),
    Case(
        "Matrix, 4 by 3",
        "a key is held",
        "a scan",
        _HEAD + _MATRIX,
        _hold,
        Press,
        lambda calls: calls["SimPin.read"] // _READS_A_SCAN,
    ),
    Case(
        "Expander",
        _TAPS,
        "a read",
        _without_console("watch-your-step"),
        _tap,
        Press,
        lambda calls: calls["SimBusHandle.read"],
    ),
    Case(
        "Spinner",
        "a spin in 5 s",
        "an angle",
        _without_console("woodpecker"),
        _spin,
        Spinning,
        lambda calls: calls["sample"],
    ),
    Case(
        "Die reader",
        "a throw in 1.3 s",
        "a scan",
        _without_console("sealed-with-a-kiss"),
        _throw,
        Rolled,
        lambda calls: calls["scan"],
    ),
    Case(
        "Pen",
        "lit all the time",
        "a sweep",
        _without_console("trace"),
        _draw,
        PenMove,
        lambda calls: calls["see"],
    ),
)


class _Untapped(Toy):
    def sense(self, name: str, sensor: Any) -> Any:
        self.sensors[name] = sensor
        return sensor


class Subject:
    def __init__(self, case: Case, length_us: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "bench.toml")
            path.write_text(case.unit_text, encoding="utf-8")
            self._unit = unit = load_unit(str(path))
        self._calibrations = {
            part.name: factory_calibration(unit, part, seed=1) for part in unit.calibrated_parts()
        }
        self._until_us = _STARTED_US + length_us
        self._script: Script = []
        self._samples: list[Sample] = []
        self.calls: Counter[str] = Counter()
        self.events: list[Event] = []
        twin = build_twin(unit, seed=1)
        toy = self._started(Noting(twin, self._script, self.calls), self.events, self._samples)
        self._early = len(self._samples)
        self.calls.clear()

        def work() -> None:
            twin.after(case.work(unit, twin.parts), work)

        twin.after(0, work)
        toy.loop.run(until_us=self._until_us)
        self.outer_calls = sum(
            n for name, n in self.calls.items() if not name.endswith((".now_us", ".wake"))
        )
        self.calls.update(each.call for each in self._samples[self._early :])

    def step_s(self) -> float:
        """It is NaN if the run did not go as it did on the twin."""
        events: list[Event] = []
        toy = self._started(Answering(self._script), events)
        start_s = time.process_time()
        toy.loop.run(until_us=self._until_us)
        return time.process_time() - start_s if events == self.events else math.nan

    def sensor_s(self) -> float:
        sensors = _Untapped(self._unit, build_twin(self._unit), self._calibrations).sensors
        feeds = [(getattr(sensors[each.part], each.call), each.args) for each in self._samples]
        early, timed = feeds[: self._early], feeds[self._early :]
        for feed, args in early:
            feed(*args)
        start_s = time.process_time()
        for feed, args in timed:
            feed(*args)
        return time.process_time() - start_s

    def _started(
        self, backend: Any, events: list[Event], samples: list[Sample] | None = None
    ) -> Toy:
        toy = Toy(self._unit, backend, self._calibrations)
        no_table: Any = None
        tape: RingBuffer = RingBuffer(toy, lambda stretch: tape.join(stretch, no_table))
        SwitchCounter(toy, lambda part: None)
        toy.listen(events.append)
        if samples is not None:
            toy.sample_listeners += (samples.append,)
        toy.want_all()
        toy.loop.run(until_us=_STARTED_US)
        return toy


def run(quick: bool) -> bool:
    length_s, runs = (1.3, 1) if quick else (10, 9)
    print_head(
        "Part",
        "While",
        "A sample is",
        "Samples a second",
        "Sensor alone",
        "Whole step",
        "Of a core here",
        f"Of a Zero 2 W core, estimated (times {ZERO_TIMES_SLOWER})",
        "Calls a second, not timed",
    )
    right = True
    for case in CASES:
        subject = Subject(case, round(length_s * 1e6))
        steps_s = [subject.step_s() for _ in range(runs)]
        sensor_s = min(subject.sensor_s() for _ in range(runs))
        samples, share = case.samples(subject.calls), min(steps_s) / length_s
        right &= not math.isnan(sum(steps_s))
        right &= any(isinstance(event, case.gives) for event in subject.events)
        print_row(
            case.name,
            case.doing,
            case.sample,
            round(samples / length_s),
            f"{sensor_s / samples * 1e6:.1f} µs",
            f"{min(steps_s) / samples * 1e6:.1f} µs",
            f"{share:.2%}",
            f"{share * ZERO_TIMES_SLOWER:.1%}",
            round(subject.outer_calls / length_s),
        )
    return right
