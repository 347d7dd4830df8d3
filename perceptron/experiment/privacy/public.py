"""What a site may hold of a private table.

`published` builds new results from the lists in this file, and every block, download and value is
made from those. What is not listed here is not in them, so nothing can show it by oversight.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import count
from typing import TypeGuard, cast

import numpy as np

from perceptron.engine.geometry import Geometry
from perceptron.engine.model import Network
from perceptron.engine.trace import Training
from perceptron.experiment.learning.choices import rate_follows_data
from perceptron.experiment.privacy.withheld import Blank, only
from perceptron.experiment.results import ERRORS, Folds, Results, Rows, Runs, Spread, WithData
from perceptron.experiment.rounding_noise import on_paper
from perceptron.faults import counted, quoted
from perceptron.read.data import screening
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.screening import FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD, stands_out
from perceptron.read.data.words import folded, holds

_COUNTS = ("count", "decisions", "held_out_rows_repeat")
_AVERAGES_AND_SPREADS = (
    *("bounds", "deviations", "inputs_by_class", "sums_by_class", "components_by_class"),
    *("targets_by_input", "residuals_by_prediction"),
)
_OF_DATA = ("target", "classes", "provenance")
_OF_TRAINING = ("outcome", "epochs", "presented", "updates", "mistakes", "kept_epoch", "unfinished")
_SCORES = ("total", "correct", "accuracy")
_NEGLIGIBLE = 1e-3  # a row whose δ is this share of the largest has hardly moved the weights


@lru_cache(maxsize=1)  # every block of a page asks
def for_page(results: Results) -> Results:
    """The results as a page shows them."""
    return published(on_paper(results))


def published(results: Results, beside: Results | None = None) -> Results:
    """The results as they are if `data.publish` allows that, and otherwise what is listed."""
    compare = {name: published(other, results) for name, other in results.compare.items()}
    if _is_private(results):
        results = _listed(results, not too_revealing(results), not _singled_out(results), beside)
    return replace(results, compare=compare) if compare else results


def _is_private(results: Results) -> TypeGuard[WithData]:
    """Whether these results still hold private rows."""
    data = results.spec.data
    return bool(data and data.is_private and not results.private)


def too_revealing(results: Results) -> str:
    """For the author: why averages and weights would tell of single rows, if they would."""
    if not _is_private(results):
        return ""
    if cause := _singled_out(results):
        return f"{cause} A loss or a mean squared error would tell of them too."
    if results.test and results.test.count < FEWEST_FOR_AVERAGE:
        return "Only one or two rows are held out, and their score would be their own."
    return _what_weights_add_up(results.training) if results.training else ""


def _singled_out(results: WithData) -> str:
    """What in the table itself sets a few rows apart, so that any sum over it tells of them."""
    rows = results.rows.count
    # With a weight for each row, a fit to numbers passes through every one of them.
    fits_every_row = _fits_numbers(results) and rows <= len(results.as_seen.features) + 1
    if rows < FEWEST_FOR_SPREAD or fits_every_row:
        return f"There {'is' if rows == 1 else 'are'} only {counted(rows, 'row')} to learn from."
    inputs, groups = _standing_out(results), _small_groups(results)
    if space := results.feature_space:  # a feature is named only where no input accounts for it
        inputs, groups = inputs or _standing_out(space), groups or _small_groups(space)
    odd, causes = [each.column or each.name for each in inputs], []
    few = [count for count in results.statistics.class_counts if count < FEWEST_FOR_AVERAGE]
    numbers = () if results.classes else np.asarray(results.data.values).T
    if any(few) or any(map(stands_out, numbers)):
        odd.append(results.data.target)
    if names := _quoted(odd):
        causes += [f"One or two rows stand out in {names}. Leave out those rows, or such a column."]
    if names := _quoted(name for name in groups if name not in odd):
        causes += [f"A few rows stand out in {names}, all of one class. Leave out such a column."]
    return " ".join(causes)


def _fits_numbers(results: Results) -> bool:
    return not results.classes or results.spec.model.weights == "least-squares"


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, dict.fromkeys(names)))


def _small_groups(results: WithData) -> list[str]:
    """The columns that would give away the class of a few rows."""
    X, labels, asked = results.data.X, results.data.labels, results.spec.data
    if labels is None or not results.classes or (asked and asked.image):
        return []
    pairs = zip(results.features, X.T, strict=True)
    return [it.column or it.name for it, x in pairs if screening.gives_a_class_away(x, labels)]


def _standing_out(results: WithData) -> list[Feature]:
    if results.spec.data and results.spec.data.image:  # a rare pixel tells of no one
        return []
    odd = _odd_inputs(results.data)
    if results.test and _fits_numbers(results):
        # A weight fitted to one row's number gives that number, however many like it are held out.
        X, rows = results.data.X, results.rows.index
        flags = (index for index, each in enumerate(results.features) if each.binary)
        odd = odd | {index for index in flags if stands_out(X[rows, index], is_category=True)}
    return [results.features[index] for index in sorted(odd)]


@lru_cache(maxsize=2)  # it takes a pass over every column
def _odd_inputs(data: Dataset) -> set[int]:
    inputs = enumerate(data.features)
    return {j for j, each in inputs if stands_out(data.X[:, j], is_category=bool(each.category))}


def _what_weights_add_up(training: Training) -> str:
    """Each update adds a multiple of a row, so weights may be little more than the rows."""
    rule, last = training.learning_rule, training.kept_epoch
    last = training.epochs if last is None else last
    if not (training.updates and last):
        return ""
    steps = [step for step in (*training.steps, *training.later_updates) if step.epoch <= last]
    deltas = abs(np.array([step.deltas[-1] for step in steps], dtype=float))
    is_all_recorded = len(training.steps) >= training.presented
    is_one_batch = last == 1 and training.updates <= training.epochs and training.hyper.batch != 1
    never_clears_margin = rule.margin and is_all_recorded and deltas.all()
    if is_one_batch or never_clears_margin or not (rule.descends or rule.learns_from_mistakes):
        return "The weights are a plain sum of the rows, so two such models differ by single rows."
    rows = np.array([step.row for step in steps])
    movers = (set(rows[own > _NEGLIGIBLE * own.max()]) for own in deltas.T if own.any())
    fewest = min(map(len, movers), default=0)
    if not (is_all_recorded or training.later_updates):
        fewest = max(fewest, int(np.count_nonzero(training.row_mistakes)))  # the record ends early
    return "Only one or two rows moved the weights." if fewest < FEWEST_FOR_AVERAGE else ""


def _same_rows(one: Results, other: Results) -> bool:
    """Otherwise, their counts by class would differ by the classes of the rows that one lacks."""
    if not (one.data and one.rows and other.data and other.rows):
        return True
    is_same_table = np.array_equal(one.data.numbers, other.data.numbers)
    return is_same_table and np.array_equal(one.rows.index, other.rows.index)


def _listed(results: WithData, is_safe: bool, has_errors: bool, beside: Results | None) -> WithData:
    """Counts, perhaps errors and, if that `is_safe`, the final weights and each class's summary.

    An alternative stands `beside` the main experiment, and never has those.
    """
    in_full, by_class = is_safe and not beside, not beside or _same_rows(results, beside)
    training, space, scaling = results.training, results.feature_space, results.scaling
    data, runs, folds, roc = results.data, results.runs, results.folds, results.roc
    features = _public_names(results, rare=[] if in_full else _rare(results))
    is_fitted = results.spec.model.weights == "least-squares"
    has_weights = in_full or not (training or is_fitted)  # or else they are the author's own
    network = results.network if has_weights else _shape_of(results.network)
    # One or two held-out rows get no score, and the training rows' classes would tell theirs.
    held_out = results.test if results.test and results.test.count >= FEWEST_FOR_AVERAGE else None
    each_by_class = by_class and held_out is results.test
    rows = _scored(results.rows, training, each_by_class, is_safe, has_errors)
    test = held_out and _scored(held_out, training, each_by_class, is_safe, has_errors)
    if training:
        # Each epoch's loss is an equation in the rows' values, and a few rows are soon solved.
        loss, test_wrong = training.loss if has_errors else [], training.test_wrong if test else []
        test_loss = training.test_loss if test and test.score.loss is not None else []
        curves = {"loss": loss, "test_loss": test_loss, "test_wrong": test_wrong}
        hyper = training.hyper
        if not has_errors and results.spec.train and rate_follows_data(results.spec.train, hyper):
            hyper = replace(hyper, rate=cast(float, Blank()))  # it is about 1/‖x‖² of one row
        training = only(training, *_OF_TRAINING, hyper=hyper, network=network, **curves)
    if space:
        space = _listed(space, is_safe, has_errors, beside)
        if features != results.features:  # a feature's name holds those of its inputs
            names = [f"φ{number}" for number in range(1, len(space.features) + 1)]
            space = replace(space, features=tuple(Feature(name, name) for name in names))
    left_out = tuple(replace(each, lines=()) for each in data.left_out)
    summaries = [*_COUNTS, *["class_counts"] * by_class, *_AVERAGES_AND_SPREADS * in_full]
    return only(
        results,
        *("spec", "typed_classes", "is_dry_run"),
        features=features,
        # In the data's own units, scaled starting weights hold its exact means.
        start=_shape_of(results.start) if scaling or is_fitted else results.start,
        network=network,
        cases=results.cases if has_weights else dict.fromkeys(results.cases, Blank()),
        data=only(data, *_OF_DATA, features=features, left_out=left_out),
        rows=rows,
        test=test,
        scaling=scaling and only(scaling, "kind", "automatic", shift=scaling.shift != 0),
        training=training,
        compare={},
        find_geometry=lambda: results.geometry and _whether_separable(results.geometry),
        find_least_squares=lambda: _errors_of(results, has_errors, bool(test)),
        feature_space=space,
        private=only(results.statistics, *summaries),
        runs=runs and cache(lambda: _over_runs(runs(), rows, test, has_errors)),
        folds=folds and cache(lambda: _over_folds(folds(), has_errors)),
        roc=roc and (cache(lambda: roc().in_steps()) if in_full else Blank()),
    )


def _scored(
    rows: Rows, training: Training | None, by_class: bool, is_safe: bool, has_errors: bool
) -> Rows:
    score, kept = rows.score, [*_SCORES, *["confusion"] * (by_class and is_safe)]
    counts = ["class_counts"] * (by_class and score.confusion is not None)
    # The hinge loss comes from the rows near or past the line, which may be one or two.
    is_hinge = training and training.learning_rule.margin
    is_shared = not is_hinge or score.total - (score.correct or 0) >= FEWEST_FOR_AVERAGE
    if has_errors and is_shared and rows.count >= FEWEST_FOR_SPREAD:
        return only(rows, *counts, score=only(score, *kept, *ERRORS))
    mse = score.mse if has_errors else Blank()  # for numbers, it is the only score
    errors = dict.fromkeys(ERRORS) | {"mse": mse if score.correct is None else None}
    return only(rows, *counts, score=only(score, *kept, **errors))


def _errors_of(results: Results, has_errors: bool, has_test: bool) -> object:
    if not (best := results.least_squares):
        return None
    test_mse = best.test_mse if has_errors and has_test else None
    return only(best, *["mse"] * has_errors, test_mse=test_mse)


def _shape_of(network: Network) -> Network:
    threshold = Blank() if network.learns_threshold else network.threshold
    return replace(network.map(Blank), threshold=threshold)  # type: ignore[arg-type]


def _rare(results: WithData) -> list[Feature]:
    """What only one or two rows hold, such as a diagnosis."""
    X, place = results.data.X, results.features.index
    flags = (each for each in _standing_out(results) if each.binary)
    return [each for each in flags if np.count_nonzero(X[:, place(each)]) < FEWEST_FOR_AVERAGE]


def _public_names(results: WithData, rare: list[Feature]) -> tuple[Feature, ...]:
    """Numbers stand for what is `rare` and for what may be a name, unless the author typed it."""
    hidden = {*rare, *(each for each in results.features if each.may_be_name)}
    if not hidden:
        return results.features
    typed = [folded(str(results.spec.model_dump(exclude_unset=True, warnings=False)))]
    numbers = defaultdict[str | None, Iterator[str]](lambda: map(str, count(1)))
    taken = {(each.group, each.category) for each in results.features}

    def renamed(feature: Feature) -> Feature:
        own = feature.category or feature.name
        if feature not in hidden or any(holds(typed, own)):
            return feature
        free = (n for n in numbers[feature.group] if (feature.group, n) not in taken)
        alias = f"rare {next(numbers[None])}" if feature in rare else next(free)
        name, label = (text.removesuffix(own) + alias for text in (feature.name, feature.label))
        column, category = (feature.column, alias) if feature.category else (alias, None)
        return replace(feature, name=name, label=label, column=column, category=category)

    return tuple(map(renamed, results.features))


def _whether_separable(geometry: Geometry) -> Geometry:
    """The radius is the length of one row, and the margin rests on two or three."""
    needs_bias = geometry.through_origin and geometry.mistake_bound is None
    return Geometry(separable=geometry.separable, through_origin=needs_bias)


def _over_runs(runs: Runs, rows: Rows, test: Rows | None, has_errors: bool) -> Runs:
    """With enough seeds, scores in the order of their seeds could be solved for each row's own."""
    spreads = {
        path: _spread(path, Spread(sorted(each.values)), part.count, has_errors)
        for path, each in runs.spreads.items()
        if (part := test if path.startswith("test.") else rows)
    }
    curves = {name: each for name, each in runs.curves.items() if has_errors or name not in ERRORS}
    has_curves = rows.count >= FEWEST_FOR_SPREAD
    return only(runs, "outcomes", "epochs", spreads=spreads, curves=curves if has_curves else {})


def _over_folds(folds: Folds, has_errors: bool) -> Folds:
    size = min(folds.sizes)
    spreads = {name: _spread(name, each, size, has_errors) for name, each in folds.spreads.items()}
    return only(folds, "sizes", "diverged", spreads=spreads)


def _spread(path: str, spread: Spread, rows: int, has_errors: bool) -> Spread:
    if path.endswith(ERRORS) and not has_errors:
        return only(spread)
    return spread if rows >= FEWEST_FOR_SPREAD else only(spread, "mean", "sd")
