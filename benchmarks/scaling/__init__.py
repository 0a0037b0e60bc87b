"""Each command that reads a file or a database, at its usual size and at ten times that.

Each figure comes from a process of its own. It first runs the real command on the least input,
which is the start-up, and then on the input that is measured. CPU time is that of the second run,
and memory is how far it raised the peak. Growth is the tenfold figure over the usual one, so 10 is
in step with the job and 1 is flat. It is not given where both figures are too small to trust.
The two sizes take turns three times, and the quickest run of each counts.
The quick run only tries every command on the least input, all in one process.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks._report import print_head, print_row
from benchmarks.scaling.cases import CASES, REFUSALS, Case

NOISE_S, NOISE_MB = 0.01, 0.5
ROUNDS = 3


class Cost(NamedTuple):
    cpu_s: float
    peak_mb: float
    right: bool


def measure(runs: Sequence[tuple[Case, int]]) -> list[Cost]:
    """In one new process, each in a new folder that holds an input of that size."""
    with tempfile.TemporaryDirectory() as top:
        jobs = []
        for number, (case, size) in enumerate(runs):
            (folder := Path(top, str(number))).mkdir()
            case.make(folder, size)
            jobs.append((str(folder), case.words.format(last=size - 1).split()))
        child = sys.executable, "-m", f"{__name__}.child"
        results = json.loads(subprocess.check_output(child, input=json.dumps(jobs).encode()))
    costs = []
    for (case, size), (cpu_s, peak_mb, status, errors) in zip(runs, results, strict=True):
        right = status == 2 and case.refusal in errors if case.refusal else status == 0
        if not right:
            print(f"{case.words}, at {size:,}, exits with {status}: {errors}", file=sys.stderr)
        costs.append(Cost(cpu_s, peak_mb, right))
    return costs


def compared(usual: float, tenfold: float, noise: float, form: str) -> tuple[str, str]:
    growth = f"{tenfold / usual:.1f}" if usual >= noise else "small"
    if usual < noise and tenfold > 10 * noise:
        growth = f"over {tenfold / noise:.0f}"
    return f"{usual:{form}} / {tenfold:{form}}", growth


def grow(case: Case) -> bool:
    costs = [measure([(case, 1), (case, case.size * times)])[-1] for times in (1, 10) * ROUNDS]
    usual, tenfold = min(costs[::2]), min(costs[1::2])
    print_row(
        f"`{case.words}`",
        f"{case.size:,} {case.of}",
        *compared(usual.cpu_s, tenfold.cpu_s, NOISE_S, ".2f"),
        case.max_growth or "",
        *compared(usual.peak_mb, tenfold.peak_mb, NOISE_MB, ".1f"),
    )
    return all(cost.right for cost in costs)


def once_each(runs: Sequence[tuple[Case, int]]) -> bool:
    print_head("Command", "Input", "CPU seconds, with any imports", "Ends")
    costs = measure(runs)
    for (case, size), cost in zip(runs, costs, strict=True):
        end = "WRONGLY" if not cost.right else "refused" if case.refusal else "done"
        print_row(f"`{case.words}`", f"{size:,} {case.of}", f"{cost.cpu_s:.2f}", end)
    return all(cost.right for cost in costs)


def run(quick: bool) -> bool:
    refusals = [(case, case.size) for case in REFUSALS]
    if quick:
        return once_each([(case, 1) for case in CASES] + refusals)
    print_head("Command", "Usual input", "CPU seconds", "Growth", "Target", "Memory, MB", "Growth")
    return all([*map(grow, CASES), once_each(refusals)])
