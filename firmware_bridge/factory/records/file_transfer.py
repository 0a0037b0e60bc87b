"""Transfers records and repairs as one file each, for a line that has no database."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from tablewire.drivers.core.qa.results import QaRecord
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.factory.records.codec import (
    NewerRecord,
    UnreadableRecord,
    decode,
    encode,
)
from tablewire.firmware_bridge.factory.records.forwarding import BATCH
from tablewire.firmware_bridge.factory.records.local import LocalRecords, unzip
from tablewire.firmware_bridge.factory.records.repairs import Repair, damage_in, decode_repair
from tablewire.firmware_bridge.factory.records.rows import (
    RecordRow,
    timestamp,
    to_record,
    to_row,
    unreadable_message,
)
from tablewire.firmware_bridge.util.files import replace_file
from tablewire.firmware_bridge.util.text_files import read_text

SUFFIX = ".qa.json"
REPAIR_SUFFIX = ".repair.json"  # the first release takes only `SUFFIX` from a folder
DAMAGED_SUFFIX = ".qa.damaged"
# A copy may be named "0042.qa (1).json" or "0042.QA.JSON", and macOS adds a ._ twin to each file.
_NAME = re.compile(r"[^.].*\.(qa|repair)(?:[ (_-][^.]*)?\.json", re.IGNORECASE)
_MAX_BYTES = 20_000_000


def write_unsent(local: LocalRecords, folder: Path) -> int:
    """Return how many files were written. Each is marked as sent once its file is synced."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Plug the stick in, or make the folder.")
    if folder.resolve().is_relative_to(local.path.parent.resolve()):
        raise InputError(f"{folder} is in the data folder. Give one on another disk.")
    sent, unit_file = 0, cache(local.unit_file)
    for rows in local.unsent_batches(BATCH):
        for row in rows:
            name = _file_name(row.serial, row.id)
            try:
                path, contents = folder / (name + SUFFIX), _contents(row, unit_file)
            except UnreadableRecord as error:
                path, contents = folder / (name + DAMAGED_SUFFIX), _damaged_contents(row)
                why = unreadable_message(row.id, row.serial, row.started, error)
                local.warn(f"{why} What is left of it goes to {path}.")
            _write(path, contents)
            sent += 1
        local.mark_sent(rows)
    return sent + _write_unsent_repairs(local, folder)


def _write_unsent_repairs(local: LocalRecords, folder: Path) -> int:
    rows = local.unsent_repairs()
    for row in rows:
        damage = damage_in(row)
        suffix = DAMAGED_SUFFIX if damage else REPAIR_SUFFIX
        path = folder / (_file_name(row.serial, row.id) + suffix)
        if damage:
            local.warn(f"{damage} What is left of it goes to {path}.")
        _write(path, str(row.body).encode())
        local.mark_repairs_sent([row])
    return len(rows)


def _file_name(serial: str, entry_id: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]", "_", f"{serial}_{entry_id}")


def _write(path: Path, contents: bytes) -> None:
    try:
        replace_file(path, contents)
    except OSError as error:
        raise TablewireError(
            f"Cannot write records to {path.parent}: {error.strerror}. Try another stick."
        ) from error


def _contents(row: RecordRow, unit_file: Callable[[str], str]) -> bytes:
    body = unzip(row.body)
    try:
        return encode(to_record(body, unit_file))
    except NewerRecord:
        return json.dumps(json.loads(body) | {"unit_file": unit_file(row.unit_file)}).encode()


def _damaged_contents(row: RecordRow) -> bytes:
    """Its columns as a line of JSON, and then its body as it was stored."""
    columns = {key: value for key, value in row._asdict().items() if key not in ("gist", "body")}
    body = row.body if isinstance(row.body, bytes) else str(row.body).encode()
    return json.dumps(columns, default=repr).encode() + b"\n" + body


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := sorted(each for each in path.glob("*") if _NAME.fullmatch(each.name)):
            yield from found
        else:
            raise InputError(f"{path} has no *{SUFFIX} file. Give the folder that records went to.")


def is_repair(path: Path) -> bool:
    found = _NAME.fullmatch(path.name)
    return found is not None and found[1].lower() == "repair"


def read_record(path: Path) -> QaRecord:
    text = read_text(path, _MAX_BYTES)
    try:
        record = decode(text)
        to_row(record)  # so that a number that overflows is refused here, by the file's name
        if json.loads(record.unit_file)["name"] == record.unit and record.id:
            return replace(record, started=_utc(record.started), ended=_utc(record.ended))
        raise ValueError("it contradicts itself")
    except NewerRecord:
        raise InputError(f"A newer tablewire wrote {path}. Upgrade tablewire.") from None
    except UnreadableRecord as error:
        raise InputError(
            f"{path} is not a factory record, or {error}. Copy it again, or move it aside."
        ) from None
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        cause = f" ({str(error)[:120]})" if isinstance(error, ValueError) else ""
        raise InputError(
            f"{path} is damaged, or is not a factory record{cause}. "
            "Copy it again, or move it aside."
        ) from None


def read_repair(path: Path) -> Repair:
    text = read_text(path, _MAX_BYTES)
    try:
        repair = decode_repair(text)
        keys = repair.id, repair.record, repair.serial
        if not all(keys) or "\0" in "".join((*keys, repair.lot, repair.station)):
            raise ValueError("a label is empty or has a NUL character")
        return replace(repair, at=_utc(repair.at), started=_utc(repair.started))
    except NewerRecord:
        raise InputError(f"A newer tablewire wrote {path}. Upgrade tablewire.") from None
    except (UnreadableRecord, ValueError, OverflowError) as error:
        raise InputError(
            f"{path} is not a valid repair: {str(error)[:160]}. Copy it again, or move it aside."
        ) from None


def _utc(written: str) -> str:
    """Times are sorted and searched as text, and a tool that rewrote the JSON may respell them."""
    moment = datetime.fromisoformat(written)
    if not moment.tzinfo:
        raise ValueError(f"the time {written!r} has no zone")
    return timestamp(moment)
