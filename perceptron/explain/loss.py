"""What descent makes small: the loss of a row, its mean, and any penalty on the weights."""

from fractions import Fraction

from perceptron.engine.arrays import Number
from perceptron.engine.hyperparameters import Hyperparameters, sum_of_powers
from perceptron.engine.model import Network
from perceptron.engine.score import loss_has_threshold
from perceptron.experiment.results import Results
from perceptron.explain.expressions import (
    Call,
    Expression,
    Power,
    Quotient,
    Value,
    parse_formula,
    plus,
    times,
    written,
)
from perceptron.explain.neurons import neurons
from perceptron.explain.notation import Y_HAT, Symbol, W, Y, Z
from perceptron.explain.tokens import laid_out
from perceptron.explain.weight_lines import penalty_sizes
from perceptron.explain.worked_lines import WorkedLine, work
from perceptron.language import sentences, tr

LOSS, OBJECTIVE = Symbol("L"), Symbol("J")


def loss_note(results: Results) -> str:
    assert results.training
    hyper, symbols = results.training.hyper, {"loss": LOSS, "objective": OBJECTIVE}
    if hyper.l1 or hyper.l2:
        aim = tr(
            "Training lowers {objective}: the mean of {loss}, and a penalty on the weights.",
            **symbols,
        )
    else:
        aim = tr(
            "Training lowers {objective}, the mean of {loss} over the training rows.", **symbols
        )
    return sentences(
        tr("A row's loss {loss} is {name}.", name=tr(hyper.rule.loss_title), **symbols),
        tr("Its target {target} is read as −1 or 1.", target=Y)
        if hyper.rule.signed_targets
        else None,
        aim,
        tr("Those are the weights on the scaled inputs.")
        if results.scaling and (hyper.l1 or hyper.l2)
        else None,
    )


def loss_lines(results: Results) -> list[WorkedLine]:
    assert results.training and results.rows
    hyper, network, score = results.training.hyper, results.network, results.rows.score
    assert hyper.rule.loss_formula and score.loss is not None and score.objective is not None
    index = ("k",) * (network.outputs > 1)
    z: Expression = Z.sub(*index)
    if loss_has_threshold(network, hyper.rule):
        z = neurons(network, -1)[0].net(z)
    names = {"y": Y.sub(*index), "y_hat": z if network.decides else Y_HAT.sub(*index), "z": z}
    loss = parse_formula(hyper.rule.loss_formula, names)
    lines = [WorkedLine(LOSS, (["=", *laid_out(Call("∑", (loss,)) if index else loss)],))]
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
