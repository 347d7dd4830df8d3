"""What a reader draws, as the pixels of a lesson's images."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from perceptron.engine.arrays import Array

Strokes = list[list[list[float]]]
"""Each is a list of points, as shares of the way down and across the pad."""

_BITMAP = 64  # dots along a side at least, which are then counted in blocks
_MOST_SQUEEZE = 1.6  # of a wide drawing; a thin one, such as a 1, is never widened
_MOST_LEAN = 0.12  # that is set upright; a stroke that leans more is meant to


@dataclass(frozen=True)
class Pad:
    shape: list[int]  # rows and columns
    paper: float
    ink: float
    levels: int  # of grey, above the paper
    average: list[float] | None  # share of ink in each pixel of the data, if drawings are fitted

    def pixels(self, strokes: Strokes) -> Array:
        shares = np.zeros(self.shape)
        if lines := [np.clip(stroke, 0, 1) * self.shape for stroke in strokes if stroke]:
            shares = self._fitted(lines) if self.average else _traced(lines, self.shape, 0)
        greys = np.rint(shares.ravel() * self.levels) / self.levels
        return np.asarray(self.paper + (self.ink - self.paper) * greys).round(8)

    def _fitted(self, lines: list[Array]) -> Array:
        """Upright, in the place and size of the data's own images, and with as much ink as theirs.

        That is how sets of handwriting are made, so a model has seen nothing else.
        """
        ink, fine = np.array(self.average), ceil(_BITMAP / max(self.shape))
        places = (np.indices(self.shape).reshape(2, -1) + 0.5) * fine
        # The box that, evenly inked, would have the same mean and variance; and a little more.
        middle = np.average(places, axis=1, weights=ink)
        box = np.sqrt(12 * np.cov(places, aweights=ink, ddof=0).diagonal()) + fine / 2
        spread = np.cov(np.concatenate(lines).T, ddof=0)
        lean = np.clip(spread[0, 1] / (spread[0, 0] or 1), -_MOST_LEAN, _MOST_LEAN)
        lines = [line @ [[1, -lean], [0, 1]] for line in lines]
        points, radius = np.concatenate(lines), 0.0
        low, size = points.min(axis=0), np.ptp(points, axis=0)
        for _ in range(2):  # the pen's width goes by the line's length, and takes up room itself
            down, across = np.maximum(box - 2 * radius, 1) / np.maximum(size, 1e-6)
            scale = min(down, _MOST_SQUEEZE * across), min(down, across)
            placed = [(line - low - size / 2) * scale + middle for line in lines]
            length = sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in placed)
            radius = min(ink.sum() * fine**2 / (2 * length + 1), box.max() / 7)
        rows, columns = self.shape
        bitmap = _traced(placed, [rows * fine, columns * fine], radius)
        return np.asarray(bitmap.reshape(rows, fine, columns, fine).mean(axis=(1, 3)))


def _traced(lines: list[Array], shape: list[int], radius: float) -> Array:
    """1 wherever a round pen passes, and 0 elsewhere."""
    path = [line[:1] for line in lines]
    for start, end in (pair for line in lines for pair in pairwise(line)):
        path.append(np.linspace(start, end, 2 + int(2 * abs(end - start).max())))
    reach = np.indices([2 * int(radius) + 1] * 2).reshape(2, -1).T - int(radius)
    pen = reach[np.hypot(*reach.T) <= radius]
    dots = np.concatenate(path).astype(int)[:, np.newaxis] + pen
    bitmap = np.zeros(shape)
    bitmap[tuple(np.clip(dots, 0, np.subtract(shape, 1)).T)] = 1
    return bitmap
