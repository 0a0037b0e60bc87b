"""Factory steps that switch a bench supply on, and measure the lamp's current with a meter."""

import os
from pathlib import Path

import pyvisa

from tablewire import Step

SUPPLY = os.environ.get("SUPPLY", "GPIB0::5::INSTR")
METER = os.environ.get("METER", "GPIB0::22::INSTR")
SIMULATED_BENCH = f"{Path(__file__).with_name('bench.yaml')}@sim"
SETTLE_US = 200_000


def query(simulated, address, *commands):
    """Send commands, and return the answer to the last. It blocks, so steps use `probe.call`.

    Each call has its own session, so an instrument that was restarted works for the next unit.
    """
    manager = pyvisa.ResourceManager(SIMULATED_BENCH if simulated else "")
    options = {"read_termination": "\n", "write_termination": "\n", "timeout": 2000}  # in ms
    with manager.open_resource(address, **options) as instrument:
        for command in commands[:-1]:
            instrument.write(command)
        return instrument.query(commands[-1])


def switch_supply(simulated, on):
    """A supply that ignored its command would otherwise look like a dead lamp."""
    commands = ["VOLT 12.0", "CURR 0.5", "OUTP 1"] if on else ["OUTP 0"]
    if (state := query(simulated, SUPPLY, *commands, "OUTP?")) != str(int(on)):
        raise RuntimeError(f"The supply answers {state!r} after {commands[-1]}")


def read_ma(simulated, range_a):
    return 1000 * float(query(simulated, METER, f"MEAS:CURR:DC? {range_a}"))


def power_up(probe):
    probe.after_test(switch_supply, probe.simulated, False)  # first, in case the next line fails
    yield from probe.call(switch_supply, probe.simulated, True)
    yield SETTLE_US
    dark_ma = yield from probe.call(read_ma, probe.simulated, 0.01)
    probe.measure("dark current", dark_ma, high=1, unit="mA", causes="Its MOSFET is shorted.")


def light(probe):
    lamp = probe.toy.part("lamp")
    lamp.on()
    try:
        yield SETTLE_US
        lit_ma = yield from probe.call(read_ma, probe.simulated, 1)
    finally:
        lamp.off()  # a part's command does not wait, so it may stand in `finally`
    causes = ["One of its LED strings is open.", "Its resistor has the wrong value."]
    probe.measure("lit current", lit_ma, low=150, high=200, unit="mA", causes=causes)


STEPS = [Step("lamp", "powers up", "rest", power_up), Step("lamp", "draws current", "rest", light)]
