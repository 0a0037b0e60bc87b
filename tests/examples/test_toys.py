"""Every folder in examples/toys is a whole toy, with tests, current plans and a factory test."""

import re

import pytest

from manual.pages import Command
from support.package import ROOT
from support.pages import wait_until

pytestmark = pytest.mark.slow
TOYS = sorted(path.parent for path in ROOT.glob("examples/toys/*/toy.toml"))


@pytest.fixture(params=TOYS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


def test_the_guide_links_every_toy():
    guide = (ROOT / "docs" / "guides" / "getting-started.md").read_text("utf-8")

    assert TOYS
    assert [each for each in TOYS if f"examples/toys/{each.name}/README.md" not in guide] == []


def test_its_own_tests_pass(folder, workshop):
    workshop.follow(Command(f"cd examples/toys/{folder.name}"))

    assert " passed" in workshop.follow(Command("python -m pytest"))


def test_it_is_warned_of_nothing_but_added_supplies(folder, cli):
    [report] = cli.json("unit", "check", folder / "toy.toml")

    assert [each for each in report["warnings"] if "so the plans add" not in str(each)] == []


def test_its_plans_are_up_to_date(folder, cli):
    result = cli("unit", "wiring", folder / "toy.toml", "--out", folder / "plans", "--check")

    assert result.exit_code == 0, result.output


def test_it_passes_its_factory_test(folder, cli):
    result = cli("qa", "run", "--unit", folder / "toy.toml", "--serial", "1", "--sim")

    assert result.exit_code == 0, result.output


def start(run_program, script):
    path = ROOT / "examples" / "toys" / script
    return run_program(path, path.with_name("toy.toml"))


def test_the_trapdoors_program_answers_a_step(run_program):
    twin = start(run_program, "trapdoor/trapdoor.py").twin
    wait_until(lambda: twin.tap("tile2a") or "Not tile 2. Step on tile 1." in twin.screen_text)


def test_the_puzzle_boxs_program_gives_a_clue(run_program):
    twin = start(run_program, "puzzle-box/puzzle_box.py").twin
    twin.tap("hash")
    twin.place("reader", "owl")
    wait_until(lambda: "The owl tried" in twin.state("sign")["text"])


def test_the_chessboards_program_takes_a_move_after_its_setup(run_program):
    program = start(run_program, "chessboard/breakthrough.py")
    setup = (ROOT / "examples/toys/chessboard/setup.txt").read_text("utf-8")
    for square in re.findall(r"press (\w+)", setup):
        program.twin.press(square)
    program.twin.release("e2")
    program.twin.press("e3")
    program.expect_output("White: e2-e3", within_s=60)
