import wave

import pytest

from support.parts import assert_finds_every_fault
from support.toys import SimToy
from tablewire import InputError, PartFault, Recovered
from tablewire.drivers.core.peripherals import hardware_pwm_pins
from tablewire.firmware_bridge.config.loader import UnitLoader, check_unit, load_unit
from tablewire.firmware_bridge.config.show import as_toml
from tablewire.firmware_bridge.play.output.presenter import Presenter
from tablewire.firmware_bridge.runtime.selftest.plan import plan_for
from tablewire.firmware_bridge.tools.install.boot_settings import PI4, PI5, boot_settings
from tablewire.firmware_bridge.tools.install.devices import SOUND, needs_of
from tablewire.firmware_bridge.tools.install.user_files import copy_unit
from tablewire.firmware_bridge.tools.wiring.plan import WiringPlan

KIND = 'kind = "speaker"\n'
WAV = '[outcomes.win]\nwav = "yay.wav"\n'


@pytest.fixture(autouse=True)
def wav(tmp_path):
    """Half a second of silence."""
    with wave.open(str(path := tmp_path / "yay.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(4000))
    return path.resolve()


@pytest.fixture
def sim(unit_of):
    return lambda keys="", faults=(): SimToy(unit_of(KIND + keys), faults=faults).wait(1)


def heard(toy):
    return [sound.wav.name if sound.wav else sound.text for _, sound in toy.parts["it"].heard]


def test_texts_take_turns_and_a_file_cuts_in(sim, wav):
    toy = sim()
    toy.toy.part("it").say("One")
    toy.toy.part("it").say("Two")
    assert toy.wait(100).parts["it"].state().values == {"playing": True, "said": "One"}
    toy.toy.part("it").play(wav)
    assert heard(toy.wait(490)) == ["One", "yay.wav"]
    assert toy.wait(2000).parts["it"].state().values == {"playing": False, "said": "Two"}


@pytest.mark.parametrize(
    ("first", "rest"), [("Hi", range(92, 100)), ("blah " * 90, ())], ids=range(2)
)
def test_a_flood_keeps_only_the_latest_texts_and_none_that_is_stale(sim, first, rest):
    toy = sim()
    for text in first, *map(str, range(100)):
        toy.toy.part("it").say(text)

    assert heard(toy.wait(200_000)) == [first, *map(str, rest)]


@pytest.mark.parametrize("how", ["stop", "close", "mute"])
def test_it_falls_silent(sim, how):
    toy = sim()
    toy.toy.part("it").say("One")
    toy.toy.part("it").say("Two")
    toy.toy.muted = how == "mute"
    {"stop": toy.toy.part("it").stop, "close": toy.toy.close, "mute": lambda: toy.wait(999)}[how]()

    assert not toy.parts["it"].state().lit
    assert heard(toy.wait(5000)) == ["One"]


@pytest.mark.parametrize("fault", ["no-espeak", "no-player", "no-card"])
def test_what_is_missing_is_one_fault_until_it_is_back(sim, wav, fault):
    toy = sim(faults=[f"it:{fault}+5s"])
    for _ in range(6):
        toy.toy.part("it").say("Hi")
        toy.wait(1000).toy.part("it").play(wav)
        toy.wait(1000)

    assert [type(event) for event in toy.events] == [PartFault, Recovered]
    assert heard(toy).count("Hi") == 3


def test_an_outcome_plays_its_file_and_then_speaks(sim):
    toy = sim(f"{WAV}do = [\"it.say('Well done')\"]")
    Presenter(toy.toy).announce("", "win")

    assert heard(toy.wait(1000)) == ["yay.wav", "Well done"]


@pytest.mark.parametrize(
    "table", ['[sound.recordings]\n"Oops!" = "yay.wav"', '[sound]\nrecordings = {oops="yay.wav"}']
)
def test_a_recording_needs_no_espeak_and_goes_wherever_the_unit_does(unit_of, tmp_path, table):
    unit = unit_of(KIND + table)
    (copy := tmp_path / "elsewhere/copy.toml").parent.mkdir()
    copy.write_text(as_toml(UnitLoader(unit)), encoding="utf-8")
    toy = SimToy(copy, faults=["it:no-espeak"])
    toy.toy.part("it").say("OOPS.")

    assert (heard(toy.wait(100)), toy.events) == (["yay.wav"], [])
    assert "yay.wav" in [path.name for path in copy_unit(unit).files]


@pytest.mark.parametrize(
    ("command", "value"),
    [("say", "x" * 501), ("say", None), ("play", 3), ("play", "a\0")],
    ids=range(4),
)
def test_a_bad_argument_is_refused(sim, command, value):
    with pytest.raises(InputError, match=f"it.{command}"):
        getattr(sim().toy.part("it"), command)(value)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('voice = "-w"', "not a voice's name"),
        ('voice = "../x"', "not a voice's name"),
        ('output = "aux"', "output"),
        (f"[parts.b]\n{KIND}", "b and it are both the toy's voice"),
        ('output = "i2s"\n[parts.b]\nkind = "buzzer"\npin = 18', "taken by it as I2S BCLK"),
        ('[sound.recordings]\nhi = "toy.toml"', "is not a WAV file"),
        ("[sound.recordings]\nhi = 3", "text in quotes"),
    ],
)
def test_a_mistake_in_the_unit_is_named(unit_of, keys, words):
    [error] = check_unit(unit_of(KIND + keys)).errors

    assert words in error


