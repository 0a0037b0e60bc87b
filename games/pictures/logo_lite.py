"""The spinner, and each player's disc holder. Every colour has an emblem of its own."""

from collections.abc import Sequence

from tablewire.games.core import Group, Picture, Played, Scores, Shape, Text, player
from tablewire.games.core.view import Panel
from tablewire.games.logo_lite import LogoLite, Quiz
from tablewire.games.pictures._art import COLORS, INK, PAPER, backdrop, latest, spread, words
from tablewire.games.pictures._spinner import spinner

_PAINTS = COLORS | {"teal": "#1fa6a0"}
_EMBLEMS = {
    "red": Shape("heart", width=4.4),
    "yellow": Shape("star", width=4.8),
    "green": Shape("triangle", width=4),
    "blue": Shape("rect", width=3.4),
    "orange": Shape("circle", width=3.6),
    "purple": Shape("diamond", width=4.6),
    "white": Shape("path", path="M-.7 -2h1.4v1.3h1.3v1.4h-1.3v1.3h-1.4v-1.3h-1.3v-1.4h1.3z"),
    "teal": Shape("path", path="M1 -2a2.1 2.1 0 1 0 0 4a3 3 0 0 1 0 -4z"),
}


def objective(game: LogoLite) -> str:
    return "Answer right to spin, and be the first with a disc of every colour."


def pictures(
    game: LogoLite, quiz: Quiz, seat: int | None, recent: Sequence[Played]
) -> list[Picture | Panel]:
    just_spun = quiz.did[2]
    spun = just_spun or latest(recent, "Spin")[0]
    shapes: list[Shape | Group] = [
        backdrop(100, 70, "#fdeedd"),
        words(_status(game, quiz), 50, 5, 96),
        _spinner(game, spun, bool(just_spun)),
        words(f"{spun.title()}!" if just_spun else "", 22, 63, 40, 6),
        *(_holder(game, quiz, at, y) for at, y in enumerate(spread(game.seats, 39.5, 18, 59))),
    ]
    discs = Scores(f"Discs of {game.colours}", tuple(map(len, quiz.discs)))
    return [*_card(game, quiz, seat), Picture("", 100, 70, shapes), discs]


def _card(game: LogoLite, quiz: Quiz, seat: int | None) -> list[Text]:
    """Only the question master has the answer, until everyone has spoken."""
    if game.referee or quiz.step in ("draw", "full"):
        return []
    card = game.deck[quiz.card]
    line = card["questions"][quiz.line]
    theme = f"{card['type']}: {card['theme']}\n" if card["theme"] else ""
    question = Text(theme + line["question"])
    if quiz.step not in ("ask", "say"):
        return [question, Text(f"Answer: {line['answer']}")]
    if seat == game.left_of(quiz.player):
        return [question, Text(f"Answer (keep it secret): {line['answer']}")]
    return [question]


def _status(game: LogoLite, quiz: Quiz) -> str:
    master, asked = player(game.left_of(quiz.player)), player(game.answerer(quiz))
    if quiz.step == "full":
        return f"{asked} has every colour!"
    if quiz.step == "spin":
        return f"{asked} spins for a disc"
    if quiz.step == "draw":
        return f"{master} takes a card, to ask {asked}"
    count = game.questions if game.referee else len(game.deck[quiz.card]["questions"])
    return f"Question {quiz.line + 1} of {count}: {master} asks {asked}"


def _emblem(colour: str) -> Shape:
    return _EMBLEMS[colour]._replace(color=INK if colour in ("yellow", "white") else PAPER)


def _spinner(game: LogoLite, spun: str, just_spun: bool) -> Group:
    sections = [(_PAINTS[colour], Group([_emblem(colour)], scale=1.3)) for colour in game.spinner]
    arrow = Shape("path", color=PAPER, outline=INK, path="M0 -12l3.2 6h-2v12.5h-2.4v-12.5h-2z")
    at = game.spinner.index(spun) if spun else -0.5  # on a line, until the first spin
    wheel = spinner(sections, Group([arrow]), at, spun=just_spun)
    shapes = [Shape("circle", width=42, color=INK), *wheel, Shape("circle", width=3, color=INK)]
    label = f"The spinner shows {spun}" if spun else "The spinner"
    return Group(shapes, 22, 37, label, scale=0.95)


def _holder(game: LogoLite, quiz: Quiz, seat: int, y: float) -> Group:
    held = quiz.discs[seat]
    shapes: list[Shape | Group] = [
        Shape("rect", 0, 0, 54, 14, f"seat {seat}", outline=INK),
        words(player(seat), 0, -4.4, 50, 4),
    ]
    for colour, x in zip(game.spinner, spread(game.colours, 0, 8.6, 52), strict=True):
        if colour in held:
            disc = [Shape("circle", width=7.6, color=_PAINTS[colour], outline=INK), _emblem(colour)]
        else:
            disc = [
                Shape("circle", width=5.6, color="#0002"),
                _EMBLEMS[colour]._replace(color="#0003"),
            ]
        slot = Group(disc, x, 2.4, scale=min(1, 6 / game.colours))
        shapes.append(slot._replace(effect="pop" if quiz.did == ("new", seat, colour) else ""))
    return Group(shapes, 71.5, y, f"{player(seat)} has {', '.join(held) or 'no discs'}")
