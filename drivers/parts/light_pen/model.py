"""A light pen in a hand, and the frame that sees it.

diode -> first stage (70 µA) -+-------------------------------> multiplexer -> steady
                              +-> AC-coupled stage (6 µA) ----> multiplexer -> pulsed
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import cos, dist, exp, hypot, sin, tau
from typing import NamedTuple

from tablewire.drivers.core.calibration import Action
from tablewire.drivers.core.sim_controls import Pad, SimAction, SimControls, SimState
from tablewire.drivers.parts.light_pen import LightPenFrame
from tablewire.drivers.parts.light_pen.physics import (
    COUPLING_US,
    MAX_OFFSET_V,
    RAIL_V,
    REFERENCE_V,
    ROOM_UA_PER_LX,
    Ball,
    Diode,
    PenHand,
    ac_stage_volts,
    first_stage_volts,
    mean_volts,
)
from tablewire.drivers.sim.faults import FaultClass, SimPart
from tablewire.drivers.sim.twin import Twin
from tablewire.drivers.sim.wire import Wire
from tablewire.errors import InputError

Stroke = Sequence[tuple[float, float, int]]

_MIN_FLOOR_V = 0.001  # assumed: the datasheet gives only the worst case
_SUN_LX = 40_000
_STILL_US = 400  # the pen's light is worked out once for the readings of one channel
_GLIDE_US_PER_MM, _DWELL_US, _MAX_BEHIND_US = 1000, 40_000, 200_000
_LEFT = {"dead": 0.0, "dim": 0.3, "covered": 0.02}  # of a diode's light
_MEANINGS = {"dead": "gives no current", "dim": "gives 30% of its current", "covered": "is covered"}
_RING_US = 1_000_000
_AIM_US, _RELEASE_US = 400_000, 250_000  # to set the ball on a mark, and to see that it is taken
_ACROSS_US, _REST_US, _LIFT_US = 1_500_000, 60_000, 300_000  # the pace of a hand that draws


class PenWires(NamedTuple):
    select: Sequence[Wire]
    pulse: Wire
    pulsed: Wire
    steady: Wire


class SimPen(SimPart):
    """Places are fractions of the frame's width and height as the drawer sees it, y down.

    Until `new` is set, the pen is worn and the diodes have drifted since the day of calibration.
    """

    MARGIN = 0.13  # of the frame, which a hand keeps clear of each edge
    FAULTS = {
        "dead": "The pen's infrared LEDs do not light.",
        "faded": "The pen gives half its light.",
        "sun": "Direct sun falls on the frame, and saturates the diodes that face it.",
    }
    FAULT_CLASSES = {
        "dead": FaultClass.DEAD,
        "faded": FaultClass.OPTICAL,
        "sun": FaultClass.NOISE,
        "*-dead": FaultClass.OPTICAL,
        "*-dim": FaultClass.OPTICAL,
        "*-covered": FaultClass.OPTICAL,
    }

    def __init__(self, part: LightPenFrame, twin: Twin, wires: PenWires) -> None:
        super().__init__()
        build, noise = twin.random(f"{part.name}/build"), twin.random(part.name)
        size_mm, diodes = part.frame, part.diodes
        self.new = False
        self.ball = Ball(build)
        self.hand = PenHand(noise)
        self._twin, self._world, self._noise = twin, twin.world, noise
        self._wires, self._size_mm = wires, size_mm
        built = {name: Diode(name, *size_mm, build) for name in sorted(diodes)}
        self.diodes = [built[name] for name in diodes]
        self._views = [noise.uniform(0.7, 1) for _ in diodes]  # each faces another part of the room
        self.floor_v = build.uniform(_MIN_FLOOR_V, RAIL_V)
        self._references_v = [
            REFERENCE_V * part.biased + build.uniform(-MAX_OFFSET_V, MAX_OFFSET_V) for _ in diodes
        ]
        self._held: dict[int, tuple[int, float]] = {}
        self._left = [1.0] * len(diodes)
        self._mean_pulse, self._mean_us = 0.0, 0
        self._seen = -1, 0, 0.0
        wires.pulse.pull("gate resistor", False)
        wires.pulsed.volts_at = self._pulsed_volts
        wires.steady.volts_at = self._steady_volts

    @property
    def lit(self) -> bool:
        """Whether its button is down, which lights its visible LED."""
        return self.hand.at(self._world.now_us).lit

    def trace(self, strokes: Sequence[Stroke]) -> int:
        """Draw strokes of (x, y, t_us from now), dark between them. Gives the time of the end."""
        now_us = self._world.now_us
        self.hand.stop(now_us)
        for stroke in strokes:
            for index, (x, y, t_us) in enumerate(stroke, 1):
                self.hand.go(now_us + t_us, *self._mm(x, y), index < len(stroke))
        return self.hand.last.t_us

    def move(self, x: float, y: float, lit: bool) -> None:
        """Follow a mouse or a finger: glide to a place, and there press or let go of the button."""
        hand, now_us, to = self.hand, self._world.now_us, self._mm(x, y)
        hand.at(now_us)
        last_us, x_mm, y_mm, was_lit = hand.last
        start_us = max(now_us, last_us)
        hand.go(start_us, x_mm, y_mm, was_lit)
        glide_us = round(hypot(to[0] - x_mm, to[1] - y_mm) * _GLIDE_US_PER_MM) if was_lit else 0
        end_us = max(start_us, min(start_us + glide_us, now_us + _MAX_BEHIND_US))
        hand.go(end_us, *to, lit)
        if lit != was_lit:  # no finger presses or lets go for less
            hand.go(end_us + _DWELL_US, *to, lit)
        self._world.at(hand.last.t_us, lambda: None)  # displays look while the world has a future

    def hold_at(self, x: float, y: float) -> None:
        """Hold the lit pen on a mark, as steadily as a person who is taking care."""
        self.hand.tilt_deg, self.hand.depth_mm = 15.0, 5.0
        x_mm, y_mm = (self._noise.gauss(each, 1.5) for each in self._mm(x, y))
        self.hand.stop(self._world.now_us)
        self.hand.go(self._world.now_us, x_mm, y_mm, True)

    def photocurrents(self, channel: int, t_us: int) -> tuple[float, float]:
        """A diode's microamps for each lux of room light, and from the pen while it is pulsed."""
        diode = self.diodes[channel]
        gain = diode.gain * self._left[channel] * (1 if self.new else diode.drift)
        return gain * self._views[channel] * ROOM_UA_PER_LX, gain * self._pen_ua(channel, t_us)

    def possible_faults(self) -> Mapping[str, str]:
        return dict(self.FAULTS) | {
            f"{diode.name}-{fault}": f"The diode {diode.name} {meaning}."
            for diode in self.diodes
            for fault, meaning in _MEANINGS.items()
        }

    def fault_changed(self, fault: str) -> None:
        self._left = [
            min([1.0, *(_LEFT[each] for each in _LEFT if self.faults[f"{diode.name}-{each}"])])
            for diode in self.diodes
        ]

    def _mm(self, x: float, y: float) -> tuple[float, float]:
        return x * self._size_mm[0], y * self._size_mm[1]

    def _steady_volts(self, t_us: int) -> float:
        return self._first_stage(t_us)[0]

    def _pulsed_volts(self, t_us: int) -> float:
        now_v, held_v = self._first_stage(t_us)
        return ac_stage_volts(now_v - held_v)

    def _first_stage(self, t_us: int) -> tuple[float, float]:
        """The chosen channel's output, and the mean that its coupling capacitor holds."""
        channel = sum(wire.high << bit for bit, wire in enumerate(self._wires.select))
        diode, pulse, room = self.diodes[channel], self._wires.pulse.high, self._twin.room
        kept = exp(min(self._mean_us - t_us, 0) / COUPLING_US)
        self._mean_pulse, self._mean_us = pulse + (self._mean_pulse - pulse) * kept, t_us
        ua_per_lx, pen_ua = self.photocurrents(channel, t_us)
        in_sun = "sun" in self.faults and diode.name.startswith("bottom")
        sun_ua = _SUN_LX * ua_per_lx if in_sun else 0
        stage = self._references_v[channel], self.floor_v
        now_ua = room.light_at(t_us) * ua_per_lx + sun_ua + pen_ua * pulse
        room_ua = room.light_lx * ua_per_lx
        mean_ua = room_ua + sun_ua
        held_v = self._hold(channel, t_us, mean_volts(mean_ua, room_ua * room.flicker, *stage))
        mean_v = first_stage_volts(mean_ua, *stage)
        held_v += (first_stage_volts(mean_ua + pen_ua, *stage) - mean_v) * self._mean_pulse
        if room.flicker and room.flicker_hz:  # a little of it gets through, a quarter cycle late
            late_ua = room.light_at(t_us - 250_000 / room.flicker_hz) * ua_per_lx + sun_ua
            share = 1 / hypot(1, tau * room.flicker_hz * COUPLING_US / 1e6)
            held_v += (first_stage_volts(late_ua, *stage) - mean_v) * share
        return first_stage_volts(now_ua, *stage), held_v

    def _hold(self, channel: int, t_us: int, mean_v: float) -> float:
        """The coupling capacitor follows a change of light, from the channel's last reading."""
        last_us, held_v = self._held.get(channel, (t_us, mean_v))
        held_v = mean_v + (held_v - mean_v) * exp(min(last_us - t_us, 0) / COUPLING_US)
        self._held[channel] = t_us, held_v
        return held_v

    def _pen_ua(self, channel: int, t_us: int) -> float:
        seen_channel, seen_us, current_ua = self._seen
        if channel != seen_channel or t_us - seen_us > _STILL_US:
            pose = None if "dead" in self.faults else self.hand.pose(t_us)
            current_ua = self.ball.current_ua(self.diodes[channel], pose) if pose else 0.0
            current_ua *= (1 if self.new else self.ball.worn) / (2 if "faded" in self.faults else 1)
            self._seen = channel, t_us, current_ua
        return current_ua


