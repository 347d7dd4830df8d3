"""What training is given: examples, and a recipe for learning from them."""

from dataclasses import dataclass

from perceptron.engine.activations import Array, Number
from perceptron.engine.network import Network


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows and their targets. A class's target is stored once, however many rows share it."""

    X: Array
    answers: Array  # targets × output neurons
    labels: Array  # each row's index into `answers`
    judged: bool  # whether a row is right or wrong, and not merely near or far
    contest: bool  # whether there is one neuron for each class, and the largest z wins

    @property
    def targets(self) -> Array:
        return self.answers[self.labels]


@dataclass(frozen=True)
class Recipe:
    rule: str
    rate: Number
    epochs: int
    stops: bool = True  # after the first epoch without a mistake
    learn_bias: bool = True
    batch: int = 1
    shuffle: bool = False
    seed: int = 0
    keep: str = "last"


def multiplications(network: Network, rows: int) -> int:
    """The work of one forward pass over so many rows."""
    return rows * sum(layer.weights.size + len(layer.weights) for layer in network.layers)
