"""The `tablewire score` command."""

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._game_options import set_option, split_settings
from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.play.loading.game_loader import load_game, read_content
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.text import aligned


@click.command("score")
@click.argument("game")
@click.argument("rows", nargs=-1, required=True, metavar="ROW...")
@set_option
@json_option
@unused_data_dir_option
def command(game: str, rows: tuple[str, ...], settings: tuple[str, ...], as_json: bool) -> None:
    """Score a collecting board of qwordle or vector, and list what made the score.

    Type its rows from the top, with a dot for an empty space. On the shapes side, a tile is a
    colour (R, G, B or Y) and a shape (Circle, Square, Triangle or Diamond).

    \b
    Examples:
      tablewire score qwordle MATE
      tablewire score vector HEAR A..U T..N --set words=our-words.txt
      tablewire score qwordle RC,GC,BS,YS RT,.,.,YD --set side=shapes
    """
    rules = load_game(game)
    if not hasattr(rules, "score_rows"):
        raise InputError(f"{rules.title} has no board to score. Name a game such as qwordle.")
    values = read_content(rules, split_settings(settings))
    credits = rules.score_rows(rules(**values), rows)
    score = sum(credit.points for credit in credits)
    if as_json:
        words = [credit.what for credit in credits if credit.is_word]
        parts = [{"what": c.what, "where": c.where, "points": c.points} for c in credits]
        print_json({"score": score, "words": words, "parts": parts})
        return
    lines = aligned([(credit.what, str(credit.points)) for credit in credits])
    for credit, line in zip(credits, lines, strict=True):
        click.echo(f"{credit.where}  {line}")
    click.echo(f"Score: {score}")
