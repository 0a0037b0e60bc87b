import pytest
from msgspec import convert
from msgspec.structs import replace

from support.factory import told
from tablewire.drivers.core.qa.steps import Step
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts.light_pen.circuit import PEN_MW_SR
from tablewire.drivers.parts.light_pen.model import SimPen
from tablewire.drivers.parts.light_pen.sensor import PenMove
from tablewire.drivers.parts.light_pen.triangulation import PenCalibration
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.operator import SimOperator
from tablewire.firmware_bridge.factory.simulated.testing import try_twin
from tablewire.firmware_bridge.runtime.selftest.common_checks import settle
from tablewire.firmware_bridge.runtime.selftest.runner import PlanRunner

UNIT = load_unit("trace")


def pen_verdict(*faults, seed=0, unit=UNIT, room=None, mw_sr=None, **limits):
    twin = build_twin(unit, seed, faults, room=room)
    if mw_sr:
        twin.part("pen", SimPen).ball.mw_sr = mw_sr
    plan = [Step("", "settles", "bus", settle), *replace(UNIT.parts["pen"], **limits).checks()]
    with Toy(UNIT, twin) as toy:
        return PlanRunner(toy, plan, [SimOperator(toy, twin)]).run()


def test_a_good_pen_passes_and_its_calibration_places_it():
    verdict = pen_verdict(seed=3)
    assert verdict.outcome == "pass"
    twin, events = build_twin(UNIT, 3), []
    with Toy(UNIT, twin, {"pen": convert(verdict.calibrations["pen"], PenCalibration)}) as toy:
        toy.listen(events.append)
        toy.driver("pen", object).want(True)
        twin.part("pen", SimPen).hold_at(0.3, 0.7)
        toy.loop.run(lambda: twin.now_us > 1_000_000)
    last = [each for each in events if isinstance(each, PenMove)][-1]
    assert (last.x, last.y) == pytest.approx((0.3, 0.7), abs=0.04)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("dead", "infrared LEDs"),
        ("sun", "Sun or a hot lamp"),
        ("top-left-v-dead", "top-left-v is dead"),
        ("top-right-h-covered", "top-right-h is covered"),
        ("bottom-right-h-dim", "bottom-right-h is dim"),
        ("open-select2", "wire S1 (pico.GP3) is"),
        ("select1-swapped-with-select2", "S0 (pico.GP2) or S1 (pico.GP3) is"),
        ("select2-shorted-to-select3", "S1 (pico.GP3) or S2 (pico.GP4) is"),
        ("stuck-steady", "pico.GP27"),
        ("pulsed-shorted-to-steady", "pico.GP26"),
    ],
)
def test_a_fault_is_one_finding_that_names_it_and_nothing_is_calibrated(fault, words):
    verdict = pen_verdict(f"pen:{fault}")
    [finding] = verdict.findings
    assert words in finding.suspects[0].cause
    assert (verdict.outcome, verdict.suspects, verdict.calibrations) == ("fail", ["pen"], {})


@pytest.mark.parametrize("seed", [0, 1])
def test_the_brightest_pen_fails_when_faded_and_the_faintest_good_one_passes(seed):
    faintest, brightest = PEN_MW_SR
    assert "is faint" in told(pen_verdict("pen:faded", seed=seed, mw_sr=brightest))
    assert pen_verdict(seed=seed, mw_sr=faintest, room="dark").outcome == "pass"


def test_an_unbiased_board_passes_in_daylight_and_is_named_in_the_dark(unbiased):
    unit = load_unit(str(unbiased))
    assert pen_verdict(unit=unit, room="window").outcome == "pass"
    for room in "led", "light=50":
        assert "unbiased" in told(pen_verdict(unit=unit, room=room))


def test_two_weak_diodes_are_both_named():
    said = told(pen_verdict("pen:top-left-h-dim", "pen:bottom-left-v-dead"))
    assert "top-left-h is dim" in said
    assert "bottom-left-v is dead" in said


def test_the_limit_on_the_position_error_is_the_unit_files():
    assert "position error" in told(pen_verdict(max_error_percent=0.1))


def test_a_bridge_that_is_pulled_out_is_blamed_instead_of_the_pen():
    assert pen_verdict("pico:unplugged@5s").suspects == ["pico"]


def test_flicker_that_saturates_a_good_pen_is_not_blamed_on_its_wiring():
    verdict = try_twin(UNIT, 1, room="lamp,flicker=30%")

    assert "flickering lamps" in told(verdict)
    assert "reads as" not in told(verdict)
