"""A model in words and formulas, so that a question can be answered away from the lesson's page."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from perceptron.engine.arrays import Array
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.language import cited, listed, sentences, tr, tr_plural
from perceptron.lesson.explain.features import counts, feature_definitions, kernel_definition
from perceptron.lesson.explain.forward_pass import definitions
from perceptron.lesson.explain.markup import Column, Content, Row, html, table, tag
from perceptron.lesson.explain.matrices import in_matrices
from perceptron.lesson.explain.names import unbroken
from perceptron.lesson.explain.neurons import Neuron, input_symbols, neurons
from perceptron.lesson.explain.notation import COUNT, PHI, THETA, Y_HAT, Symbol, X, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import Tokens, as_mathml, laid_out, matrix, spelt
from perceptron.lesson.questions.given import Given
from perceptron.lesson.questions.question import Part, numbers_in

FINE = 8
"""Significant digits in a number that is given, so that an answer worked from it is right."""


def statement(given: Sequence[str], *facts: str | None, ask: str, rows: Content = None) -> Markup:
    """What is `given` is the model and any rule, in a paragraph each."""
    if rows:
        return html([map(setting, given), paragraph(*facts), rows, paragraph(tag("b", ask))])
    return html([map(setting, given), paragraph(*facts, tag("b", ask))])


def paragraph(*said: str | None, look: str | None = None) -> Markup:
    text = Markup(unbroken(html(sentences(*said))))
    return text and tag("p", text, class_=look)


def setting(*said: str | None) -> Markup:
    """A paragraph that may be reworded without changing the name of a saved answer."""
    return paragraph(*said, look="pc-setting")


def model(network: Network, *, outputs: bool = True) -> str:
    """All that is needed to work out its sums and, if asked, its `outputs`."""
    layers = []
    for depth in range(len(network.hidden)):
        own = {"number": depth + 1, "parameters": _matrices(network, depth)}
        has = tr("Hidden layer {number} has {parameters}.", **own)
        layers.append(sentences(has, computes(network, depth)))
    is_listed = kernel_of(network) or (network.single and not in_matrices(network))
    top = (parameters if is_listed else _matrices)(network, -1)
    if kernel := kernel_of(network):
        rows = [equals(Symbol(X.name, row=n), row) for n, row in enumerate(kernel.rows, 1)]
        kept = {"rows": listed(rows), "parameters": top}
        said = tr("A kernel perceptron has the rows {rows}, with {parameters}.", **kept)
    elif network.hidden:
        said = tr("The output layer has {parameters}.", parameters=top)
    elif network.single:
        said = tr("A neuron has {parameters}.", parameters=top)
    else:
        said = tr("A layer of neurons has {parameters}.", parameters=top)
    last = sentences(said, computes(network, -1, outputs=outputs))
    # Styled in place, since a quiz has no stylesheet of ours.
    return sentences(*(tag("span", each, style="display:block") for each in layers), last)


def _matrices(network: Network, depth: int) -> str:
    """A layer's weights with a row for each neuron, and its biases as a column."""
    layer, own = neurons(network, depth), network.layers[depth]

    def stated(names: list[Symbol], numbers: Array) -> str:
        shown = [[show(number, FINE) for number in row] for row in numbers]
        left: Tokens = [names[0].whole] if in_matrices(network) else matrix([[[n]] for n in names])
        relation = "=" if all(each.exact for row in shown for each in row) else "≈"
        return as_mathml([*left, relation, *matrix([[[each] for each in row] for row in shown])])

    parts = [stated([neuron.weights for neuron in layer], own.weights)]
    if own.bias is not None:
        parts.append(stated([neuron.bias for neuron in layer], own.bias[:, None]))
    if own.threshold is not None:
        parts.append(stated([each.theta for each in layer if each.theta], own.threshold[:, None]))
    if depth == -1 and network.has_threshold:
        parts.append(equals(THETA, network.threshold, FINE))
    return listed(parts)


def parameters(network: Network, depth: int) -> str:
    parts = []
    for neuron in neurons(network, depth):
        if kernel := kernel_of(network):
            parts.append(equals(COUNT.sub(*neuron.sum.indices), counts(network)[neuron.index]))
            parts.append(equals(neuron.target, kernel.signs[:, neuron.index]))
        else:
            parts.append(equals(neuron.weights, neuron.layer.weights[neuron.index], FINE))
        if neuron.layer.bias is not None:
            parts.append(equals(neuron.bias, neuron.layer.bias[neuron.index], FINE))
    if depth == -1 and network.has_threshold:
        parts.append(equals(THETA, network.threshold, FINE))
    return listed(parts, len(parts))


