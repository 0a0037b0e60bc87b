"""The two files that production keeps in the data folder."""

from typing import TypeVar

import msgspec

from tablewire.errors import InputError
from tablewire.firmware_bridge.config.settings import LINE
from tablewire.firmware_bridge.factory.provisioning.root import Root
from tablewire.firmware_bridge.util.json_file import DamagedJson, JsonFile, NewerFormat, indented

FORMAT = 1
IDENTITY = "identity.json"
_MAX_BYTES = 64_000
_Stored = TypeVar("_Stored", "LineOptions", "Identity")


class LineOptions(msgspec.Struct, frozen=True, kw_only=True):
    """The station's settings. They are stored where the service's user can erase them."""

    format: int = FORMAT
    database: str = ""  # with none, records go to a USB stick
    lot: str = ""
    station: str = ""
    operator: str = ""
    language: str = "en"


class Identity(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    serial: str
    record: str  # the id of the pass that it ships on; empty while it waits for another
    board: str
    unit_file: str  # its digest


def read_line(root: Root) -> LineOptions:
    return (
        _read(root, LINE, LineOptions, "Write it again with `sudo tablewire qa reopen`.")
        or LineOptions()
    )


def read_identity(root: Root) -> Identity | None:
    return _read(root, IDENTITY, Identity, "Remove it, and test the unit again.")


def write(root: Root, facts: _Stored) -> None:
    name, mode = (LINE, 0o600) if isinstance(facts, LineOptions) else (IDENTITY, 0o644)
    root.store(name, _file(type(facts)).encode(facts), mode)


def _file(kind: type[_Stored]) -> JsonFile[_Stored]:
    return JsonFile(kind, FORMAT, max_bytes=_MAX_BYTES, dumps=lambda value: indented(value) + b"\n")


def _read(root: Root, name: str, kind: type[_Stored], hint: str) -> _Stored | None:
    if not (path := root.data(name)).exists():
        return None
    try:
        return _file(kind).read(path)
    except NewerFormat:
        raise InputError(f"A newer tablewire wrote {path}. Upgrade tablewire.") from None
    except (OSError, DamagedJson):
        raise InputError(f"{path} is damaged or cannot be read. {hint}") from None
