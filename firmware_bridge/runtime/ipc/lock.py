"""The lock on this machine's hardware. The system releases it when its holder dies."""

import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tablewire.errors import HardwareError
from tablewire.firmware_bridge.util.text import printable

RUN_DIR = "TABLEWIRE_RUN_DIR"
_LOCK_NAME = "tablewire.lock"
_OWNER_BYTES = 4096
_COMMAND_CHARS = 300
# Anyone can write to the folder, so no link is followed.
_SAFE_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Owner(NamedTuple):
    pid: int
    user: int
    command: str


class HardwareBusy(HardwareError):
    """Another process has the hardware. `owner` is None until it has said who it is."""

    def __init__(self, owner: Owner | None) -> None:
        if owner is None:
            super().__init__("Another tablewire command is just opening the toy. Try again.")
        else:
            kill = "taskkill /F /PID" if sys.platform == "win32" else "kill"
            super().__init__(
                f"Process {owner.pid} ({owner.command}) has the toy. Stop it with Ctrl-C, "
                f"`{kill} {owner.pid}` or, if it is a service, `systemctl stop`; "
                "or watch it with `tablewire monitor UNIT`."
            )
        self.owner = owner


def run_dir() -> Path:
    """The same folder for every user, which the usual temporary folder is not."""
    if given := os.environ.get(RUN_DIR):
        return Path(given).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "tablewire")
    with suppress(OSError):
        if Path("/run/lock").stat().st_mode & stat.S_IWOTH:
            return Path("/run/lock")  # never swept, and a service's PrivateTmp does not hide it
    return Path("/tmp")


def this_user() -> int:
    if sys.platform == "win32":
        return 0
    return os.geteuid()


@contextmanager
def hardware_lock() -> Iterator[None]:
    """The file is never removed: two processes could then each lock a file of that name."""
    path = run_dir() / _LOCK_NAME
    try:
        file = _open(path)
    except OSError as error:
        raise _unusable(path, error.strerror) from error
    try:
        status = os.fstat(file)
        if not stat.S_ISREG(status.st_mode) or status.st_nlink != 1:
            raise _unusable(path, "it is a link, or is not a regular file")
        if not try_lock(file):
            raise HardwareBusy(_read_owner(file))
        command = " ".join([Path(sys.orig_argv[0]).name, *sys.orig_argv[1:]])
        owner = Owner(os.getpid(), this_user(), command[:_COMMAND_CHARS])
        _write_owner(file, json.dumps({"format": 1, **owner._asdict()}))
        try:
            yield
        finally:
            _write_owner(file, "")
    finally:
        os.close(file)


def recorded_owner() -> Owner | None:
    """The last process to take the lock and not release it. It may have been killed since."""
    try:
        file = os.open(run_dir() / _LOCK_NAME, _SAFE_OPEN_FLAGS | os.O_RDONLY)
    except OSError:
        return None
    try:
        return _read_owner(file)
    finally:
        os.close(file)


def _unusable(path: Path, why: str | None) -> HardwareError:
    return HardwareError(
        f"The lock {path} cannot be used ({why}). Remove it, or set {RUN_DIR} to another folder."
    )


def _open(path: Path) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = os.open(path, _SAFE_OPEN_FLAGS | os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        # In a sticky folder, Linux refuses O_CREAT on another user's file, even to root.
        try:
            return os.open(path, _SAFE_OPEN_FLAGS | os.O_RDWR)
        except PermissionError:
            return os.open(path, _SAFE_OPEN_FLAGS | os.O_RDONLY)  # enough to lock it
    if sys.platform != "win32":
        os.fchmod(file, 0o666)  # whatever the umask, the next user must be able to sign it
    return file


def try_lock(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt  # noqa: PLC0415

            os.lseek(file, _OWNER_BYTES, os.SEEK_SET)  # a locked byte cannot be read by others
            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl  # noqa: PLC0415

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _write_owner(file: int, record: str) -> None:
    with suppress(OSError):  # a full disk must not stop the toy
        os.ftruncate(file, 0)
        os.lseek(file, 0, os.SEEK_SET)
        os.write(file, record.encode())


def _read_owner(file: int) -> Owner | None:
    """Any user can write the lock file, so it is read as untrusted text."""
    try:
        os.lseek(file, 0, os.SEEK_SET)
        record = json.loads(os.read(file, _OWNER_BYTES))
    except (OSError, ValueError, RecursionError):
        return None
    match record:
        case {"pid": int(pid), "user": int(user), "command": str(command)} if pid > 0:
            return Owner(pid, user, printable(command))
    return None
