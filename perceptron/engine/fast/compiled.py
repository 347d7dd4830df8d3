"""The same rules and loops, compiled by numba, with quicker stand-ins for some plain functions.

A sum added left to right cannot use the processor's vector units. But a decision needs only the
side that z falls on, so z is first added in any order, and added again properly only where
rounding could have changed the side.
"""

from collections import namedtuple
from collections.abc import Mapping
from functools import cache
from inspect import getclosurevars, isfunction
from math import inf
from types import CellType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from perceptron.engine import by_row, state, update
from perceptron.engine.arrays import Array
from perceptron.engine.by_matrix import by_matrix
from perceptron.engine.by_row import prediction as plain_prediction
from perceptron.engine.fast import Variant, name_of, quick_maths, simd
from perceptron.engine.fast.simd import LANES
from perceptron.engine.learner import Backend
from perceptron.engine.model import MATH, NO_BAND, Product, Scalar, Vector, weighted_sum
from perceptron.engine.rules import Optimizer
from perceptron.engine.state import TOTAL, Epochs, Layers, Loop, Neurons, Present, Settings, loop
from perceptron.engine.update import rate_at

ROUNDING = 2.0**-51
"""For each term, twice the most by which two orders of adding differ, as a share of Σ |wᵢxᵢ|."""

CLOSE = 1e-9
"""So near the boundary or the margin, rounding could change the side, so z is added in order."""

AHEAD = 12
"""How many rows before its turn a row is asked for from memory."""

STREAM = 512
"""The same in floats, where rows are taken as they lie. It is harmless to ask past the end."""

# Nothing here allocates, so numba need not count references to each row that it looks at.
_LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_inlined = register_jitable(**_LEAN, forceinline=True)
for _function in (quick_maths.exp, quick_maths.log1p):  # a loss names them as `maths.exp`
    _inlined(_function)

# numba takes named tuples, and its cache looks for them by name.
_TUPLES: dict[type, Any] = {
    kind: namedtuple(f"{kind.__name__}Tuple", kind.__slots__)
    for kind in (Epochs, Neurons, state.Review, state.Rows, Settings)
}
EpochsTuple, NeuronsTuple, ReviewTuple, RowsTuple, SettingsTuple = _TUPLES.values()


def _in_tuples(value: Any) -> Any:
    if named := _TUPLES.get(type(value)):
        return named(*[_in_tuples(getattr(value, name)) for name in named._fields])
    return tuple(map(_in_tuples, value)) if type(value) is tuple else value


def _compiled(function: Any, name: str, stand_ins: Mapping[Any, Any] = {}, maths: Any = np) -> Any:
    """numba is given a copy of the function and of each that it calls, or of that one's stand-in.

    Only calls by a bare name are followed, and a stand-in can call its original. `maths` stands in
    for `MATH`: on one number, numba's NumPy is the C library too.
    """

    @cache
    def copy(caller: FunctionType) -> Any:
        def linked(value: Any) -> Any:
            if not isfunction(value) or value is caller:
                return maths if value is MATH else value
            stand_in = stand_ins.get(value, value)
            return copy(value if stand_in is caller else stand_in)

        named = {name: linked(value) for name, value in getclosurevars(caller).globals.items()}
        cells = tuple(CellType(linked(cell.cell_contents)) for cell in caller.__closure__ or ())
        return _inlined(FunctionType(caller.__code__, caller.__globals__ | named, closure=cells))

    copy(function).__qualname__ = name
    try:
        return numba.njit(copy(function), cache=True, nogil=True, **_LEAN)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return numba.njit(copy(function), nogil=True, **_LEAN)


def rows_backend(variant: Variant) -> Backend:
    return Backend(lambda method: compiled_loop(variant), padded=simd.padded, packed=_in_tuples)


@cache
def compiled_loop(variant: Variant) -> Loop:
    stand_ins: dict[Any, Any] = {
        by_row.net_input: net_input,
        by_row.prediction: prediction,
        by_row.scores: scores,
        by_row.next_row: next_in_table if variant.in_table_order else next_row,
        update.add: add,
    }
    if variant.puts_off_updates:
        stand_ins[by_row.neuron_sum] = sum_and_update
        stand_ins[update.by_input] = put_off_update
    elif variant.any_order:
        stand_ins[by_row.neuron_sum] = sum_in_any_order
    present, judge = by_row.by_row(variant.method)
    run = loop(_for_one_neuron(present, variant) if variant.single else present, judge)
    maths = quick_maths if variant.puts_off_updates else np
    return _compiled(run, variant.name, stand_ins, maths)  # type: ignore[no-any-return]


def _for_one_neuron(general: Present, variant: Variant) -> Present:
    vectors, puts_off, catch_up = variant.vectors, variant.puts_off_updates, by_row.neuron_sum

    def present(
        epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        simd.assume(epochs.rows.answers.shape[1] == 1)
        simd.assume(len(layers[0].delta) == 1)
        if vectors:
            simd.assume(epochs.rows.X.shape[1] > (vectors - 1) * LANES)
            simd.assume(epochs.rows.X.shape[1] <= vectors * LANES)
            simd.assume(not epochs.shuffles)
            simd.assume(epochs.decay == 0)
            simd.assume(not s.average)
            simd.assume(s.band == NO_BAND)
        seen, status = general(epochs, layers, s, seen, until, pause)
        if puts_off:  # the last update is still waiting for a sum
            catch_up(layers[0], s, 0, epochs.rows.X[0])
        return seen, status

    return present


def estimate(layer: Neurons, s: Settings, k: int, x: Vector) -> tuple[float, float]:
    """Neuron k's z, and how far from the left-to-right sum it can be."""
    total, size = simd.dot(layer.weights[k], x)
    bias = layer.bias[k] * s.bias_input
    return total + bias, (size + abs(bias) + abs(s.threshold)) * ((len(x) + 2) * ROUNDING)


def net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    z, bound = estimate(layer, s, k, x)
    if not abs(abs(z - s.threshold) - max(s.band, 0.0)) >= bound:
        z = weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input)
    return z - s.threshold


