"""Small unit files, and a bare twin on which other people's drivers can work our chip models."""

import importlib
import os

import pytest

from support.reference_drivers import Busio
from tablewire.drivers.core.bus import Bus
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.config.loader import check_unit


@pytest.fixture
def adafruit(mocker):
    """Imports a module. On a Pi, Blinka would otherwise open the real pins."""
    mocker.patch.dict(
        os.environ, BLINKA_FORCECHIP="GENERIC_X86", BLINKA_FORCEBOARD="GENERIC_LINUX_PC"
    )
    return importlib.import_module


@pytest.fixture
def twin():
    return Twin()


@pytest.fixture
def i2c(twin):
    return Busio(twin)


@pytest.fixture
def bus(twin):
    return Bus(twin.bus, twin.clock)


@pytest.fixture
def pins(twin):
    """Wires for an expander's pins."""
    return [twin.wire(f"pin {number}") for number in range(16)]


@pytest.fixture
def line(twin):
    """An expander's interrupt line, pulled up."""
    twin.wire("INT").pull("resistor", True)
    return twin.wire("INT")


@pytest.fixture
def unit_file(tmp_path):
    """Writes a unit file, and gives its path."""

    def write(text):
        path = tmp_path / "toy.toml"
        path.write_text(text, encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def unit_of(unit_file):
    """The same for a unit of one part, called "it", with these keys."""
    return lambda keys: unit_file(f'format = 1\nname = "toy"\n[parts.it]\n{keys}\n')


@pytest.fixture
def console(unit_file):
    """The same for the console, with a change."""
    return lambda change: unit_file(f'include = "console"\n{change}')


@pytest.fixture
def check(unit_file):
    """The errors and warnings of a unit file with this text."""
    return lambda text: check_unit(unit_file(text))
