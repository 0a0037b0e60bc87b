"""Presents a match on the toy's own screen, buzzer, speaker and outputs."""

import os
from collections.abc import Sequence
from pathlib import Path

from tablewire.drivers.core.driver import Note, OutputDriver, ScreenDriver, ToneDriver
from tablewire.drivers.core.sequences import parse_sequence, play
from tablewire.drivers.core.toy import Toy
from tablewire.drivers.core.unit import Outcome
from tablewire.firmware_bridge.config.outcomes import BUZZER_HINT, notes_of
from tablewire.firmware_bridge.display.render import render
from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.play.input.roles import SCREEN
from tablewire.firmware_bridge.play.output.names import named_scene, named_where_it_fits
from tablewire.firmware_bridge.play.output.signs import SignObserver
from tablewire.firmware_bridge.play.output.tunes import TUNES, sign_tune, tune_for
from tablewire.firmware_bridge.util.plugins import suggest

_BETWEEN_SIGNS: Note = None, 160


class Presenter(SignObserver):
    def __init__(self, toy: Toy) -> None:
        self._toy = toy
        self._voice = toy.voice
        self._names: tuple[str, ...] = ()
        self._scene: Scene | None = None
        self._screen = toy.driver(SCREEN, ScreenDriver)
        self._buzzer = toy.driver("buzzer", ToneDriver)
        self._sequences = {
            cue: (toy.task(), parse_sequence(outcome.do, toy.unit, cue))
            for cue, outcome in toy.unit.outcomes.items()
            if outcome.do
        }

    def show(self, scene: Scene) -> None:
        self._scene = scene
        if self._screen:
            shown = named_scene(scene, self._names, named_where_it_fits)
            self._screen.show(render(shown, self._screen.rows))

    def seated(self, names: tuple[str, ...]) -> None:
        changed, self._names = names != self._names, names
        if changed and self._scene:
            self.show(self._scene)

    def announce(self, text: str, cue: str) -> None:
        if not cue:
            return
        tune = self._run_outcome(cue, tune_for(cue))
        if self._buzzer and tune is not None:
            self._buzzer.play(tune)

    def cue_problem(self, cue: str) -> str:
        """Why announcing a cue would not do what a program means by it, or "" if it would."""
        unit = self._toy.unit
        if cue not in TUNES and cue not in unit.outcomes and not sign_tune(cue):
            fix = suggest(cue, {**TUNES, **unit.outcomes})
            return f"{unit.name} has no cue {cue!r}. {fix} For a new one, add [outcomes.NAME]."
        if not self._buzzer and cue not in unit.outcomes:
            return f"{cue!r} is silent, since no part has the role buzzer. {BUZZER_HINT}"
        return ""

    def say(self, cue: str, signs: Sequence[str]) -> None:
        """The signs stand in for the cue's built-in tune, but not for what the unit gives it.

        A usual cue that serves as a picture is silent, so that it fires at no other time.
        """
        tunes = {sign: sign_tune(sign) for sign in signs if sign == cue or sign not in TUNES}
        if cue in tunes:
            tunes[cue] = tune_for(cue)
        elif cue:
            tunes = {cue: () if any(tunes.values()) else tune_for(cue)} | tunes
        notes: list[Note] = []
        spoken = False
        for name, built_in in tunes.items():
            # A file would cut off the one before, so only the first is played.
            if tune := self._run_outcome(name, built_in, with_wav=not spoken):
                notes += *tune, _BETWEEN_SIGNS
            spoken = spoken or bool(self._outcome(name).wav)
        if self._buzzer and notes:
            self._buzzer.queue(notes)

    def _outcome(self, name: str) -> Outcome:
        return self._toy.unit.outcomes.get(name, Outcome())

    def _run_outcome(
        self, name: str, built_in: Sequence[Note], *, with_wav: bool = True
    ) -> Sequence[Note] | None:
        """Start an outcome's sequence, pulses and file. Returns the buzzer's tune, if any."""
        outcome = self._outcome(name)
        # The file comes first, or it would cut off what the sequence says.
        wav = outcome.wav if with_wav and not self._toy.muted else ""
        sounded = wav and self._play_wav(Path(wav))
        if name in self._sequences:
            task, steps = self._sequences[name]
            self._toy.loop.post(task.start, play(self._toy, steps), True)
        for part, length_ms in outcome.pulse_ms.items():
            if length_ms and (
                output := self._toy.driver(self._toy.unit.parts[part].role, OutputDriver)
            ):
                output.pulse(round(length_ms * 1000))
        if self._toy.muted:
            return None
        if outcome.tune is not None:
            return notes_of(outcome.tune)
        return None if sounded else built_in

    def _play_wav(self, path: Path) -> bool:
        """The voice is given a lost file too, so that it reports the loss."""
        return bool(self._voice and self._voice.play_file(path)) and os.path.isfile(path)  # noqa: PTH113