def prediction(s: Settings, net: Scalar, y: Scalar) -> Scalar:
    """A branch on y · net, so that the processor can begin the update before it knows the sum."""
    other = s.low + 1 - y
    margin, edge = net * (y - other), 2 * max(s.band, 0.0)
    simd.assume(y == y and other != y)  # so the caller's ŷ ≠ y is settled by the same branch
    if margin > edge:
        return y
    return other if margin < -edge else plain_prediction(s, net, y)


def scores(layer: Neurons, s: Settings, x: Vector) -> None:
    best = second = -1e308
    bound = 0.0
    for k in range(len(layer.z)):
        z, own_bound = estimate(layer, s, k, x)
        layer.z[k] = z
        best, second, bound = max(best, z), max(second, min(best, z)), max(bound, own_bound)
    if not best - second >= 2 * bound:
        for k in range(len(layer.z)):
            layer.z[k] = weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input)


def next_row(epochs: Epochs, place: int) -> Scalar:
    if epochs.shuffles and place + AHEAD < len(epochs.order):
        soon = epochs.order[place + AHEAD]
        x = epochs.rows.X[soon]
        for j in range(0, min(len(x), 64), 8):  # eight floats fill a line of the cache
            simd.prefetch(x, j)
        simd.prefetch(x, len(x) - 1)
        simd.prefetch(epochs.rows.labels, soon)
    return epochs.order[place]


def next_in_table(epochs: Epochs, place: int) -> Scalar:
    """Where rows are taken as they lie. The processor fetches ahead by itself, but not so far."""
    row = numba.uintp(place)
    x = epochs.rows.X[row]
    for j in range(0, min(len(x), 64), 8):
        simd.prefetch(x, j + STREAM)
    return row


def add(w: Vector, step: Scalar, x: Vector) -> None:
    simd.add(w, step, x)


# The next three can change the last digits of a result, so only `perceptron.fit` uses them.


def sum_in_any_order(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    return estimate(layer, s, k, x)[0]


def put_off_update(epochs: Epochs, neuron: Neurons, s: Settings, x: Vector, seen: int) -> None:
    """One neuron's update waits for the next sum, which makes it on the way."""
    neuron.bias_state[TOTAL][0][0] = rate_at(epochs, seen) * neuron.delta[0]


def sum_and_update(neuron: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    """(w + step · last) · x = w · x + step · (last · x), and neither product waits for the step."""
    w, step = neuron.weights[0], neuron.bias_state[TOTAL][0][0]
    bias, bias_x = neuron.bias[0], s.bias_input * neuron.learns_bias
    before, overlap = simd.dots_then_add(w, x, neuron.weight_state[TOTAL][0], step)
    z = (before + bias * s.bias_input) + step * (overlap + bias_x * s.bias_input)
    neuron.bias[0], neuron.bias_state[TOTAL][0][0] = bias + step * bias_x, 0
    distance = abs(z - s.loss_threshold)
    if CLOSE < distance < inf and abs(distance - s.margin) > CLOSE:
        return z
    return weighted_sum(w, x, neuron.bias[0], s.bias_input)


def multiply(A: Vector, B: Vector, C: Vector) -> None:
    """C = AB. The smaller of the two is gone through again and again, so it stays in the cache."""
    rows, columns = range(0, len(C), simd.BLOCK), range(0, B.shape[1], LANES)
    if B.shape[1] < LANES:  # and so is not `padded`
        for row in rows:
            for column in range(B.shape[1]):
                simd.multiply_block(A, B, C, row, column, 1)
    elif len(C) < B.shape[1]:
        for column in columns:
            for row in rows:
                simd.multiply_block(A, B, C, row, column, LANES)
    else:
        for row in rows:
            for column in columns:
                simd.multiply_block(A, B, C, row, column, LANES)


def matrix_backend(product: Product) -> Backend:
    """It moves a layer's weights in one pass, where NumPy would make one for each operation."""
    return Backend(
        lambda method: loop(*by_matrix(method, product, np, _mover(method.optimizer)), _shuffle),
        packed=_in_tuples,
    )


@cache
def _mover(optimizer: Optimizer) -> Any:
    return _compiled(update.mover(optimizer, np), name_of("move", optimizer.formulas))


_shuffle = _compiled(state.shuffle, name_of("shuffle"))
_multiply = _compiled(multiply, name_of("multiply"))


def product(A: Array, B: Array) -> Array:
    """`product_in_order`."""
    wide = simd.padded(B) if B.shape[1] > 3 else np.array(B, order="C")
    C = np.empty((len(A), wide.shape[1]))
    _multiply(A, wide, C)
    return C[:, : B.shape[1]]
