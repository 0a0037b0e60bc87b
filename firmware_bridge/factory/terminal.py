"""The factory test at a terminal."""

from collections.abc import Iterable

import msgspec

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.messages import tr
from tablewire.drivers.core.qa.results import StepResult
from tablewire.drivers.core.qa.steps import Question, Step
from tablewire.firmware_bridge.factory.console import STATUS_WORDS, say, step_line
from tablewire.firmware_bridge.factory.records.codec import stored_step
from tablewire.firmware_bridge.factory.translation import Translator
from tablewire.firmware_bridge.runtime.selftest.runner import Operator, PlanRunner
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.stdin import read_in_background
from tablewire.firmware_bridge.util.text import half_width, plain

_MAX_CHARS = 200
_ENDED = tr("The operator's input ended.")


class ConsoleReporter(Operator):
    """Prints each step's result, and answers nothing."""

    def __init__(self, as_json: bool = False, translate: Translator | None = None) -> None:
        self._as_json = as_json  # whose lines stay in English
        self._translate = translate or Translator()

    def end(self, run: PlanRunner, result: StepResult) -> None:
        if self._as_json:
            fields = msgspec.to_builtins(msgspec.structs.asdict(stored_step(result)))
            print_json({"type": "step", **fields})
        elif self._translate.language == "en":
            say(step_line(result))
        else:
            status = self._translate(STATUS_WORDS[result.status])
            say(" ".join(filter(None, (status, result.part, self._translate(result.name)))))


class TerminalOperator(ConsoleReporter):
    """Reads instructions and types answers, for one test after another.

    The end of input aborts. What is typed during a test when nothing is asked is dropped, so that
    a stray Enter or scan answers nothing.
    """

    def __init__(
        self, lines: Iterable[str], as_json: bool = False, translate: Translator | None = None
    ) -> None:
        super().__init__(as_json, translate)
        self._run: PlanRunner | None = None
        self._asked: Instruction | Question | None = None
        self._ended = False
        read_in_background(lambda: self._read(lines), self._on_input_end)

    def begin(self, run: PlanRunner, number: int, step: Step) -> None:
        self._run, self._asked = run, None
        if self._ended:
            run.toy.loop.post(run.abort, _ENDED)

    def on_request(self, run: PlanRunner, part: str, request: Instruction | Question) -> None:
        waits = isinstance(request, Question) or request.confirm
        self._asked = request if waits else None
        choices = request.choices if isinstance(request, Question) else ()
        if self._as_json:
            kind = "question" if isinstance(request, Question) else "instruction"
            line = {"part": part, "text": request.text, "choices": choices, "waits": waits}
            print_json({"type": kind, **line})
        else:
            how = "/".join(map(self._label, choices)) or self._translate(
                tr("type it") if isinstance(request, Question) else "Enter"
            )
            say(f"> {self._translate(request.text)}" + f" [{how}]" * waits, bold=True)

    def _label(self, choice: str) -> str:
        """The English stays, since any keyboard can type it."""
        translated = self._translate(choice)
        return choice if translated == choice else f"{choice} ({translated})"

    def _read(self, lines: Iterable[str]) -> None:
        for line in lines:
            if (run := self._run) and (asked := self._asked):
                run.toy.loop.post(self._answer, run, asked, line)

    def _on_input_end(self) -> None:
        self._ended = True
        if run := self._run:
            run.toy.loop.post(run.abort, _ENDED)

    def _answer(self, run: PlanRunner, asked: Instruction | Question, line: str) -> None:
        if asked is not self._asked:
            return
        answer = _parse_answer(asked, line) if isinstance(asked, Question) else ""
        if answer is None:
            say(self._translate(tr("That is not an answer. Try again.")), err=True)
        else:
            self._asked = None
            run.answer(answer)


def _parse_answer(question: Question, line: str) -> str | None:
    """A choice may be typed in any case, and cut short."""
    typed = plain(half_width(line).strip()[:_MAX_CHARS])
    if not typed or not question.choices:
        return typed or None
    typed = typed.lower()
    begun = [each for each in question.choices if half_width(each).lower().startswith(typed)]
    meant = [each for each in begun if len(each) == len(typed)] or begun
    return meant[0] if len(meant) == 1 else None
