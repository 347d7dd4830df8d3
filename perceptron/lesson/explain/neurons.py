"""A neuron's place in its network, and the symbols that go with it."""

from collections.abc import Sequence
from functools import lru_cache

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import ACTIVATIONS, Network, Pass
from perceptron.engine.trace import Step
from perceptron.lesson.explain.algebra import Expression, Value
from perceptron.lesson.explain.notation import PHI, THETA, K, Symbol, X, current_notation

_ALONE = "sum", "output", "error", "weights", "bias"
_HIDDEN = "hidden_sum", "hidden_output", "hidden_error", "weights", "bias"
_AFTER_HIDDEN = "sum", "output", "error", "output_weights", "output_bias"


class Neuron:
    def __init__(self, network: Network, depth: int, index: int) -> None:
        self.network, self.depth, self.index = network, depth, index
        self.layer, self.is_output = network.layers[depth], depth == len(network.layers) - 1
        self.activation = ACTIVATIONS[self.layer.activation]
        self.decides_alone = self.activation.decides and not self.activation.picks_winner
        matrix, number = current_notation().matrix, index + 1
        if not (matrix or self.is_output):
            number += sum(len(layer.weights) for layer in network.layers[:depth])
        indices = () if self.is_output and network.outputs == 1 else (number,)
        roles = _HIDDEN if not self.is_output else _AFTER_HIDDEN if depth else _ALONE
        own = _symbols(roles, indices, depth + 1 if matrix and network.hidden else None)
        self.sum, self.output, self.delta, self.weights, self.bias, self.target, self._theta = own

    @property
    def threshold(self) -> Number:
        own = 0 if self.layer.threshold is None else self.layer.threshold.item(self.index)
        return self.network.threshold if self.is_output else own

    @property
    def theta(self) -> Symbol | None:
        """The symbol of its threshold, if it has one. The output neurons share theirs."""
        if self.is_output:
            return THETA if self.network.has_threshold else None
        return None if self.layer.threshold is None else self._theta

    def net(self, z: Expression) -> Expression:
        """Its sum, less any threshold."""
        return z - Value(self.threshold, self.theta) if self.theta else z

    def weight(self, source: int) -> Symbol:
        return self.weights.sub(*self.input(source).indices)

    def weighing(self, source: int) -> Value:
        return Value(self.layer.weights[self.index, source], self.weight(source))

    def z(self, done: Pass) -> Value:
        return Value(done.z[self.index], self.sum)

    def input(self, source: int) -> Symbol:
        if self.depth:
            return Neuron(self.network, self.depth - 1, source).output
        if kernel_of(self.network):
            return K.sub(source + 1)
        return PHI.sub(source + 1) if self.network.feature_map else _given(self.network, source)


@lru_cache(maxsize=4096)
def _symbols(roles: tuple[str, ...], indices: tuple[int, ...], layer: int | None) -> list[Symbol]:
    """Then the target and the threshold. The model's output and its target belong to no layer."""
    return [
        Symbol(role, indices, layer=None if role in ("output", "target") else layer)
        for role in (*roles, "target", "threshold")
    ]


def neurons(network: Network, depth: int) -> list[Neuron]:
    depth %= len(network.layers)
    return [Neuron(network, depth, index) for index in range(len(network.layers[depth].weights))]


def printed_deltas(step: Step) -> Sequence[Array]:
    """Each layer's. The engine's δ is −∂L/∂z, and that of the gradient form is ∂L/∂z."""
    return [-each for each in step.deltas] if current_notation().gradient else step.deltas


def input_symbols(network: Network) -> list[Symbol]:
    return [_given(network, source) for source in range(network.inputs)]


def _given(network: Network, source: int) -> Symbol:
    """A raw input or, in a training step, a feature."""
    if network.sees_features:
        return PHI.sub(source + 1)
    return X if network.inputs == 1 and network.single else X.sub(source + 1)


def bias_input(network: Network) -> list[Expression]:
    return [] if network.bias_input == 1 else [Value(network.bias_input, X.sub(0))]
