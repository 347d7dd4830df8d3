"""The lesson's model at a size that a pencil can manage, and numbers to put into it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.feature_map import Formulas
from perceptron.engine.gradient import is_adaline
from perceptron.engine.kernel import Kernel, kernel_of
from perceptron.engine.model import ACTIVATIONS, Layer, Network
from perceptron.engine.rules import rule_for
from perceptron.experiment.analysis.worked_cases import example, span
from perceptron.experiment.results import Results
from perceptron.lesson.explain.numbers import meaning
from perceptron.lesson.questions.given import Given, class_label, class_of, class_target
from perceptron.read.spec.train import Train

WHOLE = tuple(map(Fraction, (-3, -2, -1, 1, 2, 3)))
_TENTHS = tuple(Fraction(n, 10) for n in range(-9, 10) if n)
_INPUTS = WHOLE[1:]
_RATES = (Fraction(1, 10), Fraction(1, 5), Fraction(1, 2))
_OWN_WEIGHTS, OWN_INPUTS, _OWN_NUMBERS = 6, 20, 100  # attempts, before each is given up
_MOST_INPUTS, _MOST_FEATURES, _MOST_NEURONS = 4, 5, 3  # the last in a layer
_MOST_ROWS, _MOST_STEPS = 500, 30  # of the lesson, that are looked at
_ROW_BY_ROW = {
    "epochs": 1,
    "stop": "never",
    "batch": 1,
    "scale": "none",
    "shuffle": False,
    "order": None,
    "pick": "next",
    "keep": "last",
    "tolerance": 0,
}


class SmallModel:
    """Has the lesson's form, and as many of its numbers as suit a question."""

    def __init__(
        self, results: Results, random: Random, *, fresh: bool = False, secret: bool = False
    ) -> None:
        """With `fresh` it only comes near the lesson's weights. `secret` ones it leaves alone."""
        self.results, self.random, self._fresh, self._secret = results, random, fresh, secret
        self.original = results.network  # the lesson's own, at its full size
        self.attempt = 0  # at one question; later ones stray further from the lesson's numbers
        self.coin_toss = False  # kept over many attempts, so that retries favour no outcome
        original, training = self.original, results.training
        usual = rule_for(None, original.top.activation, bool(original.hidden))
        self.rule = training.learning_rule if training else usual
        self.kernel = kernel_of(original)
        self._model = results.spec.model.model_copy(update={"threshold": None, "weights": "zeros"})
        self._options = (results.spec.train or Train()).model_copy(update=_ROW_BY_ROW)
        self._exact = (
            all(ACTIVATIONS[layer.activation].rational for layer in original.layers)
            and self.rule.rational
            and (not training or training.hyper.optimizer.rational)
            and self._options.decay != "1/sqrt(t)"
            and not (self.kernel and self.kernel.kind == "rbf")
        )

    def draw(self, rows: int = 1, *, learning: bool = False) -> Given | None:
        """A model and different inputs. For `learning` it is untrained, and they have targets."""
        values: Sequence[Sequence[Fraction]] = self.input_values
        is_own = bool(values) and self.attempt < OWN_INPUTS
        if learning and self.rule.descends and any(max(-v[0], v[-1]) > 10 for v in values):
            is_own = False
        # A prediction that is far out would give large numbers to carry.
        is_near = is_own and not (learning and self.original.activation.labels)
        own = self._own_network if is_near else None
        network = self._near(own, learning) if own else self.made_up(is_own)
        X = self.points(values if is_own else [_INPUTS] * network.inputs, rows)
        if len(X) < min(rows, 3) or not any(map(any, X)):
            return None
        given = self.given(network, X, is_own)
        if not _is_manageable(given) or self._is_on_the_page(given):
            return None
        if not learning:
            return given
        targets = self.numbers([self._target(given, x) for x in given.X])
        if not all(map(_is_tidy, targets.flat)):
            return None
        return replace(given, targets=targets).with_options(rate=self._rate(given))

    def points(self, values: Sequence[Sequence[Fraction]], most: int) -> list[tuple[Fraction, ...]]:
        """No two alike."""
        found: dict[tuple[float, ...], tuple[Fraction, ...]] = {}
        for _ in range(4 * most):
            point = tuple(map(self.random.choice, values))
            found[tuple(map(float, point))] = point
            if len(found) == most:
                break
        return list(found.values())

    def given(self, network: Network, X: Any, is_own: bool = False) -> Given:
        classes = self.results.classes
        if classes and not is_own:
            classes = tuple(class_label(network, each) for each in range(max(2, network.outputs)))
        return Given(network, self.numbers(X), classes, self._model, self._options, is_own)

    def made_up(self, is_own: bool = False, inputs: int = 0, *, whole: bool = False) -> Network:
        """With other weights. Unless it takes the lesson's own inputs, it has two at most."""
        original, choice = self.original, self.random.choice
        is_smooth = self.rule.descends or not self._exact
        sizes = _TENTHS if is_smooth and not whole else WHOLE
        width = original.layers[0].weights.shape[1]
        width, layers = width if is_own else inputs or min(width, 2), []
        for layer in (*original.hidden[:2], original.top):
            count = min(len(layer.weights), _MOST_NEURONS if layer is original.top else 2)
            weights = self.numbers([[choice(sizes) for _ in range(width)] for _ in range(count)])
            bias = None if layer.bias is None else self.numbers([choice(sizes) for _ in weights])
            fixed = None if layer.threshold is None else self.numbers([abs(choice(sizes))] * count)
            layers.append(Layer(weights, bias, layer.activation, fixed))
            width = count
        is_midway = is_adaline(original, self.rule) and not original.learns_threshold
        is_free = original.has_threshold and not is_midway
        network = self._in_form(layers, abs(choice(sizes)) if is_free else original.threshold)
        if self._secret and _parameters(network) == _parameters(original):
            return self.made_up(is_own, inputs, whole=whole)
        if self.kernel:
            return self._with_kernel(network, self.kernel)
        if is_own:
            return network
        has_features = original.sees_features or bool(original.feature_map)
        return replace(network, feature_map=None, sees_features=has_features)

    def numbers(self, values: Any) -> Array:
        if not self._exact:
            return np.array(values, dtype=float)
        return np.asarray(np.frompyfunc(meaning, 1, 1)(np.array(values, dtype=object)))

    def _with_kernel(self, network: Network, original: Kernel) -> Network:
        """Three rows, each with its class and its count."""
        rows = self.numbers(self.points([(*WHOLE[2:4], Fraction(0), WHOLE[4])] * 2, 3))
        labels = [index % max(2, network.outputs) for index in range(len(rows))]
        signs = np.sign(np.array([class_target(network, label) for label in labels]) * 2 - 1)
        counts = [[self.random.randint(1, 3) for _ in rows] for _ in range(network.outputs)]
        offset, gamma = self.numbers([original.offset if original.offset in (0, 1, 2) else 1, 0.5])
        kernel = Kernel(original.kind, min(original.degree, 3), offset, gamma, rows, signs)
        network = network.with_top(self.numbers(counts * signs.T), network.top.bias)
        return replace(network, feature_map=kernel)

    def _target(self, given: Given, x: Array) -> Any:
        """The lesson's own, or else what its model says; for made-up inputs, any."""
        network, known = given.network, self.own_target(x)
        # Numbers to predict may be out of reach of any small model. A class never is.
        is_kept = given.classes or self.attempt < _OWN_NUMBERS
        if known is not None and len(known) == network.outputs and is_kept:
            return known
        if given.is_own:
            return self._prediction(x)
        if given.classes or network.activation.one_for_each_class:
            return class_target(network, self.random.randrange(max(2, network.outputs)))
        choices = network.activation.labels or (1, 2, 3, 4)
        return [self.random.choice(choices) for _ in range(network.outputs)]

    def _rate(self, given: Given) -> Fraction:
        """Where δ grows with the error, one that does not overshoot by much."""
        network = given.network
        if not self.rule.descends and len(given.X) > 1:
            return Fraction(1, self.random.randint(1, 2))
        if not self.rule.descends or self.rule.margin or not network.activation.rational:
            return _RATES[-1] if network.hidden else self.random.choice(_RATES)
        reach = 1 + float((given.passes[0].x ** 2).sum(axis=1).max())
        return self.random.choice([each for each in _RATES if each * reach < 2] or [_RATES[0] ** 2])

    def _near(self, own: Network, learning: bool) -> Network:
        if not (self._fresh or learning) and self.attempt < _OWN_WEIGHTS:
            return own

        def nudged(values: Array) -> Array:
            is_whole = self._exact and all(value == int(value) for value in values.flat)
            grain = Fraction(1, 1 if is_whole else 10)
            moved = [meaning(v) + grain * self.random.randint(-4, 4) or grain for v in values.flat]
            return self.numbers(moved).reshape(values.shape)

        return own.map(nudged)

    def _in_form(self, layers: list[Layer], threshold: Number) -> Network:
        original = self.original
        constant = original.bias_input if original.bias_input in (-2, -1, -0.5, 0.5, 2) else 1
        band = min(_tidied(original.band or 0), Fraction(1))
        threshold, constant, band = self.numbers([_tidied(threshold), constant, band]).tolist()
        network = replace(original, layers=tuple(layers), threshold=threshold, bias_input=constant)
        return network if original.band is None else replace(network, band=band)

    @cached_property
    def _own_network(self) -> Network | None:
        original, tidied = self.original, np.frompyfunc(_tidied, 1, 1)
        is_wide = any(len(layer.weights) > _MOST_NEURONS for layer in original.layers)
        if is_wide or original.hidden[1:] or (original.hidden and self.results.training):
            return None
        layers = list(original.map(lambda values: self.numbers(tidied(values))).layers)
        for at, each in enumerate(layers):
            if each.threshold is not None:
                layers[at] = replace(each, threshold=self.numbers(tidied(each.threshold)))
        own = self._in_form(layers, original.threshold)
        return own if max(map(abs, _parameters(own))) <= 50 and layers[0].weights.any() else None

    @cached_property
    def input_values(self) -> list[list[Fraction]]:
        """What each input may be, in order.

        There are none where they would not suit a pencil, or would give something away. The model
        is then made up too, and neither its weights nor its targets owe anything to the lesson's.
        """
        results, network, features = self.results, self.original, self.original.feature_map
        if (
            results.private
            or self._secret
            or results.scaling
            or network.inputs > _MOST_INPUTS
            or network.outputs > _MOST_NEURONS
            or network.layers[0].weights.shape[1] > _MOST_FEATURES
            or (features and not (isinstance(features, Formulas) and features.rational))
            or any(feature.group for feature in results.features)
        ):
            return []
        values = [self._values_of(index) for index in range(network.inputs)]
        return values if all(values) else []

    def own_target(self, x: Array) -> Array | None:
        """Where these inputs are one of the lesson's rows."""
        return self._rows.get(tuple(map(float, x)))

    def _prediction(self, x: Array) -> list[int] | list[float]:
        """What the lesson's model says, as a target."""
        network = self.original.in_floats()
        with np.errstate(all="ignore"):
            top = network.forward(x[np.newaxis].astype(float))[-1]
        if self.results.classes:
            return class_target(network, max(0, network.classify(top.z)[0]))
        if network.activation.normalises:
            return class_target(network, int(top.z.argmax()))
        output = np.nan_to_num(top.output[0]).clip(-1e6, 1e6)
        return list(np.round(output, 1 if network.activation.labels else 0).tolist())

    def contradicts(self, X: Array, labels: list[int]) -> bool:
        """Whether any of the lesson's rows is put in another class."""
        known = zip(map(self.own_target, X), labels, strict=True) if self.results.classes else ()
        return any(y is not None and class_of(self.original, y) != label for y, label in known)

    def _is_on_the_page(self, given: Given) -> bool:
        """Whether the page may well show this very sum: as a case, in a table or in a step."""
        is_alike = self.input_values and given.network.parameters == self.original.parameters
        if not is_alike or _parameters(given.network) not in self._shown_weights:
            return False
        cases = [*self.results.cases.values(), example(self.results)]
        shown = {*self._rows, *(tuple(map(float, case.x)) for case in cases)}
        return any(set(x) <= {0, 1} or tuple(map(float, x)) in shown for x in given.X)

    def _values_of(self, index: int) -> list[Fraction]:
        results = self.results
        if results.features[index].binary:
            return [Fraction(0), Fraction(1)]
        if results.data and set(results.data.X[:_MOST_ROWS, index]) == {-1, 1}:
            return [Fraction(-1), Fraction(1)]
        low, high = span(results, index)
        whole = [n for n in range(-100, 101) if n and low <= n <= high]
        tenths = [n for n in range(-30, 31) if n and low <= n / 10 <= high]
        values = [Fraction(n) for n in whole] if whole[2:] else [Fraction(n, 10) for n in tenths]
        return values if values[2:] else []

    @cached_property
    def _rows(self) -> dict[tuple[float, ...], Array]:
        if self.results.private or self.original.inputs > _MOST_INPUTS:
            return {}
        return {
            tuple(map(float, x)): y
            for rows in filter(None, [self.results.test, self.results.rows])
            for x, y in zip(rows.take(slice(_MOST_ROWS)), rows.targets, strict=False)
        }

    @cached_property
    def _shown_weights(self) -> set[tuple[float, ...]]:
        results = self.results
        steps = results.training.recorded_updates[:_MOST_STEPS] if results.training else []
        networks = [results.network, results.start, *(step.after for step in steps)]
        # Rounded too, since a sum with the same weights to fewer digits is hardly a new one.
        shown = map(_parameters, networks)
        return {tuple(round(n, places) for n in each) for each in shown for places in (1, 2)}


