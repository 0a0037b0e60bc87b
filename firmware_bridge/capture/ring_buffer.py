"""The last minute of a match, in memory, as segments that each start from a snapshot."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import Raw

from tablewire.drivers.core.events import Event
from tablewire.drivers.core.sensors import Sample
from tablewire.drivers.core.toy import Toy
from tablewire.firmware_bridge.capture.format import (
    EventEntry,
    SampleEntry,
    SavedState,
    Start,
    Timed,
    describe,
    encode,
    line_of,
)
from tablewire.firmware_bridge.capture.state import Snapshot

KEPT_US = 60_000_000
SEGMENT_US = 15_000_000
SEGMENT_BYTES = 512 * 1024  # a light pen produces about this much in SEGMENT_US
MAX_SEGMENTS = 8


@dataclass
class Segment:
    """Starts on the sensing loop. The controller joins once it has handled all earlier events."""

    t_us: int
    sensors: dict[str, SavedState]
    start: Callable[[], Start] | None = None  # lazy, since a long match is slow to serialise
    sensing: bytearray = field(default_factory=bytearray)
    controller: bytearray = field(default_factory=bytearray)


class RingBuffer:
    """The latest segments. `on_segment` runs on the sensing loop, and must post a `join`."""

    def __init__(self, toy: Toy, on_segment: Callable[[Segment], None]) -> None:
        self.copy_to: Callable[[bytes], None] | None = None
        self._toy = toy
        self._now_us = toy.loop.clock.now_us
        self._on_segment = on_segment
        self._snapshots = {name: Snapshot(sensor) for name, sensor in toy.sensors.items()}
        self._sensing_segment = self._controller_segment = Segment(self._now_us(), {})
        self._segments = deque[Segment](maxlen=MAX_SEGMENTS)
        self._events = 0
        self._rotating = False
        toy.sample_listeners += (self._on_sample,)
        toy.listen(self._on_event)

    def begin(self, start: Callable[[Segment], Callable[[], Start]]) -> None:
        self.join(self._sensing_segment, start(self._sensing_segment))

    def add(self, entry: Timed) -> None:
        """Append an entry to the controller stream."""
        self._add(self._controller_segment.controller, entry)

    def join(self, segment: Segment, start: Callable[[], Start]) -> None:
        segment.start, self._controller_segment = start, segment
        segments = self._segments
        segments.append(segment)
        while len(segments) > 1 and segments[1].t_us <= segment.t_us - KEPT_US:
            segments.popleft()
        self._rotating = False

    def last_minute(self) -> tuple[Callable[[], Start], bytes]:
        """The start state and the lines since then. Call it on the controller's thread."""
        segments = list(self._segments)
        while len(segments) > 1 and segments[1].t_us <= self._now_us() - KEPT_US:
            del segments[0]
        start = segments[0].start
        assert start
        # Copied one by one, since a buffer that is being joined cannot grow.
        sensing = [bytes(each.sensing) for each in segments]
        return start, b"".join([*sensing, *(each.controller for each in segments)])

    def _on_sample(self, sample: Sample) -> None:
        at_us, part, call, args = sample
        self._add(self._sensing_segment.sensing, SampleEntry(at_us, part, call, Raw(encode(args))))

    def _on_event(self, event: Event) -> None:
        self._events += 1
        entry = EventEntry(self._now_us(), self._events, self._toy.feeding, *describe(event))
        self._add(self._sensing_segment.sensing, entry)

    def _add(self, stream: bytearray, entry: Timed) -> None:
        line = line_of(entry)
        stream += line
        if self.copy_to:
            self.copy_to(line)
        due = entry.t_us - self._sensing_segment.t_us > SEGMENT_US or len(stream) > SEGMENT_BYTES
        if due and not self._rotating:
            self._rotating = True
            self._toy.loop.post(self._rotate)

    def _rotate(self) -> None:
        sensors = {name: snapshot.save() for name, snapshot in self._snapshots.items()}
        self._sensing_segment = Segment(self._now_us(), sensors)
        self._on_segment(self._sensing_segment)
