"""How to set up and play a game on one toy, in short paragraphs."""

import inspect
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

from tablewire.drivers.core.unit import Unit
from tablewire.games.core import Game

_TEXTS = Path(__file__).with_name("how_to_play.toml")
_ONLY_IF = re.compile(r"\[(no )?(\w+)\] ")


def how_to_play(game: Game[Any], unit: Unit, web: bool = False) -> list[str]:
    """The game's own words, or ours for a built-in one, or its docstring; then the controls."""
    rules = type(game)
    if rules.how_to_play or not (pages := _built_in(game, unit, web)):
        text = rules.how_to_play or rules.__doc__ or sys.modules[rules.__module__].__doc__
        pages = inspect.cleandoc(text or f"{rules.title} came with no instructions.").split("\n\n")
    return [*pages, _controls(unit)]


def _built_in(game: Game[Any], unit: Unit, web: bool) -> list[str]:
    """A game under another name, such as Vector, has the pages of the one that it is made from."""
    if not type(game).__module__.startswith("tablewire.games."):
        return []
    texts = tomllib.loads(_TEXTS.read_text(encoding="utf-8"))
    names = (getattr(each, "id", "") for each in type(game).__mro__)
    peek = "Look at your phone" if web else "Hold LOOK" if unit.playing("look") else "Push"
    pages = []
    for page in next((texts[name] for name in names if name in texts), []):
        if all(
            bool(negated) != (web if role == "web" else bool(unit.playing(role)))
            for negated, role in _ONLY_IF.findall(page)
        ):
            pages.append(_ONLY_IF.sub("", page).format(peek=peek, **game.values))
    return pages


def _controls(unit: Unit) -> str:
    move = "Turn the knob" if unit.playing("knob") else "Use the buttons"
    menu = "MENU" if unit.playing("menu") else "A long push"
    look = " LOOK turns pages." if unit.playing("look") else ""
    return f"{move} to choose, then push. {menu} goes back, and has Undo.{look}"
