"""Loads games, kinds of part, bindings and commands, whether built in or plug-ins."""

import importlib
import importlib.util
import pkgutil
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tablewire.drivers.core.diagnostics.plugin_errors import (
    FILE_MODULE,
    describe,
    path_of_module,
    place_of as place_of,
    plugin_place,
    register_plugin,
)
from tablewire.drivers.core.diagnostics.suggestions import closest as closest, suggest as suggest
from tablewire.errors import InputError

_DIGIT_PREFIX = "ic_"  # a module's name cannot begin with a digit


class MissingPlugin(InputError):
    """A plug-in's file does not exist."""


class PluginRegistry(NamedTuple):
    """Finds modules by name: in a package of ours, by entry point, or as a `.py` file."""

    noun: str
    package: str
    group: str
    folders: bool = False  # whether the built-in ones may be packages

    def names(self) -> list[str]:
        return sorted({*self._built_in(), *self._entry_points()})

    def is_built_in(self, name: str) -> bool:
        module = module_name(name)
        if not module.isidentifier() or module.startswith("_") or _plugin_name(module) != name:
            return False
        spec = importlib.util.find_spec(f"{self.package}.{module}")
        return bool(spec and spec.origin and (self.folders or not spec.submodule_search_locations))

    def find(self, name: str) -> ModuleType | None:
        if name.endswith(".py"):
            return self._run_file(Path(name))
        if self.is_built_in(name):
            return self._import_built_in(name)
        if entry := self._entry_points().get(name):
            register_plugin(entry.module)
            try:
                return importlib.import_module(entry.module)
            except (Exception, SystemExit) as error:
                place = plugin_place(error) or entry.module
                raise InputError(
                    f"The {self.noun} {name} does not load: {place}: {describe(error)}. "
                    "Fix or uninstall its package."
                ) from error
        return None

    def load(self, name: str, attribute: str) -> Any:
        module = self.find(name)
        if module is None:
            raise InputError(f"There is no {self.noun} '{name}'. {suggest(name, self.names())}")
        if not hasattr(module, attribute):
            raise InputError(f"{name} names no {self.noun}: end it with `{attribute} = YourClass`.")
        return getattr(module, attribute)

    def _built_in(self) -> list[str]:
        modules = pkgutil.iter_modules(importlib.import_module(self.package).__path__)
        return list(filter(self.is_built_in, (_plugin_name(each.name) for each in modules)))

    def _import_built_in(self, name: str) -> ModuleType:
        try:
            return importlib.import_module(f"{self.package}.{module_name(name)}")
        except ModuleNotFoundError as error:
            package, _, folder = (error.name or "").rpartition(".")
            if package != KINDS.package:
                raise
            raise InputError(
                f"The {self.noun} {name} needs the folder drivers/parts/{folder}, which is "
                "missing. Put it back, or install tablewire again."
            ) from None

    def _entry_points(self) -> dict[str, Any]:
        from importlib.metadata import entry_points  # noqa: PLC0415

        return {entry.name: entry for entry in entry_points(group=self.group)}

    def _run_file(self, path: Path) -> ModuleType:
        if not path.is_file():
            raise MissingPlugin(
                f"There is no file {path}. Give the path of the {self.noun}'s file."
            )
        if self.folders and (imported := _imported(path)):
            register_plugin(imported.__name__)
            return imported
        name = f"{FILE_MODULE}{path.resolve().as_posix().encode().hex()}"
        register_plugin(name)
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            sys.modules[name] = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(sys.modules[name])
            except BaseException as error:  # sys.exit() too
                del sys.modules[name]
                if isinstance(error, KeyboardInterrupt):
                    raise
                if isinstance(error, SyntaxError | ValueError) and not _is_decodable(path):
                    raise InputError(f"{path} is not in UTF-8. Save it as UTF-8.") from None
                place = plugin_place(error) or f"{path.name}, line 1"
                if place.startswith(f"{path.name},"):
                    place = f"{path}{place.removeprefix(path.name)}"
                raise InputError(f"{place}: {describe(error)}. Fix that line.") from error
        if self.folders and _is_free(path):
            sys.modules[path.stem] = sys.modules[name]
        return sys.modules[name]


def _is_decodable(path: Path) -> bool:
    """Whether Python can read a source file as text, in UTF-8 or an encoding that it declares."""
    try:
        return "\0" not in importlib.util.decode_source(path.read_bytes())
    except (SyntaxError, UnicodeDecodeError):
        return False


def _imported(path: Path) -> ModuleType | None:
    """A kind's file that a program has imported, whose events must be the program's classes."""
    module = sys.modules.get(path.stem)
    return module if _is_file(getattr(module, "__file__", None), path) else None


def _is_free(path: Path) -> bool:
    """Whether a later `import` of a kind's file may get it without hiding another module."""
    if module := sys.modules.get(path.stem):
        return path_of_module(module.__name__) is not None
    if not path.stem.isidentifier():
        return False
    spec = importlib.util.find_spec(path.stem)
    return spec is None or _is_file(spec.origin, path)


def _is_file(name: str | None, path: Path) -> bool:
    return name is not None and Path(name).resolve() == path.resolve()


def module_name(name: str) -> str:
    """The module or folder of a built-in plug-in, as `ic_74hc595` for `74hc595`."""
    return _DIGIT_PREFIX * name[:1].isdigit() + name.replace("-", "_")


def _plugin_name(module: str) -> str:
    return module.removeprefix(_DIGIT_PREFIX).replace("_", "-")


def file_of(thing: type) -> str | None:
    """The path of the `.py` plug-in that a class is from, which another process must load too."""
    return path_of_module(thing.__module__)


GAMES = PluginRegistry("game", "tablewire.games", "tablewire.games")
KINDS = PluginRegistry("kind of part", "tablewire.drivers.parts", "tablewire.kinds", folders=True)
BINDINGS = PluginRegistry(
    "binding", "tablewire.firmware_bridge.play.bindings", "tablewire.bindings"
)
PART_BINDINGS = PluginRegistry("binding", "tablewire.firmware_bridge.play.part_bindings", "")
READERS = PluginRegistry("reader", "tablewire.firmware_bridge.play.decks", "tablewire.readers")
