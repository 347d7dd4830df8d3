"""Result paths, such as `cases.all_three.z`. A number in a path counts from 1."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from perceptron.experiment.privacy.withheld import Withheld
from perceptron.faults import SpecError, counted, quoted, suggestion

Tree = dict[str, Any]
"""Mappings, lists, text, flags and numbers. A branch that is costly is a function, until used."""

_MOST_DOTS = 20  # in one name
_TRUE_LENGTHS = {"outputs": "data.rows", "train.progression": "train.updates"}


@dataclass(frozen=True)
class Saturated:
    """An output that a float cannot tell from its curve's limit, which it never reaches."""

    value: float


class NoResult(SpecError):
    """A path leads nowhere."""


class NoValue(SpecError):
    """One of the spec's `values` cannot be worked out. The key is that value's."""


def look_up(tree: Tree, path: str, *, whole: bool = False) -> Any:
    """Some long lists hold only their first items, which will not do where the `whole` is asked."""
    parts = [part.strip() for part in path.split(".")]
    node: Any = tree
    done = 0
    while done < len(parts):
        node = opened(node)
        if parts[done].casefold() == "last":
            _check_whole(tree, parts[:done], node)
        step = _step(node, parts[done:], [tree.get("features", ()), tree["inputs"]])
        if step is None:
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
        if found and isinstance(node, list) and len(node) < look_up(tree, found[1] + length):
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
    if isinstance(node, dict):
        return suggestion(parts[done], node)
    if isinstance(node, list):
        return f"`{reached}` has {counted(len(node), 'item')}, counted from 1."
    return f"`{reached}` is a single value."
