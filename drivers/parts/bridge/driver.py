"""A Pico on a serial port, as a host for switches and one scan."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable
from functools import cached_property

from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.driver import Driver, Host, Repairable
from tablewire.drivers.core.events import Emit, Gap, PartFault, Recovered
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.sweeps import Scan, Sweep
from tablewire.drivers.core.timing import SelfTimed, Timing
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.hal.interfaces import Backend, PlatformError, Pull, SerialPort
from tablewire.drivers.parts.bridge import Bridge
from tablewire.drivers.parts.bridge.connection import Connection
from tablewire.drivers.parts.bridge.protocol import (
    PINS,
    VERSION,
    Message,
    Notice,
    OtherVersion,
    PollReport,
    settings,
)
from tablewire.errors import HardwareError, InputError

MAX_SPACING_RATIO = 1.5  # times the spacing asked for; lamp flicker leaks in as its square
WIDE_SWEEPS = 20  # an interrupt widens the odd sweep, which is not a fault
# Neither is a whole number of USB frames, so that some round trips are the shortest possible.
POLL_US = 200_370
SWEEPING_POLL_US = 50_370  # the board writes fastest while few frames are unacknowledged
SOON_US = 1000
RETRY_US = 10_000  # for a poll that a switch waits on
SILENT_US = 1_000_000
REOPEN_US = 500_000
BOOT_US = 1_500_000  # a byte 03 would stop the firmware until it has been compiled
GAP_US = 100_000  # at most one `Gap` in this time
RUN_MAIN = b"\x03\x02\x04"  # at MicroPython's prompt: clear the line, leave raw mode, restart

_KEPT_SPACINGS = 125  # a second of a light pen's sweeps
_COPY = tr("Copy this release's hardware/pico/main.py to the Pico.")
_COPY_STEPS = (
    "In a clone of tablewire, run `pip install mpremote` "
    "and `mpremote cp hardware/pico/main.py :main.py + reset`. "
    "If mpremote cannot get in, first send QUIT as docs/parts/bridge.md shows."
)


class Switches:
    """The board's switches. Their time passes only as far as the board has reported."""

    def __init__(self) -> None:
        self.pulled_down: dict[str, bool] = {}
        self._inputs: dict[int, tuple[bool, SwitchSensor]] = {}
        self._known_us = 0

    @property
    def deadline_us(self) -> int | None:
        """When a report would next decide something."""
        deadlines = (sensor.deadline_us for _, sensor in self._inputs.values())
        return min((each for each in deadlines if each is not None), default=None)

    def add(self, label: str, active_high: bool, sensor: SwitchSensor) -> None:
        self.pulled_down.setdefault(label, active_high)
        self._inputs[PINS[label]] = active_high, sensor

    def feed(self, report: PollReport) -> None:
        if report.levels is not None:
            self._resume(report.edges[0].t_us if report.edges else report.until_us, report.levels)
        for t_us, pin, high in report.edges:
            if pin in self._inputs:
                self._advance(t_us)
                active_high, sensor = self._inputs[pin]
                sensor.edge(t_us, high == active_high)
        self._advance(report.until_us)

    def let_go(self) -> None:
        """The board is gone, and nothing may stay pressed."""
        for _, sensor in self._inputs.values():
            self._open(sensor)

    def _advance(self, t_us: int) -> None:
        """Decide in order of time, so that the earlier of two presses is also reported first."""
        self._known_us = t_us
        while (due_us := self.deadline_us) is not None and due_us <= t_us:
            for _, sensor in self._inputs.values():
                sensor.advance(due_us)

    def _resume(self, t_us: int, levels: int) -> None:
        """Edges are missing. A contact of unknown age is `Held`, and never a press."""
        for pin, (active_high, sensor) in self._inputs.items():
            closed = bool(levels >> pin & 1) == active_high
            if sensor.pressed:  # it may be in mid-bounce, which must not become a second press
                sensor.edge(self._known_us, True)
                if not closed:
                    sensor.found_open(t_us)
            else:
                self._open(sensor)
                sensor.begin(t_us, closed)

    def _open(self, sensor: SwitchSensor) -> None:
        sensor.found_open(self._known_us)
        if sensor.deadline_us is not None:
            sensor.advance(sensor.deadline_us)


