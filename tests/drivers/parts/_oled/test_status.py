"""The status byte, and what a refresh still fixes on modules with and without one."""

import itertools
from random import Random

import pytest

from support.parts import run_on
from support.toys import SimToy
from tablewire.drivers.core.bus import Transfer
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.parts._oled.driver import Screen
from tablewire.drivers.parts.sh1106.driver import Sh1106
from tablewire.drivers.parts.sh1106.model import SimSh1106
from tablewire.drivers.parts.ssd1306.driver import Ssd1306, decode
from tablewire.drivers.parts.ssd1306.model import SimSsd1306
from tablewire.firmware_bridge.config.loader import load_unit

FRAME = Random(1).randbytes(1024)
UNUSABLE = "ones", "zeros", "noise", "nothing"
CHIPS = pytest.mark.parametrize(("model", "driver"), [(SimSsd1306, Ssd1306), (SimSh1106, Sh1106)])


def showing(answer="status", unit="console"):
    """A toy whose first check, which always refreshes, is over."""
    toy = SimToy(unit)
    toy.chip = toy.parts["screen"]
    toy.chip.answer = answer
    toy.toy.driver("screen", Screen).show(FRAME)
    toy.wait(5000).events.clear()
    return toy


def bytes_in(toy, ms):
    before = toy.twin.bus.bytes_moved
    return toy.wait(ms).twin.bus.bytes_moved - before


def send_all(driver):
    while driver.send_next():
        pass


@pytest.mark.parametrize(("model", "lit"), [(SimSsd1306, 0x06), (SimSh1106, 0x08)])
def test_bit_6_is_set_after_a_reset_and_follows_the_off_and_on_commands(twin, bus, model, lit):
    chip = twin.bus.attach(model(0x3C, Random(0)))
    seen = [bus.read(0x3C, 0, 1)]
    for command in b"\xaf", b"\xae", b"\xaf":
        bus.write(0x3C, 0, command)
        seen.append(bus.read(0x3C, 0, 1))
    chip.reset()
    off = lit | 0x40
    assert list(b"".join(seen) + bus.read(0x3C, 0, 1)) == [off, lit, off, lit, off]


def test_a_module_with_a_status_costs_one_read_a_check():
    assert bytes_in(showing(), 10 * 4800) == 10 * 4


@pytest.mark.parametrize("answer", UNUSABLE)
def test_a_module_without_one_is_refreshed_at_every_check_and_is_no_fault(answer):
    toy = showing(answer)
    assert all(bytes_in(toy, 4800) > 1024 for _ in range(3))
    assert (toy.chip.frame(), toy.events) == (FRAME, [])


@pytest.mark.parametrize("answer", ["status", *UNUSABLE])
def test_a_reset_just_after_a_check_is_undone_within_5_s(answer):
    toy = showing(answer).wait(4650)
    toy.chip.reset()
    assert not any(toy.wait(4000).chip.frame())
    assert toy.wait(1000).chip.frame() == FRAME


@pytest.mark.parametrize("answer", ["status", "zeros"])
def test_a_refresh_never_blinks(answer):
    toy, pictures = showing(answer), []
    toy.chip.on_write = lambda: pictures.append(toy.chip.frame())
    toy.wait(60_000 if answer == "status" else 5000)
    assert len(pictures) > 32
    assert set(pictures) == {FRAME}


@CHIPS
@pytest.mark.parametrize("checks_before", [0, 1], ids=["set-up", "refresh"])
@pytest.mark.slow
def test_a_reset_between_any_two_transfers_is_undone_by_the_next_check(
    twin, bus, model, driver, checks_before
):
    chip = twin.bus.attach(model(0x3C, Random(0)))
    for transfers in itertools.count():
        chip.reset()
        ours = driver(bus, 0x3C)
        ours.draw(FRAME)
        for _ in range(checks_before):
            send_all(ours)
            ours.check()
        if not all(ours.send_next() for _ in range(transfers)):
            break
        chip.reset()
        send_all(ours)
        ours.check()
        send_all(ours)
        assert chip.frame() == FRAME, transfers
    assert transfers > 32


def test_a_memory_that_echoes_the_last_command_is_not_taken_for_a_status(twin, bus, mocker):
    """Linux's i2c-stub is one."""
    chip, written = twin.bus.attach(SimSsd1306(0x3C, Random(0))), []
    bus.on_transfer = lambda transfer: transfer.written and written.append(transfer.data)
    mocker.patch.object(chip, "read_byte", lambda: written[-1][0])
    ours = Ssd1306(bus, 0x3C)
    for _ in range(3):
        written.clear()
        ours.check()
        send_all(ours)
        assert len(written) > 32


@pytest.mark.parametrize("garbled", [b"\x40\x55\x55", b"\x00\xa7", b"\x00\x81"])
def test_a_garbled_transfer_that_was_acknowledged_is_undone_within_a_minute(garbled):
    toy = showing()
    toy.chip.write(garbled)
    toy.chip.write(b"\x00\x01")
    assert (toy.chip.frame(), toy.chip.contrast) != (FRAME, 0xFF)
    assert (toy.wait(60_000).chip.frame(), toy.chip.contrast) == (FRAME, 0xFF)


def test_it_is_undone_within_5_s_if_a_transfer_to_any_chip_has_failed():
    toy, count = showing(unit="watch-your-step"), itertools.count()
    toy.chip.write(b"\x40\x55\x55")
    toy.twin.bus.breaks_off = lambda address: address == 0x20 and next(count) == 0
    assert toy.chip.frame() != FRAME
    assert toy.wait(5000).chip.frame() == FRAME


def test_a_module_that_is_plugged_in_later_is_tested_afresh():
    toy = showing("zeros")
    toy.twin.inject("screen:missing+5s")
    toy.chip.answer = "status"
    assert toy.wait(10_000).chip.frame() == FRAME
    assert bytes_in(toy, 4800) == 4


@pytest.mark.parametrize("kind", ["ssd1306", "sh1106"])
def test_a_module_that_refuses_reads_passes_the_factory_test(unit_of, kind):
    unit = load_unit(unit_of(f'kind = "{kind}"\n[bus]\nmax_errors = 0'))
    twin = build_twin(unit)
    twin.parts["it"].answer = "nothing"
    assert not run_on(unit, twin).suspects


def test_the_bench_names_a_status_read():
    assert decode(None, Transfer(0, 0x3C, 0, b"\x46", False)).text == "STATUS=46"
