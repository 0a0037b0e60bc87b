"""The state of a sensor or a binding as plain data, so that a capture can begin in mid-match.

Only what changed since the object was made is kept, so its thresholds stay the unit's own.
Unlike unpickling, restoring imports nothing, and makes only containers, named tuples and events.
"""

import dataclasses
import sys
import tomllib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tablewire.drivers.core.driver import Driver
from tablewire.drivers.core.events import Event, PartFault
from tablewire.drivers.core.loop import Timer
from tablewire.drivers.core.stable_keys import class_of, has_key, key_of, state_keys, stored_as
from tablewire.firmware_bridge.capture.format import SavedState
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.input.chatter import ChatterFault
from tablewire.games.core import view

T = TypeVar("T")
OnUnknown = Callable[[str], None]  # takes a description of an unrecognised key

# Stored captures depend on this text, so it never changes.
_STORED_CHATTER_HINT = "Look for a loose wire or a worn contact. It counts again once it is quiet."
_OPAQUE = ["opaque"]
_SCALARS = (type(None), bool, int, float, str)
_COLLECTIONS = {each.__name__: each for each in (list, tuple, set, frozenset)}

# The rules import nothing from the drivers, so their types get their keys here.
for _key, _cls in {
    "view.text": view.Text,
    "view.track": view.Track,
    "view.grid": view.Grid,
    "view.hand": view.Hand,
    "view.scores": view.Scores,
    "view.drawing": view.Drawing,
    "view.prompt": view.Prompt,
}.items():
    stored_as(_key)(_cls)


class _NotSerialisable(Exception):
    pass


class _UnknownType(Exception):
    pass


class Snapshot:
    """Saves and restores one object's state. Create it before that state first changes."""

    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._initial = self._all()

    def save(self) -> SavedState:
        initial = self._initial
        return {key: it for key, it in self._all().items() if initial.get(key, _OPAQUE) != it}

    def restore(self, saved: SavedState, name: str, on_unknown: OnUnknown) -> None:
        attributes = {
            key: (holder, attribute) for key, holder, attribute in _state_attributes(self._owner)
        }
        state = self._initial.copy()
        for key, value in saved.items():
            if key in attributes:
                state[key] = value
            elif (new_key := _from_format_1(key)) in attributes:
                state[new_key] = value
            elif value != _OPAQUE:
                on_unknown(f"the state '{key}' of {name}")
        for key, (holder, attribute) in attributes.items():
            try:
                value = _decode(state.get(key, _OPAQUE))
            except _NotSerialisable:
                continue
            except _UnknownType as unknown:
                on_unknown(f"the type '{unknown}' in the state '{key}' of {name}")
                continue
            if isinstance(timer := getattr(holder, attribute), Timer):
                timer.at(value)
            else:
                setattr(holder, attribute, value)

    def _all(self) -> SavedState:
        state = {}
        for key, holder, attribute in _state_attributes(self._owner):
            value = getattr(holder, attribute)
            try:
                state[key] = value.due_us if isinstance(value, Timer) else _encode(value)
            except (_NotSerialisable, RecursionError):
                state[key] = _OPAQUE
        return state


def snapshots_of(controller: MatchController) -> dict[str, Snapshot]:
    """A snapshot for each helper of a controller that has not started yet."""
    helpers = controller.controls, controller.notifications, *controller.bindings, controller.clock
    return numbered((key_of(type(each)), Snapshot(each)) for each in helpers)


def numbered(keyed: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A key that comes again gets a number, as in "spin#2"."""
    counts, result = Counter[str](), {}
    for key, value in keyed:
        counts[key] += 1
        result[key if counts[key] == 1 else f"{key}#{counts[key]}"] = value
    return result


def helpers_by_key(saved: dict[str, SavedState], known: Iterable[str]) -> dict[str, SavedState]:
    """Format 1 named each helper by its position and its class, as in "2 Shoe"."""
    renamed = {old: key for old, key in old_names("classes").items() if old not in known}
    names = (key.split(" ")[-1] for key in saved)
    return numbered(zip((renamed.get(it, it) for it in names), saved.values(), strict=True))


@cache
def old_names(section: str) -> dict[str, str]:
    """The Python names that format 1 stored, and the key that each has now."""
    text = Path(__file__).with_name("old_names.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text)[section])


def with_exact_type(event: Event) -> Event:
    """Captures store a `ChatterFault` as a `PartFault`, so its stored hint identifies it."""
    if isinstance(event, PartFault):
        cls = ChatterFault if event.hint == _STORED_CHATTER_HINT else PartFault
        if key_of(type(event)) == key_of(cls):
            return cls(event.part, event.t_us, event.text, event.hint)
    return event


def _from_format_1(attribute: str) -> str:
    return ".".join(each.lstrip("_") for each in attribute.split("."))


def _state_attributes(owner: object) -> Iterator[tuple[str, object, str]]:
    """The key, holder and name of its attributes, and of those of any helper that has a timer."""
    for name, key in _keys_of(owner).items():
        value = getattr(owner, name)
        inner = {} if isinstance(value, MatchController | Driver) else _attributes(value)
        if any(isinstance(each, Timer) for each in inner.values()):
            yield from ((f"{key}.{it}", value, each) for each, it in _keys_of(value).items())
        else:
            yield key, owner, name


def _keys_of(owner: object) -> dict[str, str]:
    declared = state_keys(type(owner))
    if has_key(type(owner)):
        return declared
    return {name: declared.get(name, name) for name in _attributes(owner)}


def _attributes(owner: object) -> dict[str, Any]:
    return getattr(owner, "__dict__", {})


def _encode(value: Any) -> Any:
    cls = type(value)
    if cls in _SCALARS:
        return value
    if cls in _COLLECTIONS.values():
        return [cls.__name__, *map(_encode, value)]
    if cls is deque:
        return ["deque", value.maxlen, *map(_encode, value)]
    if cls in (dict, Counter):
        return [cls.__name__, *map(_encode, value.items())]
    if isinstance(value, Event):
        value = tuple(getattr(value, each.name) for each in dataclasses.fields(value))
    if not isinstance(value, tuple):
        raise _NotSerialisable
    tag = ["object", key_of(cls)] if has_key(cls) else ["named", cls.__module__, cls.__name__]
    return [*tag, *map(_encode, value)]


def _decode(data: Any) -> Any:
    match data:
        case ["deque", max_length, *items]:
            return deque(map(_decode, items), max_length)
        case ["dict", *pairs]:
            return dict(map(_decode, pairs))
        case ["Counter", *pairs]:
            return Counter(dict(map(_decode, pairs)))
        case ["object", key, *items]:
            return _make(class_of(key), key, items)
        case ["named", module, name, *items]:
            key = old_names("types").get(f"{module}.{name}")
            cls = class_of(key) if key else _attributes(sys.modules.get(module)).get(name)
            return _make(cls, f"{module}.{name}", items)
        case [str(name), *items] if name in _COLLECTIONS:
            return _COLLECTIONS[name](map(_decode, items))
        case _ if type(data) in _SCALARS:
            return data
    raise _NotSerialisable


def _make(cls: object, name: str, items: list[Any]) -> object:
    if isinstance(cls, type) and issubclass(cls, Event):
        return with_exact_type(cls(*map(_decode, items)))
    if isinstance(cls, type) and issubclass(cls, tuple) and "_fields" in vars(cls):
        return cls(*map(_decode, items))  # a field that was added since takes its default
    raise _UnknownType(name)
