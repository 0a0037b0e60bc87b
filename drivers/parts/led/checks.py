"""The LED flashes a random number of times, and the operator counts and names its colour."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Question, Step, Steps, tr, tr_cause

from . import Led

_COLORS: dict[str, str] = {
    tr("red"): tr("is red"),
    tr("orange"): tr("is orange"),
    tr("yellow"): tr("is yellow"),
    tr("green"): tr("is green"),
    tr("blue"): tr("is blue"),
    tr("white"): tr("is white"),
}
_FAILURES: dict[str, str] = {
    tr("It stays off"): tr_cause(
        "led.dead", "It is broken, missing or reversed, or its wire is open."
    ),
    tr("It stays on"): tr_cause("led.shorted", "Its wire is shorted."),
}


def checks(part: Led) -> Iterable[Step]:
    yield Step(part.name, tr("flashes"), "hands", partial(_flash, part))


def _flash(part: Led, probe: Probe) -> Steps:
    led = probe.toy.part(part.name)
    name = tr("can flash")
    if (yield from probe.count_pulses("flash", lambda on: led.on(int(on)), _FAILURES, name=name)):
        led.on()
        try:
            seen = yield Question(tr("What colour is it?"), tuple(_COLORS), ("color",))
        finally:
            led.off()
        probe.expect(
            _COLORS[part.color],
            seen == part.color,
            seen,
            tr_cause("led.wrong_color", "The wrong LED is fitted."),
        )
