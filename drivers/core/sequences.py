"""Sequences of commands and pauses, such as ["gate.move(90)", "wait(0.5)", "gate.move(0)"]."""

import ast
import itertools
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tablewire.drivers.core.commands import ToyClosed, checked_arguments, find_command
from tablewire.drivers.core.diagnostics.suggestions import suggest
from tablewire.drivers.core.diagnostics.wording import quote
from tablewire.drivers.core.part import driver_class
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError, TablewireError

MAX_STEPS, MAX_LENGTH, MAX_WAIT_S = 200, 1000, 3600
_CALL = re.compile(r"\s*(?:([\w-]+)\s*\.\s*)?(\w+)\s*(\(.*\))?\s*", re.DOTALL)
_FORMS = 'Write PART.COMMAND(ARGUMENTS) as in "gate.move(90)", or "wait(SECONDS)".'
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_WITH_TIME_UNIT = re.compile(r"[(,=]\s*[\d.]+\s*(?:ms|s|secs?|seconds?)\s*[,)]")
_WORDS = {"true": True, "false": False}


class Call(NamedTuple):
    part: str
    command: str
    arguments: dict[str, Any]
    title: str  # for messages, as `win's step 2, "gate.move(90)"`

    def run(self, toy: Toy) -> None:
        getattr(toy.part(self.part), self.command)(**self.arguments)


SequenceStep = Call | int  # or a pause, in microseconds


def parse_sequence(texts: Sequence[str], unit: Unit, cue: str = "") -> list[SequenceStep]:
    if isinstance(texts, str) or len(texts) > MAX_STEPS:
        raise InputError(f"A sequence is a list of up to {MAX_STEPS} steps. {_FORMS}")
    owner = cue or "The sequence"
    return [parse_step(text, unit, f"{owner}'s step {n}") for n, text in enumerate(texts, 1)]


def parse_step(text: str, unit: Unit, place: str = "The step") -> SequenceStep:
    """Nothing is evaluated. An argument is a literal, or a bare word that stands for its text."""
    if not (isinstance(text, str) and len(text) <= MAX_LENGTH and (found := _CALL.fullmatch(text))):
        raise InputError(f"{quote(text)} is not a step. {_FORMS}")
    name, command, brackets = found.groups("")
    try:
        args, kwargs = _arguments(brackets or "()")
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        hint = "Give plain values, with text in quotes."
        if _WITH_TIME_UNIT.search(brackets):
            hint = f"{command}() takes seconds, with no unit: write 0.5 for 500 ms."
        raise InputError(f"The arguments in {quote(text)} cannot be read. {hint}") from None
    if not name:
        return _pause_us(text, command, [*args, *kwargs.values()])
    if not (part := unit.parts.get(name) or unit.playing(name)):
        raise InputError(f"There is no part {quote(name)}. {suggest(name, unit.parts)}")
    method = find_command(name, driver_class(part), command)
    arguments = checked_arguments(f"{name}.{command}", method, args, kwargs)
    return Call(part.name, command, arguments, f"{place}, {quote(text)}")


def play(
    toy: Toy,
    steps: Sequence[SequenceStep],
    times: int | None = 1,
    on_error: Callable[[Exception], None] = lambda error: None,
) -> Iterator[int]:
    """For a task on the sensing loop. With `times` None it goes on until the task is stopped.

    A step that fails is reported once. The rest still run, since one may switch a load off.
    """
    due_us = toy.now_us
    failed: set[str] = set()
    for _ in itertools.count() if times is None else range(times):
        for step in steps:
            if isinstance(step, Call):
                try:
                    step.run(toy)
                except ToyClosed:
                    return
                except Exception as error:
                    if step.title not in failed:
                        failed.add(step.title)
                        _log_failure(step, error)
                        error.add_note(f"{step.title}, failed.")
                        on_error(error)
            else:
                due_us = max(due_us + step, toy.now_us)
                yield due_us - toy.now_us


def _log_failure(step: Call, error: Exception) -> None:
    logger = logging.getLogger("tablewire")
    if isinstance(error, TablewireError):
        logger.warning("%s: %s", step.title, error)
    else:
        logger.error("%s, failed. The toy goes on.", step.title, exc_info=error)


def _pause_us(text: str, command: str, values: list[Any]) -> int:
    if command != "wait":
        raise InputError(f"{quote(text)} names no part. {_FORMS}")
    match values:
        case [int() | float() as seconds] if 0 <= seconds <= MAX_WAIT_S:
            return round(seconds * 1e6)
    raise InputError(f"{quote(text)} is not a pause. Give wait() 0 to {MAX_WAIT_S} seconds.")


def _arguments(brackets: str) -> tuple[list[Any], dict[str, Any]]:
    try:
        call = ast.parse(f"command{brackets}", mode="eval").body
    except SyntaxError:  # a word processor's quotes, unless they were inside proper ones
        call = ast.parse(f"command{brackets.translate(_STRAIGHT_QUOTES)}", mode="eval").body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise ValueError(brackets)
    keywords = {str(each.arg): _value(each.value) for each in call.keywords}
    return [_value(each) for each in call.args], keywords


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Name):
        return _WORDS.get(node.id, node.id)
    if isinstance(node, ast.List | ast.Tuple):
        return [_value(each) for each in node.elts]
    return ast.literal_eval(node)
