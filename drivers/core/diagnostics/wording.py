"""The words in which an error shows a wrong value, and says what to give in its place."""

from msgspec import inspect as types

from tablewire.drivers.core.color import COLOR_FORMS, Color
from tablewire.drivers.core.part import Pin

_PIN_FORMS = 'a pin, by BCM number as in "GPIO17" or on another part as in "near.GPA0"'


def quote(value: object) -> str:
    """A value roughly as it was typed, and short enough for a sentence."""
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else f"a list of {len(value)}"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = text if len(text) <= 40 else f"{text[:37]}..."
    return f'"{text}"' if isinstance(value, str) else text


def unwrapped(shape: types.Type) -> types.Type:
    """A type without its metadata and without None, which TOML cannot express."""
    if isinstance(shape, types.Metadata):
        return unwrapped(shape.type)
    if isinstance(shape, types.UnionType):
        choices = tuple(each for each in shape.types if not isinstance(each, types.NoneType))
        return unwrapped(choices[0]) if len(choices) == 1 else types.UnionType(choices)
    return shape


def describe_type(shape: types.Type) -> str:
    match shape := unwrapped(shape):
        case types.CustomType() if shape.cls is Pin:
            return _PIN_FORMS
        case types.CustomType() if shape.cls is Color:
            return COLOR_FORMS
        case types.IntType() | types.FloatType():
            noun = "a whole number" if isinstance(shape, types.IntType) else "a number"
            limits = {"from": shape.ge, "above": shape.gt, "up to": shape.le, "below": shape.lt}
            words = [f"{word} {limit:.10g}" for word, limit in limits.items() if limit is not None]
            return " ".join([noun, *words])
        case types.LiteralType():
            return " or ".join(map(quote, shape.values))
        case types.UnionType():
            choices = [describe_type(each) for each in shape.types]
            if "a number" in choices:
                choices = [each for each in choices if each != "a whole number"]
            return ", or ".join(choices)
        case types.BoolType():
            return "true or false"
        case types.StrType(max_length=int(limit)) if limit > 1:
            return f"text in quotes, of up to {limit} characters"
        case types.StrType():
            return "text in quotes"
        case types.TupleType():
            items = "; ".join(dict.fromkeys(map(describe_type, shape.item_types)))
            return f"a list of {len(shape.item_types)} ({items})"
        case types.CollectionType():
            limits = {"at least": shape.min_length, "at most": shape.max_length}
            words = [f"{word} {limit}" for word, limit in limits.items() if limit is not None]
            length = f" of {' and '.join(words)}" if words else ""
            return f"a list{length}, each {describe_type(shape.item_type)}"
        case types.StructType():
            return f"a table of {', '.join(each.encode_name for each in shape.fields)}"
        case types.DictType():
            return f"a table, each value {describe_type(shape.value_type)}"
    return "a value of the type that this kind of part asks for"
