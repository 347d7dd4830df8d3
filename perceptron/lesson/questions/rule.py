"""A learning rule and its loss, stated as a book does. The formulas are those of `explain`."""

import re
from collections.abc import Iterator

import numpy as np

from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.trace import Hyperparameters, Training
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.language import listed, sentences, tr, tr_plural
from perceptron.lesson.explain import algebra, notation, updates
from perceptron.lesson.explain.algebra import Value, derivative, plus, times
from perceptron.lesson.explain.deltas import contest_rule, delta_formula, is_contest, margin_rule
from perceptron.lesson.explain.loss import loss_formula, loss_scope, loss_terms, objective
from perceptron.lesson.explain.matrices import in_matrices, transpose
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import DELTA, LOSS, PHI, THETA, Y_HAT, B, Symbol, W, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import as_mathml, laid_out, spelt
from perceptron.lesson.explain.updates import of_any_layer, rule_formulas
from perceptron.lesson.explain.worked_lines import in_prose
from perceptron.lesson.questions.given import has_features
from perceptron.lesson.questions.statements import FINE, fires


def the_rule(training: Training, rows: int) -> str:
    """One row's or one batch's update, and all that it depends on."""
    hyper, network = training.hyper, training.network
    rule, formulas = hyper.rule, rule_formulas(hyper, network, W)
    values: list[str] = [as_mathml(updates.decay_formula(hyper))] if hyper.decay else []
    rate = Value(hyper.rate, updates.rate_symbol(hyper))
    values += if_published(lambda: _stated(rate)) or [f"{spelt(rate)} = {tr('(private)')}"]
    values += _stated(*updates.sizes(hyper))
    has_bias = any(layer.bias is not None for layer in network.layers)
    others = [THETA] * network.learns_threshold + [B] * (has_bias and hyper.learn_bias)
    if not hyper.optimizer.remembers:
        formulas += [formula for each in others for formula in rule_formulas(hyper, network, each)]
    said = {"moves": listed(map(in_prose, formulas), 12), "values": listed(values, 12)}
    if rule.learns_from_mistakes:
        said["condition"] = _mistake(rule, network)
        opening = tr("For each example, if {condition}, set {moves}, with {values}.", **said)
    elif hyper.batch > 1:
        opening = tr(
            "For each batch of {count} examples, set {moves}, with {values}. Each example's term "
            "is averaged over the batch.",
            count=hyper.batch,
            **said,
        )
    else:
        opening = tr("For each example, set {moves}, with {values}.", **said)
    has_delta = any(of_any_layer(DELTA, network) in each for each in formulas)
    return sentences(
        the_loss(rule, network) if rule.descends else None,
        opening,
        tr("An epoch's last batch is smaller.") if rows % hyper.batch else None,
        *_state(hyper, network, others),
        tr("No bias changes.") if has_bias and not hyper.learn_bias else None,
        _delta(rule, network) if has_delta else None,
        _tie(rule, network),
        *_each_neuron(rule, network),
        _criterion(hyper, network),
    )


def the_stop(hyper: Hyperparameters) -> str:
    if hyper.picks_mistakes:
        stop = tr_plural(
            "Stop as soon as no example is misclassified, or after {count} epoch.",
            "Stop as soon as no example is misclassified, or after {count} epochs.",
            hyper.epochs,
        )
    elif hyper.stops:
        stop = tr_plural(
            "Stop after an epoch with no update, or after {count} epoch.",
            "Stop after an epoch with no update, or after {count} epochs.",
            hyper.epochs,
        )
    else:
        stop = tr_plural("Stop after {count} epoch.", "Stop after {count} epochs.", hyper.epochs)
    settled = tr(
        "Stop too after an epoch that moves all the weights and biases, as one vector, by less "
        "than {distance}.",
        distance=show(hyper.tolerance, FINE),
    )
    return sentences(stop, settled if hyper.tolerance else None)


