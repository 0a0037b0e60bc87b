"""`unit from`, on scripts that it runs in processes of their own."""

import json
import subprocess
import sys
import textwrap
import tomllib

import pytest

pytestmark = pytest.mark.slow


def tablewire(folder, *words, answers=""):
    return subprocess.run(
        [sys.executable, "-m", "tablewire", *words],
        cwd=folder,
        input=answers,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )


def draft(folder, source, *flags, answers=""):
    """Scripts that end by themselves have all the time that they need."""
    (folder / "game.py").write_text(textwrap.dedent(source).lstrip("\n"), encoding="utf-8")
    return tablewire(folder, "unit", "from", "game.py", "--for", "60", *flags, answers=answers)


def parts_of(done):
    assert done.returncode == 0, done.stderr
    return tomllib.loads(done.stdout)["parts"]


def test_a_gpiozero_script_gets_a_twin_plans_and_a_factory_test(tmp_path):
    source = """
        from gpiozero import *
        leds = [LED(pin) for pin in (5, 6)]
        for led in leds:
            led.on()
        buttons = {"go": Button(13), "stop": Button("BOARD35", pull_up=False)}
        lights = LEDBoard(amber=25, active_high=False)
        class Game:
            def __init__(self):
                self.arm = AngularServo(12, min_pulse_width=0.0005, max_pulse_width=0.0025)
                self.pot = MCP3008(channel=2)
        def flash():
            état = PWMLED(4)
        def main():
            game, eye = Game(), DistanceSensor(echo=23, trigger=24)
            horn, dial, wheel = TonalBuzzer(18), RotaryEncoder(20, 21), Motor(16, 17, enable=26)
            print("[not toml", eye.distance, game.pot.value)
        flash()
        flash()
        main()
    """
    done = draft(tmp_path, source)
    assert parts_of(done) == {
        "leds_0": {"kind": "led", "pin": "GPIO5"},
        "leds_1": {"kind": "led", "pin": "GPIO6"},
        "buttons_go": {"kind": "switch", "pin": "GPIO13"},
        "buttons_stop": {"kind": "switch", "pin": "GPIO19", "pull": "down"},
        "lights_amber": {"kind": "led", "pin": "GPIO25", "active": "low", "color": "orange"},
        "état": {"kind": "led", "pin": "GPIO4"},
        "arm": {"kind": "servo", "pin": "GPIO12", "min_us": 500, "max_us": 2500},
        "mcp3008": {"kind": "mcp3008"},
        "pot": {"kind": "analog", "pin": "mcp3008.CH2"},
        "eye": {"kind": "hc-sr04", "trigger": "GPIO24", "echo": "GPIO23"},
        "horn": {"kind": "buzzer", "pin": "GPIO18"},
        "dial": {"kind": "knob", "a": "GPIO20", "b": "GPIO21"},
        "wheel": {"kind": "motor", "forward": "GPIO16", "backward": "GPIO17"},
    }
    assert "# game.py, line 10: gpiozero's MCP3008\n# GUESS: " in done.stdout
    assert "# GUESS: It also uses GPIO26, which" in done.stdout
    assert done.stdout.count("It also uses") == 1
    assert "raised" not in done.stderr
    (tmp_path / "toy.toml").write_text(done.stdout, encoding="utf-8")
    for command in (
        "run game.py --unit toy.toml --sim",
        "unit wiring toy.toml",
        "qa run --unit toy.toml --sim --serial 1 --data-dir data",
    ):
        used = tablewire(tmp_path, *command.split())
        assert used.returncode == 0, used.stdout + used.stderr
        assert used.stderr.count("no part") == used.stderr.count("no part is on GPIO26")


def test_bare_pins_and_buses_are_guessed_from_their_use_and_their_names(tmp_path):
    source = """
        import RPi.GPIO as GPIO, smbus2, spidev
        GPIO.setmode(GPIO.BOARD)
        DELAY, LED_PINS, START_PIN, TRIG, ECHO, RELAY = 11, [11, 13], 15, 16, 18, 22
        for pin in LED_PINS:
            GPIO.setup(pin, GPIO.OUT)
        GPIO.setup(START_PIN, GPIO.IN, pull_up_down=GPIO.PUD_UP)
        GPIO.setup([TRIG, RELAY, 12, 32], GPIO.OUT)
        GPIO.setup(ECHO, GPIO.IN)
        gate, buzzer = GPIO.PWM(12, 50), GPIO.PWM(32, 440)
        gate.start(7)
        bus = smbus2.SMBus(1)
        for address in range(8, 0x78):
            bus.read_byte(address)
        bus.write_byte(0x27, 8)
        bus.read_byte_data(0x68, 0x75)
        assert bus.read_byte_data(0x53, 0) == 0xE5
        spi = spidev.SpiDev()
        spi.open(0, 1)
        for _ in range(2):
            spi.xfer2([1, 0xB0, 0])
        GPIO.cleanup()
        input()
    """
    done = draft(tmp_path, source)
    assert parts_of(done) == {
        "led_0": {"kind": "led", "pin": "GPIO17"},
        "led_1": {"kind": "led", "pin": "GPIO27"},
        "start": {"kind": "switch", "pin": "GPIO22"},
        "relay": {"kind": "output", "pin": "GPIO25", "load": "relay"},
        "gate": {"kind": "servo", "pin": "GPIO18"},
        "buzzer": {"kind": "buzzer", "pin": "GPIO12"},
        "hc_sr04": {"kind": "hc-sr04", "trigger": "GPIO23", "echo": "GPIO24"},
        "hd44780": {"kind": "hd44780", "address": 0x27, "columns": 16, "rows": 2},
        "adxl345": {"kind": "adxl345", "address": 0x53},
        "mcp3008": {"kind": "mcp3008", "cs": 1},
        "analog_ch3": {"kind": "analog", "pin": "mcp3008.CH3"},
    }
    assert all("# GUESS: " in block for block in done.stdout.split("\n\n") if "[parts." in block)
    assert "line 15: a transfer to I2C address 0x68\n# LEFT OUT: " in done.stdout
    assert "asked for input at game.py, line 22" in done.stderr


