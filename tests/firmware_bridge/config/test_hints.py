"""A newcomer's likely mistakes each get the fix that works."""

import pytest

from tablewire.firmware_bridge.config.loader import check_unit

STRIP = 'strip = { kind = "ws2812", count = 8 }'
READER = 'reader = { kind = "mfrc522", reset = 25 }'
I2S = 'voice = { kind = "speaker", output = "i2s" }'
SERVO = 'gate = { kind = "servo", pin = 18 }'
KICK = '[parts.kick]\nkind = "output"\npin = 5\nload = "solenoid"\n'


def tags(text):
    return READER.replace("25", f'25, tags = {{ rook = "DEADBEEF", knight = {text} }}')


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([STRIP, READER], "Move reader to bus 1, with spi = 1."),
        ([READER, STRIP], "Move reader to bus 1, with spi = 1."),
        ([STRIP, READER, I2S], "give voice another output too"),
        ([STRIP, STRIP.replace("strip", "ring")], "Move strip to bus 1."),
        (['a.kind = "ads1115"'], "drives only that chip. For any other part, write a plug-in"),
        (['a.kind = "mcp3208"'], "drives only that chip"),
        (['a.kind = "mpc3008"'], "Did you mean 'mcp3008'?"),
        (['a.kind = "MAX98357A"'], 'Write kind = "speaker" and output = "i2s".'),
        (['a.kind = "dht22"'], "write a plug-in"),
        (['a = { kind = "speaker", volume = 1 }'], "'volume'. Set the volume in the system"),
        (['a = { kind = "buzzer", pin = 12, volume = 1 }'], "'volume'. Choose from"),
        (['a = { kind = "speaker", roel = "b" }'], "Did you mean 'role'?"),
        ([tags(123456789012)], "tags.knight cannot be 123456789012. Give text in quotes. An id"),
        ([tags('"123456789012"')], "run `tablewire monitor`"),
        (['a = { kind = "analog", pin = 26 }'], 'kind = "mcp3008" or kind = "ads1015"'),
        ([SERVO, I2S], "I2S BCLK. Free pins with hardware PWM: 12, 13."),
        ([I2S, SERVO], "I2S BCLK. Free pins with hardware PWM: 12, 13."),
        ([SERVO, I2S, 'b = { kind = "servo", pin = 12 }'], "with hardware PWM: 13."),
    ],
)
def test_a_mistake_is_one_error_with_its_fix(errors, parts, words):
    [error] = errors("\n".join(["[parts]", *parts]))

    assert words in error


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("", "line 4: kick is a solenoid with no longest_on_ms"),
        ('safe = "on"', None),
        ('longest_on_ms = 70\n[outcomes.win]\ndo = ["kick.pulse(0.07)"]\npulse_ms.kick = 70', None),
        ('longest_on_ms = 200\n[outcomes.win]\ndo = ["kick.pulse(100)"]', "pulse() takes seconds"),
        ("longest_on_ms = 200\n[outcomes.win]\npulse_ms.kick = 1000", "line 7: win pulses kick"),
    ],
)
def test_a_solenoid_that_can_overheat_or_is_cut_off_gets_only_a_warning(write, more, words):
    report = check_unit(write(KICK + more))

    assert report.unit
    assert [words in each for each in report.warnings] == ([True] if words else [])


def test_a_choice_may_be_in_either_case(tmp_path):
    (tmp_path / "toy.toml").write_text(
        '[parts]\nstrip = { kind = "ws2812", count = 8, order = "rgbw" }\n'
        'voice = { kind = "speaker", output = "Usb" }\n'
    )
    parts = check_unit(str(tmp_path / "toy.toml")).valid_unit().parts
    assert (parts["strip"].order, parts["voice"].output) == ("RGBW", "usb")


def test_a_tags_id_may_be_pasted_from_code_and_a_wrong_one_is_reported_at_its_line(tmp_path):
    unit = tmp_path / "toy.toml"
    text = '[parts.reader]\nkind = "mfrc522"\nreset = 25\n[parts.reader.tags]\n'
    text += 'rook = "0xDE, 0xAD, 0xBE, 0xEF"\nking = "0x04a1b2c3"\npawn = "01\xa002 03 04"\n'
    unit.write_text(text, encoding="utf-8")
    names = check_unit(str(unit)).valid_unit().parts["reader"].names()
    assert names == {"DEADBEEF": "rook", "04A1B2C3": "king", "01020304": "pawn"}
    unit.write_text(f'{text}queen = "04A1"\n"Mr. X" = "10x2030405"\n', encoding="utf-8")
    errors = "\n".join(check_unit(str(unit)).errors)
    assert "line 8: reader's tag 'queen'" in errors
    assert "tag 'Mr. X' has the id" in errors
