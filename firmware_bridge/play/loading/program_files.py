"""Tells a program from a game by its syntax tree, since loading a program would run it."""

import ast
import shlex
import sys
from pathlib import Path

from tablewire.errors import InputError
from tablewire.firmware_bridge.config.sources import unit_files_in

_HARDWARE_LIBRARIES = {
    *("gpiozero", "RPi", "lgpio", "pigpio", "gpiod", "smbus", "smbus2", "spidev"),
    *("board", "busio", "digitalio", "neopixel", "rpi_ws281x"),
}
# With any of these, a file can set a name that is not in its syntax tree.
_DYNAMIC = {"globals", "locals", "vars", "exec", "eval", "setattr", "__getattr__", "__dict__"}


def refuse_program(path: Path) -> None:
    """Raise if a file cannot define GAME, and loading it could drive pins or never end."""
    tree = _parse(path)
    if _may_define_game(tree, path.parent):
        return
    if _uses_hardware(tree):
        raise program_error(path)
    if any(isinstance(node, ast.While) for node in ast.walk(tree)):
        raise InputError(
            f"{path} names no game: end it with `GAME = YourClass`. "
            f"If it is a program, use {_commands(path)}."
        )


def uses_hardware(path: Path) -> bool:
    """Whether the file imports a hardware library or calls `open_toy`."""
    return _uses_hardware(_parse(path))


def program_error(path: Path) -> InputError:
    return InputError(f"{path} is a program, not a game. Use {_commands(path)}.")


def imported_names(node: ast.AST) -> list[str]:
    """The top-level modules of an import statement."""
    if isinstance(node, ast.Import):
        return [each.name.partition(".")[0] for each in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module.partition(".")[0]]
    return []


def _commands(path: Path) -> str:
    unit = str(path.parent) if unit_files_in(path.parent) else "UNIT"
    run = shlex.join(["tablewire", "run", str(path), "--unit", unit, "--sim"])
    install = shlex.join(["tablewire", "install", "--program", str(path), "--unit", unit])
    return f"`{run}`, or `sudo {install}` to start it at boot"


def _parse(path: Path) -> ast.Module:
    """Empty if the file cannot be read or parsed, which whatever loads it reports."""
    try:
        return ast.parse(path.read_bytes(), path)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return ast.Module([], [])


def _words(tree: ast.Module) -> set[str]:
    """Every name, attribute and whole string in the code."""
    fields = (value for node in ast.walk(tree) for _, value in ast.iter_fields(node))
    return {value for value in fields if isinstance(value, str)}


def _uses_hardware(tree: ast.Module) -> bool:
    imported = {name for node in ast.walk(tree) for name in imported_names(node)}
    return bool(imported & _HARDWARE_LIBRARIES) or "open_toy" in _words(tree)


def _may_define_game(tree: ast.Module, folder: Path) -> bool:
    if _words(tree) & {"GAME", *_DYNAMIC}:
        return True
    without_game = {"tablewire", *_HARDWARE_LIBRARIES, *sys.stdlib_module_names}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            top = "".join(imported_names(node))
            known = node.module in without_game or top in _HARDWARE_LIBRARIES
            if node.level or not known or (folder / f"{top}.py").is_file():
                return True
    return False
