"""The manual's commands that are not run from their page: why, and what is checked instead."""

import re
import shutil
import tomllib
from functools import cache

import pytest

from manual.mentions import mistakes_in
from support.package import ROOT, run


def paths_exist(line):
    for path in re.findall(r"(?<![\w/])(?:\.ci|tests|scripts|systemd|hardware)/[\w./-]+", line):
        assert (ROOT / path).exists(), path


def run_py_knows(line):
    assert line.split()[2] == "test" or not mistakes_in(line.replace("python3 run.py", "tablewire"))


def installer_knows(line):
    assert not mistakes_in(line.replace("systemd/install", "tablewire install"))


def benchmarks_exist(line):
    folder = ROOT / re.search(r"benchmarks\S*", line)[0].replace(".", "/")
    for name in re.findall(r" (\w+)", line.partition("-m benchmarks")[2]):
        assert name in {each.stem for each in folder.iterdir()}, line


def extras_exist(line):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for extras in re.findall(r"\.\[(.*?)\]", line):
        assert set(extras.split(",")) <= set(project["optional-dependencies"])


def debian_has(line):
    names = {each for each in line.partition(" install ")[2].split() if each[0] != "-"}
    assert not names - _known_to_apt()


@cache
def _known_to_apt():
    if not shutil.which("apt-cache"):
        pytest.skip("apt is not installed")
    return set(run("apt-cache", "pkgnames", cwd=ROOT).stdout.split())


def services_exist(line):
    for name in re.findall(r"tablewire[\w-]*", line):
        assert (ROOT / "systemd" / f"{name}.service").exists()


# A line's start, the reason, and a check beside `paths_exist`.
ELSEWHERE = (
    (r"python3 run\.py ", "tests/test_package.py and .ci/run start it in a clone", run_py_knows),
    (r"\.ci/arm/slow", "it emulates for longer than CI may take", None),
    (r"(\S+=\S+ )?\.venv/bin/pytest .*tests/|(export \w+=\$\()?\.ci/", "a step of .ci/run", None),
    (r"(\S+=\S+ )?\S*python -m benchmarks", ".ci/run runs each with --quick", benchmarks_exist),
    (r"sudo systemd/install", "it changes the machine, so the guest does", installer_knows),
    (r"sudo systemctl |journalctl ", "only the guest has a running systemd", services_exist),
    (r"sudo reboot", "it would end the tests", None),
    (r"sudo apt(-get)? install ", "it changes the machine", debian_has),
    (r"python3 -m venv |(\S+=\S+ )?\S*pip install ", "it fetches for minutes", extras_exist),
    (r"\.venv/bin/python scripts/make_words\.py", "it needs scowl, and rewrites the source", None),
    (r"mpremote |python -c .*/dev/ttyACM0", "it needs a Pico", None),
    (r"tablewire teach \S+ colours ", "the simulated person has only a die with pips", None),
)


def entry_for(line):
    return next((entry for entry in ELSEWHERE if re.match(entry[0], line)), None)
