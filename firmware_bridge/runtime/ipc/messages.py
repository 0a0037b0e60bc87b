"""What travels on the channel: JSON objects of limited size, each with its version.

`multiprocessing.connection` frames them. A client that sends an oversized message is disconnected.

A client sends `hello`, and then any of:

    move    n, seat, move   accepted only while the match is at move n, so a late one is refused
    undo    n               the same
    stop                    the only command that `monitor` accepts as the owner

It can move for any human seat, and for chance only with a referee. The owner sends:

    hello   unit, t_us      followed by the active faults and the current scene
    event   kind, fields
    scene   game, n, seats, news, cue, panels, result: the public view, with no secrets
    lost    count           for messages that were too long, or dropped for a slow client
    answer  ok, text        one for each command, in order
"""

import dataclasses
import json
import re
import sys
import zlib
from typing import Any

from tablewire.drivers.core.events import Event
from tablewire.drivers.core.stable_keys import key_of
from tablewire.errors import InputError
from tablewire.firmware_bridge.runtime.ipc.lock import run_dir

VERSION = 1
MAX_TO_OWNER_BYTES = 4096
MAX_FROM_OWNER_BYTES = 256 * 1024

Message = dict[str, Any]


def address(user: int) -> str:
    """Where a user's process serves the channel."""
    if sys.platform == "win32":
        return rf"\\.\pipe\tablewire-{zlib.crc32(str(run_dir()).lower().encode()):08x}"
    return str(run_dir() / f"tablewire-{user}" / "channel")


def encode(message: Message) -> bytes:
    return json.dumps({"v": VERSION, **message}, default=str).encode()


def decode(data: bytes) -> Message:
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise InputError("A message must be a JSON object with a 'type'.")
    if message.pop("v", None) != VERSION:
        raise InputError(
            f"The other end does not speak version {VERSION} of the channel. "
            "Run the same tablewire at both ends."
        )
    return message


def event_message(event: Event) -> Message:
    """Any kind of event, by its stable key and its fields."""
    kind = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", key_of(type(event))).lower()
    return {"type": "event", "kind": kind, "fields": dataclasses.asdict(event)}
