"""The built-in tunes of cues and signs."""

from tablewire.drivers.core.driver import Note
from tablewire.firmware_bridge.config.outcomes import notes_of
from tablewire.firmware_bridge.display.icons import PIPS

# A small piezo is loudest near 4 kHz and faint below 500 Hz, so the tunes sit high.
C5, E5, G5, C6, D6, E6, G6, A6, C7, E7 = 523, 659, 784, 1047, 1175, 1319, 1568, 1760, 2093, 2637
TUNES: dict[str, tuple[Note, ...]] = {
    "turn": ((G6, 70), (None, 40), (G6, 70)),
    "safe": ((C7, 50), (E7, 80)),
    "poop": ((G5, 110), (E5, 110), (C5, 60), (None, 20), (C5, 60), (None, 20), (C5, 220)),
    "good": ((E6, 70), (G6, 70), (C7, 120)),
    "bad": ((C6, 120), (G5, 240)),
    "roll": ((A6, 20), (None, 30), (E6, 20), (None, 50), (G6, 20)),
    "spin": ((C6, 30), (E6, 30), (G6, 40), (C7, 60), (E7, 90)),
    "win": ((C6, 110), (E6, 110), (G6, 110), (C7, 220), (G6, 110), (C7, 440)),
    "tie": ((E6, 200), (None, 60), (E6, 200), (None, 60), (E6, 400)),
    "lose": ((E6, 250), (D6, 250), (C6, 250), (G5, 600)),
    "refused": ((E5, 80), (None, 50), (E5, 80)),
    "undo": ((C7, 50), (G6, 50), (E6, 50)),
    "trouble": ((A6, 120), (D6, 120), (A6, 120), (D6, 120)),
}

# A dash makes a note long. No two have both the same rises and falls and the same rhythm, since a
# child does not remember a pitch. A sign that only says what to do has no tune.
SIGN_TUNES = {
    "P1": "E6 A6- G6 E6-",
    "P2": "C6 E6 D6 G6 E6 C7-",
    "P3": "C7- G6 C7- G6 C7",
    "P4": "A6- E6- C6 A5 E6",
    "red": "C6- G6 C7",
    "yellow": "E7 C7- G6",
    "green": "G6 C7 G6-",
    "blue": "A6- D6 A6-",
    "orange": "C6 D6 G6- E6",
    "purple": "G6- E6 C6 G6-",
    "circle": "C6 G6- C6",
    "square": "G6- C6- G6 C7",
    "triangle": "C6 E6- A6-",
    "heart": "A6 E6- A6 E6-",
    "star": "C7 E7 C7 E7 G7-",
    "diamond": "E7- A6 E6",
    "big-eyes": "C6 C7-",
    "small-eyes": "E7- C7",
    "colour": "C6 D6 E6 G6 A6 C7",
    "shape": "E6- G6- E6",
    "number": "C7 G6 C7-",
    "found": "G6 C7 E7-",
    "climb": "C6 E6 G6 C7 E7-",
    "tied": "G6- A6 G6-",
    "quiet": "E6- G6",
    "rattler": "E7 C7 E7 C7 E7 C7 E7 C7",
    "black": "C6- A5 F5- D5-",
    "keep": "G6 E6 G6 C7-",
    "hammer": "C7 C6- C7 C6",
    "screwdriver": "E6 G6 E6 G6 E6",
    "wrench": "D6- A6- C7",
    "bolt": "C7 A6- G6 E6",
    "nut": "A6 E7 A6",
    "belt": "C6- E6 G6 C7-",
    "thumb": "E7- C6 A5 G5-",
    "take": "D6 G6 A6- C7",
    "return": "C7- G6- C6",
    "nothing": "D6 C6 D6",
    "start": "G6- C7 G6 C7",
    "sandwich": "C6- E6 C6",
    "apple": "E7 A6- C7",
    "cookie": "A6 C7 E7 C7",
    "napkin": "G6 E6 D6-",
    "bite": "G5 C6 G5 C6-",
    "trade": "C6 G6- E7 G6 C6-",
    "choose": "E6 C6 E6- A6-",
    "food": "C6- D6- E6 C6",
    "out": "G6- E6- C6- G5",
    "stink": "A5- G#5 A5 G#5 E5-",
    "snug": "G6 A6 G6 E6 C6-",
}
_SHORT_MS, _LONG_MS = 70, 180
_BEEP: tuple[Note, ...] = ((C7, 80), (None, 140))  # slow enough to count along


def sign_tune(sign: str) -> tuple[Note, ...]:
    """A number is that many beeps."""
    if sign in PIPS:
        return _BEEP * int(sign)
    return tuple(
        (notes_of(word.rstrip("-"))[0][0], _LONG_MS if word.endswith("-") else _SHORT_MS)
        for word in SIGN_TUNES.get(sign, "").split()
    )


def tune_for(cue: str) -> tuple[Note, ...]:
    """A cue with no tune of its own gets three notes derived from its name, to tell it apart."""
    scale = (C6, D6, E6, G6, A6, C7, E7)
    number = int.from_bytes(cue.encode(), "big")
    picked = tuple((scale[number // 7**place % 7], 90) for place in range(3))
    return TUNES.get(cue) or sign_tune(cue) or picked
