"""Held-out accuracy on UCI Spambase and Credit Approval, whose files you supply."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import perceptron

from .timing import Measured

TRAIN = "shuffle: yes, scale: standard, keep: average, test: 0.2, epochs: 20"
SETS = {"spambase.data": ("Spambase", 58, 0.92), "crx.data": ("Credit Approval", 16, 0.85)}


def measure(scratch: Path, folder: Path) -> Iterator[Measured]:
    for file, (name, target, goal) in SETS.items():
        (scratch / file).write_bytes((folder / file).read_bytes())
        scores = []
        for seed in range(20):
            spec = f"data: {{file: {file}, target: {target}}}\ntrain: {{{TRAIN}, seed: {seed}}}"
            (scratch / "uci.yaml").write_text(spec)
            scores.append(perceptron.run(scratch / "uci.yaml")["test.accuracy"])
        work = f"Held-out errors on {name}, mean of 20 seeds"
        yield Measured(work, 100 * (1 - mean(scores)), 100 * (1 - goal), "the budget", 1, "%")
