"""The real pin libraries, over a fake of lgpio's C calls."""

import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support import fake_linux
from support.fake_linux import PI_5, fake_gpio_chips, fake_pi, needs_lgpio
from support.rigs import LgpioRig
from tablewire.drivers.hal.real import RealBackend
from tablewire.errors import HardwareError

pytestmark = [pytest.mark.slow, needs_lgpio]
both_libraries = pytest.mark.parametrize("library", ["lgpio", "rpigpio"])

FIRST_START = """
import os, sys, threading
from pathlib import Path
from unittest.mock import Mock
from pytest_mock import MockerFixture
from support.fake_linux import fake_gpio_chips, fake_pi
from tablewire.drivers.hal.real import RealBackend

devices, pressed = Path(sys.argv[2]), threading.Event()
mocker = MockerFixture(Mock(getini=lambda name: False))
fake_pi(mocker, devices)
lgpio = fake_gpio_chips(mocker, devices, {0: "pinctrl-bcm2835"})
assert "lgpio" not in sys.modules
pins = RealBackend(sys.argv[1]).open_pins()
pins.input(17, "up", lambda t_us, high: pressed.set())
lgpio.drive(0, 17, False)
print(pressed.wait(10), os.getcwd(), "LG_WD" in os.environ)
pins.close()
"""


@both_libraries
@pytest.mark.parametrize("writable", [False, True])
def test_it_starts_from_any_folder_stays_there_and_leaves_nothing(tmp_path, library, writable):
    """gpiozero/gpiozero#1106: lgpio failed in a working directory that could not be written."""
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    home.mkdir()
    temporary.mkdir()
    folder = home if writable else Path("/proc")  # where not even root can make a file
    tests = Path(fake_linux.__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", FIRST_START, library, tmp_path / "dev"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(tests), "TMPDIR": str(temporary)},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == (f"True {folder} False\n", "")
    assert [*home.iterdir(), *temporary.iterdir()] == []


@both_libraries
@pytest.mark.parametrize(("header", "other"), [(0, 4), (4, 0)])
def test_a_pi_5s_header_is_found_under_either_number(mocker, tmp_path, library, header, other):
    """gpiozero/gpiozero#1166: a new kernel renumbered the chip."""
    fake_pi(mocker, tmp_path, PI_5)
    lgpio = fake_gpio_chips(mocker, tmp_path, {header: "pinctrl-rp1", other: "gpio-brcmstb"})
    with closing(RealBackend(library).open_pins()) as pins:
        pins.output(12, True)
        assert lgpio.lines[header, 12].high
        assert list(lgpio.actions.values()) == [header]
    assert lgpio.actions == {}


def test_a_library_that_cannot_start_gives_its_cause_and_no_other_is_tried(mocker, tmp_path):
    """gpiozero/gpiozero#1106, #1166: a fall-back hid the first cause."""
    rig = LgpioRig(mocker, tmp_path)
    rig.backend.open_pins().close()  # so that lgpio is imported in a folder of its own
    mocker.patch.dict(os.environ, GPIOZERO_PIN_FACTORY="mock")
    mocker.patch("gpiozero.pins.lgpio.LGPIOFactory.__init__", side_effect=OSError("no luck"))
    with pytest.raises(HardwareError, match=r"^The pin library lgpio cannot start: no luck$"):
        rig.backend.open_pins()
    assert rig.lgpio.actions == {}


def test_a_missing_permission_names_the_group(library_rig):
    library_rig.lgpio.forbidden = {0, library_rig.HEADER}
    with pytest.raises(HardwareError, match="usermod -aG gpio"):
        library_rig.backend.open_pins()


def test_no_other_chip_is_taken_for_the_header(library_rig):
    library_rig.lgpio.labels[library_rig.HEADER] = "ftdi-cbus"
    with pytest.raises(HardwareError, match=r"No GPIO chip .* header"):
        library_rig.backend.open_pins()


def test_a_busy_pin_is_named_with_its_fix(library_rig):
    library_rig.line(18).busy = True
    with (
        closing(library_rig.backend.open_pins()) as pins,
        pytest.raises(HardwareError, match=r"GPIO18 is in use by another program.*stop it"),
    ):
        pins.tone(18)


def test_a_handler_that_raises_is_logged_and_later_edges_still_come(library_rig, caplog):
    seen = []
    with closing(library_rig.backend.open_pins()) as pins:
        pins.input(17, "up", lambda t_us, high: 1 / 0)
        pins.input(27, "up", lambda t_us, high: seen.append(high))
        library_rig.drive(17, False)
        library_rig.drive(27, False)
        library_rig.until(lambda: seen)
    assert "The handler of GPIO17 failed" in caplog.text


def test_lgpio_gives_the_kernels_time_even_for_an_edge_that_waited(mocker, tmp_path):
    rig, edges = LgpioRig(mocker, tmp_path), []
    with closing(rig.backend.open_pins()) as pins:
        pins.input(17, "up", lambda *edge: edges.append(edge))
        rig.lgpio.report(rig.HEADER, 17, False, t_ns=86_400_000_123_000)
        rig.until(lambda: edges)
    assert edges == [(86_400_000_123, False)]


def test_an_edge_caught_by_a_close_does_not_raise_on_lgpios_thread(mocker, tmp_path):
    rig, edges = LgpioRig(mocker, tmp_path), []
    with closing(rig.backend.open_pins()) as pins:
        pins.input(17, "up", lambda *edge: edges.append(edge))
        [picked_by_the_thread] = sys.modules["lgpio"]._notify_thread.callbacks
    picked_by_the_thread.func(rig.HEADER, 17, 0, 1000)
    assert edges == []
