"""The same rules and loop, compiled by numba for large jobs."""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from inspect import getclosurevars, isfunction
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload, overload_method

from perceptron.engine import state
from perceptron.engine.arrays import Array
from perceptron.engine.by_matrix import ByMatrix
from perceptron.engine.by_row import Primitives, by_row, next_row
from perceptron.engine.fast import Variant, name_of, quick_maths, shortcuts, simd
from perceptron.engine.fast.shortcuts import INLINE, LEAN, multiply
from perceptron.engine.learner import Arrays, Matrices
from perceptron.engine.model import ACTIVATIONS, NO_BAND, Network, Scalar, Vector
from perceptron.engine.rules import Optimizer
from perceptron.engine.state import Epochs, Layers, Loop, Neurons, Review, Rows, Settings, loop
from perceptron.engine.trace import Hyperparameters
from perceptron.engine.update import Move, mover, one_by_one

_Function = TypeVar("_Function", bound=Callable[..., Any])
_registered: set[object] = set()


class ActivationNumber(NamedTuple):
    """Compiled layers must all be of one type, so they hold a place in `_CURVES` for an entry."""

    place: int


_CURVES = list({each.curve: each for each in ACTIVATIONS.values()}.values())
_NUMBERS = {
    name: ActivationNumber([each.curve for each in _CURVES].index(activation.curve))
    for name, activation in ACTIVATIONS.items()
}

# numba takes named tuples, and its cache looks for them by name.
_TUPLES: dict[type, Any] = {
    kind: namedtuple(f"{kind.__name__}Tuple", [field.name for field in fields(kind)])
    for kind in (Epochs, Neurons, Review, Rows, Settings)
}
EpochsTuple, NeuronsTuple, ReviewTuple, RowsTuple, SettingsTuple = _TUPLES.values()


class Numba(Arrays):
    """numba compiles anew for each kind of array, so it is always given the same kinds."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        return compiled_loop(self._variant)

    def record(self, kind: type) -> Any:
        return _TUPLES[kind]

    def activation(self, name: str) -> ActivationNumber:
        return _NUMBERS[name]

    def tally(self, count: int, dtype: type) -> Vector:
        return np.zeros(count, dtype)

    def weights(self, values: Array) -> Vector:
        return simd.padded(values)

    def table(self, values: Array, dtype: type = float) -> Vector:
        # An unsigned index need not be checked for counting from the end.
        view: Array = np.ascontiguousarray(values, dtype).view(np.uint if dtype is int else dtype)
        view.flags.writeable = False
        return view


@cache
def compiled_loop(variant: Variant) -> Loop:
    chosen: dict[str, Any] = {"maths": np}
    chosen["next_row"] = shortcuts.next_in_table if variant.in_table_order else next_row
    if variant.any_order:
        chosen["neuron_sum"] = shortcuts.sum_in_any_order
    if variant.puts_off_updates:
        chosen |= {"maths": quick_maths, "neuron_sum": shortcuts.sum_and_update}
        chosen |= {"add_input": shortcuts.put_off_update, "finish": shortcuts.finish_update}
    general, vectors = loop(*by_row(variant.method, Primitives(**chosen))), variant.vectors

    def for_one_neuron(
        epochs: Epochs, layers: Layers, s: Settings, review: Review | None, stretch: state.Stretch
    ) -> tuple[int, int]:
        simd.assume(epochs.rows.answers.shape[1] == 1)
        simd.assume(len(layers[0].delta) == 1)
        if vectors:
            simd.assume(epochs.rows.X.shape[1] > (vectors - 1) * simd.LANES)
            simd.assume(epochs.rows.X.shape[1] <= vectors * simd.LANES)
            simd.assume(not epochs.shuffles)
            simd.assume(epochs.decay == 0)
            simd.assume(not s.average)
            simd.assume(s.band == NO_BAND)
        return general(epochs, layers, s, review, stretch)

    return _compiled(for_one_neuron if variant.single else general, variant.name)


def product(A: Array, B: Array) -> Array:
    """`product_in_order`."""
    wide = simd.padded(B) if B.shape[1] > 3 else np.array(B, order="C")
    C = np.empty((len(A), wide.shape[1]))
    _multiply()(A, wide, C)
    return C[:, : B.shape[1]]


@cache
def _multiply() -> Callable[[Array, Array, Array], None]:
    return _compiled(lambda A, B, C: multiply(A, B, C), name_of("multiply"))


class NumbaMatrices(Matrices):
    """It moves a layer's weights in one pass, where NumPy would make one for each operation."""

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        by_matrix = ByMatrix(hyper, self.product, self.maths, _mover(hyper.optimizer))
        return loop(by_matrix.present, by_matrix.judge, _shuffle())

    def record(self, kind: type) -> Any:
        return SettingsTuple if kind is Settings else kind


@cache
def _shuffle() -> Callable[[Array, Array], None]:
    shuffle = state.shuffle
    return _compiled(lambda order, seed: shuffle(order, seed), name_of("shuffle"))


@cache
def _mover(optimizer: Optimizer) -> Move:
    move = _compiled(mover(optimizer, np, one_by_one), name_of("move", optimizer.formulas))

    def flat(w: Array, kept: Array, _: Any, delta: float, x: Array, *rest: Any) -> None:
        move(w.reshape(-1), kept.reshape(state.SLOTS, 1, -1), 0, delta, x.ravel(), *rest)

    return flat


def _compiled(function: _Function, name: str) -> _Function:
    _register_calls(function)
    function.__qualname__ = name
    try:
        return cast(_Function, numba.njit(function, cache=True, nogil=True, **LEAN))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return cast(_Function, numba.njit(function, nogil=True, **LEAN))


def _register(function: _Function) -> _Function:
    """Let compiled code call this function, or its shortcut."""
    if function not in _registered:
        _registered.add(function)
        body = shortcuts.IN_PLACE_OF.get(function, function)
        overload(function, INLINE, strict=False)(lambda *types: body)
        _register_calls(function)
        _register_calls(body)
    return function


def _register_calls(function: Callable[..., Any]) -> None:
    found = getclosurevars(function)
    for each in filter(isfunction, [*found.nonlocals.values(), *found.globals.values()]):
        _register(each)


def _one_of(functions: list[Callable[[Scalar], Scalar]], place: int = 0) -> Any:
    """A method of ActivationNumber, which goes down the list until it comes to its own."""
    own = _register(functions[place])
    if place == len(functions) - 1:
        return lambda self, value: own(value)
    rest = _register(_one_of(functions, place + 1))
    return lambda self, value: own(value) if self.place == place else rest(self, value)


def _with_numpy(curve: Callable[..., Scalar]) -> Callable[[Scalar], Scalar]:
    """On one number, numba's NumPy is the C library, as Python's `math` is."""
    return lambda z: curve(z, np)


def _add_method(name: str, method: Any) -> None:
    @overload_method(numba.types.NamedUniTuple, name, jit_options=INLINE, strict=False)  # type: ignore[untyped-decorator]
    def for_type(self: Any, value: Any) -> Any:
        return method if self.instance_class is ActivationNumber else None


_add_method("curve", _one_of([_with_numpy(each.curve) for each in _CURVES]))
_add_method("slope", _one_of([each.slope for each in _CURVES]))
for _function in (quick_maths.exp, quick_maths.log1p):  # a loss names them as `maths.exp`
    _register(_function)
