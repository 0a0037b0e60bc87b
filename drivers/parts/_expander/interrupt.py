"""When to read expanders: as their shared interrupt line says, or with none, all the time."""

from tablewire.drivers.core.bus import Bus
from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.events import Emit, Gap, PartFault, Recovered
from tablewire.drivers.core.header import Header
from tablewire.drivers.core.health import CHECK_US, QUIET_CHECK_US, next_check_us
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts._expander import ExpanderPart
from tablewire.drivers.parts._expander.driver import Expander, ExpanderHost

QUIET_US = 10_000_000  # after so long with no interrupt, the chips are checked less often
POLL_US = 4000  # in place of a line: a 20 ms tap may be steady for only 10 ms
_TIMING_POLL_US = 300  # at POLL_US, a long bounce can look like a closed contact
_HOLD_US = 1000  # ample for the loop to get from one step to its next
_MAX_IDLE_READS = 10  # the line is stuck when it stays low for this many, with nothing pending
_UNANNOUNCED_US = 20_000  # a wire is dead when a change has brought no edge for this long


class _Reader(Driver):
    def __init__(self, loop: Loop, bus: Bus) -> None:
        self._bus = bus
        self._clock = loop.clock
        self._timer = loop.timer(self._serve)
        self._hosts: list[ExpanderHost] = []
        self._check_us = 0

    def add(self, host: ExpanderHost) -> None:
        self._hosts.append(host)
        host.wake = self.start

    def start(self) -> None:
        self._timer.after(0)

    def _serve(self) -> None:
        raise NotImplementedError

    def _hold_bus(self) -> None:
        """The deciding read may be due already, and a screen block must not get in before it."""
        until_us = max(host.switches.undecided_until_us for host in self._hosts)
        self._bus.holds_us[self] = until_us and max(until_us, self._clock.now_us() + _HOLD_US)

    def _sleep(self) -> None:
        deadlines = (host.deadline_us for host in self._hosts if host.deadline_us is not None)
        self._timer.at(min(self._check_us, min(deadlines, default=self._check_us)))


class Poller(_Reader):
    """Polls the expanders with no interrupt. One with only outputs is just checked for a reset."""

    def _serve(self) -> None:
        now_us = self._clock.now_us()
        checking = now_us >= self._check_us
        for host in self._hosts:
            if checking or (host.deadline_us is not None and host.deadline_us <= now_us):
                host.read(None)
        if checking:
            sensing = any(host.switches.inputs for host in self._hosts)
            # A rest, so that many chips on a slow bus leave room for the screen.
            rest_us = self._clock.now_us() + _HOLD_US
            due_us = now_us + POLL_US if sensing else next_check_us(now_us, CHECK_US)
            self._check_us = max(due_us, rest_us)
            if any(host.timing_bounce for host in self._hosts):
                self._check_us = self._clock.now_us() + _TIMING_POLL_US
        self._hold_bus()
        self._sleep()


class InterruptLine(_Reader):
    """A shared line has no new edge while any chip holds it, so all are read until it rises."""

    def __init__(self, label: str, header: Header, bus: Bus, emit: Emit) -> None:
        super().__init__(header.loop, bus)
        self.falls = 0
        self._label = label
        self._emit = emit
        self._fell_us: int | None = None
        self._busy_until_us = self._clock.now_us() + QUIET_US
        self._idle_reads = 0
        self._unannounced: dict[ExpanderHost, int] = {}  # since when each has failed to interrupt
        self._faulty = False
        self._pin = header.edges(label, "up", self._edge)

    @property
    def low(self) -> bool:
        return not self._pin.read()

    def drain(self) -> None:
        """Serve every chip now, so that none has cause to hold the line."""
        for host in self._hosts:
            host.read(None)
        self.start()

    def misses(self, host: ExpanderHost) -> bool:
        """Whether a change on this chip has brought no edge."""
        now_us = self._clock.now_us()
        return now_us - self._unannounced.get(host, now_us) >= _UNANNOUNCED_US

    def _edge(self, t_us: int, high: bool) -> None:
        if high:
            self._idle_reads = 0  # a chip with no latch releases the line when its pins bounce back
            return
        self.falls += 1
        self._busy_until_us = t_us + QUIET_US
        # A read can find a change before its edge has been delivered.
        for host, found_us in list(self._unannounced.items()):
            if t_us < found_us + _UNANNOUNCED_US:
                del self._unannounced[host]
        # Setting a chip up moves the line too, and that edge must not date a later press.
        if self._fell_us is None and all(t_us >= host.began_us for host in self._hosts):
            self._fell_us = t_us
        self._timer.at(min(t_us, self._timer.due_us or t_us))

    def _serve(self) -> None:
        now_us, low = self._clock.now_us(), not self._pin.read()
        checking = now_us >= self._check_us
        pending = []
        for host in self._hosts:
            due = host.deadline_us is not None and host.deadline_us <= now_us
            if (low or checking or due) and host.read(self._fell_us if low else None):
                pending.append(host)
        self._judge_line(low, pending)
        if checking:
            interval_us = CHECK_US if now_us < self._busy_until_us else QUIET_CHECK_US
            self._check_us = next_check_us(now_us, interval_us)
        self._hold_bus()
        self._plan()

    def _judge_line(self, low: bool, pending: list[ExpanderHost]) -> None:
        now_us = self._clock.now_us()
        if not low:
            self._idle_reads = 0
            for host in pending:
                self._unannounced.setdefault(host, now_us)
        elif not pending:
            self._idle_reads += 1
        elif len(pending) == 1 and not self._idle_reads:
            self._unannounced.pop(pending[0], None)
        stuck = self._idle_reads >= _MAX_IDLE_READS and all(host.answering for host in self._hosts)
        dead = any(map(self.misses, self._unannounced))
        if (stuck or dead) == self._faulty:
            return
        self._faulty = stuck or dead
        if not self._faulty:
            self._emit(Recovered(self._label, now_us))
            return
        text = str(tr("Interrupt wire stuck low.") if stuck else tr("Interrupt wire broken."))
        hint = str(
            tr(
                "Check the interrupt wire to {pin}. Until then the chips are polled.",
                pin=self._label,
            )
        )
        self._emit(PartFault(self._label, now_us, text, hint))
        if dead:
            self._emit(Gap(self._label, now_us))

    def _plan(self) -> None:
        now_us, low = self._clock.now_us(), not self._pin.read()
        if not low or self._idle_reads:
            self._fell_us = None
        if self._unannounced or self._idle_reads:
            self._check_us = min(self._check_us, now_us + POLL_US)
        if low and not self._idle_reads:
            self._timer.at(now_us)
        else:
            self._sleep()


def line_of(part: ExpanderPart, toy: Toy) -> InterruptLine:
    name = str(part.interrupt)
    return toy.shared(name, lambda: InterruptLine(name, toy.header, toy.bus, toy.emit))


def open_expander(part: ExpanderPart, toy: Toy, chip: Expander) -> Driver:
    host = ExpanderHost(part.name, chip, toy.loop.clock, toy.emit)
    if part.interrupt:
        line_of(part, toy).add(host)
    else:
        toy.shared("poller", lambda: Poller(toy.loop, toy.bus)).add(host)
    return host
