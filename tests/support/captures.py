"""A twin with a table that records, and ways to replay and edit what it kept."""

from contextlib import ExitStack

from support.toys import SimTable, SimToy
from tablewire.firmware_bridge.capture.recorder import recorder_of
from tablewire.firmware_bridge.capture.replay import open_capture
from tablewire.firmware_bridge.capture.store import saved_captures
from tablewire.firmware_bridge.play.loading.game_loader import load_game
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.play.record import MatchRecord
from tablewire.firmware_bridge.runtime.open_match import open_match
from tablewire.firmware_bridge.storage.journal import Journal

STEPS = "watch-your-step"
SENSOR_GAMES = STEPS, "woodpecker", "sealed-with-a-kiss", "trace"


class Recorded(SimTable):
    def __init__(self, folder, game=STEPS, seats=("human", "human"), by_hand=False):
        SimToy.__init__(self, game, 1)
        self.lines, self.warnings = [], []
        self.data_dir, self.path = folder / "data", folder / "run.capture"
        self.journal, self._closing = Journal(self.data_dir), ExitStack()
        record = MatchRecord(self.journal, load_game(game)(len(seats)), seats, 1)
        manner = {"by_hand": by_hand, "stay": not by_hand, "capture": self.path}
        self.table = self._closing.enter_context(
            open_match(self.toy, record, real_time=False, **manner)
        )
        self.recorder = recorder_of(self.table)
        self.table.observers.append(self)
        self.wait(100)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        return self._closing.__exit__(*error)

    @property
    def saved(self):
        return saved_captures(self.data_dir)


class Lines(list, MatchObserver):
    def line(self, line):
        if line.get("outcome") != "unfinished":
            self.append(line)


def replayed(path):
    with open_capture(path) as playback:
        playback.table.observers.append(lines := Lines())
        playback.table.run()
    return lines


def rewrite(path, change):
    """Edit a capture's lines, and take out the checksums that would tell."""
    lines = [each for each in path.read_text().splitlines() if not each.startswith('["check"')]
    path.write_text("".join(f"{new}\n" for each in lines if (new := change(each))))
