"""A network while it learns: the state that the loops work on, and the way back to a Network."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, TypeVar

import numpy as np

from perceptron.engine import state
from perceptron.engine.arrays import Array
from perceptron.engine.by_matrix import ByMatrix
from perceptron.engine.by_row import Method, Primitives, by_row
from perceptron.engine.gradient import loss_threshold
from perceptron.engine.model import ACTIVATIONS, NO_BAND, Layer, Network, Product, Scalar, Vector
from perceptron.engine.state import Epochs, Loop, Neurons, Review, Rows, Settings, loop
from perceptron.engine.trace import Examples, Hyperparameters, Snapshot

_Record = TypeVar("_Record")


def method_of(start: Network, hyper: Hyperparameters) -> Method:
    return Method(
        rule=hyper.rule,
        optimizer=hyper.optimizer,
        activation=start.activation,
        has_hidden=bool(start.hidden),
        adds_input=hyper.along_input and hyper.batch == 1,
        has_batches=hyper.batch > 1,
        picks_mistakes=hyper.picks_mistakes,
        dual=hyper.dual,
    )


class Backend:
    """Which loop runs, and the form in which it wants its numbers. This is by row, on lists."""

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        return loop(*by_row(method_of(start, hyper), Primitives()))

    def record(self, kind: type[_Record]) -> type[_Record]:
        return kind

    def activation(self, name: str) -> Any:
        return ACTIVATIONS[name]

    def number(self, value: Scalar) -> Scalar:
        return value

    def vector(self, values: Array, dtype: type = float) -> Vector:
        """One that the loop may change."""
        return values.tolist()

    def tally(self, count: int, dtype: type) -> Vector:
        return [dtype(0)] * count

    def weights(self, values: Array) -> Vector:
        return self.vector(values)

    def table(self, values: Array, dtype: type = float) -> Vector:
        """One that the loop only reads."""
        return values.tolist()


class Arrays(Backend):
    """On arrays of floats."""

    def number(self, value: Scalar) -> float:
        return float(value)

    def vector(self, values: Array, dtype: type = float) -> Vector:
        return np.array(values, dtype, order="C")

    def table(self, values: Array, dtype: type = float) -> Vector:
        return np.asarray(values, dtype)


class Matrices(Arrays):
    def __init__(self, product: Product, maths: Any = np) -> None:
        self.product, self.maths = product, maths

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        by_matrix = ByMatrix(hyper, self.product, self.maths)
        return loop(by_matrix.present, by_matrix.judge)


PYTHON = Backend()


class Learner:
    def __init__(
        self,
        start: Network,
        examples: Examples,
        hyper: Hyperparameters,
        ceiling: float,
        backend: Backend = PYTHON,
        one: int | None = None,
    ) -> None:
        """Where inputs are counted in small units, `one` is how many make 1."""
        self.start, self.seen, self.state = start, 0, state.RUNNING
        self._examples, self._hyper, self._backend, self._one = examples, hyper, backend, one
        self._run = backend.loop(start, hyper)
        self._layers = tuple(map(self._neurons, start.layers))
        self._settings = self._settings_for(start.tie == "mistake")
        self.epochs, self.review = self._epochs(ceiling), self._review()

    def make_room(self, epochs: int) -> None:
        """In the tallies, for more epochs than were first asked for. They must be lists."""
        for rows in [self.epochs.rows, *([self.review.held_out] if self.review else [])]:
            rows.mistakes += [0] * (epochs - len(rows.mistakes))
            rows.losses += [0.0] * (epochs - len(rows.losses))

    def learn(self, until: int, pause: bool = False) -> None:
        """Go on until so many rows have been seen, or with `pause` no further than an update."""
        own = self.epochs, self._layers, self._settings, self.review
        self.seen, self.state = self._run(*own, (self.seen, until, pause))

    def go_on_from(self, network: Network) -> None:
        """Take these weights for its own. What the optimizer remembers stays."""
        for own, layer in zip(self._layers, network.layers, strict=True):
            own.weights[:] = self._backend.weights(layer.weights)
            if layer.bias is not None:
                own.bias[:] = self._backend.vector(layer.bias)

    def check_convergence(self) -> None:
        """Where each step is a mistake, the last may have been enough. A copy tries one more."""
        now = filled(self.start, ((layer.weights, layer.bias) for layer in self._layers))
        hyper = replace(self._hyper, epochs=1)
        copy = Learner(now, self._examples, hyper, np.inf, self._backend, self._one)
        copy.learn(1)
        if copy.state == state.CONVERGED and not copy.seen:
            self.state = state.CONVERGED

    def network(self) -> Network:
        return self._network((layer.weights, layer.bias) for layer in self._layers)

    def remembered(self) -> dict[str, Network]:
        """What the optimizer keeps for each weight and bias."""
        return {name: self._kept(at) for at, name in enumerate(self._hyper.optimizer.remembers)}

    def average(self) -> Network:
        """The mean of the weights after each row seen."""
        late = self._kept(state.LATE)
        seen = Fraction(self.seen) if late.exact else self.seen
        return self.network().map(lambda last, late: last - late / seen, late)

    def pocket(self) -> Snapshot | None:
        """With `keep: best`, the best weights so far."""
        epoch = int(self.review.best[1]) if self.review else 0
        return Snapshot(epoch, self._kept(state.POCKET)) if epoch else None

    def deltas(self) -> list[Array]:
        """Each layer's δ for the last row seen."""
        return [np.array(layer.delta, self.start.top.weights.dtype) for layer in self._layers]

    def _kept(self, slot: int) -> Network:
        return self._network((it.weight_state[slot], it.bias_state[slot][0]) for it in self._layers)

    def _network(self, vectors: Iterable[tuple[Vector, Vector]]) -> Network:
        return filled(self.start, vectors)

    def _neurons(self, layer: Layer, shared: Neurons | None = None) -> Neurons:
        backend, hyper = self._backend, self._hyper
        zeros = np.zeros(len(layer.weights), layer.weights.dtype)
        bias = zeros if layer.bias is None else layer.bias
        # Most training keeps nothing beside the weights, and large lists take time to make.
        is_bare = hyper.along_input and hyper.batch == 1 and hyper.keep == "last"
        is_bare = is_bare and not (hyper.tolerance or hyper.any_order)

        def kept(values: Array) -> Vector:
            slots = np.zeros((0 if is_bare else state.SLOTS, *values.shape), values.dtype)
            slots[state.PREVIOUS :] = values
            return backend.weights(slots)

        return backend.record(Neurons)(
            weights=shared.weights if shared else backend.weights(layer.weights),
            bias=shared.bias if shared else backend.vector(bias),
            threshold=backend.vector(zeros if layer.threshold is None else layer.threshold),
            weight_state=shared.weight_state if shared else kept(layer.weights),
            bias_state=shared.bias_state if shared else kept(bias[np.newaxis]),
            learns_bias=hyper.learn_bias and layer.bias is not None,
            activation=backend.activation(layer.activation),
            z=backend.vector(zeros),
            output=backend.vector(zeros),
            delta=backend.vector(zeros),
        )

    def _settings_for(self, tie_is_mistake: bool) -> Settings:
        start, hyper, number = self.start, self._hyper, self._backend.number
        return self._backend.record(Settings)(
            l1=number(hyper.l1),
            l2=number(hyper.l2),
            momentum=number(hyper.momentum),
            penalises=bool(hyper.l1 or hyper.l2),
            average=hyper.keep == "average",
            bias_input=number(start.bias_input),
            threshold=number(start.threshold),
            loss_threshold=number(loss_threshold(start, hyper.rule)),
            margin=number(hyper.rule.margin or 0),
            band=number(NO_BAND if start.band is None else start.band),
            tie_fires=start.tie_fires,
            tie_is_mistake=tie_is_mistake,
            low=number((start.activation.labels or (0, 1))[0]),
            discrete=self._examples.discrete,
            one_hot=self._examples.one_hot,
        )

    def _rows(self, examples: Examples) -> Rows:
        backend, epochs = self._backend, self._hyper.epochs
        return backend.record(Rows)(
            X=backend.table(examples.X),
            answers=backend.table(examples.answers),
            labels=backend.table(examples.labels, int),
            mistakes=backend.tally(epochs, int),
            losses=backend.tally(epochs, float),
        )

    def _epochs(self, ceiling: float) -> Epochs:
        backend, hyper, rows = self._backend, self._hyper, len(self._examples.X)
        is_random = hyper.shuffle or hyper.picks_mistakes
        seed = int(Random(f"shuffle {hyper.seed}").random() * 2**48) if is_random else 0
        order = np.arange(rows, dtype=np.uint32) if hyper.order is None else hyper.order
        return backend.record(Epochs)(
            rows=self._rows(self._examples),
            row_mistakes=backend.vector(np.zeros(rows, np.uint32), np.uint32),
            order=backend.vector(order, np.uint32),
            shuffles=hyper.shuffle,
            random_state=backend.vector(np.array([seed]), np.int64),
            rate=backend.number(hyper.rate),
            decay=state.DECAYS.index(hyper.decay),
            batch=hyper.batch,
            stops=hyper.stops,
            ceiling=ceiling,
            unit_vector=backend.vector(np.zeros(rows * hyper.dual, int)),
            one=backend.number(self._one or (Fraction(1) if self.start.exact else 1)),
        )

    def _review(self) -> Review | None:
        backend, hyper, examples = self._backend, self._hyper, self._examples
        if not (examples.held_out or hyper.keep == "best" or hyper.tolerance):
            return None
        return backend.record(Review)(
            layers=tuple(map(self._neurons, self.start.layers, self._layers)),
            settings=self._settings_for(tie_is_mistake=False),
            held_out=self._rows(examples.held_out or replace(examples, X=examples.X[:0])),
            keeps_best=hyper.keep == "best",
            best=backend.vector(np.zeros(2, int)),
            squared_tolerance=backend.number(hyper.tolerance**2),
        )


def filled(like: Network, vectors: Iterable[tuple[Vector, Vector]]) -> Network:
    """A network like this one, with a copy of each layer's weights and bias, less any padding."""
    dtype = like.top.weights.dtype
    layers = tuple(
        Layer(
            np.array(weights, dtype)[:, : layer.weights.shape[1]],
            None if layer.bias is None else np.array(bias, dtype)[: len(layer.bias)],
            layer.activation,
            layer.threshold,
        )
        for layer, (weights, bias) in zip(like.layers, vectors, strict=True)
    )
    return replace(like, layers=layers)
