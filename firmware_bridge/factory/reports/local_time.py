"""The records' UTC times in the reader's zone."""

import os
from datetime import UTC, datetime, timezone
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from tablewire.errors import InputError


def seconds_of(stamp: str) -> float:
    """A record's time, in seconds since 1970."""
    moment = datetime.fromisoformat(stamp)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


class LocalTime:
    """The zone that the TZ variable names, or else the system's."""

    def __init__(self) -> None:
        name = os.environ.get("TZ", "").removeprefix(":")
        self._zone = None
        try:
            self._zone = ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            # The system reads a path, or a rule such as CST-8. It takes a mistyped name for UTC.
            if name and not Path(name).is_file() and not any(map(str.isdigit, name)):
                raise InputError(
                    f"The TZ variable is {name[:40]!r}, which is not a known time zone. "
                    "Give a name such as Asia/Shanghai, or unset it."
                ) from None

    def at(self, seconds: float) -> datetime:
        """With a fixed offset, so that the hour that a clock change repeats is two hours."""
        local = datetime.fromtimestamp(seconds, UTC).astimezone(self._zone)
        return local.replace(tzinfo=timezone(local.utcoffset(), local.tzname()))  # type: ignore[arg-type]

    def text(self, stamp: str) -> str:
        return f"{self.at(seconds_of(stamp)):%Y-%m-%d %H:%M:%S %Z}"

    def name(self, *times_s: float) -> str:
        """The zone, with each offset that it has at these times."""
        offsets = ", ".join(dict.fromkeys(_offset(self.at(each)) for each in times_s))
        return f"{self._zone} ({offsets})" if self._zone and str(self._zone) != offsets else offsets


def _offset(moment: datetime) -> str:
    name, offset = f"{moment:%Z}", str(timezone(moment.utcoffset()))  # type: ignore[arg-type]
    return f"{name} = {offset}" if name[:1].isalpha() and name != offset else offset
