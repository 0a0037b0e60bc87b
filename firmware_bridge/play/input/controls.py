"""What the knob and the buttons do: select, turn pages, show a secret, and wake the toy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablewire.drivers.core.driver import ScreenDriver
from tablewire.drivers.core.events import Click, Event, Gap, Held, PartFault, Press, Release
from tablewire.drivers.core.framebuffer import ROWS
from tablewire.drivers.core.sampling import Wake
from tablewire.drivers.core.stable_keys import stored_as
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.input.chatter import (
    FLICKER_US,
    dropout_us,
    is_chatter,
    watch_for_chatter,
)
from tablewire.firmware_bridge.play.input.menus import Menu, NextMatch, main_menu
from tablewire.firmware_bridge.play.input.roles import CONTROLS, LOOK, MENU, SCREEN, SELECT, STEPS
from tablewire.firmware_bridge.play.input.stuck import StuckMonitor
from tablewire.firmware_bridge.play.output.scenes import (
    as_shown,
    match_scene,
    unmarked,
    without_time,
)
from tablewire.games.core import Result, player
from tablewire.games.core.view import Drawing, Panel

if TYPE_CHECKING:
    from tablewire.firmware_bridge.play.controller import MatchController

RESULT_US = 3_000_000  # the result is shown this long, even if a switch is pressed
ROCK_US = 1_000_000  # a switch that closes again this soon is not a new press
LONG_PUSH_US = 800_000  # of select, which then stands in for a missing menu button
PAGE_US = 3_000_000
REST_AFTER_US = 300_000_000  # on a toy with no screen to say when
_REPEAT_AFTER_US, _REPEAT_US = 500_000, 150_000


class Restart:
    """Detects the gesture that starts the next match on a toy with no select button."""

    def __init__(self, controller: MatchController, *, possible: bool) -> None:
        self._controller = controller
        self._possible = possible
        self._lifted_us: dict[str, int] = {}

    @property
    def awaited(self) -> bool:
        controller = self._controller
        return self._possible and controller.stay and isinstance(controller.match.turn, Result)

    def is_asked_by(self, event: Event) -> bool:
        """Whether this event asks for a restart. Call it with every event."""
        if isinstance(event, Release):
            self._lifted_us[event.part] = event.t_us
        if not self.awaited or event.t_us < self._controller.asked_us + RESULT_US:
            return False
        if isinstance(event, Press):
            return event.t_us - self._lifted_us.get(event.part, -ROCK_US) >= ROCK_US
        return any(binding.starts_match(event) for binding in self._controller.bindings)


@stored_as(
    "controls",
    scene="scene",
    ink="ink",
    selected="_selected",
    page="_page",
    looking="_looking",
    looked="_looked",
    revealed="_revealed",
    resting="_resting",
    repeating="_repeating",
    push_us="_push_us",
    opened_us="_opened_us",
    stuck="stuck",
    repeat_timer="_repeat_timer",
    long_push_timer="_long_push_timer",
    page_timer="_page_timer",
    rest_timer="_rest_timer",
)
class Controls:
    """Handles the knob and the buttons, and builds the scene that the screen shows."""

    def __init__(self, controller: MatchController) -> None:
        self.menus: list[Menu] = []  # the open one is last
        self.scene = Scene("")
        self.ink: Drawing | None = None  # a binding's, shown in place of the view's own drawing
        self._controller = controller
        self._selected = self._page = 0
        self._looking = self._looked = False
        self._revealed = False  # by a push, on a toy with no look button
        self._resting = False
        self._roles = CONTROLS & {part.role for part in controller.toy.unit.parts.values()}
        self._repeating = ""  # the role of the button that is held
        self._push_us: int | None = None  # since when select is down, while it may become long
        self._opened_us: dict[str, int] = {}  # each button's last release
        self.stuck = StuckMonitor(controller)
        self.restart = Restart(controller, possible=SELECT not in self._roles)
        self._repeat_timer = controller.timer(self._repeat, "controls.repeat")
        self._long_push_timer = controller.timer(self._long_push, "controls.long-push")
        self._page_timer = controller.timer(self._turn_page, "controls.page")
        self._screen = controller.toy.driver(SCREEN, ScreenDriver)
        self._rest_timer = controller.timer(self._rest, "controls.rest")
        watch_for_chatter(controller.toy)

    @property
    def blocked(self) -> bool:
        """Whether a menu must be answered before play goes on."""
        return any(menu.urgent for menu in self.menus)

    @property
    def rows(self) -> int:
        return self._screen.rows if self._screen else ROWS

    @property
    def needs_look(self) -> bool:
        """Whether the prompt is a secret that only the look button shows."""
        entry = self._controller.entry
        return bool(entry and entry.turn and entry.turn.private and self._viewer() is None)

    @property
    def resting(self) -> bool:
        return self._resting

    def begin_turn(self, *, keep_menus: bool, wake: bool) -> None:
        entry, title = self._controller.entry, unmarked(self.scene.title)
        if not entry or not entry.turn or title != player(entry.turn.seat or 0):
            # The next player's secrets need a press of their own.
            self._looking = self._revealed = False
        self._repeating = ""
        if not keep_menus:
            self.menus.clear()
        self._selected = self._page = 0
        self._looked = False
        if wake:
            self.wake()

    def open(self, menu: Menu) -> None:
        self.menus.append(menu)
        self.wake()
        self.redraw()

    def on_event(self, event: Event) -> bool:
        """Act on an event, and return whether it is consumed, so that no binding gets it."""
        faults = self._controller.notifications.faults
        if isinstance(event, Press | Click) and is_chatter(faults.get(event.part)):
            return True
        part = self._controller.toy.unit.parts.get(event.part)
        role = part.role if part else ""
        if self._controller.toy.switch_rules > 1:
            self.stuck.on_event(event)
            if role in CONTROLS and role != LOOK and self._ends_dropout(event):
                return True
        was_resting = isinstance(event, Press | Click | Wake) and self.wake()
        if self.restart.is_asked_by(event) and not self.blocked:
            NextMatch(self._controller).start()
            return True
        if isinstance(event, Gap | PartFault):
            self._repeating = ""  # its release may never come
        if role not in CONTROLS:
            return False
        if was_resting:
            return True
        if isinstance(event, Held):
            self._controller.notifications.warn(f"{event.part} is down at the start. Is it stuck?")
        if isinstance(event, Click):
            self._turn(event.step)
        elif isinstance(event, Release):
            self._release(role)
        elif not isinstance(event, Press):
            return True
        elif role == LOOK:
            self._look()
        elif role == MENU:
            self.go_back()
        elif role in STEPS:
            self._turn(STEPS[role])
            self._repeating = role
            self._repeat_timer.after(_REPEAT_AFTER_US)
        elif MENU in self._roles:
            self._select(event.t_us)
        else:
            self._push_us = event.t_us
            self._long_push_timer.after(LONG_PUSH_US)
        self.redraw()
        return True

    def choose(self, index: int) -> None:
        """Take one of the choices that the open menu or the present prompt has."""
        controller = self._controller
        controller.notifications.end_notice()
        if self.menus:
            menu = self.menus[-1]
            menu.selected = index
            if menu.urgent:
                self.menus.pop()
            menu.items[index][1]()
        elif controller.entry:
            self._selected = self._page = 0
            if whole := controller.entry.pick(controller.entry.prompt.choices[index]):
                controller.enter(*whole)
        elif isinstance(controller.match.turn, Result):
            self.open(main_menu(controller))
        self.redraw()

    def go_back(self) -> None:
        """Close a menu, or take back an answer, or else open the menu."""
        entry = self._controller.entry
        self._selected = self._page = 0
        if self.menus:
            if not self.blocked:
                self.menus.pop()
        elif not (entry and entry.back()):
            self.open(main_menu(self._controller))

    def wake(self) -> bool:
        """Restart the idle timer, and return whether the screen was off."""
        self._rest_timer.after(self._screen.rest_after_us if self._screen else REST_AFTER_US)
        if not self._resting:
            return False
        self._rest(False)
        if self._screen:
            self._page_timer.after(PAGE_US)
        return bool(self._screen)

    def redraw(self) -> None:
        scene = self.menus[-1].scene() if self.menus else self._match_scene()
        scene = as_shown(self._controller, scene, self._page)
        if scene != self.scene:
            ticked = without_time(scene) == without_time(self.scene)
            self.scene = scene
            if not ticked:
                self._page_timer.at(None)
                if self._pages_turn_themselves():
                    self._page_timer.after(PAGE_US)
            for observer in self._controller.observers:
                observer.show(scene)

    def _ends_dropout(self, event: Event) -> bool:
        if (open_us := dropout_us(event, self._opened_us)) is None:
            return False
        if open_us < FLICKER_US:
            self._controller.notifications.warn_once(
                f"{event.part} lost contact during a push, which counts once. "
                "Look for a loose wire or a worn contact."
            )
        return True

    def _select(self, pushed_us: int) -> None:
        if pushed_us < self._controller.asked_us:
            self._controller.notice("That push came too early.")
        elif self.menus or ((prompt := self.scene.prompt) and prompt.choices):
            self.choose(self.scene.selected)
        elif self.needs_look and LOOK not in self._roles:
            self._revealed, self._page = True, 0

    def _release(self, role: str) -> None:
        if role == LOOK:
            self._looking = False
        elif role == self._repeating:
            self._repeating = ""
        elif role == SELECT and self._push_us is not None:
            pushed_us, self._push_us = self._push_us, None
            self._select(pushed_us)

    def _long_push(self) -> None:
        if self._push_us is not None:
            self._push_us = None
            self.go_back()
            self.redraw()

    def _repeat(self) -> None:
        if self._repeating and not self._resting:
            self._turn(STEPS[self._repeating])
            self._repeat_timer.after(_REPEAT_US)
            self.redraw()

    def _pages_turn_themselves(self) -> bool:
        """With no button to turn them, or on a short screen until that button is used."""
        if not self._screen or self._resting:
            return False
        return LOOK not in self._roles or (self._screen.rows < ROWS and not self._looked)

    def _turn_page(self) -> None:
        assert self._screen
        rows, turned = self._screen.rows, self.scene._replace(page=self._page + 1)
        if self._pages_turn_themselves() and render(turned, rows) != render(self.scene, rows):
            self._page += 1
            self.redraw()

    def _turn(self, step: int) -> None:
        if self._pages_turn_themselves():
            self._page = 0  # which is the one that follows the selection
        if self.menus:
            menu = self.menus[-1]
            menu.selected = (menu.selected + step) % len(menu.items)
        elif self._controller.entry and not self.needs_look:
            self._selected = (self._selected + step) % len(self._controller.entry.prompt.choices)

    def _look(self) -> None:
        """The first press for a secret shows its first page. Every other press turns the page."""
        shown_before = self._match_scene()
        self._looking = True
        if self._looked or self.menus or self._match_scene() == shown_before:
            self._page += 1
        self._looked = True

    def _rest(self, resting: bool = True) -> None:
        self._resting = resting
        if self._screen:
            self._screen.light(not resting)
        for request in self._controller.toy.sampling_requests.values():
            request.rest(resting)

    def _viewer(self) -> int | None:
        """The seat whose secrets the screen may show. A lone person has no one to hide from."""
        controller = self._controller
        people = [seat for seat in range(controller.match.game.seats) if controller.is_person(seat)]
        if len(people) == 1:
            return people[0]
        turn = controller.entry and controller.entry.turn
        return turn.seat if turn and (self._looking or self._revealed) else None

    def _with_ink(self, panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
        """Holding the look button brings back the view's own drawing."""
        others = tuple(each for each in panels if not isinstance(each, Drawing))
        if self.ink is None or (self._looking and others != panels):
            return panels
        return (*others, self.ink)

    def _match_scene(self) -> Scene:
        panels = self._with_ink(self._controller.match.view(self._viewer()).panels)
        return match_scene(self._controller, panels, self._selected)
