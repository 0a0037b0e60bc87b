"""Builds the scene of a match for the shared screen."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from tablewire.drivers.core.framebuffer import COLUMNS
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.input.roles import KNOB, LOOK, STEPS
from tablewire.firmware_bridge.play.output.notifications import headline
from tablewire.firmware_bridge.play.output.signs import illustrated
from tablewire.firmware_bridge.play.turn_clock import GET_READY
from tablewire.games.core import Chance, Prompt, Result, player

if TYPE_CHECKING:
    from tablewire.drivers.core.unit import Unit
    from tablewire.firmware_bridge.play.controller import MatchController
    from tablewire.games.core.turns import Acting
    from tablewire.games.core.view import Panel

_MUTED = "◀✗"  # a crossed-out loudspeaker
_TIME_LEFT = re.compile(rf" \d+:\d\d(?= ?(?:{_MUTED})?$)")
_USE_THE_KNOB = re.compile(r"(,? or use| Use) the knob( for it)?\.")


def match_scene(controller: MatchController, panels: tuple[Panel, ...], selected: int) -> Scene:
    title, prompt = _title_and_prompt(controller)
    if controller.clock.hides_turn:
        return Scene(title, prompt=Prompt(GET_READY))
    if time_left := controller.clock.time_left():
        title = f"{title} {time_left}"
    scene = Scene(title, *controller.notifications.latest, panels, prompt, selected)
    return illustrated(scene, controller.notifications.signs, controller.match.game.seats)


def as_shown(controller: MatchController, scene: Scene, page: int) -> Scene:
    """A match's scene or a menu's, with this toy's marks and in words that fit its controls."""
    return scene._replace(
        title=marked(scene.title, controller.toy.muted),
        news=_for_unit(scene.news, controller.toy.unit),
        page=page,
        warning=bool(controller.notifications.faults) or not controller.record.saving,
    )


def marked(title: str, muted: bool) -> str:
    """The mark goes without its space where that keeps the title on one row."""
    gap = "" if len(title + _MUTED) == COLUMNS else " "
    return title + gap + _MUTED if muted else title


def unmarked(title: str) -> str:
    return _TIME_LEFT.sub("", title).removesuffix(_MUTED).rstrip()


def without_time(scene: Scene) -> Scene:
    return scene._replace(title=_TIME_LEFT.sub("", scene.title))


def sensed_text(controller: MatchController, turn: Acting) -> str:
    """What to show for a turn that has nothing to choose."""
    return "This unit cannot sense the move." if controller.cannot_sense(turn) else turn.text


def _title_and_prompt(controller: MatchController) -> tuple[str, Prompt | None]:
    match, entry = controller.match, controller.entry
    turn = match.turn
    if isinstance(turn, Result):
        title = headline(turn.outcome, turn.winners)
        if controller.controls.restart.awaited:
            return title, Prompt("Go again to restart.")
        return title, Prompt("", ("menu",), ("What next?",)) if controller.stay else None
    if not entry and (people := controller.turns(of_people=True)):
        seat = people[0].seat if len(people) == 1 else None
        title = match.game.title if seat is None else player(seat)
        alone = sum(map(controller.is_person, range(match.game.seats))) == 1
        texts = (sensed_text(controller, each) for each in people if alone or not each.private)
        return title, Prompt(" ".join(dict.fromkeys(texts)) or "Make your move.")
    if not entry:
        seat = turn.seat if isinstance(turn, Chance) else match.asks[0].seat
        title = match.game.title if seat is None else f"{player(seat)} (bot)"
        return title, Prompt("Wait for the bot.")
    seat = entry.turn and entry.turn.seat
    title = match.game.title if seat is None else player(seat)
    if controller.controls.needs_look:
        how = "Hold LOOK" if controller.toy.unit.playing(LOOK) else "Push"
        return title, Prompt(f"Pass to {title}. {how} to see.")
    return title, entry.prompt


def _for_unit(text: str, unit: Unit) -> str:
    """Bindings send players to the knob when a sensor fails, and a toy may have none."""
    if unit.playing(KNOB):
        return text
    if any(map(unit.playing, STEPS)):
        return _USE_THE_KNOB.sub(r"\1 the buttons\2.", text)
    return _USE_THE_KNOB.sub(lambda found: "." * ("or" in found[1]), text)
