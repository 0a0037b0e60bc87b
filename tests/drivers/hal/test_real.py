"""What the real backend says and does when things are missing or fail."""

import errno
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.fake_linux import fake_pi
from support.rigs import Host, MockFactoryRig
from tablewire.drivers.hal import board
from tablewire.drivers.hal.factories import chosen
from tablewire.drivers.hal.interfaces import BusError
from tablewire.drivers.hal.real import RealBackend
from tablewire.drivers.sim.twin import Twin
from tablewire.errors import HardwareError, InputError


def open_files():
    return len(list(Path("/proc/self/fd").iterdir()))


@pytest.mark.parametrize(
    ("name", "content", "revision"),
    [
        ("device-tree/system/linux,revision", b"\x00\x90\x21\x20", 0x902120),
        ("cpuinfo", b"CPU revision\t: 4\nRevision\t: a02082\nSerial\t: 1\n", 0xA02082),
        ("cpuinfo", b"Revision\t: 1000002\n", 0x0002),
    ],
)
def test_the_revision_is_read_from_the_device_tree_or_cpuinfo(
    mocker, tmp_path, name, content, revision
):
    mocker.patch.object(board, "PROC", tmp_path)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(content)
    assert board.require_pi() == revision


@pytest.mark.parametrize("library", ["gpiod", "lgpio", "rpigpio"])
@pytest.mark.parametrize("linux", [True, False], ids=["linux", "no /proc"])
def test_off_a_pi_one_clause_says_so_though_it_has_chips_and_buses(
    mocker, tmp_path, library, linux
):
    mocker.patch.multiple(board, DEVICES=tmp_path, PROC=tmp_path)
    if linux:
        (tmp_path / "cpuinfo").write_text("processor\t: 0\nCPU revision\t: 4\n")
    (tmp_path / "gpiochip0").touch()
    (tmp_path / "i2c-1").touch()
    backend = RealBackend(library)
    for open_device in (backend.open_pins, lambda: backend.open_i2c(1)):
        with pytest.raises(HardwareError, match=r"^This computer has no Raspberry Pi GPIO header$"):
            open_device()


def test_a_pi_without_the_extra_is_told_so(mocker, tmp_path):
    fake_pi(mocker, tmp_path)
    mocker.patch("tablewire.drivers.hal.factories.find_header")
    mocker.patch.dict(sys.modules, lgpio=None)
    with pytest.raises(HardwareError, match=r"lgpio is missing: install the pi extra"):
        RealBackend("lgpio").open_pins()


def test_an_unknown_library_is_refused():
    with pytest.raises(InputError, match="use gpiod, lgpio, rpigpio or auto"):
        RealBackend("pigpio")


def test_it_imports_without_unix_modules_or_any_hardware_library():
    blocked = ["fcntl", "termios", "gpiozero", "lgpio", "RPi", "smbus2", "serial"]
    code = (
        f"import sys; sys.modules.update(dict.fromkeys({blocked}));"
        "from tablewire.drivers.hal.real import RealBackend; RealBackend('lgpio')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_output_that_fails_on_close_does_not_leave_the_buzzer_sounding(mocker, tmp_path):
    rig = MockFactoryRig(mocker, tmp_path)
    pins = rig.backend.open_pins()
    pins.tone(18).play(4000)
    pins.output(12, False)
    mocker.patch.object(rig.pins[12], "_set_state", side_effect=OSError("broken"))
    with pytest.raises(HardwareError, match="GPIO12"):
        pins.close()
    assert rig.tone_hz(18) is None


def test_a_bus_that_is_switched_off_says_how_to_switch_it_on(smbus2_rig, tmp_path):
    (tmp_path / "i2c-1").unlink()
    with pytest.raises(HardwareError, match=r"I2C bus 1 .* not enabled.*raspi-config"):
        smbus2_rig.backend.open_i2c(1)


def test_a_forbidden_bus_names_the_group(smbus2_rig, mocker):
    mocker.patch("smbus2.SMBus.open", side_effect=PermissionError(errno.EACCES, "denied"))
    with pytest.raises(HardwareError, match="usermod -aG i2c"):
        smbus2_rig.backend.open_i2c(1)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (121, "Nothing answers"),
        (errno.ENXIO, "Nothing answers"),
        (errno.ETIMEDOUT, "timed out"),
        (errno.EBUSY, "kernel driver"),
        (errno.EIO, "Input/output error"),
    ],
)
def test_a_failed_transfer_names_cause_address_and_bus(smbus2_rig, code, words):
    smbus2_rig.kernel.errno = code
    with closing(smbus2_rig.backend.open_i2c(1)) as bus, pytest.raises(BusError) as caught:
        bus.write(0x3C, 0, b"\xaf")
    assert words in str(caught.value)
    assert "0x3C on I2C bus 1" in str(caught.value)


