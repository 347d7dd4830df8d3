"""One call of a student's function: what goes in, the engine's answer, and if theirs may differ."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any, Literal

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.gradient import gradient_from
from perceptron.engine.model import Network
from perceptron.engine.rules import signed
from perceptron.engine.score import row_losses
from perceptron.engine.trace import Step, Training
from perceptron.lesson.questions.given import Given

Function = Literal["predict", "update", "train", "loss", "gradient"]
Plain = Any  # a float, an array of floats, or a list or a pair of these

_TOLERANCE, _HAIR = 1e-6, 1e-9


@dataclass(frozen=True, eq=False)
class Trial:
    function: Function
    given: Given
    run: Training | None = None  # a longer one, which has taken its last step already
    recorded: Step | None = None  # that step
    row: int | None = None  # of the lesson's own, where no step tells that
    is_own: bool = False
    is_exact: bool = False  # made so that no float in it is rounded

    @property
    def training(self) -> Training:
        return self.run or self.given.training

    @property
    def step(self) -> Step:
        return self.recorded or self.training.steps[-1]

    @property
    def start(self) -> Array:
        return flat(parameters(self.given.network))

    def arguments(self) -> dict[str, Plain]:
        """New copies each time, so a function may change them."""
        given, (w, b) = self.given, parameters(self.given.network)
        is_theta = given.network.learns_threshold and not given.network.hidden
        named = {"w": w, "theta" if is_theta else "b": b}
        if self.function == "predict":
            return named | {"x": given.X[0].astype(float)}
        y, rate = self.targets, float(given.options.rate or 0)
        if self.function == "train":
            rows = {"X": given.X.astype(float), "y": (y if y.shape[1] > 1 else y[:, 0]).copy()}
            return named | rows | {"rate": rate, "epochs": given.options.epochs}
        named |= {"x": given.X[0].astype(float), "y": of_each(y[0])}
        return named | {"rate": rate} if self.function == "update" else named

    @cached_property
    def targets(self) -> Array:
        """As the rule reads them."""
        assert self.given.targets is not None
        targets, rule = self.given.targets.astype(float), self.training.learning_rule
        return np.asarray(signed(targets), float) if rule.signed_targets else targets

    @cached_property
    def answer(self) -> Plain:
        given = self.given
        if self.function == "predict":
            return of_each(given.first[-1].output)
        if self.function == "loss":
            rule, targets = self.training.learning_rule, self.step.target[np.newaxis]
            return of_each(row_losses(given.network, rule, targets, given.passes[-1]))
        if self.function == "gradient":
            return self.gradient([each[np.newaxis] for each in self.step.deltas])
        return parameters(self.recorded.after if self.recorded else given.training.network)

    def gradient(self, deltas: list[Array]) -> Plain:
        inputs = [done.x for done in self.given.passes]
        return parameters(gradient_from(self.given.network, inputs, deltas, self.training.hyper))

    def at(self, step: Step) -> "Trial":
        """The one `update` that is this step of its training."""
        assert self.given.targets is not None
        one = replace(self.given, network=step.before, X=step.x[np.newaxis])
        one = replace(one, targets=self.given.targets[[step.row]])
        return Trial("update", one.with_options(epochs=1))

    def beginnings(self) -> Iterator["Trial"]:
        """Of `train`: calls that end after each of its steps in turn, or else after each batch."""
        given, rows = self.given, len(self.given.X)
        assert given.targets is not None
        batch = given.training.hyper.batch
        for step in given.training.steps:
            if step.number % rows == 0:
                shorter = given.with_options(epochs=step.epoch)
            elif batch == 1 or (step.updated and step.epoch == 1):
                order = np.arange(step.number) % rows  # later epochs, as one long table
                shorter = replace(given, X=given.X[order], targets=given.targets[order])
                shorter = shorter.with_options(epochs=1)
            else:
                continue
            yield replace(self, given=shorter, run=given.training, recorded=step)

    @cached_property
    def nudged(self) -> list[Plain]:
        """The answers from weights that are a hair away, on either side: a tie falls both ways."""
        given, random = self.given, Random(0)
        network, hair = given.network.in_floats(), np.vectorize(lambda _: random.gauss(0, _HAIR))
        noise = network.map(lambda w: hair(w) * (1 + abs(w)))
        targets = None if given.targets is None else given.targets.astype(float)
        given = replace(given, X=given.X.astype(float), targets=targets)
        moved = (network.map(way, noise) for way in (np.add, np.subtract))
        return [Trial(self.function, replace(given, network=each)).answer for each in moved]

    @property
    def _is_delicate(self) -> bool:
        return not all(agree(each, self.answer) for each in self.nudged)

    @property
    def _is_at_a_tie(self) -> bool:
        """Whether the least change to the weights would change its answer, or its last update."""
        if self.function != "train":
            return self._is_delicate
        steps, is_smooth = self.given.training.steps, not self.training.learning_rule.whole_delta
        last = (self.at(step) for step in steps if step.t == steps[-1].t)
        return any(each._is_delicate for each in last) or (is_smooth and self._is_delicate)

    @property
    def is_open(self) -> bool:
        """Whether a right program may differ: rounding settles a tie, or a loss has no slope."""
        is_settled = self.is_exact or _survives_floats(self)
        return (self.function == "gradient" or not is_settled) and self._is_at_a_tie


def agree(theirs: Plain, ours: Plain) -> bool:
    return len(flat(theirs)) == len(flat(ours)) and not differing(theirs, ours).any()


@np.errstate(all="ignore")
def differing(theirs: Plain, ours: Plain) -> Array:
    expected = flat(ours)
    return ~(abs(flat(theirs) - expected) <= _TOLERANCE * (1 + abs(expected)))


def _survives_floats(trial: Trial) -> bool:
    """Whether each number is a short binary fraction, so that sums are exact in any order."""
    given, network = trial.given, trial.given.network
    numbers = [*trial.start]
    if trial.function == "train":
        numbers += [n for step in given.training.steps for n in flat(parameters(step.before))]
        numbers += [given.options.rate, given.options.momentum] * any(numbers)
    if any(numbers):
        numbers += [*given.X.flat, network.bias_input]
    numbers += [network.threshold, network.band or 0]
    numbers += [n for it in network.hidden if it.threshold is not None for n in it.threshold]
    is_rational = all(layer.activation not in ("sigmoid", "tanh") for layer in network.hidden)
    return is_rational and all(float(n) * 2**16 % 1 == 0 for n in numbers)


def of_each(values: Array) -> Plain:
    """A number for each neuron. One neuron's is not wrapped in an array."""
    return float(values[0]) if values.shape == (1,) else values.astype(float)


def parameters(network: Network) -> tuple[Plain, Plain]:
    """`w` and `b`. A bias that is lacking is 0, and a learnt threshold takes a bias's place."""
    weights = [layer.weights.astype(float) for layer in network.layers]
    biases = [np.zeros(len(it.weights)) if it.bias is None else it.bias for it in network.layers]
    if network.learns_threshold:
        biases[-1] = np.array([network.threshold])
    if network.hidden:
        return weights, [each.astype(float) for each in biases]
    return weights[0][0] if network.single else weights[0], of_each(biases[0])


def flat(value: Plain) -> Array:
    if isinstance(value, list | tuple):
        return np.concatenate([flat(each) for each in value])
    return np.ravel(value)


def described(value: Any, depth: int = 0) -> str:
    """Its type and shape, as in (array[2], float)."""
    if isinstance(value, list | tuple) and depth < 3:
        items = ", ".join(described(each, depth + 1) for each in value[:8])
        items += ", …" * (len(value) > 8)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, np.ndarray):
        return f"array[{'×'.join(map(str, value.shape))}]"
    return "float" if isinstance(value, float) else type(value).__name__
