"""LAUNCHED_S UNIT FOLDER: a program on the real drivers, with a stand-in for the kernel's chip."""

import os
import sys

import driver_libraries  # noqa: F401
import gpiod
import proc
from gpio_chip import Chip, lines

import tablewire
from tablewire.drivers.hal import board, factories

ZERO_2_W = 0x902120
gpiod.Chip, factories.find_header = Chip, lambda: "gpiochip0"
board.require_pi = lambda: ZERO_2_W
os.environ["TABLEWIRE_RUN_DIR"] = sys.argv[3]

toy = tablewire.open_toy(sys.argv[2], data_dir=sys.argv[3])
toy.on(tablewire.Press, proc.end_at_first_input)
[*lines.values()][-1].drive(False)
toy.wait(10)
os._exit(1)