class Sweeper(Driver):
    """The driver of the board's one scan. It also detects readings that are too far apart."""

    def __init__(
        self, scan: Scan, on_sweep: Callable[[Sweep], None], on_want: Callable[[], None]
    ) -> None:
        self.scan = scan
        self.wanted = False
        self.too_wide = False
        self.spacing_us: int | None = None  # of the last sweep
        self.recent_spacings_us: deque[int] = deque(maxlen=_KEPT_SPACINGS)
        self._on_sweep = on_sweep
        self._on_want = on_want
        self._wide_sweeps = 0
        self._last_us: int | None = None

    def want(self, wanted: bool) -> None:
        if wanted != self.wanted:
            self.wanted = wanted
            self._on_want()

    def feed(self, sweep: Sweep) -> None:
        self.spacing_us = sweep.spacing_us
        self.recent_spacings_us.append(sweep.spacing_us)
        step = 1 if sweep.spacing_us > self.scan.spacing_us * MAX_SPACING_RATIO else -1
        self._wide_sweeps = min(max(self._wide_sweeps + step, 0), WIDE_SWEEPS)
        if self._wide_sweeps in (0, WIDE_SWEEPS):
            self.too_wide = bool(self._wide_sweeps)
        # A large adjustment of the clock must not turn a stroke's time back.
        if self.wanted and (self._last_us is None or sweep.t_us > self._last_us):
            self._last_us = sweep.t_us
            self._on_sweep(sweep)


