"""Switch: change one card at a time, until your rack spells a word from left to right."""

from __future__ import annotations

import re
from collections import Counter
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from tablewire.games._racks import (
    TELL,
    TELL_LABEL,
    holds,
    made_up,
    masked,
    mixed,
    one_of,
    untold,
    without,
)
from tablewire.games._switch_bot import speller
from tablewire.games._words import LONGEST, SHORTEST, word_set, words_option
from tablewire.games.core import (
    Ask,
    Chance,
    Content,
    Game,
    Hand,
    IllegalMove,
    MonteCarlo,
    Option,
    Prompt,
    Scores,
    Text,
    Turn,
    View,
    in_steps,
    player,
    put,
    won,
)
from tablewire.games.core.page_rules import PageRules

CARDS = "AAAAAABBCCDDDEEEEEEEEFFGGGHHIIIIIIJKLLLMMMNNNOOOOOOPPQRRRRSSSTTTTUUUVWWXYYZ"
BACK, GAP = "?", "_"
MASKS = dict.fromkeys(map(ord, ascii_uppercase), "#")
LABELS = {"draw": "Draw", "take": "Take {}", "play": "Word", TELL: TELL_LABEL}


class Cards(NamedTuple):
    unseen: str  # the draw pile, and the faces of all backs in the racks
    racks: tuple[str, ...]  # a drawn card waits after the last slot
    told: tuple[bool, ...]  # whether the toy knows each rack
    scores: tuple[int, ...]
    discards: str = ""  # the top is last
    played: str = ""  # this turn's words, on the table
    shown: str = ""  # so much of a word as has been entered from an untold rack
    length: int = 0  # of that word
    step: str = "turn up"
    seat: int = 0
    news: str = "Spell left to right."
    cue: str = "turn"
    turns: int = 1


