"""The operator reads a code off the screen, which has a digit in each band of eight rows."""

from collections.abc import Iterable
from functools import partial

from tablewire.drivers.core.font import CELL_PX
from tablewire.drivers.core.framebuffer import WIDTH_PX, inverse, lettering, row
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import BUS, Probe, Question, Step, Steps, quiz
from tablewire.drivers.parts._oled import DIGITS, UNREADABLE, OledModule
from tablewire.drivers.parts._oled.driver import Screen

_MARGIN_PX = 2
_SHORT_CODE = 4  # digits
_BUS_CLOCKS = 12_000  # to send a whole frame


def checks(part: OledModule) -> Iterable[Step]:
    yield Step(part.name, tr("read a code"), "hands", partial(read_code, part))


def read_code(part: OledModule, probe: Probe) -> Steps:
    screen = probe.driver(Screen)
    right, given = yield from quiz(partial(_ask, probe, screen), (UNREADABLE,))
    screen.show(bytes(WIDTH_PX * screen.rows))
    found = (
        tr("dark, striped, scrambled or blinking")
        if given == UNREADABLE
        else tr("it was read wrongly")
    )
    causes = [
        probe.suspect(
            tr_cause(
                "oled.panel_broken",
                "If it is dark or has dark lines, its panel or ribbon is broken.",
            )
        ),
        probe.suspect(
            tr_cause(
                "oled.keeps_resetting",
                "If it blinks or goes dark, it keeps resetting: check its supply.",
            )
        ),
        probe.suspect(
            tr_cause(
                "oled.wrong_chip",
                "If it is scrambled, it has the wrong chip, as {example_text}.",
                example_text=part.WRONG_CHIP_EXAMPLE,
            )
        ),
        probe.suspect(tr_cause("oled.picture_lost", "The picture does not get through."), BUS),
    ]
    probe.expect(tr("shows a code"), given == right, found, causes=causes)


def picture_of(code: str) -> bytes:
    """Dark digits that step down a lit screen, on which any dead row or column is a line."""
    step_px = (WIDTH_PX - 2 * _MARGIN_PX - CELL_PX) // (len(code) - 1)
    rows = (row(bytes(_MARGIN_PX + n * step_px) + lettering(each)) for n, each in enumerate(code))
    return inverse(b"".join(rows))


def _ask(probe: Probe, screen: Screen) -> Steps:
    code = "".join(probe.random.choices(DIGITS, k=screen.rows))
    screen.show(picture_of(code))
    yield 2 * _BUS_CLOCKS * 1000 // probe.toy.unit.bus.speed_khz
    text = tr(
        "Type the {count} digits on {part}, from the top. Type {word} if it is dark, "
        "striped, scrambled or blinking.",
        count=len(code),
        part=probe.part,
        word=UNREADABLE,
    )
    # No code has a 0, which tells many a short serial number from a short code.
    digit = "[0-9]" if len(code) > _SHORT_CODE else "[1-9]"
    typed = yield Question(
        text, action=("read",), pattern=rf"{UNREADABLE}|(?:{digit}\s*){{{len(code)}}}"
    )
    return code, "".join(typed.split())
