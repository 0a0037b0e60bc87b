from itertools import product
from random import Random

import pytest
from luma.core.interface.serial import i2c as luma_i2c
from luma.oled import const, device
from PIL import Image

from support.reference_drivers import Smbus
from tablewire.drivers.core.bus import Transfer
from tablewire.drivers.parts.sh1106.driver import Sh1106
from tablewire.drivers.parts.sh1106.model import SimSh1106
from tablewire.drivers.parts.ssd1306.driver import Ssd1306, decode
from tablewire.drivers.parts.ssd1306.model import SimSsd1306

# luma reads its pictures through a call that Pillow is retiring.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
SCREENS = pytest.mark.parametrize(
    ("name", "model", "height"),
    [("ssd1306", SimSsd1306, 64), ("ssd1306", SimSsd1306, 32), ("sh1106", SimSh1106, 64)],
)


def noise(height):
    return Image.frombytes("1", (128, height), Random(1).randbytes(16 * height))


def glass(chip):
    frame = chip.frame()
    image = Image.new("1", (128, len(frame) // 16))
    places = product(range(image.height), range(128))
    image.putdata([255 * (frame[y // 8 * 128 + x] >> y % 8 & 1) for y, x in places])
    return image


def send_all(driver):
    while driver.send_next():
        pass


@pytest.fixture
def luma(mocker, twin):
    mocker.patch("luma.core.device.atexit")
    return lambda name, height: getattr(device, name)(luma_i2c(Smbus(twin)), height=height)


@SCREENS
def test_luma_draws_dims_and_hides_a_picture(twin, luma, name, model, height):
    chip = twin.bus.attach(model(0x3C, Random(0), height))
    screen, picture = luma(name, height), noise(height)
    assert not any(chip.frame())
    screen.display(picture)
    screen.contrast(0xAE)  # which as a command would switch it off
    assert (glass(chip).tobytes(), chip.contrast) == (picture.tobytes(), 0xAE)
    screen.hide()
    assert not any(chip.frame())


@SCREENS
def test_our_driver_shows_the_same_on_a_chip_that_luma_has_used(
    twin, bus, luma, name, model, height
):
    chip = twin.bus.attach(model(0x3C, Random(0), height))
    screen = luma(name, height)
    screen.display(noise(height))
    frame = chip.frame()
    screen.clear()
    screen.command(const.common.INVERTDISPLAY, const.common.SETREMAP)
    ours = Sh1106(bus, 0x3C) if name == "sh1106" else Ssd1306(bus, 0x3C, height)
    ours.draw(frame)
    send_all(ours)
    assert glass(chip).tobytes() == noise(height).tobytes()


@pytest.mark.parametrize("height", [64, 32])
def test_adafruit_draws_inverts_and_turns_a_picture(adafruit, twin, i2c, height):
    chip = twin.bus.attach(SimSsd1306(0x3C, Random(0), height))
    screen, picture = adafruit("adafruit_ssd1306").SSD1306_I2C(128, height, i2c), noise(height)
    screen.image(picture)
    screen.show()
    assert glass(chip).tobytes() == picture.tobytes()
    screen.rotate(False)
    screen.show()
    screen.invert(True)
    assert glass(chip).tobytes() == bytes(255 - each for each in picture.rotate(180).tobytes())


@pytest.mark.parametrize("height", [64, 32])
def test_our_driver_sends_the_settings_that_adafruit_does(adafruit, twin, i2c, bus, mocker, height):
    chip = twin.bus.attach(SimSsd1306(0x3C, Random(0), height))
    screen = adafruit("adafruit_ssd1306").SSD1306_I2C(128, height, i2c)
    mocker.patch.object(screen, "show")
    write = mocker.spy(chip, "write")
    screen.init_display()
    off, *theirs, on = (call.args[0][1] for call in write.call_args_list)
    write.reset_mock()
    send_all(Ssd1306(bus, 0x3C, height))
    assert (off, on) == (0xAE, 0xAF)
    assert bytes(theirs) in b"".join(call.args[0][1:] for call in write.call_args_list)


def test_the_bench_names_each_screen_command_as_adafruit_does(adafruit):
    theirs = vars(adafruit("adafruit_ssd1306"))
    ours = {
        "MEM_ADDR": "ADDRESSING=01",
        "COL_ADDR": "COLUMNS=01,E3",
        "PAGE_ADDR": "PAGES=01,E3",
        "CONTRAST": "CONTRAST=01",
        "CHARGE_PUMP": "CHARGE_PUMP=01",
        "MUX_RATIO": "MULTIPLEX=01",
        "IREF_SELECT": "IREF=01",
        "DISP_OFFSET": "OFFSET=01",
        "DISP_CLK_DIV": "CLOCK=01",
        "PRECHARGE": "PRECHARGE=01",
        "COM_PIN_CFG": "COM_PINS=01",
        "VCOM_DESEL": "VCOMH=01",
        "ENTIRE_ON": "FOLLOW_RAM",
        "NORM_INV": "NORMAL",
        "DISP": "DISPLAY_OFF",
        "DISP_START_LINE": "START_LINE=00",
    }
    for name, word in ours.items():
        transfer = Transfer(0, 0x3C, 0, bytes([theirs[f"SET_{name}"], 1, 0xE3]), True)
        assert decode(None, transfer).text.split()[0] == word
