"""A network while it learns: the state that the rules work on, and the way back to a Network."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from random import Random
from typing import Any

import numpy as np

from perceptron.engine import epochs, rules
from perceptron.engine.activations import ACTIVATIONS, Array
from perceptron.engine.network import Layer, Network
from perceptron.engine.recipe import Examples, Recipe
from perceptron.engine.score import judge
from perceptron.engine.units import InWholeNumbers, parts

_SLOPED = {"relu": rules.RELU, "sigmoid": rules.SIGMOID, "tanh": rules.TANH}
_TIES = {"positive": rules.POSITIVE, "negative": rules.NEGATIVE, "mistake": rules.MISTAKE}


class Learner:
    def __init__(
        self, start: Network, examples: Examples, recipe: Recipe, ceiling: float, compiled: bool
    ) -> None:
        self.start, self.seen, self.state = start, 0, epochs.RUNNING
        self._unit: int | None = None
        if start.exact and recipe.rule != "delta":
            whole = InWholeNumbers.of(start, examples, recipe)
            compiled = compiled and whole.fit_in_floats()
            start, examples, recipe = whole.network, whole.examples, whole.recipe
            self._unit = whole.unit
            if compiled:
                start, examples = start.in_floats(), replace(examples, X=examples.X.astype(float))
        elif start.exact:
            compiled = False
        self._inner, self._examples, self._compiled = start, examples, compiled

        rule = _rule(recipe.rule, start.top.activation)
        if compiled:
            from perceptron.engine.compiled import compiled_loop

            plain = not recipe.shuffle and recipe.keep != "average" and start.band is None
            short = plain and start.single and recipe.rule != "delta" and start.inputs <= 32
            self._present = compiled_loop(rule, start.outputs == 1, short * ceil(start.inputs / 8))
        else:
            self._present = epochs.loop(rule)
        self._settings = self._settle(start, examples, recipe)
        self._layers = tuple(self._neurons(layer, recipe) for layer in start.layers)
        self.course = epochs.Course(
            X=self._vector(examples.X, copy=False),
            answers=self._vector(examples.answers, copy=False),
            labels=self._vector(examples.labels.view(np.uint64), np.uint64, copy=False),
            order=self._vector(np.arange(len(examples.X), dtype=np.uint32), np.uint32),
            shuffles=recipe.shuffle,
            dice=self._vector(np.array([_dice(recipe)]), np.int64),
            batch=recipe.batch,
            stops=recipe.stops and recipe.rule != "delta",
            ceiling=ceiling,
            mistakes=self._vector(np.zeros(recipe.epochs, dtype=int), np.int64),
            errors=self._vector(np.zeros(recipe.epochs)),
        )

    def learn(self, until: int, pause: bool = False) -> None:
        """Go on until so many rows have been seen, or with `pause` to the next mistake."""
        self.seen, self.state = self._present(
            self.course, self._layers, self._settings, self.seen, until, pause
        )

    def network(self) -> Network:
        return self._network([(layer.weights, layer.bias) for layer in self._layers])

    def average(self) -> Network:
        """The mean of the weights after each row seen."""
        late = self._network([(layer.late_weights, layer.late_bias) for layer in self._layers])
        seen = Fraction(self.seen) if self.start.exact else self.seen
        return self.network().map(lambda last, late: last - late / seen, late)

    def deltas(self) -> list[Array]:
        """Each layer's δ for the last row seen."""
        deltas = [np.array(layer.delta, self.start.top.weights.dtype) for layer in self._layers]
        return [parts(each, 1) for each in deltas] if self._unit else deltas

    def wrongness(self) -> Any:
        """How many rows are wrong now or, where targets are numbers, their squared error."""
        weights = [(layer.weights, layer.bias) for layer in self._layers]
        network, examples = _filled(self._inner, weights), self._examples
        top = network.forward(examples.X)[-1]
        if examples.judged:
            return np.count_nonzero(~judge(network, top.z, examples))
        return ((examples.targets - top.output) ** 2).sum()

    def _settle(self, network: Network, examples: Examples, recipe: Recipe) -> rules.Settings:
        activation = ACTIVATIONS[network.top.activation]
        number: Any = float if self._compiled else lambda value: value
        return rules.Settings(
            rate=number(recipe.rate),
            bias_input=number(network.bias_input),
            threshold=number(network.threshold),
            band=number(-1 if network.band is None else network.band),
            tie=_TIES[network.tie],
            low=number(activation.labels[0] if activation.labels else 0),
            adaline=activation.decides,
            contest=examples.contest,
            average=recipe.keep == "average",
        )

    def _neurons(self, layer: Layer, recipe: Recipe) -> rules.Neurons:
        matrix = np.zeros(layer.weights.shape, layer.weights.dtype)
        each = matrix[:, 0]
        return rules.Neurons(
            weights=self._matrix(layer.weights),
            bias=self._vector(each if layer.bias is None else layer.bias),
            activation=_SLOPED.get(layer.activation, rules.IDENTITY),
            learns_bias=recipe.learn_bias and layer.bias is not None,
            z=self._vector(each),
            output=self._vector(each),
            delta=self._vector(each),
            batch_weights=self._matrix(matrix),
            batch_bias=self._vector(each),
            late_weights=self._matrix(matrix),
            late_bias=self._vector(each),
        )

    def _matrix(self, weights: Array) -> rules.Vector:
        if not self._compiled:
            return weights.tolist()
        from perceptron.engine.simd import padded

        return padded(weights)

    def _vector(self, values: Array, dtype: type = float, copy: bool = True) -> rules.Vector:
        """Python is quickest on lists. numba compiles anew for each kind of array: give it one."""
        if not self._compiled:
            return values.tolist()
        if copy:
            return np.array(values, dtype, order="C")
        view: Array = np.ascontiguousarray(values, dtype).view()
        view.flags.writeable = False
        return view

    def _network(self, vectors: list[tuple[rules.Vector, rules.Vector]]) -> Network:
        network, unit = _filled(self.start, vectors), self._unit
        return network.map(lambda counts: parts(counts, unit)) if unit else network


def _filled(like: Network, vectors: list[tuple[rules.Vector, rules.Vector]]) -> Network:
    """A network like this one, with a copy of each layer's weights and bias, less any padding."""
    dtype = like.top.weights.dtype
    layers = tuple(
        Layer(
            np.array(weights, dtype)[:, : layer.weights.shape[1]],
            None if layer.bias is None else np.array(bias, dtype),
            layer.activation,
        )
        for layer, (weights, bias) in zip(like.layers, vectors, strict=True)
    )
    return replace(like, layers=layers)


def _rule(name: str, activation: str) -> epochs.Rule:
    if name == "perceptron":
        return rules.multiclass if activation == "argmax" else rules.perceptron
    return rules.signed if name == "signed" else rules.delta


def _dice(recipe: Recipe) -> int:
    return int(Random(f"shuffle {recipe.seed}").random() * 2**48) if recipe.shuffle else 0
