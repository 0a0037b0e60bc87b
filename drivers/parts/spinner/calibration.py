"""The reading at each of a spinner's lines, set twice by hand."""

from collections.abc import Callable, Generator, Sequence

from tablewire.drivers.core.calibration import Instruction, Procedure
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.parts.spinner import Spinner
from tablewire.drivers.parts.spinner.driver import SpinnerDriver
from tablewire.drivers.parts.spinner.sensor import SpinnerCalibration, shortest
from tablewire.errors import HardwareError

AGREE_DEG = 0.9  # a careful hand is good to 0.2 degrees, so two settings differ by 0.3
MAX_BEND_DEG = 6.0  # a magnet within 0.25 mm of the axis bends the angle by under 4 degrees
_MORE_TRIES = 3
_POLL_INTERVAL_US, _MAX_POLLS = 50_000, 100

Measuring = Generator[Instruction | int, None, float]


def find_lines(name: str, sections: Sequence[str], driver: SpinnerDriver) -> Procedure:
    def measure(text: str, section: int, share: float = 0) -> Measuring:
        yield Instruction(text, (section, share))
        return (yield from _reading_at_rest(name, driver))

    driver.want(True)
    try:
        yield from _reading_at_rest(name, driver)
        middle_deg = yield from measure(
            f"Point at the middle of the first section, {sections[0]}.", 0, 0.5
        )
        lines = yield from set_lines(name, sections, middle_deg, measure)
    finally:
        driver.want(False)
    if (worst_deg := lines.worst_bend_deg()) > min(MAX_BEND_DEG, 180 / len(sections)):
        raise HardwareError(
            f"A line of {name} reads {worst_deg:.0f} degrees from its place. Centre the magnet to "
            "0.25 mm, check that it turns with the disc and that the unit file lists the disc's "
            "sections in order, and calibrate again."
        )
    return lines


def set_lines(
    name: str, sections: Sequence[str], middle_deg: float, measure: Callable[[str, int], Measuring]
) -> Generator[Instruction | int, None, SpinnerCalibration]:
    """`measure` has the pointer set where a section begins. `middle_deg` is in the first one."""

    def ends(section: int) -> dict[str, str]:
        return {"one": sections[section - 1], "other": sections[section]}

    def line(section: int, at_first: str) -> Measuring:
        onward = tr("On to the next line, between {one} and {other}.", **ends(section))
        return measure(onward if section else at_first, section)

    first = tr("Point exactly at its first line, between {one} and {other}.", **ends(0))
    again = tr("Round again: the first line, between {one} and {other}.", **ends(0))
    firsts, readings = [], []
    for section in range(len(sections)):
        firsts.append((yield from line(section, first)))
    for section, earlier in enumerate(firsts):
        later = yield from line(section, again)
        for _ in range(_MORE_TRIES):
            if abs(shortest(later - earlier)) > AGREE_DEG:
                text = tr(
                    "That differs. Turn away, and back to the same line, between "
                    "{one} and {other}.",
                    **ends(section),
                )
                earlier, later = later, (yield from measure(text, section))
        if abs(apart := shortest(later - earlier)) > AGREE_DEG:
            raise HardwareError(
                tr_cause(
                    "spinner.readings_differ",
                    "{part} reads {degrees} degrees apart on one line. Fix the magnet and the disc "
                    "firmly to the shaft, and calibrate again.",
                    part=name,
                    degrees=f"{abs(apart):.1f}",
                )
            )
        readings.append(round((earlier + apart / 2) % 360, 3))
    return SpinnerCalibration(tuple(readings), rising=shortest(middle_deg - readings[0]) > 0)


def _reading_at_rest(name: str, driver: SpinnerDriver) -> Measuring:
    driver.look_again()
    for _ in range(_MAX_POLLS):
        yield _POLL_INTERVAL_US
        if fault := driver.fault:
            raise HardwareError(f"{fault.text} {fault.hint}")
        if (reading_deg := driver.sensor.still_at_deg) is not None:
            return reading_deg
    raise HardwareError(
        f"{name} did not hold still in {_MAX_POLLS * _POLL_INTERVAL_US // 1_000_000} s. "
        "Let go of it, level the base, and calibrate again."
    )


def calibrate(part: Spinner, toy: Toy) -> Procedure:
    driver = toy.driver(part.role, SpinnerDriver)
    assert driver
    return find_lines(part.name, part.names, driver)