def test_drivers_give_their_sizes_and_meet_the_chips_that_they_check(tmp_path):
    source = """
        import adafruit_mpr121, adafruit_ssd1306, board, digitalio, pwmio
        from adafruit_ads1x15 import ads1015, analog_in
        from adafruit_mcp230xx.mcp23017 import MCP23017
        from luma.core.interface.serial import noop, spi
        from luma.led_matrix.device import max7219
        from RPLCD.i2c import CharLCD
        i2c = board.I2C()
        oled = adafruit_ssd1306.SSD1306_I2C(128, 32, i2c)
        touch = adafruit_mpr121.MPR121(i2c)
        pad = touch[3]
        io, adc = MCP23017(i2c), ads1015.ADS1015(i2c)
        lamp, slider = io.get_pin(9), analog_in.AnalogIn(adc, 1)
        lamp.switch_to_output()
        go = digitalio.DigitalInOut(board.D4)
        go.switch_to_input(pull=digitalio.Pull.UP)
        gate = pwmio.PWMOut(board.D13, frequency=50, duty_cycle=5000)
        serial = spi(port=0, device=1, gpio=noop())
        sign = max7219(serial, cascaded=4)
        lcd = CharLCD("PCF8574", 0x27, cols=20, rows=4)
    """
    assert parts_of(draft(tmp_path, source)) == {
        "oled": {"kind": "ssd1306", "address": 0x3C, "height": 32},
        "touch": {"kind": "mpr121", "address": 0x5A},
        "pad": {"kind": "switch", "pin": "touch.E3"},
        "io": {"kind": "mcp23017", "address": 0x20},
        "lamp": {"kind": "output", "pin": "io.GPB1"},
        "adc": {"kind": "ads1015", "address": 0x48},
        "slider": {"kind": "analog", "pin": "adc.AIN1"},
        "go": {"kind": "switch", "pin": "GPIO4"},
        "gate": {"kind": "servo", "pin": "GPIO13"},
        "sign": {"kind": "max7219", "modules": 4, "cs": 1},
        "lcd": {"kind": "hd44780", "columns": 20, "rows": 4, "address": 0x27},
    }


def test_a_crash_and_wiring_that_fails_the_check_are_reported_with_the_draft(tmp_path):
    source = """
        import sys
        from gpiozero import LED, Button
        lamp = LED(int(sys.argv[1]))
        go = Button(int(input()))
        again = LED(5)
    """
    done = draft(tmp_path, source, "--json", "--out", "toy.toml", "--", "1", answers="5\n")
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"], result["parts"]) == (1, False, ["lamp", "go"])
    assert "GPIO1" in result["problems"][0]
    assert "go already has GPIO5" in result["left_out"][0]["text"]
    assert "raised GPIOPinInUse at game.py, line 5" in result["ending"]
    refused = draft(tmp_path, "open('ran', 'w')", "--out", "toy.toml")
    assert (refused.returncode, (tmp_path / "ran").exists()) == (2, False)
    assert (tmp_path / "toy.toml").read_text(encoding="utf-8") == result["toml"]


def test_an_endless_script_with_no_hardware_is_stopped_and_gets_no_file(tmp_path):
    done = draft(tmp_path, "while True: print(1)", "--for", "0.2", "--out", "toy.toml")
    assert (done.returncode, done.stdout, (tmp_path / "toy.toml").exists()) == (1, "", False)
    assert "used no pin and no bus" in done.stderr


@pytest.mark.slow
def test_a_script_that_fails_at_once_is_not_told_to_run_for_longer(tmp_path):
    done = draft(tmp_path, "import no_such_library")
    assert (done.returncode, "--for" in done.stderr) == (1, False)
    assert "install the library that it names" in done.stderr
