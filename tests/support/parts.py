"""What the tests of several kinds of part share."""

import re

from support.factory import told, verdict_of
from support.package import ROOT
from support.toys import SimToy
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.operator import SimOperator
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for
from tablewire.firmware_bridge.runtime.selftest.runner import PlanRunner

_KEY_AND_LED = """[parts]
chip = {{ kind = "{kind}", address = 0x20 {line} }}
other = {{ kind = "mcp23017", address = 0x21, interrupt = 25 }}
key = {{ kind = "switch", pin = "chip.{key}" }}
far = {{ kind = "switch", pin = "other.GPA0" }}
led = {{ kind = "output", pin = "chip.{led}", active = "low" }}
"""
LINE = ", interrupt = 25"


def kind_of(folder):
    return folder.removeprefix("ic_").replace("_", "-")


# These folders also import private modules. Every other is built on the public names alone.
PRIVATE = {
    *("_expander", "_oled", "active_buzzer", "ads1015", "bridge", "buzzer", "die_reader", "knob"),
    *("light_pen", "matrix", "mcp23017", "output", "pcf8574", "sh1106", "spinner", "ssd1306"),
    "switch",
}
_FOLDERS = sorted(each.parent.name for each in ROOT.glob("drivers/parts/[!_]*/__init__.py"))
BUILT_IN_KINDS = [kind_of(folder) for folder in _FOLDERS]
DOCUMENTED_KINDS = [kind_of(folder) for folder in _FOLDERS if folder not in PRIVATE]


def documented_unit(kind, folder):
    """The path of a copy of the first unit file on a kind's page."""
    page = (ROOT / "docs" / "parts" / f"{kind}.md").read_text(encoding="utf-8")
    path = folder / f"{kind}.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    return str(path)


def run_on(unit, twin, random=None):
    with Toy(unit, twin) as toy:
        return PlanRunner(toy, plan_for(unit), [SimOperator(toy, twin)], random).run()


def switches(host, labels):
    return "".join(
        f'[parts.{host}-{label.lower()}]\nkind = "switch"\npin = "{host}.{label}"\n'
        for label in labels
    )


def expanders(kind, labels, line='interrupt = "GPIO25"\n'):
    return "".join(
        f'[parts.{name}]\nkind = "{kind}"\naddress = {address}\n{line}{switches(name, labels)}'
        for name, address in (("near", 0x20), ("far", 0x21))
    )


def low(pins):
    return [number for number, wire in enumerate(pins) if not wire.high]


def assert_passes(unit):
    assert {verdict_of(unit, seed=seed).outcome for seed in range(3)} == {"pass"}


def assert_one_finding(unit, fault, words):
    """The fault is one finding, which names its part and has these words."""
    verdict = verdict_of(unit, fault)

    assert (verdict.outcome, len(verdict.findings)) == ("fail", 1), told(verdict)
    assert verdict.suspects[0] == fault.split(":")[0], told(verdict)
    assert words in told(verdict), told(verdict)


def assert_finds_every_fault(unit):
    """The part called "it" passes when it is good, and each of its faults is one finding."""
    specs = [each.spec for each in build_twin(load_unit(unit)).faults() if each.part == "it"]
    assert specs
    for seed in range(2):
        assert verdict_of(unit, seed=seed).outcome == "pass"
        for spec in specs:
            verdict = verdict_of(unit, spec, seed=seed)
            found = verdict.outcome, verdict.suspects[:1], len(verdict.findings)
            assert found == ("fail", ["it"], 1), spec


def signal_while_worked(unit, kind, name):
    """The values of one raw signal while the part's first action is done, and its marks."""
    sim, signals = SimToy(unit), []
    part = next(each for each in sim.unit.parts.values() if each.kind == kind)

    def plot(sample):
        if sample.part == part.name:
            signals.extend(part.signals(sample, sim.toy.sensors[part.name]))

    sim.toy.sample_listeners += (plot,)
    sim.toy.want_all()
    sim.wait(600)
    part.sim_controls(sim.twin).actions[0].act()
    sim.wait(1500)
    values = [each.value for each in signals if each.name == name]
    thresholds = next(each.marks for each in signals if each.name == name)
    return values, thresholds


def write_unit(folder, chip="pcf8574 P0 P7", line=LINE):
    kind, key, led = chip.split()
    (folder / "toy.toml").write_text(_KEY_AND_LED.format(kind=kind, key=key, led=led, line=line))
    return folder / "toy.toml"


def record_events(toy):
    """A list that gains each of an open toy's hardware events, as its type's name and its part."""
    events = []
    toy._toy.listen(lambda event: events.append((type(event).__name__, event.part)))
    return events
