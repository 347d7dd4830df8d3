"""A CSV of 1,000,000 × 20 to a finished page, beside the script that one would otherwise write."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from shutil import copytree, ignore_patterns, rmtree

import numpy as np
import pandas as pd

from .sites import WORKLOADS, build, largest_page
from .timing import Measured, best_times, python

ROWS, INPUTS = 1_000_000, 20
SPEC = """\
title: A million rows
data: {file: rows.csv, target: label, publish: rows}
train: {shuffle: yes, scale: standard, keep: average, test: 0.2, epochs: 20}
"""
PEAK = """\
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True, capture_output=True)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
"""


def measure(scratch: Path) -> Iterator[Measured]:
    site = scratch / "million"
    copytree(WORKLOADS / "perceptron", site, ignore=ignore_patterns("*.yaml", "*.csv"))
    (site / "experiments/rows.yaml").write_text(SPEC)
    random = np.random.default_rng(0)
    X = (random.normal(size=(ROWS, INPUTS)) * random.uniform(1, 50, INPUTS)).round(2)
    label = X / X.std(axis=0) @ random.normal(size=INPUTS) + random.normal(size=ROWS) > 0
    table = pd.DataFrame(X).add_prefix("x").assign(label=np.where(label, "yes", "no"))
    table.to_csv(csv := site / "experiments/rows.csv", index=False)

    peer = partial(python, site, WORKLOADS / "million_by_hand.py", csv)
    times = best_times(partial(build, site, cold=True), peer)
    rmtree(site / ".cache")
    peak = int(python(site, "-c", PEAK, "-m", "mkdocs", "build"))
    yield Measured("A million rows to a page", *times, "pandas, scikit-learn and matplotlib", 3)
    yield Measured("Its peak memory", peak / 1e6, X.nbytes / 1e6, "the matrix", 1 / 4, "MB")
    yield Measured("Its page", largest_page(site), 300, "the budget", 1, "KB")
