"""Neurons, learning rules and geometry: numbers in, numbers out, no I/O.

To read it as a textbook, take `model`, `rules`, `by_row` and `update` in that order. `by_matrix`
is the same descent with a batch in each product, and `state` repeats either. `train` runs them
from start to finish, and leaves a `trace`. `fast` gets the same results sooner.
"""
