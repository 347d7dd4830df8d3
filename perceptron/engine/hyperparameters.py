"""How to train: a rule, and the options that go with it."""

from dataclasses import dataclass, replace
from typing import Self

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.engine.rules import Rule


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
    momentum: Number = 0
    decay: str | None = None
    order: Array | None = None  # indices into the training rows
    picks_mistakes: bool = False
    dual: bool = False  # each row has a weight of its own, as under a kernel
    may_look_ahead: bool = False  # no page shows the result, so its last digits may differ

    @property
    def stops(self) -> bool:
        """Whether training ends after the first epoch without a mistake."""
        return self.until_converged and self.rule.may_converge

    @property
    def plain(self) -> bool:
        """Whether each weight moves by rate · δ · x and no more."""
        return not (self.l1 or self.l2 or self.momentum)

    def in_floats(self) -> Self:
        l1, l2, momentum = float(self.l1), float(self.l2), float(self.momentum)
        return replace(self, rate=float(self.rate), l1=l1, l2=l2, momentum=momentum)

    def looks_ahead(self, network: Network) -> bool:
        """Whether it may, and each update is one multiple of one row."""
        by_row = self.plain and self.batch == 1 and self.keep != "average" and not self.dual
        return self.may_look_ahead and self.rule.descends and network.single and by_row

    def penalty(self, network: Network) -> Number:
        """½λ₂Σw² + λ₁Σ|w|. It is never on a bias."""
        squares = self.l2 * sum_of_powers(network, 2) / 2 if self.l2 else 0
        return squares + (self.l1 * sum_of_powers(network, 1) if self.l1 else 0)


def sum_of_powers(network: Network, power: int) -> Number:
    """Σ|w| or Σw², over the weights of every layer."""
    total: Number = sum((abs(layer.weights) ** power).sum() for layer in network.layers)
    return total
