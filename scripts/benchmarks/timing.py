"""Timing side by side, and what a measurement is."""

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

QUIET = os.environ | {"NO_MKDOCS_2_WARNING": "1", "MPLBACKEND": "Agg"}


@dataclass(frozen=True)
class Measured:
    work: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    goal: float | None = None  # the least that peer ÷ ours may be
    unit: str = "s"

    @property
    def ratio(self) -> float | None:
        return self.peer and self.peer / self.ours

    @property
    def missed(self) -> bool:
        return bool(self.goal and self.ratio and self.ratio < self.goal)


def timed(job: Callable[[], object]) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def best_times(*jobs: Callable[[], object], turns: int = 3, seconds: float = 0) -> list[float]:
    """The jobs take turns, so that a busy spell on the machine slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    while len(times[0]) < turns or sum(sum(each[2:]) for each in times) < seconds:
        for job, taken in zip(jobs, times, strict=True):
            taken.append(timed(job))
    return [min(taken) for taken in times]


def python(folder: Path, *arguments: object, **variables: str) -> str:
    command = [sys.executable, *map(str, arguments)]
    env = QUIET | variables
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
