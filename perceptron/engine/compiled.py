"""The same rules and loop, compiled by numba for large jobs. Their results do not change by a bit.

A sum added left to right cannot use the processor's vector units. But a decision needs only the
side that z falls on, so z is first added in any order, and added again properly only where
rounding could have changed the side.
"""

from functools import cache
from inspect import getmembers, isfunction
from pathlib import Path
from typing import Any, cast
from zlib import crc32

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from perceptron.engine import epochs, rules
from perceptron.engine.epochs import Course, Loop, Rule
from perceptron.engine.rules import Neurons, Scalar, Settings, Vector

# Nothing here allocates, so numba need not count references to each row that it looks at.
_LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE = {**_LEAN, "forceinline": True}

ROUNDING = 2.0**-51
"""For each term, twice the most by which two orders of adding differ, as a share of Σ |wᵢxᵢ|."""

AHEAD = 12
"""How many rows before its turn a row is asked for from memory."""


@cache
def compiled_loop(rule: Rule) -> Loop:
    present = epochs.loop(rule)
    # numba's cache watches only the file of the outermost function, so its name covers the rest.
    sources = (Path(str(file)).read_bytes() for file in (rules.__file__, __file__))
    present.__qualname__ = f"{rule.__name__}_{crc32(b''.join(sources)):x}"
    try:
        return cast(Loop, numba.njit(present, cache=True, nogil=True, **_LEAN))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return cast(Loop, numba.njit(present, nogil=True, **_LEAN))


def _quick_dot(w: Vector, x: Vector) -> tuple[float, float]:
    """Σ wᵢxᵢ and Σ |wᵢxᵢ|, in whatever order is quickest."""
    total = size = 0.0
    for j in range(len(x)):
        product = w[j] * x[j]
        total += product
        size += abs(product)
    return total, size


def _estimate(layer: Neurons, s: Settings, k: int, x: Vector) -> tuple[float, float]:
    """Neuron k's z, and how far from the left-to-right sum it can be."""
    total, size = _quick_dot(layer.weights[k], x)
    bias = layer.bias[k] * s.bias_input
    return total + bias, (size + abs(bias) + abs(s.threshold)) * (len(x) + 2) * ROUNDING


def _net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    z, doubt = _estimate(layer, s, k, x)
    if not abs(abs(z - s.threshold) - max(s.band, 0.0)) >= doubt:
        z = rules.weighted_sum(layer, s, k, x)
    return z - s.threshold


def _scores(layer: Neurons, s: Settings, x: Vector) -> None:
    best = second = -1e308
    doubt = 0.0
    for k in range(len(layer.z)):
        z, own_doubt = _estimate(layer, s, k, x)
        layer.z[k] = z
        best, second, doubt = max(best, z), max(second, min(best, z)), max(doubt, own_doubt)
    if not best - second >= 2 * doubt:
        for k in range(len(layer.z)):
            layer.z[k] = rules.weighted_sum(layer, s, k, x)


def _fetch(course: Course, place: int) -> Scalar:
    if course.shuffles and place + AHEAD < len(course.order):
        soon = course.order[place + AHEAD]
        x = course.X[soon]
        for j in range(0, min(len(x), 64), 8):  # eight floats fill a line of the cache
            _prefetch(x, j)
        _prefetch(x, len(x) - 1)
        _prefetch(course.labels, soon)
    return course.order[place]


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        read, keep, data_cache = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [address, read, keep, data_cache])

    return numba.void(array, index), generate


def _teach_numba() -> None:
    quicker = {rules.net_input: _net_input, rules.scores: _scores, epochs.fetch: _fetch}
    for _, function in [*getmembers(rules, isfunction), *getmembers(epochs, isfunction)]:
        if function.__module__ in (rules.__name__, epochs.__name__):
            body = quicker.get(function, function)
            overload(function, {**_INLINE, "fastmath": False}, strict=False)(_giving(body))
    register_jitable(fastmath=False, **_INLINE)(_estimate)
    register_jitable(fastmath={"reassoc", "nsz"}, **_INLINE)(_quick_dot)


def _giving(body: Any) -> Any:
    return lambda *types: body


_teach_numba()
