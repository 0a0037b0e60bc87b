"""The chip answers and obeys its reset pin, and reads each piece steadily."""

from collections.abc import Iterable
from functools import partial

from tablewire import Instruction, Probe, Step, Steps, tr, tr_cause

from . import Mfrc522
from .driver import Mfrc522Driver

_TIMEOUT_US, _POLL_US, _STEADY_US = 10_000_000, 50_000, 2_000_000
_WEAK = tr_cause(
    "mfrc522.weak_field", "Its field is weak: move metal away from its coil, and check its supply."
)


def checks(part: Mfrc522) -> Iterable[Step]:
    yield Step(part.name, tr("answers"), "chips", _answers)
    yield Step(part.name, tr("reads tags"), "hands", partial(_reads, part))


def _answers(probe: Probe) -> Steps:
    driver = probe.driver(Mfrc522Driver)
    silent = tr_cause(
        "mfrc522.silent", "It is missing or has no power, an SPI wire is open, or RST is held low."
    )
    if not probe.expect(
        tr("answers"), driver.working or driver.resets > 0, tr("no answer"), silent
    ):
        probe.unusable.add(probe.part)
        return
    probe.expect(
        tr("obeys RST"),
        driver.obeys_reset,
        tr("it kept its settings"),
        tr_cause("mfrc522.reset_open", "Its RST wire is open."),
    )
    yield from probe.keeps_settings()


def _reads(part: Mfrc522, probe: Probe) -> Steps:
    driver = probe.driver(Mfrc522Driver)
    for name in list(part.tags) or [""]:
        text, reads = tr("Put any tag on {part}, by itself.", part=part.name), tr("reads any tag")
        if name:
            text = tr("Put {piece} on {part}, by itself.", piece=name, part=part.name)
            reads = tr("reads {piece}", piece=name)
        yield Instruction(text, ("place", name) if name else ("place",), confirm=False)
        until_us = probe.now_us + _TIMEOUT_US
        while not (read := (tag := driver.tag()) and name in ("", tag)) and probe.now_us < until_us:
            yield _POLL_US
        cause = tr_cause("mfrc522.wrong_tag", "It is another piece, or its id in `tags` is wrong.")
        causes = (
            [cause]
            if tag
            else [
                tr_cause("mfrc522.antenna_or_tag", "Its antenna is broken, or the tag is dead."),
                _WEAK,
            ]
        )
        if not probe.expect(reads, bool(read), tag or tr("no tag"), causes):
            return
    first = len(probe.samples)
    yield Instruction(tr("Leave it there."), confirm=False)
    yield _STEADY_US
    polls = [bool(each.args[1]) for each in probe.samples[first:] if each.part == part.name]
    share = 100 * sum(polls) / max(len(polls), 1)
    probe.measure(tr("polls answered"), share, low=70, unit="%", causes=_WEAK)
    yield Instruction(tr("Take the tag off {part}.", part=part.name), ("lift",))
