"""What training is given, and the record that it leaves, which is bounded however long it ran."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import SGD, Optimizer, Rule


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows and their targets. A class's target is stored once, however many rows share it."""

    X: Array
    answers: Array  # targets × output neurons
    labels: Array  # each row's index into `answers`
    discrete: bool  # whether a row is right or wrong, and not merely near or far
    one_hot: bool  # whether there is one neuron for each class, and the largest z wins
    held_out: "Examples | None" = None  # judged after each epoch, and never learnt from

    @property
    def targets(self) -> Array:
        return self.answers[self.labels]

    def map(self, change: Callable[[Array], Array]) -> "Examples":
        """Change the inputs, and those that are held out."""
        held_out = self.held_out and self.held_out.map(change)
        return replace(self, X=change(self.X), held_out=held_out)


@dataclass(frozen=True, eq=False)
class Hyperparameters:
    rule: Rule
    rate: Number
    epochs: int
    until_converged: bool = True
    learn_bias: bool = True
    batch: int = 1
    shuffle: bool = False
    seed: int = 0
    keep: str = "last"
    l1: Number = 0
    l2: Number = 0
    optimizer: Optimizer = SGD
    momentum: Number = 0
    tolerance: Number = 0
    decay: str | None = None
    order: Array | None = None  # indices into the training rows
    picks_mistakes: bool = False
    dual: bool = False  # each row has a weight of its own, as under a kernel
    any_order: bool = False  # of adding: no page shows the result, so its last digits may differ

    @property
    def stops(self) -> bool:
        """Whether training ends after the first epoch without a mistake."""
        return self.until_converged and self.rule.may_converge

    @property
    def along_input(self) -> bool:
        """Whether each weight moves by rate · δ · x, or by a batch's mean of that, and no more."""
        return self.optimizer is SGD and not (self.l1 or self.l2)

    def in_floats(self) -> Self:
        exact = {name: each for name, each in vars(self).items() if isinstance(each, Fraction)}
        floats: dict[str, Any] = {name: float(each) for name, each in exact.items()}
        return replace(self, **floats)

    def penalty(self, network: Network) -> Number:
        """½λ₂Σw² + λ₁Σ|w|. It is never on a bias."""
        squares = self.l2 * sum_of_powers(network, 2) / 2 if self.l2 else 0
        return squares + (self.l1 * sum_of_powers(network, 1) if self.l1 else 0)


def sum_of_powers(network: Network, power: int) -> Number:
    """Σ|w| or Σw², over the weights of every layer."""
    total: Number = sum((abs(layer.weights) ** power).sum() for layer in network.layers)
    return total


@dataclass(frozen=True, eq=False)
class Step:
    """One row presented, in the units that the learner saw: scaled, if there is scaling."""

    number: int  # among all rows presented, from 1
    epoch: int  # from 1
    row: int  # an index into the training rows
    x: Array
    target: Array  # one for each output neuron, as the rule reads it: ±1 with signed targets
    before: Network
    deltas: Sequence[Array]  # for each layer and neuron, the δ in w ← w + rate · δ · x
    mistake: bool
    updated: bool  # whether `after` follows an update; in a batch, only its last row does
    after: Network
    t: int  # the row's number, or its batch's, from 1
    rate: Number  # after any decay
    remembered: Mapping[str, tuple[Network, Network]]  # by the optimizer, before and after

    @cached_property
    def passes(self) -> Sequence[Pass]:
        """Of `before`, on this row."""
        return self.before.work(self.x)

    def map(self, change: Callable[[Network], Network]) -> "Step":
        return replace(self, before=change(self.before), after=change(self.after))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The weights at the end of an epoch, in the data's own units. Epoch 0 is the start."""

    epoch: int
    network: Network


@dataclass(frozen=True, eq=False)
class History:
    """How training went. Unlike the rest of its record, this can be pickled."""

    network: Network = field(repr=False)  # the kept weights, in the data's own units
    outcome: Literal["converged", "stopped", "diverged"]
    epochs: int
    updates: int
    mistakes: Sequence[int] = field(repr=False)  # for each epoch; none if the target is a number
    row_mistakes: Array = field(repr=False)  # the same for each training row
    loss: Sequence[float] = field(repr=False)  # each epoch's mean, of each row's as it was seen
    test_wrong: Sequence[int] = field(repr=False)  # of the rows held out, after each epoch
    test_loss: Sequence[float] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Training(History):
    hyper: Hyperparameters
    presented: int  # rows, over all epochs
    steps: Sequence[Step]  # the first rows presented: at least 200
    later_updates: Sequence[Step]  # mistake-driven rules: the next updates after those, up to 200
    snapshots: Sequence[Snapshot]  # up to about 100, with the start and the last epoch
    kept_epoch: int | None = None  # with `keep: best`, the epoch whose weights were kept
    penalty: Number = 0  # on the kept weights, in the units that the learner saw
    unfinished: bool = False  # the gradient shows that descent had further to go

    @property
    def learning_rule(self) -> Rule:
        return self.hyper.rule

    @property
    def rate(self) -> Number:
        return self.hyper.rate

    @property
    def rule(self) -> str:
        return self.learning_rule.name

    @property
    def recorded_updates(self) -> list[Step]:
        return [step for step in [*self.steps, *self.later_updates] if step.updated]

    def map(self, whole: Callable[[Network], Network], step: Callable[[Step], Step]) -> "Training":
        """Change the kept weights and every snapshot in one way, and every step in another."""
        return replace(
            self,
            network=whole(self.network),
            snapshots=[Snapshot(each.epoch, whole(each.network)) for each in self.snapshots],
            steps=list(map(step, self.steps)),
            later_updates=list(map(step, self.later_updates)),
        )
