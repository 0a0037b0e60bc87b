"""Other people's drivers work our model of the PCF8574, and read what our driver sets."""

import pytest

from support.parts import low
from tablewire.drivers.parts.pcf8574.driver import Pcf8574
from tablewire.drivers.parts.pcf8574.model import SimPcf8574


@pytest.fixture
def pcf(adafruit, twin, i2c, pins, line):
    twin.bus.attach(SimPcf8574(0x20, pins[:8], line))
    return adafruit("adafruit_pcf8574").PCF8574(i2c)


def test_each_pcf8574_pin_sinks_when_written_0_and_reads_when_written_1(pcf, pins, line):
    assert pcf.read_gpio() == 0xFF
    pcf.write_gpio(0xFF)
    for number, wire in enumerate(pins[:8]):
        pin = pcf.get_pin(number)
        pin.switch_to_output(False)
        assert low(pins[:8]) == [number]
        pin.value = True
        assert wire.high and not wire.drivers
        wire.drive("finger", False)
        assert not line.high
        assert not pin.value and line.high
        wire.drive("finger", None)


def test_adafruit_finds_the_pcf8574_as_our_driver_means_to_leave_it(pcf, bus, pins):
    ours, bit = Pcf8574(bus, 0x20), Pcf8574.PINS
    ours.set_up(bit["P6"], 0, outputs=bit["P0"] | bit["P1"], high=bit["P1"])
    pins[6].drive("finger", False)
    assert [number for number in range(8) if not pcf.get_pin(number).value] == [0, 6]
    assert ours.read().levels == pcf.read_gpio() & 0xFC