def _stated(*values: Value) -> list[str]:
    return [equals(spelt(each), each.number, FINE) for each in values if each.number]


def _state(hyper: Hyperparameters, network: Network, others: list[Symbol]) -> Iterator[str]:
    """What is carried from one update to the next, for the weights and these other parameters."""
    optimizer, symbols = hyper.optimizer, updates.optimizer_symbols(hyper, network)
    if state := listed(symbols[name] for name in optimizer.remembers):
        yield tr("Each weight has its own {state}, starting at 0.", state=state)
        for name in reversed(others):
            x = network.bias_input if name == B else -1
            yield tr(
                "Likewise {move}, as for a weight with {input} and no penalty.",
                move=as_mathml(rule_formulas(hyper, network, name)[-1]),
                input=equals(PHI if has_features(network) else X, x, FINE),
            )
    if in_matrices(network) and not optimizer.takes_step:
        yield tr("Powers, roots and quotients are taken entry by entry.")
    if hyper.decay or re.search(r"\bt\b", " ".join(optimizer.formulas.values())):
        start = equals(Symbol("t"), 1)
        if hyper.batch > 1:
            yield tr("The batches are counted from {start}.", start=start)
        else:
            yield tr("The steps are counted from {start}.", start=start)


def _each_neuron(rule: Rule, network: Network) -> Iterator[str]:
    if not is_contest(rule, network):
        yield own_targets(network, rule)
        if rule.signed_targets and network.top.activation == "step":
            fired = {"high": equals(Y, 1), "yes": equals(Y_HAT, 1)}
            off = {"low": equals(Y, -1), "no": equals(Y_HAT, 0)}
            yield tr("Here {high} stands for {yes}, and {low} for {no}.", **fired, **off)
        if network.outputs > 1 and not (network.hidden or rule.against_true_class):
            yield tr("Each neuron does so with its own sum and target.")
    if network.hidden and in_matrices(network):
        yield _passed_back(network)
    elif network.hidden:
        yield tr(
            "Every neuron moves so, with its own weights, bias and inputs. A hidden unit has "
            "{error} in place of {delta}, found before any weight moves. It is the slope of the "
            "unit's activation, times the sum of each outgoing weight times the {delta} at its "
            "end.",
            error=_as_derivative(notation.EPSILON, notation.A),
            delta=DELTA,
        )
    if any(layer.activation == "relu" for layer in network.layers):
        yield tr("Take the slope of max at its corner to be 0.")


def _as_derivative(delta: Symbol, z: Symbol) -> str:
    sign = "" if notation.current_notation().gradient else "−"
    return f"{delta} = {sign}{spelt(derivative(LOSS, z))}"


def _passed_back(network: Network) -> str:
    weights, delta = (of_any_layer(each, network, "l+1") for each in (W, notation.EPSILON))
    slope = algebra.Call("f′", (of_any_layer(notation.A, network),))
    passed = algebra.matrix_product(transpose(weights), "", delta)
    formula = algebra.matrix_product(passed, "⊙", slope)
    return tr(
        "Before any weight moves, each hidden layer gets {formula}, where f is its activation and "
        "⊙ multiplies entry by entry. The first layer's input is {input}.",
        formula=as_mathml([of_any_layer(notation.EPSILON, network), "=", *laid_out(formula)]),
        input=f"{of_any_layer(notation.H, network, '0')} = {PHI if has_features(network) else X}",
    )


def _criterion(hyper: Hyperparameters, network: Network) -> str | None:
    """What stands for L in the gradient form of a rule with no loss: the perceptron criterion."""
    if hyper.rule.descends or hyper.dual or not notation.current_notation().gradient:
        return None
    delta = delta_formula(hyper.rule, {"y": Y, "y_hat": Y_HAT})
    loss = times(delta, neurons(network, -1)[0].net(Z))
    if is_contest(hyper.rule, network):
        loss = algebra.minus(Z.sub(Y_HAT.name), Z.sub(Y.name))
    return tr(
        "The rule has no loss of its own, but each update goes down the gradient of {formula}.",
        formula=as_mathml([LOSS, "=", *laid_out(loss)]),
    )


