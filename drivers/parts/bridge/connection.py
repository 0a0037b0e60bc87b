"""The host's end of the protocol: bytes and times go in, and messages and bytes come out.

no session --request: CONFIGURE--> CLOCK --> connected --request: POLL--> CLOCK, EDGES, SWEEP...
    ^---------------- REFUSED, or `restart` -----'
"""

import struct
from dataclasses import dataclass

from tablewire.drivers.core.sweeps import ChannelReading, Scan, Sweep
from tablewire.drivers.parts.bridge import protocol
from tablewire.drivers.parts.bridge.protocol import (
    VERSION,
    Edge,
    Frame,
    Kind,
    Message,
    Notice,
    OtherVersion,
    Parser,
    PollReport,
)

TICKS = 1 << 30  # MicroPython's ticks_us wraps here, after 17.9 minutes
MAX_DRIFT = 200e-6  # two crystals, with room to spare
STALE_US = 500_000  # input this old no longer answers what a player sees
QUIET_US = 20_000  # stamps are adjusted only this long after an edge, so never inside a race,
URGENT_US = 5000  # unless endless chatter has let them drift this far
_WRAP = 1 << 16
_MAX_UNANSWERED = 32


class DeviceClock:
    """Converts the board's ticks to the host's time.

    A reply is stamped between the request and its arrival, which bounds the offset.
    Old bounds widen by the most that the clocks can drift, and new ones narrow them again. So the
    middle follows the drift, and a slow round trip does not disturb it.
    """

    def __init__(self, asked_us: int, ticks: int, answered_us: int) -> None:
        self._device_us = ticks  # of the latest answer, with the wraps counted
        self._low_us: float = asked_us - ticks
        self._high_us: float = answered_us - ticks
        self._offset_us = 0
        self.adjust()

    @property
    def error_us(self) -> int:
        """How far `adjust` would move the stamps."""
        return round((self._low_us + self._high_us) / 2) - self._offset_us

    def observe(self, asked_us: int, ticks: int, answered_us: int) -> None:
        device_us = self._unwrap(ticks)
        slack_us = abs(device_us - self._device_us) * MAX_DRIFT
        low_us, high_us = asked_us - device_us, answered_us - device_us
        self._device_us = device_us
        self._low_us = max(self._low_us - slack_us, low_us)
        self._high_us = min(self._high_us + slack_us, high_us)
        if self._low_us > self._high_us:  # one of the clocks was slewed or stopped
            self._low_us, self._high_us = low_us, high_us

    def adjust(self) -> None:
        """Take up what was observed. Between two calls, intervals are exactly the board's."""
        self._offset_us += self.error_us

    def host_us(self, ticks: int) -> int:
        return self._unwrap(ticks) + self._offset_us

    def _unwrap(self, ticks: int) -> int:
        return self._device_us + (ticks - self._device_us + TICKS // 2) % TICKS - TICKS // 2


@dataclass
class Losses:
    frames: int = 0  # that the board numbered and the host never got
    edges: int = 0
    malformed_frames: int = 0
    damaged_requests: int = 0  # by the board's own count, since it started
    resets: int = 0


class Connection:
    """The protocol's state. No input raises an error. `session` must differ from run to run."""

    def __init__(self, settings: bytes, scan: Scan | None, session: int) -> None:
        self.losses = Losses()
        self.parser = Parser()
        self._settings = settings
        self._scan = scan
        self._session = session
        self._boot: int | None = None
        self._sequence = 0
        self.restart()

    @property
    def connected(self) -> bool:
        return self._clock is not None

    def restart(self) -> None:
        """Begin another session. Whatever is still on its way from the last one is ignored."""
        self._session = self._session % 0xFFFFFFFF + 1
        self._clock: DeviceClock | None = None
        self._asked_us: dict[int, int] = {}
        self._next_frame = 0
        self._next_edge: int | None = None
        self._edge_us: int | None = None

    def request(self, now_us: int, sweeping: bool) -> bytes:
        """What to send now. Each request states all that is wanted, so any may be lost."""
        self._sequence = (self._sequence + 1) % _WRAP
        self._asked_us[self._sequence] = now_us
        if len(self._asked_us) > _MAX_UNANSWERED:
            del self._asked_us[next(iter(self._asked_us))]
        if self.connected:
            return self._encode(Kind.POLL, protocol.POLL.pack(self._next_frame, sweeping))
        return self._encode(Kind.CONFIGURE, self._settings)

    def stop(self) -> bytes:
        return self._encode(Kind.STOP, b"")

    def receive(self, data: bytes, arrived_us: int, now_us: int) -> list[Message]:
        out: list[Message] = []
        for frame in self.parser.feed(data):
            # MicroPython's prompt echoes our own frames.
            if frame.session == self._session and frame.kind >= 0x80:
                try:
                    out += self._take(frame, arrived_us, now_us)
                except struct.error:
                    self.losses.malformed_frames += 1
                    out.append(Notice.MISSED)
        return out

    def _encode(self, kind: Kind, payload: bytes) -> bytes:
        return Frame(VERSION, kind, self._session, self._sequence, payload).encode()

    def _take(self, frame: Frame, arrived_us: int, now_us: int) -> list[Message]:
        if frame.version != VERSION:
            return [OtherVersion(frame.version)]
        if frame.kind == Kind.REFUSED:
            self.restart()
            bad_settings = frame.payload == protocol.BAD_SETTINGS
            return [Notice.SETTINGS_REFUSED if bad_settings else Notice.LAPSED]
        lost = (frame.sequence - self._next_frame) % _WRAP
        if lost >= _WRAP // 2:  # a repeat
            return []
        self._next_frame = (frame.sequence + 1) % _WRAP
        self.losses.frames += lost
        out: list[Message] = [Notice.MISSED] if lost and self.connected else []
        if frame.kind == Kind.CLOCK:
            out += self._time(frame.payload, arrived_us)
        elif frame.kind == Kind.EDGES and self._clock:
            out += self._report(frame.payload, self._clock, now_us)
        elif frame.kind == Kind.SWEEP and self._clock and self._scan:
            out.append(self._sweep(frame.payload, self._clock, self._scan, now_us))
        return out

    def _time(self, payload: bytes, arrived_us: int) -> list[Message]:
        sequence, ticks, boot, self.losses.damaged_requests = protocol.CLOCK.unpack(payload)
        asked_us = self._asked_us.pop(sequence, None)
        if asked_us is None or arrived_us - asked_us > STALE_US:
            return []
        if self._clock:
            self._clock.observe(asked_us, ticks, arrived_us)
            quiet = self._edge_us is None or self._clock.host_us(ticks) - self._edge_us > QUIET_US
            if quiet or abs(self._clock.error_us) > URGENT_US:
                self._clock.adjust()
            return []
        self._clock = DeviceClock(asked_us, ticks, arrived_us)
        was_reset, self._boot = self._boot not in (None, boot), boot
        self.losses.resets += was_reset
        return [Notice.RESET, Notice.CONNECTED] if was_reset else [Notice.CONNECTED]

    def _report(self, payload: bytes, clock: DeviceClock, now_us: int) -> list[Message]:
        first, levels, until = protocol.EDGES.unpack_from(payload)
        edges = [
            Edge(clock.host_us(ticks), code & 0x7F, code >= 0x80)
            for ticks, code in protocol.EDGE.iter_unpack(payload[protocol.EDGES.size :])
        ]
        until_us = clock.host_us(until)
        if now_us - (edges[0].t_us if edges else until_us) > STALE_US:
            return [Notice.MISSED] if edges else []
        expected, self._next_edge = self._next_edge, (first + len(edges)) % _WRAP
        if edges:
            self._edge_us = edges[-1].t_us
        if first == expected:
            return [PollReport(None, edges, until_us)]
        lost = (first - (expected or 0)) % _WRAP
        self.losses.edges += lost
        report = PollReport(levels, edges, until_us)
        return [Notice.MISSED, report] if lost else [report]

    def _sweep(self, payload: bytes, clock: DeviceClock, scan: Scan, now_us: int) -> Message:
        ticks, spacing_us = protocol.SWEEP.unpack_from(payload)
        if len(payload) != protocol.SWEEP.size + scan.channels * protocol.CHANNEL.size:
            raise struct.error("not the channels that were asked for")
        t_us, count = clock.host_us(ticks), scan.conversions
        if now_us - t_us > STALE_US:
            return Notice.MISSED
        sums = protocol.CHANNEL.iter_unpack(payload[protocol.SWEEP.size :])
        channels = [
            ChannelReading(a / count, b / count, c / count, d / count) for a, b, c, d in sums
        ]
        return Sweep(t_us, tuple(channels), spacing_us)
