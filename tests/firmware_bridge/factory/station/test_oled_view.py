import pytest

from tablewire import Instruction, Question, tr
from tablewire.drivers.core.font import PLACEHOLDER
from tablewire.drivers.core.framebuffer import WIDTH_PX, lettering
from tablewire.drivers.core.qa.results import Finding, Suspect, Verdict
from tablewire.firmware_bridge.factory.station import pictograms
from tablewire.firmware_bridge.factory.station.oled_view import frame_of, idle_card, request_card
from tablewire.firmware_bridge.factory.station.view import StationView
from tablewire.firmware_bridge.factory.translation import Translator

PRESS = Instruction(tr("Press and hold {part}.", part="tile9b"), ("hold",), confirm=False)
SLIP = tr("That was {other}. Let go, then press and hold {part}.", other="tile9a", part="tile9b")
BEEPS = Question(tr("How many beeps?"), ("1", "2", tr("None")))
JAMMED = Finding((), (Suspect("tile9b", "near.B0", "It is jammed down.", "switch.jammed"),))
FAILED = StationView(
    phase="done", serial="SN7", outcome="fail", verdict=Verdict("fail", (), (JAMMED,), 1)
)


def frame(shown, language, rows=8):
    card_of = idle_card if isinstance(shown, StationView) else request_card
    return frame_of(card_of(shown, Translator(language)), rows)


@pytest.mark.parametrize(
    ("shown", "language", "words"),
    [
        (PRESS, "en", "Press and hold"),
        (BEEPS, "es", "Cuantos pitidos?"),
        (BEEPS, "es", "n:Ninguno"),
        (FAILED, "es", "RECHAZADA SN7"),
        (Instruction("Close the lid.", confirm=False), "zh", "Close the lid."),
    ],
)
def test_words_are_shown_where_the_font_has_their_letters(shown, language, words):
    assert lettering(words) in frame(shown, language)
    assert lettering(PLACEHOLDER) not in frame(shown, language)


@pytest.mark.parametrize("rows", [4, 8])
@pytest.mark.parametrize(
    ("shown", "picture", "words"),
    [
        (StationView(), "barcode", []),
        (PRESS, "press", ["tile9b"]),
        (PRESS._replace(text=SLIP), "press", ["tile9b"]),
        (Instruction(tr("Let go of {part}.", part="menu")), "release", ["menu", "OK"]),
        (BEEPS, "question", ["1 2 n:None"]),
        (FAILED, "cross", ["SN7", "tile9b"]),
        (StationView(phase="done", serial="SN7", outcome="pass"), "tick", ["SN7"]),
    ],
)
def test_chinese_is_shown_in_pictures(shown, picture, words, rows):
    drawn = frame(shown, "zh", rows)

    assert len(drawn) == rows * WIDTH_PX
    assert all(each in drawn for each in [*pictograms.rows_of(picture), *map(lettering, words)])
    assert not any(lettering(each) in drawn for each in (PLACEHOLDER, "tile9a"))
