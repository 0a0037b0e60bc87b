"""The base class of every kind of part, and the pins, addresses and components that it declares."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from inspect import get_annotations
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

import msgspec

from tablewire.drivers.core.debounce import PRESS_US, RELEASE_US, SwitchSensor
from tablewire.drivers.core.renamed import renamed_arguments

if TYPE_CHECKING:
    from random import Random

    from tablewire.drivers.core.bus import Bus, Transfer
    from tablewire.drivers.core.calibration import Action, Procedure
    from tablewire.drivers.core.driver import Driver
    from tablewire.drivers.core.events import Emit
    from tablewire.drivers.core.qa.steps import Step
    from tablewire.drivers.core.sensors import Sample
    from tablewire.drivers.core.sim_controls import SimControls
    from tablewire.drivers.core.toy import Toy
    from tablewire.drivers.core.unit import Unit
    from tablewire.drivers.hal.sounds import Output
    from tablewire.drivers.sim.faults import SimPart
    from tablewire.drivers.sim.twin import Twin

_BUILT_IN_PARTS = "tablewire.drivers.parts."

# What a pin can do. "switch" needs only a level, while "edges" needs every change as it happens.
# A "stamped" pin gives a switch the exact time of its contact, though the report may come late.
# A "scanned" pin is an output that only its host's own scan drives.
# "pwm" needs exact pulses. "duty" needs only their average, and on a plain output is on or off.
# An "i2s" pin is driven by the Pi's sound system, and no driver opens it.
# A "line" of a matrix on an expander is read, and is grounded or let go.
Use = Literal[
    "switch",
    "stamped",
    "edges",
    "line",
    "output",
    "scanned",
    "tone",
    "pwm",
    "duty",
    "analog",
    "i2s",
]
OUTPUT_USES = "output", "tone", "pwm", "duty"
_Millimetres = Annotated[float, msgspec.Meta(ge=-100_000, le=100_000)]


class Pin:
    """A pin: GPIO17 on the Pi (`host` is ""), or GPA0 on the part called `host`.

    A part's key of this type takes a pin from the unit file.

    >>> print(tablewire.Pin("", "GPIO17"), tablewire.Pin("near", "GPA0"))
    GPIO17 near.GPA0
    """

    __slots__ = ("host", "label")

    def __init__(self, host: str, label: str) -> None:
        self.host = host
        self.label = label

    def __str__(self) -> str:
        return f"{self.host}.{self.label}" if self.host else self.label

    def __repr__(self) -> str:
        return f"<Pin {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pin) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class PinClaim(NamedTuple):
    """A part's `key` takes a pin. Claims with the same `shared_as` word may take the same one.

    >>> class Relay(tablewire.Part, frozen=True, kw_only=True):
    ...     pin: tablewire.Pin
    ...     def claims(self):
    ...         yield tablewire.PinClaim("pin", self.pin, "output")
    """

    key: str
    pin: Pin
    use: Use
    shared_as: str = ""


class AddressClaim(NamedTuple):
    """A part's `key` takes an I2C address, which must be one that the chip can have.

    >>> class Thermometer(tablewire.Part, frozen=True, kw_only=True):
    ...     address: int = 0x48
    ...     def claims(self):
    ...         yield tablewire.AddressClaim("address", self.address, (0x48, 0x49))
    """

    key: str
    address: int
    possible: tuple[int, ...]

    @property
    def candidates(self) -> tuple[int, ...]:
        """The addresses at which the chip is looked for, in order."""
        return (self.address,)


class SpiClaim(NamedTuple):
    """A part's `key` takes a chip select of an SPI bus, and shares the bus's other pins.

    With `cs` None it needs the whole bus to itself, as an LED strip does.

    >>> class Converter(tablewire.Part, frozen=True, kw_only=True):
    ...     cs: int = 0
    ...     def claims(self):
    ...         yield tablewire.SpiClaim("cs", 0, self.cs)
    """

    key: str
    bus: int
    cs: int | None


class SoundOutput(NamedTuple):
    """Where a part plays the toy's sound. Such a part's driver is a `VoiceDriver`.

    >>> class Horn(tablewire.Part, frozen=True, kw_only=True):
    ...     def sound_output(self):
    ...         return tablewire.SoundOutput("usb", needs_espeak=True, reads_aloud=True)
    """

    output: Output | None  # None if it makes sound without the Pi's sound system
    device: str = ""  # an ALSA name
    needs_espeak: bool = False
    reads_aloud: bool = False  # games give it their news and prompts


class ConfigIssue(NamedTuple):
    """What a part finds wrong with one of its keys. A warning does not stop the unit.

    >>> class Fan(tablewire.Part, frozen=True, kw_only=True):
    ...     percent: int = 50
    ...     def validate(self, unit):
    ...         if self.percent > 100:
    ...             yield tablewire.ConfigIssue("percent", "It is over 100. Lower it.")
    """

    key: str
    text: str
    warning: bool = False


class Signal(NamedTuple):
    """A point of a plot. A bool holds until the next point. `marks` are thresholds to draw.

    >>> class Proximity(tablewire.Part, frozen=True, kw_only=True):
    ...     def signals(self, sample, sensor):
    ...         t_us, counts = sample.args
    ...         yield tablewire.Signal("counts", t_us, counts, marks=(3000, 3500))
    """

    name: str
    t_us: int
    value: float | bool
    marks: tuple[float, ...] = ()


class Decoded(NamedTuple):
    """A transfer in the datasheet's words. Those with one `routine` name are counted as one.

    >>> def decode(transfer):
    ...     return tablewire.Decoded(f"WEIGHT={transfer.data[0]}", routine="readings")
    >>> decode(tablewire.Transfer(1000, 0x2A, 0, bytes([120]), written=False))
    Decoded(text='WEIGHT=120', routine='readings')
    """

    text: str
    routine: str = ""


class Component(NamedTuple):
    """One thing to buy and wire. `leads` gives the place that each lead goes to.

    A place is a `Pin`, or "3V3", "5V", "GND", "SDA", "SCL" or "USB" on the Pi. With an `SpiClaim`
    it may be "MOSI", "MISO", "SCLK" or "CS". Any other word joins those of the part's own leads
    that have it.

    >>> class Tilt(tablewire.Part, frozen=True, kw_only=True):
    ...     pin: tablewire.Pin
    ...     def circuit(self, unit):
    ...         yield tablewire.Component("", "tilt switch", {"leg 1": self.pin, "leg 2": "GND"})
    """

    name: str  # follows the part's name; those of one name are numbered, as R1 and R2
    what: str
    leads: Mapping[str, Pin | str]
    number: str = ""  # the maker, and the maker's part number
    draws_ma: Mapping[Pin | str, float] = {}  # at most, from "3V3" and "5V", and through a Pi pin
    note: str = ""
    symbol: Literal["", "resistor", "capacitor", "diode", "switch"] = ""  # for two leads


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of the unit file. The fields are its keys."""


