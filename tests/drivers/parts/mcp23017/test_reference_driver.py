"""Other people's drivers work our model of the MCP23017, and read what our driver sets."""

import pytest

from support.parts import low
from tablewire.drivers.core.bus import Transfer
from tablewire.drivers.parts.mcp23017.driver import Mcp23017, decode
from tablewire.drivers.parts.mcp23017.model import SimMcp23017


@pytest.fixture
def mcp(adafruit, twin, i2c, pins, line):
    twin.bus.attach(SimMcp23017(0x20, pins, line, refires=False))
    return adafruit("adafruit_mcp230xx.mcp23017").MCP23017(i2c, reset=False)


def test_each_mcp23017_pin_is_an_output_an_input_and_an_inverted_input(adafruit, mcp, pins):
    assert (mcp.iodir, mcp.gppu, mcp.ipol) == (0xFFFF, 0, 0)
    mcp.gppu = 0xFFFF
    for number, wire in enumerate(pins):
        pin = mcp.get_pin(number)
        pin.switch_to_output(False)
        assert low(pins) == [number]
        pin.value = True
        assert wire.drives(but=None) == {True}
        pin.switch_to_input(adafruit("digitalio").Pull.UP)
        assert pin.value and not wire.drivers
        wire.drive("finger", False)
        assert mcp.gpio == 0xFFFF ^ 1 << number
        pin.invert_polarity = True
        assert pin.value
        pin.invert_polarity = False
        wire.drive("finger", None)


@pytest.mark.parametrize("number", [1, 14])
def test_an_mcp23017_interrupt_is_flagged_captured_and_cleared(mcp, pins, line, number):
    mcp.io_control, mcp.gppu, mcp.interrupt_enable = 0x44, 0xFFFF, 1 << number
    pins[5].drive("finger", False)
    assert line.high
    pins[number].drive("finger", False)
    pins[number].drive("finger", None)
    assert mcp.int_flag == [number] and not line.high
    assert not mcp.int_cap[number]
    assert mcp.int_flag == [] and line.high


def test_an_mcp23017_pin_that_differs_from_its_default_keeps_interrupting(mcp, pins, line):
    mcp.io_control, mcp.gppu = 0x44, 0xFFFF
    mcp.default_value, mcp.interrupt_configuration = 0xFFFF, 1 << 9
    mcp.interrupt_enable = 1 << 9 | 1 << 10  # the second only on a change
    assert line.high
    pins[9].drive("finger", False)
    mcp.clear_ints()
    assert not line.high
    pins[9].drive("finger", None)
    mcp.clear_ints()
    assert line.high


def test_adafruit_finds_the_mcp23017_as_our_driver_means_to_leave_it(mcp, bus, pins):
    ours, bit = Mcp23017(bus, 0x20), Mcp23017.PINS
    ours.set_up(bit["GPA1"] | bit["GPB2"], bit["GPA3"], outputs=bit["GPB4"], high=bit["GPB4"])
    assert (mcp.iodir, mcp.gppu, mcp.interrupt_enable) == (0x6F7F, 0x6F77, 0x0402)
    assert (mcp.ipol, mcp.interrupt_configuration, mcp.io_control) == (0, 0, 0x44)
    assert mcp.get_pin(12).value
    mcp.clear_ints()
    pins[10].drive("finger", False)
    pins[10].drive("finger", None)
    latched, captured, levels = ours.read()
    assert (latched, captured >> 8, levels) == (0xFF00, mcp.gpiob ^ 0x04, mcp.gpio)


def test_the_bench_names_each_mcp23017_register_as_adafruit_does(adafruit):
    theirs = vars(adafruit("adafruit_mcp230xx.mcp23017"))
    named = {name[10:]: at for name, at in theirs.items() if name.startswith("_MCP23017_")}
    del named["ADDRESS"]
    assert len(named) >= 16
    for name, at in named.items():
        assert decode(None, Transfer(0, 0x20, at, b"\x5a", True)).text == f"{name}=5A"
