"""The interfaces through which the toy and its programs use running parts."""

from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, cast

from tablewire.drivers.core.addresses import either
from tablewire.drivers.core.color import Color
from tablewire.drivers.core.commands import command
from tablewire.drivers.core.debounce import SwitchSensor
from tablewire.drivers.core.events import Emit, PartFault, Recovered
from tablewire.drivers.core.loop import Loop
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.sweeps import Scan, Sweep
from tablewire.drivers.hal.interfaces import BusError, BusTimeout, OutputPin, Pull, PwmPin

# What is wrong with the part, as a cause and a fix, or None if nothing is.
PollStep = Callable[[int], tuple[str, str] | None]

_MAX_ERROR_SCORE = 6  # a bad step adds 2 and a good one takes 1, to catch intermittent faults
DUTY_HZ = 200  # too fast to flicker, and slow enough for software to make
_BLACK = Color((0, 0, 0))
Note = tuple[int | None, int]  # hertz, or None for a rest, and milliseconds


class Driver:
    """A running part, which `Part.open` returns.

    Its methods run on the sensing loop, and none may wait for anything but the bus.

    >>> class PowerLed(tablewire.Driver):
    ...     def __init__(self, pin):
    ...         self.pin = pin
    ...     def start(self):
    ...         self.pin.write(True)
    ...     def close(self):
    ...         self.pin.write(False)
    """

    CLOSES_FIRST: ClassVar[bool] = False  # for an output, which then waits for no other part

    def start(self) -> None:
        """Called once every part is open."""

    def want(self, wanted: bool) -> None:
        """From any thread. A part that has to be sampled is sampled only while it is wanted."""

    def close(self) -> None:
        """Leave the part safe and quiet. Called after the loop has stopped, with the buses open."""


class AnalogInput(NamedTuple):
    """A converter's input. `read()` is a generator that yields microseconds and returns volts.

    It raises HardwareError if the converter fails. Reads of several inputs may overlap.

    >>> class Battery(tablewire.ChipDriver):
    ...     def __init__(self, part, toy):
    ...         super().__init__(toy, part.name)
    ...         self.input: tablewire.AnalogInput = toy.analog(part.pin)
    ...     def check(self):
    ...         self.volts = yield from self.input.read()
    """

    read: Callable[[], Generator[int, None, float]]


class Host(Driver):
    """The driver of a part with pins for other parts. Override a method for each use offered.

    >>> class Latch(tablewire.Host):
    ...     def output(self, label, high=False):
    ...         return LatchPin(self, int(label.removeprefix("Q")), high)
    """

    timing_bounce = False  # set while a factory check needs its switches sampled more often
    timed_label = ""  # meanwhile, the pin of the switch that it times

    def switch(self, label: str, active_high: bool, sensor: SwitchSensor) -> Driver:
        """Feed a sensor from one of the pins."""
        raise NotImplementedError

    def pull(self, label: str, pull: Pull) -> None:
        """Called before `switch`, if a press opens the contact: pull it to its active level.

        A host with no pull resistors of its own has nothing to do.
        """

    def output(self, label: str, high: bool = False) -> OutputPin:
        """Claim an output, which starts and ends at that level."""
        raise NotImplementedError

    def pwm(self, label: str, high: bool = False) -> PwmPin:
        """Claim a PWM output, which starts and ends at that level."""
        raise NotImplementedError

    def analog(self, label: str) -> AnalogInput:
        """Claim an analogue input."""
        raise NotImplementedError

    def scan(self, scan: Scan, on_sweep: Callable[[Sweep], None]) -> Driver:
        """Sweep while the returned driver is wanted. `on_sweep` runs on the loop."""
        raise NotImplementedError


class DutyOutput:
    """A pin that is active for a share of the time. With no `hz`, any share above 0 is on."""

    def __init__(self, pin: PwmPin | OutputPin, active_high: bool, hz: float | None) -> None:
        self._pin = pin
        self._active_high = active_high
        self._hz = hz
        self._share = 0.0

    @property
    def dims(self) -> bool:
        return self._hz is not None

    def set(self, share: float) -> None:
        share = share if self._hz else float(share > 0)
        if share == self._share:
            return
        self._share = share
        duty = share if self._active_high else 1 - share
        if self._hz:
            cast(PwmPin, self._pin).set(self._hz, duty)
        else:
            cast(OutputPin, self._pin).write(duty == 1)


class Repairable(Driver):
    """A driver with repair steps that are too long for a hint. `tablewire doctor` prints them."""

    repair_steps: dict[str, str]  # by the text of a fault that it has reported


