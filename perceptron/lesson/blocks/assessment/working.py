"""The working behind a teacher's own answer: the run that gives it, and its formula filled in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.experiment.paths.formulas import evaluate, parsed
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.lesson.blocks.assessment.prose import still
from perceptron.lesson.blocks.block import Block
from perceptron.lesson.blocks.model.calculation import Calculation
from perceptron.lesson.blocks.model.table import Table
from perceptron.lesson.blocks.training.chain_rule import MOST_EXAMPLES, ChainRule
from perceptron.lesson.blocks.training.steps import Steps
from perceptron.lesson.explain import algebra
from perceptron.lesson.explain.algebra import Call, Expression, Value, plus
from perceptron.lesson.explain.markup import html, tag
from perceptron.lesson.explain.notation import current_notation
from perceptron.lesson.explain.typesetting import as_mathml, laid_out
from perceptron.lesson.questions.answer_paths import ResultPath, asked_as_they_are, read_by
from perceptron.lesson.questions.statements import FINE

_SHORT_RUN, _LONG_RUN = 32, 200  # steps
_MOST_ROWS, _MOST_ITEMS = 20, 30


def workings(paths: Sequence[ResultPath]) -> Iterator[Markup]:
    """What the lesson's own blocks show of how these results came about, each once."""
    each = {(id(it.owner), repr(block)): (block, it.owner) for it in paths for block in _blocks(it)}
    for block, owner in each.values():
        with suppress(SpecError):  # it does not suit this model, or its data is private
            yield html(still(block.within(owner)))


def _blocks(path: ResultPath) -> Iterator[Block]:
    results, training, branch, rest = path.owner, path.owner.training, path.branch, path.rest
    if results.private or branch in ("runs", "folds", "geometry", "least_squares"):
        return
    is_small = results.data and results.statistics.count <= _MOST_ROWS
    if branch != "start" and training and training.steps and path.follows_from_weights(results):
        if path.step:
            yield Steps(rule=False, rows=min(path.step, _LONG_RUN), step=[path.step])
        elif branch in ("model", "train") or (is_small and results.network.exact):
            is_long = training.presented > _SHORT_RUN and training.updates < training.presented
            cards = 1 if results.network.hidden else 0  # the table has the output layer alone
            yield Steps(rule=False, show="updates" if is_long else "all", worked=cards)
    if rest[:1] == ["gradient"] and results.rows and results.rows.count <= MOST_EXAMPLES:
        firsts = ["1"] * np.ndim(evaluate(tree(results), ".".join([branch, *rest])))
        parameter, at = ".".join([*rest[1:], *firsts]), "start" if branch == "start" else "end"
        yield ChainRule.model_validate({"parameter": parameter, "mean": "yes", "at": at})
    if branch == "cases":
        tail = f"{'.'.join(rest)}."
        names = [name for name in results.cases if tail.startswith(f"{name.casefold()}.")]
        yield Calculation(case=names[-1:])
    if branch in ("score", "test", "outputs") and is_small:
        yield Table(rows="data", compare=[])


def filled_in(results: Results, answers: Sequence[str]) -> Iterator[Markup]:
    """Each formula with its numbers put in, after those of the `values` that it uses."""
    read = list(read_by(results, answers))
    used = list(dict.fromkeys((formula, under) for formula, under, _ in read))
    named = [_distance(path) for *_, path in read if path.is_distance]
    named += [each for each in reversed(used) if each[0] not in answers]
    for formula, under in dict.fromkeys(named + used):
        if list(asked_as_they_are(results, [formula])):
            continue
        owner = ResultPath.of(results, under).owner
        known = tree(owner, as_gradient=current_notation().gradient)
        syntax, found = parsed(known, formula)
        if any(np.size(value) > _MOST_ITEMS for value in found.values()):
            continue
        names = {path: _expression(value) for path, value in found.items()}
        line = algebra.from_syntax(syntax, names, _call)
        result = _expression(evaluate(known, formula))
        relation = "=" if algebra.is_unrounded(Call("", (line, result)), FINE) else "≈"
        tokens = [*laid_out(line, FINE), relation, *laid_out(result, FINE)]
        yield tag("p", tag("span", as_mathml(tokens), class_="pc-display", tabindex=0))


def _distance(path: ResultPath) -> tuple[str, str]:
    """Its formula, and the alternative that it is under."""
    under, _, rest = path.text.partition("cases.")
    z = f"cases.{rest.removesuffix('distance')}z"
    if path.owner.network.threshold:
        z = f"({z} - model.threshold)"
    return f"{z} / norm(model.weights)", under


def _expression(value: Any) -> Expression:
    """A list is a call with no name, which prints in brackets."""
    return Call("", tuple(map(_expression, value))) if isinstance(value, list) else Value(value)


def _call(name: str, arguments: tuple[Expression, ...]) -> Expression:
    """A function of a list is written out, where the list is."""
    match arguments:
        case (Call("", items),) if not any(isinstance(each, Call) for each in items):
            if name == "norm":
                return Call("√", (plus(*(algebra.raised(each, Value(2)) for each in items)),))
            if name == "mean":
                return algebra.divided(plus(*items), Value(len(items)), stacked=True)
            arguments = items
    return Call("√" if name == "sqrt" else algebra.function_name(name), arguments)
