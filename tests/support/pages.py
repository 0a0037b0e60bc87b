"""The real `tablewire bench` in a process of its own, and a real browser to open its pages."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Tests bind loopback addresses alone, so this makes the command take one for a network.
AS_ON_A_NETWORK = """
from tablewire.firmware_bridge.ui.web import site
site.is_network = lambda address: True
"""
# Whoever sends this and never reads is a bench page that has stalled.
UPGRADE = (
    b"GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
_MAIN = "from tablewire.firmware_bridge.cli import main; main()"


def wait_until(holds, timeout_s=60):
    give_up_s, pause_s = time.monotonic() + timeout_s, 0.001
    while not (result := holds()):
        assert time.monotonic() < give_up_s, "it never came about"
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.02)
    return result


class Bench:
    def __init__(self, args, folder, prelude):
        self.data_dir = folder / "data"
        self._errors = folder / "errors.txt"
        self._program = [sys.executable, "-c", f"{prelude}\n{_MAIN}"]
        self._args = ["--port", "0", *map(str, args), "--json", "--data-dir", str(self.data_dir)]

    def start(self, *more):
        self._launch(("bench",), more, "bench")
        self.table_url = self._printed["table"]

    def _launch(self, command, more, page):
        words = [*self._program, *command, *self._args, *more]
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True)
        line = self.process.stdout.readline()
        assert line, self.errors()
        self._printed = json.loads(line)
        self.url = self._printed[page]
        self.port = int(re.search(r":(\d+)/", self.url)[1])

    def seat_url(self, seat):
        return self._printed["seats"][seat]

    def errors(self):
        """What the command has written to standard error."""
        return self._errors.read_text()

    @property
    def server_pid(self):
        later = re.findall(r"Process (\d+) replaces it", self.errors())
        return int(later[-1]) if later else self._printed["server"]

    def restart_server(self):
        """Kill the server's process, and wait until the command has started another."""
        pid = self.server_pid
        os.kill(pid, signal.SIGTERM)
        wait_until(lambda: self.server_pid != pid)

    def restart(self, *more):
        """End the whole command, and run it again on the same port."""
        self.stop()
        self.start("--port", str(self.port), *more)

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            self.process.stdout.close()


@contextmanager
def bench(*cli_args, prelude="", kind=Bench):
    """As in `bench("trace", "--sim")`. `prelude` is Python that runs ahead of the command."""
    with tempfile.TemporaryDirectory() as folder:
        running = kind(cli_args, Path(folder), prelude)
        try:
            running.start()
            yield running
        finally:
            running.stop()
            print(running.errors(), end="", file=sys.stderr)


class NoChromium(SystemExit):
    """It ends a script with its message."""


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which(playwright.chromium.executable_path)
        if not path:  # the scripts and benchmarks use this too, so it is not a skip
            raise NoChromium("Chromium is missing. On Debian, run `sudo apt install chromium`.")
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()
