import copy
import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import msgspec
import polib
import pytest

from support.factory import verdict_of, write_step
from tablewire import InputError, Question, tr, tr_cause
from tablewire.drivers.core.qa.results import Measurement, Suspect, Verdict
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.coverage import cases_of
from tablewire.firmware_bridge.factory.simulated.testing import try_twin
from tablewire.firmware_bridge.factory.terminal import TerminalOperator
from tablewire.firmware_bridge.factory.translation import (
    CATALOGUES,
    LANGUAGES,
    Translator,
    placeholders,
)
from tablewire.firmware_bridge.runtime.selftest.runner import Operator

ROOT = Path(__file__).parents[3]
CHINESE = re.compile("[\u4e00-\u9fff]")
ENGLISH = re.compile(r"\b(the|is|its|it|or|and|of|to|not|no|has|check)\b", re.IGNORECASE)


@pytest.fixture(scope="module")
def marked():
    return runpy.run_path(str(ROOT / "scripts" / "update_catalogues.py"))["marked"]()


@pytest.fixture(scope="module")
def chinese():
    return Translator("zh")


class Listener(Operator):
    def __init__(self):
        self.requests = []

    def on_request(self, run, part, request):
        self.requests.append(request)


def stored(verdict):
    return msgspec.json.decode(msgspec.json.encode(verdict), type=Verdict)


@pytest.mark.parametrize("language", sorted({*LANGUAGES} - {"en"}))
def test_a_catalogue_has_exactly_the_marked_messages(marked, language):
    """If this fails, run scripts/update_catalogues.py, and translate what it adds."""
    entries = polib.pofile(CATALOGUES / f"{language}.po").translated_entries()

    assert {each.msgid: {*each.comment.split()} for each in entries} == marked
    for each in entries:
        assert placeholders(each.msgstr) == placeholders(each.msgid), each.msgid
        typed = re.findall(r"(?:Type|, or|,) (dark|broken|blank|garbled|unlit) if", each.msgid)
        assert all(word in each.msgstr for word in typed + re.findall("`.*?`", each.msgid))


def test_every_catalogue_is_offered():
    assert {path.stem for path in CATALOGUES.glob("*.po")} == {*LANGUAGES} - {"en"}


def test_released_codes_keep_their_names_and_their_values(marked):
    """A new cause adds a line to the file. No line may change."""
    codes = [(code, template) for template, own in marked.items() for code in own]
    lines = sorted(" ".join([code, *sorted(placeholders(each))]) for code, each in codes)

    assert lines == (ROOT / "tests" / "stored" / "cause_codes.txt").read_text().splitlines()
    assert len(dict(codes)) == len(codes)


@pytest.mark.parametrize(
    ("given", "language"),
    [("zh", "zh_CN"), ("zh-CN", "zh_CN"), ("ZH_cn.UTF-8", "zh_CN"), ("es_MX", "es"), ("en", "en")],
)
def test_a_language_has_several_names(given, language):
    translate = Translator(given)
    assert (translate.language, translate.is_machine_translated) == (language, language != "en")


@pytest.mark.parametrize("given", ["fr", "zh_TW", "zh-Hant", ""])
def test_a_language_with_no_catalogue_is_refused(given):
    with pytest.raises(InputError, match="Choose one of en, es, zh_CN"):
        Translator(given)


def test_a_message_can_be_copied_and_pickled():
    message = tr_cause("lid.bent", "{part} is bent.", part="{lid}")
    for each in copy.copy(message), copy.deepcopy(message), pickle.loads(pickle.dumps(message)):
        assert (each, vars(each)) == ("{lid} is bent.", vars(message))


def test_the_name_of_a_part_is_never_translated(chinese):
    message = tr("Press and hold {part}.", part="red")
    assert chinese(message) == chinese(str(message)) == "按住 red 不放。"
    assert chinese("red") == "红色"


@pytest.mark.parametrize(
    "text", ["", "is straight", "The {lid} is loose, or bent.", "x" + " works" * 60 + " not"]
)
def test_unknown_text_stays_as_it_is(chinese, text):
    assert chinese(text) == text


@pytest.mark.parametrize(
    ("text", "spanish"),
    [
        ("row 1 and column 2 are joined", "la fila 1 y la columna 2 están unidas"),
        ("a reads as b, c reads as d", "a se lee como b, c se lee como d"),
        ("reads Loves Me Loves Me", "lee Loves Me Loves Me"),
        ("it stays off", "sigue apagado"),
        (
            "A short joins led's wire (GPIO4) to knob's a (GPIO5).",
            "Hay un corto entre el cable de led (GPIO4) y el terminal a de knob (GPIO5).",
        ),
    ],
)
def test_stored_english_is_recognised(text, spanish):
    assert Translator("es")(text) == spanish


def test_a_stored_verdict_keeps_english_and_a_code_and_is_translated(chinese):
    verdict = stored(verdict_of("console", "select:stuck"))
    first = verdict.findings[0].suspects[0]
    [finding] = chinese.findings(verdict)

    assert (first.code, first.cause) == ("switch.jammed", "It is jammed down.")
    assert finding.measured == ("select 静止时断开: 闭合",)
    assert finding.suspects[0] == Suspect("select", first.where, "卡在按下的位置。", first.code)


def test_a_cause_is_translated_after_rewording_and_from_before_codes(chinese):
    reworded = Suspect("a", "", "Crossed with b.", "switch.swapped", (("other", "b"),))
    uncoded = Suspect("a", "", "Its wire is swapped with b's.")
    unknown = Suspect("a", "", "It is bent.", "lid.bent")
    incomplete = Suspect("a", "", "Crossed with b.", "switch.swapped")

    causes = [chinese.suspect(each).cause for each in (reworded, uncoded, unknown, incomplete)]
    assert causes == ["导线与 b 的导线接反了。"] * 2 + ["It is bent.", "Crossed with b."]
    assert msgspec.to_builtins(uncoded).keys() == {"part", "where", "cause"}


