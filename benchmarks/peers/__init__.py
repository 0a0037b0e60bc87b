"""Us and each peer on the same work, turn about."""

import importlib
import pkgutil
import sys

from benchmarks._report import print_head, print_row

WORKS = [each.name for each in pkgutil.iter_modules(__path__) if each.name[0] != "_"]


def run(quick: bool, works: list[str] = WORKS) -> bool:
    """Each work is a module here with `compare(quick)`, which raises `Wrong` on a wrong count."""
    from benchmarks.peers._race import Wrong

    if sys.platform != "linux":
        print("Not measured: these comparisons need Linux.")
        return True
    print_head("Work", "tablewire", "Peer", "Its figure", "Ours / its", "Target", "")
    right = True
    for name in works:
        try:
            for row in importlib.import_module(f"{__name__}.{name}").compare(quick):
                print_row(*row.cells())
        except Wrong as wrong:
            print(f"{name}: {wrong}")
            right = False
    return right
