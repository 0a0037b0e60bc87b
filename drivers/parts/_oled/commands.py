"""Names the commands in a transfer to an OLED controller, for the bench page's bus log."""

from collections.abc import Mapping

from tablewire.drivers.core.bus import Transfer
from tablewire.drivers.core.part import Decoded
from tablewire.drivers.parts._oled.controller import DATA

Commands = Mapping[int, tuple[str, int]]  # each command's name and number of arguments

_COMMON_COMMANDS = {
    0x81: ("CONTRAST", 1),
    0xA0: ("SEGMENT_NORMAL", 0),
    0xA1: ("SEGMENT_REMAP", 0),
    0xA4: ("FOLLOW_RAM", 0),
    0xA6: ("NORMAL", 0),
    0xA8: ("MULTIPLEX", 1),
    0xAE: ("DISPLAY_OFF", 0),
    0xAF: ("DISPLAY_ON", 0),
    0xC0: ("SCAN_NORMAL", 0),
    0xC8: ("SCAN_REVERSED", 0),
    0xD3: ("OFFSET", 1),
    0xD5: ("CLOCK", 1),
    0xD9: ("PRECHARGE", 1),
    0xDA: ("COM_PINS", 1),
    0xDB: ("VCOMH", 1),
    0xE3: ("NOP", 0),
}


def decode_commands(transfer: Transfer, own_commands: Commands) -> Decoded:
    """`own_commands` are those that the chip adds to the common ones."""
    if not transfer.written:
        return Decoded(f"STATUS={transfer.data.hex().upper()}", "checks")
    if transfer.register == DATA:
        return Decoded(f"GDDRAM, {len(transfer.data)} bytes", "picture")
    commands, words, rest = {**_COMMON_COMMANDS, **own_commands}, [], transfer.data
    while rest:
        name, count = commands.get(rest[0]) or (_short_command(rest[0]), 0)
        words.append(f"{name}={rest[1 : 1 + count].hex(',').upper()}" if count else name)
        rest = rest[1 + count :]
    return Decoded(" ".join(words), "commands")


def _short_command(byte: int) -> str:
    """These carry their argument in their low bits."""
    if 0x40 <= byte < 0x80:
        return f"START_LINE={byte & 0x3F:02X}"
    name = {0x00: "LOW_COLUMN", 0x10: "HIGH_COLUMN", 0xB0: "PAGE"}.get(byte & 0xF0)
    return f"{name}={byte & 0x0F:X}" if name else f"{byte:02X}"
