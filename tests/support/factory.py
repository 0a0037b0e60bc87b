"""The factory test on a twin."""

from tablewire.firmware_bridge.config.loader import load_unit
from tablewire.firmware_bridge.factory.simulated.testing import try_twin


def verdict_of(unit, *faults, seed=0):
    return try_twin(load_unit(str(unit)), seed, faults)


def write_step(folder, *lines, top=""):
    """A unit of one button, with a step of these lines, which begin at line 5 of its file."""
    body = "".join(f"    {line}\n" for line in lines)
    (folder / "my_steps.py").write_text(
        "import decimal, enum, fractions, sys, tablewire\n"
        "from math import inf, nan\n"
        f"{top}\ndef run(probe):\n{body}"
        "STEPS = [tablewire.Step('chip', 'check', 'after', run)]\n",
        encoding="utf-8",
    )
    (folder / "line.toml").write_text(
        '[parts.start]\nkind = "switch"\npin = "GPIO17"\n[qa]\nsteps = ["my_steps.py"]\n'
    )
    return folder / "line.toml"


def told(verdict):
    """All that the findings say."""
    return " ".join(
        " ".join([*each.measured, *(suspect.cause for suspect in each.suspects)])
        for each in verdict.findings
    )
