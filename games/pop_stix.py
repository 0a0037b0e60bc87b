"""Pop Stix: join sticks by their coloured tips, and capture the triangles that you close."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tablewire.games.core import (
    Ask,
    Chance,
    Game,
    Hand,
    Option,
    Prompt,
    Scores,
    Turn,
    View,
    add,
    best,
    drop,
    in_steps,
    put,
    won,
)
from tablewire.games.core.page_rules import PageRules

# A chain is the tips of its sticks in order, such as "RB+BB". A green tip is always written G:
# the colour that it takes matters only at that corner, and is lost when the corner is broken.
TIPS = {"red/blue": "RB", "red/red": "RR", "blue/blue": "BB", "green": "GG"}
STIX = (*TIPS, "white", "black")
CHIPS = "▲△"
TABLE = "Table"
NEWS = {
    "": ("Close triangles!", "turn"),
    "popped": ("Pop! It is {stick}.", ""),
    "white": ("White! {who} loses a turn.", "bad"),
    "black": ("Black! Move a stick.", ""),
    "idle": ("{who} popped black, with nothing to move.", "turn"),
    "save": ("{who} saves a green.", "turn"),
    "green": ("{who} plays a green.", ""),
    "lifted": ("{who} lifts {stick}.", ""),
    "broke": ("{who} breaks a triangle! Its chip goes back.", "bad"),
    "new": ("{who} starts a triangle.", "turn"),
    "join": ("{who} adds a side.", "turn"),
    "close": ("{who} captures one!", "good"),
}


class Table(NamedTuple):
    popper: tuple[int, ...]  # how many of each of STIX
    chains: tuple[str, ...] = ()  # the open ones
    captured: tuple[tuple[str, ...], ...] = ((), ())  # each seat's triangles
    saved: tuple[int, ...] = (0, 0)  # greens
    seat: int = 0
    step: str = "pop"  # or begin, green, lift or lay
    held: str = ""
    barred: int = -1  # the chain that the held stick was lifted from
    last: tuple[str, int] = ("", 0)  # what happened, and to which seat
    turns: int = 1


def meet(tip: str, other: str) -> bool:
    return tip == other or "G" in (tip, other)


@cache
def joins(chain: str, stick: str) -> dict[str, str]:
    """What a chain can become with this stick, by the colour of the new corner if that is free."""
    ways: dict[str, str] = {}
    for laid in (chain, chain[::-1]):
        for tips in (TIPS[stick], TIPS[stick][::-1]):
            if meet(laid[-1], tips[0]) and (sides(chain) == 1 or meet(tips[1], laid[0])):
                corner = "blue" if "B" in (laid[-1], tips[0]) else "red"
                ways.setdefault(f" {corner}" if sides(chain) == 1 else "", f"{laid}+{tips}")
    return ways if len(ways) != 1 else {"": ways.popitem()[1]}


@cache
def lifts(chain: str) -> dict[str, str]:
    """What is left of a chain without each stick that may move. Two alike leave the same."""
    sticks = chain.split("+")
    return {
        stick: "+".join(sticks[at + 1 :] + sticks[:at])
        for at, laid in enumerate(sticks)
        for stick, tips in TIPS.items()
        if stick != "green" and tips in (laid, laid[::-1])
    }


def sides(chain: str) -> int:
    return chain.count("+") + 1


class PopStix(Game[Table]):
    id = "pop-stix"
    title = "Pop Stix"
    players = (2, 2)

    triangles = Option(5, "how many triangles win", low=1, high=20)
    red_blue = Option(11, "how many sticks have a red tip and a blue one", high=20)
    red = Option(8, "how many have two red tips", high=20)
    blue = Option(8, "how many have two blue tips", high=20)
    green = Option(2, "how many are green", high=20)
    white = Option(2, "how many are white", high=20)
    black = Option(1, "how many are black", high=20)

    def set_up(self) -> None:
        self.stix = self.red_blue, self.red, self.blue, self.green, self.white, self.black
        self.require(sum(self.stix[: len(TIPS)]) >= 3, "a triangle needs 3 sticks to lay")

    def start(self) -> Table:
        return Table(self.stix)

    def turn(self, table: Table) -> Turn[Table]:
        seat, step = table.seat, table.step
        if step == "pop":
            return Chance("Pop a stick", STIX, self.pop, table.popper, seat)
        if step == "lay":
            moves = [
                f"{at + 1}{corner}"
                for at, chain in enumerate(table.chains)
                if at != table.barred
                for corner in joins(chain, table.held)
            ]
            return Ask(seat, "Lay it", moves or ("new",), self.lay)
        if step == "begin":
            choices = ("pop", "green") if any(table.popper[: len(TIPS)]) else ("green",)
            return Ask(seat, "Use your green?", choices, self.begin)
        if step == "green":
            return Ask(seat, "Play it or save it?", ("play", "save"), self.play_or_save)
        if step == "lift":
            return Ask(seat, "Move which?", self.movable(table), self.lift)
        counts = self.standing(table)
        if counts[seat] >= self.triangles:
            return won(seat, f"{self.triangles} captured!")
        return best(counts, "No sticks are left.")

    def begin(self, table: Table, move: str) -> Table:
        if move == "pop":
            return table._replace(step="pop")
        seat = table.seat
        saved = add(table.saved, seat, -1)
        return table._replace(saved=saved, step="lay", held="green", last=("green", seat))

    def pop(self, table: Table, stick: str) -> Table:
        popper, chains, captured, saved, seat, _, _, _, _, turns = table
        if stick in TIPS:
            popper = add(popper, STIX.index(stick), -1)
            step, last = "green" if stick == "green" else "lay", ("popped", seat)
            return Table(popper, chains, captured, saved, seat, step, stick, -1, last, turns)
        if stick == "black" and self.movable(table):
            return table._replace(step="lift", last=("black", seat))
        return self.end_turn(table, chains, captured, "white" if stick == "white" else "idle")

    def play_or_save(self, table: Table, move: str) -> Table:
        if move == "play":
            return table._replace(step="lay", last=("green", table.seat))
        table = table._replace(saved=add(table.saved, table.seat, 1))
        return self.end_turn(table, table.chains, table.captured, move)

    def movable(self, table: Table) -> list[str]:
        everything = enumerate(sum(table.captured, table.chains), 1)
        return [f"{number} {stick}" for number, chain in everything for stick in lifts(chain)]

    def lift(self, table: Table, move: str) -> Table:
        number, stick = move.split()
        chains, at = table.chains, int(number) - 1
        rest = lifts(sum(table.captured, chains)[at])[stick]
        table = table._replace(step="lay", held=stick, last=("lifted", table.seat))
        if not rest:
            return table._replace(chains=drop(chains, at))
        if at < len(chains):
            return table._replace(chains=put(chains, at, rest), barred=at)
        first, second = table.captured
        at -= len(chains)
        if at < len(first):
            captured = drop(first, at), second
        else:
            captured = first, drop(second, at - len(first))
        return table._replace(
            chains=(*chains, rest),
            captured=captured,
            barred=len(chains),
            last=("broke", table.seat),
        )

    def lay(self, table: Table, move: str) -> Table:
        chains, captured, seat = table.chains, table.captured, table.seat
        if move == "new":
            return self.end_turn(table, (*chains, TIPS[table.held]), captured, move)
        number, space, corner = move.partition(" ")
        at = int(number) - 1
        longer = joins(chains[at], table.held)[space + corner]
        if sides(longer) < 3:
            return self.end_turn(table, put(chains, at, longer), captured, "join")
        captured = put(captured, seat, (*captured[seat], longer))
        return self.end_turn(table, drop(chains, at), captured, "close")

    def end_turn(
        self,
        table: Table,
        chains: tuple[str, ...],
        captured: tuple[tuple[str, ...], ...],
        what: str,
    ) -> Table:
        popper, saved, seat, turns = table.popper, table.saved, table.seat, table.turns
        last, to_pop = (what, seat), any(popper[: len(TIPS)])
        if len(captured[seat]) >= self.triangles or not (to_pop or any(saved)):
            return Table(popper, chains, captured, saved, seat, "over", "", -1, last, turns)
        if to_pop or saved[1 - seat]:
            seat = 1 - seat
        step = "begin" if saved[seat] else "pop"
        return Table(popper, chains, captured, saved, seat, step, "", -1, last, turns + 1)

    def view(self, table: Table, seat: int | None) -> View:
        what, who = table.last
        news, cue = NEWS[what]
        cards = table.chains
        if table.step == "lift":  # only now do the sticks of a captured triangle matter
            cards += tuple(CHIPS[at] + each for at in (0, 1) for each in table.captured[at])
        holdings = zip(table.captured, CHIPS, table.saved, strict=True)
        scores = Scores("Chips", tuple(f"{len(own)}{chip}{'G' * n}" for own, chip, n in holdings))
        panels = (Hand(TABLE, cards), scores) if cards else (scores,)
        return View(panels, news.format(who=f"P{who + 1}", stick=table.held), cue)

    def prompt(
        self, table: Table, turn: Ask[Table] | Chance[Table], picks: tuple[str, ...]
    ) -> Prompt | None:
        if table.step not in ("lay", "lift"):
            return super().prompt(table, turn, picks)
        text = f"Lay {TIPS[table.held]}" if table.held else "From"
        if "new" in turn.moves:
            return None if picks else Prompt(f"{text}: no fit", ("new",), ("New triangle",))
        second = Prompt("Join at which tip?" if table.held else "Move which stick?")
        prompt = in_steps(turn.moves, picks, Prompt(text, kind="cell", on=TABLE), second)
        if not prompt or picks:
            return prompt
        labels = (f"{number} {_label(table, int(number) - 1)}" for number in prompt.choices)
        return prompt._replace(labels=tuple(labels))

    def page_rules(self) -> type[PageRules]:
        return _Pages

    def why_not(self, table: Table, move: str) -> str:
        if table.step == "lay":
            return "Tips must match, and a stick that fits must be joined on."
        return super().why_not(table, move)

    def standing(self, table: Table) -> tuple[int, ...]:
        return tuple(map(len, table.captured))

    def pieces(self, table: Table) -> tuple[int, ...]:
        out = [tips for chain in sum(table.captured, table.chains) for tips in chain.split("+")]
        out += [TIPS.get(table.held, ""), *["GG"] * sum(table.saved)]
        laid = [sum(each in (tips, tips[::-1]) for each in out) for tips in TIPS.values()]
        return tuple(map(sum, zip(table.popper, (*laid, 0, 0), strict=True)))


def _label(table: Table, at: int) -> str:
    if table.held:
        return "close" if sides(table.chains[at]) == 2 else "join"
    if at < len(table.chains):
        return "open"
    return "P1's" if at < len(table.chains) + len(table.captured[0]) else "P2's"


class _Pages(PageRules):
    def question(self, text: str) -> str:
        for colors, tips in TIPS.items():
            text = text.replace(f"Lay {tips}", f"Lay the {colors} stick")
        return "Take a stick from where?" if text == "From" else text


GAME = PopStix
