"""Checks that the chip keeps a setting, the magnet is strong and true, and the disc runs free."""

from collections import deque
from collections.abc import Generator, Iterable
from functools import partial
from typing import TYPE_CHECKING

from tablewire.drivers.core.calibration import Instruction
from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step, Steps, register_holds
from tablewire.drivers.parts.spinner import Spinner
from tablewire.drivers.parts.spinner.calibration import Measuring, set_lines
from tablewire.drivers.parts.spinner.driver import ADDRESS, ZPOS, As5600
from tablewire.drivers.parts.spinner.monitor import RunDownRecorder, is_free
from tablewire.drivers.parts.spinner.sensor import FAST_PERIOD_US, REST_DEG, shortest
from tablewire.errors import HardwareError

if TYPE_CHECKING:
    from tablewire.drivers.parts.spinner.run_down import RunDown

TIMEOUT_US = 12_000_000
_READINGS = 600  # a chip with one false reading in fifty passes these once in 180,000 times
_FALSE_DEG = 2.0  # from the readings a millisecond before and after
_POLL_INTERVAL_US, _STILL_POLLS = 50_000, 13  # a hand that is still aiming moves within 0.6 s
_ARCS = 8
_SPIN_TRIES, _SPIN_TIMEOUT_US = 3, 20_000_000
_MIN_SPIN_DEG = 400  # the bend shows as what repeats from one turn to the next
_MAX_WOBBLE_DEG = 0.04  # with no bird pecking, a good unit shows only the chip's noise, up to 0.02
_OFF_AXIS = tr_cause("spinner.magnet_off_axis", "Its magnet is off the axis: centre it to 0.25 mm.")
_MAGNET: dict[str, str] = {
    tr("missing"): tr_cause(
        "spinner.magnet_missing", "Its magnet is missing, or is not magnetised across its diameter."
    ),
    tr("weak"): tr_cause("spinner.magnet_weak", "Its magnet is too weak or too far from the chip."),
    tr("strong"): tr_cause(
        "spinner.magnet_strong", "Its magnet is too strong or too near the chip."
    ),
}
_LOOSE = tr_cause("spinner.loose_on_shaft", "Its magnet or its disc is loose on the shaft.")


def checks(part: Spinner) -> Iterable[Step]:
    yield Step(part.name, tr("keeps its settings"), "chips", keeps_settings)
    yield Step(part.name, tr("magnet"), "rest", partial(magnet, part))
    yield Step(part.name, tr("reads true"), "rest", false_readings)
    yield Step(part.name, tr("spin"), "hands", partial(spin, part))
    yield Step(part.name, tr("turn"), "hands", partial(turn, part))


def keeps_settings(probe: Probe) -> Steps:
    """ZPOS is forgotten at power-off, and does not touch the raw angle."""
    return register_holds(probe, ADDRESS, ZPOS, "ZPOS", 0x0FFF)


def magnet(part: Spinner, probe: Probe) -> None:
    chip = As5600(probe.toy.bus)
    reading, gain = chip.read(), chip.gain()
    issue = reading if isinstance(reading, str) else ""
    cause = _MAGNET[issue or ("weak" if gain > part.max_agc else "strong")]
    found = probe.expect(tr("finds its magnet"), not issue, issue, causes=[cause])
    if not (
        probe.measure(tr("AGC"), gain, low=part.min_agc, high=part.max_agc, causes=[cause]) & found
    ):
        probe.unusable.add(part.name)


def false_readings(probe: Probe) -> Steps:
    chip, angles = As5600(probe.toy.bus), []
    for _ in range(_READINGS):
        if not isinstance(reading := chip.read(), str):
            angles.append(reading)
        yield 1000
    jumps = sum(
        min(abs(shortest(angle - before)), abs(shortest(angle - after))) > _FALSE_DEG
        for before, angle, after in zip(angles, angles[1:], angles[2:], strict=False)
    )
    causes = [
        tr_cause(
            "spinner.false_angles",
            "It gives false angles: check its supply, that DIR is grounded, and the chip.",
        )
    ]
    if not probe.measure(
        tr("false readings"), jumps + _READINGS - len(angles), high=0, causes=causes
    ):
        probe.unusable.add(probe.part)


