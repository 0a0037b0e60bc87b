"""What the colour TFT screens share. A module is wired to an SPI bus and a data/command pin."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

from tablewire import Component, ConfigIssue, Part, Pin, PinClaim, SpiClaim, Unit, tr

Side = Annotated[int, Meta(ge=16, le=320)]
Offset = Annotated[int, Meta(ge=0, le=320)]
Megahertz = Annotated[float, Meta(ge=1, le=62.5)]
Size = tuple[int, int]

FRAME_WIDTH, FRAME_HEIGHT = 128, 64  # of a game's picture
CORNERS = "top left", "top right", "bottom left", "bottom right"
BAD_PICTURE = tr("Anything else")


class TftModule(Part, frozen=True, kw_only=True):
    """Its panel is upright when it is no wider than high, and MADCTL's MX and MY are set."""

    dc: Pin
    width: Side
    height: Side
    reset: Pin | None = None
    backlight: Pin | None = None
    spi: int = 0
    cs: int = 0
    has_cs: bool = True
    spi_mhz: Megahertz = 15
    rotate: Literal[0, 90, 180, 270] = 0
    x_offset: Offset | None = None
    y_offset: Offset | None = None
    invert: bool = False
    order: Literal["RGB", "BGR"] = "RGB"
    rest_after_s: Annotated[float, Meta(ge=1, le=86_400)] = 300

    @property
    def size(self) -> Size:
        """The width and height of the picture."""
        return (self.height, self.width) if self.rotate % 180 else (self.width, self.height)

    @property
    def panel(self) -> Size:
        """The width and height of the upright panel."""
        return min(self.size), max(self.size)

    @property
    def turns(self) -> int:
        """The quarter turns clockwise from the upright panel to the picture."""
        return (self.rotate // 90 + (self.width > self.height)) % 4

    @property
    def offsets(self) -> Size:
        """Where the upright panel begins in the chip's memory."""
        x, y = self.usual_offsets()
        return (
            x if self.x_offset is None else self.x_offset,
            y if self.y_offset is None else self.y_offset,
        )

    @property
    def frame_box(self) -> tuple[int, int, int, int]:
        """The left, top, width and height of a game's picture, which is as large as fits."""
        width, height = self.size
        high = min(width // 2, height)
        return width // 2 - high, (height - high) // 2, 2 * high, high

    def usual_offsets(self) -> Size:
        raise NotImplementedError

    def memory(self) -> Size:
        """The columns and rows of memory that the chip addresses on this module."""
        raise NotImplementedError

    def is_screen(self) -> bool:
        return self.size[0] >= FRAME_WIDTH and self.size[1] >= FRAME_HEIGHT

    def too_small(self) -> str:
        return (
            f"{self.name} is {self.size[0]} x {self.size[1]} pixels, but text and games need "
            f"{FRAME_WIDTH} x {FRAME_HEIGHT}. Turn it with rotate, or draw images on it."
        )

    def claims(self) -> Iterable[PinClaim | SpiClaim]:
        yield SpiClaim("cs", self.spi, self.cs if self.has_cs else None)
        for key in "dc", "reset", "backlight":
            if pin := getattr(self, key):
                yield PinClaim(key, pin, "output")

    def validate(self, unit: Unit) -> Iterable[ConfigIssue]:
        (width, height), (x, y), (columns, rows) = self.panel, self.offsets, self.memory()
        memory = f"the {self.kind.upper()}'s memory of {columns} x {rows}"
        if width > columns or height > rows:
            fix = "Check its kind, width and height."
            yield ConfigIssue("width", f"{self.name} is larger than {memory}. {fix}")
        elif x + width > columns or y + height > rows:
            key = "x_offset" if x + width > columns else "y_offset"
            yield ConfigIssue(key, f"{self.name}'s {key} puts it outside {memory}. Lower it.")
        if self.role == "screen" and not self.is_screen():
            yield ConfigIssue("width", self.too_small())
        if self.dc.host:
            yield ConfigIssue("dc", f"{self.name}'s dc changes with each command. Use a Pi pin.")
        if not self.has_cs and (self.spi or not self.reset):
            text = f"{self.name} has no CS pin, so it needs SPI bus 0 and a reset pin. Give both."
            yield ConfigIssue("has_cs", text)

    def circuit(self, unit: Unit) -> Iterable[Component]:
        leads: dict[str, Pin | str | None] = {
            "VCC or Vin": "3V3",
            "GND": "GND",
            "SCK or SCL": "SCLK",
            "MOSI or SDA": "MOSI",
            "CS": "CS" if self.has_cs else None,
            "DC or A0": self.dc,
            "RST or RES": self.reset or "3V3",
            "BL or LED": self.backlight or "3V3",
        }
        note = "A TFT's SCL and SDA are SPI pins, not I2C. Skip any lead that the module lacks."
        if self.backlight:
            note += " BL must be a logic input: a Pi pin cannot power the backlight itself."
        what = f"{self.kind.upper()} TFT module, {self.width} x {self.height}, SPI"
        wired = {lead: place for lead, place in leads.items() if place}
        yield Component("", what, wired, "", {"3V3": 100}, note)  # assumed: mostly the backlight
