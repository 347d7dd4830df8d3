"""The one door between a private table and the site.

Blocks and downloads get their results through `public`. What it returns has no rows in it, so
nothing that is made from it can show one.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, count, starmap

import numpy as np

from perceptron.data.dataset import Dataset, Feature
from perceptron.data.text_matching import folded, holds
from perceptron.engine.geometry import Geometry
from perceptron.engine.model import Network
from perceptron.engine.trace import Snapshot, Training
from perceptron.experiment.results import Results
from perceptron.experiment.scored_rows import Rows
from perceptron.experiment.statistics import FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD
from perceptron.faults import SpecError, counted, quoted

_FEW_ROWS = 8  # in so small a table, any two rows that agree would stand out
_ENOUGH_BLUR = 0.05  # a change that a penalty has blurred by this share no longer shows its row


class WeightsWithheld(SpecError):
    """Something would show weights from which a private row can be worked back."""


def public(results: Results) -> Results:
    """The results as they are if `data.publish` allows that, and otherwise without the rows."""
    if not _runs(results):
        return results
    published = _published_epochs(results)

    def screened(run: Results) -> Results:
        return (
            _without_rows(run, published, aliases_of_rare_inputs(run))
            if _holds_private_rows(run)
            else run
        )

    compare = {name: screened(other) for name, other in results.compare.items()}
    return replace(screened(results), compare=compare)


def withholds_weights(results: Results) -> bool:
    """Whether the weights would give a private row away, so that the site must not hold them."""
    return bool(why_withheld(results))


def why_withheld(results: Results) -> str:
    """For the author: how the weights would give a private row away, if they would."""
    runs = [run for run in _runs(results) if run.training]
    if cause := next(filter(None, [*map(_too_few_rows, runs), *map(_rare_class, runs)]), ""):
        return cause
    two_models = "Two of the models differ by one row only, and would give that row away."
    for a, b in combinations(_starts_and_ends(runs), 2):
        if a.rows_between(b) == 1:
            if a.epoch and b.epoch:
                return two_models
            return "Training changed the weights for one row only, so they would give it away."
    return two_models if any(starmap(_differ_along_a_row, combinations(runs, 2))) else ""


def aliases_of_rare_inputs(results: Results) -> dict[str, Feature]:
    """By name, a stand-in for each input that singles out one or two rows, unless it was typed."""
    if not _holds_private_rows(results):
        return {}
    spec, statistics, found = results.spec, results.statistics, {}
    assert spec.data
    rare = [results.features[index] for index in statistics.rare_flags if not spec.data.image]
    typed = folded(str(spec.model_dump(exclude_unset=True, warnings=False))) if rare else ""
    cases, listed = folded(str(list(spec.cases.values()))), set(map(folded, spec.data.categories))
    taken = {each.category or each.name for each in results.features}
    aliases = (alias for number in count(1) if (alias := f"rare {number}") not in taken)
    for each in rare:
        if any(holds([typed], each.name)):
            continue
        if each.category is None:
            alias = next(aliases)
            found[each.name] = replace(each, name=alias, label=alias, column=alias)
        elif not (any(holds([cases], each.category)) or folded(each.column or "") in listed):
            alias = next(aliases)
            name, label = (text.removesuffix(each.category) for text in (each.name, each.label))
            found[each.name] = replace(each, name=name + alias, label=label + alias, category=alias)
    return found


def _holds_private_rows(results: Results) -> bool:
    data = results.spec.data
    return bool(results.data and data and data.is_private and not results.private)


def _runs(results: Results) -> list[Results]:
    return list(filter(_holds_private_rows, [results, *results.compare.values()]))


def _too_few_rows(results: Results) -> str:
    """Why a fit to these rows would hold one or two of them, or the spread of a few."""
    assert results.rows
    seen, rows, training = results.as_seen, results.rows.count, results.training
    by_mistakes = training and training.learning_rule.learns_from_mistakes
    fewest = FEWEST_FOR_AVERAGE if by_mistakes else FEWEST_FOR_SPREAD
    # With a weight for each row, a fit to numbers passes through every one of them.
    if rows < fewest or (not results.classes and rows <= len(seen.features) + 1):
        return f"A model that is fitted to only {counted(rows, 'row')} would give its data away."
    for run in () if results.classes else (results, seen):
        for index in run.statistics.rare_inputs:
            return _stands_out(run.features[index], "targets")
    return ""


def _rare_class(results: Results) -> str:
    """A weight that one or two rows have moved points towards their class.

    Hiding that weight alone would not do: those of a column's categories add up to the bias.
    """
    seen = results.as_seen
    assert seen.rows and seen.training and results.spec.data
    if not results.classes or results.spec.data.image:
        return ""
    start = seen.start.layers[0].weights
    later = [seen.network, *(each.network for each in seen.training.snapshots[1:])]
    for index in seen.statistics.rare_inputs:
        feature = seen.features[index]
        is_rare = feature.category or seen.rows.count > _FEW_ROWS
        if (is_rare or index in seen.statistics.rare_flags) and any(
            (each.layers[0].weights[:, index] != start[:, index]).any() for each in later
        ):
            return _stands_out(feature, "classes")
    return ""


def _stands_out(feature: Feature, secret: str) -> str:
    return (
        f"Only one or two training rows stand out in {quoted(feature.name)}, so its weight "
        f"would give their {secret} away. Leave out that column or those rows."
    )


def _differ_along_a_row(one: Results, other: Results) -> bool:
    """For the hinge, whose updates are on record for the first rows only."""
    one, other = one.as_seen, other.as_seen
    assert one.rows and one.training and other.training
    if not (one.training.learning_rule.margin and other.training.learning_rule.margin):
        return False
    a, b = (run.scaling.scaled(run.network) if run.scaling else run.network for run in (one, other))
    if a.hidden or b.hidden or a.top.weights.shape != b.top.weights.shape:
        return False
    X, changes = one.scaling.apply(one.rows.X) if one.scaling else one.rows.X, a.top.weights
    changes = changes - b.top.weights
    if a.top.bias is not None and b.top.bias is not None and (a.top.bias != b.top.bias).any():
        X = np.column_stack([X, np.full(len(X), a.bias_input)])
        changes = np.column_stack([changes, a.top.bias - b.top.bias])
    X, changes = X.astype(float), changes.astype(float)
    sizes = np.linalg.norm(changes, axis=1)
    blur = (_shrinkage(one.training, a) + _shrinkage(other.training, b)) / np.fmax(sizes, 1e-99)
    least_cosine = np.sqrt(1 - np.where(blur < _ENOUGH_BLUR, blur, 0) ** 2) - 1e-12
    lengths = np.outer(np.linalg.norm(X, axis=1), sizes)
    return bool((abs(X @ changes.T) > least_cosine * lengths).any())


def _shrinkage(training: Training, scaled: Network) -> float:
    """About how far the penalties moved the weights, over the whole run."""
    hyper, weights = training.hyper, scaled.top.weights.astype(float)
    pull = hyper.l2 * float(np.linalg.norm(weights)) + hyper.l1 * np.sqrt(weights.size)
    return float(training.updates * hyper.rate * pull)


@dataclass(frozen=True, eq=False)
class _Weights:
    """Those at the end of an epoch. Each update adds a row, so two sets differ by some rows."""

    training: Training
    epoch: int

    @cached_property
    def recorded(self) -> Counter[int]:
        """How often each row has been added, as far as the steps are on record."""
        steps = [*self.training.steps, *self.training.later_updates]
        return Counter(s.row for s in steps if s.epoch <= self.epoch and s.deltas[-1].any())

    @cached_property
    def is_all_recorded(self) -> bool:
        training = self.training
        if training.learning_rule.learns_from_mistakes:
            return self.recorded.total() == sum(training.mistakes[: self.epoch])
        presented = training.presented * self.epoch // max(training.epochs, 1)
        return len(training.steps) >= presented

    def rows_between(self, other: "_Weights") -> int | None:
        """At least how many different rows set the two apart. None means that all may."""
        earlier, later = sorted([self, other], key=lambda weights: weights.epoch)
        rules = self.training.learning_rule, other.training.learning_rule
        if not all(rule.learns_from_mistakes or rule.margin for rule in rules):
            return None
        if self.is_all_recorded and other.is_all_recorded:
            return len((self.recorded - other.recorded) + (other.recorded - self.recorded))
        mistakes = later.training.mistakes  # those of one epoch are on different rows
        if list(mistakes[: earlier.epoch]) != list(earlier.training.mistakes[: earlier.epoch]):
            return None
        epochs = slice(earlier.epoch, later.epoch)
        # The hinge also adds a row that is right but inside the margin, and so has a loss.
        has_loss = any(later.training.loss[epochs])
        return max(len(later.recorded - earlier.recorded), has_loss, *mistakes[epochs])


def _starts_and_ends(runs: list[Results]) -> Iterator[_Weights]:
    for training in filter(None, (run.training for run in runs)):
        yield from (_Weights(training, at) for at in (0, training.kept_epoch or training.epochs))


def _published_epochs(results: Results) -> list[_Weights]:
    """The weights to show, of all alternatives, such that no two differ by only a row or two."""
    runs = _runs(results)
    published = list(_starts_and_ends(runs))
    if withholds_weights(results):
        return [each for each in published if not each.epoch]
    for training in filter(None, (run.training for run in runs)):
        before = 0
        for snapshot in training.snapshots[1:]:
            # Stretches of one length could differ from each other by a single row.
            if snapshot.epoch > 2 * before or snapshot is training.snapshots[-1]:
                weights = _Weights(training, snapshot.epoch)
                apart = [(weights.rows_between(other), other.training) for other in published]
                if all(
                    rows is None or rows >= FEWEST_FOR_AVERAGE or not (rows or of is training)
                    for rows, of in apart
                ):
                    published.append(weights)
                    before = snapshot.epoch
    return published


def _without_rows(
    results: Results, published: list[_Weights], masked: dict[str, Feature]
) -> Results:
    assert results.data
    features = tuple(_renamed(each, masked) for each in results.features)
    space = results.feature_space
    epochs = {each.epoch for each in published if each.training is results.training}
    own = [_Weights(space.training, at) for at in epochs] if space and space.training else []
    discreet = _without_telling_losses(results)
    training = discreet.training
    return replace(
        discreet,
        private=results.statistics.for_site(),
        features=features,
        data=replace(_without_cells(results.data), features=features),
        rows=_emptied(results.rows),
        test=_emptied(results.test),
        training=training and _without_steps(training, epochs),
        feature_space=space and _without_rows(space, own, masked),
        find_geometry=partial(_whether_separable, results),
        find_least_squares=lambda: None if _too_few_rows(results) else results.least_squares,
    )


def _without_telling_losses(results: Results) -> Results:
    """Each epoch's loss is an equation in the rows' values, and a few rows are soon solved."""
    if not (training := results.training) or not training.learning_rule.descends:
        return results
    assert results.rows
    if results.test and results.test.count < FEWEST_FOR_SPREAD:
        training = replace(training, test_loss=[])
    if results.rows.count >= FEWEST_FOR_SPREAD:
        return replace(results, training=training)
    runs = results.runs
    return replace(
        results,
        training=replace(training, loss=[], test_loss=[]),
        runs=runs and (lambda: replace(runs(), curves={})),
    )


def _renamed(feature: Feature, masked: dict[str, Feature]) -> Feature:
    """An input's stand-in, or a feature of inputs with theirs in its name."""
    if feature.column:
        return masked.get(feature.name, feature)
    name = feature.name
    for secret in sorted(masked, key=len, reverse=True):
        name = name.replace(secret, masked[secret].name)
    return feature if name == feature.name else replace(feature, name=name, label=name)