class Switch(Game[Cards]):
    id = "switch"
    title = "Switch"
    players = (2, 4)
    bots = {"speller": speller, "monte-carlo": MonteCarlo(effort=200, horizon=12)}

    target = Option(100, "points to win", low=1, high=500)
    slots = Option(7, "cards in a rack", low=3, high=LONGEST)
    shortest = Option(3, "the fewest letters in a word", low=SHORTEST, high=4)
    bonus = Option(51, "extra points for a word that fills the rack", high=200)
    letters = Content(
        lambda: dict(Counter(CARDS)), "how many cards have each letter", reader="letter-tiles"
    )
    words = words_option()

    def set_up(self) -> None:
        self.deck, self.lexicon = mixed(Counter(self.letters).elements()), word_set(self.words)
        self.numbers = tuple(str(slot + 1) for slot in range(self.slots))
        self.lengths = range(self.shortest, self.slots + 1)
        self.spans = [(at, at + n) for n in self.lengths for at in range(self.slots - n + 1)]
        self.require(self.shortest <= self.slots, "`shortest` is more than `slots`")
        needed = self.seats * self.slots + 2
        self.require(len(self.deck) >= needed, f"{self.seats} players need {needed} cards")
        self.require(
            any(len(word) in self.lengths and holds(self.deck, word) for word in self.lexicon),
            f"the cards spell no listed word of {self.shortest} to {self.slots} letters",
        )

    def start(self) -> Cards:
        seats = self.seats
        racks, told = (BACK * self.slots,) * seats, (not self.referee,) * seats
        return Cards(self.deck, racks, told, (0,) * seats)

    def turn(self, cards: Cards) -> Turn[Cards]:
        seat, step = cards.seat, cards.step
        if (owner := self.dealt_to(cards)) is not None:
            slot = cards.racks[owner].index(BACK)
            text = f"Card in slot {slot + 1}?" if slot < self.slots else "Which card was drawn?"
            enters = owner if self.referee else None
            return one_of(cards.unseen, text, self.deal, enters, private=True)
        if step == "turn up":
            return one_of(cards.unseen, "The first discard?", self.turn_up, None)
        if step in ("draw", "take"):
            return one_of(cards.unseen, "Your discard?", self.show_discard, seat)
        if step == "show word":
            text = f"Next of {cards.shown.ljust(cards.length, GAP)}?"
            return one_of(cards.unseen, text, self.show_letter, seat)
        if step == "keep":
            moves = (*(f"keep {slot}" for slot in self.numbers), "discard")
            return Ask(seat, f"You drew {cards.racks[seat][-1]}.", moves, self.keep, private=True)
        if step == "top":
            return Ask(seat, "Which goes on top?", tuple(dict.fromkeys(cards.played)), self.refill)
        if cards.scores[seat] >= self.target:
            return won(seat, f"{cards.scores[seat]} points!")
        return self.choice(cards)

    def choice(self, cards: Cards) -> Ask[Cards]:
        seat, rack = cards.seat, cards.racks[cards.seat]
        text = "Another word?" if cards.played else "Your move"
        if not cards.told[seat]:
            plays = [f"play {n}" for n in self.lengths if n <= rack.count(BACK)]
            if cards.played:  # the toy does not know where the gaps are, so it cannot be told now
                return Ask(seat, text, ["done", *plays], self.act_untold, [1] + [0] * len(plays))
            return untold(seat, text, ["draw", "take", *plays], self.act_untold)
        plays = [f"play {at + 1} {end}" for at, end in self.spans if rack[at:end] in self.lexicon]
        others = ["done"] if cards.played else ["draw", *(f"take {n}" for n in self.numbers)]
        return Ask(seat, text, others + plays, self.act, private=True)

    def dealt_to(self, cards: Cards) -> int | None:
        racks = enumerate(cards.racks)
        return next((seat for seat, rack in racks if BACK in rack and cards.told[seat]), None)

    def deal(self, cards: Cards, card: str) -> Cards:
        seat = self.dealt_to(cards)
        assert seat is not None
        racks = put(cards.racks, seat, cards.racks[seat].replace(BACK, card, 1))
        cards = cards._replace(news="", cue="") if self.referee else cards
        return self.restock(cards._replace(unseen=without(cards.unseen, card), racks=racks))

    def turn_up(self, cards: Cards, card: str) -> Cards:
        return cards._replace(unseen=without(cards.unseen, card), discards=card, step="")

    def act(self, cards: Cards, move: str) -> Cards:
        action, *slots = move.split()
        rack = cards.racks[cards.seat]
        if action == "draw":
            return self.with_rack(cards, rack + BACK)._replace(step="keep", news="", cue="")
        if action == "take":
            top, slot = cards.discards[-1], int(slots[0]) - 1
            cards = self.with_rack(cards, rack[:slot] + top + rack[slot + 1 :])
            return self.discard(cards._replace(discards=cards.discards[:-1]), rack[slot], top)
        if action == "play":
            at, end = int(slots[0]) - 1, int(slots[1])
            return self.score(cards, rack[at:end], rack[:at] + GAP * (end - at) + rack[end:])
        return cards._replace(step="top", news="", cue="")

    def keep(self, cards: Cards, move: str) -> Cards:
        rack = cards.racks[cards.seat]
        slot = self.slots if move == "discard" else int(move.split()[1]) - 1
        after = (rack[:slot] + rack[-1] + rack[slot + 1 :])[: self.slots]
        return self.discard(self.with_rack(cards, after), rack[slot])

    def discard(self, cards: Cards, card: str, taken: str = "") -> Cards:
        takes = f"takes {taken} and " if taken else ""
        news = f"P{cards.seat + 1} {takes}discards {card}."
        return self.pass_left(cards._replace(discards=cards.discards + card, news=news, cue="turn"))

    def score(self, cards: Cards, word: str, rack: str) -> Cards:
        points = self.points(len(word))
        total = cards.scores[cards.seat] + points
        room = max(map(len, rack.split(GAP))) >= self.shortest
        return self.with_rack(cards, rack)._replace(
            scores=put(cards.scores, cards.seat, total),
            played=cards.played + word,
            step="" if room or total >= self.target else "top",
            news=f"{player(cards.seat)}: {word} scores {points}.",
            cue="good",
        )

    def points(self, length: int) -> int:
        return length * length + self.bonus * (length == self.slots)

    def refill(self, cards: Cards, top: str) -> Cards:
        cards = self.with_rack(cards, cards.racks[cards.seat].replace(GAP, BACK))
        discards = cards.discards + without(cards.played, top) + top
        news = f"P{cards.seat + 1} discards {cards.played}, {top} on top."
        return self.pass_left(cards._replace(discards=discards, played="", news=news, cue="turn"))

    def pass_left(self, cards: Cards) -> Cards:
        seat = self.left_of(cards.seat)
        return self.restock(cards._replace(step="", seat=seat, turns=cards.turns + 1))

    def restock(self, cards: Cards) -> Cards:
        """Once the draw pile is used up, all discards but the top one make a new one."""
        racks = zip(cards.racks, cards.told, strict=True)
        in_racks = sum(rack.count(BACK) for rack, told in racks if not told)
        if len(cards.unseen) > in_racks or len(cards.discards) < 2:
            return cards
        return cards._replace(
            unseen=mixed(cards.unseen + cards.discards[:-1]),
            discards=cards.discards[-1],
            news=f"{cards.news} New draw pile.".strip(),
        )

    def with_rack(self, cards: Cards, rack: str) -> Cards:
        return cards._replace(racks=put(cards.racks, cards.seat, rack))

    # Beside real cards, the toy learns of a card only when it leaves an untold rack.

    def act_untold(self, cards: Cards, move: str) -> Cards:
        action, _, length = move.partition(" ")
        if action == TELL:
            news = f"Enter P{cards.seat + 1}'s rack."
            return cards._replace(told=put(cards.told, cards.seat, True), news=news, cue="")
        if action == "play":
            return cards._replace(step="show word", length=int(length), news="", cue="")
        if action == "done":
            return cards._replace(step="top", news="", cue="")
        return cards._replace(step=action, news="", cue="")

    def show_discard(self, cards: Cards, card: str) -> Cards:
        taken = cards.discards[-1] if cards.step == "take" else ""
        unseen, discards = without(cards.unseen, card) + taken, cards.discards.removesuffix(taken)
        return self.discard(cards._replace(unseen=mixed(unseen), discards=discards), card, taken)

    def show_letter(self, cards: Cards, card: str) -> Cards:
        word, unseen = cards.shown + card, without(cards.unseen, card)
        if len(word) < cards.length:
            return cards._replace(unseen=unseen, shown=word)
        if word not in self.lexicon:
            news = f"{word} is not in the list."
            return cards._replace(unseen=mixed(unseen + word), shown="", step="", news=news)
        rack = cards.racks[cards.seat].replace(BACK, GAP, len(word))
        return self.score(cards._replace(unseen=unseen, shown=""), word, rack)

    def prompt(
        self, cards: Cards, turn: Ask[Cards] | Chance[Cards], picks: tuple[str, ...]
    ) -> Prompt | None:
        if isinstance(turn, Chance):  # to leave a letter out would tell of another's rack
            return None if picks else Prompt(turn.text, tuple(sorted(set(self.deck))))
        if cards.step == "top":
            return super().prompt(cards, turn, picks)
        told = cards.told[turn.seat]
        card = (cards.racks[turn.seat] if cards.step == "keep" else cards.discards)[-1]
        slot = Prompt(f"Put {card} in", kind="cell", on="Rack")
        plays = [f"play {at + 1} {end}" for at, end in self.spans if told and not cards.step]
        moves = [*(move for move in turn.moves if not (told and move.startswith("play"))), *plays]
        if picks[:1] != ("play",):
            steps = [slot]
        elif told:
            steps = [slot._replace(text="Word from"), slot._replace(text="Word to")]
        else:
            steps = [Prompt("How many letters?", kind="number")]
        prompt = in_steps(moves, picks, Prompt(turn.text), *steps)
        if prompt and not picks:
            labels = (LABELS.get(each, each.title()) for each in prompt.choices)
            return prompt._replace(labels=tuple(each.format(card) for each in labels))
        return prompt

    def page_rules(self) -> type[PageRules]:
        return _Pages

    def why_not(self, cards: Cards, move: str) -> str:
        if len(move) == 1:
            return f"No {move} is left. Check the card."
        spelt = {f"play {at + 1} {end}": cards.racks[cards.seat][at:end] for at, end in self.spans}
        if move in spelt:  # the others hear this, so it does not name the letters
            return "A gap is in the way." if GAP in spelt[move] else "That is not in the list."
        return super().why_not(cards, move)

    def view(self, cards: Cards, seat: int | None) -> View:
        scores = Scores("Points", cards.scores)
        if seat is None or not cards.told[seat]:
            pile = Text(f"Discard pile: {cards.discards[-1:] or 'empty'}")
            return View((pile, scores), cards.news, cards.cue)
        rack = Hand("Rack", tuple(cards.racks[seat][: self.slots]))
        return View((rack, scores), cards.news, cards.cue)

    def known(self, cards: Cards, seat: int | None) -> Cards:
        unseen, racks = masked(cards.unseen, cards.racks, seat, MASKS)
        return cards._replace(unseen=unseen, racks=racks)

    def imagine(self, known: Cards, seat: int, random: Random) -> Cards:
        unseen, racks = made_up(known.unseen, known.racks, MASKS, random)
        return known._replace(unseen=unseen, racks=racks)

    def standing(self, cards: Cards) -> tuple[int, ...]:
        return cards.scores

    def pieces(self, cards: Cards) -> str:
        racked = "".join(filter(str.isupper, "".join(cards.racks)))
        return mixed(cards.unseen + racked + cards.discards + cards.played + cards.shown)


class _Pages(PageRules):
    game: Switch

    def news(self, text: str) -> str:
        """A move's news comes again when the deal that follows it adds a new draw pile."""
        return " ".join(dict.fromkeys(re.split(r"(?<=[.!]) ", text)))

    def typed_move(self, line: str) -> str | None:
        cards, word = self.state, line.upper()
        if cards.step or not cards.told[cards.seat] or not word.isalpha():
            return None
        if len(word) < self.game.shortest:
            raise IllegalMove(f"A word needs at least {self.game.shortest} letters.")
        if (at := cards.racks[cards.seat].find(word)) < 0:
            raise IllegalMove(f"Your rack does not spell {word} from left to right.")
        return f"play {at + 1} {at + len(word)}"


GAME = Switch
