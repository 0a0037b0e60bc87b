"""Traces an exception to the file and line of the plug-in that caused it."""

import inspect
import linecache
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from traceback import walk_tb
from types import FrameType, FunctionType, MethodType
from typing import TypeVar

from tablewire.drivers.core.renamed import OLD_HOOK_NAMES
from tablewire.errors import TablewireError

T = TypeVar("T")

FILE_MODULE = "_tablewire_plugin_"  # begins the module name of a plug-in that is a `.py` file
_REMOTE_PLACE = "_tablewire_place"  # an exception's attributes are pickled, unlike its traceback
_DIAGNOSIS = "_tablewire_diagnosis"
_CALLER_FRAMES = 3  # a hook's result is mostly used by its caller, or a call or two further in

_modules: dict[str, None] = {}  # the plug-ins in use, in the order of loading


def register_plugin(module_name: str) -> None:
    _modules[module_name] = None


def forget_plugins() -> None:
    """A command does not suspect the plug-ins of an earlier one in the same process."""
    _modules.clear()


def explain(error: BaseException) -> str | None:
    """The message for an error that a plug-in raised or may have caused, or else None."""
    place, what = plugin_place(error), describe(error)
    if isinstance(error, TablewireError):  # a message already, which may hide a plug-in's error
        cause = error.__cause__
        if cause is None or isinstance(cause, TablewireError) or not (at := plugin_place(cause)):
            return None
        if at.rpartition("/")[2] in str(error) or vars(cause).get(_DIAGNOSIS):
            return None
        return f"{error} The cause is in {at}: {describe(cause)}."
    frames = _frames(error)
    in_tablewire = bool(place) and _ends_in_tablewire(frames)
    if isinstance(error, OSError | SystemExit) and (in_tablewire or not place):
        return None  # our own disk or output failed, whoever called us
    if diagnosis := vars(error).get(_DIAGNOSIS):
        return f"{diagnosis}. Fix that value. It led to {what}, in {_innermost(frames)}."
    if place:
        within = f", raised in {_innermost(frames)}" if in_tablewire else ""
        return f"{place}: {what}{within}. Fix that line."
    if suspects := _suspects(frames) or _all_plugins():
        return (
            f"{' or '.join(suspects)}: tablewire failed with {what}, in {_innermost(frames)}. "
            "Check that the plug-in has the methods, arguments and return values in the manual."
        )
    return None


def add_diagnosis(error: Exception, diagnose: Callable[[], str | None]) -> None:
    """If our own code raised the error, `diagnose` may name a plug-in's value that caused it."""
    if not plugin_place(error) or _ends_in_tablewire(_frames(error)):
        vars(error)[_DIAGNOSIS] = diagnose()


@contextmanager
def plugin_errors_as(kind: type[TablewireError], advice: str = "") -> Iterator[None]:
    """For a caller with an exit status or advice of its own. Other errors pass unchanged."""
    try:
        yield
    except Exception as error:
        if isinstance(error, TablewireError | BrokenPipeError) or not (text := explain(error)):
            raise
        raise kind(f"{text} {advice}".strip()) from error


def exit_as_error(request: SystemExit) -> TablewireError:
    """For places where `sys.exit()` would silently end a thread, or a program that embeds us."""
    return TablewireError(f"{place_of(request)}: {describe(request)} stopped the toy. Remove it.")


def keeping_place(job: Callable[[], T]) -> T:
    """Run a job in a worker process, so that the parent can tell where it failed."""
    try:
        return job()
    except Exception as error:
        vars(error)[_REMOTE_PLACE] = plugin_place(error)
        raise


def describe(error: BaseException) -> str:
    """The error's type and arguments, on one line."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}({error.msg!r})"
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error!r} for {error.filename!r}"
    return repr(error)


def safe_repr(error: BaseException) -> str:
    try:
        return repr(error)
    except Exception:  # the exception's own __repr__ is broken
        return type(error).__name__


def place_of(error: BaseException) -> str:
    """The plug-in's line that raised an error or likely caused it, or else the innermost line."""
    frames = _frames(error)
    return plugin_place(error) or " or ".join(_suspects(frames)) or _innermost(frames)


def plugin_place(error: BaseException) -> str | None:
    if remote := vars(error).get(_REMOTE_PLACE):
        return str(remote)
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        return f"{Path(error.filename).name}, line {error.lineno or 1}"
    if place := innermost_plugin_place(reversed(_frames(error))):
        return place
    # Python replaces some errors, such as a generator's StopIteration, with one of its own.
    cause = error.__cause__
    return plugin_place(cause) if cause and isinstance(error, RuntimeError) else None


