"""The kernel perceptron's view of a row: how alike it is to each training row."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron.engine.arrays import Array, Number, denominator, divided, spans, whole
from perceptron.engine.model import Network, Scalar, weighted_sum
from perceptron.engine.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Kernel:
    """A feature map with φᵢ = K(xᵢ, x). The weight on φᵢ is then αᵢyᵢ."""

    kind: str  # "polynomial" or "rbf"
    degree: int
    offset: Number
    gamma: Number
    rows: Array  # the xᵢ, scaled if there is scaling
    signs: Array  # the yᵢ: for each row and output neuron, −1 or 1
    scaling: Scaling | None = None

    @property
    def inputs(self) -> int:
        return int(self.rows.shape[1])

    def seen(self, X: Array) -> Array:
        return self.scaling.apply(X) if self.scaling else X

    @np.errstate(all="ignore")
    def __call__(self, X: Array) -> Array:
        exact = X.dtype == self.rows.dtype == object
        dtype = object if exact else float
        ours, theirs = (np.asarray(each, dtype) for each in (self.rows, self.seen(X)))
        if exact:  # in whole numbers, so that each value is reduced to its lowest terms only once
            unit = denominator([*ours.flat, *theirs.flat, self.offset])
            offset = int(self.offset * unit**2)
            counts = self._values(whole(ours, unit), whole(theirs, unit), offset)
            return divided(counts, unit ** (2 * self.degree))
        return self._values(ours, theirs, float(self.offset))

    def _values(self, ours: Array, theirs: Array, offset: Scalar) -> Array:
        values = np.empty((len(theirs), len(ours)), ours.dtype)
        w = ours.T.copy()[:, np.newaxis, :]
        for span in spans(len(theirs), 4 * len(ours)):
            x, part = theirs[span].T[:, :, np.newaxis], values[span]
            if self.kind == "polynomial":
                part[:] = weighted_sum(w, x, offset, 1) ** self.degree
            else:
                distances = sum((a - b) ** 2 for a, b in zip(w, x, strict=True))
                np.exp(-float(self.gamma) * distances, out=part)
        return values


def pruned(network: Network) -> Network:
    """The same sums, sooner: without the rows of its kernel that no neuron gives any weight."""
    kernel, top = kernel_of(network), network.top
    if not kernel or not (used := (top.weights != 0).any(axis=0)).any():
        return network
    kernel = replace(kernel, rows=kernel.rows[used], signs=kernel.signs[used])
    return replace(network.with_top(top.weights[:, used], top.bias), feature_map=kernel)


def kernel_of(network: Network) -> Kernel | None:
    return network.feature_map if isinstance(network.feature_map, Kernel) else None
