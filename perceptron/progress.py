"""How far long work has got. Quick work and redirected output show nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE, _PAUSE = 0.5, 0.1  # seconds before it first shows, and before each change


@contextmanager
def progress(description: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`, to be called as each part of `total` is done."""
    due, done, line = time.monotonic() + _PATIENCE, 0.0, ""

    def advance(amount: float) -> None:
        nonlocal due, done, line
        done += amount
        if total and time.monotonic() >= due and sys.stderr.isatty():
            due, line = time.monotonic() + _PAUSE, f"{description}: {min(done / total, 1):.0%}"
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
