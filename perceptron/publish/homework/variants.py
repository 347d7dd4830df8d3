"""A lesson drawn again with other seeds, and which of those draws are fair to set.

The terms come from a pilot study of the spec, never from the class or the questions. So a student's
variant stays the same when others join, or when a question is corrected.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count
from math import ceil
from numbers import Real
from random import Random
from typing import Any, NamedTuple, TypeVar

from perceptron import limits
from perceptron.engine.model import Layer
from perceptron.experiment.paths.conditions import Condition, conditions, written
from perceptron.experiment.paths.formulas import Tree, evaluate
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.results import Results
from perceptron.experiment.run import run
from perceptron.faults import Refusal, SpecError
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.read.spec.model import Hidden, Model
from perceptron.read.spec.schema import Alternative, Spec

# Changing any of these changes the sheets that teachers have already handed out.
_ENOUGH = 40  # variants like the lesson's own, at which the pilot ends
_FEWEST_DRAWS, _MOST_DRAWS = 20, 1000
_MOST_MULTIPLICATIONS = 1_000_000
_RAREST_VARIANT = 200  # one draw in so many must meet the requirements
_RAREST_WORK = 50  # and one in so many take the work that is aimed at
_OF_WORK = re.compile(r"train\.(updates|epochs|mistakes)", re.IGNORECASE)

_KEY = ("homework", "require")
_Part = TypeVar("_Part", Spec, Alternative)
_Layer = TypeVar("_Layer", Model, Hidden)


class Work(NamedTuple):
    """What training asks of a student, over the lesson and its alternatives."""

    updates: int
    epochs: int

    @classmethod
    def of(cls, results: Results) -> "Work":
        trainings = [each.training for each in _experiments(results) if each.training]
        return cls(sum(t.updates for t in trainings), sum(t.epochs for t in trainings))

    def gap(self, aim: "Work") -> float:
        """As a share of the aim. Below four, one more or fewer counts as a quarter."""
        return max(abs(own - its) / max(its, 4) for own, its in zip(self, aim, strict=True))

    def is_about(self, aim: "Work") -> bool:
        return self.gap(aim) <= 1 / 4 and bool(self.updates) == bool(aim.updates)

    def or_nearest(self, found: Sequence["Work"], fewest: int) -> "Work | None":
        """The nearest that is not rare among those found. To start right is no work."""
        aims = sorted(dict.fromkeys([self, *found]), key=lambda it: (not it.updates, it.gap(self)))
        return next((aim for aim in aims if sum(it.is_about(aim) for it in found) >= fewest), None)


class Variants:
    def __init__(self, experiment: CachedRun) -> None:
        self._experiment, self._source = experiment, experiment.source
        self._required = list(conditions(experiment.spec.homework.require))
        with self._source.locating():
            limits.EXPECTATIONS.check(len(self._required), _KEY)
        self._tried: list[list[tuple[bool, Any]]] = []  # each variant's `_judged`, for a refusal

    def for_seed(self, seed: str) -> Iterator[Results]:
        """Fair variants, without end. The pilot has shown that they are there to be found."""
        (aim, counts), random = self._terms, Random(f"{seed} thinning")
        for results in self._draws(seed):
            # A common answer is thinned out until it is no commoner than the average.
            pairs = zip(counts, _answers(results), strict=True)
            chance = min(seen.total() / len(seen) / max(1, seen[answer]) for seen, answer in pairs)
            is_set = random.random() < chance and (not aim or Work.of(results).is_about(aim))
            if is_set and self.meets_requirements(results):
                yield results

    def meets_requirements(self, results: Results) -> bool:
        found = tree(results) if self._required else {}
        self._tried.append([self._judged(each, found) for each in self._required])
        return all(holds for holds, _ in self._tried[-1])

    def refusal(self) -> Refusal:
        """It names the requirement that held least often, and what was seen."""
        tried, seen = len(self._tried), list(zip(*self._tried, strict=True))
        held = [sum(holds for holds, _ in each) for each in seen]
        met = sum(all(holds for holds, _ in each) for each in self._tried)
        rarest = self._required[at := held.index(min(held))]
        cause = f"held in {held[at] or 'none'} of {tried:,} variants"
        if tried == 1:
            cause = "does not hold, and every sheet has the same model and data"
        elif met < held[at]:
            cause += f", and all the conditions together in {met or 'none'}"
        saw = _described(rarest.path, [value for _, value in seen[at]])
        cause = f"`{rarest.path}: {written(rarest.wanted)}` {cause}. {saw}"
        return Refusal(self._source.fault((*_KEY, *rarest.key), cause))

    def _judged(self, condition: Condition, found: Tree) -> tuple[bool, Any]:
        """Whether it holds, and its result or else why there is none."""
        try:
            value = evaluate(found, condition.path)
        except SpecError as error:  # such as a seventh step, which another variant may have
            return False, SpecError((), error.cause)
        try:
            return not condition.miss(found), value
        except ValueError as error:
            raise Refusal(self._source.fault((*_KEY, *condition.key), str(error))) from None

    def _draws(self, seed: str) -> Iterator[Results]:
        """A line that is drawn at random may leave all the points on one side of it."""
        experiment, locating, failures = self._experiment, self._source.locating, 0
        for attempt in count():
            try:
                with locating():
                    spec = _redrawn(experiment.spec, experiment.results, f"{seed} {attempt}")
                    results = run(spec, experiment.files, locating)
                    _check_classes(results)
            except Refusal:
                if (failures := failures + 1) == _MOST_DRAWS:
                    raise
            else:
                failures = 0
                yield results

    @cached_property
    def _terms(self) -> tuple[Work | None, list[Counter[Hashable]]]:
        """From a pilot study: the work to aim at, and how often each answer came up."""
        is_work_set = any(_OF_WORK.search(each.path) for each in self._required)
        own = None if is_work_set else Work.of(self._experiment.results)
        found, spent, alike = [], 0, 0
        for draws, results in enumerate(self._draws("pilot"), start=1):
            spent += _multiplications(results)  # and not time, which would differ from run to run
            if self.meets_requirements(results):
                found.append((work := Work.of(results), _answers(results)))
                alike += not own or work.is_about(own)
            is_spent = spent > _MOST_MULTIPLICATIONS and (found or draws >= _FEWEST_DRAWS)
            if alike == _ENOUGH or draws == _MOST_DRAWS or is_spent:
                break
        if len(found) < ceil(draws / _RAREST_VARIANT):
            raise self.refusal()
        aim = own and own.or_nearest([work for work, _ in found], ceil(draws / _RAREST_WORK))
        kept = [answers for work, answers in found if not aim or work.is_about(aim)]
        return aim, list(map(Counter, zip(*kept, strict=True)))


def _answers(results: Results) -> tuple[Hashable, ...]:
    """What most questions come down to."""
    layers = results.network.layers
    return Work.of(results).updates, tuple(w for each in layers for w in each.weights.flat)


def _described(path: str, seen: list[Any]) -> str:
    if not (values := [each for each in seen if not isinstance(each, SpecError)]):
        return str(seen[-1])
    saw = "was " + " or ".join(it for it, _ in Counter(map(written, values)).most_common(3))
    if all(isinstance(it, Real) and not isinstance(it, bool) for it in values):
        low, middle, high = (written(sorted(values)[at]) for at in (0, len(values) // 2, -1))
        saw = saw if low == high else f"went from {low} to {high}, with a median of {middle}"
    return f"`{path}` {saw}. Loosen the requirement, or change the data or the training."


def _check_classes(results: Results) -> None:
    for each in _experiments(results):
        labels = each.rows.labels if each.rows else None
        if labels is not None and len(set(labels)) < min(2, len(labels), len(each.classes)):
            cause = "With other seeds, the examples are nearly always of one class."
            raise SpecError(("data",), cause)


def _multiplications(results: Results) -> int:
    total = 0
    for each in _experiments(results):
        rows = each.statistics.count if each.data else 0
        rows += each.training.presented if each.training else 0
        repeats = each.spec.train.runs + (each.spec.train.folds or 0) if each.spec.train else 1
        total += repeats * rows * each.weight_count
    return total


def _experiments(results: Results) -> list[Results]:
    return [results, *results.compare.values()]


def has_random_parts(spec: Spec) -> bool:
    train, layers = spec.train, list[Model | Hidden]([spec.model, *spec.model.hidden])
    return bool(
        (spec.data and spec.data.generate)
        or any("random" in (layer.weights, layer.bias) for layer in layers)
        or (train and (train.shuffle or train.test or train.folds or train.pick == "mistake"))
    )


def _redrawn(spec: Spec, first: Results, seed: str) -> Spec:
    """With new seeds. All move alike, so alternatives that shared points or a start still do."""
    by = Random(seed).randrange(1, 2**31)
    others = {name: _reseeded(own, first.compare[name], by) for name, own in spec.compare.items()}
    return _reseeded(spec, first, by).replace(compare=others, expect={})


def _reseeded(part: _Part, first: Results, by: int) -> _Part:
    changes: dict[str, Any] = {}
    if train := part.train:
        changes["train"] = train.replace(seed=train.seed + by)
    elif model := part.model:  # Only `train` has a seed for the weights, so they are written in.
        random, (*hidden, top) = Random(by), first.start.layers
        pairs = zip(model.hidden, hidden, strict=True)
        layers = [_with_random_weights(layer, like, random) for layer, like in pairs]
        changes["model"] = _with_random_weights(model, top, random).replace(hidden=layers)
    if (data := part.data) and (points := data.generate):
        changes["data"] = data.replace(generate=points.replace(seed=points.seed + by))
    return part.replace(**changes)


def _with_random_weights(layer: _Layer, like: Layer, random: Random) -> _Layer:
    def hundredths(count: int) -> list[Fraction]:
        return [Fraction(random.randint(-50, 50), 100) for _ in range(count)]

    changes: dict[str, Any] = {}
    if layer.weights == "random":
        changes["weights"] = [hundredths(len(row)) for row in like.weights]
    if layer.bias == "random" or (changes and isinstance(layer, Hidden) and layer.bias is None):
        changes["bias"] = hundredths(len(like.weights))
    return layer.replace(**changes)
