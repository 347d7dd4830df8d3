"""What a question tells the student, so that it can be answered away from the lesson's page."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from markupsafe import Markup

from perceptron.engine.arrays import Array
from perceptron.engine.kernel import Kernel, kernel_of
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.explain.features import feature_definitions
from perceptron.explain.forward_pass import sum_formula
from perceptron.explain.kernel import counts, kernel_definition
from perceptron.explain.markup import Content, html, tag
from perceptron.explain.names import activation_label, unbroken
from perceptron.explain.neurons import input_symbols, neurons
from perceptron.explain.notation import COUNT, PHI, THETA, Y_HAT, Symbol, X, Z
from perceptron.explain.numbers import equals, show
from perceptron.explain.tables import Column, Row, table
from perceptron.explain.tokens import Tokens, laid_out
from perceptron.explain.typesetting import as_mathml
from perceptron.language import cited, listed, sentences, tr
from perceptron.questions.given import Given


def statement(*facts: str | None, ask: str, rows: Content = None) -> Markup:
    if rows:
        return html([paragraph(*facts), rows, paragraph(tag("b", ask))])
    return paragraph(*facts, tag("b", ask))


def paragraph(*said: str | None) -> Markup:
    return tag("p", Markup(unbroken(html(sentences(*said)))))


def formulas(each: Sequence[Tokens]) -> str:
    return listed(map(as_mathml, each))


def model(network: Network, *, activation: bool = True) -> str:
    """All that is needed to work out its sums and, with `activation`, its outputs."""
    if kernel := kernel_of(network):
        return sentences(_kernel(network, kernel), form(network, activation=activation))
    said = [
        tr(
            "Hidden layer {number} has {parameters}, and its activation is {activation}.",
            number=depth + 1,
            parameters=_parameters(network, depth),
            activation=activation_label(layer.activation),
        )
        for depth, layer in enumerate(network.hidden)
    ]
    top = _parameters(network, -1)
    if network.hidden:
        said.append(tr("The output layer has {parameters}.", parameters=top))
    elif network.single:
        said.append(tr("A neuron has {parameters}.", parameters=top))
    else:
        said.append(tr("A layer of neurons has {parameters}.", parameters=top))
    return sentences(*said, form(network, activation=activation))


def form(network: Network, *, activation: bool = True) -> str:
    """All but the weights."""
    said = []
    if activation:
        name = activation_label(network.top.activation)
        said.append(tr("Its activation is {activation}.", activation=name))
    if activation and network.has_threshold and not network.decides:
        said.append(tr("It is applied to {sum} − {threshold}.", sum=Z, threshold=THETA))
    if network.feature_map and not kernel_of(network):
        features = formulas([line.definition for line in feature_definitions(network)])
        said.append(tr("The weights multiply the features {features}.", features=features))
    if network.bias_input != 1 and any(layer.bias is not None for layer in network.layers):
        said.append(tr("Its bias input is {number}.", number=show(network.bias_input)))
    kinds = [
        ACTIVATIONS[each.activation] for each in (network.layers if activation else network.hidden)
    ]
    if activation and network.band is not None:
        band = {"band": show(network.band), "threshold": show(network.threshold)}
        said.append(tr("An output whose sum is at most {band} from {threshold} is 0.", **band))
        kinds.pop()
    if any(kind.decides and not kind.picks_winner for kind in kinds):
        said.append(tie_rule(network))
    if activation and network.activation.picks_winner:
        said.append(tr("Its output is the number of the first neuron with the largest sum."))
    return sentences(*said)


def how_it_decides(network: Network) -> str | None:
    """Where the activation does not say so by itself."""
    if network.outputs > 1 and not network.activation.picks_winner:
        return tr("The first neuron with the largest sum gives the verdict.")
    if network.decides:
        return None
    cut = show(Fraction(sum(network.activation.labels or ()), 2))
    return sentences(
        tr("It fires when {output} is above {cut}.", output=Y_HAT, cut=cut), tie_rule(network)
    )


def tie_rule(network: Network) -> str:
    return tr("A tie fires.") if network.tie_fires else tr("A tie does not fire.")


def _parameters(network: Network, depth: int) -> str:
    parts = []
    for neuron in neurons(network, depth):
        weights = neuron.layer.weights[neuron.index]
        if kernel := kernel_of(network):
            parts.append(equals(COUNT.sub(*neuron.sum.indices), counts(network)[neuron.index]))
            parts.append(equals(neuron.target, kernel.signs[:, neuron.index]))
        else:
            parts.append(equals(neuron.weights, weights))
        if neuron.layer.bias is not None:
            parts.append(equals(neuron.bias, neuron.layer.bias[neuron.index]))
    if depth == -1 and network.has_threshold:
        parts.append(equals(THETA, network.threshold))
    return listed(parts, len(parts))


def _kernel(network: Network, kernel: Kernel) -> str:
    first, likeness = neurons(network, -1)[0], kernel_definition(kernel)
    definitions = [
        [first.sum, "=", *laid_out(sum_formula(first))],
        [*likeness.definition, *likeness.steps[-1]],
    ]
    rows = [equals(Symbol(X.name, row=n), row) for n, row in enumerate(kernel.rows, 1)]
    return tr(
        "A kernel perceptron has {formulas}. Its rows are {rows}, with {parameters}.",
        formulas=formulas(definitions),
        rows=listed(rows),
        parameters=_parameters(network, -1),
    )


def the_input(given: Given) -> str:
    if given.network.sees_features:
        return tr("The features are {features}.", features=equals(PHI, given.X[0]))
    return tr("The input is {input}.", input=equals(X, given.X[0]))


def class_meanings(given: Given) -> str | None:
    if given.network.outputs > 1:
        names = listed(map(cited, given.classes))
        return tr("The neurons stand for {classes}.", classes=names) if given.is_own else None
    if given.classes[1] == "1" and given.network.decides:
        return None
    return tr("Firing means {name}.", name=cited(given.classes[1]))


def rows_table(network: Network, X: Array, more: Mapping[Any, Sequence[Content]]) -> Markup:
    """The numbered rows, with more columns after their inputs."""
    columns = [Column(tr("Row")), *(Column(str(each)) for each in input_symbols(network))]
    columns += [Column(str(head), divided=not index) for index, head in enumerate(more)]
    rows = (
        Row([str(n + 1), *(str(show(v)) for v in x), *(cells[n] for cells in more.values())])
        for n, x in enumerate(X)
    )
    return table(tr("The rows"), columns, rows)
