"""A unit's drivers, open on a backend: the real one or the twin."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tablewire.drivers.core.bus import Bus
from tablewire.drivers.core.calibration import Uncalibrated
from tablewire.drivers.core.commands import CommandQueue, PartCommands
from tablewire.drivers.core.debounce import SWITCH_RULES
from tablewire.drivers.core.diagnostics.hangs import StepTracker
from tablewire.drivers.core.diagnostics.suggestions import suggest
from tablewire.drivers.core.driver import (
    DUTY_HZ,
    AnalogInput,
    Driver,
    DutyOutput,
    Host,
    Polled,
    PollStep,
    VoiceDriver,
)
from tablewire.drivers.core.events import (
    FAULT_EVENTS,
    ActiveFaults,
    Emit,
    Event,
    Gap,
    PartFault,
    Subscribers,
)
from tablewire.drivers.core.header import Header
from tablewire.drivers.core.loop import Loop, Task, Timer, TimerStep
from tablewire.drivers.core.loop_thread import LoopThread, OnFailure
from tablewire.drivers.core.part import Pin, PinClaim, Use
from tablewire.drivers.core.peripherals import hardware_pwm_pins, sound_of, spi_claims
from tablewire.drivers.core.sampling import SamplingRequest
from tablewire.drivers.core.sensors import SensorRegistry
from tablewire.drivers.core.shutdown import run_each
from tablewire.drivers.core.unit import Unit
from tablewire.drivers.hal.interfaces import (
    Backend,
    EdgeHandler,
    InputPin,
    LoosePin,
    OutputPin,
    Pull,
    PwmPin,
    Speaker,
    SpiDevice,
)
from tablewire.errors import HardwareError, InputError

if TYPE_CHECKING:
    from tablewire.drivers.core.adapters import Adapters

C = TypeVar("C")
D = TypeVar("D", bound=Driver)
_DEVICES = "header", "bus", "speaker"  # in the order in which they are released


class Toy(SensorRegistry):
    """The open hardware, real or simulated, as a kind's driver is given it.

    Sensing begins when its loop runs: on the caller's thread, or after `sense_in_background`.

    >>> class PowerLed(tablewire.Driver):
    ...     def __init__(self, part, toy: tablewire.Toy):
    ...         toy.output(part.pin).write(True)
    """

    switch_rules = SWITCH_RULES  # a replay has its capture's
    opens_parts = True

    def __init__(
        self, unit: Unit, backend: Backend, calibrations: Mapping[str, object] | None = None
    ) -> None:
        super().__init__(backend.clock.now_us)
        self.unit = unit
        self._calibrations = calibrations or {}
        self.backend = backend
        self.loop = Loop(backend.clock)
        self.loop.on_overflow = lambda: self.emit(Gap("pins", backend.clock.now_us()))
        self.sampling_requests: dict[str, SamplingRequest] = {}
        self.active_faults = ActiveFaults()  # read it on the loop
        self.muted = False  # checked by whatever plays a sound
        self._drivers: dict[str, Driver] = {}
        self._spi: dict[tuple[int, int], SpiDevice] = {}  # by bus and chip select
        self._listeners: Subscribers[Emit] = Subscribers((FAULT_EVENTS, self.active_faults.apply))
        self._sensing: LoopThread | None = None
        self._stopping = self._released = False
        self._commands = CommandQueue(self.loop)
        self.loop.post(self._start)  # first in the queue, ahead of any edge
        try:
            with self.loop.guard, StepTracker():
                for part in unit.hosts_first():
                    self._keep(part.name, part.open(self) if self.opens_parts else Driver())
        except BaseException:
            self.close()
            raise

    @cached_property
    def header(self) -> Header:
        self._refuse_if_released()
        return Header(self.backend.open_pins(), self.loop, hardware_pwm_pins(self.unit))

    @cached_property
    def bus(self) -> Bus:
        self._refuse_if_released()
        settings = self.unit.bus
        return Bus(self.backend.open_i2c(settings.number), self.loop.clock, settings.speed_khz)

    @cached_property
    def speaker(self) -> Speaker:
        """The sound system. Use `start(sound, on_end)` and `stop()`, neither of which waits."""
        self._refuse_if_released()
        if sound := sound_of(self.unit):
            return self.backend.open_speaker(sound.device, sound.output or "default")
        return self.backend.open_speaker(self.unit.sound.device)

    @cached_property
    def adapters(self) -> "Adapters":
        """What Adafruit's and gpiozero's drivers need, to work inside a part."""
        from tablewire.drivers.core.adapters import Adapters  # noqa: PLC0415

        return Adapters(self)

    def spi(self, bus: int, cs: int | None, hz: int, mode: int = 0) -> SpiDevice:
        """Open what an `SpiClaim` took. It closes with the toy, or when it is opened again."""
        self._refuse_if_released()
        if not any((claim.bus, claim.cs) == (bus, cs) for claim in spi_claims(self.unit)):
            # The installer enables only what is claimed, so it would be missing on a Pi.
            raise HardwareError(
                f"No part claims SPI bus {bus}, chip select {cs}. "
                f"Yield SpiClaim(key, {bus}, {cs}) from the kind's `claims`."
            )
        place = bus, cs or 0
        if earlier := self._spi.pop(place, None):
            earlier.close()  # Linux keeps one speed and one mode for each chip select
        self._spi[place] = self.backend.open_spi(*place, hz, mode)
        return self._spi[place]

    @property
    def simulated(self) -> bool:
        return hasattr(self.backend, "world")  # a real toy never imports the twin

    @property
    def now_us(self) -> int:
        return self.loop.clock.now_us()

    def timer(self, step: TimerStep) -> Timer:
        """A timer that calls `step` on the loop. Set it with `after(delay_us)` or `at(t_us)`."""
        return self.loop.timer(step)

    def cut_off(self, step: TimerStep) -> Timer:
        """A timer for switching a load off. It runs on time, whatever else is queued."""
        return self.loop.outputs.cut_off(step)

    def task(self) -> Task:
        """Something that runs one generator at a time. Use `start(steps)` and `stop()`."""
        return Task(self.loop)

    def part(self, name: str) -> Any:
        """A part's commands, by its name or else its role. Any thread may call them."""
        part = self.unit.parts.get(name) or self.unit.playing(name)
        if part is None:
            hint = suggest(str(name), self.unit.parts)
            raise InputError(f"{self.unit.name} has no part {name!r}. {hint}")
        return PartCommands(part.name, self._drivers[part.name], self.run_command)

    def run_command(self, work: Callable[[], Any]) -> Any:
        """From any thread: do this on the loop, ahead of queued input, and give its result."""
        return self._commands.run(work)

    def output(self, pin: Pin, high: bool = False) -> OutputPin:
        """Claim a pin as an output, which starts and ends at that level."""
        self._require_claim(pin, "output")
        return self.host(pin).output(pin.label, high)

    def pwm(self, pin: Pin) -> PwmPin:
        """Claim a pin as a PWM output, which starts and ends low."""
        self._require_claim(pin, "pwm")
        return self.host(pin).pwm(pin.label)

    def duty(self, pin: Pin, active_high: bool = True, hz: float = DUTY_HZ) -> DutyOutput:
        """Claim a pin whose average level counts, as for an LED. It starts and ends inactive."""
        self._require_claim(pin, "duty")
        host = self.host(pin)
        if pin.host and "pwm" not in self.unit.parts[pin.host].offers()[pin.label]:
            return DutyOutput(host.output(pin.label, not active_high), active_high, None)
        return DutyOutput(host.pwm(pin.label, not active_high), active_high, hz)

    def input(self, pin: Pin, pull: Pull = "up") -> LoosePin:
        """Claim a Pi pin that is read on demand, and that may also be grounded, as open drain."""
        self._require_claim(pin, "edges")
        line = self.header.loose(pin.label)
        line.let_go(pull)
        return line

    def analog(self, pin: Pin) -> AnalogInput:
        """Claim an input of a converter."""
        self._require_claim(pin, "analog")
        return self.host(pin).analog(pin.label)

    def host(self, pin: Pin) -> Host:
        """The driver of whatever a pin is on."""
        host = self._drivers[pin.host] if pin.host else self.header
        assert isinstance(host, Host)
        return host

    def shared(self, name: str, make: Callable[[], D]) -> D:
        """The one driver of something that several parts use, such as an interrupt line."""
        key = f"shared {name}"
        if key not in self._drivers:
            self._keep(key, make())
        return self._drivers[key]  # type: ignore[return-value]

    def driver(self, role: str, kind: type[D]) -> D | None:
        """The driver of the part that has a role, if the unit has one of that kind."""
        part = self.unit.playing(role)
        driver = self._drivers[part.name] if part else None
        return driver if isinstance(driver, kind) else None

    @property
    def voice(self) -> VoiceDriver | None:
        part = self.unit.voice()
        return self.driver(part.role, VoiceDriver) if part else None

    def calibration(self, name: str, kind: type[C]) -> C | None:
        """A part's calibration. Without one its driver gives raw readings, and no answers."""
        calibration = self._calibrations.get(name)
        return calibration if isinstance(calibration, kind) else None

    def poll(self, name: str, address: int, every_us: int, step: PollStep) -> Driver:
        """A driver that calls `step(t_us)` for ever, and reports a chip that does not answer."""
        return Polled(name, address, every_us, step, self.loop, self.emit)

    def edges(self, pin: Pin, pull: Pull, on_edge: EdgeHandler) -> InputPin:
        """Claim one of the Pi's pins as an input. `on_edge(t_us, high)` runs on the loop."""
        return self.header.edges(pin.label, pull, on_edge)

    def want_all(self) -> None:
        """Sample every part, whether or not a game asks for it."""
        for driver in self._drivers.values():
            driver.want(True)

    def listen(self, listener: Emit, *kinds: type[Event]) -> None:
        """Hear these kinds of event, or all. Listeners run on the sensing loop, so only queue."""
        self._listeners = Subscribers(*self._listeners.entries, (kinds or (object,), listener))

    def emit(self, event: Event) -> None:
        for listener in self._listeners[type(event)]:
            listener(event)

    def sense_in_background(self, on_crash: OnFailure) -> LoopThread:
        self._sensing = LoopThread.started("sensing", self.loop, on_crash)
        return self._sensing

    def close(self) -> None:
        """Stop sensing, make the outputs safe, close the other parts, and then release the buses.

        A part that hangs or fails delays the rest by `CLOSE_TIMEOUT_S` at most.
        """
        if self._stopping:
            return
        self._stopping = True
        self._commands.close()
        try:
            if self._sensing:
                self._sensing.stop("The sensing loop")
        finally:
            self.loop.outputs.close()
            drivers = list(self._drivers.items())[::-1]  # a host after the parts on its pins
            drivers.sort(key=lambda it: not getattr(it[1], "CLOSES_FIRST", False))
            steps = [(name, driver.close) for name, driver in drivers]
            steps += [(f"the {name}", partial(self._release, name)) for name in _DEVICES]
            with self.loop.guard:
                run_each([*steps, ("the SPI buses", self._release_spi)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _keep(self, name: str, driver: Driver) -> None:
        # This comes first, as it fails for an object that is not a driver.
        self.sampling_requests[name] = SamplingRequest(driver)
        self._drivers[name] = driver

    def _release(self, device: str) -> None:
        """It is looked up only now, since a part's `close` may be the first to use it."""
        self._released = True
        if opened := vars(self).get(device):
            opened.close()

    def _release_spi(self) -> None:
        with ExitStack() as devices:
            for device in self._spi.values():
                devices.callback(device.close)

    def _require_claim(self, pin: Pin, use: Use) -> None:
        """Without one, `unit check` could find no clash, and the installer would not set it up."""
        if pin not in self._claimed_pins:
            fix = f'Yield PinClaim(key, pin, "{use}") from the kind\'s `claims`.'
            raise HardwareError(f"No part claims {pin}. {fix}")

    @cached_property
    def _claimed_pins(self) -> set[Pin]:
        claims = (claim for part in self.unit.parts.values() for claim in part.claims())
        return {claim.pin for claim in claims if isinstance(claim, PinClaim)}

    def _refuse_if_released(self) -> None:
        if self._released:
            raise HardwareError("The toy is closed. Open it again.")

    def _start(self) -> None:
        for driver in self._drivers.values():
            driver.start()
        self._commands.start()
        for name, calibration in self._calibrations.items():
            if isinstance(calibration, Uncalibrated):
                self.emit(PartFault(name, self.loop.clock.now_us(), *calibration))
