"""A record as JSON that every release can read.

JSON has no infinity or NaN, and the first release reads each number as a float. A value that would
not survive this is stored as a stand-in, with its exact text in `found`, which a number otherwise
leaves empty. A new field would be dropped whenever the first release copied the record to a stick.
"""

import math
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import force_setattr, replace

from tablewire.drivers.core.qa.results import FORMAT, Measurement, QaRecord, StepResult
from tablewire.drivers.core.qa.step_values import (
    MAX_EXACT_INT,
    SCPI_INFINITY,
    SCPI_NAN,
    as_limit,
    as_text,
)
from tablewire.errors import TablewireError

MAX_STORED = 1e300  # the first release's report overflows on larger values
_DECODER = msgspec.json.Decoder(QaRecord)


class UnstorableRecord(TablewireError):
    """The record holds something that could not be read back."""


class UnreadableRecord(TablewireError):
    """The message is a clause that says why, for a caller that knows which record it is."""


class NewerRecord(UnreadableRecord):
    """A newer release wrote the record. It is intact, and can be forwarded unchanged."""


def encode(record: QaRecord) -> bytes:
    try:
        steps = tuple(map(stored_step, record.verdict.steps))
        body = msgspec.json.encode(replace(record, verdict=replace(record.verdict, steps=steps)))
        _DECODER.decode(body)
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise UnstorableRecord(
            f"The test's results cannot be stored ({error}). Check what its steps record."
        ) from error
    return body


def decode(body: bytes | str) -> QaRecord:
    try:
        record = _DECODER.decode(body)
    except (ValueError, RecursionError):
        record = _decode_untyped(body)
    _check_format(record.format)
    for step in record.verdict.steps:
        for measurement in step.measurements:
            _restore(measurement)
    return record


def is_well_typed(body: bytes) -> bool:
    try:
        _DECODER.decode(body)
    except (ValueError, RecursionError):
        return False
    return True


def stored_step(step: StepResult) -> StepResult:
    return replace(step, measurements=tuple(map(_stored, step.measurements)))


def _stored(measurement: Measurement) -> Measurement:
    value = measurement.value
    if not abs(value) < MAX_STORED:
        stand_in = SCPI_INFINITY if value > 0 else -SCPI_INFINITY if value < 0 else SCPI_NAN
        return replace(measurement, value=stand_in, found=repr(value))
    if isinstance(value, int) and abs(value) > MAX_EXACT_INT:
        return replace(measurement, found=repr(value))
    return measurement


def _restore(measurement: Measurement) -> None:
    """In place, which is safe because nothing else has seen the measurement yet."""
    for field in "value", "low", "high":
        if type(number := getattr(measurement, field)) is int and abs(number) <= MAX_EXACT_INT:
            force_setattr(measurement, field, float(number))
    if (text := measurement.found) and abs(measurement.value) >= MAX_EXACT_INT:
        with suppress(ValueError):
            exact = int(text) if text.lstrip("-").isdigit() else float(text)
            force_setattr(measurement, "value", exact)
            force_setattr(measurement, "found", "")


def _check_format(version: int) -> None:
    if version > FORMAT:
        raise NewerRecord("a newer tablewire wrote it")


def _decode_untyped(body: bytes | str) -> QaRecord:
    """The first release stored whatever a step gave it, of any type."""
    try:
        fields = msgspec.json.decode(body)
        _check_format(fields["format"])
        for step in fields["verdict"]["steps"]:
            for measurement in step.get("measurements", ()):
                _convert_measurement(measurement)
        for finding in fields["verdict"]["findings"]:
            _convert_suspects(finding)
        return msgspec.convert(fields, QaRecord)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f" ({str(error)[:120]})" if isinstance(error, ValueError) else ""
        raise UnreadableRecord(f"it is damaged{cause}") from None


def _convert_measurement(fields: dict[str, Any]) -> None:
    if not isinstance(fields["passed"], bool):
        # JSON may have changed the condition's truth, but only a failure was given suspects.
        fields["value"] = fields["passed"] = not fields.get("suspects")
    fields["name"] = as_text(fields["name"])
    for key in "unit", "found":
        fields[key] = as_text(fields.get(key))
    for key, unlimited in ("low", -math.inf), ("high", math.inf):
        limit = fields.get(key)  # a Decimal was stored as text
        fields[key] = as_limit(float(limit) if isinstance(limit, str) else limit, key, unlimited)
    _convert_suspects(fields)


def _convert_suspects(fields: dict[str, Any]) -> None:
    given = (s if isinstance(s, dict) else {"cause": s} for s in fields.get("suspects", ()))
    keys = "part", "where", "cause"
    fields["suspects"] = [{key: as_text(each.get(key)) for key in keys} for each in given]
