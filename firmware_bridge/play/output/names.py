"""The players' own names, which take the place of "Player N" and "PN" in what people are shown.

Games, stored moves and captures know only the seats. A seat with no name has "".
"""

import re
from collections.abc import Callable, Sequence

from tablewire.drivers.core import font
from tablewire.drivers.core.framebuffer import COLUMNS
from tablewire.errors import InputError
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.games.core import Text, player

MAX_NAME_LENGTH = 12
_NARROW_COLUMNS = COLUMNS - 6  # beside a picture or a page number
# One seat, or a team as in "P1+3", or winners as they are spoken.
_SEATS = re.compile(
    r"\b(?:Player |P)[0-9]{1,3}(?:(?:\+[0-9]{1,3})+|(?: and [0-9]{1,3})+(?= win))?\b"
)


def checked_names(typed: Sequence[str]) -> tuple[str, ...]:
    """The names with their spaces tidied. Raises InputError for one that cannot be used."""
    names = tuple(" ".join(each.split()) for each in typed)
    for at, name in enumerate(names):
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"A name has at most {MAX_NAME_LENGTH} characters. Shorten it.")
        if not name.isprintable():
            raise InputError("A name cannot hold invisible characters. Type it again.")
        if _SEATS.search(name):
            raise InputError(f"'{name}' reads as a seat's number. Choose another name.")
        if name and name.casefold() in map(str.casefold, names[:at]):
            raise InputError(f"Two players cannot both be '{name}'. Choose another name.")
    return names


def name_of(seat: int, names: Sequence[str]) -> str:
    return (names[seat] if 0 <= seat < len(names) else "") or player(seat)


def named(text: str, names: Sequence[str]) -> str:
    def replace(found: re.Match[str]) -> str:
        seats = [int(number) - 1 for number in re.findall("[0-9]+", found[0])]
        shown = [name_of(seat, names) for seat in seats]
        return found[0] if shown == [*map(player, seats)] else " and ".join(shown)

    return _SEATS.sub(replace, text) if any(names) else text


def named_where_it_fits(text: str, names: Sequence[str]) -> str:
    """For the toy's screen: the font must have the names' letters, and no row may be added."""
    new = named(text, ["" if font.PLACEHOLDER in font.plain(each) else each for each in names])
    widths = COLUMNS, _NARROW_COLUMNS
    fits = all(len(font.wrap(new, each)) <= len(font.wrap(text, each)) for each in widths)
    return new if fits else text


def named_scene(
    scene: Scene, names: Sequence[str], rename: Callable[[str, Sequence[str]], str] = named
) -> Scene:
    if not any(names):
        return scene
    prompt = scene.prompt and scene.prompt._replace(
        text=rename(scene.prompt.text, names),
        labels=tuple(rename(each, names) for each in scene.prompt.labels or scene.prompt.choices),
    )
    panels = tuple(
        each._replace(text=rename(each.text, names)) if isinstance(each, Text) else each
        for each in scene.panels
    )
    title, news = rename(scene.title, names), rename(scene.news, names)
    return scene._replace(title=title, news=news, prompt=prompt, panels=panels)
