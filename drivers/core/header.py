"""The Pi's own pins, whose timestamped edges reach the loop through its queue."""

from collections.abc import Collection

from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.driver import Driver, Host
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.hal.interfaces import (
    EdgeHandler,
    InputPin,
    LoosePin,
    OutputPin,
    Pins,
    PolledPins,
    Pull,
    PwmPin,
    TonePin,
)

LATE_EDGE_US = 5000  # lgpio delivers an edge after 0.5 ms; one that takes this long was lost
SETTLED_US = 10_000


class Header(Host):
    """The host of the GPIO pins."""

    def __init__(self, pins: Pins, loop: Loop, hardware_pwm: Collection[int] = ()) -> None:
        self.loop = loop
        self._hardware_pwm = hardware_pwm
        self._pins = pins
        self._pulls: dict[str, Pull] = {}
        self.polled = isinstance(pins, PolledPins)
        if isinstance(pins, PolledPins):
            pins.deliver, pins.on_lost, loop.poll = loop.extend, loop.report_overflow, pins.poll

    def edges(self, label: str, pull: Pull, on_edge: EdgeHandler) -> InputPin:
        """Claim an input. `on_edge` runs on the loop."""
        if self.polled:
            return self._pins.input(_gpio(label), pull, on_edge)
        offer = self.loop.offer
        return self._pins.input(_gpio(label), pull, lambda t_us, high: offer(on_edge, t_us, high))

    def output(self, label: str, high: bool = False) -> OutputPin:
        return self._pins.output(_gpio(label), high)

    def loose(self, label: str) -> LoosePin:
        return self._pins.loose(_gpio(label))

    def tone(self, label: str) -> TonePin:
        return self._pins.tone(_gpio(label), _gpio(label) in self._hardware_pwm)

    def pwm(self, label: str, high: bool = False) -> PwmPin:
        return self._pins.pwm(_gpio(label), _gpio(label) in self._hardware_pwm, high)

    def switch(self, label: str, active_high: bool, sensor: SwitchSensor) -> Driver:
        return PinSwitch(self, label, active_high, sensor, self._pulls.get(label))

    def pull(self, label: str, pull: Pull) -> None:
        self._pulls[label] = pull

    def close(self) -> None:
        self._pins.close()


class PinSwitch(Driver):
    """A switch on a GPIO pin.

    Edges come late, and a burst can overflow the kernel's queue of 16. So the pin is read
    before every decision, and once more when it has settled.

    `PolledPins` spare that read while the contact is open, since the loop has just taken their
    last edge. A press still needs it: the kernel may report the end of a spike later than
    `press_us`, and no sequence number tells of an edge that is still on its way.
    """

    def __init__(
        self,
        header: Header,
        label: str,
        active_high: bool,
        sensor: SwitchSensor,
        pull: Pull | None = None,
    ) -> None:
        self._sensor = sensor
        self._active_high = active_high
        self._loop = header.loop
        self._clock = header.loop.clock
        self._timer = header.loop.timer(self._check)
        self._check_us = 0  # when the last edge asked for a check
        self._awaiting_edge = False
        self._reads_when_open = not header.polled or sensor.release_us < LATE_EDGE_US
        self._pin = header.edges(label, pull or ("down" if active_high else "up"), self._edge)

    def start(self) -> None:
        self._sensor.begin(self._clock.now_us(), self._pin.read() == self._active_high)

    def _edge(self, t_us: int, high: bool) -> None:
        self._awaiting_edge = False
        self._sensor.edge(t_us, high == self._active_high)
        self._check_us = self._sensor.deadline_us or t_us + SETTLED_US
        due_us = self._timer.due_us
        if due_us is None or due_us > t_us:  # an overdue timer runs anyway, after the backlog
            self._timer.at(self._check_us)

    def _check(self) -> None:
        sensor, now_us = self._sensor, self._clock.now_us()
        if now_us < self._check_us:
            self._timer.at(self._check_us)
            return
        if (heard_us := self._loop.backlog_from_us) is not None:
            # The pin's level is newer than edges that are still queued, so only they can decide.
            sensor.advance(heard_us - LATE_EDGE_US)
            self._timer.at(now_us)
            return
        closed = (sensor.closed or self._reads_when_open) and self._pin.read() == self._active_high
        if closed != sensor.closed and not self._awaiting_edge:
            self._awaiting_edge = True
            self._timer.after(LATE_EDGE_US)
            return
        self._awaiting_edge = False
        if sensor.closed and not closed:
            sensor.found_open(now_us)
        else:
            sensor.edge(now_us, closed)
        self._timer.at(sensor.deadline_us)


def _gpio(label: str) -> int:
    return int(label.removeprefix("GPIO"))
