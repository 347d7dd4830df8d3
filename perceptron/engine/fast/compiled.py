"""The same rules and loops, compiled by numba for large jobs."""

from collections.abc import Mapping
from functools import cache
from inspect import getclosurevars, isfunction
from types import CellType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from perceptron.engine import by_row, state, update
from perceptron.engine.arrays import Array
from perceptron.engine.by_matrix import by_matrix
from perceptron.engine.fast import Variant, name_of, quick_maths, shortcuts, simd
from perceptron.engine.learner import Backend
from perceptron.engine.model import MATH, NO_BAND, Product
from perceptron.engine.rules import Optimizer
from perceptron.engine.state import Epochs, Layers, Loop, Present, Settings, loop

# Nothing here allocates, so numba need not count references to each row that it looks at.
_LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_inlined = register_jitable(**_LEAN, forceinline=True)
for _function in (quick_maths.exp, quick_maths.log1p):  # a loss names them as `maths.exp`
    _inlined(_function)


def _compiled(function: Any, name: str, stand_ins: Mapping[Any, Any] = {}, maths: Any = np) -> Any:
    """numba is given a copy of the function and of each that it calls, or of that one's stand-in.

    A stand-in can call its original. On one number, numba's NumPy is the C library, as `MATH` is.
    """

    @cache
    def copy(caller: FunctionType) -> Any:
        def linked(value: Any) -> Any:
            if not isfunction(value) or value is caller:
                return maths if value is MATH else value
            stand_in = stand_ins.get(value, value)
            callee = value if stand_in is caller else stand_in
            return copy(callee) if isfunction(callee) else callee

        named = {name: linked(value) for name, value in getclosurevars(caller).globals.items()}
        cells = tuple(CellType(linked(cell.cell_contents)) for cell in caller.__closure__ or ())
        return _inlined(FunctionType(caller.__code__, caller.__globals__ | named, closure=cells))

    copy(function).__qualname__ = name
    try:
        return numba.njit(copy(function), cache=True, nogil=True, **_LEAN)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return numba.njit(copy(function), nogil=True, **_LEAN)


def rows_backend(variant: Variant) -> Backend:
    return Backend(lambda method: compiled_loop(variant), padded=simd.padded)


@cache
def compiled_loop(variant: Variant) -> Loop:
    stand_ins: dict[Any, Any] = {
        by_row.net_input: shortcuts.net_input,
        by_row.prediction: shortcuts.prediction,
        by_row.is_wrong: shortcuts.is_wrong,
        by_row.scores: shortcuts.scores,
        by_row.next_row: shortcuts.next_in_table if variant.in_table_order else shortcuts.next_row,
        update.add: simd.add,
    }
    if variant.puts_off_updates:
        stand_ins[by_row.neuron_sum] = shortcuts.sum_and_update
        stand_ins[update.add_input] = shortcuts.put_off_update
    elif variant.any_order:
        stand_ins[by_row.neuron_sum] = shortcuts.sum_in_any_order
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
            simd.assume(epochs.rows.X.shape[1] > (vectors - 1) * simd.LANES)
            simd.assume(epochs.rows.X.shape[1] <= vectors * simd.LANES)
            simd.assume(not epochs.shuffles)
            simd.assume(epochs.decay == 0)
            simd.assume(not s.average)
            simd.assume(s.band == NO_BAND)
        seen, status = general(epochs, layers, s, seen, until, pause)
        if puts_off:  # the last update is still waiting for a sum
            catch_up(layers[0], s, 0, epochs.rows.X[0])
        return seen, status

    return present


def matrix_backend(product: Product) -> Backend:
    """It moves a layer's weights in one pass, where NumPy would make one for each operation."""
    return Backend(lambda it: loop(*by_matrix(it, product, np, _mover(it.optimizer)), _shuffle))


@cache
def _mover(optimizer: Optimizer) -> Any:
    move = update.mover(optimizer, np, update.one_by_one)
    return _compiled(move, name_of("move", optimizer.formulas))


_shuffle = _compiled(state.shuffle, name_of("shuffle"))
_multiply = _compiled(shortcuts.multiply, name_of("multiply"))


def product(A: Array, B: Array) -> Array:
    """`product_in_order`."""
    wide = simd.padded(B) if B.shape[1] > 3 else np.array(B, order="C")
    C = np.empty((len(A), wide.shape[1]))
    _multiply(A, wide, C)
    return C[:, : B.shape[1]]
