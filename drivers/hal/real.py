"""The backend for real hardware. Each library is imported when its device is opened."""

from collections.abc import Callable

from tablewire.drivers.hal.clock import SystemClock
from tablewire.drivers.hal.factories import AUTO, LIBRARIES, open_library
from tablewire.drivers.hal.i2c import LinuxBus
from tablewire.drivers.hal.interfaces import I2CBus, Pins, SerialPort, Speaker, SpiDevice
from tablewire.drivers.hal.sounds import Output
from tablewire.errors import InputError


class RealBackend:
    def __init__(self, library: str) -> None:
        if library not in (AUTO, *LIBRARIES):
            known = f"{', '.join(LIBRARIES)} or {AUTO}"
            raise InputError(f"There is no pin library {library!r}: use {known}.")
        self._library = library
        self.clock = SystemClock()

    def open_pins(self) -> Pins:
        """The working directory moves while lgpio is imported: call this before threads use it."""
        return open_library(self._library, self.clock)

    def open_i2c(self, number: int) -> I2CBus:
        return LinuxBus(number)

    def open_spi(self, bus: int, cs: int, hz: int, mode: int) -> SpiDevice:
        from tablewire.drivers.hal.spi import LinuxSpi  # noqa: PLC0415

        return LinuxSpi(bus, cs, hz, mode)

    def open_speaker(self, device: str = "", output: Output = "default") -> Speaker:
        from tablewire.drivers.hal.speaker import SystemSpeaker  # noqa: PLC0415

        return SystemSpeaker(device, output)

    def open_serial(
        self, port: str, on_data: Callable[[bytes], None], on_lost: Callable[[str], None]
    ) -> SerialPort:
        from tablewire.drivers.hal.serial import ThreadedPort  # noqa: PLC0415

        return ThreadedPort(port, on_data, on_lost)
