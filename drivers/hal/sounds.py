"""What a loudspeaker is asked to play, where, and why it may fail."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

# "default" is wherever the system plays sound, which may be the jack.
Output = Literal["usb", "jack", "hdmi", "i2s", "default"]

CARD_NAMES = {"usb": "USB", "jack": "headphone", "hdmi": "HDMI", "i2s": "MAX98357A"}
_MAX_CHUNKS = 32  # in a WAV file, up to its samples


class Sound(NamedTuple):
    """A WAV file if it has one, or else its text as speech, or else a beep.

    >>> hello = tablewire.Sound("Hello", voice="en-us")
    >>> hello.is_synthesised, tablewire.Sound(beep_ms=200).is_synthesised
    (True, False)
    """

    text: str = ""
    wav: Path | None = None
    beep_ms: int = 0
    voice: str = "en"
    words_per_minute: int = 150

    @property
    def is_synthesised(self) -> bool:
        return bool(self.text) and not self.wav

    @property
    def needs(self) -> set[str]:
        """What must work for it to play, as a `SoundFault` names it."""
        return {"player", "speech" if self.is_synthesised else str(self.wav or "beep")}


class SoundFault(NamedTuple):
    need: str  # one of the sound's `needs`
    text: str
    hint: str


OnSoundEnd = Callable[[SoundFault | None], None]

NO_ESPEAK = SoundFault("speech", "No speech.", "espeak-ng is not installed. Install it.")


def no_player(program: str = "aplay") -> SoundFault:
    return SoundFault("player", "No sound.", f"No program here plays WAV files. Install {program}.")


def no_card(output: str) -> SoundFault:
    hint = f"There is no {CARD_NAMES[output]} sound card. Run `tablewire doctor`."
    return SoundFault("player", "No sound.", hint)


def no_file(path: Path) -> SoundFault:
    return SoundFault(str(path), "No sound.", f"There is no sound file {path}. Put it back.")


def length_us(path: Path) -> int:
    """How long a WAV file plays. One with a broken header is taken to be of CD quality.

    Python's `wave` refuses the floating-point and extensible formats that editors export.
    """
    file_bytes, bytes_per_s = path.stat().st_size, 0
    with path.open("rb") as file:
        file.seek(12)  # past "RIFF", a length and "WAVE"
        for _ in range(_MAX_CHUNKS):
            name, size = file.read(4), int.from_bytes(file.read(4), "little")
            start = file.tell()
            if name == b"fmt ":
                bytes_per_s = int.from_bytes(file.read(12)[8:], "little")
            elif name == b"data" and bytes_per_s:
                # A recorder that wrote to a pipe leaves a length that is far too large.
                return min(size, file_bytes - start) * 1_000_000 // bytes_per_s
            file.seek(start + size + size % 2)
    return file_bytes * 1_000_000 // 176_400
