"""What descent makes small: the loss of a row, with any penalty, and its derivative by a weight."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.gradient import deltas_of, gradient_from
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.score import row_losses
from perceptron.engine.trace import Hyperparameters, sum_of_powers
from perceptron.engine.update import penalty_gradient
from perceptron.experiment.results import Results
from perceptron.language import sentences, tr
from perceptron.lesson.explain import algebra
from perceptron.lesson.explain.algebra import Expression, Value, derivative, plus, times, written
from perceptron.lesson.explain.deltas import in_symbols, margin_line, slope, with_numbers
from perceptron.lesson.explain.forward_pass import MOST_TERMS, are_exact_outputs
from perceptron.lesson.explain.neurons import Neuron, bias_input, neurons
from perceptron.lesson.explain.notation import LOSS, OBJECTIVE, Symbol, W, Y, Z
from perceptron.lesson.explain.typesetting import maths
from perceptron.lesson.explain.updates import penalty_gradients, penalty_sizes
from perceptron.lesson.explain.worked_lines import WorkedLine, defined, work

_MOST_OUTPUTS = 4
_SATURATED = 1e-6  # nearer to 0 or 1 than this, an output has too few digits for its logarithm
_MOST_ON_THE_WAY = 6  # neurons between a parameter and the loss, for each to be worked
_FLATTEST = 0.001  # a slope that can be divided by, from its printed digits


def loss_formula(rule: Rule, network: Network) -> Expression:
    """Of one row, in symbols. `loss_scope` says what its ∑ runs over."""
    index = ("k",) * (network.outputs > 1)
    term = algebra.parse_formula(rule.loss_formula, in_symbols(rule, network, *index))
    return algebra.Call("∑", (term,)) if index else term


def loss_scope(rule: Rule) -> str | None:
    names = {"index": Symbol("k"), "sum": maths(Z.sub(Y.name))}
    said = tr("The sum is over the wrong classes {index}, and {sum} is the true class's.", **names)
    return said if rule.against_true_class else None


def loss_terms(rule: Rule, network: Network, y: Array, top: Pass) -> list[Expression]:
    """Of one row, with its numbers in: a term for each output neuron that has one."""
    layer = (n for n in neurons(network, -1) if not (rule.against_true_class and y[n.index] == 1))
    return [algebra.parse_formula(rule.loss_formula, with_numbers(rule, n, y, top)) for n in layer]


def loss_line(rule: Rule, network: Network, y: Array, top: Pass) -> list[WorkedLine]:
    """Of one row. There is none for many outputs, or one that has rounded to 0 or 1."""
    room = min(min(abs(each), 1 - abs(each)) for each in top.output)
    if network.outputs > _MOST_OUTPUTS or (room < _SATURATED and not network.activation.rational):
        return []
    [loss] = row_losses(network, rule, y[np.newaxis], top.as_rows())
    return [work(LOSS, plus(*loss_terms(rule, network, y, top)), loss, exact=network.exact)]


def loss_note(results: Results) -> str:
    assert results.training
    hyper, symbols = results.training.hyper, {"loss": LOSS, "objective": OBJECTIVE}
    signed = tr("Its target {target} is read as −1 or 1.", target=Y)
    scaled = tr("Those are the weights on the scaled inputs.")
    return sentences(
        tr("An example's loss {loss} is {name}.", name=tr(hyper.rule.loss_title), **symbols),
        signed if hyper.rule.signed_targets else None,
        loss_scope(hyper.rule),
        tr("Training lowers the objective {objective}.", **symbols),
        scaled if results.scaling and (hyper.l1 or hyper.l2) else None,
    )


def loss_lines(results: Results) -> list[WorkedLine]:
    assert results.training and results.rows
    hyper, network, score = results.training.hyper, results.network, results.rows.score
    assert score.loss is not None and score.objective is not None
    learnt = results.scaling.scaled(network) if results.scaling else network
    total = work(OBJECTIVE, objective(hyper, learnt, score.loss), score.objective)
    return [defined(LOSS, loss_formula(hyper.rule, network)), total]


def objective(hyper: Hyperparameters, network: Network, mean_loss: Number) -> Expression:
    """The mean loss plus any penalties on this network's weights."""
    mean = Value(mean_loss, algebra.divided(written("∑", LOSS), Symbol("n"), stacked=True))
    (l2, l1), terms = penalty_sizes(hyper), []
    if hyper.l2:
        squares = Value(sum_of_powers(network, 2), written("∑", W ** Value(2)))
        terms.append(times(Value(Fraction(1, 2)), l2, squares))
    if hyper.l1:
        terms.append(times(l1, Value(sum_of_powers(network, 1), written("∑", "|", W, "|"))))
    return plus(mean, *terms)


def parameter(neuron: Neuron, source: int | None) -> Symbol:
    return neuron.bias if source is None else neuron.weight(source)


