"""Formulas of results, such as `2 / norm(model.weights)`, and the `values` that name them.

A formula's value is exact for as long as its fractions stay short.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, Number, root
from perceptron.engine.feature_map import OPERATORS
from perceptron.experiment.paths import result_paths
from perceptron.experiment.paths.result_paths import NoResult, NoValue, Saturated, Tree, look_up
from perceptron.experiment.privacy.withheld import Withheld, if_published
from perceptron.faults import SpecError, quoted
from perceptron.read.spec.formula import WORD, any_of, parse
from perceptron.read.spec.scalars import is_number

_EXACT_COST = 10  # a fraction takes about so many times as long as a float

_MOST_BITS = 1100  # in a fraction; a longer one goes on as a float


def evaluate(tree: Tree, text: str) -> Any:
    """The result at a path, or else a formula's number or list. Its faults have no key."""
    try:
        return look_up(tree, text)
    except NoResult:
        if not (is_number(text) or re.search(r"[-+*/^(\[²³−×·÷]", text)):
            raise
    formula, found = parsed(tree, text)
    named = {path: np.array(value, object) for path, value in found.items()}
    limits.FORMULA_WORK.check(_work(formula, named)[0], (), "Use shorter lists.")
    is_rounded = any(Saturated in map(type, each.flat) for each in named.values())
    named = {path: _numbers(path, values) for path, values in named.items()}
    try:
        result = _worked(formula, named)
    except SpecError as error:
        raise SpecError((), f"The formula {quoted(text)} has no value. {error}") from None
    limits.FORMULA_ITEMS.check(result.size, (), "Take their `sum` or `mean`.")
    if is_rounded:
        result = np.asarray(np.frompyfunc(Saturated, 1, 1)(result.astype(float)))
    return result.tolist()


def paths_in(tree: Tree, text: str) -> list[str]:
    """Those that a formula uses, in lower case. A whole path is its own."""
    try:
        look_up(tree, text)
    except NoResult:
        return list(parsed(tree, text)[1])
    return [text.casefold()]


def with_values(tree: Tree, formulas: Mapping[str, str]) -> Tree:
    """Each is worked from this tree alone, so it can tell of nothing that the tree withholds."""
    whole, waiting = dict(tree), list[str]()

    def value(name: str) -> Any:
        key = ("values", name)
        if name in waiting:
            circle = " → ".join([*waiting[waiting.index(name) :], name])
            raise NoValue(key, f"The value {quoted(name)} depends on itself: {circle}.")
        waiting.append(name)
        try:
            limits.VALUE_CHAIN.check(len(waiting), ())
            found = np.array(evaluate(whole, formulas[name]), object)
            limits.FORMULA_ITEMS.check(found.size, (), "Take their `sum` or `mean`.")
            _numbers(formulas[name], found)
            return found.tolist()
        except (NoValue, Withheld):
            raise
        except SpecError as error:
            raise NoValue(key, error.cause) from None
        finally:
            waiting.pop()

    if formulas:
        whole["values"] = {name: cache(partial(value, name)) for name in formulas}
    return whole


def parsed(tree: Tree, text: str) -> tuple[ast.expr, dict[str, Any]]:
    """The formula, and the result at each of its paths."""
    limits.FORMULA_LENGTH.check(len(text), (), "Name a part of it under `values`.")
    found: dict[str, Any] = {}

    def leaf(path: str) -> str:
        if path not in found:
            found[path] = look_up(tree, path, whole=True)
        return path

    folded = text.casefold()
    own = any_of({name for name in map(str.casefold, _own_names(tree)) if name in folded})
    path = rf"(?!\d){WORD}+(?:\.(?:(?:{own})(?!{WORD})|{WORD}+))*"
    return parse(text, path, leaf, _OF_LISTS), found


def _work(node: ast.AST, named: Mapping[str, Array]) -> tuple[int, int]:
    """The steps that it takes to work out, and those that each use of its value takes."""
    if isinstance(node, ast.Name):
        values = named.get(node.id, np.empty(0))  # or it is a function's name
        is_float = all(isinstance(each, float | Saturated) for each in values.flat[:1])
        return 0, values.size * (1 if is_float else _EXACT_COST)
    parts = [(0, 0), *map(partial(_work, named=named), ast.iter_child_nodes(node))]
    steps, sizes = zip(*parts, strict=True)
    size = sum(sizes) if isinstance(node, ast.List) else max(sizes)
    is_reduced = isinstance(node, ast.Call) and getattr(node.func, "id", "") in _OF_LISTS
    return sum(steps) + size, 1 if is_reduced else size


