"""A plug-in that uses SPI, PWM and plain I2C transfers, through everything that reads claims."""

import pytest

from support.commands import Commands
from tablewire import HardwareError, Pin, SimSpiChip
from tablewire.drivers.core.peripherals import hardware_pwm_pins
from tablewire.drivers.core.qa.results import Suspect
from tablewire.drivers.core.qa.steps import suspect_in
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.interfaces import BusError, BusTimeout
from tablewire.firmware_bridge.config.loader import check_unit, load_unit
from tablewire.firmware_bridge.tools.pin_discovery.draft import Draft
from tablewire.firmware_bridge.tools.wiring.netlist import Netlist

KINDS = {
    "latch": """
class SimLatch(SimSpiChip):
    MAX_HZ = 4_000_000
    held = b"\\0"

    def transfer(self, data):
        shifted, self.held = self.held + data[:-1], data[-1:]
        return shifted

class Latch(Driver):
    def __init__(self, device):
        self.device = device

    def close(self):
        self.device.transfer(b"\\xee")

class KIND(Part, frozen=True, kw_only=True):
    spi: int = 0
    cs: int = 0
    alone: bool = False

    def claims(self):
        yield SpiClaim("cs", self.spi, None if self.alone else self.cs)

    def circuit(self, unit):
        yield Component("", "latch", {"SER": "MOSI", "SRCLK": "SCLK", "RCLK": "CS", "GND": "GND"})

    def open(self, toy):
        return Latch(toy.spi(self.spi, None if self.alone else self.cs, 1_000_000))

    def simulate(self, twin):
        return twin.spi.attach(SimLatch(self.spi, None if self.alone else self.cs))
""",
    "fan": """
class KIND(Part, frozen=True, kw_only=True):
    pin: Pin

    def claims(self):
        yield PinClaim("pin", self.pin, "pwm")

    def open(self, toy):
        toy.pwm(self.pin).set(25_000, 0.4)
        return Driver()

    def simulate(self, twin):
        fan = SimPart()
        fan.seen = []
        twin.wire(str(self.pin)).watch_pwm(lambda hz, duty: fan.seen.append((hz, duty)))
        return fan
""",
    "fifo": """
class SimFifo(SimChip):
    held = b""

    def write(self, message):
        self.held += message

    def read_byte(self):
        first, self.held = self.held[0], self.held[1:]
        return first

class KIND(Part, frozen=True, kw_only=True):
    def claims(self):
        yield AddressClaim("kind", 0x50, (0x50,))

    def open(self, toy):
        return Driver()

    def simulate(self, twin):
        return twin.bus.attach(SimFifo(0x50))
""",
}
LATCH, FIFO = 'kind = "latch.py"', 'kind = "fifo.py"'


def on(kind, gpio):
    return f'kind = "{kind}", pin = "GPIO{gpio}"'


@pytest.fixture
def write(tmp_path):
    """Saves a unit whose parts are called a, b, c and so on."""
    for name, text in KINDS.items():
        (tmp_path / f"{name}.py").write_text(f"from tablewire import *\n{text}")

    def write(*parts, more=""):
        lines = [f"{name} = {{{keys}}}" for name, keys in zip("abcdef", parts, strict=False)]
        (tmp_path / "toy.toml").write_text("\n".join(["[parts]", *lines, more]))
        return str(tmp_path / "toy.toml")

    return write


@pytest.fixture
def open_toy(write):
    def open_toy(*parts, more=""):
        unit = load_unit(write(*parts, more=more))
        return Toy(unit, build_twin(unit))

    return open_toy


def test_spi_reaches_one_chip_and_closes_after_the_drivers(open_toy):
    with open_toy(LATCH, f"{LATCH}, cs = 1") as toy:
        first, second = toy.backend.parts.values()
        device = toy.driver("b", object).device
        assert device.transfer(b"\1\2") == b"\0\1"
        assert (first.held, second.held) == (b"\0", b"\2")
        toy.backend.inject("b:missing")
        assert device.transfer(b"\3") == b"\0"
    assert (first.held, second.held) == (b"\xee", b"\2")
    for use in (lambda: device.transfer(b"\0"), lambda: toy.spi(0, 0, 1_000_000)):
        with pytest.raises(HardwareError, match="closed"):
            use()


