"""Nothing that a program asks for is dropped without a word."""

import gc

import pytest

import tablewire
from tablewire import Press

UNIT = """\
include = "console"
[parts.led]
kind = "output"
pin = 21
longest_on_ms = 500
[outcomes.fanfare]
tune = "C6 E6"
"""


@pytest.fixture
def toy(open_twin, tmp_path):
    (tmp_path / "toy.toml").write_text(UNIT)
    return open_twin(tmp_path / "toy.toml")


def generator(event):
    yield


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda toy: toy.sound("wim"), "no cue 'wim'. Did you mean 'win'?"),
        (lambda toy: toy.sound(""), "no cue ''"),
        (lambda toy: toy.set("led", 0.5), "0.5 switches it on"),
        (lambda toy: toy.set("led", None), "None switches it off"),
        (lambda toy: toy.pulse("led", 2), "cut off after 500 ms"),
        (lambda toy: toy.show(b"Hello"), "Use draw()"),
        (lambda toy: toy.on(Press, generator), "never runs"),
        (lambda toy: toy.play("torpedo-run").legal_moves(seat=5), "no seat 5"),
    ],
)
def test_an_argument_that_cannot_work_is_warned_of_once(toy, caplog, call, said):
    call(toy)
    call(toy)
    [warning] = caplog.messages
    assert warning.startswith(f"{__file__}, line {call.__code__.co_firstlineno}: ")
    assert said in warning


def test_right_arguments_give_no_warning(toy, caplog):
    for cue in "win", "fanfare", "red", "3":
        toy.sound(cue)
    for on in True, False, 1, 0:
        toy.set("led", on)
    toy.pulse("led", 0.5)
    toy.show(5)
    assert not caplog.messages


def test_a_fade_switches_the_output_on_and_warns_once(toy, caplog):
    for step in range(1, 10):
        toy.set("led", step / 10)
    assert toy.twin.is_on("led")
    assert len(caplog.messages) == 1


def test_a_sound_on_a_unit_without_a_buzzer_is_warned_of(open_twin, tmp_path, caplog):
    (tmp_path / "lamp.toml").write_text('[parts.led]\nkind = "output"\npin = 21\n')
    open_twin(tmp_path / "lamp.toml").sound("win")
    assert 'give the buzzer that you have role = "buzzer"' in caplog.text


def test_callbacks_outlive_the_programs_reference_to_the_toy(tmp_path):
    heard = []
    toy = tablewire.open_toy("console", sim=True, data_dir=tmp_path)
    toy.on(Press, heard.append)
    hands, running = toy.twin, toy._runner
    del toy
    gc.collect()
    try:
        hands.tap("select")
    finally:
        running.close()  # which lets the callbacks that are due run first
    assert [event.part for event in heard] == ["select"]
