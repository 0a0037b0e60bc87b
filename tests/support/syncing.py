"""Spares the tests' own process its waits for the disk.

Only a power cut can tell the difference, and tests/guest makes those. A test may still replace
`os.fsync`, and the commands that tests start in other processes sync as usual.
"""

import os
import sqlite3
from functools import partial


class _Unsynced(sqlite3.Connection):
    def execute(self, statement, *values):
        if statement.startswith("PRAGMA synchronous ="):
            statement = "PRAGMA synchronous = OFF"
        return super().execute(statement, *values)


def switch_off():
    os.fsync = os.fstat  # which also refuses a descriptor that is not open
    sqlite3.connect = partial(sqlite3.connect, factory=_Unsynced)
