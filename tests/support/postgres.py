"""A private PostgreSQL server, which listens only on a socket in its own folder."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


class Postgres:
    def __init__(self, folder):
        found = [*Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), shutil.which("pg_ctl")]
        if not found[0] or os.name != "posix":
            pytest.skip("PostgreSQL is not installed")
        self._pg_ctl = found[0]
        self._folder = folder
        self._user = {}
        if os.geteuid() == 0:  # the server refuses to run as root
            self._user = {"user": "postgres", "group": "postgres"}
            shutil.chown(folder, **self._user)
        self.url = f"postgresql://line@/postgres?host={folder}&port=5432"
        self._control("initdb", "-o", "-U line -A trust -E UTF8 --locale=C --no-sync")

    @property
    def is_running(self):
        return Path(self._folder, "data", "postmaster.pid").exists()

    def start(self):
        options = f"-c listen_addresses='' -p 5432 -k {self._folder}"
        self._control("start", "-l", f"{self._folder}/log", "-o", options)

    def crash(self):
        """Every process quits at once with nothing saved, so the next start is a recovery."""
        if self.is_running:
            self._control("stop", "-m", "immediate")

    def _control(self, *words):
        command = [self._pg_ctl, *words, "-D", f"{self._folder}/data"]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True, **self._user)
