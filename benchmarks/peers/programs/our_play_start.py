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

from tablewire.firmware_bridge.cli import tablewire
from tablewire.firmware_bridge.play.controller import MatchController

STILL_S = 0.3
run = MatchController.run


def step_and_run(table):
    """The step comes once the table has asked for it, and the chips have been served."""
    sensing = table.toy.loop
    table.loop.post(sensing.post, sensing.timer(stand_in_pi.near.press_gpa0).after, 0)
    run(table)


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
    MatchController.run = step_and_run
    threading.Thread(target=await_the_step).start()
threading.Timer(30, os._exit, [1]).start()
tablewire(["play", "watch-your-step", "--seed", "1", "--json", "--data-dir", sys.argv[2]])
