"""Copies of a user's unit, game or program, since the service's sandbox hides every home folder."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from tablewire.errors import InputError
from tablewire.firmware_bridge.config.includes import names_file
from tablewire.firmware_bridge.config.sources import Source, Sources, is_reference, reference_units
from tablewire.firmware_bridge.play.loading.program_files import imported_names

MAX_PROGRAM_FILES = 2000
MAX_PROGRAM_BYTES = 64_000_000


class Copy(NamedTuple):
    """Its paths begin with a folder named for the contents, so a new copy never spoils the old."""

    main: Path
    files: dict[Path, bytes]


def copy_unit(name: str) -> Copy | None:
    """None for a reference unit."""
    own = [source for source in Sources(name).files if not is_reference(source.path)]
    if not own:
        return None
    files: dict[Path, bytes] = {}
    for source in own:
        _add_source(source, own, files)
    return _copy(_absolute(own[-1].path), files)


def copy_game(name: str) -> Copy | None:
    """None for a game that is known by its name."""
    return copy_file(name) if name.endswith(".py") else None


def copy_file(name: str) -> Copy:
    files: dict[Path, bytes] = {}
    _add_file(main := _absolute(Path(name)), files)
    return _copy(main, files)


def copy_program(name: str, root: Path) -> Copy:
    """The program and its folder, but never `root`, the image that it is being installed in."""
    main = _absolute(Path(name))
    files: dict[Path, bytes] = {}
    size = 0
    found = _used_by(main, root) if is_shared_folder(main.parent) else _walk(main.parent, root)
    for path in chain([main], found):
        if path in files:
            continue
        size += path.stat().st_size if path.exists() else 0
        if len(files) >= MAX_PROGRAM_FILES or size > MAX_PROGRAM_BYTES:
            raise InputError(
                f"{main.parent} holds more than {MAX_PROGRAM_FILES} files or "
                f"{MAX_PROGRAM_BYTES // 1_000_000} MB, and all of it would be installed. "
                "Move the program and what it needs into a folder of their own."
            )
        files[path] = path.read_bytes() if path.exists() else b""
    return _copy(main, files)


def is_shared_folder(folder: Path) -> bool:
    """A home folder and the like hold much that is private, and no part of the program."""
    folder = folder.resolve()
    return folder == Path.home().resolve() or folder.parent in (Path("/"), Path("/home"))


def _walk(top: Path, root: Path) -> Iterator[Path]:
    """An empty folder gets a placeholder. A link to a folder is followed once."""
    seen = {root}
    for at, folders, names in os.walk(top, followlinks=True):
        here = Path(at)
        if "pyvenv.cfg" in names or here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(each for each in folders if not each.startswith((".", "__pycache__")))
        files = [here / name for name in names if name[0] != "." and (here / name).is_file()]
        yield from files if files or folders else [here / ".keep"]


def _used_by(main: Path, root: Path) -> Iterator[Path]:
    """What the program imports or names in its folder, and so on for each Python file found."""
    found = [main]
    for path in found:
        yield path
        if path.suffix != ".py":
            continue
        with suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(path.read_bytes())):
                names = [name + end for name in imported_names(node) for end in ("", ".py")]
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    names.append(node.value)
                for named in (Path(os.path.normpath(main.parent / name)) for name in names):
                    if main.parent not in named.parents or named in found:
                        continue
                    if os.path.isfile(named):  # noqa: PTH113 - never raises
                        found.append(named)
                    elif os.path.isdir(named):  # noqa: PTH112
                        found += [each for each in _walk(named, root) if each not in found]


def _add_source(source: Source, own: list[Source], files: dict[Path, bytes]) -> None:
    """Every path in it becomes a relative one, which holds wherever the files are put."""
    here, document = _absolute(source.path), tomlkit.parse(source.text)
    included = {each.path.resolve(): _absolute(each.path) for each in own}
    for holder, key, is_include in _file_references(document):
        name = str(holder[key]).replace("\\", "/")
        if is_include:
            path = here.parent / os.path.expanduser(name)  # noqa: PTH111 - never raises
            found = included.get(path.resolve()) or included.get(Path(f"{path}.toml").resolve())
            if not found or name in reference_units():
                continue
        elif os.path.isfile(found := _absolute(here.parent / name)):  # noqa: PTH113 - never raises
            _add_file(found, files)
        else:
            continue
        holder[key] = os.path.relpath(found, here.parent)
    files[here] = tomlkit.dumps(document).encode()


def _file_references(document: Any) -> Iterator[tuple[Any, str | int, bool]]:
    """Where a unit file may name another file, and whether that is an include."""
    if isinstance(includes := document.get("include", []), list):
        yield from ((includes, index, True) for index in range(len(includes)))
    else:
        yield document, "include", True
    steps = document.get("qa", {}).get("steps", [])
    yield from ((steps, index, False) for index in range(len(steps)))
    if str((game := document.get("game", {})).get("id")).endswith(".py"):
        yield game, "id", False
    options = game.get("options", {})
    yield from ((options, key, False) for key in list(options) if names_file(options[key]))
    for part in document.get("parts", {}).values():
        if str(part.get("kind")).endswith(".py"):
            yield part, "kind", False
    recordings = document.get("sound", {}).get("recordings", {})
    yield from ((recordings, text, False) for text in list(recordings))
    for outcome in document.get("outcomes", {}).values():
        if "wav" in outcome:
            yield outcome, "wav", False


def _add_file(path: Path, files: dict[Path, bytes]) -> None:
    """With a Python file go the files that its strings name, as in BINDING = "buttons.py"."""
    if path in files:
        return
    files[path] = path.read_bytes()
    if path.suffix != ".py":
        return
    with suppress(SyntaxError):  # the factory's steps are not loaded until a unit is tested
        for node in ast.walk(ast.parse(files[path])):
            name = node.value if isinstance(node, ast.Constant) else None
            relative = isinstance(name, str) and not Path(name).is_absolute()
            if relative and os.path.isfile(named := path.parent / str(name)):  # noqa: PTH113
                _add_file(Path(os.path.normpath(named)), files)


def _absolute(path: Path) -> Path:
    """A link keeps its name, which may be the unit's."""
    return path.parent.resolve() / path.name


def _copy(main: Path, files: dict[Path, bytes]) -> Copy:
    top = os.path.commonpath([path.parent for path in files])
    placed = {path.relative_to(top): contents for path, contents in sorted(files.items())}
    folder = Path(hashlib.sha256(repr(placed).encode()).hexdigest()[:8])
    return Copy(folder / main.relative_to(top), {folder / key: placed[key] for key in placed})
