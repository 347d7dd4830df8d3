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
from numba.extending import overload, register_jitable

from perceptron.engine import epochs, rules, simd
from perceptron.engine.epochs import Course, Loop, Rule
from perceptron.engine.rules import Layers, Neurons, Scalar, Settings, Vector

# Nothing here allocates, so numba need not count references to each row that it looks at.
_LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE = {**_LEAN, "forceinline": True}

_RULES = rules.perceptron, rules.signed, rules.multiclass, rules.delta
_LOOPS: dict[Rule, Loop] = {rule: epochs.loop(rule) for rule in _RULES}

ROUNDING = 2.0**-51
"""For each term, twice the most by which two orders of adding differ, as a share of Σ |wᵢxᵢ|."""

AHEAD = 12
"""How many rows before its turn a row is asked for from memory."""


@cache
def compiled_loop(rule: Rule, single: bool, eights: int) -> Loop:
    """With one output neuron, every loop over the neurons can be compiled away.

    So can the loop along a short row, given how many `eights` of inputs it has. That is asked only
    for the textbook's settings, since each variant takes a second to compile.
    """
    present = _LOOPS[rule]

    def run(
        course: Course, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        if single:
            simd.assume(course.answers.shape[1] == 1)
            simd.assume(len(layers[-1].delta) == 1)
        if eights:
            simd.assume(course.X.shape[1] > (eights - 1) * simd.LANES)
            simd.assume(course.X.shape[1] <= eights * simd.LANES)
            simd.assume(not course.shuffles)
            simd.assume(not s.average)
            simd.assume(s.band < 0)
        return present(course, layers, s, seen, until, pause)

    # numba's cache watches only this file, so the name stands for the others.
    sources = (Path(str(module.__file__)).read_bytes() for module in (rules, epochs, simd))
    run.__qualname__ = f"{rule.__name__}_{single}_{eights}_{crc32(b''.join(sources)):x}"
    try:
        return cast(Loop, numba.njit(run, cache=True, nogil=True, **_LEAN))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return cast(Loop, numba.njit(run, nogil=True, **_LEAN))


def _estimate(layer: Neurons, s: Settings, k: int, x: Vector) -> tuple[float, float]:
    """Neuron k's z, and how far from the left-to-right sum it can be."""
    total, size = simd.dot(layer.weights[k], x)
    bias = layer.bias[k] * s.bias_input
    return total + bias, (size + abs(bias) + abs(s.threshold)) * ((len(x) + 2) * ROUNDING)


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
            simd.prefetch(x, j)
        simd.prefetch(x, len(x) - 1)
        simd.prefetch(course.labels, soon)
    return course.order[place]


def _add(w: Vector, step: Scalar, x: Vector) -> None:
    simd.add(w, x, step)


def _teach_numba() -> None:
    """Let compiled code call every function of the rules and the loop, or its quicker twin."""
    quicker: dict[object, object] = {
        rules.net_input: _net_input,
        rules.scores: _scores,
        rules.add: _add,
        epochs.fetch: _fetch,
    }
    for _, function in [*getmembers(rules, isfunction), *getmembers(epochs, isfunction)]:
        if function.__module__ in (rules.__name__, epochs.__name__):
            overload(function, _INLINE, strict=False)(_giving(quicker.get(function, function)))
    for helper in (_estimate, *_LOOPS.values()):
        register_jitable(**_INLINE)(helper)


def _giving(body: Any) -> Any:
    return lambda *types: body


_teach_numba()