def spin(part: Spinner, probe: Probe) -> Steps:
    """A free disc slows smoothly, which shows a loose bearing, and the bend between the lines."""
    from tablewire.drivers.parts.spinner.run_down import fit, wobble_deg  # noqa: PLC0415

    text = tr("Flick {part} hard, for two turns or more, and let it stop.", part=part.name)
    spins, found, wobble = [], None, 0.0
    for _ in range(_SPIN_TRIES):  # in case a spin was weak, or was touched
        yield Instruction(text, ("flick",), confirm=False)
        if not (run_down := (yield from _run_down(probe))):
            break
        yield from _moved_and_left(probe, 1, 0)
        if abs(run_down[-1][1] - run_down[0][1]) >= _MIN_SPIN_DEG:
            spins.append(run_down)
            found, wobble = fit([run_down]), wobble_deg(spins)
            if is_free(found) and wobble <= _MAX_WOBBLE_DEG:
                break
        text = tr("Flick {part} again, harder, and do not touch it until it stops.", part=part.name)
    causes = [
        tr_cause("spinner.does_not_spin", "It jams, or was not flicked hard and left to stop."),
        _LOOSE,
    ]
    if passed := probe.expect(tr("spins"), found is not None, causes=causes):
        causes = [
            tr_cause("spinner.bearing_loose", "Its bearing is loose: tighten or replace it."),
            _LOOSE,
        ]
        passed = probe.measure(
            tr("wobble"), wobble, high=_MAX_WOBBLE_DEG, unit="deg", causes=causes
        )
    if passed and found and is_free(found):  # else the bend is measured only at the lines
        circle = range(0, 360, 5)
        bend = max(
            abs(true - at) for at, true in zip(circle, found.corrected_deg(circle), strict=True)
        )
        passed = probe.measure(
            tr("bend"), bend, high=part.max_bend_deg, unit="deg", causes=_OFF_AXIS
        )
    if not passed:
        probe.unusable.add(part.name)


def _run_down(probe: Probe) -> Generator[int, None, "RunDown | None"]:
    chip, recorder = As5600(probe.toy.bus), RunDownRecorder()
    until_us = probe.now_us + _SPIN_TIMEOUT_US
    while (t_us := probe.now_us) < until_us:
        angle_deg = _angle_deg(chip)
        if found := recorder.sample(t_us, angle_deg, probe.now_us - t_us):
            return found
        yield FAST_PERIOD_US
    return None


def _angle_deg(chip: As5600) -> float:
    if isinstance(reading := chip.read(), str):
        raise HardwareError(_MAGNET[reading])
    return reading


def turn(part: Spinner, probe: Probe) -> Steps:
    """The printed lines are the reference for linearity, and their readings the calibration."""
    text = tr(
        "Turn {part} once round, then on to the middle of its first section, {section}.",
        part=part.name,
        section=part.names[0],
    )
    yield Instruction(text, ("round",), confirm=False)
    middle_deg, arcs = yield from _moved_and_left(probe, _ARCS, 0)
    causes = [tr_cause("spinner.does_not_turn", "It jams, or was not turned right round."), _LOOSE]
    if not probe.measure(tr("eighths of a turn seen"), arcs, low=_ARCS, causes=causes):
        return
    probe.expect(tr("comes to rest"), middle_deg is not None, causes=[_LOOSE])
    if middle_deg is None:
        return
    pitch_deg = 360 / len(part.names)
    measure = partial(_set_on_line, probe, min(10, pitch_deg / 4))
    lines = yield from set_lines(part.name, part.names, middle_deg, measure)
    causes = [
        _OFF_AXIS,
        _LOOSE,
        tr_cause("spinner.wrong_disc", "Its disc does not have the unit file's sections."),
    ]
    max_deg = min(part.max_bend_deg, pitch_deg / 2)
    if probe.measure(tr("bend"), lines.worst_bend_deg(), high=max_deg, unit="deg", causes=causes):
        probe.calibration = lines


def _set_on_line(probe: Probe, min_deg: float, text: str, section: int) -> Measuring:
    yield Instruction(
        tr("{request_text} Then let go.", request_text=text), ("aim", section), confirm=False
    )
    reading_deg, _ = yield from _moved_and_left(probe, 1, min_deg)
    if reading_deg is None:
        raise HardwareError(
            tr_cause(
                "spinner.not_moved",
                "It was not moved and let go in {seconds} s.",
                seconds=TIMEOUT_US // 1_000_000,
            )
        )
    return reading_deg


def _moved_and_left(
    probe: Probe, min_arcs: int, min_deg: float
) -> Generator[int, None, tuple[float | None, int]]:
    """Where it rests after such a move, or None, and how many arcs of the circle it was seen in."""
    chip, until_us = As5600(probe.toy.bus), probe.now_us + TIMEOUT_US
    recent: deque[float] = deque(maxlen=_STILL_POLLS)
    arcs, start_deg, moved = set[int](), None, False
    while probe.now_us < until_us:
        angle_deg = _angle_deg(chip)
        start_deg = angle_deg if start_deg is None else start_deg
        moved |= abs(shortest(angle_deg - start_deg)) >= min_deg
        arcs.add(int(angle_deg * _ARCS / 360))
        recent.append(angle_deg)
        if moved and len(arcs) >= min_arcs and len(recent) == _STILL_POLLS:
            offsets = [shortest(each - angle_deg) for each in recent]
            if max(offsets) - min(offsets) <= REST_DEG:
                return (angle_deg + sum(offsets) / len(offsets)) % 360, len(arcs)
        yield _POLL_INTERVAL_US
    return None, len(arcs)
