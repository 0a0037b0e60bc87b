"""Writes a whole file so that a power cut leaves the old one or the new one."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

_TEMP_FILE = re.compile(r"\..+\.(\d{1,9})\.tablewire\.tmp")


def replace_file(path: Path, contents: bytes | Iterable[bytes], mode: int | None = None) -> None:
    """Without a `mode`, a file keeps the one that it has. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None:
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE(path.stat().st_mode)
    _remove_stale_temp_files(path.parent)
    temp_file = path.with_name(f".{path.name}.{os.getpid()}.tablewire.tmp")
    try:
        # It is made with its mode, so that nobody can open a secret before the chmod.
        opener = partial(os.open, mode=0o666 if mode is None else mode)
        with open(temp_file, "wb", opener=opener) as file:
            if mode is not None:
                temp_file.chmod(mode)
            file.writelines([contents] if isinstance(contents, bytes) else contents)
            file.flush()
            os.fsync(file.fileno())
        temp_file.replace(path)
    finally:
        temp_file.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A new name, or a removal, is durable only once its folder is."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@cache  # once a folder, or writing many files would list it for each
def _remove_stale_temp_files(folder: Path) -> None:
    """Remove the temporary files of dead processes, such as a power cut leaves."""
    if os.name != "posix":  # on Windows, os.kill() cannot merely probe a process
        return
    for temp_file in folder.glob(".*.tmp"):
        if found := _TEMP_FILE.fullmatch(temp_file.name):
            with suppress(OSError):
                try:
                    os.kill(int(found[1]), 0)
                except ProcessLookupError:
                    temp_file.unlink()
