"""A scene and a log in plain words. Text is only ever appended, so none of it is read as markup."""

import textwrap
from collections.abc import Sequence

from rich.text import Text

from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.output.printers import panel_text
from tablewire.firmware_bridge.ui.terminal.mirror import LogLine
from tablewire.firmware_bridge.util.text import plain
from tablewire.games.core import view

ACCENT, WARNING, QUIET = "#ffd75f", "#ff875f", "#8a94a6"


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def scene_text(scene: Scene, width: int) -> Text:
    """The title, the news, the game's own text and cards, and under them the prompt."""
    panels = (each for each in scene.panels if isinstance(each, view.Text | view.Hand))
    texts = [scene.news, *map(panel_text, panels)]
    text = Text.assemble((one_line(scene.title), f"bold {ACCENT}"), "  ", one_line(" ".join(texts)))
    text.append("\n")
    if prompt := scene.prompt:
        question = f"{one_line(prompt.text)}  ".lstrip()
        text.append(question, "bold")
        labels = [f" {one_line(label)} " for label in prompt.labels or prompt.choices]
        if labels:
            text.append(_choices(labels, scene.selected, max(width - len(question), width // 2)))
    return text


def log_text(log: Sequence[LogLine], width: int, height: int) -> Text:
    """The newest lines that fit. A warning wraps, since its fix comes last."""
    lines = [
        Text(line, WARNING if each.warning else QUIET)
        for each in log
        for line in textwrap.wrap(one_line(each.text), max(width, 1))[: max(height, 1)]
    ]
    return Text("\n").join(lines[-max(height, 1) :])


def _choices(labels: Sequence[str], selected: int, width: int) -> Text:
    """The page of choices that holds the selected one."""
    first = end = used = 0
    for end, label in enumerate(labels, 1):
        used += len(label)
        if used > width - 2 and end - 1 > first:
            if end - 1 > selected:
                end -= 1
                break
            first, used = end - 1, len(label)
    text = Text("…" if first else "")
    for index in range(first, end):
        text.append(labels[index], f"bold #10141c on {ACCENT}" if index == selected else None)
    return text.append("…" if end < len(labels) else "")
