"""Puts the players' names into the pages' messages, and takes a name from a seat's page."""

from collections.abc import Sequence
from typing import Any

from tablewire.errors import InputError
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.output.names import checked_names, named
from tablewire.firmware_bridge.ui.web.feed import Message
from tablewire.firmware_bridge.ui.web.seat_prompts import Refused

# A page sends these back, or looks them up, or they are a player's own words.
_VERBATIM = {"choice", "choices", "codes", "cue", "key", "path", "signs", "ticket", "wrote"}


def with_names(scene: Message, names: Sequence[str]) -> Message:
    if not any(names):
        return scene
    prompt = scene.get("prompt")
    if isinstance(prompt, dict) and not prompt["labels"]:
        labels = tuple(named(each, names) for each in prompt["choices"])
        if labels != tuple(prompt["choices"]):
            scene = scene | {"prompt": prompt | {"labels": labels}}
    return {**_renamed(scene, names), "names": list(names)}


def _renamed(value: Any, names: Sequence[str]) -> Any:
    if isinstance(value, str):
        return named(value, names)
    if isinstance(value, dict):
        return {
            key: each if key in _VERBATIM else _renamed(each, names) for key, each in value.items()
        }
    return [_renamed(each, names) for each in value] if isinstance(value, list | tuple) else value


def set_name(controller: MatchController, seat: int, typed: object) -> None:
    record = controller.record
    if not isinstance(typed, str) or seat >= record.game.seats:
        raise Refused("That name cannot be set.")
    names = [*record.names, *[""] * (record.game.seats - len(record.names))]
    names[seat] = typed
    try:
        controller.set_players(checked_names(names), record.taken)
    except InputError as error:
        raise Refused(str(error)) from None
