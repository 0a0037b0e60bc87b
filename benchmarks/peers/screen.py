"""Bus bytes for the screens of seeded matches, in which two simulated players work the sensors.

Every frame that the toy draws is kept, unless it repeats the one before. Each side's real driver
then sends them all, each to its end, and a simulated SSD1306 must show each one. A message counts
as its address byte, its control bytes and all the rest. Setting up is left out for all sides, and
the first picture is counted. The figure is the mean for a frame in our worst match of five. A quick
run plays only the first half minute of one.

Three more rows stand beside the leaner peer. The first counts only the bytes that differ from the
frame before, which no driver can go below. The second lifts our limit of 32 bytes a transfer, which
keeps the sensors from waiting. The last is all that the toy sent and read in that match from
power-on, with the set-up, the status reads and the refreshes. The peers have no such checks.
"""

import tempfile
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

from benchmarks.peers._race import Row, Wrong, theirs
from tablewire.drivers.core.bus import Bus
from tablewire.drivers.core.simulation import build_twin
from tablewire.drivers.parts._oled import controller
from tablewire.drivers.parts._oled.driver import Screen
from tablewire.drivers.parts.ssd1306.driver import Ssd1306
from tablewire.drivers.parts.ssd1306.model import SimSsd1306
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.players.auto_players import AutoPlayers
from tablewire.firmware_bridge.play.record import HUMAN, MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.runtime.opening import open_unit
from tablewire.firmware_bridge.storage.journal import Journal
from tablewire.games.core import Result

# With each, the target for all that the toy sends, over the leaner peer's frames.
GAMES = {"watch-your-step": 0.2, "woodpecker": 0.35, "sealed-with-a-kiss": 0.35, "trace": 0.08}
PEERS = {"adafruit": "Adafruit's `show()`", "luma": "luma.oled"}
ADDRESS = 0x3C
DARK = bytes(1024)
QUICK_US = 30_000_000
BYTES = "{:,.0f}"

Messages = list[bytes]  # of each, all that follows the address


class Played(NamedTuple):
    frames: list[bytes]
    sent: int  # bytes to and from the screen, from power-on


def compare(quick: bool) -> Iterator[Row]:
    for game, target in GAMES.items():
        matches = [play(game, 1, QUICK_US)] if quick else [play(game, seed) for seed in range(1, 6)]
        us, (frames, sent) = max((_a_frame(m.frames, _ours(m.frames)), m) for m in matches)
        peers = {name: _a_frame(frames, _theirs(peer, frames)) for peer, name in PEERS.items()}
        for name, figure in peers.items():
            yield Row(f"Bus bytes a frame, {game}", us, name, figure, BYTES, at_most=0.25)
        leaner = min(peers, key=peers.__getitem__)
        with mock.patch.object(controller, "MAX_BLOCK", controller.WIDTH):
            unlimited = _a_frame(frames, _ours(frames))
        for work, ours, at_most in (
            ("only those that differ", _differing(frames) / len(frames), None),
            ("in transfers of a whole row", unlimited, None),
            ("with refreshes", sent / len(frames), target),
        ):
            yield Row(f"The same, {work}", ours, leaner, peers[leaner], BYTES, at_most)
    yield Row("One set-up, beside a frame", _count(_ours([])[0]), leaner, peers[leaner], BYTES)


def play(game: str, seed: int, until_us: int | None = None) -> Played:
    unit = load_unit(game)
    twin = build_twin(unit, seed)
    chip = twin.part("screen", SimSsd1306)
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(Screen, "show", autospec=True, side_effect=Screen.show) as show,
        mock.patch.object(chip, "write", wraps=chip.write) as write,
        mock.patch.object(chip, "read_byte", wraps=chip.read_byte) as read,
    ):
        record = MatchRecord(Journal(Path(folder)), load_game(game)(2), [HUMAN, HUMAN], seed)
        toy = open_unit(unit, sim=twin, data_dir=Path(folder)).toy
        with open_match(toy, record, real_time=False, by_hand=True, unsaved=False) as table:
            AutoPlayers(table, twin)
            table.loop.timer(table.stop).at(until_us)
            table.run()
    if not until_us and not isinstance(table.match.turn, Result):
        raise Wrong(f"the match of {game} with seed {seed} did not end")
    frames = [frame for frame, _ in groupby(call.args[1] for call in show.call_args_list)]
    written = _count([call.args[0] for call in write.call_args_list])
    return Played(frames, written + 2 * read.call_count)  # each read has its own address byte


def _ours(frames: list[bytes]) -> list[Messages]:
    written: list[Messages] = []

    def note(address: int, control: int, data: bytes, tries: int) -> None:
        written[-1].append(bytes([control]) + data)

    driver = Ssd1306(mock.Mock(Bus, write=note, probe_read=lambda *_: None), ADDRESS)
    for frame in DARK, *frames:  # the peers too set up with a dark frame
        written.append([])
        driver.draw(frame)
        while driver.send_next():
            pass
    return written


def _theirs(peer: str, frames: list[bytes]) -> list[Messages]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frames")
        path.write_bytes(b"".join(frames))
        return [list(map(bytes.fromhex, each)) for each in theirs("screen_drivers.py", peer, path)]


def _a_frame(frames: list[bytes], written: list[Messages]) -> float:
    """What is written first sets the screen up."""
    chip = SimSsd1306(ADDRESS, Random(0))
    for number, messages in enumerate(written):
        for message in messages:
            chip.write(message)
        if number and chip.frame() != frames[number - 1]:
            raise Wrong(f"a driver's bytes do not make frame {number}")
    if len(written) != 1 + len(frames):
        raise Wrong("a driver left frames out")
    return sum(map(_count, written[1:])) / len(frames)


def _differing(frames: list[bytes]) -> int:
    pairs = pairwise([DARK, *frames])
    return sum(old != new for pair in pairs for old, new in zip(*pair, strict=True))


def _count(messages: Messages) -> int:
    return sum(1 + len(message) for message in messages)
