"""Whether this computer is a Raspberry Pi, and where its device files are."""

import errno
import re
from contextlib import suppress
from pathlib import Path

from tablewire.drivers.hal.interfaces import PlatformError

DEVICES = Path("/dev")
PROC = Path("/proc")
_OVERVOLTED_OLD_STYLE = 0x100  # the first boards put this before their four digits
NO_HEADER = "This computer has no Raspberry Pi GPIO header"
# The system has run out of something, or forbids the call. No device causes these.
PLATFORM_ERRNOS = frozenset(
    {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.ENOBUFS, errno.ENOSPC, errno.ENOLCK}
    | {errno.EACCES, errno.EPERM, errno.EROFS, errno.EBADF}
)


def require_pi() -> int:
    """The Pi's revision code. Laptops have GPIO chips and I2C buses too, which are not ours."""
    try:
        revision = _read_revision()
    except (OSError, ValueError) as error:
        raise PlatformError(NO_HEADER) from error
    return revision & 0xFFFF if revision >> 16 == _OVERVOLTED_OLD_STYLE else revision


def _read_revision() -> int:
    with suppress(FileNotFoundError):
        return int((PROC / "device-tree/system/linux,revision").read_bytes()[:4].hex(), 16)
    found = re.search(r"^Revision\s*:(.*)", (PROC / "cpuinfo").read_text(), re.MULTILINE)
    return int(found[1] if found else "", 16)


def no_permission(path: Path | str, group: str) -> PlatformError:
    return PlatformError(
        f"This user may not open {path}: run `sudo usermod -aG {group} $USER` and log in again"
    )