class Part(Settings, frozen=True, kw_only=True):
    """A kind of part is one subclass of this, and nothing else branches on the kind.

    A plug-in overrides the hooks that it needs. A built-in kind keeps them as functions in the
    `driver.py`, `model.py`, `checks.py` and `calibration.py` of its folder. The default hooks load
    those files by name, so a real toy never imports a model or a factory check.

    >>> class Relay(tablewire.Part, frozen=True, kw_only=True):
    ...     pin: tablewire.Pin  # each field is a key in the unit file
    ...     def claims(self):
    ...         yield tablewire.PinClaim("pin", self.pin, "output")
    ...     def open(self, toy):
    ...         toy.output(self.pin).write(True)
    ...         return tablewire.Driver()
    ...     def simulate(self, twin):
    ...         return tablewire.SimPart()
    >>> KIND = Relay  # a plug-in file ends with this line
    """

    DRIVER: ClassVar[Any] = None  # the class that `open` makes, whose commands the part has
    CALIBRATION: ClassVar[Any] = None  # the type of what `calibrate` returns, if it needs one
    ACTIONS: ClassVar[tuple[str, ...]] = ()  # the actions that a program may have it `perform`
    PULSES: ClassVar[bool] = False  # its driver is an `OutputDriver`, which an outcome may pulse
    AFTER_A_GAP: ClassVar[tuple[str, ...]] = ()  # offered pins not beside the one numbered before
    # An earlier release refuses a capture with keys that it does not know. Each class lists its
    # own: the keys that a replay has no use for, and those that it needs unless at their defaults.
    UNRECORDED_KEYS: ClassVar[tuple[str, ...]] = ("part_number", "at")
    NEW_KEYS: ClassVar[tuple[str, ...]] = ()

    name: str  # from the table's header, [parts.NAME]
    kind: str
    role: str = ""  # what games call it; the reader fills in the name
    # A plug-in may have its own keys of these names, so read them with `common_key`.
    part_number: Annotated[str, msgspec.Meta(max_length=100, pattern=r"^[^\x00-\x1f]*\Z")] = ""
    at: tuple[_Millimetres, _Millimetres] | None = None  # x and y on the toy

    def claims(self) -> Iterable[PinClaim | AddressClaim | SpiClaim]:
        """The pins, addresses and chip selects that this part takes."""
        return ()

    def offers(self) -> Mapping[str, tuple[Use, ...]]:
        """The pins that this part gives to others, by label in capitals."""
        return {}

    def is_screen(self) -> bool:
        """Whether its driver is a `ScreenDriver`. A unit's only screen gets the role `screen`."""
        return False

    def sound_output(self) -> SoundOutput | None:
        """Override this in a part that is the toy's voice. A unit has one at most."""
        return None

    def validate(self, unit: Unit) -> Iterable[ConfigIssue]:
        """Mistakes that the schema and the claims do not show."""
        return ()

    def validate_guest(self, guest: Part) -> Iterable[ConfigIssue]:
        """Mistakes in the keys of a part that takes one of this part's pins."""
        return ()

    def circuit(self, unit: Unit) -> Iterable[Component]:
        """What a builder buys and wires. With nothing, only the claims are drawn."""
        function: Callable[..., Iterable[Component]] | None = _built_in(
            type(self), "circuit", "circuit"
        )
        return function(self, unit) if function else ()

    def open(self, toy: Toy) -> Driver:
        """Make the driver, by default as `DRIVER(self, toy)`. Hosts are opened before guests."""
        if not (make := _built_in(type(self), "driver", "open_driver") or driver_class(self)):
            raise NotImplementedError
        driver: Driver = make(self, toy)
        return driver

    def simulate(self, twin: Twin) -> SimPart:
        """Wire the simulated part into the twin."""
        function: Callable[..., SimPart] = _required(type(self), "model", "simulate")
        return function(self, twin)

    def inapplicable_faults(self) -> Collection[str]:
        """The simulated part's faults that change nothing as it is wired. They go unlisted."""
        function: Callable[..., Collection[str]] | None = _built_in(
            type(self), "model", "inapplicable_faults"
        )
        return function(self) if function else ()

    def sim_controls(self, twin: Twin) -> SimControls:
        """What a person can do to the simulated part, and what it shows. This changes nothing."""
        from tablewire.drivers.core.sim_controls import SimControls  # noqa: PLC0415

        function: Callable[..., SimControls] | None = _built_in(type(self), "model", "sim_controls")
        return function(self, twin) if function else SimControls()

    def signals(self, sample: Sample, sensor: Any) -> Iterable[Signal]:
        """The raw signals in one of the samples that the part's sensor was fed."""
        return ()

    def decode(self, transfer: Transfer) -> Decoded | None:
        """What a transfer to the part's address means. It is called off the sensing loop."""
        function: Callable[..., Decoded | None] | None = _built_in(type(self), "driver", "decode")
        return function(self, transfer) if function else None

    def calibrate(self, toy: Toy) -> Procedure:
        """The guided steps, which know the part only through its driver."""
        function: Callable[..., Procedure] = _required(type(self), "calibration", "calibrate")
        return function(self, toy)

    def recalibrate(self, toy: Toy, earlier: object) -> Procedure:
        """Override this to keep something of the stored calibration, which may be unusable."""
        function: Callable[..., Procedure] | None = _built_in(
            type(self), "calibration", "recalibrate"
        )
        return function(self, toy, earlier) if function else self.calibrate(toy)

    def calibrated_for(self) -> Mapping[str, object]:
        """The settings that a calibration depends on. It survives any other edit."""
        return {}

    def checks(self) -> Iterable[Step]:
        """The part's steps in the factory test, which know it only through its driver."""
        function: Callable[..., Iterable[Step]] | None = _built_in(type(self), "checks", "checks")
        return function(self) if function else ()

    def ping(self, bus: Bus, address: int) -> None:
        """One harmless transfer, tried once, to a chip of this kind. Raises BusError."""
        bus.read(address, 0, 1, tries=1)

    @renamed_arguments(deed="action")
    def observe(
        self, twin: Twin, action: Action, random: Random
    ) -> str | Generator[int, None, str]:
        """What a person would answer after looking or listening as a question asks.

        To look for a while, yield microseconds to wait and then return the answer.
        """
        function: Callable[..., str | Generator[int, None, str]] = _required(
            type(self), "model", "observe"
        )
        return function(self, twin, action, random)

    @renamed_arguments(deed="action")
    def perform(self, twin: Twin, action: Action) -> Iterator[int]:
        """Follow an instruction on the twin as a person would, yielding microseconds to wait."""
        function: Callable[..., Iterator[int]] = _required(type(self), "model", "perform")
        return function(self, twin, action)

    # The earlier names. Callers go through `renamed.hook`, so a kind may override either.
    DEEDS: ClassVar[tuple[str, ...]] = ACTIONS
    flaws, flaws_of_guest, moot_faults = validate, validate_guest, inapplicable_faults
    face, obey = sim_controls, perform


