"""An SSD1306 OLED screen of 128 x 64 or 128 x 32 pixels.

Wire it to SDA, SCL, 3.3 V and ground.
"""

from collections.abc import Iterable
from typing import Literal

from tablewire.drivers.core.components import unconfirmed
from tablewire.drivers.core.part import Component
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.parts._oled import OledModule


class Ssd1306Module(OledModule, frozen=True, kw_only=True):
    """The keys and the circuit of `kind = "ssd1306"`."""

    WRONG_CHIP_EXAMPLE = tr("an SH1106 for an SSD1306")

    height: Literal[64, 32] = 64

    def circuit(self, unit: Unit) -> Iterable[Component]:
        number = "Adafruit 326" if self.height == 64 else unconfirmed("Adafruit 4440")
        yield self.module(f"SSD1306 OLED, 128 x {self.height}, I2C", number)


KIND = Ssd1306Module
