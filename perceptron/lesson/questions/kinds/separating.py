"""The kinds about points that a neuron must put on the right sides."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, product

import numpy as np

from perceptron.engine.model import UNDECIDED
from perceptron.faults import SpecError
from perceptron.language import listed, sentences, tr, tr_later
from perceptron.lesson.explain import style
from perceptron.lesson.explain.markup import Content
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import THETA, Y, Z
from perceptron.lesson.explain.numbers import equals, meaning, show, vector
from perceptron.lesson.figures.marks import Chart, Mark, Markers
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.questions import statements as say
from perceptron.lesson.questions.given import Given, class_label
from perceptron.lesson.questions.question import ChoicePart, Inequality, Part, Question, number
from perceptron.lesson.questions.small_model import OWN_INPUTS, SmallModel, has_short_features

_EACH = 3  # points of each class
_ROWS = 6
_GRID = tuple(map(Fraction, range(-4, 5)))
_CROSSED = tr_later(
    "No. The point midway between rows {a} and {b}, of one class, is also midway between rows "
    "{c} and {d}, of another. No straight boundary can part the two pairs, so every epoch "
    "has a mistake."
)


def gate(small: SmallModel) -> Question | None:
    """Find weights for a gate. Any that give its truth table are right."""
    _check_one_neuron(small)
    original, values = small.original, small.input_values
    is_own = bool(original.feature_map) and len(values) in (2, 3) and small.attempt < OWN_INPUTS
    inputs = len(values) if is_own else 2 + (small.coin_toss or small.attempt >= OWN_INPUTS)
    levels = values[0] if values and len(values[0]) == 2 else (0, 1)
    network = small.made_up(is_own, inputs, whole=True)
    if original.band is not None:  # every sum must clear it, which one of all zeros cannot do alone
        network = network.map(lambda values: 2 * values)
        levels = (-1, 1) if original.top.bias is None else levels
    given = small.given(network, list(product(levels, repeat=inputs)), is_own)
    if not _is_worth_asking(given):
        return None
    # The lesson's own gate is solved on its page.
    is_known = all(small.own_target(x) is not None for x in given.X)
    if is_known and not small.contradicts(given.X, given.verdicts):
        return None
    ask = tr_later("Find {unknowns} for this gate. Any that work are right.")
    return _finding_weights("weights", given, ask, tr("Here is a new gate."))


def _is_worth_asking(given: Given) -> bool:
    """Whether every input has a say, and every row a verdict."""
    if not has_short_features(given) or UNDECIDED in given.verdicts:
        return False
    cube = np.reshape(given.verdicts, [2] * given.network.inputs)
    return all(np.diff(cube, axis=axis).any() for axis in range(cube.ndim))


def line(small: SmallModel) -> Question | None:
    """Place a line between two classes of points. Any that parts them is right."""
    _check_one_neuron(small)
    network = small.made_up(inputs=2, whole=True)
    many = small.given(network, small.points([_GRID] * 2, 4 * _EACH))
    nets = (many.passes[-1].z[:, 0] - network.threshold).astype(float)
    # The nearest on each side, so that a careless line will not do.
    clear = [at for at in abs(nets).argsort(kind="stable") if abs(nets[at]) > (network.band or 0)]
    sides = [[row for row in clear if side * nets[row] > 0][:_EACH] for side in (-1, 1)]
    given = small.given(network, many.X[sorted(sides[0] + sides[1])])
    if len(given.X) < 2 * _EACH or small.contradicts(given.X, given.verdicts):
        return None
    ask = tr_later(
        "Place the line: find {unknowns} that get every row right. Any that work are right."
    )
    names = [class_label(network, each) for each in given.verdicts]
    figure = partial(_scatter, given, given.verdicts, names)
    return replace(_finding_weights("line", given, ask), find_figure=figure)


def converges(small: SmallModel) -> Question | None:
    """Say whether the perceptron rule converges on some points: whether they are separable."""
    train, original, rule = small.results.spec.train, small.original, small.rule
    if not rule.learns_from_mistakes:
        raise SpecError((), f"The `{rule.name}` rule does not stop when every row is right.")
    is_contest = original.activation.picks_winner and not rule.one_against_rest
    if small.kernel or not (original.single or is_contest):
        raise SpecError((), "It is about one neuron, or `argmax` under the `perceptron` rule.")
    network = small.made_up(inputs=2, whole=True)
    is_learnt = original.top.bias is not None and (not train or train.learn_bias)
    has_bias = is_learnt or original.learns_threshold
    if not has_bias:  # a fixed offset counts for nothing once the weights have grown
        network = replace(network.with_top(network.top.weights, None), threshold=0)
    points = small.points([_GRID] * 2, _ROWS)
    is_separable = small.coin_toss
    if not is_separable:  # the corners of a parallelogram, whose diagonals cross
        a, b, c = points[:3]
        points[3] = tuple(i + j - k for i, j, k in zip(a, b, c, strict=True))
    given = small.given(replace(network, band=None), points)
    labels, z = given.verdicts, given.passes[-1].z
    leads = abs(z[:, 0] - network.threshold) if network.single else np.diff(np.sort(z))[:, -1]
    if not is_separable:
        labels[1], labels[2:4] = labels[0], [(labels[0] + 1) % max(2, network.outputs)] * 2
    if len(set(points)) < _ROWS or abs(given.X).max() > 4 or len(set(labels)) < 2:
        return None
    if (is_separable and not leads.all()) or small.contradicts(given.X, labels):
        return None
    order = small.random.sample(range(_ROWS), _ROWS)
    given, labels = replace(given, X=given.X[order]), [labels[each] for each in order]
    names = outputs = [class_label(network, each) for each in labels]
    if rule.signed_targets and network.single:
        names = [show(2 * each - 1).text for each in labels]
    who = tr("One neuron is trained on these rows by the perceptron rule.")
    if not network.single:
        who = tr("One neuron for each class is trained on these rows by the perceptron rule.")
    bias = tr("It learns its bias too.") if has_bias else tr("It learns no bias and no threshold.")
    if original.learns_threshold:
        bias = tr("It learns its threshold too.")
    ask = tr("Given enough epochs, does it converge?")
    tables = (say.rows_table(network, given.X, {Y: each}) for each in (names, outputs))
    said, released = (say.statement([], who, bias, rows=rows, ask=ask) for rows in tables)

    def solution() -> Content:
        if not is_separable:
            pairs = (sorted(order.index(each) + 1 for each in pair) for pair in [(0, 1), (2, 3)])
            return say.paragraph(tr(_CROSSED, **dict(zip("abcd", chain(*pairs), strict=True))))
        yes = tr("Yes: some weights get every row right.")
        so = tr("So the rows are separable, and the convergence theorem applies.")
        weights = say.paragraph(yes, say.model(given.network, outputs=False))
        return weights, _with_sums(given, names), say.paragraph(so)

    part = ChoicePart(tr("Answer"), (tr("yes"), tr("no")), int(not is_separable))
    figure = partial(_scatter, given, labels, names)
    return Question("converges", said, [part], solution, find_figure=figure, as_released=released)


def _check_one_neuron(small: SmallModel) -> None:
    original = small.original
    if not original.single or small.kernel:
        raise SpecError((), "It asks for the weights of one neuron, and this model has more.")
    if not original.activation.labels:
        raise SpecError((), f"It asks for verdicts, and `{original.top.activation}` gives none.")


def _finding_weights(kind: str, given: Given, ask: str, *facts: str) -> Question:
    """The model's own verdicts serve as targets, so its weights are one right answer."""
    network, (parts, conditions), fixed = given.network, _any_weights(given), None
    targets = {Y: [class_label(network, verdict) for verdict in given.verdicts]}
    if network.threshold and network.top.bias is not None:
        fixed = tr("Its threshold is {threshold}.", threshold=equals(THETA, network.threshold))
    form = say.computes(network, -1), say.predicts(network)
    neuron = sentences(tr("Take one neuron."), fixed, *form)
    ask = tr(ask, unknowns=listed(each.label for each in parts))

    def solution() -> Content:
        answer = listed(f"{each.label} = {each.key}" for each in parts)
        one = tr("There are many answers. One is {answer}, which gives:", answer=answer)
        return say.paragraph(one), _with_sums(given, targets[Y])

    said = say.statement([neuron], *facts, rows=say.rows_table(network, given.X, targets), ask=ask)
    return Question(kind, said, parts, solution, given=given, conditions=conditions)


