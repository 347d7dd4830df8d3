"""A few things that numba has no words for, written as LLVM instructions.

Its own loops are made for long arrays, and spend most of a short row in getting started. These
take eight floats at a time, and mask off what the last eight do not need.
"""

from collections.abc import Callable, Iterator
from math import prod
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from perceptron.engine.arrays import Array

LANES, BLOCK = 8, 8
_FLOATS = ir.VectorType(ir.DoubleType(), LANES)
_ZEROS = ir.Constant(_FLOATS, [-0.0] * LANES)  # adding −0 changes nothing, so it is compiled away
_ALIGNMENT = cgutils.int32_t(8)

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic(prefer_literal=True)


def padded(weights: Array) -> Array:
    """A copy whose rows are filled out with zeros to whole lines of the processor's cache."""
    *outer, columns = weights.shape
    shape = (*outer, -(-columns // LANES) * LANES)
    room = np.zeros(prod(shape) + LANES)
    start = -room.__array_interface__["data"][0] // 8 % LANES
    copy = room[start : start + prod(shape)].reshape(shape)
    copy[..., :columns] = weights
    return copy


@_intrinsic
def dot(_: Any, w: Any, x: Any) -> Any:
    """Σ wᵢxᵢ and Σ |wᵢxᵢ|, added in whatever order is quickest."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total, size = (cgutils.alloca_once_value(builder, _ZEROS) for _ in range(2))
        for w, x in _along(context, builder, signature.args, args):
            product = builder.fmul(builder.load(w, align=8), x)
            _add_to(builder, total, product)
            _add_to(builder, size, _call(builder, "fabs.v8f64", _FLOATS, product))
        return context.make_tuple(builder, signature.return_type, _sums(builder, total, size))

    return numba.types.UniTuple(numba.float64, 2)(w, x), generate


@_intrinsic
def dots_then_add(_: Any, w: Any, x: Any, last: Any, step: Any) -> Any:
    """w · x and last · x in any order. In the same pass w += step · last, and x becomes last."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        totals = [cgutils.alloca_once_value(builder, _ZEROS) for _ in range(2)]
        steps = _repeated(builder, args[3])
        for w, x, kept in _along(context, builder, signature.args[:3], args[:3]):
            weights, last = builder.load(w, align=8), builder.load(kept, align=8)
            builder.store(x, kept, align=8)
            for total, factor in zip(totals, (weights, last), strict=True):
                _add_to(builder, total, builder.fmul(factor, x))
            builder.store(builder.fadd(weights, builder.fmul(steps, last)), w, align=8)
        return context.make_tuple(builder, signature.return_type, _sums(builder, *totals))

    return numba.types.UniTuple(numba.float64, 2)(w, x, last, numba.float64), generate


@_intrinsic
def add(_: Any, w: Any, step: Any, x: Any) -> Any:
    """w += step · x, rounded exactly as one number at a time would be."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        steps = _repeated(builder, args[1])
        for w, x in _along(context, builder, signature.args[::2], args[::2]):
            _add_to(builder, w, builder.fmul(steps, x))

    return numba.void(w, numba.float64, x), generate


@_intrinsic
def multiply_block(_: Any, A: Any, B: Any, C: Any, row: Any, column: Any, width: Any) -> Any:
    """C = AB, for BLOCK rows and `width` columns from these on. The width is a constant.

    Each sum is added left to right, so it is the very number that `weighted_sum` gives.
    """
    if not isinstance(width, numba.types.IntegerLiteral):
        return None  # numba then tries again with the constant
    floats = ir.VectorType(ir.DoubleType(), lanes := width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        a, b, c = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:3], args, strict=False)
        )
        count, depth = (builder.extract_value(each.shape, 0) for each in (c, b))
        last = builder.sub(count, count.type(1))
        ahead = (builder.add(args[3], count.type(n)) for n in range(BLOCK))
        rows = [builder.select(builder.icmp_signed("<", n, last), n, last) for n in ahead]

        def at(place: int, array: Any, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, builder, signature.args[place], array, index)

        def columns(place: int, array: Any, row: Any) -> Any:
            return builder.bitcast(at(place, array, row, args[4]), floats.as_pointer())

        zeros = ir.Constant(floats, [0.0] * lanes)
        totals = [cgutils.alloca_once_value(builder, zeros) for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            theirs = builder.load(columns(1, b, loop.index), align=8)
            for row, total in zip(rows, totals, strict=True):
                ours = _repeated(builder, builder.load(at(0, a, row, loop.index)), lanes)
                _add_to(builder, total, builder.fmul(ours, theirs))
        for row, total in zip(rows, totals, strict=True):
            builder.store(builder.load(total), columns(2, c, row), align=8)

    return numba.void(A, B, C, numba.intp, numba.intp, width), generate


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask memory for array[index] now, so that it is there when it is wanted."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        read, keep, as_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        _call(builder, "prefetch.p0", ir.VoidType(), address, read, keep, as_data)

    return numba.void(array, numba.intp), generate


@_intrinsic
def assume(_: Any, fact: Any) -> Any:
    """Tell the compiler something that it cannot know."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.assume(args[0])

    return numba.void(numba.boolean), generate


def _along(context: Any, builder: Any, kinds: Any, args: Any) -> Iterator[list[Any]]:
    """Of w, x and any more: eight numbers of x, and the address of eight of each `padded` other.

    It yields twice, for the body of a loop and then for the last eight.
    """
    arrays = [context.make_array(k)(context, builder, a) for k, a in zip(kinds, args, strict=True)]

    def at(index: Any) -> list[Any]:
        return [builder.bitcast(builder.gep(a.data, [index]), _FLOATS.as_pointer()) for a in arrays]

    length = builder.extract_value(arrays[1].shape, 0)
    last = builder.and_(builder.sub(length, length.type(1)), length.type(-LANES))
    with cgutils.for_range_slice(builder, length.type(0), last, length.type(LANES)) as (start, _):
        w, x, *rest = at(start)
        yield [w, builder.load(x, align=8), *rest]
    (w, x, *rest), left = at(last), _repeated(builder, builder.sub(length, last))
    mask = builder.icmp_signed("<", ir.Constant(left.type, list(range(LANES))), left)
    yield [w, _call(builder, "masked.load.v8f64.p0", _FLOATS, x, _ALIGNMENT, mask, _ZEROS), *rest]


def _add_to(builder: Any, address: Any, terms: Any) -> None:
    builder.store(builder.fadd(builder.load(address, align=8), terms), address, align=8)


def _sums(builder: Any, *totals: Any) -> list[Any]:
    """Of the eight at each address."""
    zero, reduce = ir.DoubleType()(-0.0), "vector.reduce.fadd.v8f64"
    return [
        _call(builder, reduce, zero.type, zero, builder.load(lanes), fastmath=["reassoc"])
        for lanes in totals
    ]


def _repeated(builder: Any, value: Any, count: int = LANES) -> Any:
    lanes = ir.Constant(ir.VectorType(value.type, count), None)
    for lane in range(count):
        lanes = builder.insert_element(lanes, value, cgutils.int32_t(lane))
    return lanes


def _call(builder: Any, name: str, returns: Any, *args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(returns, [each.type for each in args])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, args, **options)
