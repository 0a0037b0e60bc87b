"""Every command is here, with a case or with the reason why it needs none."""

from typing import NamedTuple

from benchmarks.scaling import inputs


class Case(NamedTuple):
    words: str  # {last} is the number of the input's last item
    make: inputs.Maker
    size: int
    of: str
    refusal: str = ""  # a word of the error that is due
    max_growth: int | None = None  # the target for CPU time, where the job outgrows its input


_UNIT = inputs.unit, 10, "switches"
_DECK = inputs.deck_csv, 450, "questions"
_WORDS = inputs.words, 30_000, "words"
_LONG_MATCH = inputs.long_match, 1000, "moves"
_MATCHES = inputs.many_matches, 3000, "matches"
_RECORDS = inputs.records, 300, "units"
_STEPS = "watch-your-step"

CASES = (
    Case("unit check toy.toml", *_UNIT),
    Case("unit show toy.toml", *_UNIT),
    Case("unit wiring toy.toml --out plans", *_UNIT),
    Case("faults toy.toml", *_UNIT),
    Case("doctor toy.toml --sim", *_UNIT),
    # These three jobs grow with the square of the unit. Each press is looked for on every pin or
    # chip, and each fault's test has every automatic step.
    Case("unit learn toy.toml --sim --wired toy.toml", inputs.unit, 5, "switches"),
    Case("qa run --unit toy.toml --serial 1 --sim", *_UNIT),
    Case("qa coverage --unit toy.toml --jobs 1", inputs.unit, 1, "switch", max_growth=12),
    Case("decode switch logic.csv", inputs.logic, 3000, "presses"),
    Case("decode strokes ask.jsonl --teach teach.jsonl", inputs.to_guess, 100, "to guess"),
    Case("decode strokes ask.jsonl --teach teach.jsonl", inputs.to_learn, 100, "to learn"),
    Case("teach sealed-with-a-kiss new --sim", inputs.taught_dice, 1, "die"),
    Case("deck check deck.csv", *_DECK),
    Case("deck check deck.xlsx", inputs.deck_xlsx, 450, "questions"),
    Case("play what-percent --sim --auto --seed 1 --set deck=deck.csv --set chips=4", *_DECK),
    Case("play switch --sim --set words=words.txt", *_WORDS),
    Case("playtest switch --games 1 --seed 1 --jobs 1 --set words=words.txt", *_WORDS),
    Case("score qwordle MATE --set words=words.txt", *_WORDS),
    Case(f"play {_STEPS} --sim --resume", *_LONG_MATCH),
    Case(f"play {_STEPS} --sim --resume", *_MATCHES),
    Case(f"boot --unit {_STEPS} --sim", *_LONG_MATCH),
    Case(f"boot --unit {_STEPS} --sim", *_MATCHES),
    Case("matches", *_MATCHES),
    Case("replay m1", *_LONG_MATCH),
    Case("replay run.capture", inputs.switch_capture, 100, "presses"),
    Case("replay run.capture --vcd run.vcd", inputs.pen_capture, 100, "kB of pen"),
    Case("support", inputs.saved_captures, 2, "captures"),
    Case("monitor console --sim", inputs.script, 1000, "lines"),
    Case("qa station --unit toy.toml --sim --json", inputs.serials, 10, "serials"),
    Case("qa export --format csv --simulated", *_RECORDS),
    Case("qa export --format junit --simulated", *_RECORDS),
    Case("qa export --format openhtf --simulated", *_RECORDS),
    Case("qa report --simulated", *_RECORDS),
    Case("qa calibration export --serial 0000000 --simulated", *_RECORDS),
    Case("qa repair --serial 0000000 --simulated", *_RECORDS),
    Case("qa send --to stick", inputs.records, 100, "units"),
    Case("qa take stick", inputs.stick, 100, "units"),
    Case("qa ship --root card --serial {last:07}", inputs.untested_card, 20, "tests"),
)

_BIG = inputs.oversized, 1000, "MB"
_TOY = "--unit woodpecker --serial 1 --sim"

REFUSALS = (
    Case("unit check toy.toml", inputs.unit, 10_000, "switches", "limit"),
    Case("deck check deck.csv", inputs.deck_csv, 50_000, "questions", "limit"),
    Case("deck check big", *_BIG, "limit"),
    Case("score qwordle MATE --set words=big", *_BIG, "limit"),
    Case("decode switch big", *_BIG, "limit"),
    Case("decode strokes big --teach big", *_BIG, "limit"),
    Case("replay big", *_BIG, "is over"),
    Case("boot --settings big", *_BIG, "limit"),
    Case("qa take big", *_BIG, "limit"),
    Case(f"qa calibration install big {_TOY}", *_BIG, "limit"),
    Case(f"qa calibration verify big {_TOY}", *_BIG, "limit"),
    Case("image prepare --database-file big --root card", *_BIG, "limit"),
    Case("qa reopen --database-file big --root card", *_BIG, "limit"),
)

NO_CASE = {
    "bench": "It reads the unit and the match as `play` does; the pages have their own benchmark.",
    "calibrate": "Each part's procedure has a fixed length, and it reads only the unit.",
    "capture": "It reads no file, and the toy keeps only its last minute.",
    "deck show": "It prints a packaged deck.",
    "games": "It reads only packaged games.",
    "image rehearse": "It reads only the unit, and writes two small files.",
    "install": "It reads only the unit and config.txt, once each.",
    "laws": "It reads a game's files as `playtest` does.",
    "new": "It reads only packaged files.",
    "qa boot": "It is `qa station` for one unit, and then `qa ship`.",
    "qa overview": "It needs a PostgreSQL server, and the benchmark `line` measures it.",
    "unit from": "It runs a script for a fixed time, and keeps at most a unit's 256 parts.",
    "unit spice": "It reads the unit as `unit wiring` does, and writes one part's circuit.",
    "run": "It reads the unit as `monitor` does, and the rest is the program's own work.",
    "safe-state": "It reads only the unit and the settings, once each.",
}
