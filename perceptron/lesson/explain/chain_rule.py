"""The derivative of one example's loss by one weight or bias, factor by factor.

The factors come from the network's formulas, and each product must come to the engine's number.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.gradient import deltas_of, gradient_from
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import Pass
from perceptron.engine.update import penalty_gradient
from perceptron.lesson.explain.expressions import (
    Expression,
    Negative,
    Power,
    Product,
    Quotient,
    Value,
    derivative,
    evaluate,
    negated,
    parse_formula,
    plus,
    shortened,
    times,
)
from perceptron.lesson.explain.forward_pass import MOST_TERMS, are_exact_outputs
from perceptron.lesson.explain.loss import with_numbers
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import LOSS, OBJECTIVE, Symbol
from perceptron.lesson.explain.tokens import laid_out
from perceptron.lesson.explain.update import margin_line, output_and_slope
from perceptron.lesson.explain.weight_lines import bias_input, penalty_gradients
from perceptron.lesson.explain.worked_lines import WorkedLine, work

_MOST_ON_THE_WAY = 6  # neurons between a parameter and the loss, for each to be worked
_FLATTEST = 0.001  # a slope that can be divided by, from its printed digits


def parameter(neuron: Neuron, source: int | None) -> Symbol:
    return neuron.bias if source is None else neuron.weight(source)


def on_the_way(neuron: Neuron) -> list[Neuron]:
    """Those through which its output reaches the loss."""
    depths = range(neuron.depth + 1, len(neuron.network.layers))
    return [each for depth in depths for each in neurons(neuron.network, depth)]


def is_worked_in_full(neuron: Neuron) -> bool:
    return len(on_the_way(neuron)) <= _MOST_ON_THE_WAY


class Chain:
    """Of the weight on input `source`, or else of the bias. The target is as the loss reads it."""

    def __init__(
        self,
        neuron: Neuron,
        source: int | None,
        hyper: Hyperparameters,
        passes: Sequence[Pass],
        target: Array,
    ) -> None:
        self.neuron, self.source, self.hyper, self.loss = neuron, source, hyper, hyper.rule
        rows = [done.as_rows() for done in passes]
        deltas = deltas_of(neuron.network, rows, target[np.newaxis], self.loss)
        inputs, unpenalised = [done.x for done in rows], replace(hyper, l1=0, l2=0)
        self.gradient = gradient_from(neuron.network, inputs, deltas, unpenalised)
        self.passes, self.target, self.deltas = passes, target, [each[0] for each in deltas]
        self._in_full = is_worked_in_full(neuron)
        self._is_exact = are_exact_outputs(neuron.network, passes)
        self._lines: dict[Expression, WorkedLine] = {}

    def worked(self, spread: Value | None) -> tuple[WorkedLine, list[WorkedLine]]:
        """The chain in symbols, and then its lines, each after those that it needs."""
        neuron, source, k = self.neuron, self.source, self.neuron.index
        symbol, factors = parameter(neuron, source), self._factors(neuron)
        engine = self.gradient.layers[neuron.depth]
        if source is None:
            assert engine.bias is not None
            seen, result = [*bias_input(neuron.network), Value(1)][0], engine.bias[k]
        else:
            seen = Value(self.passes[neuron.depth].x[source], neuron.input(source))
            result = engine.weights[k, source]
        product = times(*factors, self._line(derivative(neuron.sum, symbol), seen))
        total = self._line(name := derivative(LOSS, symbol), product, result)
        if source is not None and (self.hyper.l1 or self.hyper.l2):
            weight = Value(neuron.layer.weights[k, source], symbol)
            self._penalised(total, weight, spread)
        return WorkedLine(name, (["=", *laid_out(product)],)), list(self._lines.values())

    def _penalised(self, slope: Value, weight: Value, spread: Value | None) -> None:
        """The penalty is on the weight that training sees, which is this one times any `spread`."""
        assert weight.symbol
        terms, size = penalty_gradients(self.hyper, weight), spread.number if spread else 1
        if spread:  # ½λ(qw)² gives λwq², and λ|qw| gives λ sign(w) q
            is_squared = [isinstance(each, Product) and weight in each.factors for each in terms]
            scales = [Power(spread, Value(2)) if each else spread for each in is_squared]
            terms = list(map(times, terms, scales))
        penalty = penalty_gradient(size * weight.number, self.hyper.l1, self.hyper.l2)
        result = slope.number + size * penalty
        self._line(derivative(OBJECTIVE, weight.symbol), plus(slope, *terms), result)

    def _factors(self, neuron: Neuron) -> list[Expression]:
        """Of ∂L/∂z. Along a single path they run all the way to the loss."""
        done = self.passes[neuron.depth]
        output, slope = output_and_slope(neuron, done, self.loss)
        if neuron.is_output:
            return self._of_the_loss(neuron, output, slope)
        above = neurons(neuron.network, neuron.depth + 1)
        if above[1:] or not self._in_full:
            factors: list[Expression] = [self._of_every_path(neuron, above)]
        else:
            factors = [*self._factors(above[0]), self._link(neuron, above[0])]
        return [*factors, self._line(derivative(neuron.output, neuron.sum), slope)]

    def _of_every_path(self, neuron: Neuron, above: list[Neuron]) -> Value:
        terms = []
        for each in above:
            name, known = derivative(LOSS, each.sum), -self.deltas[each.depth][each.index]
            if self._in_full and name not in self._lines:
                self._line(name, times(*self._factors(each)), known)
            terms.append(times(Value(known, name), self._link(neuron, each)))
        rest = [Value(evaluate(plus(*terms[MOST_TERMS:])))] if terms[MOST_TERMS:] else []
        formula, total = plus(*shortened(terms)), plus(*terms[:MOST_TERMS], *rest)
        return self._line(derivative(LOSS, neuron.output), formula, in_full=total)

    def _link(self, neuron: Neuron, above: Neuron) -> Value:
        weight = Value(above.layer.weights[above.index, neuron.index], above.weight(neuron.index))
        name = derivative(above.sum, neuron.output)
        return self._line(name, weight) if self._in_full else weight

    def _of_the_loss(
        self, neuron: Neuron, output: Expression, slope: Expression
    ) -> list[Expression]:
        """By the output and then by the sum or, where the loss is of the sums, by the sum alone."""
        loss, has_slope = self.loss, "slope" in self.loss.formula
        names = with_numbers(loss, neuron, self.target, self.passes[-1])
        formula = negated(parse_formula(loss.formula, names | {"y_hat": output, "slope": Value(1)}))
        if loss.against_true_class and self.target[neuron.index] == 1:
            wrong = (each for each in neurons(neuron.network, -1) if each.index != neuron.index)
            formula = Negative(plus(*(self._factors(each)[0] for each in wrong)))
        elif loss.where:
            tested = margin_line(loss, names)
            self._lines[tested.name] = tested
            formula = formula if self.deltas[-1][neuron.index] else Value(0)
        is_of_sums = neuron.network.decides or loss.normalises
        if is_of_sums or not (has_slope or evaluate(slope) >= _FLATTEST):
            return [self._line(derivative(LOSS, neuron.sum), formula)]
        formula = formula if has_slope else Quotient(formula, slope, stacked=True)
        return [
            self._line(derivative(LOSS, neuron.output), formula),
            self._line(derivative(neuron.output, neuron.sum), slope),
        ]

    def _line(
        self,
        name: Expression,
        formula: Expression,
        result: Number | None = None,
        in_full: Expression | None = None,
    ) -> Value:
        if result is None:
            result = evaluate(in_full or formula)
            result = result if self.neuron.network.exact else float(result)
        if name not in self._lines:
            exact = self._is_exact or isinstance(formula, Value)
            self._lines[name] = work(name, formula, result, in_full=in_full, exact=exact)
        return Value(result, name)
