"""What to write for the everyday names of parts, which are not kinds themselves."""

import re
from collections.abc import Sequence

from tablewire.drivers.core.diagnostics.suggestions import closest, suggest

_PLUG_IN = "For any other part, write a plug-in: see docs/guides/writing-a-part.md."

# The words, and then each way to describe such a part: a kind, and any key that goes with it.
_WAYS = {
    "lamp light bulb indicator": ("led", 'output load = "led"'),
    "button pushbutton key contact toggle": ("switch",),
    "lever microswitch limitswitch leverswitch": ('switch type = "lever"',),
    "reed reedswitch": ('switch type = "reed"',),
    "hall hallsensor halleffect": ('switch type = "hall"',),
    "beam breakbeam": ('switch type = "beam"',),
    "solenoid electromagnet": ('output load = "solenoid"',),
    "relay": ('output load = "relay"',),
    "fan pump vibrator vibrationmotor": ('output load = "motor"',),
    "dcmotor hbridge l298n l293d drv8833": ("motor",),
    "sg90 servomotor": ("servo",),
    "encoder rotary rotaryencoder dial ky040": ("knob",),
    "keypad keyboard keymatrix": ("matrix",),
    "rgb rgbled": ("rgb-led",),
    "neopixel neopixels strip ledstrip ledring ws2811 ws2812b sk6812": ("ws2812",),
    "ledmatrix dotmatrix": ("max7219",),
    "lcd lcd1602 lcd2004 characterlcd": ("hd44780",),
    "oled screen display": ("ssd1306", "sh1106"),
    "tft": ("st7735", "st7789"),
    "7segment sevensegment digits": ("tm1637", "ht16k33"),
    "rfid nfc rc522": ("mfrc522",),
    "potentiometer pot slider joystick ldr photoresistor fsr analogue": ("analog",),
    "adc": ("mcp3008", "ads1015"),
    "touch capacitive": ("mpr121",),
    "accelerometer": ("adxl345",),
    "ultrasonic distance sonar": ("hc-sr04",),
    "piezo beeper": ("buzzer", "active-buzzer"),
    "audio sound speech voice": ("speaker",),
    "max98357 max98357a i2s": ('speaker output = "i2s"',),
    "expander": ("mcp23017", "pcf8574"),
    "shiftregister": ("74hc595", "74hc165"),
    "multiplexer mux": ("cd74hc4067",),
    "pico": ("bridge",),
}


def hint_for(word: str, kinds: Sequence[str]) -> str:
    """What to do about `kind = word`, which is none of the kinds."""
    bare = re.sub(r"[ _-]", "", word).lower()
    for words, ways in _WAYS.items():
        if bare in words.split() and word.lower() not in kinds:
            return f"Write {', or '.join(map(_lines, ways))}."
    if not (close := closest(word, kinds)):
        return f"{suggest(word, kinds)} {_PLUG_IN}"
    typed, known = (re.sub(r"\D", "", each) for each in (word, close[0]))
    if typed and known and typed != known:  # as the ADS1115, which cannot replace the ADS1015
        return f"'{close[0]}' has a similar name, but drives only that chip. {_PLUG_IN}"
    return suggest(word, kinds)


def _lines(way: str) -> str:
    kind, _, key = way.partition(" ")
    return f'kind = "{kind}" and {key}' if key else f'kind = "{kind}"'
