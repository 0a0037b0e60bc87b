"""Reads the tunes of [outcomes.CUE] tables, such as "C6 E6 rest:40", and checks those tables."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tablewire.drivers.core.part import ConfigIssue, Part
from tablewire.drivers.core.sequences import MAX_STEPS, Call, parse_step
from tablewire.drivers.core.unit import Outcome, Unit
from tablewire.errors import InputError
from tablewire.firmware_bridge.config.problems import quote
from tablewire.firmware_bridge.display.icons import pictures, sign_names
from tablewire.firmware_bridge.util.plugins import closest, suggest

BUZZER_HINT = 'Add [parts.buzzer], or give the buzzer that you have role = "buzzer".'
MAX_NOTES, MAX_MS, DEFAULT_MS = 200, 5000, 120
_NOTE = re.compile(r"(?:([a-g])([#♯b♭]?)([3-8])|rest)(?::([0-9]{1,9}))?", re.IGNORECASE)
_FROM_A = {"c": -9, "d": -7, "e": -5, "f": -4, "g": -2, "a": 0, "b": 2}  # in semitones
_ACCIDENTALS = {"": 0, "#": 1, "♯": 1, "b": -1, "♭": -1}


def notes_of(tune: str) -> list[tuple[int | None, int]]:
    """Each note as (hertz or None for a rest, ms). A ValueError's text follows "The tune"."""
    words = tune.replace(",", " ").split()
    if len(words) > MAX_NOTES:
        raise ValueError(f"has {len(words)} notes. Keep to {MAX_NOTES}.")
    return [_note(word) for word in words]


def _note(word: str) -> tuple[int | None, int]:
    if not (found := _NOTE.fullmatch(word)):
        raise ValueError(
            f"has {quote(word)}, which is not a note. Write C6, F#5:250 or rest:50 (octaves 3-8)."
        )
    letter, accidental, octave, length = (each.lower() for each in found.groups(""))
    length_ms = int(length or DEFAULT_MS)
    if not 1 <= length_ms <= MAX_MS:
        raise ValueError(f"has {quote(word)}. Give a note 1 to {MAX_MS} ms.")
    if not letter:
        return None, length_ms
    semitones = _FROM_A[letter] + _ACCIDENTALS[accidental] + 12 * (int(octave) - 4)
    return round(440 * 2 ** (semitones / 12)), length_ms


def validate_outcome(
    cue: str, outcome: Outcome, unit: Unit, *, complete: bool
) -> Iterator[ConfigIssue]:
    """If the unit is not `complete`, a part that seems absent may only have failed to load."""
    close = [each for each in sign_names() if each.lower() == cue.lower()]
    close = close or closest(cue, pictures(), cutoff=0.8)
    close = close or [each for each in pictures() if sorted(each) == sorted(cue.lower())]
    if close and close[0] != cue:
        text = f"the outcome {quote(cue)} is not a standard one. Did you mean '{close[0]}'?"
        yield ConfigIssue("", text, warning=True)
    try:
        if notes_of(outcome.tune or "") and complete and not unit.playing("buzzer"):
            text = f"{cue} has a tune, but no part has the role buzzer. {BUZZER_HINT}"
            yield ConfigIssue("tune", text, warning=True)
    except ValueError as error:
        yield ConfigIssue("tune", f"{cue}'s tune {error}")
    if outcome.wav:
        yield from validate_wav(cue, outcome.wav)
    if outcome.do and complete:
        yield from _validate_sequence(cue, outcome.do, unit)
    outputs = [part.name for part in unit.parts.values() if part.PULSES]
    for name, length_ms in (outcome.pulse_ms or {}).items():
        if name not in outputs and (complete or name in unit.parts):
            hint = suggest(name, outputs) if outputs else 'Add a part with kind = "output".'
            yield ConfigIssue(
                f"pulse_ms.{name}", f"{cue} pulses {quote(name)}, which is not an output. {hint}"
            )
        elif name in outputs and (limit_ms := _exceeded_limit_ms(unit.parts[name], length_ms)):
            text = f"{cue} pulses {name} for {length_ms:.10g} ms, but it is cut off after "
            text += f"{limit_ms:.10g} ms. Shorten the pulse, or raise its longest_on_ms."
            yield ConfigIssue(f"pulse_ms.{name}", text, warning=True)


def _exceeded_limit_ms(part: Part, length_ms: float) -> float | None:
    """The part's longest on-time, if a pulse of this length is cut off by it."""
    limit_ms = getattr(part, "longest_on_ms", None)
    is_exceeded = isinstance(limit_ms, int | float) and round(length_ms, 3) > limit_ms
    return limit_ms if is_exceeded else None


def _validate_sequence(cue: str, texts: Sequence[str], unit: Unit) -> Iterator[ConfigIssue]:
    if len(texts) > MAX_STEPS:
        yield ConfigIssue("do", f"{cue} has {len(texts)} steps. Keep to {MAX_STEPS}.")
        return
    for number, text in enumerate(texts):
        try:
            step = parse_step(text, unit)
        except InputError as error:
            yield ConfigIssue(f"do[{number}]", f"{cue}'s step {number + 1}: {error}")
            continue
        if isinstance(step, Call) and step.command == "pulse":
            part, seconds = unit.parts[step.part], step.arguments.get("seconds")
            if isinstance(seconds, float) and (limit_ms := _exceeded_limit_ms(part, seconds * 1e3)):
                yield ConfigIssue(
                    f"do[{number}]",
                    f"{cue}'s step {number + 1} pulses {part.name} for {seconds:g} s, but it is "
                    f"cut off after {limit_ms:.10g} ms. pulse() takes seconds: give up to "
                    f"{limit_ms / 1000:g}, or raise its longest_on_ms.",
                    warning=True,
                )


def validate_wav(cue: str, wav: str) -> Iterator[ConfigIssue]:
    """A missing WAV file is only a warning, so that the toy still starts."""
    named = f"{cue}'s wav {wav!r}"
    if not os.path.isfile(wav):  # noqa: PTH113 - Path's raises for an impossible name
        hint = "Give its path from the unit file's folder."
        yield ConfigIssue("wav", f"{named} is not a file. {hint}", warning=True)
        return
    try:
        with Path(wav).open("rb") as file:
            head = file.read(12)
    except OSError as error:
        yield ConfigIssue(
            "wav", f"{named} cannot be read: {error.strerror}. Check its permissions.", warning=True
        )
        return
    if (head[:4], head[8:]) != (b"RIFF", b"WAVE"):
        yield ConfigIssue("wav", f"{named} is not a WAV file. Export it as 16-bit WAV.")
