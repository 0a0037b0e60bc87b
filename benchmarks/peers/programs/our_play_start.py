"""LAUNCHED_S FOLDER [picture]: `play`, until its first step is saved and printed.

With `picture`, nobody steps, and it runs until the screen has held a picture for a while.
"""

import json
import os
import sys
import threading
import time

import proc
import stand_in_pi

from tablewire.firmware_bridge.cli import main
from tablewire.firmware_bridge.util import systemd

STILL_S = 0.3
feed_watchdog = systemd.feed_watchdog


def step_once_open(sensing, table):
    """The step comes once the table has asked for it, and the chips have been served."""
    feed_watchdog(sensing, table)
    table.post(sensing.post, sensing.timer(stand_in_pi.near.press_gpa0).after, 0)


def await_the_step():
    if any(json.loads(line).get("move") == "1a" for line in printed):
        proc.end_at_first_input()


def await_the_picture():
    while not (shown_s := stand_in_pi.screen.shown_s) or time.monotonic() < shown_s + STILL_S:
        time.sleep(STILL_S)
    proc.end(ms=proc.ms_since_launch(shown_s))


printed, sys.stdout = map(os.fdopen, os.pipe(), "rw")
if "picture" in sys.argv:
    threading.Thread(target=await_the_picture).start()
else:
    systemd.feed_watchdog = step_once_open
    threading.Thread(target=await_the_step).start()
threading.Timer(30, os._exit, [1]).start()
sys.argv[1:] = "play", "watch-your-step", "--seed", "1", "--json", "--data-dir", sys.argv[2]
main()
