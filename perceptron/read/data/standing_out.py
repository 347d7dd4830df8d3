"""The inputs in which a few rows stand out, so that an average or a weight tells of them."""

import numpy as np

from perceptron.engine.arrays import Array

FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD = 3, 5
"""The average of fewer rows, or their average and spread together, could be worked back."""

_SMALL_GROUP = 10  # of fewer rows, what all have in common is told of each
_FEW_ROWS = 8  # among so few, some value is nearly always far, so it must be very far
_ENDS = [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]  # how many of the lowest and the highest rows


def stands_out(column: Array, *, is_category: bool = False) -> bool:
    """Whether one or two values lie further from the rest than the rest lie from each other.

    So does the only 1 among 0s, or a 19 among 15s and 16s. A category is a column of 0s and 1s.
    """
    values = np.asarray(column, dtype=float)
    if is_category:
        ones = int(np.count_nonzero(values))
        return 0 < min(ones, len(values) - ones) < FEWEST_FOR_AVERAGE
    if len(values) < FEWEST_FOR_SPREAD:
        return False
    values = np.partition(values, [0, 1, 2, -3, -2, -1])
    for low, high in _ENDS:
        least, most = values[low], values[-1 - high]
        gaps = [least - values[low - 1]] if low else []
        gaps += [values[-high] - most] if high else []
        gap, rest = min(gaps), most - least
        if gap > rest and (len(values) > _FEW_ROWS or gap > 20 * rest > 0):
            return True
    return False


def gives_a_class_away(column: Array, labels: Array) -> bool:
    """Whether the few rows that lack the usual value are all of one class, as three girls may be.

    The other classes' averages are then just that value, which tells the class of each of the few.
    """
    head = column[: 2 * _SMALL_GROUP]
    for usual in {head.min(), head.max()}:
        if np.count_nonzero(head != usual) < _SMALL_GROUP:
            few = labels[column != usual]
            if 0 < len(few) < _SMALL_GROUP and few.min() == few.max():
                return True
    return False
