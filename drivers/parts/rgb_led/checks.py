"""The LED shows red, green and blue in a random order, and the operator names them."""

from collections.abc import Iterable

from tablewire import Probe, Step, Steps, tr, tr_cause

from .._light.color_check import DARK, MIXED, name_colors
from . import RgbLed

_SHORTED = tr_cause("rgb_led.shorted", "One of its wires is shorted.")
_CAUSES = {
    DARK: tr_cause(
        "rgb_led.dark",
        "A wire is open or shorted, or the LED's common leg is not as `common` says.",
    ),
    MIXED: _SHORTED,
    "white": _SHORTED,
}


def checks(part: RgbLed) -> Iterable[Step]:
    def show_colors(probe: Probe) -> Steps:
        show = probe.toy.part(part.name).on
        return name_colors(
            probe,
            show,
            list(part.pins),
            _CAUSES,
            tr_cause("rgb_led.swapped", "Two of its wires are swapped."),
        )

    yield Step(part.name, tr("shows colours"), "hands", show_colors)
