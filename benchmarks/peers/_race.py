"""Runs each side in a process of its own, and sets their figures side by side."""

import functools
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

PROGRAMS = Path(__file__).with_name("programs")
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
CACHE = platformdirs.user_cache_path("tablewire")

Figures = dict[str, float]


class Wrong(Exception):
    """A side did not do the work, so its time means nothing."""


class Row(NamedTuple):
    """A target bounds our figure over the peer's. A row without one is only for scale."""

    work: str
    ours: float
    peer: str
    theirs: float
    form: str  # such as "{:.1f} MB"
    at_most: float | None = None
    at_least: float | None = None
    under: float | None = None  # bounds our figure itself

    def cells(self) -> tuple[str, ...]:
        ratio = self.ours / self.theirs if self.theirs else float("nan")
        target, verdict = "", ""
        if self.at_most is not None:
            target, verdict = f"at most {self.at_most:g}", _verdict(ratio <= self.at_most)
        elif self.at_least is not None:
            target, verdict = f"at least {self.at_least:g}", _verdict(ratio >= self.at_least)
        elif self.under is not None:
            target = f"under {self.form.format(self.under)}"
            verdict = _verdict(self.ours < self.under)
        ours, theirs = self.form.format(self.ours), self.form.format(self.theirs)
        return (
            self.work,
            ours,
            self.peer,
            theirs,
            f"{ratio:.2f}" * bool(self.theirs),
            target,
            verdict,
        )


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def interleaved(rounds: int, *sides: Callable[[], Figures]) -> list[Figures]:
    """Each side's medians. They take turns, since a shared machine's speed drifts."""
    runs = [[side() for side in sides] for _ in range(rounds)]
    return [
        {name: statistics.median(figures[name] for figures in own) for name in own[0]}
        for own in zip(*runs, strict=True)
    ]


def ours(program: str, *words: object) -> Any:
    """Run a file of `programs/`, and give the JSON on its last line."""
    return _run(sys.executable, program, words)


def theirs(program: str, *words: object) -> Any:
    return _run(peers_python(), program, words)


@functools.cache
def peers_python() -> Path:
    """The peers have an environment of their own, in the user's cache."""
    folder = CACHE / "peers"
    python, installed = folder / "bin/python", folder / REQUIREMENTS.name
    if not installed.exists() or installed.read_text() != REQUIREMENTS.read_text():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        pip = [python, "-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS]
        if subprocess.call(pip, stdout=sys.stderr):
            sys.exit(
                f"pip could not install {REQUIREMENTS}. Fix what it says above, and try again."
            )
        installed.write_text(REQUIREMENTS.read_text())
    return python


def _run(python: str | Path, program: str, words: tuple[object, ...]) -> Any:
    command = [python, PROGRAMS / program, *map(str, words)]
    # Every side keeps its bytecode, as an installed program does.
    env = os.environ | {"PYTHONPYCACHEPREFIX": f"{CACHE}/bytecode", "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=env
    )
    if done.returncode:
        raise Wrong(f"{program} ended with {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])
