"""What a script was seen to use, and the unit file that says so."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
import tomlkit

MAX_NAME_LENGTH = 28  # which leaves room for a number
_SLOW_BUS = "[bus]\nspeed_khz = 100  # the most that an LCD's backpack is rated for\n"


@dataclass(eq=False)
class Finding:
    """A part. With no `kind`, it is something that a unit file cannot describe."""

    kind: str
    keys: dict[str, Any] = field(default_factory=dict)
    guesses: list[str] = field(default_factory=list)
    seen: str = ""
    line: str = ""  # as "game.py, line 7"
    name: str = ""
    gpios: list[int] = field(default_factory=list)  # those that its library set up

    def guess(self, text: str) -> Finding:
        self.guesses.append(text)
        return self

    def values(self) -> Iterator[Any]:
        for value in self.keys.values():
            yield from value if isinstance(value, list) else [value]

    def pins(self) -> list[str]:
        """Its pins on the Pi and on other parts, and its address."""
        on_pi = (each for each in self.values() if isinstance(each, str) and each[:4] == "GPIO")
        hosted = (each for each in self.values() if isinstance(each, HostPin))
        address = [f"0x{self.keys['address']:02X}"] if "address" in self.keys else []
        return [*on_pi, *map(str, hosted), *address]


class HostPin(NamedTuple):
    host: Finding
    label: str

    def __str__(self) -> str:
        return f"{self.host.name}.{self.label}"


class Draft(msgspec.Struct):
    """What the process that ran the script hands back."""

    tables: str = ""  # the file's text, after its heading
    parts: list[str] = []
    guesses: list[dict[str, str]] = []
    unknown: list[dict[str, str]] = []
    ending: str = ""  # why the script may have more hardware than was seen
    crashed: bool = False


def draft_of(findings: Iterable[Finding]) -> Draft:
    """This gives the findings their final names."""
    draft, blocks = Draft(), []
    owners: dict[str, str] = {}
    for each in sorted(findings, key=lambda each: not each.kind):
        each.name = _unique(each, draft.parts)
        shared = [pin for pin in each.pins() if pin in owners]
        lacks_host = any(isinstance(pin, HostPin) and not pin.host.kind for pin in each.values())
        if each.kind and not shared and not lacks_host:
            owners.update(dict.fromkeys(each.pins(), each.name))
            draft.parts.append(each.name)
            draft.guesses += [
                {"part": each.name, "at": each.line, "seen": each.seen, "text": text}
                for text in each.guesses
            ]
            notes = [f"{each.line}: {each.seen}", *(f"GUESS: {text}" for text in each.guesses)]
            blocks.append(comment(*notes) + table_of(each))
            if each.kind == "hd44780" and "address" in each.keys and _SLOW_BUS not in blocks:
                blocks.insert(0, _SLOW_BUS)
            continue
        why = " ".join(each.guesses) or "No kind of part matches it."
        if shared and each.kind:
            why = f"{owners[shared[0]]} already has {shared[0]}, which only one part can have."
        elif lacks_host:
            why = "The chip that it is on was left out."
        each.kind = ""
        draft.unknown.append({"at": each.line, "seen": each.seen, "text": why})
        blocks.append(comment(f"{each.line}: {each.seen}", f"LEFT OUT: {why}"))
    draft.tables = "\n".join(blocks)
    return draft


def table_of(finding: Finding) -> str:
    lines = [
        f"[parts.{tomlkit.key(finding.name or 'chip').as_string()}]",
        f'kind = "{finding.kind}"',
    ]
    for key, value in finding.keys.items():
        if key == "address":
            lines.append(f"address = 0x{value:02X}")
        elif value is not None:
            plain = str(value) if isinstance(value, HostPin) else value
            lines.append(f"{key} = {tomlkit.item(plain).as_string()}")
    return "\n".join(lines) + "\n"


def comment(*paragraphs: str) -> str:
    printable = ("".join(c if c.isprintable() else " " for c in each) for each in paragraphs)
    return "".join(f"# {line}\n" for each in printable for line in textwrap.wrap(each, 98))


def _unique(finding: Finding, taken: list[str]) -> str:
    name = re.sub(r"\W+", "_", finding.name.lower())[:MAX_NAME_LENGTH].strip("_")
    if not name:
        pin = re.split(r"[.]|GPIO", finding.pins()[0])[-1] if "pin" in finding.keys else ""
        name = re.sub(r"\W", "_", f"{finding.kind}_{pin}".lower()).strip("_")
    names = (name, *(f"{name}_{n}" for n in range(2, len(taken) + 4)))
    return next(each for each in names if each not in taken and each != "bus")
