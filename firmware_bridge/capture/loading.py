"""Rebuilds the unit, calibrations, rules and match with which a capture starts."""

import tempfile
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.capture.format import (
    Capture,
    Position,
    as_data,
    damaged,
)
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.firmware_bridge.util.plugins import GAMES, KINDS
from tablewire.games.core import Game, IllegalMove


def unit_of(capture: Capture) -> Unit:
    """The capture's unit. It is loaded as a unit file, so that it gets the same validation."""
    stored, installed = capture.header.unit, KINDS.names()
    parts = {}
    for name, part in stored["parts"].items():
        if part["kind"] not in installed:
            raise InputError(
                f"In {capture.path}, {name!r} is of the kind {Path(part['kind']).name!r}, which is "
                "not installed, and a capture never runs a file. Give your own unit with --unit."
            )
        parts[name] = {key: value for key, value in part.items() if key != "name"}
    settings = {key: stored[key] for key in ("name", "bus", "pins")} | {"parts": parts}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "unit.toml")
        path.write_text(tomlkit.dumps(_without_none(settings)), encoding="utf-8")
        try:
            return load_unit(str(path))
        except InputError as error:
            first = str(error).splitlines()[0].removeprefix(f"{path}, ")
            raise InputError(
                f"The unit in {capture.path} is refused ({first!r}). Give your own with --unit."
            ) from None


def calibrations_of(capture: Capture, unit: Unit) -> dict[str, object]:
    calibrations = {}
    for part in unit.calibrated_parts():
        if stored := capture.header.calibrations.get(part.name):
            if stored[0] != as_data(part.calibrated_for()):
                raise InputError(
                    f"In {capture.path}, {part.name} was calibrated for {stored[0]}. "
                    "Give it the same in your unit."
                )
            calibrations[part.name] = msgspec.convert(stored[1], part.CALIBRATION)
    return calibrations


def rules_of(capture: Capture, given: type[Game[Any]] | None) -> type[Game[Any]]:
    position = capture.start.position
    if given is None and (position.from_file or position.game not in GAMES.names()):
        raise InputError(
            f"The game in {capture.path}, {position.game!r}, is not installed, and a capture "
            "never runs a file. Give your own copy with --game."
        )
    rules: type[Game[Any]] = given or GAMES.load(position.game, "GAME")
    if rules.id != position.game:
        raise InputError(f"{capture.path} is of {position.game!r}, not {rules.id}. Fix --game.")
    if rules.version != position.rules_version:
        raise InputError(
            f"{capture.path} was played under other rules of {rules.title}. "
            f"Replay it with tablewire {capture.header.version!r}."
        )
    return rules


def record_at(
    position: Position, rules: type[Game[Any]], journal: Journal, path: Path
) -> MatchRecord:
    game = rules(len(position.seats), position.referee, **position.options)
    record = MatchRecord(journal, game, position.seats, position.seed)
    record.id, record.saving, record.notes = position.match, position.saving, list(position.notes)
    try:
        for move in position.moves:
            record.match = record.match.play(*move)
    except IllegalMove:
        raise damaged(path, f"move {record.match.n + 1} of its match is not allowed") from None
    return record


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return value
