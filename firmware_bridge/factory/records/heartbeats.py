"""What a station tells the shared database about itself, for the overview of the line."""

from datetime import timedelta

import msgspec

INTERVAL_S = 5
SILENT_AFTER = timedelta(seconds=30)


class StationStatus(msgspec.Struct, frozen=True):
    station: str
    unit: str
    simulated: bool
    operator: str = ""
    lot: str = ""
    serial: str = ""  # of the unit under test, or empty between tests


class Heartbeat(msgspec.Struct, frozen=True):
    status: StationStatus
    unsent: int
    stopped: bool = False
