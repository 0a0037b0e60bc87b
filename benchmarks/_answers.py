"""Notes all that a backend answers, so that the same drivers can run again without it."""

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple


class _CalledBack(NamedTuple):
    handler: int  # in the order in which they were handed over
    args: tuple[Any, ...]


Script = list[Any]  # answers, each after the handlers that ran during its call
_OPENED = object()  # stands for a pin, a bus or a port
_TAKE_HANDLERS = "input", "open_serial"


class Noting:
    REAL_TIME = False  # it also stands for the clock

    def __init__(self, real: object, script: Script, calls: Counter[str]) -> None:
        self._real, self._script, self._calls = real, script, calls
        self._handlers: list[Callable[..., None]] = []

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._real, name)
        if not callable(member):
            return self._around(member)

        def call(*args: Any) -> Any:
            self._calls[f"{type(self._real).__name__}.{name}"] += 1
            answer = member(*(self._handler(each) if callable(each) else each for each in args))
            plain = isinstance(answer, int | bytes | None)
            self._script.append(answer if plain else _OPENED)
            return answer if plain else self._around(answer)

        return call

    def _around(self, real: object) -> "Noting":
        noting = Noting(real, self._script, self._calls)
        noting._handlers = self._handlers
        return noting

    def _handler(self, handler: Callable[..., None]) -> Callable[..., None]:
        index = len(self._handlers)
        self._handlers.append(handler)

        def noted(*args: Any) -> None:
            self._calls["handler"] += 1
            self._script.append(_CalledBack(index, args))
            handler(*args)

        return noted


class Answering:
    """It is the backend, its clock, and all that is opened on it."""

    REAL_TIME = False
    guard = nullcontext()

    def __init__(self, script: Script) -> None:
        self.clock = self
        self._next = iter(script).__next__
        self._handlers: list[Callable[..., None]] = []

    def __getattr__(self, name: str) -> Any:
        if name == "poll":  # or it would pass for `PolledPins`, which the twin's pins are not
            raise AttributeError(name)
        call = self._open if name in _TAKE_HANDLERS else self._answer
        setattr(self, name, call)
        return call

    def _open(self, *args: Any) -> Any:
        self._handlers += filter(callable, args)
        return self._answer()

    def _answer(self, *args: Any) -> Any:
        while type(answer := self._next()) is _CalledBack:
            self._handlers[answer.handler](*answer.args)
        return self if answer is _OPENED else answer
