"""Checks that a unit has everything that a game needs."""

from collections.abc import Mapping

from tablewire.drivers.core.diagnostics.plugin_errors import plugin_errors_as
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.loader import UnitReport
from tablewire.firmware_bridge.play.loading.game_loader import (
    load_game,
    read_content,
    unit_options,
    unnamed_binding,
)
from tablewire.firmware_bridge.runtime.game_fit import check_fit
from tablewire.firmware_bridge.util.text import plain


def with_game(
    report: UnitReport, game: str, players: int | None, settings: Mapping[str, str]
) -> UnitReport:
    """Return the report with the game's problems added. A unit that has errors is not checked."""
    rules = load_game(game)
    values = unit_options(report.unit, rules, settings) if report.unit else {}
    rulebook = rules(players, False, **values, **read_content(rules, settings))
    if report.unit is None:
        return report
    with plugin_errors_as(InputError):
        problems, warnings = check_fit(report.unit, rulebook)
    if stray := unnamed_binding(rules):
        warnings.append(f"The binding {stray} is not used. End its file with `BINDING = {stray}`.")
    unit = None if problems else report.unit
    return UnitReport(unit, [*map(plain, problems)], [*report.warnings, *map(plain, warnings)])
