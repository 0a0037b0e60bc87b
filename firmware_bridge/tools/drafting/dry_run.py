"""Runs a script on a recording Pi, in a process of its own that the script is free to end."""

import os
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from types import TracebackType

import msgspec

from tablewire.firmware_bridge.tools.drafting import names
from tablewire.firmware_bridge.tools.drafting.findings import Draft, draft_of
from tablewire.firmware_bridge.tools.drafting.recording_pi import RecordingPi
from tablewire.firmware_bridge.tools.run.program import Program
from tablewire.firmware_bridge.tools.run.session import Session
from tablewire.firmware_bridge.util.files import replace_file

MAX_OVERRUN_S = 60  # for imports, and for a script that lets no other thread run
_POLL_S = 0.05
_SAVE_EVERY_S = 0.5
_KILLED = "The script ended abruptly, so the last of what it used may be missing."


def try_script(script: Path, args: tuple[str, ...], for_s: float, folder: Path) -> Draft:
    """Its standard output is dropped. It gets standard input only if that is no terminal."""
    result = folder / "draft.json"
    start = f"from {__name__} import main; main()"
    command = [sys.executable, "-P", "-c", start, str(result), str(for_s), str(script), *args]
    stdin = subprocess.DEVNULL if os.isatty(0) else None
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.DEVNULL) as process:
        try:
            process.wait(for_s + MAX_OVERRUN_S)
        except subprocess.TimeoutExpired:
            pass
        finally:
            process.kill()
    if not result.exists():
        return Draft(ending=_KILLED)
    return msgspec.json.decode(result.read_bytes(), type=Draft)


def main() -> None:
    result, for_s, script, *args = sys.argv[1:]
    _DryRun(Path(result), Program(Path(script), tuple(args))).run(float(for_s))


class _DryRun:
    def __init__(self, result: Path, program: Program) -> None:
        self._result, self._program = result, program
        self._pi = RecordingPi(result.with_name("chip.toml"))
        self._ending = ""
        self._finished = self._crashed = False
        self._saving = threading.RLock()

    def run(self, for_s: float) -> None:
        session, exit_at_once, pid = Session(self._pi, self._program), os._exit, os.getpid()

        def save_and_exit(status: int) -> None:
            try:
                if os.getpid() == pid:  # and not in a fork
                    self._finish()
            finally:
                exit_at_once(status)

        vars(os)["_exit"], sys.excepthook = save_and_exit, self._on_crash
        self._program.resources.callback(self._finish)
        self._program.resources.callback(sys.settrace, None)
        threading.Thread(target=self._watch, args=(for_s,), daemon=True).start()
        threading.settrace(self._pi.trace)
        sys.settrace(self._pi.trace)
        if (status := session.run()) and not self._ending:
            self._ending = f"The script exited with status {status}, so parts may be missing."

    def _watch(self, left_s: float) -> None:
        """Time spent importing libraries does not count, since a slow machine needs seconds."""
        save_at = 0.0
        while left_s > 0:
            time.sleep(_POLL_S)
            left_s -= 0 if _is_importing() else _POLL_S
            if time.monotonic() >= save_at:
                self._save(_KILLED)
                save_at = time.monotonic() + _SAVE_EVERY_S
        frames = names.own_frames(sys._current_frames().get(threading.main_thread().ident or 0))
        if frames and not self._ending:
            self._ending = (
                f"The script was stopped at {names.place(frames[0])}. "
                "Anything that it sets up later is missing."
            )
        self._finish()
        self._program.stop()

    def _on_crash(
        self, kind: type[BaseException], error: BaseException, frames: TracebackType | None
    ) -> None:
        stack = [frame for frame, _ in traceback.walk_tb(frames)]
        own = names.own_frames(stack[-1]) if stack else []
        where = f" at {names.place(own[0])}" if own else ""
        if kind is EOFError:
            self._ending = f"The script asked for input{where}. To go further, pipe its answers in."
        else:
            traceback.print_exception(kind, error, frames)
            self._crashed = True
            self._ending = f"The script raised {kind.__name__}{where}, so parts may be missing."

    def _finish(self) -> None:
        with self._saving:
            self._save(self._ending)
            self._finished = True

    def _save(self, ending: str) -> None:
        with self._saving:
            if not self._finished:
                draft = draft_of(self._pi.findings())
                draft.ending, draft.crashed = ending, self._crashed
                replace_file(self._result, msgspec.json.encode(draft))


def _is_importing() -> bool:
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    own = names.own_frames(frame)[:1]
    while frame and frame not in own:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False
