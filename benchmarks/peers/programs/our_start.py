"""LAUNCHED_S FOLDER: a program on `open_toy`, until a step on a tile reaches its handler."""

import os
import sys

import proc
import stand_in_pi

import tablewire

toy = tablewire.open_toy("watch-your-step", data_dir=sys.argv[2])
toy.on(tablewire.Press, proc.end_at_first_input)
toy.after(0, stand_in_pi.near.press_gpa0)
toy.wait(10)
os._exit(1)
