"""Checks that the chip is an MCP23017, keeps its settings, and drives its interrupt line."""

from collections.abc import Iterable

from tablewire.drivers.core.qa.messages import tr, tr_cause
from tablewire.drivers.core.qa.steps import Probe, Step
from tablewire.drivers.parts._expander.checks import BROWNS_OUT, expander_of, line_is_free
from tablewire.drivers.parts._expander.interrupt import line_of
from tablewire.drivers.parts.mcp23017 import Mcp23017Part, driver as mcp

PATTERNS = b"\x55\xaa", b"\xaa\x55"


def checks(part: Mcp23017Part) -> Iterable[Step]:
    yield Step(part.name, tr("registers"), "chips", check_registers)
    if part.interrupt:
        yield Step(part.name, tr("interrupt"), "rest", check_interrupt)


def check_registers(probe: Probe) -> None:
    """IOCON at two addresses tells it from an MCP23008 or a PCF8574. DEFVAL moves no pin."""
    (part, host), bus = expander_of(probe), probe.toy.bus
    iocon, wrong_bits = bytes([mcp.MIRRORED_OPEN_DRAIN]), 0
    with host.suspended():
        bus.write(part.address, mcp.IOCON, iocon)
        again = bus.read(part.address, mcp.IOCON_AGAIN, 1)
        other = [
            tr_cause(
                "mcp23017.wrong_chip",
                "Another kind of chip is fitted, such as an MCP23008 or a PCF8574.",
            )
        ]
        if not probe.expect(tr("is an MCP23017"), again == iocon, tr("no"), causes=other):
            probe.unusable.add(part.name)
            return
        for pattern in PATTERNS:
            bus.write(part.address, mcp.DEFVAL, pattern)
            wrong_bits += (_word(probe, mcp.DEFVAL) ^ int.from_bytes(pattern, "little")).bit_count()
    probe.measure(
        tr("wrong bits"),
        wrong_bits,
        high=0,
        causes=[tr_cause("mcp23017.damaged", "It is damaged: replace it.")],
    )
    causes = [BROWNS_OUT, tr_cause("mcp23017.reset_floating", "Its RESET pin is not tied high.")]
    if not probe.measure(tr("resets"), host.resets, high=0, causes=causes):
        probe.unusable.add(part.name)


def check_interrupt(probe: Probe) -> None:
    """An input that is compared with the opposite of its level interrupts with no hand on it."""
    (part, host), bus = expander_of(probe), probe.toy.bus
    if not line_is_free(probe):
        return
    line, inputs = line_of(part, probe.toy), _word(probe, mcp.IODIR)
    if not inputs:
        return
    with host.suspended():
        opposite = _word(probe, mcp.GPIO) ^ 0xFFFF
        for register, value in (mcp.DEFVAL, opposite), (mcp.INTCON, inputs), (mcp.GPINTEN, inputs):
            bus.write(part.address, register, value.to_bytes(2, "little"))
        fired = line.low
    broken = [
        tr_cause(
            "mcp23017.interrupt_open",
            "The wire from its INTA to {pin} is open.",
            pin=part.interrupt,
        )
    ]
    if probe.expect(
        tr("interrupts"), fired, tr("{pin} stays high", pin=part.interrupt), causes=broken
    ):
        line.drain()
        if line.low:  # a switch may have changed just after the read
            line.drain()
        held = [
            tr_cause("mcp23017.interrupt_damaged", "Its INTA is damaged."),
            tr_cause("mcp23017.no_pull_up", "{pin} has no pull-up.", pin=part.interrupt),
        ]
        probe.expect(
            tr("lets go"), not line.low, tr("{pin} stays low", pin=part.interrupt), causes=held
        )


def _word(probe: Probe, register: int) -> int:
    address = expander_of(probe)[0].address
    return int.from_bytes(probe.toy.bus.read(address, register, 2), "little")
