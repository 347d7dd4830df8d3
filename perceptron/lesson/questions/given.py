"""All that a question states, what the engine makes of it, and the known slips that change it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import ACTIVATIONS, Network, Pass
from perceptron.engine.trace import Training
from perceptron.experiment.learning.task import Task
from perceptron.experiment.learning.training import learn
from perceptron.language import tr
from perceptron.lesson.explain.notation import ALPHA, DELTA, THETA, Y_HAT, Y
from perceptron.lesson.explain.numbers import show
from perceptron.read.spec.model import Model
from perceptron.read.spec.train import Train

_T = TypeVar("_T")
Changes = Callable[["Given"], Iterator[tuple[str, "Given"]]]


@dataclass(frozen=True, eq=False)
class Given:
    """A slip is the same question with one of these changed, which the engine then works again."""

    network: Network
    X: Array
    classes: tuple[str, ...]
    model: Model
    options: Train
    is_own: bool  # the inputs and the classes are the lesson's
    targets: Array | None = None

    @cached_property
    def passes(self) -> list[Pass]:
        return self.network.forward(self.X)

    @property
    def first(self) -> list[Pass]:
        """The forward pass for the first row, which is often the only one."""
        return [each.row(0) for each in self.passes]

    @property
    def verdicts(self) -> list[int]:
        return list(map(int, self.network.classify(self.passes[-1].z)))

    @property
    def labels(self) -> list[int]:
        """Each row's true class."""
        assert self.targets is not None
        return [class_of(self.network, target) for target in self.targets]

    @cached_property
    def training(self) -> Training:
        assert self.targets is not None
        network, rows, name = self.network, np.arange(len(self.X)), self.network.top.activation
        seen = replace(network, feature_map=None, sees_features=has_features(network))
        is_discrete = bool(self.classes) or network.decides
        task = Task(name, self.classes, network.outputs, self.targets, rows, is_discrete)
        X = network.feature_map(self.X) if network.feature_map else self.X
        return learn(self.model, self.options, task, seen, X, slice(None), compiled=False).training

    def with_network(self, **changes: Any) -> Self:
        return replace(self, network=replace(self.network, **changes))

    def with_options(self, **changes: Any) -> Self:
        return replace(self, options=self.options.model_copy(update=changes))

    def slips(self, answer: Callable[["Given"], _T], *kinds: Changes) -> list[tuple[str, _T]]:
        """Each hint, and what its slip leads to. One that makes training blow up leads nowhere."""
        changes = (each for kind in kinds for each in kind(self))
        return [(hint, found) for hint, changed in changes if (found := answer(changed))]


def has_features(network: Network) -> bool:
    return bool(network.feature_map or network.sees_features)


def class_of(network: Network, target: Array) -> int:
    if len(target) > 1:
        return int(np.argmax(target))
    return int(2 * target[0] > sum(network.activation.labels or (0, 1)))


def class_target(network: Network, index: int) -> list[int]:
    low, high = network.activation.labels or (0, 1)
    if network.outputs == 1:
        return [high if index else low]
    return [high if k == index else low for k in range(network.outputs)]


def class_label(network: Network, index: int) -> str:
    """For a class that is made up: the output that stands for it, or its neuron's number."""
    is_one = network.outputs == 1
    return show((network.activation.labels or (0, 1))[index] if is_one else index + 1).text


def in_the_sum(given: Given) -> Iterator[tuple[str, Given]]:
    network = given.network
    hint = tr("There is a tie. Did you use the other rule for one?")
    for tie in ("positive", "negative"):
        if tie != network.tie:
            yield hint, given.with_network(tie=tie)
    if any(layer.bias is not None for layer in network.layers):
        constant = network.bias_input
        yield tr("Did you forget the bias?"), given.with_network(bias_input=0 * constant)
        yield tr("Did you reverse the sign of the bias?"), given.with_network(bias_input=-constant)
    if network.threshold and not network.learns_threshold:
        hint = tr("Did you forget the threshold {threshold}?", threshold=THETA)
        yield hint, given.with_network(threshold=0 * network.threshold)


def in_the_activation(given: Given) -> Iterator[tuple[str, Given]]:
    network = given.network
    bare = [replace(layer, activation="identity") for layer in network.layers]
    if not ACTIVATIONS[network.top.activation].decides:
        hint = tr("That is the sum. Did you forget the activation?")
        yield hint, given.with_network(layers=(*network.hidden, bare[-1]), threshold=0)
    if network.hidden:
        hint = tr("Did you forget the activation of the hidden units?")
        yield hint, given.with_network(layers=(*bare[:-1], network.top))


def in_the_update(given: Given) -> Iterator[tuple[str, Given]]:
    network, options, rule = given.network, given.options, given.training.learning_rule
    assert options.rate and given.targets is not None
    yield tr("Did you reverse the sign of the update?"), given.with_options(rate=-options.rate)
    if options.rate != 1:
        yield tr("Did you leave out the rate {rate}?", rate=ALPHA), given.with_options(rate=1)
    if network.top.bias is not None:
        yield tr("Did you forget to update the bias?"), given.with_options(learn_bias=False)
    if options.l1 or options.l2:
        yield tr("Did you leave out the penalty?"), given.with_options(l1=0, l2=0)
    if options.momentum:
        yield tr("Did you leave out the momentum?"), given.with_options(momentum=0)
    if options.decay != "none":
        yield tr("The rate falls at each step. Did you keep it?"), given.with_options(decay="none")
    symbols = {"delta": DELTA, "target": Y, "output": Y_HAT}
    if network.top.activation == "sign" and rule.name == "perceptron":
        hint = tr("Did you use {target} where the rule has {target} − {output}?", **symbols)
        yield hint, given.with_options(rule="signed")
    if network.top.activation == "sign" and rule.name == "signed":
        hint = tr("Did you use {target} − {output} where the rule has {target}?", **symbols)
        yield hint, given.with_options(rule="perceptron")
    if network.top.activation == "sigmoid" and 0 <= given.targets.min() <= given.targets.max() <= 1:
        if "slope" in rule.formula:
            hint = tr("Did you leave the sigmoid's slope out of {delta}?", **symbols)
            yield hint, given.with_options(loss="cross-entropy")
        elif rule.formula == "y - y_hat":
            hint = tr("With this loss the sigmoid's slope cancels. Did you keep it?")
            yield hint, given.with_options(loss="squared")
