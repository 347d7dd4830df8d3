"""Result paths, such as `cases.all_three.z`, and formulas, such as `2 / norm(model.weights)`.

A number in a path counts from 1. A formula is exact for as long as its fractions stay short.
"""

import ast
import math
import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, Number, root
from perceptron.engine.feature_map import OPERATORS
from perceptron.experiment.privacy.withheld import Withheld, if_published
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.read.spec.formula import WORD, any_of, parse
from perceptron.read.spec.scalars import is_number

Tree = dict[str, Any]  # of mappings, lists and single values; a costly branch is a function

_MOST_DOTS = 20  # in one name
_TRUE_LENGTHS = {"outputs": "data.rows", "train.progression": "train.updates"}
_EXACT_COST = 10  # a fraction takes about so many times as long as a float
_MOST_BITS = 1100  # in a fraction; a longer one goes on as a float
_FAILURES = {
    ZeroDivisionError: "It divides by zero.",
    OverflowError: "It grows past 1e308, which is too large to work with.",
    ValueError: "It takes a root, a power or a log that has no value.",
}


@dataclass(frozen=True)
class Saturated:
    """An output that a float cannot tell from its curve's limit, which it never reaches."""

    value: float


class NoResult(SpecError):
    """A path leads nowhere."""


class NoValue(SpecError):
    """One of the spec's `values` cannot be worked out. The key is that value's."""


def _look_up(tree: Tree, path: str, *, whole: bool = False) -> Any:
    """Some long lists hold only their first items, which will not do where the `whole` is asked."""
    parts = [part.strip() for part in path.split(".")]
    node: Any = tree
    done = 0
    while done < len(parts):
        node = opened(node)
        if parts[done].casefold() == "last":
            _check_whole(tree, parts[:done], node)
        if not (step := _step(node, parts[done:], [tree.get("features", ()), tree["inputs"]])):
            cause = f"There is no result {quoted(path, 120)}."
            raise NoResult((), f"{cause} {_help(node, parts, done)}")
        node, done = step[0], done + step[1]
    if whole:
        _check_whole(tree, parts, opened(node))
    return grown(node)


def opened(branch: Any) -> Any:
    return branch() if callable(branch) else branch


def grown(branch: Any, without: Container[str] = ()) -> Any:
    """A branch with nothing left for later. It lacks what is withheld, and what is `without`."""
    branch = opened(branch)
    if isinstance(branch, list) and branch and callable(branch[0]):
        return [grown(each, without) for each in branch]
    if not isinstance(branch, dict):
        return branch
    kept = {}
    for name, each in branch.items():
        if not (name in without and callable(each)):
            with suppress(Withheld, NoValue):
                kept[name] = grown(each, () if name == "values" else without)
    return kept


def _check_whole(tree: Tree, parts: list[str], node: Any) -> None:
    path = ".".join(parts).casefold()
    for name, length in _TRUE_LENGTHS.items():
        found = re.fullmatch(rf"(compare\..+\.|){name}", path)
        if found and isinstance(node, list) and len(node) < _look_up(tree, found[1] + length):
            raise SpecError((), f"`{path}` holds only its first {counted(len(node), 'item')}.")


def _step(node: Any, parts: list[str], namings: list[list[str]]) -> tuple[Any, int] | None:
    """The next branch, and how many parts name it: a user's name may hold dots of its own."""
    if isinstance(node, list):
        first = parts[0].casefold()
        if first.isdecimal() and len(first) < 10 and 1 <= int(first) <= len(node):
            return node[int(first) - 1], 1
        if first == "last" and node:
            return node[-1], 1
        fitting = [names for names in namings if len(names) == len(node)]
        node = {name: item for names in fitting for name, item in zip(names, node, strict=True)}
    if not isinstance(node, dict):
        return None
    if len(parts) == 1 and parts[0] in node:
        return node[parts[0]], 1
    names = {".".join(map(str.strip, name.casefold().split("."))): name for name in node}
    for count in range(min(len(parts), _MOST_DOTS), 0, -1):
        if (name := ".".join(parts[:count]).casefold()) in names:
            return node[names[name]], count
    return None


def _help(node: Any, parts: list[str], done: int) -> str:
    reached = ".".join(parts[:done])
    if not done and parts[0].casefold() == "compare":
        fix = "Under `of`, a path is relative to that alternative, so leave out `compare.NAME.`"
        return f"There are no alternatives here. {fix}"
    if isinstance(node, dict):
        return suggestion(parts[done], node)
    if isinstance(node, list):
        return f"`{reached}` has {counted(len(node), 'item')}, counted from 1."
    return f"`{reached}` is a single value."


def evaluate(tree: Tree, text: str) -> Any:
    """The result at a path, or else a formula's number or list. Its faults have no key."""
    try:
        return _look_up(tree, text)
    except NoResult:
        if not (is_number(text) or re.search(r"[-+*/^(\[²³−×·÷]", text)):
            raise
    formula, found = parsed(tree, text)
    named = {path: np.array(value, object) for path, value in found.items()}
    limits.FORMULA_WORK.check(_work(formula, named)[0], (), "Use shorter lists.")
    is_rounded = any(Saturated in map(type, each.flat) for each in named.values())
    named = {path: _numbers(path, values) for path, values in named.items()}
    try:
        with np.errstate(all="ignore"):
            result = _value(formula, named)
    except (ArithmeticError, ValueError) as error:
        why = _FAILURES.get(type(error), error)
        raise SpecError((), f"The formula {quoted(text)} has no value. {why}") from None
    limits.FORMULA_ITEMS.check(result.size, (), "Take their `sum` or `mean`.")
    if is_rounded:
        result = np.asarray(np.frompyfunc(Saturated, 1, 1)(result.astype(float)))
    return result.tolist()


def paths_in(tree: Tree, text: str) -> list[str]:
    """Those that a formula uses, in lower case. A whole path is its own."""
    try:
        _look_up(tree, text)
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
            found[path] = _look_up(tree, path, whole=True)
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
        yield from if_published(partial(opened, tree.get(branch))) or ()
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
    return 0 if isinstance(number, float) else max(map(int.bit_length, number.as_integer_ratio()))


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


def _value(node: ast.expr, named: Mapping[str, Array]) -> Array:
    """Each array holds Python's own numbers. A single number is an array with no axes."""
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
