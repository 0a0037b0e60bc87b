"""Checks what parts claim against what the Pi and the other parts offer. It knows no kind."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from tablewire.drivers.core.part import AddressClaim, ConfigIssue, Pin, PinClaim, SpiClaim
from tablewire.drivers.core.peripherals import (
    PWM_CHANNELS,
    SPI_BUSES,
    channel_owners,
    pwm_channel,
    spi_pins,
)
from tablewire.firmware_bridge.util.plugins import suggest

Offers = Mapping[str, tuple[str, ...]]
Claim = TypeVar("Claim", PinClaim, AddressClaim, SpiClaim)

_PI_USES = "switch", "stamped", "edges", "output", "tone", "pwm", "duty", "i2s"
_PI: Offers = {f"GPIO{n}": _PI_USES for n in range(2, 28)}
_EEPROM = ("GPIO0", "GPIO1")
_BUS_1 = {"GPIO2": "SDA", "GPIO3": "SCL"}
_PULLED_UP = "has a fixed pull-up, so it reads high unless something pulls it to ground"
_SERIAL = "belongs to the serial port, which must then be switched off"
_PIN_WARNINGS = {"GPIO2": _PULLED_UP, "GPIO3": _PULLED_UP, "GPIO14": _SERIAL, "GPIO15": _SERIAL}
_NEEDS = {
    "switch": "an input",
    "edges": "a Pi input that times every edge",
    "line": "a Pi pin, or an input of an MCP23017 or a PCF8574",
    "output": "an output",
    "scanned": "a pin of a bridge",
    "tone": "a pin that can play a tone",
    "pwm": "a PWM output",
    "duty": "an output",
}
_ADD_CONVERTER = (
    'The Pi has no analogue inputs: add a part with kind = "mcp3008" or kind = "ads1015", '
    'and use one of its pins, as in "adc.CH0" or "adc.AIN0".'
)
_MAX_NAMED = 8


class Claimed(NamedTuple, Generic[Claim]):
    part: str
    claim: Claim


class ClaimProblem(NamedTuple):
    part: str
    issue: ConfigIssue


@dataclass
class ClaimChecker:
    """Of two claims that clash, the later one is blamed."""

    bus_number: int | None
    hosts: dict[str, Offers] = field(default_factory=dict)
    pins: list[Claimed[PinClaim]] = field(default_factory=list)
    addresses: list[Claimed[AddressClaim]] = field(default_factory=list)
    spi: list[Claimed[SpiClaim]] = field(default_factory=list)
    with_spi_key: set[str] = field(default_factory=set)  # parts whose bus `spi` chooses
    jack_needs_pwm: bool = False
    jack_user: str = ""  # the part that says it is on the jack
    unknown: set[str] = field(default_factory=set)  # parts too wrong to say what they offer

    def findings(self) -> Iterator[ClaimProblem]:
        yield from self._pin_findings()
        yield from self._address_findings()
        yield from self._spi_findings()
        yield from self._pwm_findings()

    def _pin_findings(self) -> Iterator[ClaimProblem]:
        owners: dict[Pin, Claimed[PinClaim]] = {}
        for each in self.pins:
            key, pin = each.claim.key, each.claim.pin
            first = owners.setdefault(pin, each)
            shared = each.claim.shared_as and each.claim.shared_as == first.claim.shared_as
            if text := self._pin_error(each):
                yield ClaimProblem(each.part, ConfigIssue(key, text))
            elif each.claim.use == "i2s" and first.claim.use != "i2s":
                continue  # the part that can move has been told
            elif first is not each and not shared:
                text = f"{_both(each, first)} both use {pin}. {self._free_pins(each.claim)}"
                yield ClaimProblem(each.part, ConfigIssue(key, text))
            elif caution := _PIN_WARNINGS.get(str(pin)):
                text = f"{each.part} uses {pin}, which {caution}. {self._free_pins(each.claim)}"
                yield ClaimProblem(each.part, ConfigIssue(key, text, warning=True))

    def _pin_error(self, each: Claimed[PinClaim]) -> str:
        pin = each.claim.pin
        if pin.host in self.unknown:
            return ""
        if not self._offers(pin.host):
            hosts = [name for name, offers in self.hosts.items() if offers]
            cause = f"{pin.host} offers no pins"
            if pin.host not in self.hosts:
                cause = f"there is no part '{pin.host}'"
            hint = suggest(pin.host, hosts) if hosts else "Add an expander, or use a Pi pin."
            return f"{each.part} uses {pin}, but {cause}. {hint}"
        if (use := each.claim.use) != use.lower() and use.lower() in _PI_USES:
            return f'The kind of {each.part} claims {pin} for "{use}". Write "{use.lower()}" there.'
        if cause := self._why_not(pin, each.claim.use):
            return f"{each.part} uses {pin}, which {cause}. {self._free_pins(each.claim)}"
        return ""

    def _why_not(self, pin: Pin, use: str) -> str:
        uses = self._offers(pin.host).get(pin.label)
        if str(pin) in _EEPROM:
            return "is kept for a HAT's EEPROM"
        if uses is None:
            return "does not exist" if pin.host else "does not exist (the Pi has GPIO2 to GPIO27)"
        if str(pin) in _BUS_1 and self.addresses and self.bus_number == 1:
            return f"is taken by the I2C bus as {_BUS_1[pin.label]}"
        if purpose := self._spi_pins().get(pin):
            return f"is taken by {purpose}"
        if use != "i2s" and (i2s := [each for each in self._i2s() if each.claim.pin == pin]):
            return f"is taken by {i2s[0].part} as I2S {i2s[0].claim.key.upper()}"
        if _suits(use, uses):
            return ""
        need = _NEEDS.get(use, f"a pin for {use}")
        return f"is output-only, not {need}" if uses == ("output",) else f"is not {need}"

    def _i2s(self) -> list[Claimed[PinClaim]]:
        return [each for each in self.pins if each.claim.use == "i2s"]

    def _offers(self, host: str) -> Offers:
        return self.hosts.get(host, {}) if host else _PI

    def _free_pins(self, claim: PinClaim) -> str:
        """Suggest suitable free pins, on the same host if it has any."""
        if claim.use == "i2s":
            return "I2S has no other pins, so move what is on this one, or use a USB speaker."
        taken = self._taken_pins().union(_PIN_WARNINGS)
        for host in claim.pin.host, "", *self.hosts:
            offered = self._offers(host).items()
            names = [str(Pin(host, label)) for label, uses in offered if _suits(claim.use, uses)]
            if not host and claim.use == "pwm" and (hint := self._hardware_pwm_for(claim)):
                return hint
            if free := [name.removeprefix("GPIO") for name in names if name not in taken]:
                return f"Free pins: {', '.join(free[:_MAX_NAMED])}."
        if claim.use == "analog":
            return _ADD_CONVERTER
        return "No such pin is free: add a part that offers one."

    def _hardware_pwm_for(self, claim: PinClaim) -> str:
        """Suggest the pins whose channel no other part would hold, if there are any."""
        others = (each.claim for each in self.pins if each.claim is not claim)
        owners = channel_owners(each for each in others if not self._why_not(each.pin, each.use))
        usable = not self.jack_needs_pwm and self._free_pwm_gpios(owners)
        return self._free_pwm_pins(owners) if usable else ""

    def _taken_pins(self) -> set[str]:
        return {str(pin) for pin in (*self._spi_pins(), *(each.claim.pin for each in self.pins))}

    def _spi_pins(self) -> dict[Pin, str]:
        return spi_pins(each.claim for each in self.spi if not _spi_error(each))

    def _spi_findings(self) -> Iterator[ClaimProblem]:
        owners: list[Claimed[SpiClaim]] = []
        for each in self.spi:
            if text := _spi_error(each) or self._spi_clash(each, owners):
                yield ClaimProblem(each.part, ConfigIssue(each.claim.key, text))
            else:
                owners.append(each)

    def _spi_clash(self, each: Claimed[SpiClaim], owners: list[Claimed[SpiClaim]]) -> str:
        _, bus, cs = each.claim
        for first in (owner for owner in owners if owner.claim.bus == bus):
            if cs is None or first.claim.cs is None:
                alone, other = (each, first) if cs is None else (first, each)
                text = f"{_both(each, first)} both use SPI bus {bus}, "
                text += f"but {alone.part} has no chip select, so it needs a bus to itself. "
                if unused := sorted(set(SPI_BUSES) - {user.claim.bus for user in self.spi}):
                    return text + self._move_to_bus(other.part, unused[0])
                return f"{text}Put every other SPI part on the other bus, or take a part out."
            if cs == first.claim.cs:
                text = f"{_both(each, first)} both use chip select {cs} of SPI bus {bus}. "
                return text + self._free_chip_selects(bus)
        return ""

    def _move_to_bus(self, part: str, bus: int) -> str:
        key = f", with spi = {bus}" if part in self.with_spi_key else ""
        text, pins = f"Move {part} to bus {bus}{key}.", spi_pins([SpiClaim("", bus, 0)])
        if i2s := [each.part for each in self._i2s() if each.claim.pin in pins]:
            return f"{text} That bus has the pins of I2S, so give {i2s[0]} another output too."
        return text

    def _free_chip_selects(self, preferred: int) -> str:
        for bus in preferred, *SPI_BUSES:
            taken = {each.claim.cs for each in self.spi if each.claim.bus == bus}
            free = [str(cs) for cs in range(len(SPI_BUSES[bus].chip_selects)) if cs not in taken]
            if free and None not in taken:
                return f"Free chip selects on bus {bus}: {', '.join(free)}."
        return "Every chip select is taken: take a part out."

    def _pwm_findings(self) -> Iterator[ClaimProblem]:
        """A tone is fine in software, so it is only told when it loses its channel."""
        usable = [each for each in self.pins if not (each.claim.pin.host or self._pin_error(each))]
        in_unit_order = [each for part in self.hosts for each in usable if each.part == part]
        owners = channel_owners(each.claim for each in in_unit_order)
        for each in usable:
            key, pin, use, _ = each.claim
            channel = None if self.jack_needs_pwm else pwm_channel(each.claim)
            if channel is not None and owners[channel].pin != pin:
                first = next(other for other in usable if other.claim is owners[channel])
                text = f"{_both(each, first)} both need PWM channel {channel}, "
                text += f"which {pin} and {first.claim.pin} share before the Pi 5. "
                if use == "tone":
                    text += f"Software will make {each.part}'s tones. "
                text += self._free_pwm_pins(owners)
                yield ClaimProblem(each.part, ConfigIssue(key, text, warning=use == "tone"))
            elif self.jack_user and use == "tone" and pwm_channel(each.claim) is not None:
                text = f"Software will make {each.part}'s tones on {pin}. {self._jack_hint()}"
                yield ClaimProblem(each.part, ConfigIssue(key, text, warning=True))
            elif channel is None and use == "pwm":
                text = f"{each.part} gets software PWM on {pin}, so its pulses will jitter. "
                text += self._jack_hint() if self.jack_needs_pwm else self._free_pwm_pins(owners)
                yield ClaimProblem(each.part, ConfigIssue(key, text, warning=True))

    def _jack_hint(self) -> str:
        fix = f"give {self.jack_user}" if self.jack_user else "use a speaker part with"
        return f'The headphone jack needs both PWM channels: {fix} output = "usb", "hdmi" or "i2s".'

    def _free_pwm_gpios(self, owners: Mapping[int, PinClaim]) -> list[str]:
        taken = self._taken_pins()
        gpios = sorted(gpio for gpio, channel in PWM_CHANNELS.items() if channel not in owners)
        return [str(gpio) for gpio in gpios if f"GPIO{gpio}" not in taken]

    def _free_pwm_pins(self, owners: Mapping[int, PinClaim]) -> str:
        if free := self._free_pwm_gpios(owners):
            return f"Free pins with hardware PWM: {', '.join(free)}."
        return "No pin with hardware PWM is free: use one of 12 and 18, and one of 13 and 19."

    def _address_findings(self) -> Iterator[ClaimProblem]:
        owners: dict[int, Claimed[AddressClaim]] = {}
        for each in self.addresses:
            key, address, possible = each.claim
            first = owners.setdefault(address, each)
            if address in possible and first is each:
                continue
            if address in possible:
                text = f"{_both(each, first)} both have address {_hex(address)}. "
                text += self._free_addresses(possible)
            elif (meant := int(str(address), 16)) in possible:
                text = f"{each.part} cannot have address {address}, which is decimal. "
                text += f"Write {key} = {_hex(meant)}."
            elif address % 2 == 0 and address // 2 in possible:
                text = f"{each.part} cannot have address {_hex(address)}, which is the 8-bit form. "
                text += f"Write {key} = {_hex(address // 2)}."
            else:
                text = f"{each.part} cannot have address {_hex(address)}. "
                text += self._free_addresses(possible)
            yield ClaimProblem(each.part, ConfigIssue(key, text))

    def _free_addresses(self, possible: tuple[int, ...]) -> str:
        taken = {each.claim.address for each in self.addresses}
        if free := [_hex(address) for address in possible if address not in taken]:
            return f"Free addresses for this chip: {', '.join(free[:_MAX_NAMED])}."
        return "Every address that this chip can have is taken: take a chip out."


def _suits(use: str, offered: tuple[str, ...]) -> bool:
    return use in offered or (use == "duty" and ("pwm" in offered or "output" in offered))


def _spi_error(each: Claimed[SpiClaim]) -> str:
    _, bus, cs = each.claim
    if bus not in SPI_BUSES:
        return f"{each.part} uses SPI bus {bus}, which not every Pi has. Use bus 0 or 1."
    if cs is not None and cs not in range(count := len(SPI_BUSES[bus].chip_selects)):
        text = f"{each.part} uses chip select {cs}, which SPI bus {bus} does not have. "
        return f"{text}Its chip selects are numbered 0 to {count - 1}, and not by their GPIO."
    return ""


def _both(later: Claimed[Claim], first: Claimed[Claim]) -> str:
    if later.part == first.part:
        return f"{first.part}'s {first.claim.key} and {later.claim.key}"
    return f"{later.part} and {first.part}"


def _hex(address: int) -> str:
    return f"0x{address:02X}" if 0 <= address <= 0xFFFF else str(address)[:20]
