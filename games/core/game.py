"""What a game is: pure rules over immutable states."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic

from tablewire.errors import InputError
from tablewire.games.core.options import Option, TurnTimer
from tablewire.games.core.page_rules import PageRules
from tablewire.games.core.picture import Picture, Played
from tablewire.games.core.turns import Ask, Chance, S, Turn, draw
from tablewire.games.core.view import Panel, Prompt, View

# A bot keeps no state. It gets the game, the state as its seat knows it, and its turn.
Bot = Callable[[Any, Any, Ask[Any], Random], str]


class IllegalMove(InputError):
    """The rules do not allow this move now."""


class Game(Generic[S]):
    """The rules of a game, as pure functions of an immutable state.

    Subclass it with the facts, `start`, `turn` and `view`. An instance holds the options.

    >>> class Toss(tablewire.Game):
    ...     id, title, players = "toss", "Toss", (2, 2)
    ...     def start(self):
    ...         return ""
    ...     def turn(self, side):
    ...         if side:
    ...             return tablewire.won(0 if side == "heads" else 1, f"It is {side}.")
    ...         return tablewire.Chance("Toss", ("heads", "tails"), lambda state, move: move)
    ...     def view(self, side, seat):
    ...         return tablewire.View((tablewire.Text(side),))
    >>> Toss().turn("tails").winners
    (1,)
    """

    id: ClassVar[str]
    title: ClassVar[str]
    players: ClassVar[tuple[int, int]]  # the fewest and the most
    cooperative: ClassVar[bool] = False  # whether all win or lose together
    version: ClassVar[int] = 1  # raise it when stored moves would no longer replay
    bots: ClassVar[Mapping[str, Bot]] = {}  # the best first; "monte-carlo" and "random" are added
    how_to_play: ClassVar[str] = ""  # for the toy's screen; a blank line starts a page
    # A game may make an `Option` of either of these.
    bot_reaction_ms: Any = 450  # the median time that a bot takes in a timed turn
    bot_slips: Any = 0.0  # how often it makes another sensed move than it meant

    def __init__(
        self, seats: int | None = None, referee: bool = False, /, **values: object
    ) -> None:
        self.referee = referee  # whether it is played beside real cards and pieces
        self.seats = self.players[0] if seats is None else seats
        if self.seats not in self.player_counts():
            raise InputError(f"{self.title} is for {players_in_words(self)} players, not {seats}.")
        for name in dir(type(self)):
            if name != "TurnTimer" and getattr(type(self), name, None) is TurnTimer:
                raise InputError(
                    f"In {self.title}, `{name}` lacks its brackets. Write `{name} = TurnTimer()`."
                )
        options = self.options()
        if unknown := sorted(values.keys() - options.keys()):
            known = f"Its options are: {', '.join(options)}." if options else "It has none."
            raise InputError(f"{self.title} has no option '{unknown[0]}'. {known}")
        self.values = {
            name: option.value_of(values.get(name, option.default))
            for name, option in options.items()
        }
        vars(self).update(self.values)
        timers = (name for name, option in options.items() if isinstance(option, TurnTimer))
        self.turn_timer_ms: int = 1000 * next((self.values[name] for name in timers), 0)
        self.set_up()

    @classmethod
    def player_counts(cls) -> Sequence[int]:
        """How many may play. A game for teams leaves some numbers out."""
        return range(cls.players[0], cls.players[1] + 1)

    @classmethod
    def options(cls) -> dict[str, Option[Any]]:
        return {
            name: value
            for base in reversed(cls.__mro__)
            for name, value in vars(base).items()
            if isinstance(value, Option)
        }

    def set_up(self) -> None:
        """Work out what follows from the options, and `require` that they fit together."""

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise InputError(f"In {self.title}, {otherwise}. Change its options.")

    def start(self) -> S:
        raise NotImplementedError

    def turn(self, state: S) -> Turn[S]:
        """Who acts now and how, or the result."""
        raise NotImplementedError

    def view(self, state: S, seat: int | None) -> View:
        """What a seat sees, or with None the table. It is given the state as `known` leaves it."""
        raise NotImplementedError

    def pictures(
        self, state: S, seat: int | None, recent: Sequence[Played]
    ) -> Sequence[Picture | Panel]:
        """What the pages show in place of the view's panels. It is given the state as `view` is.

        `recent` has the last few moves that everyone saw, oldest first.
        """
        return self.view(state, seat).panels

    def objective(self) -> str:
        """How to win, in one sentence, which the pages always show."""
        return ""

    def page_rules(self) -> type[PageRules]:
        """How the pages' words and questions differ from the toy's. It is not public yet."""
        return PageRules

    def known(self, state: S, seat: int | None) -> S:
        """The state with all that this seat may not know blanked out."""
        return state

    def imagine(self, known: S, seat: int, random: Random) -> S:
        """A whole state that fits what the seat knows, with the secrets made up at random."""
        return known

    def standing(self, state: S) -> Sequence[float]:
        """How well each seat is doing, for bots and for counting changes of the lead."""
        return ()

    def pieces(self, state: S) -> object:
        """A count of all the pieces, wherever they are. It must never change in a match."""
        return None

    def prompt(self, state: S, turn: Ask[S] | Chance[S], picks: tuple[str, ...]) -> Prompt | None:
        """The next question towards a move, or None once the `picks` so far make one."""
        return None if picks else Prompt(turn.text, tuple(turn.moves))

    def timeout_move(self, known: S, ask: Ask[S], random: Random) -> str:
        """The move for a seat whose `TurnTimer` runs out: "pass" if it may, or one by lot.

        It is given the state as that seat knows it. A rule such as "the lowest card" would tell
        the others about the rest of a hand.
        """
        return "pass" if "pass" in ask.moves else draw(ask, random)

    def read_aloud(self, text: str) -> str:
        """The words that a speaker says for some news, a prompt or a label."""
        return text

    def why_not(self, state: S, move: str) -> str:
        """Tell a player why the move that they entered is refused."""
        return "That is not allowed now."

    def left_of(self, seat: int) -> int:
        return (seat + 1) % self.seats


def players_in_words(game: type[Game[Any]] | Game[Any]) -> str:
    counts = game.player_counts()
    if 1 < len(counts) == counts[-1] - counts[0] + 1:
        return f"{counts[0]} to {counts[-1]}"
    return " or ".join(map(str, counts))
