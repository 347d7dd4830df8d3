"""How a weight changes, given δ: with any penalty, momentum or decay, and in any batch.

One tree serves the rule in symbols and each line with its numbers in.
"""

from collections.abc import Sequence
from math import sqrt

from perceptron.engine.arrays import Number
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import Network
from perceptron.engine.trace import Step
from perceptron.explain.expressions import (
    Call,
    Expression,
    Negative,
    Quotient,
    Value,
    function_name,
    plus,
    times,
    written,
)
from perceptron.explain.kernel import count_of, counts
from perceptron.explain.neurons import Neuron
from perceptron.explain.notation import ALPHA, COUNT, LAMBDA, MU, THETA, B, M, Symbol, V, W, X
from perceptron.explain.tokens import Tokens, laid_out
from perceptron.explain.worked_lines import WorkedLine, work

MOST_WEIGHTS = 4
_T = Symbol("t")


def rate_symbol(hyper: Hyperparameters) -> Symbol:
    """α, or η where a kernel has taken α for the rows' counts."""
    return Symbol("η") if hyper.dual and str(ALPHA) == str(COUNT) else ALPHA


def penalty_sizes(hyper: Hyperparameters) -> tuple[Value, Value]:
    """λ for `l2` and for `l1`, numbered only if there are both."""
    l2, l1 = (LAMBDA.sub(2), LAMBDA.sub(1)) if hyper.l1 and hyper.l2 else (LAMBDA, LAMBDA)
    return Value(hyper.l2, l2), Value(hyper.l1, l1)


def update_formulas(
    hyper: Hyperparameters, network: Network, delta: Expression, x: Symbol
) -> list[Tokens]:
    """The update in symbols: of a weight, then of whatever else changes in a way of its own."""
    rate, velocity = _rate(hyper, hyper.rate), _velocity(network)
    change = times(rate, plus(times(delta, x), *_penalty_terms(hyper, Value(0, W))))
    moves: list[tuple[Symbol, Expression]] = [(W, plus(W, change))]
    if hyper.momentum:
        moves = [(velocity, plus(times(MU, velocity), change)), (W, plus(W, velocity))]
    elif hyper.dual:
        moves = [(own := COUNT.sub("i"), plus(own, times(rate, written("|", delta, "|"))))]
        if hyper.learn_bias and network.top.bias is not None:
            moves.append((B, plus(B, times(rate, delta, *_constant(network)))))
    if network.learns_threshold and not hyper.momentum:
        moves.append((THETA, plus(THETA, Negative(times(rate, delta)))))
    formulas: list[Tokens] = [[name, "←", *laid_out(formula)] for name, formula in moves]
    return formulas + (
        [[*laid_out(rate), "=", *laid_out(_decayed(hyper, 1))]] if hyper.decay else []
    )


def rate_line(step: Step, hyper: Hyperparameters) -> WorkedLine:
    return work(rate_symbol(hyper).sub("t"), _decayed(hyper, step.t), step.rate)


def weight_lines(neuron: Neuron, batch: Sequence[Step], hyper: Hyperparameters) -> list[WorkedLine]:
    """`batch` holds the rows that are averaged. The last of them made the update."""
    step, depth, k = batch[-1], neuron.depth, neuron.index
    deltas = [Value(row.deltas[depth][k], neuron.delta) for row in batch]
    rate, states = _rate(hyper, step.rate), [step.before, step.after, *(step.velocities or ())]

    def lines(
        name: Symbol, is_weight: bool, values: list[Number], terms: list[Expression]
    ) -> list[WorkedLine]:
        """`terms` has δx for each row. `values` has the old and new, then the velocity's."""
        old, new, *velocities = values
        weight = Value(old, name)
        penalties = _penalty_terms(hyper, weight) if is_weight else []
        changes = [_change(rate, total, len(batch), penalties) for total in _totals(terms)]
        changes = [Negative(each) if name == THETA else each for each in changes]
        if not velocities:
            formula, in_full = (plus(weight, each) for each in changes)
            return [work(name, formula, new, relation="←", in_full=in_full)]
        velocity = _velocity(neuron.network).sub(*name.indices, *[0] * (not is_weight))
        carried = times(Value(hyper.momentum, MU), Value(velocities[0], velocity))
        formula, in_full = (plus(carried, each) for each in changes)
        return [
            work(velocity, formula, velocities[1], relation="←", in_full=in_full),
            work(name, plus(weight, Value(velocities[1], velocity)), new, relation="←"),
        ]

    found = [_count_line(neuron, step, rate)] if hyper.dual else []
    for i in range(0 if hyper.dual else min(neuron.layer.weights.shape[1], MOST_WEIGHTS)):
        inputs = [Value(row.passes[depth].x[i], neuron.input(i)) for row in batch]
        values = [each.layers[depth].weights[k, i] for each in states]
        found += lines(neuron.weight(i), True, values, list(map(times, deltas, inputs)))
    if neuron.is_output and neuron.network.learns_threshold:
        return found + lines(THETA, False, [each.threshold for each in states], list(deltas))
    biases = [bias[k] for each in states if (bias := each.layers[depth].bias) is not None]
    if biases and biases[0] != biases[1]:
        found += lines(
            neuron.bias, False, biases, [times(d, *_constant(step.before)) for d in deltas]
        )
    return found


def _count_line(neuron: Neuron, step: Step, rate: Expression) -> WorkedLine:
    old, new = (counts(each)[neuron.index, step.row] for each in (step.before, step.after))
    name, size = count_of(neuron, step.row + 1), abs(step.deltas[-1][neuron.index])
    gain = times(rate, Value(size, written("|", neuron.delta, "|")))
    return work(name, plus(Value(old, name), gain), new, relation="←")


def _totals(terms: list[Expression]) -> list[Expression]:
    """A batch's sum: for the formula, and in full."""
    return terms * 2 if len(terms) == 1 else [Call("∑", (terms[0],)), plus(*terms)]


def _change(
    rate: Expression, total: Expression, rows: int, penalties: list[Expression]
) -> Expression:
    n = Value(rows, Symbol("n"))
    if penalties:
        return times(rate, plus(total if rows == 1 else Quotient(total, n), *penalties))
    return times(rate, total) if rows == 1 else Quotient(times(rate, total), n)


def _penalty_terms(hyper: Hyperparameters, weight: Value) -> list[Expression]:
    """Minus the gradient of each penalty: −λw for `l2`, and −λ sign w for `l1`."""
    l2, l1 = penalty_sizes(hyper)
    sign = Call(function_name("sign"), (weight,))
    terms = [(l2, weight), (l1, Value(int(weight.number > 0) - int(weight.number < 0), sign))]
    return [Negative(times(size, of)) for size, of in terms if size.number]


def _rate(hyper: Hyperparameters, value: Number) -> Value:
    return Value(value, rate_symbol(hyper).sub("t") if hyper.decay else rate_symbol(hyper))


def _decayed(hyper: Hyperparameters, t: int) -> Expression:
    divisor = Value(t, _T) if hyper.decay == "1/t" else Call("√", (Value(t, _T),), sqrt)
    return Quotient(Value(hyper.rate, rate_symbol(hyper)), divisor)


def _velocity(network: Network) -> Symbol:
    """v, or m where hidden layers have taken v for the output's weights."""
    return M if network.hidden else V


def _constant(network: Network) -> list[Expression]:
    return [] if network.bias_input == 1 else [Value(network.bias_input, X.sub(0))]