def innermost_plugin_place(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """The frames come with their lines, the innermost first."""
    return next((_place(frame, line) for frame, line in frames if _is_plugin(frame)), None)


def definition_of(cls: type, member: str = "") -> str:
    """The file and line that define a method, or else its class."""
    if code := getattr(getattr(cls, member, None), "__code__", None):
        module = getattr(cls, member).__module__
        if _is_ours(cls.__module__) or not _is_ours(module):
            return f"{_file_name(module, code.co_filename)}, line {code.co_firstlineno}"
    name = _file_name(cls.__module__, inspect.getfile(cls))
    try:
        return f"{name}, line {inspect.getsourcelines(cls)[1]}"
    except OSError:  # a class that no `class` statement made
        return name


def definition_of_function(function: Callable[..., object]) -> str:
    """The file and line that define a function, a method, a partial or a callable object."""
    function = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if code := getattr(function, "__code__", None):
        return f"{_file_name(function.__module__, code.co_filename)}, line {code.co_firstlineno}"
    try:
        return definition_of(type(function), "__call__")
    except TypeError:  # a built-in has no file
        return repr(function)


def _frames(error: BaseException) -> list[tuple[FrameType, int]]:
    return list(walk_tb(error.__traceback__))


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _package(module_name: str) -> str:
    return module_name.partition(".")[0]


def _is_ours(module_name: str) -> bool:
    return _package(module_name) == "tablewire"


def _is_plugin(frame: FrameType) -> bool:
    """A plug-in is its whole package, or a file and the modules beside it."""
    module, file = _module_of(frame), frame.f_code.co_filename
    if file.startswith("<") or _is_ours(module) or module == "__main__":
        return False
    if module.startswith(FILE_MODULE) or _package(module) in map(_package, _modules):
        return True
    return any(Path(file).resolve().parent == path.parent for path in _plugin_files())


def _plugin_files() -> list[Path]:
    return [Path(path) for name in _modules if (path := path_of_module(name))]


def path_of_module(name: str) -> str | None:
    """The path that is encoded in the module name of a plug-in that is a `.py` file."""
    is_file = name.startswith(FILE_MODULE)
    return bytes.fromhex(name.removeprefix(FILE_MODULE)).decode() if is_file else None


def _ends_in_tablewire(frames: list[tuple[FrameType, int]]) -> bool:
    """Whether our code ran further in than the plug-in's."""
    for frame, _ in reversed(frames):
        if _is_plugin(frame) or _is_ours(_module_of(frame)):
            return not _is_plugin(frame) and any(_is_plugin(each) for each, _ in frames)
    return False


def _innermost(frames: list[tuple[FrameType, int]]) -> str:
    return _place(*frames[-1]) if frames else "an unknown place"


def _place(frame: FrameType, line: int) -> str:
    return f"{_file_name(_module_of(frame), frame.f_code.co_filename)}, line {line}"


def _file_name(module_name: str, file: str) -> str:
    """A file of an installed plug-in is named with its package, as `__init__.py` says little."""
    depth = 1 if _is_ours(module_name) else module_name.count(".") + 1
    return "/".join(Path(file).parts[-depth - file.endswith("__init__.py") :])


def _suspects(frames: list[tuple[FrameType, int]]) -> list[str]:
    """A hook with the wrong arguments or result leaves no frame, but our failing line calls it."""
    classes = _plugin_classes()
    hooks = [
        (cls, name)
        for cls in classes
        for name, member in vars(cls).items()
        if isinstance(member, FunctionType)
    ]
    for frame, line in reversed(frames[-_CALLER_FRAMES:]):
        text = linecache.getline(frame.f_code.co_filename, line)
        called = re.findall(r"\.(\w+)\)?\(", text)  # as in `part.open(` and `Part.validate)(`
        called += [old for new, old in OLD_HOOK_NAMES.items() if new in called]
        held = [each.__func__ for each in frame.f_locals.values() if isinstance(each, MethodType)]
        if found := [(c, name) for c, name in hooks if name in called or vars(c)[name] in held]:
            return [f"{definition_of(cls, name)} ({cls.__name__}.{name})" for cls, name in found]
    for frame, _ in reversed(frames[-_CALLER_FRAMES:]):
        if in_hand := [cls for cls in classes if cls in map(type, frame.f_locals.values())]:
            return [_class_place(cls) for cls in in_hand]
    return []


def _all_plugins() -> list[str]:
    by_class = [_class_place(cls) for cls in _plugin_classes()]
    return by_class or [path_of_module(name) or name for name in _modules]


def _class_place(cls: type) -> str:
    return f"{definition_of(cls)} ({cls.__name__})"


def _plugin_classes() -> list[type]:
    """The subclasses of our classes that the plug-ins in use define."""
    classes = (
        each
        for name in _modules
        for each in getattr(sys.modules.get(name), "__dict__", {}).values()
        if isinstance(each, type)
        and _package(each.__module__) == _package(name)
        and any(_is_ours(base.__module__) for base in each.__mro__)
    )
    return list(dict.fromkeys(classes))
