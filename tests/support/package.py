"""Builds the package from the work tree, and runs commands away from this checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


def clean_env():
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))}
    return kept | {"PIP_NO_COMPILE": "0"}  # pip reads 0 as --no-compile, which halves an install


def run(*command, cwd, typed="", status=0, timeout_s=600):
    done = subprocess.run(
        command,
        cwd=cwd,
        env=clean_env(),
        input=typed,
        capture_output=True,
        text=True,
        timeout=timeout_s,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def build_wheel(source, folder):
    """With the hatchling that is installed. The installs from git and by run.py fetch their own."""
    build = *PIP, "wheel", "--no-deps", "--no-build-isolation"
    run(*build, "--wheel-dir", folder, source, cwd=folder.parent)
    return next(folder.glob("*.whl"))


def install_wheel(wheel, venv):
    """Bytecode is kept as modules are first used, which costs far less than compiling them all."""
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=venv)
    install = (sys.executable, "-m", "uv", "pip", "install", "--python", venv)
    run(*install, f"{wheel}[pages,plots,postgres]", "pytest", "pyvisa-sim", cwd=venv)


def commit_work_tree(folder):
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(None, listed.stdout.split("\0")):
        if os.path.lexists(ROOT / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=folder)
    return folder