def test_pwm_on_a_pin_that_no_part_claims_is_refused(open_toy):
    with open_toy(LATCH) as toy, pytest.raises(HardwareError, match="No part claims GPIO12"):
        toy.pwm(Pin("", "GPIO12"))


def test_a_chip_select_that_no_part_claims_is_refused_as_on_a_pi(open_toy):
    with open_toy(LATCH) as toy, pytest.raises(HardwareError, match=r"SpiClaim\(key, 0, 1\)"):
        toy.spi(0, 1, 1_000_000)


@pytest.mark.parametrize(("hz", "mode"), [(5_000_000, 0), (1_000_000, 1)])
def test_a_chip_misses_a_transfer_that_is_too_fast_or_in_the_wrong_mode(open_toy, hz, mode):
    twin = open_toy(LATCH).backend
    twin.open_spi(0, 0, hz, mode).transfer(b"\1")
    assert twin.parts["a"].held == b"\0"


def test_300_leds_take_their_time_at_the_clock_that_the_divider_gives(open_toy):
    class Strip(SimSpiChip):
        def transfer(self, data):
            return None

    twin = open_toy(FIFO).backend
    strip = twin.spi.attach(Strip(0, None))
    twin.spi.bufsiz = 8192
    twin.open_spi(0, 0, 6_400_000, 0).transfer(bytes(300 * 24))
    assert strip.hz == 6_250_000
    assert twin.now_us == pytest.approx(300 * 24 * 8 / 6.25, abs=50)


@pytest.mark.parametrize(("gpio", "hz"), [(18, 25_000), (5, 10_000)])
def test_pwm_reaches_the_part_while_its_wire_is_whole_and_ends_low(open_toy, gpio, hz):
    with open_toy(on("fan.py", gpio)) as toy:
        for fault in "a:open", "a:stuck":
            toy.backend.inject(fault)
            toy.backend.clear_fault(fault)
    assert toy.backend.parts["a"].seen == [(hz, 0.4), (0, 0)] * 3


@pytest.mark.parametrize("khz", [10, 100, 400])
def test_a_long_i2c_transfer_takes_its_time_without_timing_out(open_toy, khz):
    data = bytes(range(256)) * 4
    with open_toy(FIFO, more=f"[bus]\nspeed_khz = {khz}") as toy:
        assert toy.bus.transfer(0x50, data, len(data)) == data
        took_us = toy.backend.now_us
        assert took_us == pytest.approx(2048 * 9.5 * 1000 / khz, rel=0.01)
        toy.backend.inject("bus:hung")
        with pytest.raises(BusTimeout):
            toy.bus.transfer(0x50, b"\0")
        assert toy.backend.now_us - took_us == 30_000


@pytest.mark.parametrize(("sent", "count"), [(4096, 0), (0, 4096)])
def test_the_twin_times_out_a_transfer_that_outlasts_the_timeout(open_toy, sent, count):
    twin = open_toy(FIFO).backend
    twin.parts["a"].held = bytes(count)
    twin.bus.set_timeout(30_000)
    with pytest.raises(BusTimeout):
        twin.bus.transfer(0x50, bytes(sent), count)


@pytest.mark.parametrize(("choice", "tries"), [({}, 4), ({"tries": 1}, 1), ({"tries": 0}, 1)])
def test_the_caller_chooses_how_often_a_transfer_is_tried(open_toy, choice, tries):
    with open_toy(FIFO) as toy:
        toy.backend.bus.breaks_off = lambda address: True
        with pytest.raises(BusError):
            toy.bus.transfer(0x50, bytes(40), **choice)
        assert toy.bus.failures[0x50] == tries


def test_both_halves_of_a_plain_transfer_are_traced(open_toy):
    seen = []
    with open_toy(FIFO) as toy:
        toy.bus.on_transfer = seen.append
        toy.bus.transfer(0x50, b"ab", 1)
    assert [(each.data, each.written) for each in seen] == [(b"ab", True), (b"a", False)]


