"""Checks that a PCF8574 keeps the levels that it is given, and drives its interrupt line."""

from collections.abc import Iterable

from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step, Steps
from tablewire.drivers.parts._expander.checks import BROWNS_OUT, expander_of, line_is_free
from tablewire.drivers.parts._expander.interrupt import line_of
from tablewire.drivers.parts.pcf8574 import Pcf8574Part
from tablewire.drivers.parts.switch.checks import SPIKE_INTERVAL_US

HOLD_US = 600_000
LAST_CHANGE_US = 30_000  # for the line's driver to judge it
# One read in about 1,700 meets a spike, if there are six a second that last 0.1 ms on average.
SPIKE_READS, SPIKE_READ_US = 15_000, 200


def checks(part: Pcf8574Part) -> Iterable[Step]:
    yield Step(part.name, tr("port"), "chips", check_port)
    yield Step(part.name, tr("spikes"), "rest", look_for_spikes)
    if part.interrupt:
        yield Step(part.name, tr("interrupt at rest"), "rest", check_at_rest)
        yield Step(part.name, tr("interrupt"), "after", check_interrupt)


def check_port(probe: Probe) -> Steps:
    """It has no registers, so its switches' pins are grounded, which a press does too.

    A reset lets go of them. With no such switch, the driver's own check of its outputs must do.
    """
    (part, host), bus = expander_of(probe), probe.toy.bus
    if pins := sum(each.mask for each in host.switches.inputs) & ~host.unpulled:
        with host.suspended():
            bus.send(part.address, 0xFF ^ (host.low_outputs | pins))
            other = [
                tr_cause("pcf8574.wrong_chip", "Another kind of chip is fitted."),
                tr_cause("pcf8574.pin_shorted", "A pin is shorted to 3.3 V."),
            ]
            sinks = not bus.receive(part.address) & pins
            if not probe.expect(tr("grounds its pins"), sinks, tr("no"), causes=other):
                probe.unusable.add(part.name)
                return
            yield HOLD_US
            kept = not bus.receive(part.address) & pins
            probe.expect(tr("keeps its port"), kept, tr("no"), causes=[BROWNS_OUT])
    probe.measure(tr("resets"), host.resets, high=0, causes=[BROWNS_OUT])


def look_for_spikes(probe: Probe) -> Steps:
    """It latches nothing, so it is read until a read meets a spike. The switch's step judges that.

    A spike pulses the interrupt line, so a quiet line saves the reads.
    """
    part, host = expander_of(probe)
    if not (sensors := [each.sensor for each in host.switches.inputs]):
        return
    if part.interrupt:
        line = line_of(part, probe.toy)
        falls = line.falls
        yield SPIKE_INTERVAL_US
        if line.falls == falls:
            return
    for _ in range(SPIKE_READS):
        next_us = probe.now_us + SPIKE_READ_US
        host.read(None)
        if not host.answering or any(sensor.undecided for sensor in sensors):
            break
        yield max(0, next_us - probe.now_us)
    host.wake()
    yield LAST_CHANGE_US  # a hasty hand's contact becomes a press


def check_at_rest(probe: Probe) -> None:
    line_is_free(probe)


def check_interrupt(probe: Probe) -> Steps:
    """Only a change from outside makes it interrupt, so this judges the operator's presses."""
    part, host = expander_of(probe)
    yield LAST_CHANGE_US
    broken = [
        tr_cause(
            "pcf8574.interrupt_open", "The wire from its INT to {pin} is open.", pin=part.interrupt
        )
    ]
    fired = not line_of(part, probe.toy).misses(host)
    probe.expect(tr("interrupts"), fired, tr("{pin} stays high", pin=part.interrupt), causes=broken)
