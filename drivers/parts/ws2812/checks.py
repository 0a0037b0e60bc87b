"""All the LEDs show each colour in a random order, and the operator names them."""

from collections.abc import Iterable
from functools import partial

from tablewire import Probe, Step, Steps, tr, tr_cause

from .._light.color_check import DARK, MIXED, name_colors
from . import Ws2812
from .driver import Ws2812Driver

_CAUSES = {
    DARK: tr_cause(
        "ws2812.dark", "It has no power, or its data wire is open or goes to DOUT in place of DIN."
    ),
    MIXED: tr_cause(
        "ws2812.led_broken",
        "The first wrong LED or the joint before it is broken, or `count` or `order` is wrong.",
    ),
    "white": tr_cause(
        "ws2812.core_clock", "The Pi's core clock is not fixed. Run `tablewire doctor`."
    ),
}


def checks(part: Ws2812) -> Iterable[Step]:
    yield Step(part.name, tr("shows colours"), "hands", partial(_show_colors, part))


def _show_colors(part: Ws2812, probe: Probe) -> Steps:
    strip, error = probe.toy.part(part.name), probe.driver(Ws2812Driver).error
    if not probe.expect(
        tr("is sent frames"),
        not error,
        causes=tr_cause("driver.hint", "{hint_text}", hint_text=error),
    ):
        return
    names = ("red", "green", "blue", "white")[: len(part.order)]
    strip.brightness(1)
    try:
        cause = tr_cause(
            "ws2812.wrong_order",
            "Its colours are not in the order {order}. Change `order`.",
            order=part.order,
        )
        yield from name_colors(probe, strip.fill, names, _CAUSES, cause)
    finally:
        strip.brightness(part.brightness)
