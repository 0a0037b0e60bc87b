"""Bus bytes for the screens of seeded matches, in which two simulated players work the sensors.

Every frame that the toy draws is kept, unless it repeats the one before. Each side's real driver
then sends them all, each to its end, and a simulated SSD1306 must show each one. A message counts
as its address byte, its control bytes and all the rest. Setting up is left out for all sides, and
the first picture is counted. The figure is the mean for a frame in our worst match of five. A quick
run plays only the first half minute of one.

Two more rows stand beside the leaner peer, for scale. One counts only the bytes that differ from
the frame before, which no driver can go below. The other is all that the toy sent in that match,
with the blind refresh that fixes an unseen reset. The peers have none.
"""

import tempfile
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock

from benchmarks.peers._race import Row, Wrong, theirs
from tablewire.drivers.core.bus import Bus, Transfer
from tablewire.drivers.core.simulation import build_twin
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

GAMES = "watch-your-step", "woodpecker", "sealed-with-a-kiss", "trace"
PEERS = {"adafruit": "Adafruit's `show()`", "luma": "luma.oled"}
ADDRESS = 0x3C
DARK = bytes(1024)
QUICK_US = 30_000_000
BYTES = "{:,.0f}"

Messages = list[bytes]  # of each, all that follows the address


class Played(NamedTuple):
    frames: list[bytes]
    sent: int  # bytes to the screen, from power-on


def compare(quick: bool) -> Iterator[Row]:
    for game in GAMES:
        matches = [play(game, 1, QUICK_US)] if quick else [play(game, seed) for seed in range(1, 6)]
        us, (frames, sent) = max((_a_frame(m.frames, _ours(m.frames)), m) for m in matches)
        peers = {name: _a_frame(frames, _theirs(peer, frames)) for peer, name in PEERS.items()}
        for name, figure in peers.items():
            yield Row(f"Bus bytes a frame, {game}", us, name, figure, BYTES, at_most=0.25)
        leaner = min(peers, key=peers.__getitem__)
        for work, count in ("only those that differ", _differing(frames)), ("with refreshes", sent):
            yield Row(f"The same, {work}", count / len(frames), leaner, peers[leaner], BYTES)
    refresh = _count(_ours([])[0])  # it is the same as setting up
    yield Row("One blind refresh, every 5 s, beside a frame", refresh, leaner, peers[leaner], BYTES)


def play(game: str, seed: int, until_us: int | None = None) -> Played:
    unit = load_unit(game)
    twin = build_twin(unit, seed)
    chip = twin.part("screen", SimSsd1306)
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(Screen, "show", autospec=True, side_effect=Screen.show) as show,
        mock.patch.object(chip, "write", wraps=chip.write) as write,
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
    return Played(frames, _count([call.args[0] for call in write.call_args_list]))


def _ours(frames: list[bytes]) -> list[Messages]:
    twin = build_twin(load_unit("console"))
    bus = Bus(twin.bus, twin.clock)
    driver = Ssd1306(bus, ADDRESS)
    written: list[Messages] = []

    def note(transfer: Transfer) -> None:
        written[-1].append(bytes([transfer.register or 0]) + transfer.data)

    bus.on_transfer = note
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
