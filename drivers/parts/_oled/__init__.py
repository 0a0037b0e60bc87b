"""What the kinds of I2C OLED screen share. A module is wired to SDA, SCL, 3.3 V and ground."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from tablewire.drivers.core.addresses import AutoAddressClaim, either
from tablewire.drivers.core.bus import Bus
from tablewire.drivers.core.part import AddressClaim, Component, Part

UNREADABLE = "0"
DIGITS = "12345679"  # at five pixels wide, 0 and 8 are too alike
ADDRESSES = 0x3C, 0x3D  # most modules ship at the first, and Adafruit's 128 x 64 at the second


class _Address(IntEnum):
    """To programs and stored files it is the number 0x3C, but no unit file gave it."""

    AUTO = ADDRESSES[0]


class OledModule(Part, frozen=True, kw_only=True):
    """A module on the I2C bus. It goes dark after `rest_after_s`, against burn-in."""

    WRONG_CHIP_EXAMPLE: ClassVar[str]  # a usual mix-up, for the factory test's finding
    UNRECORDED_KEYS: ClassVar = ("rotate",)

    address: int = _Address.AUTO
    rest_after_s: Annotated[float, Meta(ge=1, le=86_400)] = 300
    rotate: Literal[0, 180] = 0

    def is_screen(self) -> bool:
        return True

    @property
    def candidates(self) -> tuple[int, ...]:
        """The addresses at which the screen is looked for, in order."""
        return ADDRESSES if self.address is _Address.AUTO else (self.address,)

    def claims(self) -> Iterable[AddressClaim]:
        claim = AutoAddressClaim if self.address is _Address.AUTO else AddressClaim
        yield claim("address", int(self.address), ADDRESSES)

    def ping(self, bus: Bus, address: int) -> None:
        bus.write(address, 0x00, b"\xe3", tries=1)  # a NOP, as some modules refuse a read

    def module(self, what: str, number: str) -> Component:
        leads = {"SDA or Data": "SDA", "SCL or Clk": "SCL", "VCC or Vin": "3V3", "GND": "GND"}
        note = "Screens differ in the order of their pins, so go by the print. "
        if self.address is _Address.AUTO:
            note += f"Leave the address jumper alone: the screen is found at {either(ADDRESSES)}."
        else:
            note += (
                f"Set the address jumper on the back to 0x{self.address:02X}, "
                f"which some print as 0x{self.address * 2:02X}."
            )
        return Component("", what, leads, number, {"3V3": 40}, note)  # twice Adafruit's average
