"""The real `tablewire qa station --page` in a process of its own."""

from contextlib import closing
from functools import partial

from support.pages import Bench, bench
from tablewire.firmware_bridge.factory.records import Records

TWO_BUTTONS = """
format = 1
name = "pair"
[qa]
serial_pattern = "[A-Z0-9]+"
[parts.left]
kind = "switch"
pin = "GPIO22"
[parts.right]
kind = "switch"
pin = "GPIO23"
"""


class PageStation(Bench):
    command = "station"

    def start(self, *more):
        self._launch(("qa", self.command, "--page"), more, self.command)


page_station = partial(bench, kind=PageStation)


def scan(page, serial, ending="Enter"):
    page.keyboard.type(serial)
    page.keyboard.press(ending)


def recorded(data_dir):
    with closing(Records(data_dir)) as records:
        return [(each.serial, each.verdict.outcome) for each in records.find(simulated=True)]
