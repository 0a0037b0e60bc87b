"""An output leaves its safe state a random number of times, and the operator counts them."""

from collections.abc import Iterable
from functools import partial

from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step, Steps
from tablewire.drivers.parts.output import OutputPart
from tablewire.drivers.parts.output.driver import Output

# What each load does when it goes on and when it goes off, and why it may never go on.
_LOADS = {
    "led": (
        "go on",
        "go off",
        tr_cause("led.dead", "It is broken, missing or reversed, or its wire is open."),
    ),
    "solenoid": (
        "pull in",
        "let go",
        tr_cause("output.jammed", "It is jammed or has no power, or its wire is open."),
    ),
    "motor": (
        "run",
        "stop",
        tr_cause("output.jammed", "It is jammed or has no power, or its wire is open."),
    ),
    "relay": (
        "click on",
        "click off",
        tr_cause("output.coil_dead", "Its coil is broken or has no power, or its wire is open."),
    ),
}


def checks(part: OutputPart) -> Iterable[Step]:
    yield Step(part.name, tr("on and off"), "hands", partial(_pulse, part))


def _pulse(part: OutputPart, probe: Probe) -> Steps:
    output = probe.driver(Output)  # which cuts a pulse short at the longest on-time
    (goes_on, goes_off, dead), safe_on = _LOADS[part.load], part.safe == "on"
    failures: dict[str, str] = {
        tr("It stays off"): dead,
        tr("It stays on"): tr_cause("output.shorted", "Its transistor or its wire is shorted."),
    }
    yield from probe.count_pulses(
        goes_off if safe_on else goes_on,
        lambda on: output.set(on != safe_on),
        failures,
        name=tr("goes on and off"),
    )
