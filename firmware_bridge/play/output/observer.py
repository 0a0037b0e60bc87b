"""The interface for a match's output, as used by the toy's screen, a terminal or a script."""

from tablewire.firmware_bridge.display.scene import Scene
from tablewire.firmware_bridge.storage.journal import Entry


class MatchObserver:
    """Its methods run on the controller's thread, and only for what is already saved."""

    def line(self, line: Entry) -> None:
        """A move, undo or result: the referee's full record, secrets included."""

    def announce(self, text: str, cue: str) -> None:
        """News or a notice for all the players."""

    def seated(self, names: tuple[str, ...]) -> None:
        """The players' names have changed, or which seats are taken."""

    def warn(self, text: str) -> None:
        """A fault in a part or the disk, and how to fix it."""

    def show(self, scene: Scene) -> None:
        """What the shared screen shows, which is a seat's secret while that seat is looking."""
