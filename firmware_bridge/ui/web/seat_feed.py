"""The feed of the seats' pages, and of the page that the whole table shares."""

from __future__ import annotations

import re
from typing import Any

from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.controller import MatchController
from tablewire.firmware_bridge.play.inputs import CommandInput
from tablewire.firmware_bridge.play.output.how_to_play import how_to_play
from tablewire.firmware_bridge.play.output.notifications import headline
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.tunes import tune_for
from tablewire.firmware_bridge.play.record import HUMAN
from tablewire.firmware_bridge.play.turn_clock import GET_READY
from tablewire.firmware_bridge.storage.journal import Entry
from tablewire.firmware_bridge.ui.web.artwork import objective_of, panels_of, picture_message
from tablewire.firmware_bridge.ui.web.feed import Feed, FeedContext, Message, Page
from tablewire.firmware_bridge.ui.web.page_rules import restate
from tablewire.firmware_bridge.ui.web.seat_code import seat_code
from tablewire.firmware_bridge.ui.web.seat_names import set_name, with_names
from tablewire.firmware_bridge.ui.web.seat_prompts import Refused, SeatPrompts, refuse_behind_menu
from tablewire.games.core import Chance, Drawing, Game, Picture, Result
from tablewire.games.core.bots import bots_of
from tablewire.games.core.view import Panel

_DECIMALS = 3  # a thousandth of the frame is finer than a page's line
TABLE = "table"
_END_CUES = {"win": "win", "tie": "tie", "loss": "lose"}
_SEAT = re.compile(r"seat/([0-9]{1,3})")


def scene_message(
    controller: MatchController, seat: int | None, panel_messages: PanelMessages | None = None
) -> Message:
    match = controller.match
    view, turn = match.view(seat), match.turn
    news, cue = controller.notifications.latest
    if view.news and view.news != match.view(None).news:
        news, cue = view.news, view.cue
    if isinstance(turn, Result):  # the last move's news may praise the loser
        news, cue = turn.reason, _END_CUES[turn.outcome]
    panels = panels_of(match, seat)
    if controller.clock.hides_turn:
        panels, news, cue = [], GET_READY, ""
    acting = [turn.seat] if isinstance(turn, Chance) else [ask.seat for ask in match.asks]
    over = isinstance(turn, Result) and {
        "text": headline(turn.outcome, turn.winners),
        "winners": turn.winners,
    }
    scene = {
        "type": "scene",
        "title": match.game.title,
        "seat": seat,
        "bots": [not controller.is_person(each) for each in range(match.game.seats)],
        "acting": [each for each in acting if each is not None],
        "news": news,
        "cue": cue,
        "tune": tune_for(cue) if cue else (),
        "move": match.n,
        "cooperative": match.game.cooperative,
        "objective": objective_of(match.game),
        "panels": [*map(panel_messages or _panel, panels)],
        "result": over or None,
    }
    return restate(controller, scene)


def clock_message(controller: MatchController, seat: int | None) -> Message:
    """It changes each second, which must not redraw a page under a finger."""
    clock = controller.clock
    paused = clock.paused and (controller.controls.menus or controller.controls.resting)
    return {"type": "clock", "text": "Paused" if paused else clock.time_left(seat)}


def ink_message(ink: Drawing | None) -> Message:
    """A binding's live strokes, which all may see. They change far oftener than the scene."""
    return {"type": "ink", "drawing": ink and _panel(ink)}


def _panel(panel: Panel | Picture) -> Message:
    if isinstance(panel, Picture):
        return picture_message(panel)
    fields = {"type": type(panel).__name__.lower(), **panel._asdict()}
    if isinstance(panel, Drawing):
        fields["strokes"] = [
            [(round(x, _DECIMALS), round(y, _DECIMALS)) for x, y in stroke]
            for stroke in panel.strokes
        ]
    return fields


class PanelMessages:
    """Makes each panel's message once, since most pages show the same board."""

    def __init__(self) -> None:
        self._made: list[tuple[Panel | Picture, Message]] = []  # a panel need not be hashable

    def __call__(self, panel: Panel | Picture) -> Message:
        for other, message in self._made:
            if type(other) is type(panel) and other == panel:
                return message
        self._made.append((panel, message := _panel(panel)))
        return message


class Seats(Feed):
    def __init__(self, context: FeedContext) -> None:
        super().__init__(context)
        self._seat_pages = _SeatPages(context, context.controller) if context.controller else None

    def serves(self, topic: str) -> bool:
        return topic == TABLE or _seat_of(topic) is not None

    def join(self, page: Page) -> None:
        if self._seat_pages:
            self._seat_pages.controller.loop.post(self._seat_pages.join, page)
        else:
            self.context.send(page, {"type": "idle", "text": "No game is being played."})

    def leave(self, page: Page) -> None:
        if self._seat_pages:
            self._seat_pages.controller.loop.post(self._seat_pages.leave, page)

    def handle_message(self, page: Page, message: Message) -> None:
        if self._seat_pages:
            self._seat_pages.controller.loop.offer(self._seat_pages.handle_message, page, message)


