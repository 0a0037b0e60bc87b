"""Each function fills a folder with an input of a given size. `typed` is standard input."""

import csv
import json
import random
import sqlite3
import string
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

import msgspec
from click.testing import CliRunner
from msgspec.structs import replace

from benchmarks._support import support
from benchmarks.records import record_of
from tablewire.drivers.core.qa.results import QaRecord
from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.config.show import as_object
from tablewire.firmware_bridge.factory.board import board_id
from tablewire.firmware_bridge.factory.provisioning.root import Root, make_rehearsal
from tablewire.firmware_bridge.factory.provisioning.upload import STICK
from tablewire.firmware_bridge.factory.records.file_transfer import SUFFIX
from tablewire.firmware_bridge.factory.records.local import LocalRecords
from tablewire.firmware_bridge.factory.simulated.testing import try_twin
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.storage.journal import FILE_NAME, Journal
from tablewire.games.core import Chance
from tablewire.games.watch_your_step import WatchYourStep

Maker = Callable[[Path, int], object]
_PINS = [f"GP{port}{bit}" for port in "AB" for bit in range(7)]


def _write(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def _command(folder: Path, words: str, *more: object) -> None:
    given = [*words.split(), *map(str, more), "--data-dir", str(folder / "data")]
    result = CliRunner().invoke(tablewire, given)
    assert result.exit_code == 0, result.output


def unit(folder: Path, switches: int) -> None:
    lines = ["format = 1", 'name = "wide"']
    for number in range(switches):
        chip, pin = divmod(number, len(_PINS))
        if not pin:
            lines += [f"[parts.chip{chip}]", 'kind = "mcp23017"', f"address = {0x20 + chip % 8}"]
            lines += ['interrupt = "GPIO25"']
        lines += [f"[parts.key{number}]", 'kind = "switch"', f'pin = "chip{chip}.{_PINS[pin]}"']
    _write(folder / "toy.toml", lines)


def logic(folder: Path, presses: int) -> None:
    edges = (0, 0), (200, 1), (400, 0), (80_000, 1)
    rows = (f"{n * 200_000 + at},{level}" for n in range(1, presses + 1) for at, level in edges)
    _write(folder / "logic.csv", chain(["t_us,level", "0,1"], rows))


def _drawings(path: Path, count: int) -> None:
    rng = random.Random(0)
    drawings = ([[rng.sample(range(256), 10) for _ in "xy"] for _ in "123"] for _ in range(count))
    lines = ({"word": f"card {n % 20}", "drawing": each} for n, each in enumerate(drawings))
    _write(path, map(json.dumps, lines))


def to_guess(folder: Path, count: int) -> None:
    _drawings(folder / "ask.jsonl", count)
    _drawings(folder / "teach.jsonl", 20)


def to_learn(folder: Path, count: int) -> None:
    _drawings(folder / "ask.jsonl", 1)
    _drawings(folder / "teach.jsonl", count)


def _questions(count: int) -> list[list[str]]:
    """Never fewer than a game needs."""
    rows = [[f"What % of {n} is this?", f"{n % 99 + 1}%"] for n in range(max(count, 50))]
    return [["question", "answer"], *rows]


def deck_csv(folder: Path, count: int) -> None:
    with (folder / "deck.csv").open("w", newline="") as file:
        csv.writer(file).writerows(_questions(count))


def deck_xlsx(folder: Path, count: int) -> None:
    support("workbooks").workbook(folder / "deck.xlsx", cards=_questions(count))


def words(folder: Path, count: int) -> None:
    rng = random.Random(0)
    made = ("".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 8))) for _ in range(count))
    _write(folder / "words.txt", chain(["mate"], made))


