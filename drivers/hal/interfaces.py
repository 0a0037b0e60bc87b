"""What a backend gives the drivers. Times are whole microseconds on the backend's clock.

Handlers may be called on a library's own thread, so they only queue what they are given.
"""

from collections.abc import Callable, Generator, Iterator
from typing import ClassVar, Literal, Protocol, runtime_checkable

from tablewire.drivers.hal.sounds import OnSoundEnd, Output, Sound
from tablewire.errors import HardwareError

MAX_BLOCK = 32  # bytes in one SMBus block
MAX_MESSAGE = 8192  # bytes in one plain I2C message, which is i2c-dev's limit
MIN_PWM_HZ, MAX_PWM_HZ = 1, 1_000_000
MAX_SOFTWARE_PWM_HZ = 10_000  # lgpio's limit. Faster pulses are slowed to it, at the same duty.
MAX_SPI_HZ = 125_000_000

Pull = Literal["up", "down", "floating"]
EdgeHandler = Callable[[int, bool], None]  # the edge's time, and whether the pin went high
EdgeCall = tuple[EdgeHandler, tuple[int, bool]]  # a handler, and an edge for it


class PlatformError(HardwareError):
    """This computer is at fault, not the toy: it lacks a permission, a library or a resource."""


class BusError(HardwareError):
    """A transfer failed. The chip may have taken part of it.

    >>> issubclass(tablewire.BusError, tablewire.HardwareError)
    True
    """


class BusTimeout(BusError):
    """Something holds the bus, so a retry would only block again."""


class BusUnavailable(BusError, PlatformError):
    """This computer refused the transfer, so it says nothing about the chip."""


def check_message(sent: int, count: int) -> None:
    if not (sent or count) or not 0 <= count <= MAX_MESSAGE or sent > MAX_MESSAGE:
        raise ValueError(
            f"An I2C transfer writes or reads 1 to {MAX_MESSAGE} bytes each way, "
            f"so it cannot write {sent} and read {count}"
        )


def check_pwm(hz: float, duty: float) -> None:
    if not MIN_PWM_HZ <= hz <= MAX_PWM_HZ:
        raise ValueError(f"A PWM frequency is {MIN_PWM_HZ} to {MAX_PWM_HZ:,} Hz, not {hz}")
    if not 0 <= duty <= 1:
        raise ValueError(f"A duty cycle is 0 to 1, not {duty}")


def check_spi_settings(hz: int, mode: int) -> None:
    if not 1 <= hz <= MAX_SPI_HZ:
        raise ValueError(f"An SPI clock is 1 to {MAX_SPI_HZ:,} Hz, not {hz}")
    if mode not in range(4):
        raise ValueError(f"An SPI mode is 0, 1, 2 or 3, not {mode}")


def check_spi_length(device: str, length: int, max_bytes: int) -> None:
    if length > max_bytes:
        raise PlatformError(
            f"{device} takes {max_bytes} bytes at once, not {length}: send fewer, or add "
            f"spidev.bufsiz={1 << (length - 1).bit_length()} to cmdline.txt and reboot"
        )


class Clock(Protocol):
    REAL_TIME: ClassVar[bool]  # whether time passes while a step runs

    def now_us(self) -> int:
        """The time. It never runs backwards."""

    def wait(self, until_us: int | None) -> None:
        """Sleep until that time (None: for ever) or a `wake`. It may return early."""

    def wake(self) -> None:
        """From any thread or a signal handler: end the present `wait`, or else the next."""


class InputPin(Protocol):
    def read(self) -> bool:
        """Whether the pin is high now. The edge that made it so may still be on its way."""

    def set_pull(self, pull: Pull) -> None:
        """Change the pull. With gpiod, an edge that this causes is reported like any other."""


class OutputPin(Protocol):
    """A pin that is high or low. `toy.output` gives one, and so does a host's `output`.

    >>> def strobe(pin: tablewire.OutputPin):
    ...     pin.write(True)
    ...     pin.write(False)
    """

    def write(self, high: bool) -> None: ...


class LoosePin(Protocol):
    """A pin that is never driven high. It starts pulled up, with its edges not watched."""

    def ground(self) -> None: ...

    def let_go(self, pull: Pull) -> None: ...

    def read(self) -> bool: ...

    def watch(self, on_edge: EdgeHandler | None) -> None:
        """Report edges from any thread, until this is called with None. Only `read` meanwhile."""


class TonePin(Protocol):
    def play(self, hz: int | None) -> None:
        """Start a square wave, or with None stop it and rest low."""