def _mistake(rule: Rule, network: Network) -> str:
    """When a rule that learns from mistakes updates."""
    neuron = neurons(network, -1)[0]
    if rule.signed_targets and (network.band is not None or network.tie == "mistake"):
        return f"{spelt(times(Y, neuron.net(Z)))} ≤ {show(network.band or 0, FINE)}"
    if not rule.signed_targets or network.activation.labels == (-1, 1):
        return f"{Y_HAT} ≠ {Y}"
    cases = {"positive": equals(Y, 1), "below": fires(neuron, Z, negated=True)}
    cases |= {"negative": equals(Y, -1), "above": fires(neuron, Z)}
    return tr("{positive} and {below}, or {negative} and {above}", **cases)


def _tie(rule: Rule, network: Network) -> str | None:
    """Where a tie is a mistake, and the condition does not say so."""
    if not rule.learns_from_mistakes or network.tie != "mistake" or network.band is not None:
        return None
    if is_contest(rule, network):
        return tr(
            "In training, if the true class ties for the largest sum, the first other that ties "
            "wins."
        )
    tie = f"{Z} = {THETA if network.has_threshold else 0}"
    said = tr("In training, take {output} to be the wrong label if {tie}.", output=Y_HAT, tie=tie)
    return None if rule.signed_targets else said


def _delta(rule: Rule, network: Network) -> str:
    if is_contest(rule, network):
        return contest_rule()
    if not rule.descends:
        delta = spelt(delta_formula(rule, {"y": Y, "y_hat": Y_HAT}))
        return tr("Here {formula}.", formula=f"{DELTA} = {delta}")
    if rule.where:
        return margin_rule(rule, network)
    top = neurons(network, -1)[0]
    return tr("Here {formula}.", formula=_as_derivative(top.delta.whole, top.sum.whole))


def own_targets(network: Network, rule: Rule) -> str:
    """Where a target is not simply the output that is wanted."""
    if rule.against_true_class:
        return ""
    if not network.activation.picks_winner:
        differs = rule.signed_targets and network.activation.labels == (0, 1)
        return tr("A target of −1 means that a neuron should not fire.") if differs else ""
    return tr(
        "In a formula, {target} is 1 for the neuron of the row's class and {other} for the rest.",
        target=Y,
        other="−1" if rule.signed_targets else "0",
    )


def the_loss(rule: Rule, network: Network) -> str:
    """Written out for each output neuron, unless the row's class chooses which have a term."""
    zeros, scope = np.zeros(network.outputs), loss_scope(rule)
    terms = loss_terms(rule, network, zeros, Pass(zeros, zeros, zeros))
    formula = [LOSS, "=", *laid_out(loss_formula(rule, network) if scope else plus(*terms))]
    return sentences(tr("The loss on one example is {formula}.", formula=as_mathml(formula)), scope)


def the_penalty(hyper: Hyperparameters, network: Network) -> str | None:
    if not (penalties := _stated(*updates.penalty_sizes(hyper))):
        return None
    return tr(
        "The penalty is added to the mean loss: {formula}, with {values}. It takes in "
        "every weight of every layer, and no bias.",
        formula=as_mathml([notation.OBJECTIVE, "=", *laid_out(objective(hyper, network, 0))]),
        values=listed(penalties),
    )


def simpler(results: Results) -> str:
    """Where a question's training is simpler than the lesson's."""
    has_batches = results.training and results.training.hyper.batch > 1
    singly = tr("Use no batches here: update after every row.") if has_batches else None
    return sentences(singly, unscaled(results))


def unscaled(results: Results) -> str | None:
    return tr("Take the numbers as they are, with no scaling.") if results.scaling else None
