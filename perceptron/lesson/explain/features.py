"""A model's features as formulas, as worked lines and as labels."""

from collections.abc import Sequence
from fractions import Fraction

from perceptron.engine.arrays import Array, Number
from perceptron.engine.feature_map import FUNCTIONS, Formulas
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.lesson.explain.expressions import (
    Call,
    Expression,
    Value,
    from_syntax,
    function_name,
)
from perceptron.lesson.explain.kernel import kernel_definition, kernel_lines
from perceptron.lesson.explain.neurons import input_symbols
from perceptron.lesson.explain.notation import PHI, K
from perceptron.lesson.explain.tokens import laid_out
from perceptron.lesson.explain.worked_lines import WorkedLine, work

MOST_FEATURES = 12


def feature_formulas(network: Network, x: Array | None = None) -> list[Expression]:
    """In the inputs' symbols. Given x, they hold its numbers too."""
    if kernel := kernel_of(network):
        return [K.sub(row + 1) for row in range(len(kernel.rows))]
    if not isinstance(network.feature_map, Formulas):
        return []
    inputs: Sequence[Expression] = input_symbols(network)
    if x is not None:
        inputs = [Value(number, symbol) for number, symbol in zip(x, inputs, strict=True)]
    names = {str(index): each for index, each in enumerate(inputs)}
    return [from_syntax(tree, names, _call) for tree in network.feature_map.trees]


def feature_definitions(network: Network) -> list[WorkedLine]:
    if kernel := kernel_of(network):
        return [kernel_definition(kernel)]
    formulas = feature_formulas(network)[:MOST_FEATURES]
    return [WorkedLine(PHI.sub(n), (["=", *laid_out(f)],)) for n, f in enumerate(formulas, 1)]


def feature_lines(network: Network, x: Array, features: Array) -> list[WorkedLine]:
    if kernel := kernel_of(network):
        return kernel_lines(kernel, network, x, features)
    pairs = zip(feature_formulas(network, x)[:MOST_FEATURES], features, strict=False)
    return [work(PHI.sub(n), formula, value) for n, (formula, value) in enumerate(pairs, 1)]


def _call(name: str, arguments: tuple[Expression, ...]) -> Expression:
    def on_paper(number: Fraction) -> Number:
        return abs(number) if name == "abs" else float(FUNCTIONS[name](float(number)))

    return Call(function_name(name), arguments, on_paper)