class BridgeHost(Host, Repairable, SelfTimed):
    """Polls the board, and reconnects whenever it is lost, reset or silent."""

    def __init__(self, part: str, port: str, backend: Backend, loop: Loop, emit: Emit) -> None:
        self.handshake_us: int | None = None  # from the start to the first session
        self.platform_error: PlatformError | None = None  # if this computer failed to open it
        self.repair_steps = {}
        self._part = part
        self._pattern = port
        self._backend = backend
        self._loop = loop
        self._now_us = loop.clock.now_us
        self._emit = emit
        self._timer = loop.timer(self._step)
        self._gap_timer = loop.timer(self._gap)
        self._switches = Switches()
        self.sweeper: Sweeper | None = None
        self._port: SerialPort | None = None
        self._fault: tuple[str, str] | None = None
        self._asked_us = self._started_us = 0
        self._unanswered_us: int | None = None  # the first request since the board was last heard
        self._gap_us: int | None = None
        self._interrupted = False
        self._absent = str(tr("{part} is not connected.", part=self._part))

    @cached_property
    def connection(self) -> Connection:
        """Made at the start, once every part has claimed its pins."""
        scan = self.sweeper.scan if self.sweeper else None
        return Connection(settings(self._switches.pulled_down, scan), scan, self._now_us())

    def switch(self, label: str, active_high: bool, sensor: SwitchSensor) -> Driver:
        self._switches.add(label, active_high, sensor)
        return Driver()

    def pull(self, label: str, pull: Pull) -> None:
        self._switches.pulled_down[label] = pull == "down"

    def scan(self, scan: Scan, on_sweep: Callable[[Sweep], None]) -> Driver:
        if self.sweeper:
            raise InputError(f"{self._part} can scan for one part only: add a second bridge.")
        self.sweeper = Sweeper(scan, on_sweep, lambda: self._loop.post(self._ask_by, 0))
        return self.sweeper

    def start(self) -> None:
        self._started_us = self._now_us()
        self._step()

    def close(self) -> None:
        if self._port:
            self._write(self.connection.stop())
            self._port.close()
            self._port = None

    def timings(self) -> Iterable[Timing]:
        """The median of the spacings that the firmware reported. Only a scan has any."""
        if self.sweeper:
            spacings_us = sorted(self.sweeper.recent_spacings_us)
            asked_us = self.sweeper.scan.spacing_us
            yield Timing(
                "spacing between readings",
                spacings_us[len(spacings_us) // 2] if spacings_us else None,
                asked_us * MAX_SPACING_RATIO,
                f"Flicker gets in above {MAX_SPACING_RATIO} times the {asked_us} µs asked for.",
                str(tr("Load the firmware again, or try another board.")),
            )

    def ask_soon(self) -> None:
        """Poll ahead of time, if the board is connected."""
        self._ask_by(0)

    def _step(self) -> None:
        now_us = self._now_us()
        if not self._port and not self._open():
            self._timer.after(REOPEN_US)
        elif self._unanswered_us is not None and now_us - self._unanswered_us >= SILENT_US:
            self._drop_for_firmware(f"{self._part} does not answer.", tr("Plug it in again."))
            self._write(RUN_MAIN)
            self._timer.after(BOOT_US)
        else:
            self._ask(now_us)

    def _open(self) -> bool:
        offer, post = self._loop.offer, self._loop.post
        try:
            self._port = self._backend.open_serial(
                self._pattern,
                lambda data: offer(self._receive, data, self._now_us()),
                lambda cause: post(self._lose, cause),
            )
        except HardwareError as error:
            if isinstance(error, PlatformError):
                self.platform_error = error
            self._drop(self._absent, f"{error}.")
        return self._port is not None

    def _lose(self, cause: str) -> None:
        self._port, self._absent = None, str(tr("{part} is lost.", part=self._part))
        hint = f"{cause}. Check its USB cable, and that no other program reads the port."
        self._drop(self._absent, hint)
        self._timer.after(REOPEN_US)

    def _ask(self, now_us: int) -> None:
        sweeping = bool(self.sweeper and self.sweeper.wanted)
        self._asked_us = now_us
        if self._unanswered_us is None:
            self._unanswered_us = now_us
        self._write(self.connection.request(now_us, sweeping))
        self._timer.at(now_us + (SWEEPING_POLL_US if sweeping else POLL_US))
        if (deadline_us := self._switches.deadline_us) is not None:
            self._ask_by(max(deadline_us, now_us + RETRY_US))

    def _ask_by(self, t_us: int) -> None:
        if self.connection.connected and self._timer.due_us is not None:
            self._timer.at(min(self._timer.due_us, max(t_us, self._asked_us + SOON_US)))

    def _write(self, data: bytes) -> None:
        if self._port:
            with contextlib.suppress(HardwareError):  # the port reports its own loss
                self._port.write(data)

    def _receive(self, data: bytes, arrived_us: int) -> None:
        for message in self.connection.receive(data, arrived_us, self._now_us()):
            self._unanswered_us = None
            self._handle(message)

    def _handle(self, message: Message) -> None:
        match message:
            case Sweep():
                self._sweep(message)
            case PollReport():
                self._switches.feed(message)
                if (deadline_us := self._switches.deadline_us) is not None:
                    self._ask_by(deadline_us)
            case Notice.MISSED:
                self._gap()
            case Notice.CONNECTED:
                self._connect()
            case Notice.LAPSED:
                self._interrupted = True
                self._switches.let_go()
                self._timer.after(SOON_US)
            case Notice.RESET:
                self._report_fault(
                    str(tr("{part} was reset.", part=self._part)),
                    str(tr("If it recurs, check its cable and 5 V.")),
                )
            case Notice.SETTINGS_REFUSED:
                hint = "Check the pins and timing of the parts on it in the unit file."
                self._drop(f"{self._part} refuses its settings.", hint)
            case OtherVersion(version):
                hint = tr(
                    "It speaks protocol {theirs}, and tablewire {ours}.",
                    theirs=version,
                    ours=VERSION,
                )
                self._drop_for_firmware(
                    str(tr("{part} has the wrong firmware.", part=self._part)), hint
                )

    def _connect(self) -> None:
        if self.handshake_us is None:
            self.handshake_us = self._now_us() - self._started_us
        self._recover()
        if self._interrupted:
            self._interrupted = False
            self._gap()
        self._ask_by(0)

    def _sweep(self, sweep: Sweep) -> None:
        assert self.sweeper
        self.sweeper.feed(sweep)
        if not self.sweeper.too_wide:
            self._recover()
        elif not self._fault:
            self._report_fault(
                str(tr("{part} reads too slowly.", part=self._part)),
                f"Its readings are {sweep.spacing_us} µs apart, not {self.sweeper.scan.spacing_us}"
                ", so lamp flicker gets in. Load the firmware again, or try another board.",
            )

    def _drop_for_firmware(self, text: str, hint: str) -> None:
        self.repair_steps[text] = _COPY_STEPS
        self._drop(text, f"{hint} {_COPY}")

    def _drop(self, text: str, hint: str) -> None:
        self.connection.restart()
        self._switches.let_go()
        self._unanswered_us, self._interrupted = None, True
        self._report_fault(text, hint)

    def _report_fault(self, text: str, hint: str) -> None:
        if self._fault != (text, hint):
            self._fault = text, hint
            self._emit(PartFault(self._part, self._now_us(), text, hint))

    def _recover(self) -> None:
        if self._fault:
            self._fault = None
            self._emit(Recovered(self._part, self._now_us()))

    def _gap(self) -> None:
        now_us = self._now_us()
        if self._gap_us is None or now_us - self._gap_us >= GAP_US:
            self._gap_us = now_us
            self._gap_timer.at(None)
            self._emit(Gap(self._part, now_us))
        elif now_us > self._gap_us:
            self._gap_timer.at(self._gap_us + GAP_US)


def open_driver(part: Bridge, toy: Toy) -> Driver:
    return BridgeHost(part.name, part.port, toy.backend, toy.loop, toy.emit)
