"""The I2C bus as the chips share it: failures are retried, and a hang is not waited out."""

import threading
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from tablewire.drivers.hal.interfaces import MAX_BLOCK, BusError, BusTimeout, Clock, I2CBus

TRIES = 4
TIMEOUT_US = 30_000  # Linux counts it in ticks of up to 10 ms, and the first may be cut short
HUNG_BACKOFF_US = 300_000  # so a hung bus takes a tenth of the loop's time at most
_ASSUMED_KHZ = 100  # Linux's speed until config.txt sets another
_CLOCKS_PER_BYTE = 20  # ten, and as many again for a core clock that has halved

T = TypeVar("T")


class Transfer(NamedTuple):
    """What was written to or read from an I2C chip, and the error if every try failed.

    >>> transfer = tablewire.Transfer(1000, 0x2A, register=0, data=bytes([120]), written=False)
    >>> transfer.data[0]
    120
    """

    t_us: int
    address: int
    register: int | None
    data: bytes
    written: bool
    error: str = ""


class Bus:
    """An I2C bus that retries failed transfers, and fails at once while the bus is hung."""

    def __init__(self, wire: I2CBus, clock: Clock, speed_khz: int = _ASSUMED_KHZ) -> None:
        self.holds_us: dict[object, int] = {}  # until when each reader has an undecided contact
        self.on_transfer: Callable[[Transfer], None] | None = None  # it must only queue
        self.failures: Counter[int] = Counter()  # by address, counting every try
        self.answered: set[int] = set()
        self._wire = wire
        self._clock = clock
        self._byte_us = _CLOCKS_PER_BYTE * 1000 // min(speed_khz, _ASSUMED_KHZ)
        self._hung_until_us = 0
        self._lock = threading.RLock()  # while a part hangs, other threads switch outputs off
        wire.set_timeout(TIMEOUT_US)

    @property
    def wanted_until_us(self) -> int:
        """Bulk transfers stay off the bus until then."""
        return max(self.holds_us.values(), default=0)

    def read(self, address: int, register: int, count: int, tries: int = TRIES) -> bytes:
        return self._traced(
            lambda: self._wire.read(address, register, count), tries, address, register
        )

    def probe_read(self, address: int, register: int) -> int | None:
        """Read a byte that the chip may rightly refuse, so a failure is not counted."""
        failures = self.failures[address]
        try:
            return self.read(address, register, 1, tries=1)[0]
        except BusError:
            self.failures[address] = failures
            return None

    def write(self, address: int, register: int, data: bytes, tries: int = TRIES) -> None:
        """Give `tries=1` where a chip must not take the first bytes twice."""
        self._traced(
            lambda: self._wire.write(address, register, data), tries, address, register, data
        )

    def receive(self, address: int, tries: int = TRIES) -> int:
        return self._traced(lambda: bytes([self._wire.receive(address)]), tries, address, None)[0]

    def send(self, address: int, value: int, tries: int = TRIES) -> None:
        self._traced(lambda: self._wire.send(address, value), tries, address, None, bytes([value]))

    def transfer(
        self, address: int, data: bytes = b"", count: int = 0, tries: int = TRIES
    ) -> bytes:
        """Write `data` as one message, and then read `count` bytes. Either may be left out."""
        data, listener = bytes(data), self.on_transfer
        seen = Transfer(self._clock.now_us(), address, None, data, bool(data))
        try:
            answer = self._attempt(lambda: self._plain(address, data, count), tries, address)
        except BusError as error:
            if listener:
                listener(seen._replace(error=str(error) or type(error).__name__))
            raise
        if listener and data:
            listener(seen)
        if listener and count:
            listener(seen._replace(data=answer, written=False))
        return answer

    def close(self) -> None:
        self._wire.close()

    def _plain(self, address: int, data: bytes, count: int) -> bytes:
        """Linux's timeout covers a whole transfer, so a long one is given longer."""
        if (length := len(data) + count) <= MAX_BLOCK:
            return self._wire.transfer(address, data, count)
        self._wire.set_timeout(TIMEOUT_US + length * self._byte_us)
        try:
            return self._wire.transfer(address, data, count)
        finally:
            self._wire.set_timeout(TIMEOUT_US)

    def _traced(
        self,
        transfer: Callable[[], T],
        tries: int,
        address: int,
        register: int | None,
        sent: bytes | None = None,
    ) -> T:
        if not (listener := self.on_transfer):
            return self._attempt(transfer, tries, address)
        seen = Transfer(self._clock.now_us(), address, register, sent or b"", sent is not None)
        try:
            answer = self._attempt(transfer, tries, address)
        except BusError as error:
            listener(seen._replace(error=str(error) or type(error).__name__))
            raise
        listener(seen._replace(data=answer) if isinstance(answer, bytes) else seen)
        return answer

    def _attempt(self, transfer: Callable[[], T], tries: int, address: int) -> T:
        if self._clock.now_us() < self._hung_until_us:
            raise BusTimeout("the I2C bus is hung")
        while True:
            try:
                with self._lock:
                    answer = transfer()
            except BusTimeout:
                self._hung_until_us = self._clock.now_us() + HUNG_BACKOFF_US
                raise
            except BusError:
                self.failures[address] += 1
                tries -= 1
                if tries <= 0:
                    raise
            else:
                self.answered.add(address)
                return answer
