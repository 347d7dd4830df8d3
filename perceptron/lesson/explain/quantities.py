"""What each number in a worked line is called, and the key by which a page finds it elsewhere.

A key is a symbol and a moment, as in "w₁@0#4/". A number lights whatever has its key or the start
of its key, so "w₁@" is that weight at any moment.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from zlib import crc32

import numpy as np
from markupsafe import escape

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.engine.trace import Step
from perceptron.language import tr, tr_later, tr_plural
from perceptron.lesson.explain.algebra import Expression
from perceptron.lesson.explain.features import count_of
from perceptron.lesson.explain.markup import Column
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import COUNT, Symbol, holding
from perceptron.lesson.explain.typesetting import maths, namer, spelt

_MOST_INPUTS, _MOST_NEURONS, _MOST_WEIGHTS = 12, 4, 8  # that every table's cells have room for
_PARAMETERS = {"weights", "bias", "threshold", COUNT.name}
_MEANINGS = {  # by role, in whichever layer
    "inputs": tr_later("{symbol}, an input"),
    "input features": tr_later("{symbol}, a feature"),
    "weights": tr_later("{symbol}, a weight"),
    "bias": tr_later("{symbol}, a bias"),
    "threshold": tr_later("{symbol}, the threshold"),
    "sum": tr_later("{symbol}, a weighted sum"),
    "output": tr_later("{symbol}, a neuron's output"),
    "target": tr_later("{symbol}, the target"),
    "error": tr_later("{symbol}, an error term"),
    "rate": tr_later("{symbol}, the learning rate"),
}


def key(*symbols: Expression) -> str:
    """For any moment, until one is added."""
    return " ".join(spelt(symbol).replace(" ", "") + "@" for symbol in symbols)


def column_of(head: Symbol, network: Network, *, divided: bool = False) -> Column:
    return Column(maths(head), divided=divided, quantity=keys_under(head, network))


def keys_under(head: Symbol, network: Network) -> str:
    """Of the numbers in a table's column, whose cells may be vectors."""
    width = min(network.top.weights.shape[1], _MOST_WEIGHTS)
    held = input_symbols(network)[:_MOST_INPUTS]
    held += [own.output for own in neurons(network, -2)[:_MOST_NEURONS] if network.hidden]
    for own in neurons(network, -1)[:_MOST_NEURONS]:
        held += [own.sum, own.output, own.target, own.delta, own.bias]
        held += [each for i in range(width) for each in (own.weight(i), count_of(own, i + 1))]
    start = len(head.indices)
    under = [
        each for each in held if each.whole == head.whole and each.indices[:start] == head.indices
    ]
    return key(*under or [head])


def of_model(name: str | None, x: Array | None = None) -> str:
    """The moment of the finished model, or of the alternative `name`, given any inputs `x`."""
    inputs = "" if x is None else f"{crc32(np.asarray(x, dtype=float).tobytes()):x}/"
    return f"{_run(name)}/{inputs}"


def of_step(name: str | None, number: int, ago: int = 0) -> str:
    """The moment of what a step works out, its new weights too. Step 0 is the start."""
    return f"{_run(name)}#{number - ago}/"


def of_frame(ago: int = 0) -> str:
    """The same, counted back from the step that a player shows, so that its frames are alike."""
    return "-" * ago + "/"


def _run(name: str | None) -> str:
    return f"{crc32((name or '').casefold().encode()):x}"


def naming_case(moment: str = "") -> AbstractContextManager[None]:
    return naming_step(None, lambda _: moment)


def naming_step(
    step: Step | None, moment: Callable[[int], str] = of_frame
) -> AbstractContextManager[None]:
    """`moment` gives that of so many steps ago."""

    @cache
    def attributes(symbol: Expression, ago: int, made_by: str | None) -> str:
        role = symbol.name.rpartition("_")[2] if isinstance(symbol, Symbol) else ""
        if made_by and role == "inputs":  # a kernel has scaled it, so it is not the input given
            return ""
        name = tr(_MEANINGS[role], symbol=symbol) if role in _MEANINGS else spelt(symbol)
        if step and role in _PARAMETERS and not made_by:
            ago = 1
        if made_by == "←":
            name = tr("{name}, after this step", name=name)
        elif step and ago == step.number:
            name = tr("{name}, before this step", name=name)
        elif ago:
            name = tr_plural(
                "{name}, from the step before", "{name}, from {count} steps before", ago, name=name
            )
        made = " data-made" if made_by else ""
        return f'data-q="{escape(key(symbol) + moment(ago))}" data-name="{escape(name)}"{made}'

    return holding(
        namer, lambda number: attributes(number.of.symbol, number.of.ago, number.made_by)
    )
