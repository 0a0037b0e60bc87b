"""The real `tablewire qa station --page` in a process of its own."""

import json
import re
import subprocess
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
        words = [*self._words[:3], "qa", self.command, "--page", *self._words[4:], *more]
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True)
        line = self.process.stdout.readline()
        assert line, self.errors()
        self._printed = json.loads(line)
        self.url = self._printed[self.command]
        self.port = int(re.search(r":(\d+)/", self.url)[1])


page_station = partial(bench, kind=PageStation)


def scan(page, serial, ending="Enter"):
    page.keyboard.type(serial)
    page.keyboard.press(ending)


def recorded(data_dir):
    with closing(Records(data_dir)) as records:
        return [(each.serial, each.verdict.outcome) for each in records.find(simulated=True)]