def long_match(folder: Path, moves: int) -> None:
    """Nobody learns, so nobody wins."""
    with closing(Journal(folder / "data")) as journal:
        record = MatchRecord(journal, WatchYourStep(2), [HUMAN, HUMAN], seed=1)
        match = record.match
        for _ in range(moves):
            turn = match.turn
            move = match.drawn() if isinstance(turn, Chance) else next(iter(turn.moves))
            match = match.play(turn.seat, move)
        record.move_to(match)


def many_matches(folder: Path, count: int) -> None:
    """All are left unfinished, which is the most for a toy to look through."""
    long_match(folder, 20)
    copy = "INSERT INTO matches SELECT NULL, game, started, setup, options FROM matches LIMIT 1"
    with closing(sqlite3.connect(folder / "data" / FILE_NAME)) as db, db:  # one sync, not thousands
        db.executemany(copy, [()] * (count - 1))


def switch_capture(folder: Path, presses: int) -> None:
    with support("captures").Recorded(folder) as table:
        for name in islice(cycle(["tile1a", "tile1b"]), presses):
            table.tap(name)


@cache
def _traced(rounds: int) -> bytes:
    with tempfile.TemporaryDirectory() as top:
        path = Path(top, "run.capture")
        _command(
            Path(top), f"play trace --sim --auto --seed 1 --set rounds={rounds} --record", path
        )
        return path.read_bytes()


def pen_capture(folder: Path, kb: int) -> None:
    """Rounds differ in length, so it is cut to size, though never before its first samples."""
    whole, size = _traced(max(kb // 100, 1)), max(kb, 20) * 1000
    assert len(whole) >= size
    (folder / "run.capture").write_bytes(whole[:size])


def saved_captures(folder: Path, count: int) -> None:
    (captures := folder / "data/captures").mkdir(parents=True)
    for number in range(count):
        (captures / f"{number}-asked-for.capture").write_bytes(_traced(1))


def taught_dice(folder: Path, count: int) -> None:
    for number in range(count - 1):
        _command(folder, f"teach sealed-with-a-kiss die{number} --sim")


def script(folder: Path, lines: int) -> None:
    """A tap takes real time, so most lines wait for none."""
    _write(folder / "typed", ["tap select", *["wait 0"] * lines])


def serials(folder: Path, count: int) -> None:
    unit(folder, 2)
    _write(folder / "typed", map(str, range(count)))


@cache
def _tests() -> tuple[QaRecord, QaRecord]:
    """A pass and a fail."""
    toy = load_unit("woodpecker")
    facts = {"unit": toy.name, "unit_file": json.dumps(as_object(toy)), "board": board_id()}
    verdicts = try_twin(toy, 0), try_twin(toy, 0, ["landing:open"])
    passed, failed = (replace(record_of(0, 0, each), **facts) for each in verdicts)
    return passed, failed


def _records(units: int) -> Iterator[QaRecord]:
    """One unit in 25 fails before it passes."""
    passed, failed = _tests()
    for number in range(units):
        for attempt, test in enumerate([passed] if number % 25 else [failed, passed]):
            own = record_of(number, attempt, test.verdict)
            yield replace(own, unit=test.unit, unit_file=test.unit_file, board=test.board)


def records(folder: Path, units: int) -> None:
    (folder / "stick").mkdir()
    with closing(LocalRecords(folder / "data")) as local:
        local.add(_records(units))


def stick(folder: Path, units: int) -> None:
    (folder / "stick").mkdir()
    for record in _records(units):
        (folder / "stick" / f"{record.id}{SUFFIX}").write_bytes(msgspec.json.encode(record))


def untested_card(folder: Path, units: int) -> None:
    make_rehearsal(folder / "card", "woodpecker")
    root = Root(folder / "card")
    root.mark_untested()
    root.path(STICK).mkdir(parents=True)
    with closing(LocalRecords(root.data_dir)) as local:
        local.add(_records(units))


def oversized(folder: Path, megabytes: int) -> None:
    make_rehearsal(folder / "card", "woodpecker")
    with (folder / "big").open("wb") as file:
        file.truncate(megabytes * 1_000_000)
