"""Fills a `Settings` class from a table, and finds every wrong key where msgspec stops at one."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, repeat
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

from tablewire.drivers.core.color import Color
from tablewire.drivers.core.diagnostics.plugin_errors import plugin_place
from tablewire.drivers.core.diagnostics.wording import describe_type, unwrapped
from tablewire.drivers.core.part import Pin
from tablewire.firmware_bridge.config.problems import Keys, quote
from tablewire.firmware_bridge.util.plugins import closest, suggest

# Every part has these, so a loose likeness to one of them is chance, as of "volume" to "role".
_COMMON_KEYS, _COMMON_CUTOFF = ("kind", "role", "part_number", "at"), 0.7


class _Field(NamedTuple):
    name: str
    annotation: Any
    shape: types.Type
    required: bool


class SchemaValidator:
    """Fills the table of one `owner`. A key that is wrong or missing is filled with None."""

    def __init__(self, owner: str) -> None:
        self.errors: list[tuple[Keys, str]] = []
        self.unusable: set[str] = set()  # the table's own keys that hold no good value
        self._owner = owner
        self._hints: dict[str, str] = {}  # a kind's `KEY_HINTS`: advice for a wrong or unknown key

    def fill(self, cls: type, table: dict[str, Any], at: Keys = (), **given: object) -> Any:
        fields = {key: each for key, each in _fields(cls).items() if key not in given}
        if not at:
            self._hints = getattr(cls, "KEY_HINTS", {})
        meant = self._unknown_keys(table, fields, at)
        values = dict(given)
        for key, field in fields.items():
            if key in table:
                values[field.name] = self._convert(table[key], field, (*at, key))
            elif field.required or key in meant:
                values[field.name] = None
                self.unusable.add(str((*at, key)[0]))
                if key not in meant:
                    text = f"{self._owner} has no {_key_path((*at, key))}. Add it: "
                    self.errors.append((at, f"{text}{describe_type(field.shape)}."))
        try:
            return cls(**values)
        except Exception as error:  # from the class's own __post_init__
            if not self.unusable:
                text = f"{self._owner}: {str(error).rstrip('.')}."
                place = plugin_place(error)
                self.errors.append((at, f"{text} It was raised in {place}." if place else text))
            return None

    def _unknown_keys(self, table: dict[str, Any], fields: dict[str, _Field], at: Keys) -> set[str]:
        """Report unknown keys, and return the keys that they were probably meant to be."""
        meant = set()
        for key in table:
            if key not in fields:
                close = closest(key, fields)
                if close and close[0] in _COMMON_KEYS:
                    close = closest(key, fields, _COMMON_CUTOFF)
                meant.update(close)
                hint = suggest(key, close) if close else f"Choose from: {', '.join(fields)}."
                hint = self._hints.get(key, hint)
                if key in ("format", "name", "include"):
                    hint = f"For the unit's {key}, move this line above the first [table]."
                text = f"{self._owner} has no key '{_key_path((*at, key))}'. {hint}"
                self.errors.append(((*at, key), text))
        return meant

    def _convert(self, value: Any, field: _Field, at: Keys) -> Any:
        before = len(self.errors)
        normalized = self._normalize(value, field.shape, at)
        if len(self.errors) == before:
            try:
                return msgspec.convert(normalized, field.annotation, dec_hook=_decode)
            except msgspec.ValidationError:
                shape = unwrapped(field.shape)
                if isinstance(shape, types.DictType) and isinstance(value, dict):
                    for key in _wrong_entries(normalized, field.annotation, shape):
                        self._add_error(value[key], shape.value_type, (*at, key))
                if len(self.errors) == before:
                    self._add_error(value, shape, at)
        self.unusable.add(str(at[0]))
        return None

    def _normalize(self, value: Any, shape: types.Type, at: Keys) -> Any:
        """Normalize a value, and report errors in nested values at their own lines."""
        shape = unwrapped(shape)
        match value, shape:
            case float(), _ if not math.isfinite(value):
                self._add_error(value, shape, at)
            case _, types.CustomType() if shape.cls is Pin:
                return parse_pin(value) or self._add_error(value, shape, at)
            case str(), types.IntType() if re.fullmatch(r"(?i)\s*0x[0-9a-f]+\s*", value):
                return int(value, 16)
            case str(), types.LiteralType() if value not in shape.values:
                spellings = (value.lower(), value.upper())
                return next((each for each in spellings if each in shape.values), value)
            case dict(), types.StructType():
                return self.fill(shape.cls, value, at)
            case dict(), _:
                inner = getattr(shape, "value_type", types.AnyType())
                return {
                    key: self._normalize(each, inner, (*at, key)) for key, each in value.items()
                }
            case list(), _:
                items = enumerate(zip(value, _item_shapes(shape), strict=False))
                return [
                    self._normalize(each, inner, (*at, index)) for index, (each, inner) in items
                ]
        return value

    def _add_error(self, value: object, shape: types.Type, at: Keys) -> Any:
        wanted = describe_type(shape)
        if isinstance(value, str) and re.fullmatch(r"[\d.]+|true|false", value):
            wanted += ", without quotes"
        text = f"{self._owner}'s {_key_path(at)} cannot be {quote(value)}. Give {wanted}."
        self.errors.append((at, f"{text} {self._hints.get(str(at[0]), '')}".rstrip()))


def _wrong_entries(table: dict[str, Any], annotation: Any, shape: types.DictType) -> Iterator[str]:
    """Each entry is tried alone, which tells nothing if the table needs more, or certain keys."""
    if (shape.min_length or 0) > 1 or shape.key_type != types.StrType():
        return
    for key, value in table.items():
        try:
            msgspec.convert({key: value}, annotation, dec_hook=_decode)
        except msgspec.ValidationError:
            yield key


@cache
def _fields(cls: type) -> dict[str, _Field]:
    return {
        each.encode_name: _Field(each.name, each.type, types.type_info(each.type), each.required)
        for each in msgspec.structs.fields(cls)
    }


def parse_pin(value: object) -> Pin | None:
    if type(value) not in (int, str):
        return None
    text = str(value).strip()
    if found := re.fullmatch(r"(?i)(?:(?:GPIO|BCM)[ _-]?)?([0-9]{1,9})", text):
        return Pin("", f"GPIO{int(found[1])}")
    if found := re.fullmatch(r"([\w-]+) *\. *(\w+)", text):
        return Pin(found[1], found[2].upper())
    return None


def _decode(cls: type, value: object) -> object:
    """msgspec itself refuses what is still not of the class."""
    if cls is Color:
        return Color(value)
    return (parse_pin(value) or value) if cls is Pin else value


def _item_shapes(shape: types.Type) -> Iterable[types.Type]:
    rest = repeat(getattr(shape, "item_type", types.AnyType()))
    return chain(getattr(shape, "item_types", ()), rest)


def _key_path(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)[1:]
