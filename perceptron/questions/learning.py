"""What the questions about training share: the rule in words, and the weights that it leaves."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from perceptron.engine.arrays import Array
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.engine.score import is_adaline
from perceptron.engine.trace import Step
from perceptron.explain.neurons import neurons
from perceptron.explain.notation import DELTA, MU, THETA, Symbol, Y, Z
from perceptron.explain.numbers import equals, vector
from perceptron.explain.tables import Column, Row, table
from perceptron.explain.typesetting import spelt
from perceptron.explain.update import margin_rule, rule_formulas, target_text
from perceptron.explain.weight_lines import penalty_sizes, rate_symbol
from perceptron.language import listed, sentences, tr
from perceptron.questions.given import Given
from perceptron.questions.small_model import SmallModel
from perceptron.questions.statements import formulas, rows_table, tie_rule


def untrainable(small: SmallModel) -> str | None:
    if small.kernel:
        return "A `kernel` has counts in place of weights. Ask for `forward` or `mistakes`."
    if any(ACTIVATIONS[layer.activation].decides for layer in small.original.hidden):
        return "No gradient passes its hidden units, so no rule can train it."
    return None


def steps_of(given: Given) -> list[Step]:
    """Every step, or none if training blew up."""
    steps = list(given.training.steps)
    return steps if len(steps) == len(given.X) * given.options.epochs else []


def is_clear(given: Given) -> bool:
    """Whether it trains to the end, and no step rests on rounding or on a ReLU's corner."""
    steps, margin = steps_of(given), given.training.learning_rule.margin or 0
    has_corner = any(layer.activation == "relu" for layer in given.network.layers)
    if given.network.exact and not (has_corner or given.options.decay != "none"):
        return bool(steps)
    nets = (abs(z - step.before.threshold) for step in steps for z in step.passes[-1].z)
    return bool(steps) and all(min(net, abs(net - margin)) > 0.01 for net in nets)


def how_it_trains(small: SmallModel, given: Given) -> str:
    """The rule, and where a question's training is simpler than the lesson's."""
    results = small.results
    has_batches = results.training and results.training.hyper.batch > 1
    return sentences(
        the_rule(given.training.hyper, given.network),
        tr("Use no batches here: update after every row.") if has_batches else None,
        unscaled(small),
    )


def unscaled(small: SmallModel) -> str | None:
    return tr("Take the numbers as they are, with no scaling.") if small.results.scaling else None


def the_rule(hyper: Hyperparameters, network: Network) -> str:
    rule, written = hyper.rule, rule_formulas(hyper, network)
    values = [
        equals(rate_symbol(hyper), hyper.rate),
        *penalties(hyper),
        *[equals(MU, hyper.momentum)] * bool(hyper.momentum),
    ]
    said = [
        tr(
            "The rule is {formulas}, with {values}.",
            formulas=formulas(written),
            values=listed(values),
        )
    ]
    if rule.margin:
        said.append(margin_rule(rule, network))
    elif rule.descends and any(DELTA in each for each in written):
        said.append(
            tr(
                "The loss is {loss}, and {delta} is minus its derivative by the neuron's sum.",
                loss=tr(rule.loss_title),
                delta=DELTA,
            )
        )
    if is_adaline(network, rule) and network.hidden:
        said.append(tr("In training, the output layer gives its sums and makes no decision."))
    if network.activation.picks_winner and rule.learns_from_mistakes and not rule.one_against_rest:
        said.append(
            tr(
                "{delta} is 1 for the true class, −1 for the one that beat it and 0 for the rest.",
                delta=DELTA,
            )
        )
    else:
        said.append(own_targets(network, rule.signed_targets))
    if rule.learns_from_mistakes and rule.one_against_rest and network.outputs > 1:
        said.append(
            tr("Each neuron learns its own class against the rest, and is judged by itself.")
        )
        said.append(tie_rule(network) if network.activation.picks_winner else "")
    if rule.learns_from_mistakes:
        said.append(
            tr("The counts change only after a mistake.")
            if hyper.dual
            else tr("The weights move only after a mistake.")
        )
        if network.tie == "mistake" and network.band is None:
            said.append(tr("In training, a tie counts as giving the wrong output."))
    if hyper.momentum:
        said.append(tr("Every velocity starts at 0."))
    if hyper.momentum and network.learns_threshold:
        said.append(tr("The threshold moves as a bias whose input is −1."))
    if hyper.batch > 1:
        said.append(
            tr(
                "The rows come in batches of {count}. Each update takes the mean over its batch.",
                count=hyper.batch,
            )
        )
    if hyper.decay and hyper.batch > 1:
        said.append(tr("The batches are counted from {start}.", start="t = 1"))
    elif hyper.decay:
        said.append(tr("The steps are counted from {start}.", start="t = 1"))
    if any(layer.bias is not None for layer in network.layers) and not hyper.learn_bias:
        said.append(tr("No bias changes."))
    elif hyper.l1 or hyper.l2:
        said.append(tr("The penalty is on the weights alone."))
    return sentences(*said)


def penalties(hyper: Hyperparameters) -> list[str]:
    return [equals(spelt(each), each.number) for each in penalty_sizes(hyper) if each.number]


def own_targets(network: Network, is_signed: bool) -> str:
    """Where a target is not simply the output that is wanted."""
    if not network.activation.picks_winner:
        differs = is_signed and network.activation.labels == (0, 1)
        return tr("A target of −1 means that a neuron should not fire.") if differs else ""
    return tr(
        "In a formula, {target} is 1 for the neuron of the row's class and {other} for the rest.",
        target=Y,
        other="−1" if is_signed else "0",
    )


def rows_to_learn(given: Given) -> Markup:
    """Their targets are as the rule reads them."""
    steps = given.training.steps[: len(given.X)]
    return rows_table(
        given.network, given.X, {Y: [target_text(given.network, s.target) for s in steps]}
    )


def learnt(given: Given, network: Network, *, one_by_one: bool) -> Iterator[tuple[Symbol, Array]]:
    """All that training may change, by name. A neuron's weights come `one_by_one` or together."""
    for neuron in neurons(network, -1):
        layer, k = neuron.layer, neuron.index
        if one_by_one:
            yield from ((neuron.weight(i), w) for i, w in enumerate(layer.weights[k, :, None]))
        else:
            yield neuron.weights, layer.weights[k]
        if layer.bias is not None and given.options.learn_bias:
            yield neuron.bias, layer.bias[k, None]
    if network.learns_threshold:
        yield THETA, np.array([network.threshold])


def steps_table(given: Given) -> Markup:
    """The whole training, one step to a row."""
    network, steps = given.network, given.training.steps
    weights = [dict(learnt(given, step.after, one_by_one=False)) for step in steps]
    heads = [tr("Step"), tr("Row"), Z, Y, DELTA]
    columns = [Column(str(each)) for each in heads]
    columns += [Column(str(name), divided=not n) for n, name in enumerate(weights[0])]
    rows = (
        Row(
            [
                str(step.number),
                str(step.row + 1),
                vector(step.passes[-1].z),
                target_text(network, step.target),
                vector(step.deltas[-1]),
                *map(vector, after.values()),
            ]
        )
        for step, after in zip(steps, weights, strict=True)
    )
    return table(tr("The steps of training"), columns, rows)


def the_target(step: Step) -> str:
    return tr("The target is {target}.", target=f"{Y} = {target_text(step.before, step.target)}")
