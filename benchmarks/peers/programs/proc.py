"""For other programs to import: what their own process costs. It needs Linux."""

import json
import os
import sys
import time
from pathlib import Path

ARGUMENTS = sys.argv[1:]  # a program may put a command's in their place


def ms_since_launch(now_s):
    """The program's first argument is its launch on the monotonic clock, which processes share."""
    return (now_s - float(ARGUMENTS[0])) * 1000


def end_at_first_input(*event):
    ms, cpu_ms = ms_since_launch(time.monotonic()), time.process_time() * 1000
    status = Path("/proc/self/status").read_text()
    end(ms=ms, cpu_ms=cpu_ms, mb=int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6)


def end(**figures):
    print(json.dumps(figures), file=sys.__stdout__, flush=True)
    os._exit(0)  # closing is no part of starting


def print_share_of_a_core(wait):
    """The program's first argument is how many seconds to `wait`."""
    wait(min(float(sys.argv[1]), 12))  # until it is as it will be for minutes
    cpu_s, wall_s = time.process_time(), time.monotonic()
    wait(float(sys.argv[1]))
    print(json.dumps({"share": (time.process_time() - cpu_s) / (time.monotonic() - wall_s)}))