class SwitchPart(Part, frozen=True, kw_only=True):
    """A debounced contact on one pin, which is what pin discovery probes with."""

    pin: Pin
    active: Literal["low", "high"] = "low"
    press_ms: Annotated[float, msgspec.Meta(ge=0.01, le=1000)] = PRESS_US / 1000
    release_ms: Annotated[float, msgspec.Meta(ge=0.1, le=5000)] = RELEASE_US / 1000

    def claims(self) -> Iterable[PinClaim]:
        yield PinClaim("pin", self.pin, "switch")

    def sensor(self, emit: Emit) -> SwitchSensor:
        press_us, release_us = round(self.press_ms * 1000), round(self.release_ms * 1000)
        return SwitchSensor(self.name, emit, press_us, release_us)

    def open(self, toy: Toy) -> Driver:
        sensor = toy.sense(self.name, self.sensor(toy.emit))
        return toy.host(self.pin).switch(self.pin.label, self.active == "high", sensor)


class TeachablePart(Part, frozen=True, kw_only=True):
    """A calibrated part that `tablewire teach` can show further dice."""

    def own_dice(self) -> Collection[str]:
        """The names of the dice in the unit file."""
        raise NotImplementedError

    def taught_dice(self, calibration: Any) -> Collection[str]:
        raise NotImplementedError

    def teach(self, toy: Toy, calibration: Any, die: str, faces: Sequence[str]) -> Procedure:
        """With no faces, the die is forgotten."""
        function: Callable[..., Procedure] = _required(type(self), "calibration", "teach")
        return function(self, toy, calibration, die, faces)

    def similar_faces(self, calibration: Any, die: str) -> list[str]:
        """A warning for each face of a taught die that could be read as another."""
        function: Callable[..., list[str]] = _required(type(self), "calibration", "similar_faces")
        return function(self, calibration, die)


