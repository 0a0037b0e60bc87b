"""What the drivers tell the rest of the toy.

An event that adds no field only inherits, since each `@dataclass` adds a millisecond to start-up.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from tablewire.drivers.core.stable_keys import stored_as


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to the part called `part`, at `t_us` microseconds.

    It is the base class of all events, so asking for it gives every kind.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.tap("select")
    ...     print({event.part for event in toy.seen(tablewire.Event)})
    {'select'}
    """

    part: str
    t_us: int


@stored_as("Press")
class Press(Event):
    """A switch closed. The time is that of its first contact.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.press("select")
    ...     print(toy.seen(tablewire.Press)[0].part)
    select
    """

    __slots__ = ()


@stored_as("Release")
class Release(Event):
    """A switch opened. The time is that of its last opening.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.tap("menu")
    ...     print(toy.seen(tablewire.Release)[0].part)
    menu
    """

    __slots__ = ()


@stored_as("Held")
class Held(Event):
    """A switch was already closed when sensing began. That does not count as a press.

    >>> with tablewire.open_toy("console", sim=True, faults=["menu:stuck"]) as toy:
    ...     toy.wait(0.1)
    ...     print(toy.seen(tablewire.Held)[0].part)
    menu
    """

    __slots__ = ()


@stored_as("Click")
@dataclass(frozen=True, slots=True)
class Click(Event):
    """The knob moved one detent: `step` is 1 clockwise, -1 the other way.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.twin.turn(-2)
    ...     print([click.step for click in toy.seen(tablewire.Click)])
    [-1, -1]
    """

    step: int


@stored_as("Trouble")
@dataclass(frozen=True, slots=True, init=False, repr=False)
class PartFault(Event):
    """A part is not working. `text` fits the toy's screen, and `hint` says how to fix the fault.

    >>> with tablewire.open_toy("console", sim=True, faults=["screen:missing"]) as toy:
    ...     toy.wait(0.5)
    ...     print(toy.seen(tablewire.PartFault)[0].text)
    screen does not answer.
    """

    text: str
    mend: str = ""  # the hint, under the name that JSON and earlier programs use

    def __init__(self, part: str, t_us: int, text: str, hint: str = "", *, mend: str = "") -> None:
        for name, value in ("part", part), ("t_us", t_us), ("text", text), ("mend", hint or mend):
            object.__setattr__(self, name, value)

    @property
    def hint(self) -> str:
        return self.mend

    def __repr__(self) -> str:
        fields = f"part={self.part!r}, t_us={self.t_us}, text={self.text!r}, hint={self.hint!r}"
        return f"{type(self).__name__}({fields})"


Trouble = PartFault  # the earlier name


@stored_as("Recovered")
class Recovered(Event):
    """A part that reported a `PartFault` works again.

    >>> with tablewire.open_toy("console", sim=True, faults=["screen:missing+0.5s"]) as toy:
    ...     toy.wait(1)
    ...     print(toy.seen(tablewire.Recovered)[0].part)
    screen
    """

    __slots__ = ()


@stored_as("Gap")
class Gap(Event):
    """The part was not sensed for a while, so input may have been missed.

    >>> with tablewire.open_toy("watch-your-step", sim=True) as toy:
    ...     toy.twin.fault("near:missing+300ms")
    ...     toy.wait(1)
    ...     print(toy.seen(tablewire.Gap)[0].part)
    near
    """

    __slots__ = ()


@stored_as("CalibrationLost")
@dataclass(frozen=True, slots=True)
class CalibrationLost(Event):
    """A driver found that its calibration is wrong, so the stored one is to be revoked."""

    reason: str


Emit = Callable[[Event], None]
FAULT_EVENTS = PartFault, Recovered  # all that `ActiveFaults` needs

T = TypeVar("T")


class Subscribers(dict[type, tuple[T, ...]]):
    """Maps a type of event to those who want it, in order. Each type is worked out only once.

    Each entry is some kinds of event, and their subscriber. To change the entries, make a new one.
    """

    def __init__(self, *entries: tuple[tuple[type, ...], T]) -> None:
        self.entries = entries

    def __missing__(self, kind: type) -> tuple[T, ...]:
        found = self[kind] = tuple(each for kinds, each in self.entries if issubclass(kind, kinds))
        return found


class ActiveFaults(Mapping[str, PartFault]):
    """Each part's latest fault, until the part recovers. They are kept in `faults`, if given."""

    def __init__(self, faults: dict[str, PartFault] | None = None) -> None:
        self._faults = {} if faults is None else faults

    def apply(self, event: object) -> None:
        if isinstance(event, PartFault):
            self._faults[event.part] = event
        elif isinstance(event, Recovered):
            self._faults.pop(event.part, None)

    def __getitem__(self, part: str) -> PartFault:
        return self._faults[part]

    def __iter__(self) -> Iterator[str]:
        return iter(self._faults)

    def __len__(self) -> int:
        return len(self._faults)
