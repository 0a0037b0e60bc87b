"""The overview's browser front end. Each message holds the whole view, so a page has no state."""

import time
from collections.abc import Callable

from tablewire.errors import TablewireError
from tablewire.firmware_bridge.factory.overview import text
from tablewire.firmware_bridge.factory.overview.view import Overview
from tablewire.firmware_bridge.factory.text import local_time
from tablewire.firmware_bridge.ui.web.feed import Feed, Message, Page

TOPIC = "overview"
REFRESH_INTERVAL_S = 2


class OverviewFeed(Feed):
    """All pages share one reading of the database."""

    def __init__(
        self, read: Callable[[], Overview], send: Callable[[str | Page, Message], None]
    ) -> None:
        self._read = read
        self._send = send
        self._message: Message = {"type": "view", "error": "", "figures": None}
        self._due_s = time.monotonic()

    def serves(self, topic: str) -> bool:
        return topic == TOPIC

    def join(self, page: Page) -> None:
        self._send(page, self._message)

    def poll(self) -> None:
        """During an outage the pages keep the last figures, beneath the reason."""
        if time.monotonic() < self._due_s:
            return
        try:
            self._message = {"type": "view", "error": "", "figures": _figures(self._read())}
        except TablewireError as error:
            self._message = {**self._message, "error": str(error)}
        self._send(TOPIC, self._message)
        self._due_s = time.monotonic() + REFRESH_INTERVAL_S


def _figures(overview: Overview) -> Message:
    drifting = {(each.station, each.simulated) for each in overview.drift if each.against is None}
    rows = [
        {
            "cells": text.cells(row, overview.now),
            "state": row.state,
            "drifts": (row.station, row.simulated) in drifting,
            "unsent": bool(row.unsent),
        }
        for row in overview.stations
    ]
    return {
        "headline": text.headline(overview),
        "time": local_time(overview.now, "%H:%M:%S %Z"),
        "columns": text.COLUMNS,
        "rows": rows,
        "alerts": list(text.alerts(overview)),
        "notes": text.notes(overview),
    }
