import pytest

from support.factory import told, verdict_of
from support.package import ROOT
from tablewire import InputError
from tablewire.firmware_bridge.factory.console import verdict_lines

LABEL = """
from tablewire import Question, Step

def label(probe):
    answer = yield Question("Is the label straight?", ("Yes", "No"))
    probe.expect("is straight", answer == "Yes", blame=["Fit another."])

STEPS = [Step("label", "look", "hands", label, {})]
"""
TOUCHLESS = f'[parts.steal]\nkind = "{(ROOT / "examples/tutorial/proximity.py").as_posix()}"\n'


def write(folder, code, unit=TOUCHLESS, steps='["my_steps.py"]'):
    (folder / "my_steps.py").write_text(code, encoding="utf-8")
    (folder / "toy.toml").write_text(f"{unit}[qa]\nsteps = {steps}\n", encoding="utf-8")
    return folder / "toy.toml"


@pytest.mark.parametrize(("answer", "suspects"), [("Yes", []), ("No", ["label"])])
def test_a_step_beside_the_unit_file_is_answered_by_its_own_hook(tmp_path, answer, suspects):
    verdict = verdict_of(write(tmp_path, LABEL.format(f"lambda *_: '{answer}'")))

    assert (verdict.outcome, verdict.suspects) == ("fail" if suspects else "pass", suspects)


@pytest.mark.parametrize(
    ("hook", "reason"),
    [
        ("None", "give the step `observe`"),
        ("lambda *_: 1 / 0", "my_steps.py, line 8"),
        ("lambda *_: 'Maybe'", "my_steps.py, line 8: `observe` answered 'Maybe', which is not a"),
        ("lambda *_: True", "my_steps.py, line 8: `observe` answered True, but the answer must be"),
        ("lambda *_: None", "my_steps.py, line 8: `observe` answered None, but the answer must be"),
        ("lambda *_: (yield 5)", "my_steps.py, line 8: `observe` answered None"),
        ("lambda *_: (yield 'Yes')", "my_steps.py, line 8: the hook yielded 'Yes'"),
    ],
)
def test_a_missing_or_broken_hook_is_the_stations_error(tmp_path, hook, reason):
    verdict = verdict_of(write(tmp_path, LABEL.format(hook)))

    assert verdict.outcome == "error"
    assert reason in verdict.reason


def test_a_perform_hook_with_a_wrong_result_is_named(tmp_path):
    code = (
        "from tablewire import Instruction, Step\n"
        "def stick(probe):\n"
        "    yield Instruction('Stick the label on.', confirm=True)\n"
        "STEPS = [Step('label', 'stick', 'hands', stick, perform=lambda *_: True)]\n"
    )

    assert "my_steps.py, line 4: the hook returned True" in verdict_of(write(tmp_path, code)).reason


@pytest.mark.parametrize(
    ("code", "steps", "words"),
    [
        ("", '["my_steps.py"]', "has no list of steps"),
        ("STEPS = [print]", '["my_steps.py"]', "Write Step"),
        (LABEL.format(None).replace("hands", "late"), '["my_steps.py"]', "Choose from: chips"),
        ("\n1 / 0", '["my_steps.py"]', "line 2"),
        ("", '["gone.py"]', "There is no file"),
        ("", '["my_steps"]', "steps cannot name"),
        ("", "[3]", "steps"),
        ("", '"my_steps.py"', "steps"),
    ],
)
def test_a_bad_file_of_steps_is_refused_with_its_fix(tmp_path, code, steps, words):
    with pytest.raises(InputError, match=words):
        verdict_of(write(tmp_path, code, steps=steps))


@pytest.mark.parametrize("fault", ["missing", "reset", "wrong-address", "dead-led"])
def test_the_tutorials_part_is_named_for_each_of_its_faults(tmp_path, fault):
    verdict = verdict_of(write(tmp_path, "STEPS = []"), f"steal:{fault}")

    assert (verdict.suspects[:1], verdict.untested) == (["steal"], ()), told(verdict)


def test_a_step_that_yields_seconds_is_told_what_to_yield(tmp_path):
    code = LABEL.format(None).replace("    answer =", "    yield 0.5\n    answer =")
    verdict = verdict_of(write(tmp_path, code))

    assert verdict.outcome == "error"
    assert "my_steps.py, line 5" in verdict.reason and "whole microseconds" in verdict.reason


def test_a_part_with_no_step_is_named_as_untested(tmp_path):
    (tmp_path / "mute.py").write_text(
        "from tablewire import Driver, Part, SimPart\n"
        "class KIND(Part, frozen=True, kw_only=True):\n"
        "    def open(self, toy): return Driver()\n"
        "    def simulate(self, twin): return SimPart()\n",
        encoding="utf-8",
    )
    verdict = verdict_of(write(tmp_path, "STEPS = []", '[parts.slot]\nkind = "mute.py"\n'))

    assert "Untested, because no step covers them: slot." in verdict_lines("1", verdict)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_steps_file_in_another_encoding_is_refused_with_the_fix(tmp_path, encoding):
    unit = write(tmp_path, "")
    (tmp_path / "my_steps.py").write_text("STEPS = []\n\nLABEL = 'Café'\n", encoding=encoding)
    with pytest.raises(InputError, match=r"my_steps\.py is not in UTF-8\. Save it as UTF-8"):
        verdict_of(unit)
