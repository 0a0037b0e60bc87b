"""Names a switch that sticks during a match, and offers to undo the move that it played.

A button is stuck once it has been down for longer than a person holds it. A shoe may stand on a
tile for any time, so the players are asked about a tile, unless its binding knows that it is stuck.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tablewire.drivers.core.events import Event, Held, PartFault, Press, Recovered, Release
from tablewire.drivers.core.part import SwitchPart
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.firmware_bridge.play.input.menus import Item, Menu, main_menu
from tablewire.firmware_bridge.play.input.roles import LOOK, MENU, SELECT, STEPS
from tablewire.firmware_bridge.play.inputs import CommandInput, ControllerInput, ControllerListener

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

PUSHED_US = 15_000_000  # for a button that acts once, however long it is held
HELD_US = 60_000_000  # for one that is meant to be held
ASK_US = 30_000_000  # for a tile
_MOVE_WITHIN_US = 500_000  # a binding may wait for other presses before it plays
_HELD_ROLES = frozenset((LOOK, *STEPS))


def _is_tile(role: str) -> bool:
    return role.startswith("tile")


def _limit_us(role: str) -> int | None:
    """None for a role such as a lid's, which may be closed for any time."""
    if role in (SELECT, MENU) or role.startswith("finder"):
        return PUSHED_US
    return HELD_US if role in _HELD_ROLES else ASK_US if _is_tile(role) else None


@stored_as(
    "stuck",
    due_us="_due_us",
    fresh_us="_fresh_us",
    played="_played",
    named="_named",
    offered="_offered",
    asking="_asking",
    timer="_timer",
    offer_timer="_offer_timer",
)
class StuckMonitor(ControllerListener):
    """Follows each switch that is down, and the move that its press played."""

    def __init__(self, controller: MatchController) -> None:
        self._controller = controller
        self._due_us: dict[str, int] = {}  # when each switch will have been down for too long
        self._fresh_us: dict[str, int] = {}  # until when a move is put down to each switch
        self._played: dict[str, int] = {}  # the number of moves before each switch's own
        self._named: set[str] = set()
        self._offered: tuple[str, int] | None = None  # an item of `_played`
        self._asking = False  # whether the offer is about a tile that may be rightly held
        self._timer = controller.timer(self._check, "stuck.check")
        self._offer_timer = controller.timer(self._open_offer, "stuck.offer")
        controller.listeners.append(self)

    def on_event(self, event: Event) -> None:
        part = self._controller.toy.unit.parts.get(event.part)
        if not isinstance(part, SwitchPart) or not (limit_us := _limit_us(part.role)):
            return
        if isinstance(event, Press):
            self._due_us[part.name] = event.t_us + limit_us
            if part.role not in (MENU, *_HELD_ROLES):
                self._fresh_us[part.name] = self._now_us() + _MOVE_WITHIN_US
        elif isinstance(event, Release):
            self._release(event)
        self._schedule()

    def offer_undo(self, part: str) -> None:
        """Offer to undo the move of a switch that is known to be stuck, if it played one."""
        self._due_us.pop(part, None)
        self._offer(part, asking=False)

    def menu_items(self) -> list[Item]:
        """The main menu's way to an offer that has not been answered."""
        if not self._offered:
            return []
        return [("Stuck switch", partial(self._controller.controls.open, self._menu()))]

    def before_input(self, item: ControllerInput) -> None:
        match item:
            case CommandInput("play", derived=True):
                now_us, moves = self._now_us(), self._controller.match.n
                self._played |= {it: moves for it, end in self._fresh_us.items() if now_us <= end}
                self._fresh_us.clear()
            case CommandInput("switch_to"):
                self._played.clear()
                self._offered = None

    def after_input(self, item: ControllerInput) -> None:
        """Forget the moves that were refused or undone."""
        if isinstance(item, CommandInput):
            moves = self._controller.match.n
            self._played = {part: n for part, n in self._played.items() if n < moves}
            if self._offered and self._offered[1] >= moves:
                self._offered = None

    def _now_us(self) -> int:
        return self._controller.loop.clock.now_us()

    def _schedule(self) -> None:
        self._timer.at(min(self._due_us.values(), default=None))

    def _release(self, release: Release) -> None:
        part, controls = release.part, self._controller.controls
        for by_part in self._due_us, self._fresh_us, self._played:
            by_part.pop(part, None)
        if part in self._named:
            self._named.remove(part)
            self._controller.notifications.on_event(Recovered(part, release.t_us))
        if self._asking and self._offered and self._offered[0] == part:
            self._offered = None
            if not controls.blocked:
                controls.menus.clear()
                controls.redraw()

    def _check(self) -> None:
        controller, now_us = self._controller, self._now_us()
        for name in [name for name, due_us in self._due_us.items() if due_us <= now_us]:
            del self._due_us[name]
            part = controller.toy.unit.parts[name]
            assert isinstance(part, SwitchPart)
            if part.pin.host in controller.notifications.faults:
                continue  # its release could not be sensed
            if not _is_tile(part.role):
                self._named.add(name)
                undo = " The menu offers to undo its move." if name in self._played else ""
                hint = f"Free it, or look for a short on its wire.{undo}"
                fault = PartFault(name, now_us, f"{name} is stuck down.", hint)
                controller.notifications.on_event(fault)
            self._offer(name, asking=_is_tile(part.role))
        self._schedule()

    def _offer(self, part: str, *, asking: bool) -> None:
        if part in self._played and not (asking and self._offered):
            self._offered, self._asking = (part, self._played[part]), asking
            self._offer_timer.after(0)  # after any move in hand, which would close the menu

    def _open_offer(self) -> None:
        """It opens by way of the main menu, since a capture stores an open menu as that path."""
        controller, controls = self._controller, self._controller.controls
        in_the_way = controls.blocked or (self._asking and controls.menus)
        if self._offered and not in_the_way and controller.toy.unit.playing(SELECT):
            menu = main_menu(controller)
            menu.selected = len(menu.items) - 1
            controls.menus[:] = [menu, self._menu()]  # `open` would wake a screen that rests
            controls.redraw()

    def _menu(self) -> Menu:
        assert self._offered
        part, moves = self._offered
        keep, undo = self._close, partial(self._undo, part, moves)
        if self._asking:
            answers: list[Item] = [("No, a shoe is on it", keep), ("Yes, undo its move", undo)]
            return Menu("Still down", answers, f"Is {part} stuck?")
        later = " and later ones" if self._controller.match.n > moves + 1 else ""
        text = f"{part} stuck. Undo its move{later}?"
        return Menu("Stuck switch", [("Keep", keep), ("Undo", undo)], text)

    def _close(self) -> None:
        self._offered = None
        self._controller.controls.menus.clear()

    def _undo(self, part: str, moves: int) -> None:
        controller = self._controller
        self._played.pop(part, None)
        self._close()
        if self._asking:  # the players have said so, and bindings take `Held` for stuck
            for binding in controller.bindings:
                binding.on_event(Held(part, self._now_us()))
        while (before := controller.match.n) > moves:
            controller.undo()
            if controller.match.n == before:  # it could not be saved
                break
