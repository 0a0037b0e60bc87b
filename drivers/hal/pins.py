"""The Pi's header: what every pin library shares, and the pins of a gpiozero factory.

gpiozero's devices are not used: they debounce by lock-out and drop the time of an edge.
"""

import contextlib
import errno
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Protocol

from tablewire.drivers.hal.interfaces import (
    MAX_SOFTWARE_PWM_HZ,
    EdgeHandler,
    PlatformError,
    Pull,
    PwmPin,
    TonePin,
    check_pwm,
)
from tablewire.drivers.hal.pwm import HardwarePwm


def explain(gpio: int, error: Exception) -> PlatformError:
    if "GPIO busy" in str(error) or getattr(error, "errno", None) == errno.EBUSY:
        return PlatformError(
            f"GPIO{gpio} is in use by another program or an overlay: "
            "stop it (`gpioinfo` lists the pins in use), or choose another pin"
        )
    return PlatformError(f"GPIO{gpio} cannot be used: {error}")


@contextlib.contextmanager
def explained(gpio: int) -> Iterator[None]:
    try:
        yield
    except PlatformError:
        raise
    except Exception as error:  # The pin libraries raise unrelated types.
        raise explain(gpio, error) from error


class _Input:
    def __init__(self, gpio: int, pin: Any, pull: Pull, on_edge: EdgeHandler) -> None:
        self._gpio = gpio
        self._pin = pin
        self._on_edge = on_edge
        pin.input_with_pull(pull)
        pin.when_changed = self._changed

    def read(self) -> bool:
        try:  # before every decision, so without the cost of `explained`
            return bool(self._pin.state)
        except Exception as error:
            raise explain(self._gpio, error) from error

    def set_pull(self, pull: Pull) -> None:
        with explained(self._gpio):
            self._pin.pull = pull

    def mute(self) -> None:
        self._on_edge = lambda t_us, high: None

    def rest(self) -> None:
        self._pin.when_changed = None

    def _changed(self, ticks_s: float, state: int) -> None:
        try:
            self._on_edge(round(ticks_s * 1e6), bool(state))
        except Exception:  # It would end lgpio's thread, and with it the edges of every pin.
            logging.getLogger(__name__).exception("The handler of GPIO%d failed", self._gpio)


class _Output:
    def __init__(self, gpio: int, pin: Any, high: bool) -> None:
        self._gpio = gpio
        self._pin = pin
        self._rests_high = high
        pin.output_with_state(high)

    def write(self, high: bool) -> None:
        with explained(self._gpio):
            self._pin.state = high

    def rest(self) -> None:
        self.write(self._rests_high)


class _Loose:
    def __init__(self, gpio: int, pin: Any) -> None:
        self._gpio = gpio
        self._pin = pin
        self._pull: Pull = "up"
        self._watcher: _Input | None = None  # gpiozero keeps only a weak reference to it
        self._muted = False
        pin.input_with_pull("up")

    def ground(self) -> None:
        with explained(self._gpio):
            if self._muted:
                self._stop_watching()
            self._pin.output_with_state(False)

    def let_go(self, pull: Pull) -> None:
        with explained(self._gpio):
            if self._muted:
                self._stop_watching()
            self._pin.input_with_pull(pull)
        self._pull = pull

    def read(self) -> bool:
        with explained(self._gpio):
            return bool(self._pin.state)

    def watch(self, on_edge: EdgeHandler | None) -> None:
        if on_edge:
            with explained(self._gpio):
                self._stop_watching()
                self._watcher = _Input(self._gpio, self._pin, self._pull, on_edge)
        elif self._watcher:
            # When lgpio gives up a pin's edges, its thread can stop reporting those of the others.
            self._watcher.mute()
        self._muted = not on_edge

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.rest()
            self._watcher = None

    def rest(self) -> None:
        self.watch(None)
        self.let_go(self._pin.info.pull or "floating")  # GPIO2 and GPIO3 have resistors


