"""Everything that running a spec found out. Blocks format this and compute no model arithmetic."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from statistics import fmean, pstdev
from typing import TypeGuard

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.geometry import Geometry
from perceptron.engine.model import Network, Pass
from perceptron.engine.scaling import Scaling
from perceptron.engine.trace import Training
from perceptron.experiment.learning.task import Rows as Rows
from perceptron.experiment.privacy.statistics import RocCurve, Statistics
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.spec.scalars import is_number
from perceptron.read.spec.schema import Spec

ERRORS = ("mse", "loss", "objective")  # the scores that measure, where the others count
_MOST_TO_SOLVE = 800  # rows and inputs alike
_MOST_STEP_WEIGHTS = 2_000_000  # steps × weights; about 40 MB of JSON


def with_minus_sign(name: str) -> str:
    """A name that is a number, such as the class -1, is printed as one: −1."""
    return name.replace("-", "−") if is_number(name) else name


@dataclass(frozen=True, eq=False)
class Case:
    """One row worked through."""

    name: str  # as the author gave it; empty for a row, and for a case that we made up
    passes: Sequence[Pass]
    verdict: int | None  # an index into the classes, or UNDECIDED; None where there are no classes
    message: str | None = None  # the text that its inputs were read from
    row: int | None = None  # its index in the data, where it is a real row
    average_of: int | None = None  # the class, where it stands in for private rows
    raw: Array | None = None  # its inputs, where the model sees features of them

    @property
    def x(self) -> Array:
        return self.passes[0].x if self.raw is None else self.raw


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The best straight-line fit to the training rows, to judge a learnt one by."""

    network: Network
    mse: Number
    test_mse: Number | None


@dataclass(frozen=True, eq=False)
class Spread:
    """One result's value in each run, or in each fold."""

    values: Sequence[Number]

    @cached_property
    def mean(self) -> Number:
        if isinstance(self.values[0], float):
            return fmean(self.values)
        return sum(self.values, Fraction(0)) / len(self.values)

    @cached_property
    def sd(self) -> float:
        """Dividing by n, as for every standard deviation here."""
        return pstdev(map(float, self.values))

    @property
    def min(self) -> Number:
        return min(self.values)

    @property
    def max(self) -> Number:
        return max(self.values)


@dataclass(frozen=True, eq=False)
class Runs:
    spreads: Mapping[str, Spread]  # by result path
    outcomes: Counter[str]
    epochs: Sequence[int]  # those at which the curves are known
    # Each run's "mistakes" and "loss". A short curve keeps its last value for the later epochs.
    curves: Mapping[str, Sequence[list[float]]]

    @property
    def count(self) -> int:
        return self.outcomes.total()

    def band(self, measure: str) -> tuple[Array, Array]:
        """Epochs, and at each the 10th, 50th and 90th percentiles. It ends once they stay at 0."""
        count = len(self.epochs)
        curves = [(curve + curve[-1:] * count)[:count] for curve in self.curves[measure]]
        band = np.percentile(curves, [10, 50, 90], axis=0)
        end = len(np.trim_zeros(band[-1], "b")) + 1
        return np.array(self.epochs[:end]), band[:, :end]


@dataclass(frozen=True, eq=False)
class Folds:
    spreads: Mapping[str, Spread]  # of each fold's rows, when they were the ones held out
    sizes: Sequence[int]
    diverged: int


@dataclass(frozen=True, eq=False)
class Results:
    spec: Spec
    features: tuple[Feature, ...]
    typed_classes: tuple[str, ...]  # empty where the model predicts numbers or several decisions
    start: Network  # before training, in the data's own units
    network: Network  # as given, or after training
    cases: Mapping[str, Case]
    data: Dataset | None
    rows: Rows | None  # all that are not held out
    test: Rows | None
    scaling: Scaling | None
    training: Training | None
    compare: Mapping[str, "Results"] = field(default_factory=dict)
    find_geometry: Callable[[], Geometry | None] = lambda: None
    find_least_squares: Callable[[], LeastSquares | None] = lambda: None
    feature_space: "Results | None" = None  # the same, with the `features` for its inputs
    private: Statistics | None = None  # stands in for the rows, where `privacy` left them out
    runs: Callable[[], Runs] | None = None  # worked out when first called, as are the next two
    folds: Callable[[], Folds] | None = None
    roc: Callable[[], RocCurve] | None = None
    is_dry_run: bool = False  # no epoch was run, so a check must not rely on what is learnt

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """As they are printed. Specs and result paths have the `typed_classes`."""
        printed = tuple(map(with_minus_sign, self.typed_classes))
        return printed if len(set(printed)) == len(printed) else self.typed_classes

    @cached_property
    def statistics(self) -> Statistics:
        assert self.data and self.rows
        return self.private or Statistics(self.data, self.network, self.rows, self.test)

    @property
    def held_out_count(self) -> int:
        """A private table's may be too few to publish as a `test`."""
        return self.statistics.count - self.rows.count if self.rows else 0

    @property
    def as_seen(self) -> "Results":
        """With whatever the first layer's weights multiply as its inputs."""
        return self.feature_space or self

    def whole(self, network: Network) -> Network:
        """A training step's network, as one that takes the raw inputs."""
        network = self.scaling.unscaled(network) if self.scaling else network
        return replace(network, feature_map=self.network.feature_map, sees_features=False)

    @property
    def arithmetic(self) -> str:
        return "exact" if self.network.exact else "float"

    @property
    def weight_count(self) -> int:
        return sum(layer.weights.size for layer in self.network.layers)

    @property
    def most_steps(self) -> int:
        """How many to print or replay, as each costs time in proportion to the weights."""
        return _MOST_STEP_WEIGHTS // self.weight_count

    @property
    def solving_is_slow(self) -> bool:
        """Geometry and least squares take cubic time in the data's size, and training quadratic."""
        size = min(self.statistics.count, len(self.as_seen.features)) if self.data else 0
        return size > _MOST_TO_SOLVE and not self.spec.model.kernel

    @cached_property
    def geometry(self) -> Geometry | None:
        """Of the training rows, for two classes. It is solved only if something asks."""
        return self.find_geometry()

    @cached_property
    def least_squares(self) -> LeastSquares | None:
        """Where data holds one number to predict."""
        return self.find_least_squares()


class WithData(Results):
    """The type of the results of a spec that has `data`, as `has_data` finds."""

    data: Dataset
    rows: Rows
    feature_space: "WithData | None"


class Trained(WithData):
    """The type of the results of a spec that has `train`, as `is_trained` finds."""

    training: Training
    feature_space: "Trained | None"


def has_data(results: Results) -> TypeGuard[WithData]:
    return results.data is not None


def is_trained(results: Results) -> TypeGuard[Trained]:
    return results.training is not None