def _timed(
    strokes: Iterable[Iterable[tuple[float, float]]],
) -> list[list[tuple[float, float, int]]]:
    """The hand rests at both ends of each stroke, so that a single point is a dot."""
    try:
        lines = [[(float(x), float(y)) for x, y in stroke] for stroke in strokes]
    except (TypeError, ValueError):
        lines = [[]]
    if not all(line and all(0 <= x <= 1 and 0 <= y <= 1 for x, y in line) for line in lines):
        raise InputError("Give strokes of points from 0 to 1, as in [[(0.2, 0.2), (0.8, 0.5)]].")
    timed, t_us = [], 0
    for line in lines:
        t_us += _LIFT_US
        points = [(*line[0], t_us)]
        t_us += _REST_US
        for point in line:
            t_us += round(dist(points[-1][:2], point) * _ACROSS_US)
            points.append((*point, t_us))
        t_us += _REST_US
        timed.append([*points, (*line[-1], t_us)])
    return timed


def simulate(part: LightPenFrame, twin: Twin) -> SimPart:
    select = [twin.wire(str(pin)) for pin in part.select]
    others = (twin.wire(str(pin)) for pin in (part.pulse, part.pulsed, part.steady))
    return SimPen(part, twin, PenWires(select, *others))


def sim_controls(part: LightPenFrame, twin: Twin) -> SimControls:
    pen = twin.part(part.name, SimPen)
    ring = [
        (0.5 + 0.3 * cos(tau * n / 40), 0.5 + 0.3 * sin(tau * n / 40), _RING_US * n // 40)
        for n in range(41)
    ]

    def touch(x: float, y: float, down: bool) -> None:
        span = 1 - 2 * pen.MARGIN
        pen.move(pen.MARGIN + x * span, pen.MARGIN + y * span, down)

    return SimControls(
        (SimAction("ring", lambda: pen.trace([ring]), _RING_US),),
        lambda: SimState(pen.lit),
        pad=Pad(part.width_mm / part.height_mm, touch),
    )


def perform(part: LightPenFrame, twin: Twin, action: Action) -> Iterator[int]:
    pen = twin.part(part.name, SimPen)
    if action[0] == "draw":
        yield pen.trace(_timed(action[1])) - twin.world.now_us + _LIFT_US
        return
    pen.new = True
    if action[0] == "touch":  # and keep the button down, until there is something else to do
        yield _AIM_US
        pen.hold_at(*action[1:])
        try:
            yield 60_000_000
        finally:
            twin.after(_RELEASE_US, lambda: pen.trace([]))
    elif action[0] == "hold":
        pen.hold_at(*action[1:])
    else:
        pen.trace([])
    yield 20_000