def _own_names(tree: Tree) -> Iterator[str]:
    """The parts of a path that the author chose, which may hold spaces and signs."""
    for branch in ("inputs", "features", "classes", "cases", "values", "compare"):
        yield from if_published(partial(result_paths.opened, tree.get(branch))) or ()
    for other in tree.get("compare", {}).values():
        yield from _own_names(other)


def _numbers(path: str, values: Array) -> Array:
    def number(item: Any) -> Any:
        if isinstance(item, bool | str | list | dict):
            raise SpecError((), f"{quoted(path)} is not a number, or a list of numbers.")
        if isinstance(item, Saturated):
            return item.value
        return item if isinstance(item, float) else Fraction(item)

    if not values.size:
        raise SpecError((), f"{quoted(path)} is an empty list.")
    return np.asarray(np.frompyfunc(number, 1, 1)(values), object)


def _bits(number: Number) -> int:
    if isinstance(number, float):
        return 0
    return max(each.bit_length() for each in number.as_integer_ratio())


def _kept_short(work: Callable[..., Number], *numbers: Number) -> Number:
    result = work(*numbers)
    if not math.isfinite(result):
        raise OverflowError
    return float(result) if _bits(result) > _MOST_BITS else result


def _power(base: Number, exponent: Number) -> Number:
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    if is_whole and _bits(base) * abs(int(exponent)) <= 2 * _MOST_BITS:
        return base ** int(exponent)
    return root(base) if exponent == 0.5 else math.pow(base, exponent)


def _sum(numbers: list[Number]) -> Number:
    if float in map(type, numbers):
        return math.fsum(numbers)
    return reduce(partial(_kept_short, OPERATORS[ast.Add]), numbers)


def norm(numbers: list[Number]) -> Number:
    if float in map(type, numbers):
        return math.hypot(*numbers)
    return root(_sum([each * each for each in numbers]))


_SIGNS = OPERATORS | {ast.Pow: _power}
_OF_NUMBERS: dict[str, Callable[[Any], Number]] = {"abs": abs, "sqrt": root}
_OF_LISTS: dict[str, Callable[[list[Number]], Number]] = {
    "sum": _sum,
    "mean": lambda numbers: _sum(numbers) / len(numbers),
    "min": min,
    "max": max,
    "norm": norm,
}


@np.errstate(all="ignore")
def _worked(node: ast.expr, named: Mapping[str, Array]) -> Array:
    """Each array holds Python's own numbers. A single number is an array with no axes."""
    try:
        return _value(node, named)
    except ZeroDivisionError:
        raise SpecError((), "It divides by zero.") from None
    except OverflowError:
        raise SpecError((), "It grows past 1e308, which is too large to work with.") from None
    except SpecError:
        raise
    except ValueError:
        raise SpecError((), "It takes a root, a power or a log that has no value.") from None


def _value(node: ast.expr, named: Mapping[str, Array]) -> Array:
    match node:
        case ast.Name(path):
            return named[path]
        case ast.Constant(number):
            return np.array(number, object)
        case ast.UnaryOp(_, term):
            return _on_each(lambda number: 0 - number, _value(term, named))
        case ast.BinOp(left, sign, right):
            return _on_each(_SIGNS[type(sign)], _value(left, named), _value(right, named))
        case ast.List(items):
            parts = [_value(item, named) for item in items]
            _check_sizes(parts)
            return np.stack(parts)
        case ast.Call(ast.Name(name), arguments):
            first, *others = parts = [_value(each, named) for each in arguments]
            if name not in _OF_LISTS:
                return _on_each(_OF_NUMBERS.get(name) or getattr(math, name), first)
            if others and any(each.ndim for each in parts):
                raise SpecError((), f"`{name}` takes one list, or several single numbers.")
            numbers = np.stack(parts).ravel().tolist()
            return np.array(_kept_short(partial(_OF_LISTS[name], numbers)), object)
    raise TypeError(node)


def _on_each(work: Callable[..., Number], *parts: Array) -> Array:
    """Lists go item by item, and a single number goes with every item."""
    _check_sizes([each for each in parts if each.ndim])
    return np.asarray(np.frompyfunc(partial(_kept_short, work), len(parts), 1)(*parts), object)


def _check_sizes(parts: list[Array]) -> None:
    sizes = list(dict.fromkeys(" × ".join(map(str, each.shape)) or "1" for each in parts))
    if len({each.shape for each in parts}) > 1:
        raise SpecError((), f"Its lists differ in size: {' and '.join(sizes)}.")
