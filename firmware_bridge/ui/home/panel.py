"""The screen and the controls while no match is on."""

from collections.abc import Callable, Collection, Sequence

from tablewire.drivers.core.driver import ScreenDriver
from tablewire.drivers.core.events import Click, Event, PartFault, Press, Recovered, Release
from tablewire.drivers.core.framebuffer import ROWS
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Unit
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.input.chatter import dropout_us, is_chatter, watch_for_chatter
from tablewire.firmware_bridge.play.input.controls import LONG_PUSH_US, PAGE_US
from tablewire.firmware_bridge.play.input.menus import Item, Menu, Reader
from tablewire.firmware_bridge.play.input.roles import KNOB, LOOK, MENU, SCREEN, SELECT, STEPS
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.output.presenter import Presenter
from tablewire.firmware_bridge.play.output.scenes import marked
from tablewire.games.core import Prompt

_BOUNCE_US = 100_000  # the press that led here may still be bouncing as the toy is opened anew


def has_panel(unit: Unit) -> bool:
    """Whether a menu can be seen, moved through and chosen from."""
    moves = any(map(unit.playing, (KNOB, *STEPS)))
    return moves and all(map(unit.playing, (SCREEN, SELECT)))


class Panel:
    """It runs on the toy's own loop. A push counts on its release, so the toy is left at rest."""

    def __init__(self, toy: Toy, observers: Sequence[MatchObserver]) -> None:
        self.toy = toy
        self.menus: list[Menu] = []  # the open one is last
        self.ignored: Collection[str] = ()  # controls that are being tested, by name
        self.on_leave: Callable[[], object] = lambda: None  # going back from the first menu
        self._observers = [Presenter(toy), *observers]
        self._screen = toy.driver(SCREEN, ScreenDriver)
        self.rows = self._screen.rows if self._screen else ROWS
        self._scene = Scene("")
        self._from_us = toy.loop.clock.now_us() + _BOUNCE_US
        self._page = 0
        self._resting = False
        self._pushed: Menu | None = None  # the one that was open when select went down
        self._opened_us: dict[str, int] = {}  # each button's last release
        self._long_push_timer = toy.loop.timer(self._long_push)
        self._page_timer = toy.loop.timer(self._turn_page)
        self._rest_timer = toy.loop.timer(self._rest)
        toy.listen(lambda event: toy.loop.post(self._on_event, event))
        watch_for_chatter(toy)

    def open(self, menu: Menu) -> None:
        self.menus.append(menu)
        self._page = 0
        self._wake()
        self._redraw()

    def show(self, title: str, text: str, items: Sequence[Item] = ()) -> None:
        """In place of all that is open."""
        self.menus.clear()
        self.open(Menu(title, items, text))

    def read(self, title: str, paragraphs: Sequence[str]) -> None:
        self.open(Reader(title, paragraphs, self.rows, self.go_back))

    def go_back(self) -> None:
        if len(self.menus) > 1:
            self.menus.pop()
        else:
            self.on_leave()

    def announce(self, text: str, cue: str = "") -> None:
        for observer in self._observers:
            observer.announce(text, cue)

    def _on_event(self, event: Event) -> None:
        if dropout_us(event, self._opened_us) is not None:
            return
        if isinstance(event, PartFault):
            for observer in self._observers:
                observer.warn(f"{event.text} {event.hint}".strip())
        elif isinstance(event, Recovered):
            pass  # the warning sign may go
        elif not isinstance(event, Press | Click | Release) or event.t_us < self._from_us:
            return
        elif not isinstance(event, Release) and (self._chatters(event.part) or self._wake()):
            pass  # a loose wire chooses nothing, and nor does what wakes the screen
        elif self.menus and event.part not in self.ignored:
            self._on_control(event, self.toy.unit.parts[event.part].role)
        self._redraw()

    def _chatters(self, part: str) -> bool:
        return is_chatter(self.toy.active_faults.get(part))

    def _on_control(self, event: Event, role: str) -> None:
        menu = self.menus[-1]
        if role == LOOK and isinstance(event, Press):
            self._page += 1
        elif isinstance(event, Release):
            if role == SELECT:
                self._long_push_timer.at(None)
                pushed, self._pushed = self._pushed, None
                if pushed is menu and menu.items:
                    menu.items[menu.selected][1]()
        elif role == SELECT:
            self._pushed = menu
            self._long_push_timer.after(LONG_PUSH_US)
        elif role == MENU:
            self.go_back()
        elif menu.items and (role == KNOB or role in STEPS):
            step = event.step if isinstance(event, Click) else STEPS[role]
            menu.selected, self._page = (menu.selected + step) % len(menu.items), 0

    def _long_push(self) -> None:
        """On a toy with a menu button, a slow push is still a push wherever there is a choice."""
        if not (self.toy.unit.playing(MENU) and self.menus[-1].items):
            self._pushed = None
            self.go_back()
            self._redraw()

    def _redraw(self) -> None:
        if not self.menus:
            return
        menu = self.menus[-1]
        scene = menu.scene() if menu.items else Scene(menu.title, menu.text, prompt=self._way_out())
        title = marked(scene.title, self.toy.muted)
        scene = scene._replace(title=title, page=self._page, warning=bool(self.toy.active_faults))
        if scene != self._scene:
            self._scene = scene
            self._page_timer.after(PAGE_US)
            for observer in self._observers:
                observer.show(scene)

    def _way_out(self) -> Prompt | None:
        button = self.toy.unit.playing(MENU) or self.toy.unit.playing(SELECT)
        if not button or button.name in self.ignored:
            return None
        return Prompt("MENU stops" if button.role == MENU else "A long push stops")

    def _turn_page(self) -> None:
        turned = self._scene._replace(page=self._page + 1)
        if not self._resting and render(turned, self.rows) != render(self._scene, self.rows):
            self._page += 1
            self._redraw()

    def _wake(self) -> bool:
        """Restart the screen's idle timer, and return whether the screen was asleep."""
        was_resting = self._resting
        if self._screen:
            self._rest_timer.after(self._screen.rest_after_us)
        if was_resting:
            self._rest(False)
        return was_resting

    def _rest(self, resting: bool = True) -> None:
        assert self._screen
        self._resting = resting
        self._screen.light(not resting)
        self._page_timer.after(PAGE_US)
