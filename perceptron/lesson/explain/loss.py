"""What descent makes small: the loss of a row, its mean, and any penalty on the weights."""

from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.gradient import loss_has_threshold
from perceptron.engine.hyperparameters import Hyperparameters, sum_of_powers
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.score import row_losses
from perceptron.experiment.results import Results
from perceptron.language import sentences, tr
from perceptron.lesson.explain.expressions import (
    Call,
    Expression,
    Power,
    Quotient,
    Value,
    minus,
    parse_formula,
    plus,
    times,
    written,
)
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import LOSS, OBJECTIVE, Y_HAT, Symbol, W, Y, Z
from perceptron.lesson.explain.tokens import laid_out
from perceptron.lesson.explain.typesetting import maths
from perceptron.lesson.explain.weight_lines import penalty_sizes
from perceptron.lesson.explain.worked_lines import WorkedLine, work

_MOST_OUTPUTS = 4
_SATURATED = 1e-6  # nearer to 0 or 1 than this, an output has too few digits for its logarithm


def in_symbols(rule: Rule, network: Network, *index: str) -> dict[str, Expression]:
    """What the names in a rule's formulas stand for."""
    z = _net(rule, neurons(network, -1)[0], Z.sub(*index), Z.sub(Y.name))
    return {"y": Y.sub(*index), "y_hat": z if network.decides else Y_HAT.sub(*index), "z": z}


def with_numbers(rule: Rule, neuron: Neuron, y: Array, top: Pass) -> dict[str, Expression]:
    """The same for one output neuron on one row. y is as the rule reads it."""
    k, true = neuron.index, Neuron(neuron.network, neuron.depth, int(y.argmax()))
    z = _net(rule, neuron, Value(top.z[k], neuron.sum), Value(top.z[true.index], true.sum))
    y_hat = z if neuron.network.decides else Value(top.output[k], neuron.output)
    return {"y": Value(y[k], neuron.target), "y_hat": y_hat, "z": z}


def _net(rule: Rule, neuron: Neuron, z: Expression, true_z: Expression) -> Expression:
    if rule.against_true_class:
        return minus(z, true_z)
    return neuron.net(z) if loss_has_threshold(neuron.network, rule) else z


def loss_formula(rule: Rule, network: Network) -> Expression:
    """Of one row, in symbols. `loss_scope` says what its ∑ runs over."""
    index = ("k",) * (network.outputs > 1)
    term = parse_formula(rule.loss_formula, in_symbols(rule, network, *index))
    return Call("∑", (term,)) if index else term


def loss_scope(rule: Rule) -> str | None:
    if not rule.against_true_class:
        return None
    return tr(
        "The sum is over the wrong classes {index}, and {sum} is the true class's.",
        index=Symbol("k"),
        sum=maths(Z.sub(Y.name)),
    )


def loss_terms(rule: Rule, network: Network, y: Array, top: Pass) -> list[Expression]:
    """Of one row, with its numbers in: a term for each output neuron that has one."""
    return [
        parse_formula(rule.loss_formula, with_numbers(rule, neuron, y, top))
        for neuron in neurons(network, -1)
        if not (rule.against_true_class and y[neuron.index] == 1)
    ]


def loss_line(rule: Rule, network: Network, y: Array, top: Pass) -> list[WorkedLine]:
    """Of one row. There is none for many outputs, or one that has rounded to 0 or 1."""
    is_saturated = not network.activation.rational and any(
        min(abs(each), 1 - abs(each)) < _SATURATED for each in top.output
    )
    if network.outputs > _MOST_OUTPUTS or is_saturated:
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
    lines = [WorkedLine(LOSS, (["=", *laid_out(loss_formula(hyper.rule, network))],))]
    learnt = results.scaling.scaled(network) if results.scaling else network
    return [*lines, work(OBJECTIVE, objective(hyper, learnt, score.loss), score.objective)]


def objective(hyper: Hyperparameters, network: Network, mean_loss: Number) -> Expression:
    """The mean loss plus any penalties on this network's weights."""
    mean = Value(mean_loss, Quotient(written("∑", LOSS), Symbol("n"), stacked=True))
    (l2, l1), terms = penalty_sizes(hyper), []
    if hyper.l2:
        squares = Value(sum_of_powers(network, 2), written("∑", Power(W, Value(2))))
        terms.append(times(Value(Fraction(1, 2)), l2, squares))
    if hyper.l1:
        terms.append(times(l1, Value(sum_of_powers(network, 1), written("∑", "|", W, "|"))))
    return plus(mean, *terms)
