"""A part's commands: how a driver declares them, and how any thread calls them."""

from __future__ import annotations

import inspect
import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from numbers import Integral, Real
from typing import Any, TypeVar, get_type_hints, overload

import msgspec

from tablewire.drivers.core.color import Color
from tablewire.drivers.core.diagnostics.suggestions import closest, suggest
from tablewire.drivers.core.diagnostics.wording import describe_type, quote
from tablewire.drivers.core.loop import Loop
from tablewire.errors import InputError, TablewireError

F = TypeVar("F", bound=Callable[..., Any])

MAX_EARLY = 1000  # commands that wait for the drivers to start
_POLL_INTERVAL_S = 0.1


class ToyClosed(TablewireError):
    def __init__(self) -> None:
        super().__init__("The toy is closed. Open it again.")


@overload
def command(method: F, /) -> F: ...
@overload
def command(*, name: str) -> Callable[[F], F]: ...
def command(method: Any = None, /, *, name: str = "") -> Any:
    """Make a driver's method a command, which programs, bindings, outcomes and steps can call.

    Its arguments are checked against their annotations, and it runs on the sensing loop.
    """
    if method is None:
        return partial(command, name=name)
    is_generator = inspect.isgeneratorfunction(method) or inspect.isasyncgenfunction(method)
    if is_generator or inspect.iscoroutinefunction(method):
        raise InputError(
            f"The command {method.__name__} {'has a `yield`' if is_generator else 'is `async`'}, "
            "so its body would never run. Make it a plain method that starts a generator with "
            "toy.task(), or in a ChipDriver calls refresh() or check_now()."
        )
    method.command_name = name or method.__name__
    return method


@cache
def _commands_of(driver: type) -> dict[str, str]:
    """The method of each command. An override is a command if the method that it replaces is."""
    members = (each for base in reversed(driver.__mro__) for each in vars(base).items())
    return {
        member.command_name: name
        for name, member in members
        if inspect.isfunction(member) and hasattr(member, "command_name")
    }


def find_command(part: str, driver: type | None, name: str) -> Callable[..., Any]:
    commands = _commands_of(driver) if driver else {}
    if name not in commands:
        hint = suggest(name, commands) if commands else "That kind of part has no commands."
        raise UnknownCommand(f"{part} has no command '{name}'. {hint}")
    method: Callable[..., Any] = getattr(driver, commands[name])
    return method


class UnknownCommand(InputError, AttributeError):
    """It is an AttributeError too, so that `hasattr` works on a part."""


def checked_arguments(
    title: str, method: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    """The arguments by name, converted to their annotated types. `title` is as "gate.move"."""
    signature, hints = _signature(method)
    try:
        given = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        cause = _unknown_keyword(signature, kwargs) or f"{error}."
        raise InputError(f"{title}: {cause} Call it as {title}{signature}.") from None
    for name, value in given.items():
        try:
            given[name] = _convert(value, hints[name]) if name in hints else value
        except ValueError:
            wanted = describe_type(msgspec.inspect.type_info(hints[name]))
            raise InputError(f"{title}'s {name} cannot be {quote(value)}. Give {wanted}.") from None
    return given


def _unknown_keyword(signature: inspect.Signature, kwargs: Mapping[str, Any]) -> str:
    """Python names a missing argument first, though a misspelt keyword is the cause."""
    known = signature.parameters
    if any(each.kind is each.VAR_KEYWORD for each in known.values()):
        return ""
    for name in kwargs:
        if name not in known:
            hint = f" {suggest(name, known)}" if closest(name, known) else ""
            return f"there is no argument '{name}'.{hint}"
    return ""


@cache
def _signature(method: Callable[..., Any]) -> tuple[inspect.Signature, dict[str, Any]]:
    """Without `self`, and with the annotations apart, so that it prints as a usage line."""
    _, *parameters = inspect.signature(method).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters]
    return inspect.Signature(bare), get_type_hints(method, include_extras=True)


def _convert(value: Any, annotation: Any) -> Any:
    if isinstance(value, Real) and not isinstance(value, bool):  # numpy's numbers too
        value = int(value) if isinstance(value, Integral) else float(value)
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(value)
    if hasattr(value, "getpixel"):  # a Pillow image: the loop must not wait while it is decoded
        value = value.copy()
    try:
        return msgspec.convert(value, annotation, dec_hook=_decode)
    except msgspec.ValidationError as error:
        raise ValueError(value) from error


def _decode(cls: type, value: object) -> object:
    return Color(value) if cls is Color else value


class PartCommands:
    """What `toy.part(name)` gives. Each attribute is one of the part's commands."""

    def __init__(self, name: str, driver: object, run: Callable[[Callable[[], Any]], Any]) -> None:
        self._name = name
        self._driver = driver
        self._run = run

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        method = find_command(self._name, type(self._driver), name)

        def call(*args: Any, **kwargs: Any) -> Any:
            given = checked_arguments(f"{self._name}.{name}", method, args, kwargs)
            return self._run(partial(method, self._driver, **given))

        call.__doc__ = method.__doc__
        return call

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):  # as in gpiozero's `servo.angle = 90`, which would do nothing
            raise InputError(f"{self._name}.{name} cannot be set. Call a command of {self!r}.")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        driver: type = type(self._driver)
        return list(_commands_of(driver))

    def __repr__(self) -> str:
        return f"<{self._name}: {', '.join(dir(self)) or 'no commands'}>"


def signatures_of(part: PartCommands) -> dict[str, tuple[inspect.Signature, dict[str, Any]]]:
    """Each command's signature and annotations."""
    driver: type = type(part._driver)
    return {name: _signature(getattr(driver, it)) for name, it in _commands_of(driver).items()}


class CommandQueue:
    """Runs commands on the sensing loop, and gives each caller its result or its error."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._early: deque[Callable[[], Any]] | None = deque(maxlen=MAX_EARLY)
        self._lock = threading.Lock()
        self._closed = False

    def start(self) -> None:
        """On the loop, once the drivers have started. Commands that came sooner run now."""
        with self._lock:
            early, self._early = self._early, None
        for work in early or ():
            run_unattended(work)

    def close(self) -> None:
        self._closed = True

    def run(self, work: Callable[[], Any]) -> Any:
        if self._closed:
            raise ToyClosed
        with self._lock:
            if self._early is not None:
                self._early.append(work)
                return None
        return self._hand_over(work) if self._loop.runs_elsewhere else work()

    def _hand_over(self, work: Callable[[], Any]) -> Any:
        results: list[Any] = []
        errors: list[Exception] = []
        done = threading.Event()

        def attempt() -> None:
            try:
                results.append(work())
            except Exception as error:
                errors.append(error)
            done.set()

        self._loop.outputs.post(attempt)
        while not done.wait(_POLL_INTERVAL_S):
            if self._closed or not self._loop.running:
                raise ToyClosed
        if errors:
            raise errors[0]
        return results[0]


def run_unattended(work: Callable[[], Any]) -> None:
    """Run a command that has no caller to give its error to."""
    try:
        work()
    except ToyClosed:
        pass
    except TablewireError as error:
        logging.getLogger("tablewire").warning("%s", error)
