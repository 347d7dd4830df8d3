"""The same rules and loop, compiled by numba for large jobs."""

from collections import namedtuple
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from inspect import getmembers, isfunction
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

import numba
import numpy as np
from numba.extending import overload, overload_method

from perceptron.engine import epochs, model, rules
from perceptron.engine.arrays import Array, Number
from perceptron.engine.epochs import Epochs, Loop
from perceptron.engine.fast import look_ahead, quick_maths, shortcuts, simd, wide_batches
from perceptron.engine.fast.shortcuts import INLINE, LEAN
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.learner import Backend
from perceptron.engine.model import ACTIVATIONS, NO_BAND, Layer, Network, Scalar, Vector
from perceptron.engine.rules import Rule, update
from perceptron.engine.rules.update import Layers, Neurons, Settings

_MODULES = model, rules, update, epochs, quick_maths, look_ahead, shortcuts, simd, wide_batches
_Function = TypeVar("_Function", bound=Callable[..., Any])
_ROOM = 10_000_000  # the most numbers that are set aside for a batch
_registered: set[object] = set()


class ActivationNumber(NamedTuple):
    """Compiled layers must all be of one type, so they hold a place in `_CURVES` for an entry."""

    place: int


_CURVES = list({each.curve: each for each in ACTIVATIONS.values()}.values())
_NUMBERS = {
    name: ActivationNumber([each.curve for each in _CURVES].index(activation.curve))
    for name, activation in ACTIVATIONS.items()
}


def _as_tuple(kind: type) -> Any:
    return namedtuple(f"{kind.__name__}Tuple", [field.name for field in fields(kind)])


# numba takes named tuples, and its cache looks for them by name.
EpochsTuple, NeuronsTuple, SettingsTuple = map(_as_tuple, (Epochs, Neurons, Settings))
_TUPLES = {Epochs: EpochsTuple, Neurons: NeuronsTuple, Settings: SettingsTuple}


class Variant(NamedTuple):
    """What is settled before compiling. Each variant takes a second or two, once."""

    picks_winner: bool = False
    single: bool = True  # with one output neuron, every loop over the neurons is compiled away
    eights: int = 0  # of inputs in a short row, so that the loop along it is too
    picks: bool = False
    dual: bool = False
    plain: bool = True
    wide: bool = False
    any_order: bool = False
    in_table_order: bool = False
    ahead: str | None = None  # the activation of a neuron that looks ahead


class Numba(Backend):
    """numba compiles anew for each kind of array, so it is always given the same kinds."""

    def __init__(self, any_order: bool) -> None:
        self._any_order = any_order

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        plain = not hyper.shuffle and hyper.keep != "average" and start.band is None
        plain = plain and not (hyper.decay or hyper.dual)
        is_neuron = start.single and (self._any_order or not hyper.rule.descends)
        weights = start.layers[0].weights
        variant = Variant(
            picks_winner=start.activation.picks_winner and not hyper.rule.descends,
            single=start.outputs == 1,
            eights=(plain and is_neuron and start.inputs <= 64) * ceil(start.inputs / simd.LANES),
            picks=hyper.picks_mistakes,
            dual=hyper.dual,
            plain=hyper.plain,
            wide=len(weights) >= 8
            and hyper.batch >= 8
            and hyper.batch * sum(weights.shape) <= _ROOM,
            any_order=self._any_order,
            in_table_order=not (hyper.shuffle or hyper.picks_mistakes) and hyper.order is None,
            ahead=start.top.activation if self._any_order and hyper.looks_ahead(start) else None,
        )
        run = compiled_loop(hyper.rule, variant)
        if not variant.wide:
            return run
        room = wide_batches.room_for(weights, hyper.batch)
        return lambda rows, *rest: run(wide_batches.WideEpochs(*rows, *room), *rest)  # type: ignore[arg-type]

    def record(self, kind: type) -> Any:
        return _TUPLES[kind]

    def activation(self, name: str) -> ActivationNumber:
        return _NUMBERS[name]

    def number(self, value: Scalar) -> float:
        return float(value)

    def vector(self, values: Array, dtype: type = float) -> Vector:
        return np.array(values, dtype, order="C")

    def zeros(self, count: int, dtype: type = float) -> Vector:
        return np.zeros(count, dtype)

    def matrix(self, weights: Array) -> Vector:
        return simd.padded(weights)

    def table(self, values: Array, dtype: type = float) -> Vector:
        # An unsigned index need not be checked for counting from the end.
        view: Array = np.ascontiguousarray(values, dtype).view(np.uint if dtype is int else dtype)
        view.flags.writeable = False
        return view


