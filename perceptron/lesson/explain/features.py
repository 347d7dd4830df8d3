"""What a first layer's weights multiply, where that is not the inputs: features, or a kernel.

The kernel perceptron has z = Σ αᵢyᵢK(x⁽ⁱ⁾, x) + b.
"""

from dataclasses import replace

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.feature_map import FUNCTIONS, Formulas
from perceptron.engine.kernel import Kernel, kernel_of
from perceptron.engine.model import Network
from perceptron.language import tr
from perceptron.lesson.explain import algebra
from perceptron.lesson.explain.algebra import Call, Expression, Value, plus, times, written
from perceptron.lesson.explain.neurons import Neuron, input_symbols
from perceptron.lesson.explain.notation import COUNT, PHI, K, Symbol, X
from perceptron.lesson.explain.worked_lines import WorkedLine, defined, work

MOST_ROWS = 8
_MOST_INPUTS = 12  # or features


def feature_formulas(network: Network, x: Array | None = None) -> list[Expression]:
    """In the inputs' symbols. Given x, they hold its numbers too."""
    if kernel := kernel_of(network):
        return [K.sub(row + 1) for row in range(len(kernel.rows))]
    if not isinstance(network.feature_map, Formulas):
        return []
    inputs = enumerate(input_symbols(network))
    names = {str(i): symbol if x is None else Value(x[i], symbol) for i, symbol in inputs}
    return [algebra.from_syntax(tree, names, _call) for tree in network.feature_map.trees]


def _call(name: str, parts: tuple[Expression, ...]) -> Expression:
    @np.errstate(all="ignore")
    def in_floats(number: Number) -> float:
        return float(np.nan_to_num(FUNCTIONS[name](float(number))))

    return Call(algebra.function_name(name), parts, abs if name == "abs" else in_floats)


def feature_definitions(network: Network) -> list[WorkedLine]:
    if kernel := kernel_of(network):
        return [kernel_definition(kernel)]
    formulas = feature_formulas(network)[:_MOST_INPUTS]
    return [defined(PHI.sub(n), formula) for n, formula in enumerate(formulas, 1)]


def feature_lines(network: Network, x: Array, values: Array) -> list[WorkedLine]:
    """For a kernel: any scaling of x, then its value for each of the first support vectors."""
    if not (kernel := kernel_of(network)):
        formulas = feature_formulas(network, x)[:_MOST_INPUTS]
        return [work(PHI.sub(i + 1), formula, values[i]) for i, formula in enumerate(formulas)]
    lines, seen = [], kernel.seen(x)
    if scaling := kernel.scaling:
        for j, symbol in enumerate(input_symbols(network)[:_MOST_INPUTS]):
            moved = Value(x[j], symbol) - Value(scaling.shift[j])
            scaled = algebra.divided(moved, Value(scaling.spread[j]))
            lines.append(work(symbol, scaled, seen[j], relation="←"))
    for row in counted_rows(network)[:MOST_ROWS]:
        in_full = _of(kernel, _comparison(kernel, kernel.rows[row], seen))
        name, formula = K.sub(row + 1), _formula(kernel, row + 1)
        rational = kernel.kind != "rbf" or (kernel.rows[row] == seen).all()
        lines.append(work(name, formula, values[row], in_full=in_full, rational=rational))
    return lines


def count_of(neuron: Neuron, row: int | str) -> Symbol:
    """αᵢ, for a row counted from 1."""
    return COUNT.sub(*neuron.sum.indices, row)


def counts(network: Network) -> Array:
    """For each output neuron and training row. Its weight is αᵢyᵢ, and yᵢ is ±1."""
    return np.asarray(abs(network.top.weights))


def counted_rows(network: Network) -> list[int]:
    """The support vectors: rows that were ever a mistake, and so have a term in the sum."""
    return list(np.flatnonzero(counts(network).any(axis=0)).tolist())


def count_note() -> str:
    count, row = COUNT.sub("i"), Symbol("i")
    return tr("{count} grows with each mistake on training example {row}.", count=count, row=row)


def kernel_term(kernel: Kernel, neuron: Neuron, row: int, kernel_value: Number) -> Expression:
    count = Value(abs(neuron.layer.weights[neuron.index, row]), count_of(neuron, row + 1))
    y = Value(int(kernel.signs[row, neuron.index]))
    return times(count, y, Value(kernel_value, K.sub(row + 1)))


def kernel_definition(kernel: Kernel) -> WorkedLine:
    return defined(K.sub("i"), Call(str(K), (replace(X, row="i"), X)), _formula(kernel, "i"))


def _formula(kernel: Kernel, row: int | str) -> Expression:
    own = replace(X, row=row)
    if kernel.kind == "rbf":
        return _of(kernel, [written("‖", own - X, "‖") ** Value(2)])
    return _of(kernel, [written(own, "·", X)])


def _comparison(kernel: Kernel, own: Array, x: Array) -> list[Expression]:
    """The terms of the squared distance or the dot product. Of very many, their total."""
    is_rbf = kernel.kind == "rbf"
    if len(x) > _MOST_INPUTS:
        return [Value(((own - x) ** 2 if is_rbf else own * x).sum())]
    pairs = [(Value(a), Value(b)) for a, b in zip(own, x, strict=True)]
    return [(a - b) ** Value(2) if is_rbf else times(a, b) for a, b in pairs]


def _of(kernel: Kernel, terms: list[Expression]) -> Expression:
    if kernel.kind == "rbf":
        factors = [] if kernel.gamma == 1 else [Value(kernel.gamma)]
        return Call("e^", (-times(*factors, plus(*terms)),))
    base = plus(*terms, *[Value(kernel.offset)] * bool(kernel.offset))
    bracketed = written("(", base, ")") if base.is_a("row") else base
    return base if kernel.degree == 1 else bracketed ** Value(kernel.degree)
