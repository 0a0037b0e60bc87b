"""The roles of the controls, and the roles that a unit lacks or a binding misspells."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from tablewire.firmware_bridge.util.plugins import closest

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

KNOB, SELECT, MENU, LOOK, SCREEN = "knob", "select", "menu", "look", "screen"
PREVIOUS, NEXT = "previous", "next"
STEPS = {PREVIOUS: -1, NEXT: 1}
CONTROLS = frozenset((KNOB, SELECT, MENU, LOOK, *STEPS))
_MIN_SIMILARITY = 0.75  # two letters swapped in a word of four
_NUMBER = re.compile(r"\d+")


class MissingRoles(NamedTuple):
    """Roles that are missing from a set which works only as a whole."""

    text: str
    of_gestures: bool  # False for the roles of the controls
    partly: bool  # whether the unit has others of the set


def missing_roles(controller: MatchController) -> list[MissingRoles]:
    present = {part.role for part in controller.toy.unit.parts.values()}
    mover = NEXT if KNOB not in present and present & {NEXT, PREVIOUS} else KNOB
    sets: list[Collection[str]] = [(mover, SELECT), *(each.roles() for each in controller.bindings)]
    spare = present.difference(*sets)
    return [
        MissingRoles(_message(missing, spare), index > 0, bool(present.intersection(roles)))
        for index, roles in enumerate(sets)
        if (missing := [role for role in roles if role not in present])
    ]


def unsensed_text(title: str) -> str:
    return (
        f"{title} has moves that only a sensor can make, and nothing on this unit senses them. "
        "Add the parts that its binding needs, or give the game a BINDING that `takes` the turn."
    )


def near_miss(role: str, present: Collection[str]) -> list[str]:
    """The role of which this one may be a typo, if any. lamp2 is not a typo for lamp1."""
    others = [
        each
        for each in present
        if abs(len(each) - len(role)) <= 1 and _NUMBER.sub("0", each) != _NUMBER.sub("0", role)
    ]
    return closest(role, others, _MIN_SIMILARITY) if others else []


def _message(missing: list[str], spare: Collection[str]) -> str:
    if close := closest(missing[0], spare, _MIN_SIMILARITY):
        hint = f"Is '{close[0]}' misspelt?"
    else:
        hint = f'Add [parts.{missing[0]}] to the unit file, or give a part role = "{missing[0]}".'
    return f"No part has the role {', '.join(missing)}. {hint}"
