"""What practice mode sends to a page and takes from it, in simulated time."""

import json

import pytest

from tablewire.drivers.core.calibration import Instruction
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.testing import try_twin
from tablewire.firmware_bridge.factory.station.practice import PracticeFeed
from tablewire.firmware_bridge.runtime.selftest.runner import GO_ON, Operator
from tablewire.firmware_bridge.ui.web.feed import Page

PAGE = Page("station", 0)
BUTTON = 'kind = "switch"\npin = "GPIO22"'
PERFORM = {"type": "practice-perform"}


class Trainee(Operator):
    """Sends its messages a second after each instruction, and gives up at a question."""

    def __init__(self, *messages):
        self.seen = []
        self.feed = PracticeFeed(lambda to, message: self.seen.append(message))
        self._messages = messages

    def on_request(self, run, part, request):
        if isinstance(request, Instruction):
            run.toy.loop.timer(self._send).after(1_000_000)
        elif GO_ON in request.choices:
            run.toy.loop.post(run.answer, GO_ON)
        else:
            run.toy.loop.post(run.abort)

    def _send(self):
        for message in self._messages:
            self.feed.handle_message(PAGE, message)


@pytest.fixture
def practise(tmp_path):
    def run(keys, trainee, *faults):
        (path := tmp_path / "toy.toml").write_text(f'format = 1\nname = "t"\n[parts.it]\n{keys}')
        return try_twin(load_unit(str(path)), 1, faults, [trainee], practice=trainee.feed.showing)

    return run


def test_the_hands_act_only_when_asked(practise):
    assert practise(BUTTON, Trainee()).outcome == "fail"
    assert practise(BUTTON, Trainee(PERFORM)).outcome == "pass"


def test_a_quick_click_is_not_a_hold(practise):
    hold = {"type": "hold", "part": "it", "handle": 0}
    down, up = ({"type": "practice-input", "input": {**hold, "down": x}} for x in (True, False))
    verdict = practise(BUTTON, Trainee(down, up))
    failed = [each.name for step in verdict.steps for each in step.measurements if not each.passed]
    assert failed == ["openings while held"]


def test_a_page_can_neither_see_nor_clear_a_fault(practise):
    clear = {"type": "practice-input", "input": {"type": "fault", "spec": "it:open", "on": False}}
    trainee = Trainee(clear, PERFORM)
    assert practise(BUTTON, trainee, "it:open").outcome == "fail"
    assert "open" not in json.dumps(trainee.seen)


def test_a_light_is_drawn_but_not_put_into_words(practise):
    trainee = Trainee()
    practise('kind = "led"\npin = "GPIO18"\ncolor = "red"', trainee)
    states = [each["states"]["it"] for each in trainee.seen if each["type"] == "practice-states"]
    assert (255, 0, 0) in [each["light"] for each in states]
    assert {each["status"] + each["text"] for each in states} == {""}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["knob", "spinner"])
def test_the_hands_work_the_parts_that_a_pointer_cannot(practise, kind):
    keys = {"knob": 'a = "GPIO17"\nb = "GPIO27"', "spinner": 'sections = ["a", "b", "c", "d"]'}
    assert practise(f'kind = "{kind}"\n{keys[kind]}', Trainee(PERFORM)).outcome == "pass"


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        ("--sim", "Add --sim and --page."),
        ("--page", "Add --sim and --page."),
        ("--sim --page --speed 2", "Leave out --speed."),
    ],
)
def test_practice_is_refused_where_a_person_could_not_follow_it(cli, words, fix):
    result = cli("qa", "station", "--unit", "console", "--practice", *words.split())
    assert result.exit_code == 2
    assert fix in result.output