@cache
def compiled_loop(rule: Rule, variant: Variant) -> Loop:
    single, eights, plain = variant.single, variant.eights, variant.plain
    z_of = shortcuts.in_any_order if variant.any_order else update.neuron_sum
    hooks: list[Any] = [shortcuts.next_in_table if variant.in_table_order else epochs.next_row]
    if variant.wide:
        z_of, hooks = wide_batches.z_of, [wide_batches.next_row, wide_batches.descend]
    if variant.ahead:
        present = _register(look_ahead.loop(rule, ACTIVATIONS[variant.ahead], hooks[0]))
    else:
        find_deltas = _register(update.deltas_for(rule, variant.picks_winner, np, z_of))
        present = _register(epochs.loop(rule, find_deltas, variant.picks, variant.dual, *hooks))
    for function in filter(None, (rule.delta, rule.loss)):
        _register(function)

    def run(
        rows: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        simd.assume(s.plain == plain)
        if single:
            simd.assume(rows.answers.shape[1] == 1)
            simd.assume(len(layers[-1].delta) == 1)
        if eights:
            simd.assume(rows.X.shape[1] > (eights - 1) * simd.LANES)
            simd.assume(rows.X.shape[1] <= eights * simd.LANES)
            simd.assume(not rows.shuffles)
            simd.assume(rows.decay == 0)
            simd.assume(not s.average)
            simd.assume(s.band == NO_BAND)
        return present(rows, layers, s, seen, until, pause)

    kind = crc32(repr((rule.title, rule.formula, variant)).encode())
    run.__qualname__ = f"{rule.name}_{kind:x}_{_sources():x}"
    return cast(Loop, _compiled(run))


def weighted_sums(layer: Layer, X: Array, bias_input: Number) -> Array:
    """A layer's z for every row, added left to right."""
    transposed = simd.padded(layer.weights.T)
    z = np.empty((len(X), transposed.shape[1]))
    _multiply()(X, transposed, z)
    z = z[:, : len(layer.weights)]
    return z if layer.bias is None else z + layer.bias * bias_input


@cache
def _multiply() -> Any:
    def run(A: Array, B: Array, C: Array) -> None:
        wide_batches.multiply(A, B, C)

    run.__qualname__ = f"multiply_{_sources():x}"
    return _compiled(run)


def _sources() -> int:
    """numba's cache watches only this file, so each name holds this to stand for the others."""
    return crc32(b"".join(Path(str(module.__file__)).read_bytes() for module in _MODULES))


def _compiled(run: Callable[..., Any]) -> Any:
    try:
        return numba.njit(run, cache=True, nogil=True, **LEAN)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written to
        return numba.njit(run, nogil=True, **LEAN)


def _register(function: _Function) -> _Function:
    """Let compiled code call this function, or its shortcut."""
    if function not in _registered:
        _registered.add(function)
        body = shortcuts.IN_PLACE_OF.get(function, function)
        overload(function, INLINE, strict=False)(lambda *types: body)
    return function


def _one_of(functions: list[Callable[[Scalar], Scalar]], place: int = 0) -> Any:
    """A method of ActivationNumber, which goes down the list until it comes to its own."""
    own = _register(functions[place])
    if place == len(functions) - 1:
        return lambda self, value: own(value)
    rest = _register(_one_of(functions, place + 1))
    return lambda self, value: own(value) if self.place == place else rest(self, value)


def _with_numpy(curve: Callable[..., Scalar]) -> Callable[[Scalar], Scalar]:
    """On one number, numba's NumPy is the C library, as Python's `math` is."""
    _register(curve)
    return lambda z: curve(z, np)


def _add_method(name: str, method: Any) -> None:
    @overload_method(numba.types.NamedUniTuple, name, jit_options=INLINE, strict=False)  # type: ignore[untyped-decorator]
    def for_type(self: Any, value: Any) -> Any:
        return method if self.instance_class is ActivationNumber else None


def _register_all() -> None:
    for module in _MODULES:
        for _, function in getmembers(module, isfunction):
            if function.__module__ == module.__name__:
                _register(function)
    for each in ACTIVATIONS.values():
        _register(each.slope)
    _add_method("curve", _one_of([_with_numpy(each.curve) for each in _CURVES]))
    _add_method("slope", _one_of([each.slope for each in _CURVES]))


_register_all()