@pytest.mark.parametrize(
    ("parts", "error"),
    [
        (
            [LATCH, LATCH],
            "b and a both use chip select 0 of SPI bus 0. Free chip selects on bus 0: 1.",
        ),
        ([LATCH, f"{LATCH}, cs = 1", LATCH], "Free chip selects on bus 1: 0, 1, 2."),
        ([f"{LATCH}, alone = true", f"{LATCH}, cs = 1"], "a has no chip select, so it needs a bus"),
        ([LATCH, f"{LATCH}, alone = true"], "Move a to bus 1, with spi = 1."),
        ([f"{LATCH}, spi = 2"], "SPI bus 2, which not every Pi has. Use bus 0 or 1."),
        ([f"{LATCH}, cs = 8"], "numbered 0 to 1"),
        ([f"{LATCH}, cs = -1"], "numbered 0 to 1"),
        ([f'{LATCH}, spi = "one"'], "spi"),
        ([on("switch", 9), LATCH], "taken by SPI bus 0 as MISO. Free pins: 4, 5, 6, "),
        ([on("switch", 8), f"{LATCH}, cs = 1"], "taken by SPI bus 0 as chip select 0"),
        ([on("buzzer", 17), f"{LATCH}, spi = 1, cs = 2"], "taken by SPI bus 1 as chip select 1"),
        ([on("switch", 18), f"{LATCH}, spi = 1, alone = true"], "SPI bus 1 as chip select 0"),
        ([on("fan.py", 19), f"{LATCH}, spi = 1"], "taken by SPI bus 1 as MISO"),
        ([on("fan.py", 12), on("fan.py", 18)], "Free pins with hardware PWM: 13, 19."),
    ],
)
def test_a_clash_is_one_error_with_its_fix(write, parts, error):
    [found] = check_unit(write(*parts)).errors
    assert error in str(found)


@pytest.mark.parametrize(
    ("parts", "hardware", "warning"),
    [
        ([on("fan.py", 12), on("fan.py", 19), on("buzzer", 5), LATCH], [12, 19], ""),
        (
            [on("switch", 8), on("switch", 17), f"{LATCH}, spi = 1", f"{LATCH}, alone = true"],
            [],
            "",
        ),
        ([on("buzzer", 18), on("buzzer", 12)], [18], "Software will make b's tones"),
        ([on("buzzer", 18), on("fan.py", 12)], [12], "Software will make a's tones"),
        ([on("fan.py", 5), on("buzzer", 13)], [13], "jitter. Free pins with hardware PWM: 12, 18."),
    ],
)
def test_a_valid_unit_is_warned_of_software_pwm_only_where_it_matters(
    write, parts, hardware, warning
):
    report = check_unit(write(*parts))
    assert hardware_pwm_pins(report.valid_unit()) == hardware
    assert [warning in str(each) for each in report.warnings] == [True] * bool(warning)


def test_an_spi_part_is_drawn_named_as_a_suspect_and_kept_out_of_pin_discovery(write):
    path = write(f"{LATCH}, cs = 1", on("switch", 5))
    unit = load_unit(path)
    netlist = Netlist(unit)
    assert [str(net) for net in netlist.items[0].nets.values()] == [
        "GPIO10",
        "GPIO11",
        "GPIO7",
        "GND",
    ]
    assert not netlist.warnings
    assert suspect_in(unit, "a", "It is dead.") == Suspect("a", "SPI0 CE1", "It is dead.")
    assert not {f"GPIO{n}" for n in range(7, 12)} & set(map(str, Draft(path).free_pins()))


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "unit check UNIT",
        "unit wiring UNIT --out OUT",
        "faults UNIT",
        "doctor UNIT --sim",
        "qa run --unit UNIT --serial 1 --sim",
    ],
)
def test_each_command_takes_such_a_unit(write, tmp_path, command):
    places = {
        "UNIT": write(LATCH, f"{LATCH}, cs = 1", on("fan.py", 18)),
        "OUT": str(tmp_path / "out"),
    }
    result = Commands(tmp_path / "data")(*(places.get(word, word) for word in command.split()))
    assert result.exit_code == 0, result.output
