"""The `tablewire games` command."""

import click

from tablewire.errors import InputError
from tablewire.firmware_bridge.cli._options import json_option, unused_data_dir_option
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.util.output import print_json
from tablewire.firmware_bridge.util.plugins import GAMES
from tablewire.games.core.bots import bots_of
from tablewire.games.core.game import players_in_words


@click.command("games")
@json_option
@unused_data_dir_option
def command(as_json: bool) -> None:
    """List the games, with their options and bots.

    \b
    Example:
      tablewire games
    """
    for name in GAMES.names():
        try:
            game = load_game(name)
        except InputError as error:  # one broken plug-in must not hide the rest
            click.echo(str(error), err=True)
            continue
        options, bots = game.options(), list(bots_of(game))
        if as_json:
            defaults = {key: option.default for key, option in options.items()}
            facts = {"id": name, "title": game.title, "players": game.players}
            print_json(facts | {"options": defaults, "bots": bots})
            continue
        players = players_in_words(game)
        click.secho(name, bold=True, nl=False)
        click.echo(f"  {game.title}, for {players} players. Bots: {', '.join(bots)}.")
        for key, option in options.items():
            click.echo(f"    {key}={option.default}  {option.meaning} ({option.allowed})")