def _without_cells(data: Dataset) -> Dataset:
    left_out = tuple(replace(each, lines=()) for each in data.left_out)
    data = replace(data, X=data.X[:0], numbers=data.numbers[:0], left_out=left_out, notes=())
    return replace(data, labels=None, values=None, lines=None)


def _emptied(rows: Rows | None) -> Rows | None:
    if rows is None:
        return None
    right = None if rows.score.right is None else rows.score.right[:0]
    labels = None if rows.labels is None else rows.labels[:0]
    score = replace(rows.score, right=right)
    return Rows(rows.index[:0], rows.all_X[:0], labels, rows.targets[:0], score)


def _whether_separable(results: Results) -> Geometry | None:
    """The radius is the length of one row, and the margin rests on two or three."""
    if (geometry := results.geometry) is None:
        return None
    needs_bias = geometry.through_origin and geometry.mistake_bound is None
    return Geometry(separable=geometry.separable, through_origin=needs_bias)


def _without_steps(training: Training, epochs: set[int]) -> Training:
    kept = {each.epoch: each for each in training.snapshots if each.epoch in epochs}
    if training.kept_epoch and training.kept_epoch in epochs:  # It may fall between two snapshots.
        kept[training.kept_epoch] = Snapshot(training.kept_epoch, training.network)
    return replace(training, steps=(), later_updates=(), snapshots=[kept[e] for e in sorted(kept)])
