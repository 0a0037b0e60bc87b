"""The examples and `tablewire new`, against the installed wheel."""

import ast
import json
import re

import pytest

import tablewire
from manual.pages import Command, blocks
from support.package import ROOT

EXAMPLES = ROOT / "examples"
PAGES = ("docs/guides/tutorial.md", "docs/guides/writing-a-part.md", "docs/factory/steps.md")


def names_of_ours(source):
    """Each dotted name beneath `tablewire`, or beside it in this checkout, that a source uses."""
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            names |= {f"tablewire.{node.attr}"} if node.value.id == "tablewire" else set()
    ours = ("tablewire", "games", "drivers", "firmware_bridge", "support")
    return {name for name in names if name.split(".")[0] in ours}


def test_the_finished_files_are_those_on_the_page():
    paths = [each for each in (EXAMPLES / "tutorial").iterdir() if each.is_file()]
    finished = {each.name: each.read_text(encoding="utf-8") for each in paths}
    on_page = blocks("docs/guides/tutorial.md")
    excerpts = [each.text for each in on_page if each.label == "python" and not each.file]
    quoted = finished.pop("proximity.py")

    assert {each.file: each.text for each in on_page if each.file} == finished
    assert excerpts and [each for each in excerpts if each not in quoted] == []


def test_pages_examples_and_the_new_toy_use_only_public_names():
    paths = [*EXAMPLES.rglob("*.py"), *(ROOT / "firmware_bridge" / "starter").glob("*.py.in")]
    sources = [path.read_text(encoding="utf-8") for path in paths]
    sources += [each.text for page in PAGES for each in blocks(page) if each.label == "python"]
    used = set().union(*map(names_of_ours, sources))

    assert {"tablewire.Binding", "tablewire.Part"} <= used
    assert used <= {"tablewire", *(f"tablewire.{name}" for name in tablewire.__all__)}


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["", " --starter real-time", " --starter program"])
def test_a_new_toy_passes_its_test_and_every_command_in_its_readme_works(workshop, flag):
    workshop.follow(Command(f"tablewire new my-toy{flag}"))
    workshop.follow(Command("cd my-toy"))
    readme = (workshop.home / "my-toy" / "README.md").read_text(encoding="utf-8")

    lines = re.findall(r"^\| `((?:tablewire|python) .*?)`", readme, re.M)
    said = {line: workshop.follow(Command(line)) for line in lines}

    assert "2 passed" in said["python -m pytest"]


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs(name, workshop):
    workshop.follow(Command("cd examples"))
    if name.startswith("test_"):
        assert "passed" in workshop.follow(Command(f"python -m pytest {name}"))
    elif "\nGAME = " in (EXAMPLES / name).read_text(encoding="utf-8"):
        said = workshop.follow(Command(f"tablewire play {name} --sim --auto --json"))
        assert json.loads(said.splitlines()[-1])["outcome"] != "unfinished"
    elif "import tablewire" in (EXAMPLES / name).read_text(encoding="utf-8"):
        assert workshop.follow(Command(f"python {name} --sim"))
    else:
        assert "[parts." in workshop.follow(Command(f"tablewire unit from {name} --for 1"))