@pytest.mark.parametrize(
    ("output", "pwm", "lines"),
    [
        ("usb", [12, 13], ["pi4 dtparam=audio=off"]),
        ("hdmi", [12, 13], ["pi4 dtparam=audio=off"]),
        ("i2s", [12, 13], ["pi4 dtparam=audio=off", "all dtoverlay=max98357a,no-sdmode"]),
        ("jack", [], ["pi4 dtparam=audio=on"]),
    ],
)
def test_only_the_jack_takes_the_pwm_channels(unit_of, output, pwm, lines):
    others = '[parts.gate]\nkind = "servo"\npin = 12\n[parts.buzzer]\nkind = "buzzer"\npin = 13\n'
    unit, _, warnings = check_unit(unit_of(f'{KIND}output = "{output}"\n{others}{WAV}'))
    settings = boot_settings(unit, needs := needs_of(unit), [PI4, PI5])
    sound = [each for each in settings if "audio" in each.line or each.check == "sound"]

    assert (hardware_pwm_pins(unit), SOUND in needs.devices) == (pwm, True)
    assert ["give it output" in each for each in warnings] == [True] * (2 - len(pwm))
    assert [f"{each.filter} {each.line}" for each in sound] == lines


def test_a_unit_that_plays_files_without_one_gets_a_speaker_that_does_not_speak(unit_file):
    unit, _, warnings = check_unit(unit_file(f'[parts.sound]\nkind = "buzzer"\npin = 18\n{WAV}'))

    assert (warnings, hardware_pwm_pins(unit)) == ([], [])
    assert "powered speaker" in str(WiringPlan(unit).tables["parts"])
    assert ("sound2", "is heard") in [step[:2] for step in plan_for(unit)]
    assert not unit.voice().sound_output().needs_espeak


def test_a_lost_recording_is_only_a_warning(unit_of):
    keys = f'kind = "buzzer"\npin = 5\n{WAV}[sound.recordings]\nhi = "gone.wav"'
    unit, _, [warning] = check_unit(unit_of(keys))

    assert "is not a file" in warning
    assert unit.voice()


@pytest.mark.slow
@pytest.mark.parametrize("keys", ["", 'output = "i2s"', 'output = "default"\nspeech = false'])
def test_the_factory_test_finds_every_fault(unit_of, keys):
    assert_finds_every_fault(unit_of(KIND + keys))


@pytest.mark.slow
@pytest.mark.parametrize("output", ["usb", "jack", "hdmi", "default"])
def test_each_output_has_whole_plans(unit_of, output):
    plan = WiringPlan(load_unit(unit_of(f'{KIND}output = "{output}"')))

    assert plan.warnings == []
    assert all(map(plan.picture, plan.titles()))
