"""Finds what would stop a program under the service, without running it."""

import ast
import importlib.util
import re
from collections.abc import Iterator
from pathlib import Path

from tablewire.errors import InputError
from tablewire.firmware_bridge.play.loading.program_files import imported_names
from tablewire.firmware_bridge.play.loading.toy_folder import defines_game, programs_in
from tablewire.firmware_bridge.tools.install.user_files import is_shared_folder
from tablewire.firmware_bridge.util.text import printable

_MAX_SHEBANG_BYTES = 256


def find_program(given: Path) -> Path:
    """The Python file that --program names, or the one program in a folder."""
    path = given.expanduser().absolute()
    if path.is_dir():
        found = programs_in(path)
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(each.name for each in found)
            raise InputError(f"{path} has several programs: {names}. Give --program one of them.")
        raise InputError(
            f"No Python file in {path} is plainly its program. Give --program the file that "
            "starts it, or use --game if the folder holds a game."
        )
    if path.suffix != ".py" and path.is_file():
        with path.open("rb") as file:
            if not re.match(rb"#!.*python", file.readline(_MAX_SHEBANG_BYTES)):
                hint = " A unit file goes with --unit." * (path.suffix == ".toml")
                raise InputError(
                    f"{path} is not a Python program. Give --program a .py file, or one that "
                    f"begins with `#!/usr/bin/env python3`.{hint}"
                )
    return path


def check_program(path: Path) -> list[str]:
    """Raise if it cannot start at all. Return warnings."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give --program a Python file.")
    try:
        tree = ast.parse(source := path.read_bytes(), path)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid Python: {error}. Fix it first.") from error
    if defines_game(path) and b"open_toy" not in source and b"__main__" not in source:
        raise InputError(f"{path} is a game, not a program. Install it with --game.")
    return list(_warnings(path, tree))


def _warnings(path: Path, tree: ast.Module) -> Iterator[str]:
    if is_shared_folder(path.parent):
        yield (
            f"Of {path.parent}, only the files that the program imports or names are copied. "
            "Give it a folder of its own to have everything there copied."
        )
    needed = {name for node in tree.body for name in imported_names(node)}
    if "gpiozero" in needed:
        needed.add("lgpio")  # its other pin libraries need devices that the sandbox closes
    local = {each.name.removesuffix(".py") for each in path.parent.iterdir()}
    missing = [name for name in sorted(needed - local - {"__main__"}) if not _is_installed(name)]
    if missing:
        yield (
            f"{path.name} needs {', '.join(missing)}, which this Python lacks. Run "
            "`sudo systemd/install`, which adds lgpio, RPi.GPIO, spidev and the packages "
            "listed in /etc/tablewire/requirements.txt."
        )
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and str(node.value).startswith("/home/"):
            yield (
                f"{path.name}, line {node.lineno}: the service cannot see "
                f"{printable(str(node.value))}. Put it beside the program, and use a relative path."
            )


def _is_installed(name: str) -> bool:
    return importlib.util.find_spec(name) is not None
