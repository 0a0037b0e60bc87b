"""Parts' commands as forms on the bench page, and the calls that the filled forms make."""

import ast
import inspect
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import msgspec

from tablewire.drivers.core.color import Color
from tablewire.drivers.core.commands import signatures_of
from tablewire.drivers.core.diagnostics.wording import describe_type
from tablewire.drivers.core.toy import Toy
from tablewire.errors import TablewireError
from tablewire.firmware_bridge.ui.web.feed import Message


def command_forms(toy: Toy) -> dict[str, list[Message]]:
    """By part, for the parts that have commands."""
    return {
        part: [
            {
                "name": name,
                "about": (getattr(toy.part(part), name).__doc__ or "").partition("\n")[0],
                "fields": [
                    _field(each, hints.get(each.name, Any))
                    for each in signature.parameters.values()
                    if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
                ],
            }
            for name, (signature, hints) in signatures.items()
            if not any(_needs_code(it, hints.get(it.name)) for it in signature.parameters.values())
        ]
        for part in toy.unit.parts
        if (signatures := signatures_of(toy.part(part)))
    }


def _needs_code(parameter: inspect.Parameter, annotation: Any) -> bool:
    """Whether it must be given an object that nobody can type, such as a picture."""
    if parameter.default is not parameter.empty or annotation in (None, Color):
        return False
    try:
        return isinstance(msgspec.inspect.type_info(annotation), msgspec.inspect.CustomType)
    except TypeError:
        return True


def _field(parameter: inspect.Parameter, annotation: Any) -> Message:
    required = parameter.default is parameter.empty
    choices = get_args(annotation) if get_origin(annotation) is Literal else ()
    hint = str(parameter.default)
    if required:
        hint = describe_type(msgspec.inspect.type_info(annotation)).replace(" in quotes", "")
    return {
        "name": parameter.name,
        "required": required,
        "hint": hint,
        "choices": [str(each) for each in ((True, False) if annotation is bool else choices)],
    }


def try_command(toy: Toy, part: str, name: str, texts: Mapping[str, object]) -> Message:
    """Call it on the sensing loop. An empty field leaves its argument out."""
    try:
        commands = toy.part(part)
        if name.startswith("_"):
            raise TablewireError(f"{part} has no command '{name}'.")
        call, hints = getattr(commands, name), signatures_of(commands)[name][1]
        given = {key: _value(str(text), hints.get(key, Any)) for key, text in texts.items() if text}
        result = call(**given)
    except Exception as error:  # a plug-in's mistake must not stop the sensing
        text = str(error) if isinstance(error, TablewireError) else f"{part}.{name}: {error!r}"
        return {"type": "answer", "text": text, "failed": True}
    text = f"{part}.{name}({', '.join(f'{key}={value!r}' for key, value in given.items())})"
    text += "" if result is None else f" gave {result!r}"
    return {"type": "answer", "text": text, "failed": False}


def _value(text: str, annotation: Any) -> Any:
    """Where only text will do it stays as typed, and otherwise it may be a Python literal."""
    info = msgspec.inspect.type_info(annotation)
    options = getattr(info, "types", (info,))
    if not all(
        isinstance(it, msgspec.inspect.StrType | msgspec.inspect.NoneType) for it in options
    ):
        with suppress(ValueError, SyntaxError):
            return ast.literal_eval(text.strip())
    return text