class PwmPin(Protocol):
    """A pulse-width modulated output. `toy.pwm` gives one, and so does a host's `pwm`.

    >>> def centre(servo: tablewire.PwmPin):
    ...     servo.set(50, 0.075)
    """

    @property
    def is_hardware(self) -> bool:
        """Whether the Pi's PWM block makes the pulses. Those made by software jitter."""

    def set(self, hz: float, duty: float) -> None:
        """Be high for `duty`, from 0 to 1, of each period. 0 and 1 are steady levels."""


class Pins(Protocol):
    """The Pi's header, by BCM number. A pin that is taken or unknown raises HardwareError."""

    def input(self, gpio: int, pull: Pull, on_edge: EdgeHandler) -> InputPin: ...

    def output(self, gpio: int, high: bool) -> OutputPin: ...

    def loose(self, gpio: int) -> LoosePin: ...

    def tone(self, gpio: int, hardware: bool = False) -> TonePin:
        """`hardware` is as for `pwm`."""

    def pwm(self, gpio: int, hardware: bool = False, high: bool = False) -> PwmPin:
        """With `hardware`, use the pin's PWM channel, or else warn once and use software.

        It starts and ends low, or with `high` and no `hardware`, high.
        """

    def close(self) -> None:
        """Stop all pulses and edges, and release every pin."""


@runtime_checkable
class PolledPins(Protocol):
    """What `Pins` also have if their edges wait in the kernel until the clock's `wait` reads them.

    Edges may be merged or lost, but the last one of each pin has its true level.
    """

    deliver: Callable[[Iterator[EdgeCall]], None]  # takes each batch; by default, makes its calls
    on_lost: Callable[[], None]  # the kernel's queue overflowed before the next batch

    def poll(self) -> None:
        """Deliver every edge that the kernel has queued, oldest first, without waiting."""


class I2CBus(Protocol):
    """SMBus block transfers of up to MAX_BLOCK bytes; more is a ValueError."""

    def write(self, address: int, register: int, data: bytes) -> None: ...

    def read(self, address: int, register: int, count: int) -> bytes: ...

    def send(self, address: int, value: int) -> None:
        """Write one byte alone, for a chip that has no registers."""

    def receive(self, address: int) -> int:
        """Read one byte, and write nothing first."""

    def transfer(self, address: int, data: bytes, count: int) -> bytes:
        """Write `data` and, after a repeated start, read `count` bytes. Either may be left out.

        Each is one plain message of up to MAX_MESSAGE bytes. The whole must fit the timeout.
        """

    def set_timeout(self, timeout_us: int) -> None:
        """How long a call may block on a hung bus. Linux starts at one second."""

    def close(self) -> None: ...


class SpiDevice(Protocol):
    """One chip select of an SPI bus. It stays selected for the whole of each transfer."""

    @property
    def max_bytes(self) -> int:
        """The longest transfer, which Linux sets with `spidev.bufsiz`. More is an error."""

    def transfer(self, data: bytes) -> bytes:
        """Send these bytes, and return those that were received meanwhile."""

    def send(self, data: bytes) -> Generator[int, None, None]:
        """Send them without blocking. It yields microseconds to wait, until they have gone."""

    def close(self) -> None: ...


class SerialPort(Protocol):
    def write(self, data: bytes) -> None:
        """Send without waiting for the far end. Raises HardwareError if the port is gone."""

    def close(self) -> None: ...


class Speaker(Protocol):
    def start(self, sound: Sound, on_end: OnSoundEnd) -> None:
        """Play this in place of the sound before, without waiting.

        Unless it is cut off, `on_end` is called on any thread, with its fault or None.
        """

    def stop(self) -> None: ...

    def close(self) -> None: ...


class Backend(Protocol):
    """Real hardware or the twin. What cannot be opened raises HardwareError."""

    @property
    def clock(self) -> Clock: ...

    def open_pins(self) -> Pins: ...

    def open_i2c(self, number: int) -> I2CBus: ...

    def open_spi(self, bus: int, cs: int, hz: int, mode: int) -> SpiDevice: ...

    def open_speaker(self, device: str = "", output: Output = "default") -> Speaker: ...

    def open_serial(
        self, port: str, on_data: Callable[[bytes], None], on_lost: Callable[[str], None]
    ) -> SerialPort:
        """Open, for this process alone, the port whose name matches a glob pattern.

        `on_data` gets bytes as they arrive; earlier input is discarded.
        `on_lost` gets the cause, once, when the port goes away.
        """
