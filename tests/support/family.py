"""A twin from power-on, worked only through its controls and read only from its glass."""

import threading
from contextlib import suppress

from support.toys import SimToy
from tablewire.drivers.core.framebuffer import WIDTH_PX
from tablewire.drivers.core.readback import read_screen
from tablewire.drivers.core.simulation import build_twin
from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.play.output.observer import MatchObserver
from tablewire.firmware_bridge.ui.home.home import Home


class PowerCut(BaseException):
    """Nothing in the product catches it."""


class Family(SimToy, MatchObserver):
    """The toy has a thread, but it and the story take turns on the virtual clock."""

    def __init__(self, data_dir, unit="watch-your-step", game=None, faults=(), **installed):
        self.unit = load_unit(str(unit))
        self.twin = build_twin(self.unit, 0, faults)
        self.parts = self.twin.parts
        self.lines, self.warnings, self.log = [], [], []
        self.home = Home(
            self.unit, str(game or self.unit.name), data_dir, [self], twin=self.twin, **installed
        )
        self.ended, self._failure, self._cut = False, None, False
        self._toys_turn, self._storys_turn = threading.Semaphore(0), threading.Semaphore(0)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        self._toys_turn.acquire()
        try:
            with suppress(PowerCut, KeyboardInterrupt):
                self.home.run()
        except Exception as error:
            self._failure = error
        self.ended = True
        self._storys_turn.release()

    def _pause(self):
        self._storys_turn.release()
        self._toys_turn.acquire()
        if self._cut:
            raise PowerCut

    def wait(self, ms):
        if not self.ended:
            self.twin.after(round(ms * 1000), self._pause)
            self._toys_turn.release()
            assert self._storys_turn.acquire(timeout=120)
        if failure := self._failure:
            self._failure = None
            raise failure
        return self

    def unplug(self):
        self._cut = True
        self._toys_turn.release()
        self._thread.join()

    def line(self, line):
        self.lines.append(line)

    def warn(self, text):
        self.warnings.append(text)

    def announce(self, text, cue):
        self.log.append(text)

    @property
    def chosen(self):
        """The words of the lit bar below the title."""
        frame = self.parts["screen"].frame()
        rows = [frame[at : at + WIDTH_PX] for at in range(0, len(frame), WIDTH_PX)]
        lit = [row for row in rows if sum(column & 1 for column in row) > 120]
        bars = [row for row in lit if not row[-1] or not row[0]]  # a title's reaches both edges
        return " ".join(map(read_screen, bars)).strip()

    def push(self):
        return self.tap("select")

    def choose(self, *labels):
        for label in labels:
            for _ in range(40):
                if self.chosen.startswith(label):
                    break
                self.turn(1) if "knob" in self.parts else self.tap("next")
            assert self.chosen.startswith(label), f"no {label} on: {self.screen}"
            self.push()
        return self

    def read(self):
        """Push through numbered pages, and give all their words."""
        pages = []
        while True:
            title, *body = read_screen(self.parts["screen"].frame()).split("\n")
            pages += [line for line in body if not line.startswith("●")]
            page, _, count = next((w for w in title.split() if "/" in w), "1/1").partition("/")
            self.push()
            if page == count:
                return " ".join(" ".join(pages).split())
