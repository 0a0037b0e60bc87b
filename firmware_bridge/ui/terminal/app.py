"""The toy in a terminal. Keys and the mouse operate the twin's parts, never the match itself."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Grid, Horizontal, Vertical
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Static

from tablewire.drivers.core.diagnostics.plugin_errors import explain
from tablewire.drivers.core.sim_controls import SimAction, SimControls
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.sim.twin import Twin
from tablewire.firmware_bridge.ui.terminal import drawings, pad
from tablewire.firmware_bridge.ui.terminal.actions import ActionQueue
from tablewire.firmware_bridge.ui.terminal.figures import Figure, Gallery, SliderFigure
from tablewire.firmware_bridge.ui.terminal.keys import (
    ActionRef,
    assign_keys,
    board_of,
    caption,
    grid_rows,
    unshifted,
)
from tablewire.firmware_bridge.ui.terminal.mirror import Mirror
from tablewire.firmware_bridge.ui.terminal.text import log_text, one_line, scene_text
from tablewire.firmware_bridge.ui.terminal.widgets import (
    ActionTag,
    LampTag,
    PartView,
    ScreenView,
    Tag,
)

HOLD, BOTH = "tab", "+"
_HELP = {
    "": " Ctrl-Q: quit   Tab, key: hold down or let go   +, key, key: both at once",
    HOLD: " Press the key of the switch to hold down or let go. Tab cancels.",
    BOTH: " Press the two keys that are to land at once. + cancels.",
}
_PAD_HELP = (
    f" Ctrl-Q: quit   {pad.SHOW}: show, hide or wipe the pad   Tab, key: hold down or let go"
)
_SMALL_COLUMNS, _WIDE_COLUMNS, _LARGE_COLUMNS = 76, 90, 150
_SMALL_LINES, _LARGE_LINES, _WORDS_LINES = 18, 34, 4
_MIN_PICTURE_LINES = 8
_BOARD_COLUMNS = 8


class ToyApp(App[None], inherit_bindings=False):
    CSS_PATH = "toy.tcss"
    ENABLE_COMMAND_PALETTE = False
    SHOWS_SCREENS = True
    BINDINGS = [Binding("ctrl+q,ctrl+c", "quit", priority=True)]

    class Changed(Message):
        """The mirror has something new."""

    def __init__(self, toy: Toy, twin: Twin, heading: str) -> None:
        super().__init__()
        self.mirror = Mirror(toy, twin)
        self._heading = one_line(heading)
        self._queue = ActionQueue(toy.loop, self.mirror.refresh_soon)
        self._rows = grid_rows(toy.unit, self.mirror.part_controls)
        self._pads = [
            pad.PadView(name, controls.pad.aspect, partial(self._queue.touch, controls.pad))
            for name, controls in self.mirror.part_controls.items()
            if controls.pad
        ][:1]  # there is room, and there are keys, for one
        self._keys = assign_keys(
            self.mirror.part_controls, self._rows, pad.KEYS if self._pads else ()
        )
        part_controls = self.mirror.part_controls
        self._screen_parts = [
            name for name, each in part_controls.items() if each.has_frame and self.SHOWS_SCREENS
        ]
        in_grid = {cell.part for row in self._rows for cell in row if cell}
        self._loose = {name: each for name, each in part_controls.items() if name not in in_grid}
        self._board = board_of(part_controls, self._rows)
        self._gallery = Gallery(*self._figures())
        self._help = _HELP | {"": _PAD_HELP} if self._pads else _HELP
        self._prefix = ""
        self._first_of_two: SimAction | None = None
        self._under_mouse: SimAction | None = None
        self._change_posted = False

    def move_to(self, toy: Toy) -> None:
        """Go on with another toy on the same twin."""
        self.mirror.move_to(toy.loop)
        self._queue.move_to(toy.loop)

    def end(self) -> None:
        """From any thread. Textual can lay a screen out for ever if it exits during a resize,
        as the first frame is on a terminal that does not report its size."""
        self.call_after_refresh(self.exit)

    async def action_quit(self) -> None:
        self.end()

    def _fatal_error(self) -> None:
        """Textual would print a traceback, even for what a plug-in's controls or view got wrong."""
        if self._exception and (message := explain(self._exception)):
            self.panic(Text(message))
        else:
            super()._fatal_error()

    def compose(self) -> ComposeResult:
        with Vertical(id="toy"):
            with Horizontal(id="top"):
                tags = self._side_tags()
                if self._screen_parts:
                    yield Vertical(self._main_screen(), id="screens")
                    yield Static("The screen is drawn from 80 x 24 up.", id="too-small")
                    yield Vertical(*tags, id="side", classes="airy" if len(tags) <= 8 else "")
                else:
                    yield Grid(*tags, id="spread")
                yield from self._pads
            yield self._gallery
            if self._board:
                yield Grid(*(self._tag(ActionRef(name), name) for name in self._board), id="board")
            for row in self._rows:
                cells = [self._tag(ActionRef(c.part), c.label) if c else Static() for c in row]
                yield Horizontal(*cells, classes="row")
            yield Static(id="scene")
            yield Static(id="log")
            yield Static(self._help[""], id="help")

    def on_mount(self) -> None:
        self.mirror.on_change = self._post_change
        self._post_change()

    def on_unmount(self) -> None:
        self.mirror.on_change = lambda: None

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def _fit(self, size: Size) -> None:
        columns, lines = size
        board_lines = -(-len(self._board) // _BOARD_COLUMNS)
        spare = lines - len(self._rows) - _WORDS_LINES - board_lines - self._gallery.lines
        large = columns >= _LARGE_COLUMNS and spare >= _LARGE_LINES
        spare -= _LARGE_LINES if large else _SMALL_LINES
        self.set_class(large, "large")
        self.set_class(columns < _SMALL_COLUMNS or lines < _SMALL_LINES + _WORDS_LINES, "tiny")
        self.set_class(columns >= _WIDE_COLUMNS, "wide")
        for view in self._pads:
            needed = (_LARGE_COLUMNS if large else _WIDE_COLUMNS) + view.columns + 2
            self.set_class(columns >= needed, "roomy")
        self.set_class(spare >= 3 * len(self._rows) + 4, "tall")
        self.call_after_refresh(self._post_change)

    def on_toy_app_changed(self) -> None:
        self._change_posted = False
        mirror = self.mirror
        for view in self.query(PartView):
            if snapshot := mirror.snapshots.get(view.part):
                view.show(snapshot)
        lines = self._gallery.lines
        if columns := self._gallery.size.width:
            self._gallery.arrange_in(columns, max(self.size.height // 3, _MIN_PICTURE_LINES))
        if self._gallery.lines > lines:
            self._fit(self.size)
        for scene in self.query("#scene").results(Static):
            scene.update(scene_text(mirror.scene, scene.size.width))
        self.call_after_refresh(self._draw_log)  # it has the lines that the scene leaves

    def on_key(self, event: events.Key) -> None:
        typed = event.character if event.is_printable and event.key != "space" else event.key
        if typed in (HOLD, BOTH):
            event.prevent_default()
            self._await_keys("" if typed == self._prefix else typed)
        elif typed in self._keys:
            self._use(self._action(self._keys[typed]))
        elif typed and typed in pad.KEYS and self._pads:
            self._pads[0].use_key(typed)
        elif (key := unshifted(typed or "")) in self._keys:
            self._queue.toggle(self._action(self._keys[key]))
            self._await_keys("")

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.on_mouse_up()  # the last button may have come up outside the window
        tag, _ = next(iter(self.screen.get_widgets_at(*event.screen_offset)), (None, None))
        if isinstance(tag, ActionTag):
            action = self._action(tag.ref)
            self._queue.toggle(action)
            self._under_mouse = action if event.button == 1 else None

    def on_mouse_up(self) -> None:
        if self._under_mouse:
            self._queue.release(self._under_mouse)
            self._under_mouse = None

    def _use(self, action: SimAction) -> None:
        if self._prefix == HOLD:
            self._queue.toggle(action)
        elif self._prefix == BOTH and not self._first_of_two:
            self._first_of_two = action
            return
        else:
            self._queue.perform(*dict.fromkeys([self._first_of_two or action, action]))
        self._await_keys("")

    def _await_keys(self, prefix: str) -> None:
        if prefix != self._prefix:
            self._prefix, self._first_of_two = prefix, None
            self.query_one("#help", Static).update(self._help[prefix])

    def _post_change(self) -> None:
        """From any thread."""
        if not self._change_posted:
            self._change_posted = True
            self.post_message(self.Changed())

    def _draw_log(self) -> None:
        for log in self.query("#log").results(Static):
            log.update(log_text(self.mirror.log, *log.size), layout=False)

    def _action(self, ref: ActionRef) -> SimAction:
        return self.mirror.part_controls[ref.part].actions[ref.number]

    def _tag(self, ref: ActionRef, label: str) -> ActionTag:
        return ActionTag(ref, label, caption(self._keys, ref))

    def _main_screen(self) -> ScreenView:
        screen = ScreenView(self._screen_parts[0])
        screen.border_title = Text(self._heading)
        screen.border_subtitle = "simulated"
        return screen

    def _figures(self) -> list[Figure]:
        figures = [Figure(name, "", drawings.glass) for name in self._screen_parts[1:]]
        for name, controls in self.mirror.part_controls.items():
            if draw := drawings.BY_SHAPE.get(controls.shape):
                figures.append(Figure(name, controls.shape, draw))
            if slider := controls.slider:
                figures.append(SliderFigure(name, slider, partial(self._queue.slide, slider)))
        return figures

    def _side_tags(self) -> list[Widget]:
        return [
            tag
            for name, controls in self._loose.items()
            if name not in self._board and not controls.has_frame
            for tag in self._tags_of(name, controls)
        ]

    def _tags_of(self, name: str, controls: SimControls) -> Iterator[Tag]:
        """A part's state is shown by a figure, by a tag of its own, or else by its actions."""
        shape, actions = controls.shape, controls.actions
        drawn = shape in drawings.BY_SHAPE and shape != "speaker"
        headed = shape == "lamp" or (not shape and not controls.pad and len(actions) > 1)
        if headed or not (drawn or actions):
            yield LampTag(name, name) if shape == "lamp" else Tag(name, name)
        under_heading = headed and self._screen_parts  # the column beside a screen is narrow
        for number, action in enumerate(actions):
            ref = ActionRef(name, number)
            label = action.label if under_heading and action.label else f"{name} {action.label}"
            yield ActionTag(ref, label, caption(self._keys, ref), not (drawn or headed))