def on_the_way(neuron: Neuron) -> list[Neuron]:
    """Those through which its output reaches the loss."""
    depths = range(neuron.depth + 1, len(neuron.network.layers))
    return [each for depth in depths for each in neurons(neuron.network, depth)]


def is_worked_in_full(neuron: Neuron) -> bool:
    return len(on_the_way(neuron)) <= _MOST_ON_THE_WAY


class Chain:
    """The loss's derivative by the weight on input `source`, or else by the bias, factor by factor.

    Each product must come to the engine's number. The target is as the loss reads it.
    """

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
        total = self._line(name := derivative(LOSS, symbol), product, result=result)
        if source is not None and (self.hyper.l1 or self.hyper.l2):
            self._penalised(total, neuron.weighing(source), spread)
        return defined(name, product), list(self._lines.values())

    def _penalised(self, of_loss: Value, weight: Value, spread: Value | None) -> None:
        """The penalty is on the weight that training sees, which is this one times any `spread`."""
        terms, size = penalty_gradients(self.hyper, weight), spread.number if spread else 1
        if spread:  # ½λ(qw)² gives λwq², and λ|qw| gives λ sign(w) q
            squared = spread ** Value(2)
            terms = [times(it, squared if weight in it.operands("×") else spread) for it in terms]
        penalty = penalty_gradient(size * weight.number, self.hyper.l1, self.hyper.l2)
        result = of_loss.number + size * penalty
        self._line(derivative(OBJECTIVE, weight), plus(of_loss, *terms), result=result)

    def _factors(self, neuron: Neuron) -> list[Expression]:
        """Of ∂L/∂z. Along a single path they run all the way to the loss."""
        if neuron.is_output:
            return self._of_the_loss(neuron)
        above = neurons(neuron.network, neuron.depth + 1)
        if above[1:] or not self._in_full:
            return [self._of_every_path(neuron, above), self._slope(neuron)]
        return [*self._factors(above[0]), self._link(neuron, above[0]), self._slope(neuron)]

    def _slope(self, neuron: Neuron) -> Value:
        name = derivative(neuron.output, neuron.sum)
        return self._line(name, slope(neuron, self.passes[neuron.depth]))

    def _of_every_path(self, neuron: Neuron, above: list[Neuron]) -> Value:
        terms = []
        for each in above:
            name, known = derivative(LOSS, each.sum), -self.deltas[each.depth][each.index]
            if self._in_full and name not in self._lines:
                self._line(name, times(*self._factors(each)), result=known)
            terms.append(times(Value(known, name), self._link(neuron, each)))
        rest = [Value(plus(*terms[MOST_TERMS:]).value())] if terms[MOST_TERMS:] else []
        formula, total = plus(*algebra.shortened(terms)), plus(*terms[:MOST_TERMS], *rest)
        return self._line(derivative(LOSS, neuron.output), formula, total)

    def _link(self, neuron: Neuron, above: Neuron) -> Value:
        name, weight = derivative(above.sum, neuron.output), above.weighing(neuron.index)
        return self._line(name, weight) if self._in_full else weight

    def _of_the_loss(self, neuron: Neuron) -> list[Expression]:
        """By the output and then by the sum or, where the loss is of the sums, by the sum alone."""
        loss, has_slope = self.loss, "slope" in self.loss.formula
        names = with_numbers(loss, neuron, self.target, self.passes[-1])
        formula = algebra.parse_formula(loss.formula, names | {"slope": Value(1)}).negated()
        if loss.against_true_class and self.target[neuron.index] == 1:
            wrong = (each for each in neurons(neuron.network, -1) if each.index != neuron.index)
            formula = -plus(*(self._factors(each)[0] for each in wrong))
        elif loss.where:
            tested = margin_line(loss, names)
            self._lines[tested.name] = tested
            formula = formula if self.deltas[-1][neuron.index] else Value(0)
        is_of_sums = neuron.network.decides or loss.normalises
        if is_of_sums or not (has_slope or names["slope"].value() >= _FLATTEST):
            return [self._line(derivative(LOSS, neuron.sum), formula)]
        formula = formula if has_slope else algebra.divided(formula, names["slope"], stacked=True)
        return [self._line(derivative(LOSS, neuron.output), formula), self._slope(neuron)]

    def _line(self, name: Expression, *formulas: Expression, result: Number | None = None) -> Value:
        """A second formula is the first with no term left out."""
        formula, in_full = formulas[0], formulas[-1]
        if result is None:
            result = in_full.value()
            result = result if self.neuron.network.exact else float(result)
        if name not in self._lines:
            exact = self._is_exact or isinstance(formula, Value)
            self._lines[name] = work(name, formula, result, in_full=in_full, exact=exact)
        return Value(result, name)