@pytest.mark.parametrize(
    "measurement",
    [Measurement("bounce", 7.5, False, 1.0, 5.0, "ms"), Measurement("closes", False, False)],
)
def test_in_english_a_measurement_reads_as_in_its_record(measurement):
    assert Translator().measurement(measurement) == str(measurement)


def test_the_terminal_translates_a_question_and_keeps_the_english_choices(chinese, capsys):
    question = Question(tr("How many beeps?"), ("1", tr("None")))
    TerminalOperator([], translate=chinese).on_request(None, "buzzer", question)
    assert capsys.readouterr().out == "> 响了几声？ [1/None (没有)]\n"  # noqa: RUF001


@pytest.mark.slow
def test_a_factory_brings_its_own_catalogue(cli, tmp_path):
    cause = "tablewire.tr_cause('lid.bent', 'It is bent by {mm} mm.', mm=2)"
    unit = write_step(tmp_path, f"probe.expect('is flat', False, causes={cause})")
    (own := tmp_path / "es.po").write_text(
        'msgid "is flat"\nmsgstr "está plana"\n\n'
        'msgid "It is bent by {mm} mm."\nmsgstr "Está doblada {mm} mm."\n',
        encoding="utf-8",
    )
    shown = cli("qa", "run", "--sim", "--unit", unit, "--serial", "A1", "--language", own).stdout

    assert "Medido: chip está plana: no" in shown
    assert "Probable: Está doblada 2 mm." in shown


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "There is no file"),
        (b"nonsense", "(line 1). Fix that line."),
        (b'msgid "{a}"\nmsgstr "{b}"', "'{a}' has other placeholders. Use {a},"),
        (b'msgid "{a}"\nmsgstr "{"', "'{a}' has a lone brace"),
        (b'msgid "Lid"\nmsgstr Tapa', "line 2 lacks a quote"),
        (b'msgid "Lid"\nmsgstr "Tapa', "line 2 lacks a quote"),
        (b'msgid "Lid"\nmsgstr ""\n"Tapa', "line 3 lacks a quote"),
        ('msgid "Lid"\nmsgstr "盖子"'.encode("gbk"), "Save it as UTF-8."),
        (b'#, fuzzy\nmsgid "Lid"\nmsgstr "Tapa"', "no finished translation"),
    ],
)
def test_a_bad_catalogue_is_refused_with_its_fix(tmp_path, content, words):
    if content:
        (tmp_path / "line.po").write_bytes(content)
    with pytest.raises(InputError, match=rf"line\.po.*{re.escape(words)}|^{re.escape(words)}"):
        Translator(str(tmp_path / "line.po"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_catalogue_is_read_as_editors_save_it(tmp_path, encoding):
    text = 'msgid "Cafe\u0301\xa0lid"\r\nmsgstr "Tapa del café"\r\n'
    (tmp_path / "line.po").write_bytes(text.encode(encoding))
    translate = Translator(str(tmp_path / "line.po"))
    assert [translate("Café lid"), translate("Cafe\u0301\xa0lid")] == ["Tapa del café"] * 2


@pytest.mark.slow
def test_english_loads_no_catalogue():
    code = f"import sys, {Translator.__module__} as t; t.Translator()('Yes'); print(*sys.modules)"
    assert "polib" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["console", "watch-your-step", "woodpecker", "sealed-with-a-kiss", "trace"]
)
def test_nothing_stays_english_on_a_reference_unit(chinese, name):
    unit, listener = load_unit(name), Listener()
    faults = [case.fault.spec for case in cases_of(unit, 0)]
    samples = faults if name == "console" else faults[:: len(faults) // 6]
    verdicts = [try_twin(unit, 0, each, [listener]) for each in [[], *([it] for it in samples)]]

    texts = [each.text for each in listener.requests]
    texts += [it for each in listener.requests for it in getattr(each, "choices", ())]
    texts += [step.name for verdict in verdicts for step in verdict.steps]
    shown = {chinese(each) for each in texts if not each.isdigit()}
    for finding in (each for verdict in verdicts for each in chinese.findings(stored(verdict))):
        assert all(each.code for each in finding.suspects)
        shown |= {*finding.measured, *(each.cause for each in finding.suspects)}
    assert [each for each in shown if ENGLISH.search(each) or not CHINESE.search(each)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "answers", "serials"),
    [
        ('kind = "ssd1306"', ["12345679", "1234 5670", "0"], ["0042", "1001", "123456789"]),
        ('kind = "ssd1306"\nheight = 32', ["1238", "0"], ["0042", "1001"]),
        ('kind = "ht16k33"', ["1234", "12:3.4", "DARK", "broken"], ["123", "12345"]),
        (
            'kind = "hd44780"\ncolumns = 16\nrows = 2',
            ["12 34", "blank", "Garbled", "unlit"],
            ["123", "12345"],
        ),
        ('kind = "max7219"\nmodules = 4', ["3471", "??4?"], ["0042", "1001"]),
    ],
)
def test_a_typed_answer_is_told_from_a_serial_number(tmp_path, part, answers, serials):
    (tmp_path / "toy.toml").write_text(f"[parts.screen]\n{part}\n")
    listener = Listener()
    assert try_twin(load_unit(str(tmp_path / "toy.toml")), 0, [], [listener]).outcome == "pass"
    question = next(it for it in listener.requests if isinstance(it, Question) and not it.choices)

    lines = [*answers, *serials, "SN2001", "WS-000123"]
    assert [line for line in lines if re.fullmatch(question.pattern, line)] == answers
