"""Keeps Python's garbage collector from taking a tenth of a short run."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Otherwise Python ends by tracing every object of numba, which can take half a second.
atexit.register(gc.freeze)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """A build imports large libraries and makes few cycles, so the usual pace only costs time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