def bus_fault(part: str, address: int, error: BusError, *others: int) -> tuple[str, str]:
    """The text and the hint of the `PartFault` for a failed transfer to a chip.

    `others` are further addresses at which it was looked for.
    """
    if isinstance(error, BusTimeout):
        return str(tr("The I2C bus is hung.")), str(
            tr("Look for a short on SDA or SCL, or a chip without power.")
        )
    hint = tr(
        "Check its power, SDA, SCL and address ({tried_text}).",
        tried_text=either((address, *others)),
    )
    return str(tr("{part} does not answer.", part=part)), str(hint)


class Polled(Driver):
    """Calls a step at a fixed interval, and reports a fault when the step keeps failing."""

    def __init__(
        self, part: str, address: int, every_us: int, step: PollStep, loop: Loop, emit: Emit
    ) -> None:
        self._part = part
        self._address = address
        self._every_us = every_us
        self._step = step
        self._clock = loop.clock
        self._emit = emit
        self._error_score = 0
        self._faulty = False
        self._timer = loop.timer(self._poll)

    def start(self) -> None:
        self._timer.after(0)

    def _poll(self) -> None:
        now_us = self._clock.now_us()
        try:
            fault = self._step(now_us)
        except BusError as error:
            fault = bus_fault(self._part, self._address, error)
        self._error_score = (
            min(_MAX_ERROR_SCORE, self._error_score + 2) if fault else max(0, self._error_score - 1)
        )
        if fault and self._error_score == _MAX_ERROR_SCORE and not self._faulty:
            self._faulty = True
            self._emit(PartFault(self._part, now_us, *fault))
        elif self._faulty and not self._error_score:
            self._faulty = False
            self._emit(Recovered(self._part, now_us))
        self._timer.after(self._every_us)  # from its end, so a slow step cannot starve the rest


class OutputDriver(Driver):
    """Something that is on or off. Call its methods from any thread."""

    CLOSES_FIRST = True
    on: bool

    def set(self, on: bool) -> None:
        raise NotImplementedError

    def pulse(self, length_us: int) -> None:
        raise NotImplementedError


class ToneDriver(Driver):
    """Something that plays tunes. Call its methods from any thread."""

    CLOSES_FIRST = True

    def play(self, tune: Sequence[Note]) -> None:
        raise NotImplementedError

    def queue(self, tune: Sequence[Note]) -> None:
        raise NotImplementedError


class VoiceDriver(Driver):
    """The driver of a part with a `sound_output`. Its methods are called from any thread.

    >>> class Subtitles(tablewire.VoiceDriver):
    ...     def narrate(self, news, prompt):
    ...         print(news, prompt)
    >>> Subtitles().narrate("Safe!", "Step on tile 2.")
    Safe! Step on tile 2.
    """

    def play_file(self, path: Path) -> bool:
        """Start an outcome's WAV file. Return False to have the buzzer play in its place."""
        return False

    def narrate(self, news: str, prompt: str) -> None:
        """Read a game aloud. Either may be empty, and any earlier prompt is now stale."""

    def silence(self) -> None:
        """The toy's sound has been switched off."""


class ScreenDriver(Driver):
    """A screen for games and programs. Any thread may call its methods.

    Override `show` and `light`, and it has the commands `show(text)`, `draw` and `fill`. A frame
    is `rows` bands of 128 bytes. Each byte is a column of 8 pixels, with bit 0 on top.

    >>> class Printed(tablewire.ScreenDriver):
    ...     def show(self, frame):
    ...         self.drawn = frame
    ...         print(len(frame), "bytes")
    >>> Printed().show_text("Hello")
    1024 bytes
    """

    rows = 8  # of text, each 8 pixels high: 8 or 4
    drawn = b""  # the last frame, which may not be visible yet
    rest_after_us = 300_000_000  # how long it stays lit without input

    @property
    def busy(self) -> bool:
        """Whether a picture is still on its way. Override it if that can take over 40 ms."""
        return False

    def show(self, frame: bytes) -> None:
        raise NotImplementedError

    def light(self, lit: bool) -> None:
        """Go dark while the toy rests, or light up again with the same picture."""

    @command(name="show")
    def show_text(self, text: str | int | float) -> None:
        """Show text, wrapped and centred."""
        self.show(self.text_frame(text))

    def text_frame(self, text: object) -> bytes:
        from tablewire.drivers.core.frames import text_frame  # noqa: PLC0415

        return text_frame(str(text), self.rows)

    @command
    def draw(self, picture: Any) -> None:
        """Show a Pillow image of the screen's size, or a frame."""
        from tablewire.drivers.core.frames import picture_frame  # noqa: PLC0415

        self.show(picture_frame(picture, self.rows))

    @command
    def fill(self, color: Color = _BLACK) -> None:
        """Fill it with one colour. A monochrome screen lights up for any but black."""
        self.show((b"\xff" if any(color) else b"\0") * 128 * self.rows)
