import ast
import re
from functools import cache

import pytest

from manual.mentions import CALL, every_command, mistakes_in
from manual.pages import PAGES, commands, inline
from support.package import ROOT


def in_the_manual():
    spans = [each.content for page in PAGES for each in inline(page, "code_inline")]
    return spans + [each.line for page in PAGES for each in commands(page)]


def in_help():
    examples = (each.help.partition("Example")[2] for each in every_command())
    return [line.strip() for example in examples for line in example.splitlines()]


def in_messages():
    return [span for text in strings() for span in re.findall(r"(?:`|[Rr]un:? )([^`\n]+)", text)]


@cache
def sources():
    folders = "games", "drivers", "firmware_bridge"
    return [path.read_text("utf-8") for each in folders for path in (ROOT / each).rglob("*.py")]


@cache
def strings(pattern=r"(?<!from )tablewire[^.]"):
    """The strings of the files that match, with X for whatever an f-string or `tr` fills in."""
    matching = filter(re.compile(pattern).search, sources())
    return [text for source in matching for text in _strings(ast.parse(source))]


def _strings(node):
    if isinstance(node, ast.JoinedStr):
        return ["".join(e.value if isinstance(e, ast.Constant) else "X" for e in node.values)]
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "tr_cause"):
        texts = [text for child in ast.iter_child_nodes(node) for text in _strings(child)]
        return [re.sub(r"\{\w+\}", "X", text) for text in texts]
    if isinstance(node, ast.Constant):
        return [node.value] if isinstance(node.value, str) else []
    return [text for child in ast.iter_child_nodes(node) for text in _strings(child)]


@pytest.mark.parametrize("texts", [in_the_manual, in_help, in_messages])
def test_every_mention_names_a_real_command_and_real_flags(texts):
    mentions = list(filter(CALL.search, texts()))

    assert len(mentions) > 20
    assert [mistake for each in mentions for mistake in mistakes_in(each)] == []


@pytest.mark.parametrize(
    "text", ["tablewire plai", "sudo tablewire qa runs", "echo 1 | tablewire qa run --seriall 1"]
)
def test_a_wrong_mention_is_noticed(text):
    assert len(mistakes_in(text)) == 1


def test_nobody_is_told_to_install_tablewire_by_name_since_no_registry_has_it():
    by_name = re.compile(r"""pip install (-\S+ )*['"]?tablewire\b""")
    assert list(filter(by_name.search, in_the_manual() + strings())) == []


def test_every_message_on_the_troubleshooting_page_is_in_the_source():
    page = (ROOT / "docs/reference/troubleshooting.md").read_text(encoding="utf-8")
    quoted = [re.sub(r"<\w+>", "X", each) for each in re.findall(r"^\| `([^`]+)` \|", page, re.M)]
    longest_parts = (max(each.split("X"), key=len) for each in quoted)
    messages = "\n".join(strings("|".join(map(re.escape, longest_parts))))

    assert len(quoted) > 20
    assert [each for each in quoted if each not in messages] == []