def test_a_short_timeout_is_rounded_up_and_undone_on_close(smbus2_rig):
    with closing(smbus2_rig.backend.open_i2c(1)) as bus:
        bus.set_timeout(2000)
        assert smbus2_rig.kernel.timeout_us == 10_000
    assert smbus2_rig.kernel.timeout_us == 1_000_000


def test_a_second_opener_is_told_which_process_has_the_port(pty_rig):
    """pyserial/pyserial#86: a second process took the bytes."""
    pty_rig.plug(0)
    name = pty_rig.pattern.replace("*", "0")
    code = f"import serial; p = serial.Serial({name!r}, exclusive=True); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(HardwareError, match=rf"in use by process {other.pid} \('python"):
            Host(pty_rig)
        other.communicate(b"\n")


def test_a_forbidden_port_names_the_group(pty_rig, mocker):
    pty_rig.plug(0)
    mocker.patch("serial.serialposix.os.open", side_effect=PermissionError(errno.EACCES, "denied"))
    with pytest.raises(HardwareError, match="usermod -aG dialout"):
        Host(pty_rig)


def test_a_device_that_stops_reading_counts_as_lost(pty_rig, mocker):
    mocker.patch("tablewire.drivers.hal.serial.STALL_S", 0.05)
    pty_rig.plug(0)
    host = Host(pty_rig)
    host.port.write(bytes(1_000_000))
    pty_rig.until(lambda: host.losses)
    assert "stopped taking data" in host.losses[0]


@pytest.mark.parametrize("unplugged", [False, True])
def test_a_port_that_ends_in_the_middle_of_a_write_leaves_no_thread_or_file(pty_rig, unplugged):
    threads, files = set(threading.enumerate()), open_files()
    device = pty_rig.plug(0)
    host = Host(pty_rig)
    for _ in range(3):
        host.port.write(bytes(1_000_000))
    pty_rig.until(lambda: device.received)
    if unplugged:
        device.unplug()
        pty_rig.until(lambda: host.losses)
    host.port.close()
    device.unplug()
    assert len(host.losses) == unplugged
    assert set(threading.enumerate()) <= threads
    assert open_files() <= files


def test_a_data_handler_that_raises_is_logged_and_reading_goes_on(pty_rig, mocker, caplog):
    device = pty_rig.plug(0)
    on_data = mocker.Mock(side_effect=[OSError("mine"), None])
    with closing(pty_rig.backend.open_serial(pty_rig.pattern, on_data, pytest.fail)):
        device.send(b"a")
        pty_rig.until(lambda: on_data.call_count == 1)
        device.send(b"b")
        pty_rig.until(lambda: on_data.call_count == 2)
    assert "ttyACM0 failed" in caplog.text


@pytest.mark.parametrize(
    ("installed", "library"),
    [(SimpleNamespace(LineSettings=1), "gpiod"), (SimpleNamespace(), "lgpio"), (None, "lgpio")],
    ids=["version 2", "version 1", "none"],
)
def test_gpiod_is_preferred_where_version_2_is_installed(mocker, installed, library):
    mocker.patch.dict(sys.modules, gpiod=installed)
    assert (chosen("auto"), chosen("rpigpio")) == (library, "rpigpio")


def test_spi_errors_name_the_device_and_the_fix(spidev_rig, mocker):
    backend = spidev_rig.backend
    for each in backend, Twin():
        with pytest.raises(HardwareError, match=r"SPI bus 1.*mode 3: move the part to bus 0"):
            each.open_spi(1, 0, 1_000_000, 3)
    with closing(backend.open_spi(0, 1, 1_000_000, 0)) as device:
        spidev_rig.kernel.errno = errno.ETIMEDOUT
        with pytest.raises(HardwareError, match=r"chip select 1 failed \(Connection timed out"):
            device.transfer(b"\0")
    mocker.patch("periphery.spi.os").open.side_effect = OSError(errno.EACCES, "Permission denied")
    with pytest.raises(HardwareError, match=r"spidev0\.0.*usermod -aG spi"):
        backend.open_spi(0, 0, 1_000_000, 0)


def test_the_longest_spi_transfer_is_one_that_a_raised_bufsiz_allows(spidev_rig):
    spidev_rig.kernel.bufsiz.write_text("10000\n")
    with closing(spidev_rig.backend.open_spi(0, 0, 1_000_000, 0)) as device:
        assert len(device.transfer(bytes(device.max_bytes))) == 9984
