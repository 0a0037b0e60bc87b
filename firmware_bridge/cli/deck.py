"""The `tablewire deck` commands."""

from pathlib import Path

import click

from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.play.decks import logo_deck, percent_deck, tangled_deck
from tablewire.firmware_bridge.play.decks._deck import DeckRow, Sheet
from tablewire.firmware_bridge.play.decks._unread import unread_choices
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import counted
from tablewire.firmware_bridge.util.text_files import encoding_note
from tablewire.games.core import packaged

_DECKS = {
    "tangled": (tangled_deck, "tangled.csv"),
    "team-of-rivals": (tangled_deck, "tangled.csv"),
    "what-percent": (percent_deck, "what_percent.csv"),
    "logo-lite": (logo_deck, "logo_lite.csv"),
}
_GAME = click.Choice(list(_DECKS), case_sensitive=False)


@click.group("deck")
def command() -> None:
    """Check your own deck of quiz cards, or print a built-in one to start from.

    \b
    Example:
      tablewire deck show tangled > cards.csv
      tablewire deck check cards.csv
    """


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--game", type=_GAME, help="Default: inferred from the columns and answers.")
@json_option
@unused_data_dir_option
def check(file: Path, game: str | None, as_json: bool) -> None:
    """List the questions of a CSV, XLSX or JSON deck, and every fault with its row and its fix.

    Exits with 0 if there is no fault, 1 if there are some, and 2 if the file cannot be read.

    \b
    Example:
      tablewire deck check cards.xlsx
    """
    sheet = Sheet(file)
    guessed = game is None
    game = game or _likeliest_game(sheet)
    cards = _DECKS[game][0].build(sheet)
    faulty_rows = {row for row, _ in sheet.faults}
    # A fault in the headings makes every row unreliable.
    for entry in [] if sheet.header.line in faulty_rows else sheet.entries:
        if entry.row not in faulty_rows:
            _print_question(entry, game, as_json)
    for warning in sheet.placed(sheet.warnings):
        click.echo(f"Warning: {warning}", err=True)
    if sheet.guessed_lines:
        click.echo(encoding_note(file, sheet.guessed_lines), err=True)
    if guessed and not as_json:
        click.echo(f"The game was guessed to be {game}. Name another with --game.")
    if faults := sheet.placed(sheet.faults):
        click.echo("\n".join(faults), err=True)
        click.echo(f"As a deck for {game}, it has {counted(len(faults), 'fault')}.", err=True)
        raise click.exceptions.Exit(1)
    if not as_json:
        size = f"{counted(len(sheet.entries), 'question')} on {counted(len(cards), 'card')}"
        click.echo(f"{file} is ok for {game}: {size}.")


@command.command()
@click.argument("game", type=_GAME, metavar="GAME")
@unused_data_dir_option
def show(game: str) -> None:
    """Print a game's built-in deck as CSV, ready to edit.

    GAME is tangled, team-of-rivals, what-percent or logo-lite.

    \b
    Example:
      tablewire deck show what-percent > cards.csv
    """
    click.echo(packaged(_DECKS[game][1]).encode(), nl=False)


def _likeliest_game(sheet: Sheet) -> str:
    if sheet.has_choices:
        return "tangled"
    if not any(entry.theme for entry in sheet.entries) and percent_deck.holds_percentages(sheet):
        return "what-percent"
    return "tangled" if unread_choices(sheet) else "logo-lite"


def _print_question(entry: DeckRow, game: str, as_json: bool) -> None:
    answer = entry.percent if game == "what-percent" else entry.answer
    if as_json:
        print_json({"question": entry.question, "answer": answer, "choices": entry.choices})
        return
    shown = "(a count of the players)" if answer is None else answer
    sign = "%" if isinstance(answer, int) else ""
    wrong = " / ".join(choice for choice in entry.choices if choice != answer)
    click.echo(f"{entry.row:>4}  {entry.question}  {shown}{sign}{wrong and f'  (not {wrong})'}")