class _SoftwarePwm:
    is_hardware = False

    def __init__(self, gpio: int, pin: Any, high: bool) -> None:
        self._gpio = gpio
        self._pin = pin
        self._rests_high = high
        pin.output_with_state(high)
        if not high:
            pin.frequency = 1000  # silent, with no duty: the first wave is the slow one to start
            self.rest()

    def set(self, hz: float, duty: float) -> None:
        check_pwm(hz, duty)
        frequency = min(hz, MAX_SOFTWARE_PWM_HZ) if 0 < duty < 1 else None
        with explained(self._gpio):
            if frequency != self._pin.frequency:  # setting it starts a new period
                self._pin.frequency = frequency
            self._pin.state = duty if frequency else bool(duty)

    def play(self, hz: int | None) -> None:
        with explained(self._gpio):
            self._pin.frequency = hz
            # With a frequency the state is the duty cycle. A stopped wave may have ended high.
            self._pin.state = 0 if hz is None else 0.5

    def rest(self) -> None:
        self.set(MAX_SOFTWARE_PWM_HZ, self._rests_high)


class _Resting(Protocol):
    def rest(self) -> None: ...


class _Pulsed(PwmPin, TonePin, Protocol):
    pass


class LibraryPins(ABC):
    """Gives each pin out once. Closing puts every pin at rest before any is released."""

    def __init__(self) -> None:
        self._taken: dict[int, _Resting] = {}
        self._releases = contextlib.ExitStack()

    def pwm(self, gpio: int, hardware: bool = False, high: bool = False) -> _Pulsed:
        self._refuse_if_taken(gpio)
        if hardware:
            try:
                # The GPIO line is not claimed: that would disconnect the pin from the PWM block.
                channel = self._taken[gpio] = HardwarePwm(gpio)
                return channel
            except PlatformError as error:
                logging.getLogger(__name__).warning(
                    "%s. Until then software makes its pulses, which jitter.", error
                )
        return self._software_pwm(gpio, high)

    tone = pwm

    def close(self) -> None:
        # One pin that fails must not leave another output on, so every step is run.
        with self._releases.pop_all() as steps:
            for pin in self._taken.values():
                steps.callback(pin.rest)
            self._taken = {}

    @abstractmethod
    def _software_pwm(self, gpio: int, high: bool) -> _Pulsed: ...

    def _refuse_if_taken(self, gpio: int) -> None:
        if gpio in self._taken:
            raise PlatformError(f"GPIO{gpio} is already in use: give each part a pin of its own")


class GpiozeroPins(LibraryPins):
    """Owns a factory, and closes it. `_taken` keeps the callbacks, which gpiozero holds weakly."""

    def __init__(self, factory: Any) -> None:
        super().__init__()
        self._factory = factory
        self._releases.callback(factory.close)

    def input(self, gpio: int, pull: Pull, on_edge: EdgeHandler) -> _Input:
        with self._claim(gpio) as pin:
            taken = self._taken[gpio] = _Input(gpio, pin, pull, on_edge)
        return taken

    def output(self, gpio: int, high: bool) -> _Output:
        with self._claim(gpio) as pin:
            taken = self._taken[gpio] = _Output(gpio, pin, high)
        return taken

    def loose(self, gpio: int) -> _Loose:
        with self._claim(gpio) as pin:
            taken = self._taken[gpio] = _Loose(gpio, pin)
        return taken

    def close(self) -> None:
        self._factory = None  # so that no pin can be claimed afterwards
        super().close()

    def _software_pwm(self, gpio: int, high: bool) -> _SoftwarePwm:
        with self._claim(gpio) as pin:
            taken = self._taken[gpio] = _SoftwarePwm(gpio, pin, high)
        return taken

    @contextlib.contextmanager
    def _claim(self, gpio: int) -> Iterator[Any]:
        self._refuse_if_taken(gpio)
        with explained(gpio):
            yield self._factory.pin(f"GPIO{gpio}")
