"""What the factory checks of expanders share."""

from tablewire.drivers.core.part import Pin
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe
from tablewire.drivers.parts._expander import ExpanderPart
from tablewire.drivers.parts._expander.driver import ExpanderHost
from tablewire.drivers.parts._expander.interrupt import line_of

BROWNS_OUT = tr_cause(
    "expander.resets", "It resets: check its supply, its ground and its decoupling capacitor."
)


def line_is_free(probe: Probe) -> bool:
    """Check that the line is high. A short looks the same from every chip, so all are suspects."""
    pin = (part := expander_of(probe)[0]).interrupt
    line = line_of(part, probe.toy)
    line.drain()
    causes = [
        probe.suspect(
            tr_cause(
                "expander.interrupt_grounded",
                "Its interrupt wire to {pin} is shorted to ground.",
                pin=pin,
            ),
            each.name,
        )
        for each in probe.toy.unit.parts.values()
        if isinstance(each, ExpanderPart) and each.interrupt == pin
    ]
    return probe.expect(
        tr("has its line high at rest"), not line.low, tr("{pin} is low", pin=pin), causes=causes
    )


def expander_of(probe: Probe) -> tuple[ExpanderPart, ExpanderHost]:
    part, host = probe.toy.unit.parts[probe.part], probe.toy.host(Pin(probe.part, ""))
    assert isinstance(part, ExpanderPart) and isinstance(host, ExpanderHost)
    return part, host
