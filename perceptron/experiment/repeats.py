"""Training again and again: with the next seed for `runs`, and without one part for `folds`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import lcm

import numpy as np

from perceptron import limits
from perceptron.cores import in_threads
from perceptron.engine import fast
from perceptron.engine.arrays import Array, denominator, fractions, whole
from perceptron.engine.fast import whole_numbers
from perceptron.engine.fast.whole_numbers import counted_in, takes_whole_steps, weight_unit
from perceptron.engine.feature_map import Formulas
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.engine.trace import Training
from perceptron.experiment.learning.start import build, mapped
from perceptron.experiment.learning.task import Index, Parts, Task, folds, split
from perceptron.experiment.learning.training import epoch_work, learn
from perceptron.experiment.paths.formulas import Tree
from perceptron.experiment.paths.result_tree import score_branch
from perceptron.experiment.results import Folds, Results, Runs, Spread, Trained
from perceptron.experiment.single_run import scored_rows, train_on
from perceptron.faults import SpecError
from perceptron.progress import progress
from perceptron.read.data.load import load
from perceptron.read.data.shapes import classified_points, noisy_line
from perceptron.read.spec.data import Generate
from perceptron.read.spec.schema import Spec

Rerun = tuple[Training, Tree]  # how training went, and the scores by result path

TOO_MUCH = "That counts every repeat. Use fewer of them, or fewer `epochs` or rows."
_WORTH_A_THREAD = 200_000  # multiplications in one training
_EVERY_EPOCH = 100  # a curve has a point for each epoch up to this, and as many for all later ones
_FINEST_UNIT = 10**8  # in counting more finely, a float's rounding could reach half a unit
_floats = partial(np.asarray, dtype=float)


def _each(noun: str, count: int, first: Trained, run: Callable[[int], Rerun]) -> Iterator[Rerun]:
    """Later ones may take longer than the first did, so the work is counted again as it is done."""
    hyper, key, epochs = first.training.hyper, ("train", f"{noun}s"), 0
    in_fractions = first.network.exact and not takes_whole_steps(hyper)
    limit = limits.EXACT_REPEATS if in_fractions else limits.FLOAT_WORK
    one_epoch = epoch_work(first.network, hyper, first.rows.count)
    limit.check(count * first.training.epochs * one_epoch, key, TOO_MUCH)

    def numbered(index: int) -> Rerun:
        try:
            return run(index)
        except SpecError as error:
            raise SpecError(error.key, f"In {noun} {index + 1}: {error.cause}") from None

    # Compiled training lets other threads run. The first goes alone, and loads what the rest need.
    is_long = first.training.epochs * one_epoch > _WORTH_A_THREAD
    size = 32 if is_long and not first.network.exact else 1
    with progress(f"{noun.capitalize()}s", count) as advance:
        for start in [0, *range(1, count, size)]:
            indices = range(start, min(count, start + size) if start else 1)
            for training, scores in in_threads(numbered, indices):
                epochs += training.epochs
                limit.check(epochs * one_epoch, key, TOO_MUCH)
                yield training, scores
                advance(1)


def repeated(spec: Spec, first: Trained) -> Runs:
    """Run n is what the spec gives with its seeds moved on by n − 1."""
    assert spec.train
    most, longest, measured, outcomes = spec.train.epochs, 0, [], Counter[str]()
    later = np.geomspace(_EVERY_EPOCH, max(most, _EVERY_EPOCH), _EVERY_EPOCH).round().astype(int)
    epochs = sorted({*range(1, _EVERY_EPOCH), *later.tolist()})[:most]
    curves: dict[str, list[list[float]]] = {"mistakes": [], "loss": []}
    for training, scores in _each("run", spec.train.runs, first, _reruns(spec, first)):
        measured.append(run_measures(training, scores))
        outcomes[training.outcome] += 1
        longest = max(longest, training.epochs)
        is_clean = training.outcome == "converged" and training.hyper.rule.may_converge
        for measure, curve in curves.items():
            if (values := getattr(training, measure)) or is_clean:
                rest = [values[n - 1] for n in epochs[_EVERY_EPOCH:] if n <= len(values)]
                curve.append([*values[:_EVERY_EPOCH], *rest, 0 if is_clean else values[-1]])
    known = {measure: each for measure, each in curves.items() if each}
    return Runs(_spreads(measured), outcomes, epochs[: bisect_left(epochs, longest) + 1], known)


def cross_validated(spec: Spec, first: Trained) -> Folds:
    """Of the training rows alone, so that any held-out rows stay unseen."""
    assert spec.train and spec.train.folds
    data, count = first.data.take(first.rows.index), spec.train.folds
    fold_of = folds(first.rows.task.strata[first.rows.index], count, spec.train.seed)
    if order := spec.train.order:
        numbers = {row + 1: place + 1 for place, row in enumerate(first.rows.index.tolist())}
        spec = spec.with_train(order=[numbers[n] for n in order if n in numbers])
    spec = spec.replace(arithmetic=first.arithmetic, cases={})

    def without(fold: int) -> Rerun:
        results = train_on(spec, replace(data, held_out=fold_of == fold))
        assert results.test
        return results.training, score_branch(results, results.test)

    measured, diverged = list[Tree](), 0
    for training, scores in _each("fold", count, first, without):
        measured.append({key: scores[key] for key in ("accuracy", "mse", "loss") if key in scores})
        diverged += training.outcome == "diverged"
    return Folds(_spreads(measured), np.bincount(fold_of).tolist(), diverged)


def run_measures(training: Training, scores: Tree) -> Tree:
    """What is kept of a run, by result path."""
    return {"train.updates": training.updates, "train.epochs": training.epochs, **scores}


def _spreads(measured: Sequence[Tree]) -> dict[str, Spread]:
    return {path: Spread([each[path] for each in measured]) for path in measured[0]}


def scores_by_path(results: Results) -> Tree:
    parts = {"score": results.rows, "test": results.test}
    branches = {name: score_branch(results, rows) for name, rows in parts.items() if rows}
    return {f"{name}.{key}": each[key] for name, each in branches.items() for key in each}


def _reruns(spec: Spec, first: Trained) -> Callable[[int], Rerun]:
    """A function of how far to move the seeds."""
    seen = (first.feature_space if spec.features else None) or first
    draw = None
    if spec.data and (asked := spec.data.generate):
        draw = _Redraw(asked, first, seen)
        if not draw.gives_the_first:
            return partial(_in_full, spec, asked)
    untraced = _Untraced(spec, seen, draw)
    train, is_fitted = untraced.train, spec.model.weights == "least-squares"
    is_plain = train.scale == "none" and train.keep != "average" and not train.learn_threshold
    is_one_exact_neuron = seen.start.exact and seen.start.single and seen.classes
    suits = is_one_exact_neuron and is_plain and takes_whole_steps(untraced.hyper)
    if not suits or train.order or is_fitted or (draw and not draw.unit):
        return untraced.run
    quick = cache(partial(_InWholeNumbers, spec, seen, draw))

    def run(offset: int) -> Rerun:
        try:
            return quick().run(offset)
        except OverflowError:
            return untraced.run(offset)

    return run


def _in_full(spec: Spec, asked: Generate, offset: int) -> Rerun:
    """The slow way, in which the made-up points are loaded as any data is."""
    assert spec.train and spec.data
    data = spec.data.replace(generate=asked.replace(seed=asked.seed + offset))
    spec = spec.with_train(seed=spec.train.seed + offset).replace(cases={}, compare={})
    results = train_on(spec, load(spec.replace(data=data)))
    return results.training, scores_by_path(results)


class _Redraw:
    """Made-up points with their seed moved on, as the arrays that loading the spec would give."""

    def __init__(self, asked: Generate, first: Trained, seen: Trained) -> None:
        """`seen` is the first run in the space of its `features`, if it has any."""
        self._asked, self._task = asked, first.rows.task
        self._names = [each.name for each in first.features]
        self._exact, self._were_fractions = seen.network.exact, seen.data.X.dtype == object
        formulas = first.network.feature_map
        self._formulas = formulas if isinstance(formulas, Formulas) else None
        (task, X), own = self.points(0), self._task
        pairs = [(X, first.data.X), (task.labels, own.labels), (task.answers, own.answers)]
        # It does not where the spec rearranges the columns or the classes.
        self.gives_the_first = all(np.array_equal(_floats(a), _floats(b)) for a, b in pairs)
        # Every input is a whole number of 1/unit ths. It is 0 where no such unit is known.
        self.unit = (self._formulas.denominator(asked.unit) or 0) if self._formulas else asked.unit
        may_count = self.gives_the_first and self._were_fractions and 0 < self.unit <= _FINEST_UNIT
        if not (may_count and (self.inputs(X, self.unit) == whole(seen.data.X, self.unit)).all()):
            self.unit = 0

    def points(self, offset: int) -> tuple[Task, Array]:
        """Their targets, and their coordinates in floats."""
        asked, seed, classes = self._asked, self._asked.seed + offset, len(self._task.classes)
        if len(self._names) == 1:
            points, targets = noisy_line(asked, seed)
        else:
            points, labels = classified_points(asked, seed, classes or 2, self._names)
            if classes:
                return replace(self._task, labels=labels), points / asked.unit
            targets = asked.unit * labels[:, np.newaxis]
        return replace(self._task, answers=self._numbers(targets / asked.unit)), points / asked.unit

    def inputs(self, X: Array, unit: int = 0) -> Array:
        """What the model is given, perhaps in 1/unit ths, for a multiple of its own `unit`."""
        if unit or (self.unit and not self._exact):
            counts: Array = np.rint(self._features(X) * self.unit)
            return counts * float(unit // self.unit) if unit else counts / self.unit
        return self._numbers(self._features(fractions(X) if self._were_fractions else X))

    def _numbers(self, values: Array) -> Array:
        return fractions(values) if self._exact else _floats(values)

    def _features(self, X: Array) -> Array:
        formulas = self._formulas
        return mapped(formulas, X, lambda row: f"row {row + 1} of the data") if formulas else X


class _Untraced:
    """It records no steps, judges held-out rows only at the end, and draws points as arrays."""

    unit = 0  # unless the inputs are counted in 1/unit ths

    def __init__(self, spec: Spec, first: Trained, draw: _Redraw | None) -> None:
        assert spec.train
        self.model, self.train, self.first, self.draw = spec.model, spec.train, first, draw
        self.hyper, self.task, self.X = first.training.hyper, first.rows.task, first.rows.all_X
        self.is_random = "random" in (spec.model.weights, spec.model.bias) or first.start.hidden
        self.start = lru_cache(1)(self._start)
        # Each run alone may be too short to be worth compiling.
        rows = spec.train.runs * first.training.presented
        examples = self.task.examples(self.X, slice(None))
        self.compiled = fast.repays_compiling(first.network, examples, self.hyper, rows) or None

    def run(self, offset: int) -> Rerun:
        task, X, seed = self.task, self.X, self.train.seed + offset
        if self.draw:
            task, points = self.draw.points(offset)
            X = self.draw.inputs(points, self.unit)
        train = self.train.replace(seed=seed) if self.train.test else None
        parts = split(task, train, self.first.data.held_out)
        training = self._learn(seed, task, self.start(seed if self.is_random else 0), X, parts[0])
        return training, self._scores(training, task, X, parts)

    def _start(self, seed: int) -> Network:
        names = [feature.name for feature in self.first.features]
        return build(self.model, self.task, names, seed, self.first.network.exact)

    def _learn(self, seed: int, task: Task, start: Network, X: Array, at: Index) -> Training:
        job = partial(learn, self.model, self.train.replace(seed=seed), task, start, X, at)
        return job(traced=False, compiled=self.compiled).training

    def _scores(self, training: Training, task: Task, X: Array, parts: Parts) -> Tree:
        score = partial(scored_rows, training.network, task, X, training=training)
        rows, test = (None if index is None else score(index) for index in parts)
        return scores_by_path(replace(self.first, rows=rows, test=test))


class _InWholeNumbers(_Untraced):
    """One exact neuron, with its inputs counted in 1/p ths and its weights in 1/q ths, in floats.

    It makes the same decisions as in fractions, and no run has to make or convert any. A run in
    which a sum could have passed 2⁵³, and so been rounded, ends in an OverflowError.
    """

    def __init__(self, spec: Spec, first: Trained, draw: _Redraw | None) -> None:
        super().__init__(spec, first, draw)
        start, rate, kernel = first.start, Fraction(self.hyper.rate), kernel_of(first.network)
        known = [*self.X.flat, start.bias_input, kernel.offset if kernel else 0]
        self.unit = lcm(denominator(known), (draw and draw.unit) or 1)
        # A kernel is a product of two rows' features, which are counted in that power of the unit.
        self.p = self.unit ** (kernel.degree if kernel else 1)
        self.q = lcm(100, weight_unit(start, rate / self.p))  # random weights are hundredths
        self.X = whole(self.X, self.unit).astype(float)
        rate *= Fraction(self.q, self.p)
        self.hyper = replace(self.hyper.in_floats(), rate=float(rate), epochs=self.train.epochs)
        self.kernel = kernel and replace(kernel, offset=float(kernel.offset * self.unit**2))
        self.scored: dict[tuple[bytes, ...], Tree] = {}

    def _start(self, seed: int) -> Network:
        return counted_in(super()._start(seed), self.p, self.q).in_floats()

    def _learn(self, seed: int, task: Task, start: Network, X: Array, at: Index) -> Training:
        hyper, kernel, examples = self.hyper, self.kernel, task.examples(X, at)
        if hyper.shuffle or hyper.picks_mistakes:
            hyper = replace(hyper, seed=seed)
        if kernel:
            kernel = replace(kernel, rows=examples.X)
            X, start = kernel(X), start.with_top(np.zeros((1, len(examples.X))), start.top.bias)
            examples = replace(examples, X=X[at])
        training = fast.train(start, examples, hyper, traced=False, compiled=self.compiled)
        if not whole_numbers.fits_in_floats(start, X, hyper, training.updates):
            raise OverflowError
        if kernel:
            training = replace(training, network=replace(training.network, feature_map=kernel))
        return training

    def _scores(self, training: Training, task: Task, X: Array, parts: Parts) -> Tree:
        """They all follow from the confusion matrices, and few different ones turn up."""
        network, top = training.network, training.network.top
        seen = network.feature_map(X) if network.feature_map else X
        z = seen @ top.weights.T + (0 if top.bias is None else top.bias * network.bias_input)
        cells = 3 * task.strata + network.classify(z) % 3  # the third verdict is "undecided"
        key = tuple(np.bincount(cells[at]).tobytes() for at in parts if at is not None)
        if key not in self.scored:
            # Each is a mean of whole numbers or halves, so its float tells which fraction it is.
            self.scored[key] = {
                path: Fraction(it).limit_denominator(2 * len(X)) if isinstance(it, float) else it
                for path, it in super()._scores(training, task, X, parts).items()
            }
        return self.scored[key]
