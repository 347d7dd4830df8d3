"""A network while it learns: the state that the loops work on, and the way back to a Network."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

import numpy as np

from perceptron.engine import state
from perceptron.engine.arrays import Array
from perceptron.engine.by_matrix import by_matrix
from perceptron.engine.by_row import by_row
from perceptron.engine.gradient import loss_threshold
from perceptron.engine.model import ACTIVATIONS, NO_BAND, Layer, Network, Product, Scalar, Vector
from perceptron.engine.state import Epochs, Layers, Loop, Method, Neurons, Review, Rows, Settings
from perceptron.engine.trace import Examples, Hyperparameters


def method_of(start: Network, hyper: Hyperparameters) -> Method:
    return Method(
        rule=hyper.rule,
        optimizer=hyper.optimizer,
        activations=tuple(ACTIVATIONS[layer.activation] for layer in start.layers),
        adds_input=hyper.along_input and hyper.batch == 1,
        has_batches=hyper.batch > 1,
        picks_mistakes=hyper.picks_mistakes,
        dual=hyper.dual,
    )


class Backend(NamedTuple):
    """Which loop runs, and the form in which it wants its numbers."""

    loop_for: Callable[[Method], Loop]
    on_lists: bool = False  # of any kind of number, and otherwise on arrays of floats
    padded: Callable[[Array], Array] | None = None  # makes a copy of weights with longer rows
    packed: Callable[[Any], tuple[Epochs, Layers, Settings, Review | None]] = lambda state: state

    def number(self, value: Scalar) -> Scalar:
        return value if self.on_lists else float(value)

    def vector(self, values: Array, dtype: type = float) -> Vector:
        """One that the loop may change."""
        return values.tolist() if self.on_lists else np.array(values, dtype, order="C")

    def weights(self, values: Array) -> Vector:
        return self.padded(values) if self.padded else self.vector(values)

    def table(self, values: Array, dtype: type = float) -> Vector:
        """One that the loop only reads. numba would compile anew for any other kind of array."""
        if self.on_lists:
            return values.tolist()
        # An unsigned index need not be checked for counting from the end.
        view: Array = np.ascontiguousarray(values, dtype).view(np.uint if dtype is int else dtype)
        view.flags.writeable = False
        return view


PYTHON = Backend(lambda method: state.loop(*by_row(method)), on_lists=True)


def matrices(product: Product, maths: Any = np) -> Backend:
    return Backend(lambda method: state.loop(*by_matrix(method, product, maths)))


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
        self._run = backend.loop_for(method_of(start, hyper))
        self._layers, self._settings = tuple(map(self._neurons, start.layers)), self._constants()
        self.epochs, self.review = self._epochs(ceiling), self._review()
        self._own = backend.packed((self.epochs, self._layers, self._settings, self.review))

    def learn(self, until: int, pause: bool = False) -> None:
        """Go on until so many rows have been seen, or with `pause` no further than an update."""
        self.seen, self.state = self._run(*self._own, (self.seen, until, pause))

    def go_on_from(self, network: Network) -> None:
        """Take these weights for its own. What the optimizer remembers stays."""
        for own, layer in zip(self._layers, network.layers, strict=True):
            own.weights[:] = self._backend.weights(layer.weights)
            if layer.bias is not None:
                own.bias[:] = self._backend.vector(layer.bias)

    def check_convergence(self) -> None:
        """Where each step is a mistake, the last may have been enough. A copy tries one more."""
        now, hyper = self._as(self.start), replace(self._hyper, epochs=1)
        copy = Learner(now, self._examples, hyper, np.inf, self._backend, self._one)
        copy.learn(1)
        if copy.state == state.CONVERGED and not copy.seen:
            self.state = state.CONVERGED

    def network(self, slot: int | None = None) -> Network:
        """The weights and biases, or what is kept for each in a slot."""
        return self._as(self.start, slot)

    def remembered(self) -> dict[str, Network]:
        """What the optimizer keeps for each weight and bias."""
        return {name: self.network(at) for at, name in enumerate(self._hyper.optimizer.remembers)}

    def average(self) -> Network:
        """The mean of the weights after each row seen."""
        late = self.network(state.LATE)
        seen = Fraction(self.seen) if late.exact else self.seen
        return self.network().map(lambda last, late: last - late / seen, late)

    def deltas(self) -> list[Array]:
        """Each layer's δ for the last row seen."""
        return [np.array(layer.delta, self.start.top.weights.dtype) for layer in self._layers]

    def _as(self, like: Network, slot: int | None = None) -> Network:
        """A copy, less any padding, in the shape of a network."""
        layers, dtype = [], like.top.weights.dtype
        for old, own in zip(like.layers, self._layers, strict=True):
            weights = np.array(own.weights if slot is None else own.weight_state[slot], dtype)
            bias = np.array(own.bias if slot is None else own.bias_state[slot][0], dtype)
            weights, has_bias = weights[:, : old.weights.shape[1]], old.bias is not None
            layers.append(Layer(weights, bias if has_bias else None, old.activation, old.threshold))
        return replace(like, layers=tuple(layers))

    def _neurons(self, layer: Layer) -> Neurons:
        backend, hyper = self._backend, self._hyper
        zeros = np.zeros(len(layer.weights), layer.weights.dtype)
        bias = zeros if layer.bias is None else layer.bias
        # Most training keeps nothing beside the weights, and large lists take time to make.
        is_bare = hyper.along_input and hyper.batch == 1 and hyper.keep == "last"
        is_bare = is_bare and not (hyper.tolerance or hyper.any_order)

        def kept(values: Array) -> Array:
            slots = np.zeros((0 if is_bare else state.SLOTS, *values.shape), values.dtype)
            slots[state.PREVIOUS :] = values
            return slots

        return Neurons(
            weights=backend.weights(layer.weights),
            bias=backend.vector(bias),
            threshold=backend.vector(zeros if layer.threshold is None else layer.threshold),
            weight_state=backend.weights(kept(layer.weights)),
            bias_state=backend.vector(kept(bias[np.newaxis])),
            learns_bias=hyper.learn_bias and layer.bias is not None,
            z=backend.vector(zeros),
            output=backend.vector(zeros),
            delta=backend.vector(zeros),
        )

    def _constants(self) -> Settings:
        start, hyper, number = self.start, self._hyper, self._backend.number
        return Settings(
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
            tie_is_mistake=start.tie == "mistake",
            low=number((start.activation.labels or (0, 1))[0]),
            discrete=self._examples.discrete,
            one_hot=self._examples.one_hot,
        )

    def _rows(self, examples: Examples) -> Rows:
        table, epochs = self._backend.table, self._hyper.epochs
        given = table(examples.X), table(examples.answers), table(examples.labels, int)
        return Rows(*given, mistakes=np.zeros(epochs, int), losses=np.zeros(epochs))

    def _epochs(self, ceiling: float) -> Epochs:
        backend, hyper, rows = self._backend, self._hyper, len(self._examples.X)
        is_random = hyper.shuffle or hyper.picks_mistakes
        seed = int(Random(f"shuffle {hyper.seed}").random() * 2**48) if is_random else 0
        order = np.arange(rows, dtype=np.uint32) if hyper.order is None else hyper.order
        return Epochs(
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
        return Review(
            layers=tuple(replace(it, delta=it.delta.copy()) for it in self._layers),
            settings=replace(self._settings, tie_is_mistake=False),
            held_out=self._rows(examples.held_out or replace(examples, X=examples.X[:0])),
            keeps_best=hyper.keep == "best",
            best=backend.vector(np.zeros(2, int)),
            squared_tolerance=backend.number(hyper.tolerance**2),
        )
