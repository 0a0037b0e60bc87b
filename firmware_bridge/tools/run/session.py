"""Puts a program, a simulated Pi and the ways of working it together."""

import os
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tablewire.drivers.core.diagnostics.plugin_errors import explain
from tablewire.errors import InputError, TablewireError
from tablewire.firmware_bridge.tools.run import i2cdetect
from tablewire.firmware_bridge.tools.run.libraries import install_all
from tablewire.firmware_bridge.tools.run.output import replace_stdin
from tablewire.firmware_bridge.tools.run.pi import SimulatedPi
from tablewire.firmware_bridge.tools.run.program import Program
from tablewire.firmware_bridge.ui.monitor.script import Script
from tablewire.firmware_bridge.util.log import console
from tablewire.firmware_bridge.util.text_files import read_lines, stream_lines

MAX_ACTIONS_BYTES = 1_000_000


class Session:
    """Enter whatever shows or works the twin on `program.resources`, and then call `run`."""

    def __init__(self, pi: SimulatedPi, program: Program) -> None:
        self.pi, self.program = pi, program
        self._actions: Callable[[], None] | None = None
        self._typed = False
        self._script = Script(pi.toy, pi.twin, self._refuse, settle_us=0)
        pi.start(self.fail)
        install_all(pi)
        if pi.twin.bus.chips:
            program.resources.enter_context(i2cdetect.on_path(pi))

    def follow(self, path: Path) -> None:
        """Have a file's actions done, from the program's start."""
        lines = list(read_lines(path, MAX_ACTIONS_BYTES))
        self._script.check(lines, f"{path},")
        self._actions = partial(self._script.run, lines, f"{path},")

    def follow_stdin(self) -> None:
        """Have actions done as they arrive. The program's own standard input is then empty."""
        real = replace_stdin(os.open(os.devnull, os.O_RDONLY))
        self._typed = os.isatty(real)
        lines = stream_lines(iter(partial(os.read, real, 1024), b""))
        self._actions = partial(self._script.run, lines)

    def run(self, for_s: float | None = None) -> int:
        if self._actions:
            threading.Thread(target=self._actions, daemon=True).start()
        if for_s is not None:
            self.program.after(for_s, self.program.stop)
        return self.program.run()

    def fail(self, error: Exception) -> None:
        """From any thread: an action or a simulated part has gone wrong, so the run ends."""
        self._script.over.set()
        known = str(error) if isinstance(error, TablewireError) else explain(error)
        console.error(known or f"The twin failed: {error!r}")
        self.program.stop(2 if isinstance(error, InputError) else 1)

    def _refuse(self, error: InputError) -> None:
        if self._typed:  # a person can type the line again
            console.error(error)
        else:
            self.fail(error)
