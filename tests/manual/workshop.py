"""A reader's folder and shell, with the installed wheel and few other programs."""

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from time import monotonic

from support.package import ROOT
from support.postgres import Postgres

# Nothing else is on the path, so a new page cannot reach this machine's services or a network.
PROGRAMS = ("cat", "cp", "mkdir", "sed", "sqlite3", "systemd-sysusers")
WAITS = re.compile(
    r"(sudo )?tablewire (play|bench|boot|monitor|run|qa station|qa \w+ .*--page)\b"
    r"(?!.* --(auto|for) )"
)
UP = re.compile("Ctrl-C ends|Ctrl-Q: quit")
TIMEOUT_S = 120


class Workshop(ExitStack):
    def __init__(self, scripts, top, run_dir):
        super().__init__()
        self.home, self.root, programs = top / "home", top / "root", top / "bin"
        shutil.copytree(ROOT / "examples", self.home / "examples")
        (self.root / "etc").mkdir(parents=True)
        programs.mkdir()
        for name in PROGRAMS:
            if found := shutil.which(name):
                (programs / name).symlink_to(found)
        python = [str(scripts / "python")]
        stand_in = [*python, "-P", str(Path(__file__).with_name("stand_in.py"))]
        for name, words in {"python": python, "tablewire": stand_in, "sudo": []}.items():
            (programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
            (programs / name).chmod(0o755)
        self._run_dir = run_dir
        self._remembered = []
        self._env = {
            "PATH": str(programs),
            "HOME": str(self.home),
            "XDG_STATE_HOME": str(top / "state"),
            "MPLCONFIGDIR": str(scripts.parent / "matplotlib"),
            "OPENBLAS_NUM_THREADS": "1",
            "LANG": "C.UTF-8",
            "COLUMNS": "100",
            "LINES": "30",
            "TERM": "xterm-256color",
            "TABLEWIRE_RUN_DIR": str(run_dir),
            "SCRATCH_ROOT": str(self.root),
        }

    def follow(self, command):
        """What it printed. A line that ends with `&` runs until the workshop closes."""
        line = command.line
        if re.match("(export|unset|cd) ", line):
            self._run(line, 0)
            return self._remembered.append(line)
        if line.endswith(" &"):
            return self.enter_context(self._running(line.removesuffix(" &")))
        if WAITS.match(f"{line} "):
            with self._running(line) as said:
                pass
        elif "--database-file -" in line:
            said = self._answer(line, command.status)
        else:
            said = self._run(line, command.status)
        rest = _steady(said)
        for part in filter(None, map(_steady, command.shown)):
            assert part in rest, f"$ {line}\n{said}\nThe page goes on: {part}"
            rest = rest.partition(part)[2]
        return said

    def _run(self, line, status):
        with self._shell(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as shell:
            said = shell.communicate(timeout=TIMEOUT_S)[0].decode()
        _check(line, said, shell.returncode, status)
        return said

    def _answer(self, line, status):
        """Types the database's URL, and then yes if it is asked."""
        with self._terminal(line) as (shell, keys):
            said = ""
            for question, answer in ("URL", self._database), ("Go ahead?", "y"):
                said += _read(keys, re.compile(re.escape(question)).search)
                if question in said:
                    os.write(keys, f"{answer}\n".encode())
            said += _read(keys)
            _check(line, said, shell.wait(TIMEOUT_S), status)
        return said

    @contextmanager
    def _running(self, line):
        """On a terminal, from when it has come up. It must then stop in good order."""
        before = self._sockets()
        with self._terminal(line) as (shell, keys):
            said = _read(keys, lambda said: UP.search(said) or self._sockets() - before)
            assert shell.poll() is None, f"$ {line}\n{said}"
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for url in re.findall(r"http://127\.0\.0\.1:\S+", said):
                with direct.open(url, timeout=TIMEOUT_S) as page:
                    assert b"<script" in page.read()
            yield said
            if "tablewire run " in line:
                time.sleep(1)  # gpiozero fails at exit if it is interrupted as it starts a thread
            if "Ctrl-Q: quit" in said:
                os.write(keys, b"\x11")
            else:
                shell.terminate()
            said += _read(keys)
            _check(line, said, shell.wait(TIMEOUT_S), 0)

    @contextmanager
    def _terminal(self, line):
        keys, terminal = os.openpty()
        self.callback(os.close, keys)
        with self._shell(f"exec {line}", stdin=terminal, stdout=terminal) as shell:
            os.close(terminal)
            yield shell, keys

    @contextmanager
    def _shell(self, line, **streams):
        script = self._kept_here("\n".join([*self._remembered, line]))
        with subprocess.Popen(
            [shutil.which("bash"), "--norc", "-e", "-o", "pipefail", "-c", script],
            cwd=self.home,
            env=self._env,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **streams,
        ) as shell:
            try:
                yield shell
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)

    def _kept_here(self, script):
        """Absolute paths lead into the scratch root, and addresses to servers of our own."""
        script = re.sub(r"""(?<=[ =>'"])/(?!dev/null)(?=\w)""", f"{self.root}/", script)
        script = re.sub(r"postgres(ql)?://\S+", lambda _: shlex.quote(self._database), script)
        return script.replace("0.0.0.0", "127.0.0.1")

    def _sockets(self):
        """The real toy says nothing as it starts, but opens its channel."""
        return {each for each in self._run_dir.rglob("*") if each.is_socket()}

    @cached_property
    def _database(self):
        server = Postgres(self.enter_context(tempfile.TemporaryDirectory()))
        self.callback(server.crash)
        server.start()
        return server.url


def _check(line, said, status, wanted):
    assert status == wanted and "Traceback" not in said, f"$ {line}\nexit status {status}\n{said}"


def _read(keys, enough=lambda said: False):
    """Until there is enough, or the terminal is closed."""
    said, deadline = "", monotonic() + TIMEOUT_S
    with suppress(OSError):
        while not enough(said):
            assert monotonic() < deadline, said
            if select.select([keys], [], [], 0.05)[0]:
                if not (more := os.read(keys, 65536)):
                    break
                said += more.decode(errors="replace")
    return said


def _steady(text):
    """Less what a live twin's clock decides: the monitor's times."""
    return re.sub(r"(?m)^ *\d+\.\d{3} s |held [\d.]+ ms", "", text).strip()
