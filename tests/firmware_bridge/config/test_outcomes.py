import wave

import pytest

from support.toys import SimTable, SimToy
from tablewire.drivers.core.events import PartFault
from tablewire.firmware_bridge.config.loader import UnitLoader, check_unit, load_unit
from tablewire.firmware_bridge.config.show import as_toml
from tablewire.firmware_bridge.play.output.presenter import Presenter

TOY = 'include = "watch-your-step"\n[parts.motor]\nkind = "output"\npin = 5\n'
SPLAT = "-a $(splat); 1.wav"


@pytest.fixture
def unit(tmp_path):
    with wave.open(str(tmp_path / SPLAT), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))

    def write(outcomes):
        (tmp_path / "toy.toml").write_text(TOY + outcomes, encoding="utf-8")
        return str(tmp_path / "toy.toml")

    return write


def announced(toy, *cues):
    presenter = Presenter(toy.toy)
    for cue in cues:
        presenter.announce("", cue)
        toy.wait(2000)
    return [hz for _, hz in toy.parts["buzzer"].heard]


def test_a_step_in_a_match_plays_the_tune_and_the_file_and_pulses_the_motor(unit, tmp_path):
    keys = f'tune = "A4 rest:30 c#6:50 Bb5"\nwav = "{SPLAT}"\npulse_ms.motor = 200\n'
    toy = SimTable(tmp_path, unit=unit(f"[outcomes.poop]\n{keys}[outcomes.safe]\n{keys}"))
    toy.wait(500).parts["buzzer"].heard.clear()
    toy.tap("tile1a", then_ms=1000)
    (on_us, _), (off_us, _) = toy.parts["motor"].changes
    assert off_us - on_us == pytest.approx(200_000, abs=2000)
    assert [hz for _, hz in toy.parts["buzzer"].heard] == [440, None, 1109, 932, None]
    assert [path for _, path in toy.twin.speaker.played] == [(tmp_path / SPLAT).resolve()]


@pytest.mark.parametrize(
    ("keys", "beeps"),
    [(f'wav = "{SPLAT}"', False), ('tune = ""', False), ("pulse_ms.motor = 9", True)],
)
def test_the_built_in_tune_gives_way_to_another_sound_only(unit, keys, beeps):
    assert bool(announced(SimToy(unit(f"[outcomes.win]\n{keys}")), "win")) == beeps


def test_a_file_that_is_lost_is_told_once_and_the_buzzer_stands_in(unit):
    toy = SimToy(unit('[outcomes.win]\nwav = "gone.wav"'))
    assert announced(toy, "win", "win")
    [trouble] = toy.seen(PartFault)
    assert "gone.wav" in trouble.hint


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('tune = "C6 H6"', "which is not a note. Write C6,"),
        ('tune = "C6:0"', "Give a note 1 to 5000 ms."),
        (f'tune = "{"C6 " * 201}"', "Keep to 200."),
        ("tune = 5", "Give text in quotes."),
        ('tnue = "C6"', "Did you mean 'tune'?"),
        ("pulse_ms = { motr = 5 }", "which is not an output. Did you mean 'motor'?"),
        ("pulse_ms.buzzer = 5", "which is not an output. Choose from: motor."),
        ("pulse_ms = 5", "Give a table, each value a number"),
        ("pulse_ms.motor = -1", "from 0 up to 60000"),
        ('wav = "toy.toml"', "is not a WAV file."),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line_and_fix(unit, keys, said):
    [error] = check_unit(unit(f"[outcomes.win]\n{keys}")).errors
    assert "toy.toml, line 6: win" in error
    assert said in error


@pytest.mark.parametrize("wav", ["gone.wav", "a\\u0000b", "x" * 900, "."], ids=range(4))
def test_a_lost_file_and_a_doubtful_name_are_warnings(unit, wav):
    report = check_unit(unit(f'[outcomes.wins]\nwav = "{wav}"'))
    assert report.unit
    assert "line 5: the outcome" in report.warnings[0]
    assert "line 6: wins's wav" in report.warnings[1]


def test_includes_merge_outcomes_and_show_keeps_them_wherever_it_is_saved(unit, tmp_path):
    unit(f'# Hooray\n[outcomes.win]\ntune = "C6"\nwav = "{SPLAT}"\npulse_ms.motor = 5')
    own, copy = tmp_path / "sub/own.toml", tmp_path / "sub/copy.toml"
    own.parent.mkdir()
    own.write_text('include = "../toy"\n[outcomes.win]\ntune = "D6"  # higher\n')
    win = load_unit(str(own)).outcomes["win"]
    assert (win.tune, win.pulse_ms) == ("D6", {"motor": 5})
    copy.write_text(shown := as_toml(UnitLoader(str(own))), encoding="utf-8")
    assert "# Hooray" in shown and "# higher" in shown
    assert check_unit(str(copy)).warnings == []
    assert load_unit(str(copy)).outcomes == {"win": win}
