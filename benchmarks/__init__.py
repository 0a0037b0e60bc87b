"""One module a subject. Its `run(quick)` prints tables, and says whether every count was right."""

import sys
from importlib.util import find_spec

if not all(map(find_spec, ("click", "playwright", "pytest"))):
    sys.exit(
        "The benchmarks need the test extra. Run `python3 run.py test` once, "
        "and then start them with .venv/bin/python."
    )
