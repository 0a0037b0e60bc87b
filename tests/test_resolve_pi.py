""".ci/resolve-pi on projects that it must refuse, with a folder of files for an index."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not find_spec("uv"), reason="needs uv, from the lint extra"),
]
SCRIPT = Path(__file__).parents[1] / ".ci" / "resolve-pi"
WHEELS = (
    "lgpio-0.0.0.2-py3-none-any",
    "lgpio-0.2.2.0-cp311-cp311-manylinux_2_34_aarch64",
    "glibc-1-cp311-abi3-manylinux_2_39_aarch64",
    "late-1-py3-none-any",
    "late-2-cp311-abi3-manylinux_2_17_x86_64",
)


@pytest.fixture
def resolve(tmp_path):
    for wheel in WHEELS:
        name, version = wheel.split("-")[:2]
        (tmp_path / f"{name}-{version}.tar.gz").touch()
        with ZipFile(tmp_path / f"{wheel}.whl", "w") as file:
            metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            file.writestr(f"{name}-{version}.dist-info/METADATA", metadata)
    (tmp_path / "uv.toml").write_text('no-index = true\nno-cache = true\nfind-links = ["."]\n')
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def resolve(requirement):
        project = tmp_path / "pyproject.toml"
        extras = f'optional-dependencies = {{ pi = ["{requirement}"], pages = [] }}'
        project.write_text(f'[project]\nname = "toy"\nversion = "1"\n{extras}\n')
        command = SCRIPT, project
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return resolve


@pytest.mark.parametrize(
    ("requirement", "passing", "words"),
    [
        ("lgpio", ["Bookworm"], "Trixie: this picks lgpio's empty 0.0.0.2"),
        ("lgpio>=0.2", ["Bookworm"], "Trixie: the packages cannot be resolved from wheels"),
        ("glibc", ["Trixie"], "Bookworm: the packages cannot be resolved from wheels"),
        ("late", [], "Bookworm: pip would compile one of: late==2"),
        ("lgpio>=0.2; python_version < '3.13'", ["Bookworm", "Trixie"], ""),
    ],
)
def test_each_release_is_judged_by_its_own_python_and_glibc(resolve, requirement, passing, words):
    done = resolve(requirement)
    assert words in done.stderr
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == passing
    assert done.returncode == (len(passing) < 2)
