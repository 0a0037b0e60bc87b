"""`OpenToy`: all that a program can do with a unit."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast, overload

from tablewire.drivers.core.commands import run_unattended
from tablewire.drivers.core.driver import OutputDriver, ScreenDriver
from tablewire.drivers.core.events import Event, Press, Release
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.runtime.api.arguments import (
    Warnings,
    part_named,
    seconds_as_us,
    wanted,
)
from tablewire.firmware_bridge.runtime.api.callbacks import Callbacks, Scheduled
from tablewire.firmware_bridge.runtime.api.events import PressLengths
from tablewire.firmware_bridge.runtime.api.runner import ToyRunner
from tablewire.firmware_bridge.runtime.api.streams import Backlog, E, EventHub, Events

if TYPE_CHECKING:
    from PIL.Image import Image

    from tablewire.firmware_bridge.play.controller import MatchController
    from tablewire.firmware_bridge.play.output.presenter import Presenter
    from tablewire.firmware_bridge.runtime.api.match import LiveMatch, Rules
    from tablewire.firmware_bridge.runtime.api.twin_controls import TwinControls
    from tablewire.firmware_bridge.runtime.ipc.server import Channel

MAX_SEEN = 1000  # in real time; a test keeps every event
MIN_INTERVAL_US = 1000

F = TypeVar("F", bound=Callable[..., object])


class OpenToy:
    """A unit that is being sensed. Get one from `open_toy`. Any thread may call its methods.

    >>> with tablewire.open_toy("console", sim=True) as toy:
    ...     toy.show("Hello")
    ...     print(toy.twin.screen_text)
    Hello
    """

    def __init__(
        self,
        running: ToyRunner,
        data_dir: Path,
        long_press_us: int,
        hands: TwinControls | None,
        channel: Channel | None = None,
        table: MatchController | None = None,
    ) -> None:
        self._runner = running
        self._toy = toy = running.toy
        self._data_dir = data_dir
        self._channel = channel
        self._controller: MatchController | None = None
        self._replayed = table is not None
        self._twin_controls = hands
        self._warnings = Warnings()
        self._hub = EventHub(MAX_SEEN if running.real_time else None)
        self._callbacks = Callbacks(self._hub, running)
        toy.listen(self._hub.publish)
        lengths = PressLengths(toy.loop, long_press_us, self._hub.publish)
        toy.listen(lengths.on_press, Press)
        toy.listen(lengths.on_release, Release)
        toy.want_all()
        if table:
            self._follow(table)
        running.start()

    @property
    def twin(self) -> TwinControls:
        """The controls that operate and inspect the simulated toy."""
        if not self._twin_controls:
            raise InputError("This toy is not simulated. Open it with sim=True.")
        return self._twin_controls

    @property
    def match(self) -> LiveMatch:
        """The match that is on the toy."""
        from tablewire.firmware_bridge.runtime.api.match import LiveMatch  # noqa: PLC0415

        if not self._controller:
            raise InputError("No match is on this toy. Begin one with toy.play().")
        return LiveMatch(self._controller, self._runner, self._warnings)

    @overload
    def on(self, kind: type[Event], *, part: str | None = None) -> Callable[[F], F]: ...
    @overload
    def on(
        self, kind: type[E], callback: Callable[[E], object], *, part: str | None = None
    ) -> Callable[[E], object]: ...
    def on(self, kind: type[Event], callback: Any = None, *, part: str | None = None) -> Any:
        """Have `callback(event)` called for each event of a kind. It is also a decorator."""
        filtered = wanted(self._toy.unit, (kind,), part)

        def add(callback: F) -> F:
            self._check_callback(callback, takes_event=True)
            self._callbacks.add(filtered, callback)
            return callback

        return add if callback is None else add(callback)

    def events(
        self, *kinds: type[E], part: str | None = None, timeout_s: float | None = None
    ) -> Events[E]:
        """The events from now on, for `for` or `async for`. A Gap stands for any that were lost."""
        if timeout_s is not None:
            seconds_as_us(timeout_s, "timeout_s")
        backlog = self._hub.subscribe(wanted(self._toy.unit, kinds, part))
        return Events(cast(Backlog[E], backlog), self._runner, timeout_s)

    def seen(self, *kinds: type[E], part: str | None = None) -> list[E]:
        """The events so far, oldest first."""
        fits = wanted(self._toy.unit, kinds, part).fits
        return cast(list[E], [event for event in self._hub.kept() if fits(event)])

    def wait(self, seconds: float | None = None) -> None:
        """Let this much time pass, or with no number wait until the toy is closed."""
        if seconds is not None:
            seconds_as_us(seconds, "seconds")
        self._runner.wait(seconds)

    @property
    def now_us(self) -> int:
        """The toy's clock, which is the one that gives each event its `t_us`."""
        return self._toy.now_us

    def after(self, seconds: float, callback: Callable[[], object]) -> Scheduled:
        """Have `callback()` called once, after this long, in turn with the other callbacks."""
        self._check_callback(callback)
        return self._callbacks.schedule(callback, seconds_as_us(seconds, "seconds"), repeat=False)

    def every(self, seconds: float, callback: Callable[[], object]) -> Scheduled:
        """Have `callback()` called at this interval, until it is cancelled."""
        self._check_callback(callback)
        if (interval_us := seconds_as_us(seconds, "seconds")) < MIN_INTERVAL_US:
            raise InputError(f"every() cannot take {seconds!r} seconds. Give 0.001 or more.")
        return self._callbacks.schedule(callback, interval_us, repeat=True)

    def part(self, name: str) -> Any:
        """A part's commands, as in `toy.part("gate").move(90)`. Each part's page lists them."""
        return self._toy.part(name)

    def sequence(self, steps: Sequence[str], *, times: int | None = 1) -> Scheduled:
        """Start steps such as ["lamp.on()", "wait(0.2)"]. With `times` None they go on for ever."""
        from tablewire.drivers.core.sequences import parse_sequence, play  # noqa: PLC0415

        toy = self._toy
        parsed, task = parse_sequence(steps, toy.unit), toy.task()
        if times is not None and not (isinstance(times, int) and times > 0):
            raise InputError(f"times cannot be {times!r}. Give a whole number from 1, or None.")
        if times != 1 and sum(each for each in parsed if isinstance(each, int)) < MIN_INTERVAL_US:
            raise InputError('A sequence that repeats needs a pause. Add one, as "wait(0.5)".')
        playing = play(toy, parsed, times, self._runner.callback_failed)
        # They go the way of commands, so that a command that follows either cannot overtake it.
        toy.run_command(partial(task.start, playing, at_once=True))
        return Scheduled(partial(run_unattended, partial(toy.run_command, task.stop)))

    def show(self, text: object, *, part: str | None = None) -> None:
        """Put text on the game's screen, or on the one named, wrapped and centred."""
        screen = self._screen(part)
        if isinstance(text, bytes | bytearray) or hasattr(text, "getpixel"):
            self._warnings.warn(f"show() takes text, not {type(text).__name__}. Use draw().")
        screen.show_text(str(text))

    def draw(self, picture: Image | bytes, *, part: str | None = None) -> None:
        """Put a Pillow image of the screen's size on it, or a frame in the OLED's own format."""
        self._screen(part).draw(picture)

    def sound(self, cue: str) -> None:
        """Do what the unit does for an outcome such as "win": by default, play its tune."""
        if problem := self._presenter.cue_problem(str(cue)):
            self._warnings.warn(problem)
        self._presenter.announce("", str(cue))

    def set(self, output: str, on: bool) -> None:
        """Switch an output, such as an LED."""
        if isinstance(on, str):
            raise InputError(f"set() takes True or False, not the text {on!r}.")
        self._output(output).set(bool(on))
        if on not in (False, True):
            self._warnings.warn(
                f"{output} is only on or off, so {on!r} switches it {'on' if on else 'off'}. "
                "Give True or False.",
                key=output,
            )

    def pulse(self, output: str, seconds: float) -> None:
        """Switch an output on for a while. This returns at once."""
        self._output(output).pulse(seconds_as_us(seconds, "seconds"))
        limit_ms = getattr(part_named(self._toy.unit, output), "longest_on_ms", None)
        if limit_ms and seconds > limit_ms / 1000:
            self._warnings.warn(
                f"A pulse of {seconds:g} s on {output} is cut off after {limit_ms:g} ms. "
                "Give fewer seconds, or raise its longest_on_ms.",
                key=output,
            )

    def play(
        self,
        game: str | os.PathLike[str] | Rules,
        *,
        seats: Sequence[str] | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> LiveMatch:
        """Begin a match, which takes over the screen and the controls. This returns at once."""
        from tablewire.firmware_bridge.runtime.api.match import new_record, start_match  # noqa: PLC0415
        from tablewire.firmware_bridge.storage.journal import Journal  # noqa: PLC0415

        runner, controller = self._runner, self._controller
        if runner.ending:
            raise TablewireError("The toy is closed. Open it again.")
        if self._replayed:
            raise InputError("A capture brings its own match. Use toy.match.")
        journal = controller.record.journal if controller else Journal(self._data_dir)
        record = new_record(journal, game, seats, seed, options, runner.toy.unit)
        if controller is None:
            loop = runner.open_loop("match")

            def set_up() -> None:
                self._follow(start_match(runner, loop, record))

            # Both loops are held, so that no event or move comes while it is half set up.
            runner.call(loop, lambda: runner.call(self._toy.loop, set_up))
        elif type(record.game) is type(controller.record.game):
            runner.call(controller.loop, lambda: controller.switch_to(record))
        else:
            title = controller.record.game.title
            raise InputError(f"This toy is playing {title}. Open it again for another game.")
        runner.catch_up()
        return self.match

    def close(self) -> None:
        """Make the outputs safe, and release every pin and thread. A second call does nothing."""
        self._runner.close()
        self._runner.raise_failure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @cached_property
    def _presenter(self) -> Presenter:
        from tablewire.firmware_bridge.play.output.presenter import Presenter  # noqa: PLC0415

        return Presenter(self._toy)

    def _check_callback(self, callback: object, *, takes_event: bool = False) -> None:
        if not callable(callback) or iscoroutinefunction(callback):
            raise InputError(
                f"{callback!r} cannot be a callback. Give a plain function, "
                "or use `async for` on toy.events()."
            )
        if isgeneratorfunction(callback) or isasyncgenfunction(callback):
            self._warnings.warn(
                "This callback has a `yield`, so its body never runs. Give a plain function."
            )
        elif not _accepts(callback, int(takes_event)):
            given, example = ("the event", " event") if takes_event else ("no arguments", "")
            self._warnings.warn(
                f"This callback is called with {given}, so it will fail. "
                f"Give a function such as `lambda{example}: ...`."
            )

    def _follow(self, controller: MatchController) -> None:
        from tablewire.firmware_bridge.runtime.api.match import MatchEventPublisher  # noqa: PLC0415

        self._controller, self._runner.match_loop = controller, controller.loop
        controller.observers += [
            self._presenter,
            MatchEventPublisher(controller, self._hub.publish),
        ]
        for fault in self._hub.active_faults():  # from before the match began
            controller.loop.post(controller.notifications.on_event, fault)
        if self._channel:
            from tablewire.firmware_bridge.runtime.ipc.match_sharing import MatchSharing  # noqa: PLC0415

            controller.observers.append(MatchSharing(controller, self._channel))

    def _screen(self, name: str | None) -> ScreenDriver:
        unit = self._toy.unit
        role = "screen" if name is None else part_named(unit, name).role
        if screen := self._toy.driver(role, ScreenDriver):
            return screen
        if name is not None:
            raise InputError(f"{name} is not a screen. Call its commands with toy.part().")
        if names := ", ".join(part.name for part in unit.parts.values() if part.is_screen()):
            fix = f'Name one of {names} with part=, or give it role = "screen".'
            raise InputError(f"No part has the role screen. {fix}")
        raise InputError(f"{self._toy.unit.name} has no screen. Add one to its unit file.")

    def _output(self, name: str) -> OutputDriver:
        if output := self._toy.driver(part_named(self._toy.unit, name).role, OutputDriver):
            return output
        hint = f', or use toy.part("{name}")' if dir(self._toy.part(name)) else ""
        raise InputError(f'{name} is not an output. Name a part with kind = "output"{hint}.')


def _accepts(callback: Callable[..., object], count: int) -> bool:
    """Whether it can be called with this many arguments, as far as Python can tell."""
    try:
        parameters = signature(callback, follow_wrapped=False)  # a decorator may supply some
    except (TypeError, ValueError):  # some built-in functions have no signature
        return True
    try:
        parameters.bind(*[None] * count)
    except TypeError:
        return False
    return True
