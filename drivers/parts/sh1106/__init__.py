"""An SH1106 OLED screen of 128 x 64 pixels. Most 1.3-inch modules have this chip.

Wire it to SDA, SCL, 3.3 V and ground.
"""

from collections.abc import Iterable

from tablewire.drivers.core.part import Component
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.parts._oled import OledModule


class Sh1106Module(OledModule, frozen=True, kw_only=True):
    """The keys and the circuit of `kind = "sh1106"`."""

    WRONG_CHIP_EXAMPLE = tr("an SH1106 for an SSD1306")

    def circuit(self, unit: Unit) -> Iterable[Component]:
        yield self.module("SH1106 OLED, 128 x 64, I2C", "")


KIND = Sh1106Module