@np.errstate(all="ignore")
def has_short_features(given: Given) -> bool:
    try:
        features = given.passes[0].x
    except ZeroDivisionError:
        return False
    if (kernel := kernel_of(given.network)) and kernel.kind == "rbf":
        return bool(features.min() > 0.005)
    return not given.network.feature_map or all(map(_is_tidy, features.flat))


def _is_manageable(given: Given) -> bool:
    """Whether every feature is short, and no curve is flat or at a point that needs no work."""
    if not has_short_features(given):
        return False
    network, passes = given.network, given.passes
    for layer, done in zip(network.layers, passes, strict=True):
        activation = ACTIVATIONS[layer.activation]
        net = network.net(layer, done.z)
        if not network.exact and min(abs(net).min(), abs(done.z).min()) < 0.05:
            return False  # rounding could decide it
        if layer.activation == "relu" and not (net.all() and (net > 0).any()):
            return False
        if not activation.rational and activation.labels:
            low, high = activation.labels
            if done.output.min() < low + 0.04 or done.output.max() > high - 0.04:
                return False
    z = passes[-1].z
    return network.exact or network.outputs == 1 or bool(np.diff(np.sort(z))[:, -1].min() > 0.05)


def _is_tidy(number: Number) -> bool:
    return -1000 < number < 1000 and 100 % meaning(number).denominator == 0


def _tidied(number: Number) -> Fraction:
    return meaning(number) if _is_tidy(number) else Fraction(round(meaning(number) * 10), 10)


def _parameters(network: Network) -> tuple[float, ...]:
    numbers = (value for each in network.parts for value in each.flat)
    return (*map(float, numbers), float(network.threshold))
