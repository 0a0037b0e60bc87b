import gc
import importlib.metadata
import os
import random
import signal
import sqlite3
import tempfile
from contextlib import closing
from functools import cache, partial
from pathlib import Path

import pytest
from hypothesis import settings

from support import steady_clock, syncing
from support.commands import Commands
from support.package import SCRIPTS, build_wheel, commit_work_tree, install_wheel
from support.pages import chromium
from support.released import Released, export
from tablewire.drivers.core import shutdown

# A shell's background job starts with Ctrl-C ignored, and would pass that on to every command here.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As on the toy. Here numpy is imported too early for the product's own setting.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# No test installs a package beside itself, and each search reads the files of all of them.
importlib.metadata.entry_points = cache(importlib.metadata.entry_points)

syncing.switch_off()

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def real_data():
    """The folder of other people's recordings, which is not part of this repository."""
    folder = os.environ.get("TABLEWIRE_TEST_DATA")
    if not folder:
        pytest.skip("set TABLEWIRE_TEST_DATA to the folder of real recordings")
    return Path(folder)


@pytest.fixture(autouse=True)
def run_dir(monkeypatch):
    """Where the hardware's lock goes. Not `tmp_path`, which can be too long for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TABLEWIRE_RUN_DIR", folder)
        yield Path(folder)


@pytest.fixture(autouse=True)
def seeded(request, monkeypatch):
    """Seeds what the product leaves to the system: new matches, record ids, codes and secrets."""
    random_bytes = random.Random(request.node.nodeid).randbytes
    monkeypatch.setattr(os, "urandom", random_bytes)
    monkeypatch.setattr(random, "_urandom", random_bytes)  # for SystemRandom and secrets
    random.seed(request.node.nodeid)


@pytest.fixture(autouse=True)
def patient_closing(monkeypatch):
    """A busy machine must not make a healthy part look hung as it closes."""
    monkeypatch.setattr(shutdown, "CLOSE_TIMEOUT_S", 60)


@pytest.fixture
def steady_twins(monkeypatch):
    """For a test that taps a live twin."""
    steady_clock.install(partial(monkeypatch.setattr, raising=False))


@pytest.fixture
def cli(tmp_path):
    """Runs the command in this process, with a data folder of its own."""
    return Commands(tmp_path / "data")


@pytest.fixture(scope="module")
def browser():
    """While it is open, Playwright's event loop runs on this thread, and `asyncio.run` fails."""
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Fills a folder once in a run, however many workers ask for it."""
    top = tmp_path_factory.getbasetemp()
    top = top.parent if "PYTEST_XDIST_WORKER" in os.environ else top

    def filled(name, fill):
        folder, done = top / name, top / f"{name}.done"
        with closing(sqlite3.connect(top / f"{name}.lock", timeout=600)) as lock:
            lock.execute("BEGIN EXCLUSIVE")  # a lock between processes, on every system
            if not done.exists():
                folder.mkdir(exist_ok=True)
                fill(folder)
                done.touch()
        return folder

    return filled


@pytest.fixture(scope="session")
def repository(once):
    """The work tree as it stands, committed to a repository of its own."""
    return once("repository", commit_work_tree)


@pytest.fixture(scope="session")
def wheel(repository, once):
    return next(once("wheel", partial(build_wheel, repository)).glob("*.whl"))


@pytest.fixture(scope="session")
def installed(wheel, once):
    """The scripts' folder of an environment that holds the wheel."""
    return once("venv", partial(install_wheel, wheel)) / SCRIPTS


@pytest.fixture(scope="session")
def released(once):
    """The released version, which must go on reading what today's code stores."""
    return Released(once("released", export))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules and tests last for the whole run, so the garbage collector need not scan them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


def pytest_collection_modifyitems(items):
    """The guest's tests take minutes each. Begun last, they would leave the other worker idle."""
    items.sort(key=lambda item: "make_guest" not in getattr(item, "fixturenames", ()))


def _fail_if_skipped_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))
