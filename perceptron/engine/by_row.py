"""Training as in the textbook, a row at a time: find each neuron's δ, then move its weights.

This is plain Python, which runs as it stands on fractions, whole numbers and floats, and which
numba compiles for large jobs.
"""

from collections.abc import Callable

from perceptron.engine import model, state
from perceptron.engine.model import MATH, NO_BAND, Scalar, Vector, decide, softmax, weighted_sum
from perceptron.engine.rules import RULES, Rule, signed
from perceptron.engine.state import Epochs, Judge, Layers, Method, Neurons, Present, Rows, Settings
from perceptron.engine.update import updater

FindDeltas = Callable[[Layers, Settings, Vector, Vector], tuple[bool, Scalar]]
"""Leaves each δ for the row (x, y) in its layer. Returns whether it was a mistake, and its loss."""


def by_row(method: Method) -> tuple[Present, Judge]:
    picks, descends, draw = method.picks_mistakes, method.rule.descends, state.draw
    always, learn = not method.rule.learns_from_mistakes, updater(method)
    find_deltas = _finder(method.rule, method)
    assess = find_deltas if descends else _finder(RULES["perceptron"], method)

    def pick_mistake(epochs: Epochs, layers: Layers, s: Settings, place: int) -> bool:
        """The first mistake in a shuffle is any of the mistakes, with equal chance."""
        rows, order = epochs.rows, epochs.order
        for last in range(len(order) - 1, -1, -1):
            draw(order, last, epochs.random_state)
            row = order[last]
            if find_deltas(layers, s, rows.X[row], rows.answers[rows.labels[row]])[0]:
                order[last], order[place] = order[place], row
                return True
        return False

    def present(
        epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        rows, status = epochs.rows, state.RUNNING
        X, answers, labels = rows.X, rows.answers, rows.labels
        epoch, first = seen // len(X), seen % len(X)
        mistakes, losses = int(rows.mistakes[epoch]), float(rows.losses[epoch])
        for place in range(first, first + until - seen):
            if picks and not pick_mistake(epochs, layers, s, place):
                status = state.CONVERGED
                break
            row = next_row(epochs, place)
            x = X[row]
            mistake, loss = find_deltas(layers, s, x, answers[labels[row]])
            if descends and not loss <= epochs.ceiling:
                status = state.DIVERGED
                break
            seen += 1
            if mistake or always:
                for i in range(len(layers)):
                    learn(epochs, layers[i], s, layers[i - 1].output if i else x, seen - 1)
                epochs.row_mistakes[row] += mistake
                mistakes, losses = mistakes + mistake, losses + loss
                if pause:
                    break
        rows.mistakes[epoch], rows.losses[epoch] = mistakes, losses
        return seen, status

    def judge(rows: Rows, layers: Layers, s: Settings) -> tuple[int, Scalar, Scalar]:
        """As a finished model judges rows: among several classes, by the winner."""
        top, wrong, total, squared_error = layers[-1], 0, 0.0, 0
        for row in range(len(rows.X)):
            x, y = rows.X[row], rows.answers[rows.labels[row]]
            mistake, loss = assess(layers, s, x, y)
            if s.one_hot and not descends:
                scores(top, s, x)
                mistake = y[largest(top.z)] != 1
            wrong, total = wrong + mistake, total + loss
            for k in range(0 if s.discrete else len(y)):
                squared_error += (y[k] - top.output[k]) * (y[k] - top.output[k])
        return wrong, total, squared_error

    return present, judge


def _finder(rule: Rule, method: Method) -> FindDeltas:
    *hidden, top = method.activations
    if not rule.descends:
        has_winner = top.picks_winner and not rule.one_against_rest
        return _by_winner(rule) if has_winner else _by_decision(rule)
    find = _by_loss(rule, top)
    for depth in reversed(range(len(hidden))):
        find = _by_backpropagation(depth, hidden[depth], find)
    return find


def _by_decision(rule: Rule) -> FindDeltas:
    """Each neuron fires or does not, and learns by itself."""
    delta, loss_of = rule.delta, rule.loss
    is_signed, always = rule.signed_targets, not rule.learns_from_mistakes

    def find(layers: Layers, s: Settings, x: Vector, targets: Vector) -> tuple[bool, Scalar]:
        layer, mistake, loss = layers[0], False, 0.0
        for k in range(len(targets)):
            net, y = net_input(layer, s, k, x), targets[k]
            y_hat = prediction(s, net, y)
            wrong = y_hat != y
            layer.delta[k] = delta(signed(y) if is_signed else y, y_hat) if wrong or always else 0
            if wrong:
                mistake, loss = True, loss + loss_of(y, y_hat, net, None)
        return mistake, loss

    return find


def _by_winner(rule: Rule) -> FindDeltas:
    """Each class has a neuron. ŷ is 1 for the one with the largest z, and 0 for the rest."""
    delta, is_signed, always = rule.delta, rule.signed_targets, not rule.learns_from_mistakes

    def find(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
        layer = layers[0]
        scores(layer, s, x)
        winner = largest(layer.z)
        if s.tie_is_mistake:
            for k in range(len(y)):
                if y[winner] == 1 and layer.z[k] == layer.z[winner]:
                    winner = k
        mistake = y[winner] != 1
        for k in range(len(y)):
            target, y_hat = signed(y[k]) if is_signed else y[k], k == winner
            layer.delta[k] = delta(target, y_hat) if mistake or always else 0
        return mistake, 1.0 * mistake  # two neurons are out by 1, and each has a loss of ½

    return find


def _by_loss(rule: Rule, activation: model.Activation) -> FindDeltas:
    """At the output layer, δ = −∂loss/∂z."""
    delta, loss_of, is_signed = rule.delta, rule.loss, rule.signed_targets
    normalises, against_true_class = rule.normalises, rule.against_true_class
    curve, slope = activation.curve, activation.slope

    def find(layers: Layers, s: Settings, x: Vector, targets: Vector) -> tuple[bool, Scalar]:
        top = layers[-1]
        for k in range(len(targets)):
            top.z[k] = neuron_sum(top, s, k, x)

        zero, mistake, loss = s.loss_threshold, False, 0
        if normalises:
            zero = softmax(top.z, top.output, MATH)
        elif against_true_class:
            zero = top.z[largest(targets)]
        for k in range(len(targets)):
            y, z = signed(targets[k]) if is_signed else targets[k], top.z[k]
            if s.discrete and not s.one_hot:
                mistake |= is_wrong(s, z, targets[k])
            top.output[k] = y_hat = top.output[k] if normalises else curve(z - zero, MATH)
            if not (against_true_class and y == 1):
                loss += loss_of(y, y_hat, z - zero, MATH)
                top.delta[k] = delta(y, y_hat, z - zero, slope(y_hat), MATH)
        if against_true_class:
            balance(top.delta, largest(targets))
        return (targets[largest(top.z)] != 1 if s.one_hot else mistake), loss

    return find


def _by_backpropagation(depth: int, activation: model.Activation, rest: FindDeltas) -> FindDeltas:
    """A hidden layer gives its outputs to the rest, and gets its δ from them by the chain rule."""
    curve, slope = activation.curve, activation.slope

    def find(layers: Layers, s: Settings, x: Vector, targets: Vector) -> tuple[bool, Scalar]:
        layer, above = layers[depth], layers[depth + 1]
        for j in range(len(layer.z)):
            layer.output[j] = curve(neuron_sum(layer, s, j, x) - layer.threshold[j], MATH)
        mistake, loss = rest(layers, s, layer.output, targets)
        for j in range(len(layer.z)):
            passed_back = 0
            for k in range(len(above.z)):
                passed_back += above.delta[k] * above.weights[k][j]
            layer.delta[j] = passed_back * slope(layer.output[j])
        return mistake, loss

    return find


def balance(delta: Vector, true_class: int) -> None:
    """Its z is taken from every other, so by the chain rule its δ is minus the sum of theirs."""
    delta[true_class] = total = 0
    for k in range(len(delta)):
        total -= delta[k]
    delta[true_class] = total


def next_row(epochs: Epochs, place: int) -> Scalar:
    return epochs.order[place]


def prediction(s: Settings, net: Scalar, y: Scalar) -> Scalar:
    """ŷ in training, where a tie can count against the label y. So does an overflowed sum, NaN."""
    if (net == 0 and s.tie_is_mistake and s.band == NO_BAND) or net != net:
        return s.low if y == 1 else 1
    return decide(net, s.low, s.tie_fires, s.band)


def is_wrong(s: Settings, z: Scalar, target: Scalar) -> bool:
    """Whether z is on the wrong side for a target, which may be 0.9 where the label is 1."""
    net, is_positive = z - s.threshold, 2 * target > s.low + 1
    if abs(net) > max(s.band, 0):  # with no branch on the side, which the processor cannot guess
        return bool((net > 0) != is_positive)
    label = 1 if is_positive else s.low
    return bool(prediction(s, net, label) != label)


def neuron_sum(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    return weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input)


def net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    """How far neuron k's z is above the threshold."""
    return weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input) - s.threshold


def scores(layer: Neurons, s: Settings, x: Vector) -> None:
    for k in range(len(layer.z)):
        layer.z[k] = net_input(layer, s, k, x)


def largest(z: Vector) -> int:
    """The first of the largest."""
    best = 0
    for k in range(1, len(z)):
        if z[k] > z[best]:
            best = k
    return best