def common_key(part: Part, key: Literal["part_number", "at"]) -> Any:
    """The value of a key that any part takes, or None if its kind uses the name otherwise."""
    return getattr(part, key) if key in listed_keys(type(part), "UNRECORDED_KEYS") else None


@cache
def listed_keys(kind: type, listing: Literal["UNRECORDED_KEYS", "NEW_KEYS"]) -> frozenset[str]:
    """The keys that a kind and its bases list, but for those that a subclass defines anew."""
    keys: set[str] = set()
    for cls in reversed(kind.__mro__):
        keys -= {*get_annotations(cls), *vars(cls)}
        keys.update(vars(cls).get(listing, ()))
    return frozenset(keys)


def driver_class(part: Part) -> Any:
    """The `DRIVER` of its class or of its folder's `driver.py`, or None."""
    return type(part).DRIVER or _built_in(type(part), "driver", "DRIVER")


@cache
def _built_in(kind: type, file: str, function: str) -> Any:
    """A function from that file in the folder of a built-in kind or of its base, or None."""
    for cls in kind.__mro__:
        module = f"{cls.__module__}.{file}"
        is_present = module.startswith(_BUILT_IN_PARTS) and find_spec(module)
        if is_present and (found := getattr(import_module(module), function, None)):
            return found
    return None


def _required(kind: type, file: str, function: str) -> Any:
    if found := _built_in(kind, file, function):
        return found
    raise NotImplementedError


Flaw = ConfigIssue  # the earlier name
