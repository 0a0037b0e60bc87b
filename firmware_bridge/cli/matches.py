"""The `tablewire matches` command."""

from contextlib import closing
from pathlib import Path

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._options import data_dir_option, json_option
from tablewire.firmware_bridge.play.output.notifications import headline
from tablewire.firmware_bridge.storage.journal import KEEP_MB, Journal
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import plain

_MAX_MB = 1_000_000


@click.command("matches")
@click.option(
    "--keep",
    metavar="MB|all",
    help=f"List nothing, but set the size past which play drops the oldest. At first: {KEEP_MB}.",
)
@json_option
@data_dir_option
def command(keep: str | None, as_json: bool, data_dir: Path) -> None:
    """List the stored matches, oldest first.

    \b
    Examples:
      tablewire matches
      tablewire matches --keep all
    """
    if keep is not None:
        _keep(keep.strip().lower(), as_json, data_dir)
        return
    listing = None
    for listing in Journal(data_dir).matches():
        match, game, started, last = listing
        if as_json:
            print_json(
                {"match": match, "game": game, "finished": listing.finished, "started": started}
            )
            continue
        state = f"unfinished, at move {listing.moves}"
        if last and listing.finished:
            state = headline(last["outcome"], last["winners"])
        click.echo(plain(f"{match:<6} {started}  {game:<20} {state}"))
    if listing is None and not as_json:
        click.echo(f"No match is stored in {data_dir} yet.")


def _keep(size: str, as_json: bool, data_dir: Path) -> None:
    digits = size.removesuffix("mb").strip()
    if size != "all" and not (
        digits.isdecimal() and len(digits) < 9 and 1 <= int(digits) <= _MAX_MB
    ):
        raise InputError(f"--keep cannot be {size!r}. Give megabytes from 1 to {_MAX_MB}, or all.")
    mb = None if size == "all" else int(digits)
    with closing(Journal(data_dir)) as journal:
        before = journal.size_limit_mb()
        journal.set_size_limit(mb)
    if as_json:
        print_json({"keep_mb": mb, "was_mb": before})
    else:
        click.echo(f"{data_dir} now keeps {_kept(mb)}. It kept {_kept(before)}.")


def _kept(mb: int | None) -> str:
    return "every match" if mb is None else f"the newest {mb} MB of matches"
