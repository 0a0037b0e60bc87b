"""The speaker says a random digit, or beeps a random number of times, and the operator answers."""

from collections.abc import Iterable
from functools import partial

from tablewire import Instruction, Probe, Question, Step, Steps, tr, tr_cause

from . import Speaker
from .driver import SpeakerDriver

_SILENT, _DISTORTED = tr("Nothing"), tr("A buzz or a rattle")


def checks(part: Speaker) -> Iterable[Step]:
    yield Step(part.name, tr("is heard"), "hands", partial(_check, part))


def _check(part: Speaker, probe: Probe) -> Steps:
    driver, muted = probe.driver(SpeakerDriver), probe.toy.muted
    silent = tr_cause(
        "speaker.silent", "It is unplugged, turned down or has no power, or its coil is open."
    )
    if part.output == "i2s":
        silent = tr_cause(
            "speaker.amplifier_silent",
            "Check the amplifier's power, BCLK, LRC and DIN, and the loudspeaker's wires.",
        )
    failures: dict[str, str] = {
        _SILENT: silent,
        _DISTORTED: tr_cause(
            "speaker.distorted", "Its cone is torn or loose, or its supply is weak."
        ),
    }
    probe.toy.muted = False
    try:
        yield Instruction(tr("Listen to {part}.", part=part.name), confirm=False)
        yield from _sound(part, driver, "Listen.")
        fault = driver.fault or ("", "")
        cause = tr_cause("driver.hint", "{hint_text}", hint_text=fault[1])
        if probe.expect(tr("can play"), not driver.fault, fault[0].lower().rstrip("."), cause):
            ask = partial(_ask, part, driver, probe, tuple(failures))
            yield from probe.quiz(
                tr("is clear"), ask, failures, tr_cause("part.loose_joint", "It has a loose joint.")
            )
        else:
            probe.unusable.add(part.name)
    finally:
        driver.stop()
        probe.toy.muted = muted


def _ask(part: Speaker, driver: SpeakerDriver, probe: Probe, failures: tuple[str, ...]) -> Steps:
    choices = tuple("12345" if part.speech else "123")
    right = probe.random.choice(choices)
    text = tr("Now listen for the number.") if part.speech else tr("Now listen for the beeps.")
    yield Instruction(text, confirm=False)
    yield 1_000_000
    from_us = probe.now_us
    for _ in range(1 if part.speech else int(right)):
        yield from _sound(part, driver, f"Number {right}.")
        yield 250_000
    text = tr("Which number did you hear?") if part.speech else tr("How many beeps did you hear?")
    return right, (yield Question(text, (*choices, *failures), ("listen", from_us, *failures)))


def _sound(part: Speaker, driver: SpeakerDriver, text: str) -> Steps:
    driver.stop()
    driver.say(text) if part.speech else driver.beep(300)
    while driver.busy:
        yield 50_000