def _with_sums(given: Given, targets: list[str]) -> Content:
    sums = list(map(vector, given.passes[-1].z))
    return say.rows_table(given.network, given.X, {Z: sums, Y: targets})


def _any_weights(given: Given) -> tuple[list[Part], list[Inequality]]:
    """The given ones, and the conditions on any others that give the same verdicts."""
    network, neuron = given.network, neurons(given.network, -1)[0]
    named = {neuron.weight(i): w for i, w in enumerate(network.top.weights[0])}
    constants, bound = [], network.threshold
    if network.top.bias is not None:
        named[neuron.bias], constants = network.top.bias[0], [network.bias_input]
    elif network.has_threshold:
        named[THETA], constants, bound = network.threshold, [-1], 0
    conditions = []
    for row, (x, fires) in enumerate(zip(given.passes[0].x, given.verdicts, strict=True), 1):
        side = 1 if fires else -1
        coefficients = tuple(side * meaning(each) for each in (*x, *constants))
        least = side * meaning(bound) + meaning(network.band or 0)
        is_strict = network.band is not None or bool(fires) != network.tie_fires
        hint = tr("These numbers get row {number} wrong.", number=row)
        conditions.append(Inequality(coefficients, least, is_strict, hint))
    return [number(*each) for each in named.items()], conditions


def _scatter(given: Given, labels: list[int], names: list[str]) -> tuple[Chart, str]:
    network, X = given.network, given.X.astype(float)
    x, y = (Axis(str(each), -4.6, 4.6, whole=True) for each in input_symbols(network))
    plot = Plot(x, y, height=300)
    axes = [[(x.low, 0.0), (x.high, 0.0)], [(0.0, y.low), (0.0, y.high)]]
    marks: list[Mark] = [plot.lines(axes, width=1, colour="muted")]
    for label, name in sorted(set(zip(labels, names, strict=True))):
        points, key = plot.at(X[np.array(labels) == label]), f"{Y} = {name}"
        colour, shape = style.class_colour(label), style.class_shape(label)
        marks.append(Markers(points, shape, 11, colour=colour, key=key))
    return plot.chart(marks), tr("The rows of the table, as points.")
