from random import Random

import pytest

from support.toys import SimTable, SimToy
from tablewire.drivers.parts._oled.driver import Screen
from tablewire.drivers.parts.sh1106.model import SimSh1106
from tablewire.drivers.parts.ssd1306.model import SimSsd1306
from tablewire.firmware_bridge.display.image import to_image
from tablewire.firmware_bridge.ui.terminal.widgets import braille, half_blocks

SH1106, SHORT = '[parts.screen]\nkind = "sh1106"', "[parts.screen]\nheight = 32"
FRAME = Random(1).randbytes(1024)


@pytest.mark.parametrize(("change", "size"), [(SH1106, 1024), (SHORT, 512)])
@pytest.mark.parametrize("fault", ["bus:noisy+2s", "screen:reset+2s", "screen:missing+2s"])
def test_the_glass_shows_every_pixel_whatever_went_wrong_before(console, change, size, fault):
    toy = SimToy(console(change), faults=[fault])
    screen = toy.toy.driver("screen", Screen)
    screen.show(FRAME[:size])
    assert toy.wait(5500).parts["screen"].frame() == FRAME[:size]
    changed = FRAME[:383] + b"\x55" * 20 + FRAME[403:size]
    screen.show(changed)
    assert toy.wait(50).parts["screen"].frame() == changed


def test_an_sh1106_shows_what_luma_oled_would_send_it():
    """The bytes are those of the class sh1106 in luma/oled/device/__init__.py."""
    chip = SimSh1106(0x3C, Random(0))
    chip.write(bytes.fromhex("00 AE 20 10B0C8 001040 A1 A6 A83F A4 D300 D5F0 D922 DA12 DB20 8D14"))
    for page in range(8):
        chip.write(bytes([0x00, 0xB0 + page, 0x02, 0x10]))
        chip.write(b"\x40" + FRAME[128 * page :][:128])
    chip.write(b"\x00\xaf")
    assert chip.frame() == FRAME


def console_with(chip):
    """The console's driver, with another module plugged in."""
    toy = SimToy("console")
    toy.twin.bus.chips[:] = [chip]
    toy.toy.driver("screen", Screen).show(FRAME)
    return toy.wait(200)


def test_an_sh1106_that_is_taken_for_an_ssd1306_shows_one_line_and_noise():
    chip = SimSh1106(0x3C, Random(0))
    noise = bytes(chip.ram)
    console_with(chip)
    assert chip.ram[:132] != noise[:132]
    assert chip.ram[132:] == noise[132:]
    assert any(chip.frame())


def test_a_short_screen_that_is_taken_for_a_tall_one_shows_every_other_row():
    def column(frame):
        return f"{int.from_bytes(frame[::128], 'little'):0{len(frame) // 16}b}"

    chip = SimSsd1306(0x3C, Random(0), height=32)
    console_with(chip)
    assert column(chip.frame()) == column(FRAME)[::2]


def test_the_menu_is_read_and_used_on_a_short_screen(console, tmp_path):
    toy = SimTable(tmp_path, unit=console(SHORT)).tap("select").tap("menu")
    for label in toy.table.controls.scene.prompt.labels:
        assert label in toy.screen
        toy.turn(1)
    assert "Move undone" in toy.choose("Undo").screen
    frame = toy.parts["screen"].frame()
    assert (len(half_blocks(frame)), len(braille(frame))) == (16, 8)
    assert to_image(frame, 1).size == (134, 38)
