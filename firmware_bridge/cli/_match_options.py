"""Creates or resumes the match that a command's options describe."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tablewire.drivers.core.unit import Unit
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.cli._game_options import split_seats, split_settings
from tablewire.firmware_bridge.play.loading.game_loader import read_content, unit_options
from tablewire.firmware_bridge.play.output.names import checked_names
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord, new_seed
from tablewire.firmware_bridge.storage.journal import Journal, Listing
from tablewire.games.core import Game

names_option = click.option("--names", metavar="NAME,NAME,...", help="The players' names, by seat.")
resume_option = click.option(
    "--resume", is_flag=True, help="Go on with the newest unfinished match with a player's move."
)


def make_record(
    rules: type[Game[Any]],
    data_dir: Path,
    players: int | None,
    seats: str | None,
    settings: Iterable[str],
    seed: int | None,
    resume: bool,
    referee: bool = False,
    unit: Unit | None = None,
    player_names: str | None = None,
) -> MatchRecord:
    journal = Journal(data_dir)
    names = split_seats(seats, players)
    count, values = len(names) or players, read_content(rules, split_settings(settings))
    called = () if player_names is None else checked_names(player_names.split(","))
    if resume:
        record = _resumed(journal, rules, count, values, seed)
        record.seat(names or record.seats)
    else:
        values |= unit_options(unit, rules, values) if unit else {}
        if count is None and len(called) in rules.player_counts():
            count = len(called)
        rulebook = rules(count, referee, **values)
        seed = new_seed() if seed is None else seed
        record = MatchRecord(journal, rulebook, names or [HUMAN] * rulebook.seats, seed)
        record.storage_warning = journal.recover() or ""
    if len(called) > record.game.seats:
        raise InputError(
            f"--names gives {len(called)} names for {record.game.seats} players. Leave some out."
        )
    record.set_players(called or record.names, record.taken)
    if resume:
        click.echo(f"Resuming match {record.id} after move {record.match.n}.", err=True)
    return record


def _resumed(
    journal: Journal,
    rules: type[Game[Any]],
    count: int | None,
    values: dict[str, Any],
    seed: int | None,
) -> MatchRecord:
    if journal.recover():
        raise TablewireError(
            f"{journal.path} was damaged, and is now in {journal.quarantined_to}, so no match "
            "can be resumed. Leave out --resume to start one."
        )
    newest = journal.unfinished(rules.id)
    if not newest:
        raise InputError(
            f"No match of {rules.title} in {journal.data_dir} is unfinished. "
            "Leave out --resume to start one."
        )
    record = _newest_played(journal, rules, newest)
    stored = record.game
    asked = rules(count or stored.seats, stored.referee, **stored.values | values)
    same_rules = (asked.seats, asked.values) == (stored.seats, stored.values)
    if not same_rules or seed not in (None, record.match.seed):
        raise InputError(
            f"Match {record.id} began with other players, options or seed, and keeps them. "
            "Leave those flags out, or leave out --resume."
        )
    return record


def _newest_played(journal: Journal, rules: type[Game[Any]], listed: list[Listing]) -> MatchRecord:
    """The newest match with a person's move, so that a start without --resume hides none."""
    newest = MatchRecord.resume(journal, rules, listed[0].match)
    if newest.has_persons_move or (newest.match.n and HUMAN not in newest.seats):
        return newest
    for each in listed[1:]:
        with suppress(InputError):  # it was played under other rules
            if (older := MatchRecord.resume(journal, rules, each.match)).has_persons_move:
                return older
    return newest