class _SeatPages(MatchObserver):
    """The open pages, on the match controller's thread.

    A page is sent only what has changed for it, so not even a message's arrival reveals a secret.
    """

    def __init__(self, context: FeedContext, controller: MatchController) -> None:
        self.controller = controller
        self._context = context
        self._pages: set[Page] = set()
        self._prompts: dict[int, SeatPrompts] = {}
        self._joined: set[int] = set()  # seats that have had a page
        self._has_clock = False  # once set, it stays, so that an untimed match clears the time
        self._sent: dict[str, list[Message]] = {}
        self._refresh_due = False
        self._rules: tuple[Game[Any], Message] | None = None
        controller.loop.post(controller.observers.append, self)

    def join(self, page: Page) -> None:
        self._pages.add(page)
        if (seat := _seat_of(page.topic)) is not None:
            record = self.controller.record
            self.controller.set_players(record.names, record.taken | {seat})
            self._joined.add(seat)
            self._prompts.setdefault(seat, SeatPrompts(self.controller, seat))
        self._sent.pop(page.topic, None)
        self._refresh()

    def leave(self, page: Page) -> None:
        self._pages.discard(page)
        self._refresh_soon()

    def handle_message(self, page: Page, message: Message) -> None:
        seat = _seat_of(page.topic)
        if seat is None or seat not in self._prompts:
            return
        try:
            if message.get("type") == "reseat":
                self._reseat(seat, message)
            elif message.get("type") == "name":
                set_name(self.controller, seat, message.get("text"))
            else:
                self._prompts[seat].answer(message)
        except Refused as refusal:
            self._refresh()
            names = () if message.get("type") == "name" else self.controller.record.names
            self._context.send(page, with_names({"type": "refused", "text": str(refusal)}, names))
        else:
            self._refresh()

    def line(self, line: Entry) -> None:
        cause, seat = self.controller.current_input, line.get("seat")
        by_clock = isinstance(cause, CommandInput) and cause.verb == "expire"
        if seat is not None and self.controller.is_person(seat) and not by_clock:
            self.controller.record.taken.add(seat)  # a resume finds this in the moves

    def seated(self, names: tuple[str, ...]) -> None:
        self._refresh_soon()

    def announce(self, text: str, cue: str) -> None:
        self._refresh_soon()

    def show(self, scene: Scene) -> None:
        self._refresh_soon()  # the scene itself can hold the secret of whoever looks at the toy

    def _refresh_soon(self) -> None:
        if self._pages and not self._refresh_due:
            self._refresh_due = True
            self.controller.loop.post(self._refresh)

    def _refresh(self) -> None:
        self._refresh_due = False
        self._has_clock = self._has_clock or self.controller.clock.timed
        ink = ink_message(self.controller.controls.ink)
        panel_messages = PanelMessages()
        for topic in sorted({page.topic for page in self._pages}):
            scene = self._scene(_seat_of(topic), panel_messages)
            messages = [with_names(scene, self.controller.record.names), ink, self._rules_message()]
            if self._has_clock:
                messages.append(clock_message(self.controller, _seat_of(topic)))
            for message in messages:
                if message not in self._sent.get(topic, ()):
                    self._context.send(topic, message)
            self._sent[topic] = messages

    def _rules_message(self) -> Message:
        game = self.controller.match.game
        if not self._rules or self._rules[0] is not game:
            *pages, controls = how_to_play(game, self._context.toy.unit, web=True)
            self._rules = game, {"type": "rules", "pages": [*pages, f"On the toy: {controls}"]}
        return self._rules[1]

    def _scene(self, seat: int | None, panel_messages: PanelMessages) -> Message:
        controller = self.controller
        if seat is None:
            return scene_message(controller, None, panel_messages) | {"codes": self._codes()}
        if seat >= controller.match.game.seats:
            return {"type": "idle", "text": "This seat is not in the present match."}
        pages = sum(_seat_of(page.topic) == seat for page in self._pages)
        more = {"pages": pages, "reseats": self._reseats(seat)}
        return scene_message(controller, seat, panel_messages) | self._prompts[seat].shown() | more

    def _reseats(self, seat: int) -> list[Message]:
        """A page may hand over its seat or take it back, and give a bot one that was left."""
        controller, seats = self.controller, self.controller.record.seats
        if controller.by_hand or isinstance(controller.match.turn, Result) or seat >= len(seats):
            return []
        left = self._joined - {_seat_of(page.topic) for page in self._pages}
        others = (at for at, name in enumerate(seats) if at in left and name == HUMAN)
        return [{"seat": at, "bot": seats[at] == HUMAN} for at in (seat, *others)]

    def _reseat(self, seat: int, message: Message) -> None:
        controller, asked = self.controller, {key: message.get(key) for key in ("seat", "bot")}
        offer = next((each for each in self._reseats(seat) if each == asked), None)
        if offer is None:
            raise Refused("That seat cannot be changed from here now.")
        refuse_behind_menu(controller)
        best = next(iter(bots_of(controller.match.game)))
        controller.reseat(offer["seat"], best if offer["bot"] else HUMAN)

    def _codes(self) -> list[Message]:
        """Whoever has a seat's code sees its secrets, so only free seats are offered."""
        seats = range(self.controller.match.game.seats)
        taken = self.controller.record.taken
        free = (seat for seat in seats if self.controller.is_person(seat) and seat not in taken)
        return [seat_code(seat, self._context.url(f"seat/{seat}")) for seat in free]


def _seat_of(topic: str) -> int | None:
    found = _SEAT.fullmatch(topic)
    return int(found[1]) if found else None
