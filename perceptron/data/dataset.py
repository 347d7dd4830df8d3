"""Data as the engine takes it, with what the page must say about it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from perceptron.engine.activations import Array


@dataclass(frozen=True)
class Feature:
    """One input of the model."""

    name: str
    label: str
    range: tuple[Fraction, Fraction] | None = None
    binary: bool = False  # takes only 0 and 1
    column: str | None = None  # the column that it comes from
    category: str | None = None  # it is 1 where the column holds this category
    contains: str | None = None  # it is 1 where the column holds this word
    group: str | None = None  # for a category, the input that was split into categories


@dataclass(frozen=True)
class LeftOut:
    """Rows that were not used, for one reason."""

    reason: str  # completes "3 rows …", such as 'with no value for "age"'
    count: int
    lines: tuple[int, ...]  # the first few


@dataclass(frozen=True, eq=False)
class Dataset:
    features: tuple[Feature, ...]
    X: Array  # rows × features: fractions when the data is small or must be exact, else float64
    target: str  # the name of what is predicted
    classes: tuple[str, ...]  # display names, negative first; empty where the target is a number
    labels: Array | None  # each row's index into `classes`
    values: Array | None  # rows × outputs, of X's type, where the target is one or more numbers
    origin: str  # completes "The rows come from …", such as "the AND gate" or "penguins.csv"
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()  # sentences on how the file was read

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """Each input's lowest and highest value."""
        return self.X.min(axis=0), self.X.max(axis=0)

    @property
    def cells(self) -> int:
        return len(self.X) * (len(self.features) + 1)
