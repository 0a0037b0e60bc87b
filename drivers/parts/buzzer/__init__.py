"""A passive piezo buzzer, which plays tunes.

Wire it from `pin`, through 1 kΩ, to ground. GPIO12, 13, 18 and 19 give the cleanest tone, since
they have hardware PWM.
"""

from collections.abc import Iterable

from tablewire.drivers.core.components import resistor
from tablewire.drivers.core.part import Component, Part, Pin, PinClaim
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.unit import Unit

NONE, ENDLESS = tr("None"), tr("It never stops")
COUNTS = "1", "2", "3", "4", "5"


class BuzzerPart(Part, frozen=True, kw_only=True):
    """The keys and the circuit of `kind = "buzzer"`."""

    pin: Pin

    def claims(self) -> Iterable[PinClaim]:
        yield PinClaim("pin", self.pin, "tone")

    def circuit(self, unit: Unit) -> Iterable[Component]:
        # A piezo is a capacitor, so the resistor sets the current at each edge.
        yield resistor(1000, self.pin, "piezo", {self.pin: 3.3, "3V3": 3.3})
        leads = {"either leg": "piezo", "other leg": "GND"}
        yield Component("", "passive piezo buzzer", leads, "TDK PS1240P02BT")


KIND = BuzzerPart
