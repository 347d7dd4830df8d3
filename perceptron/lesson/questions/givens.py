"""All that the answer to a teacher's own question depends on: the data, the model and the rule.

A page, a sheet and a quiz all print this one statement.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil
from random import Random

from markupsafe import Markup

from perceptron.engine.arrays import Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.engine.rules import signed
from perceptron.engine.trace import Training
from perceptron.experiment.privacy.withheld import Withheld
from perceptron.experiment.results import Results, Rows, Trained, is_trained
from perceptron.language import cited, labelled, listed, semicolon, sentences, tr
from perceptron.lesson.explain import names
from perceptron.lesson.explain.cards import given
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import COUNT, THETA, Symbol, W, X, Y
from perceptron.lesson.explain.numbers import equals, joined, show, vector
from perceptron.lesson.explain.typesetting import Tokens, as_mathml, fraction
from perceptron.lesson.questions import statements as say
from perceptron.lesson.questions.answer_paths import ResultPath, paths_of
from perceptron.lesson.questions.rule import own_targets, the_loss, the_penalty, the_rule, the_stop

_BY_HAND, _MOST_ROWS, _MOST_INPUTS = 20, 200, 12
_ROWS_IN_A_TABLE = 20
_ORDERS_AT_A_TIME = 10
_OF_TRAINING = {"model", "start", "train"}  # results that the trained weights would give away
_OF_DATA = {"data", "geometry", "least_squares"}  # these need no model
_LOSSES = {"loss", "losses", "test_loss", "objective", "gradient"}


class Unstated(Exception):
    """What an answer depends on, and no statement can hold."""


def givens(results: Results, own: Sequence[str] | None, together: Sequence[str]) -> Markup:
    """It serves all the formulas that are asked `together`, and gives none of them away.

    With none of its `own`, a question gets the whole problem, where that can be worked by hand.
    """
    asked = paths_of(results, together)
    if own is not None:
        return _of_paths(results, paths_of(results, own), asked)
    if not (results.spec.is_bare or (results.data and results.statistics.count > _BY_HAND)):
        branch = "train" if results.training else "score" if results.data else "model"
        whole, cases = ResultPath.of(results, branch), ResultPath.of(results, "cases")
        with suppress(Unstated):
            return _of_paths(results, [whole], [whole, *(asked or [cases])])
    return Markup()


def _of_paths(results: Results, paths: Sequence[ResultPath], asked: Sequence[ResultPath]) -> Markup:
    asked = [it for it in asked if not (_needs_only_sizes(it) or it.branch in ("runs", "folds"))]
    try:
        each = {_of_one(path, asked): path.owner for path in paths if not _needs_only_sizes(path)}
    except Withheld:
        raise Unstated("weights that would give a private row away") from None
    if len({id(owner) for owner in each.values()}) < 2:
        return html(list(each))
    titles = {id(run): name for name, run in names.alternatives(results, any_inputs=True)}
    return html((tag("p", tag("b", titles[id(run)])), said) for said, run in each.items())


def _needs_only_sizes(path: ResultPath) -> bool:
    network = path.owner.network
    is_usual = all(it.bias is not None for it in network.layers) and not network.learns_threshold
    return path.rest == ["parameters"] and is_usual


def _of_one(path: ResultPath, asked: Sequence[ResultPath]) -> Markup:
    results, branches = path.owner, {each.branch for each in asked}
    training, network = results.training, results.network
    if path.branch in ("runs", "folds"):
        raise Unstated("other runs of training, with their own random numbers")
    if (path.branch, *path.rest) == ("data", "dropped"):
        raise Unstated("the rows that were left out")
    if training and path.has(*_LOSSES) and not training.learning_rule.descends:
        raise Unstated("a loss, and this rule descends none")
    if network.inputs > _MOST_INPUTS:
        raise Unstated(f"more than {_MOST_INPUTS} inputs")
    count = results.statistics.count if results.data else 0
    has_rows = 0 < count <= _MOST_ROWS and not results.private
    is_by_hand = has_rows and count <= _BY_HAND and network.exact
    # The penalty is on the weights as training saw them.
    is_scaled = results.scaling and any(each.has("objective") for each in asked)
    needs_start = branches & _OF_TRAINING or is_scaled or kernel_of(network)
    trains = training and (needs_start or (is_by_hand and _is_recorded(training)))
    rowless = set() if trains else {"cases", "model"}
    if count and path.branch not in rowless and not has_rows:
        raise Unstated("private rows" if results.private else f"more than {_MOST_ROWS} rows")

    said: list[Content] = [say.paragraph(*_names(results))]
    if has_rows and branches - rowless:
        said.append(_tables(results))
    if "cases" in branches and results.cases:
        said.append(tag("ul", [tag("li", _case(results, name)) for name in results.cases]))
    if branches - _OF_DATA:
        # Numbers as the classes' names would only be confused with the outputs.
        has_names = any(not name.lstrip("+−").isdigit() for name in results.classes)
        classes = results.classes if has_names or any(it.has("class") for it in asked) else ()
        verdict = say.predicts(network, classes) if results.classes else None
        if trains and is_trained(results):
            is_start_alone = branches - _OF_DATA == {"start"} and not results.scaling
            said.append(say.paragraph(_start(results), verdict))
            said.append(None if is_start_alone else _recipe(results))
        else:
            rule = training.learning_rule if training and branches != {"cases"} else None
            targets = own_targets(network, rule) if rule else None
            said.append(say.paragraph(_model(network), verdict, targets))
    return tag("div", said, class_="pc-givens")


def _names(results: Results) -> Iterator[str]:
    if any(map(names.is_named, results.features)):
        inputs = listed(map(cited, names.input_labels(results)), _MOST_INPUTS)
        yield tr("In order, the inputs are {inputs}.", inputs=inputs)
    if not results.classes and (output := names.output_label(results)):
        yield tr("The output is {name}.", name=cited(output))


def _case(results: Results, name: str) -> str:
    case = results.cases[name]
    values = equals(X, case.x, 12)
    values = values if case.message is None else given(results, case) + semicolon() + values
    return labelled(tag("b", names.spoken(name)), values)


def _tables(results: Results) -> Iterator[Content]:
    """Targets are as the rule reads them. A long table is cut up, to stand side by side."""
    network, training = results.network, results.training
    is_signed = training and training.learning_rule.signed_targets

    def pieces(rows: Rows) -> Iterator[Markup]:
        targets = signed(rows.targets) if is_signed else rows.targets
        is_class = network.activation.picks_winner
        texts = [target_text(network, y) if is_class else vector(y, 12, 12) for y in targets]
        for at in range(0, rows.count, _ROWS_IN_A_TABLE):
            part = slice(at, at + _ROWS_IN_A_TABLE)
            yield say.rows_table(network, rows.X[part], {Y: texts[part]}, first=at + 1)

    headings = tr("The data"), tr("Rows kept back from training")
    for heading, rows in zip(headings, (results.rows, results.test), strict=True):
        if rows:
            yield tag("p", tag("b", heading)), tag("div", pieces(rows), class_="pc-rows")


def _model(network: Network) -> str:
    if any(max(layer.weights.shape) > _MOST_INPUTS for layer in network.layers):
        raise Unstated(f"more than {_MOST_INPUTS} features, or neurons in a layer")
    return say.model(network)


def _start(results: Trained) -> str:
    steps = results.training.steps
    start = steps[0].before if steps and results.scaling else results.start
    if not kernel_of(start):
        return _model(replace(start, feature_map=results.start.feature_map, sees_features=False))
    count, sign = COUNT.sub("i"), Y.sub("i")
    biases = zip(neurons(start, -1), () if start.top.bias is None else start.top.bias, strict=False)
    fixed = [equals(neuron.bias, bias, say.FINE) for neuron, bias in biases]
    fixed += [equals(THETA, start.threshold, say.FINE)] * start.has_threshold
    said = tr(
        "A kernel perceptron starts with {parameters}. Training row {row} has the weight {weight}, "
        "with its target read as −1 or 1.",
        parameters=listed([f"{count} = 0", *fixed], _MOST_INPUTS + 2),
        row=Symbol("i"),
        weight=f"{W.sub('i')} = {count}{sign}",
    )
    return sentences(said, say.computes(start, -1))


def _recipe(results: Trained) -> Markup:
    """All that the result of training depends on, and nothing of the result."""
    training = results.training
    if training.outcome == "diverged":
        raise Unstated("where training blew up")
    scaling, rule = _scaling(results), the_rule(training, results.rows.count)
    floats = tr("Work in floating point.") if results.spec.arithmetic == "float" else None
    stop = the_stop(training.hyper)
    return say.paragraph(scaling, rule, _order(results), stop, _kept(results), floats)


def _scaling(results: Results) -> str | None:
    kernel = kernel_of(results.network)
    if not (scaling := kernel.scaling if kernel else results.scaling):
        return None
    first = neurons(results.network, 0)[0]
    features = map(first.input, range(len(scaling.shift)))
    symbols = input_symbols(results.network) if kernel else features

    def scaled(name: Symbol, shift: Number, spread: Number) -> Markup:
        moved: Tokens = [name, "+" if shift < 0 else "−", show(abs(shift), say.FINE)]
        return as_mathml([fraction(moved if shift else [name], [show(spread, say.FINE)])])

    inputs = listed(map(scaled, symbols, scaling.shift, scaling.spread), _MOST_INPUTS)
    if kernel:
        return tr("The kernel compares the scaled inputs {inputs}.", inputs=inputs)
    return tr(
        "These weights are for the scaled inputs {inputs}. Train on those, and rewrite the "
        "finished model for the unscaled ones.",
        inputs=inputs,
    )


def _is_recorded(training: Training) -> bool:
    """Whether the order of the rows is known to the end."""
    is_random = training.hyper.shuffle or training.hyper.picks_mistakes
    return not is_random or len(training.steps) == training.presented


def _order(results: Trained) -> str:
    """A random order goes on past the end of training, so that its length tells nothing."""
    training = results.training
    hyper, rows = training.hyper, range(1, results.rows.count + 1)
    if not _is_recorded(training):
        raise Unstated(f"a random order of more than {len(training.steps)} rows")
    taken = [str(step.row + 1) for step in training.steps]
    random = Random(" ".join(taken))
    spells = max(1, ceil(training.epochs / _ORDERS_AT_A_TIME))
    epochs = min(hyper.epochs, spells * _ORDERS_AT_A_TIME)
    if hyper.picks_mistakes:
        taken += map(str, random.choices(rows, k=epochs * len(rows) - len(taken)))
    elif hyper.shuffle:
        for _ in range(epochs - training.epochs):
            taken += map(str, random.sample(rows, len(rows)))
    elif hyper.order is not None:
        order = joined([str(row + 1) for row in hyper.order])
        return tr("The rows are taken in this order: {rows}.", rows=order)
    else:
        return tr("The rows are taken from first to last.")
    each = (f"({joined(taken[at : at + len(rows)])})" for at in range(0, len(taken), len(rows)))
    return tr("Epoch by epoch, take the rows in the orders {orders}.", orders=listed(each, epochs))


def _kept(results: Trained) -> str | None:
    if results.training.hyper.keep == "average":
        return tr("The finished model is the mean of the models after each row, updated or not.")
    if results.training.hyper.keep != "best":
        return None
    if results.rows.score.correct is None:
        return tr("Of the models at each epoch's end, keep the first with the least squared error.")
    return tr(
        "Of the models at each epoch's end, keep the first that predicts fewest rows wrongly."
    )


def definitions(path: ResultPath, is_signed: bool) -> Iterator[str | None]:
    """Of a result that books define in more than one way."""
    results, about = path.owner, {path.branch, *path.rest}
    training, network = results.training, results.network
    if _needs_only_sizes(path):
        sizes = [network.layers[0].weights.shape[1], *(len(it.weights) for it in network.layers)]
        layers = " → ".join(map(str, sizes))
        yield tr("The layers have the sizes {sizes}, and every neuron has a bias.", sizes=layers)
    if results.private:
        return
    if is_signed and path.is_distance:
        yield tr("A distance is negative on the side of the boundary where the sum is smaller.")
    if training and about & _LOSSES and training.learning_rule.descends:
        yield the_loss(training.learning_rule, network)
        yield own_targets(network, training.learning_rule)
        yield tr("The loss of several rows is their mean.")
        if {"gradient", "steps"} <= about:
            yield tr("Take the gradient for that step's example alone, before its update.")
        if about & {"objective", "gradient"} and (penalty := the_penalty(training.hyper, network)):
            yield penalty
            yield tr("Those are the weights on the scaled inputs.") if results.scaling else None
        if "gradient" in about and results.scaling:
            yield tr("Differentiate by the weights on the unscaled inputs.")
    if training and "train" in about and about & {"loss", "mistakes", "row_mistakes"}:
        is_implied = training.learning_rule.learns_from_mistakes
        yield None if is_implied else tr("Judge each row as it comes, before its update.")
        if network.tie == "mistake" and not (is_implied or "loss" in about):
            yield tr("In training, a tie counts as giving the wrong output.")
    if about & {"mse", "test_mse"}:
        yield tr("Average the squared error over rows and outputs, and do not halve it.")
    if about & {"accuracy", "baseline"}:
        yield tr("Give a share from 0 to 1.")
    if "geometry" in about and about & {"radius", "margin", "mistake_bound"} and results.geometry:
        constant = 0 if results.geometry.through_origin else network.bias_input
        yield tr(
            "Append {constant} to each row. R is then the greatest length of a row, and γ the "
            "widest margin of a boundary through the origin.",
            constant=show(constant, say.FINE),
        )
    if "widest" in about and "distance" not in about:
        yield tr("Scale the weights so that the nearest rows have a sum of ±1.")