def computes(network: Network, depth: int, *, outputs: bool = True) -> str:
    """What a layer does with its inputs, told of its first neuron."""
    neuron, *others = neurons(network, depth)
    activation, kernel = neuron.activation, kernel_of(network)
    features = [] if neuron.depth or kernel else feature_definitions(network)
    lines = [line.definition for line in features]
    if kernel:
        lines.append([*(line := kernel_definition(kernel)).definition, *line.steps[-1]])
    own = definitions(network, depth)[0][: 1 + (outputs and not activation.decides)]
    lines += [[*laid_out(line.name), *line.steps[-1]] for line in own]
    formulas = listed(map(as_mathml, lines), len(lines))
    said = [tr("It computes {formulas}.", formulas=formulas)]
    if network.bias_input != 1 and neuron.layer.bias is not None:
        x0 = equals(X.sub(0), network.bias_input, FINE)
        said = [tr("With {constant}, it computes {formulas}.", constant=x0, formulas=formulas)]
    if outputs and activation.decides and not activation.picks_winner:
        said.append(_decision(neuron))
    if others and (activation.decides or activation.normalises or not in_matrices(network)):
        said.append(tr("Its other neurons do likewise."))
    if outputs and activation.picks_winner:
        winner = tr(
            "Its output {output} is the number of the first neuron with the largest sum.",
            output=Y_HAT,
        )
        said.append(winner)
    return sentences(*said)


def _decision(neuron: Neuron) -> str:
    band, (low, high) = neuron.network.band, neuron.activation.labels or (0, 1)
    values: dict[str, object] = {"high": equals(neuron.output, high), "low": show(low)}
    if band is None or not neuron.is_output:
        values["condition"] = fires(neuron, neuron.sum)
        return tr("Its output is {high} if {condition}, and otherwise {low}.", **values)
    net = spelt(neuron.net(neuron.sum))
    return tr(
        "Its output is {high} if {above}, {low} if {below}, and otherwise 0, which is undecided.",
        above=f"{net} > {show(band, FINE)}",
        below=f"{net} < {show(-band, FINE)}",
        **values,
    )


def fires(neuron: Neuron, z: Symbol, *, negated: bool = False) -> str:
    """Such as z ≥ 0, which settles a tie too."""
    network = neuron.network
    relation = ("≥<" if network.tie_fires else ">≤")[negated]
    return f"{z} {relation} {neuron.theta or 0}".replace(" ", "\N{NO-BREAK SPACE}")


def predicts(network: Network, classes: Sequence[str] = ()) -> str:
    """How it comes to a class, where its output is not one, and what the classes are called."""
    said = []
    if network.outputs > 1:
        if not network.activation.picks_winner:
            said.append(tr("It predicts the class of the first neuron with the largest sum."))
        if any(name != str(number) for number, name in enumerate(classes, 1)):
            names = listed(map(cited, classes), len(classes))
            said.append(tr("The neurons stand for {classes}.", classes=names))
        return sentences(*said)
    low, high = (show(label).text for label in network.activation.labels or (0, 1))
    if not network.decides:
        cut = {"high": high, "low": low, "condition": fires(neurons(network, -1)[0], Z)}
        said.append(tr("It predicts {high} if {condition}, and otherwise {low}.", **cut))
    if classes and [name.removeprefix("+") for name in classes] != [low, high]:
        meant = {"no": cited(classes[0]), "yes": cited(classes[1]), "low": low, "high": high}
        said.append(tr("Here {high} stands for {yes}, and {low} for {no}.", **meant))
    return sentences(*said)


def the_input(given: Given) -> str:
    if given.network.sees_features:
        return tr("The features are {features}.", features=equals(PHI, given.X[0]))
    return tr("The input is {input}.", input=equals(X, given.X[0]))


def rows_table(
    network: Network, X: Array, more: Mapping[Any, Sequence[Content]], first: int = 1
) -> Markup:
    """The numbered rows, with more columns after their inputs."""
    columns = [Column(tr("Row")), *(Column(str(each)) for each in input_symbols(network))]
    columns += [Column(str(head), divided=not index) for index, head in enumerate(more)]
    rows = (
        Row([str(first + n), *(str(show(v, 12)) for v in x), *(each[n] for each in more.values())])
        for n, x in enumerate(X)
    )
    return table(tr("The rows"), columns, rows)


def with_precision(ask: str, parts: Sequence[Part], *, significant: bool = False) -> str:
    """What is asked, and how to round where any answer needs that.

    Working that divides by tiny numbers must keep `significant` digits, and not decimal places.
    """
    rounded = next((each for each in numbers_in(parts) if each.places), None)
    if not (rounded and rounded.places):
        return ask
    keep = tr("Keep {count} decimal places as you work.", count=max(4, rounded.places + 1))
    if significant:
        keep = tr("Keep {count} significant digits as you work.", count=rounded.places + 3)
    return sentences(ask, keep if rounded.slack else None, rounding(rounded.places))


def rounding(places: int) -> str:
    if not places:
        return tr("Round to a whole number.")
    return tr_plural("Round to {count} decimal place.", "Round to {count} decimal places.", places)
