"""From a spec to its results, with those of its alternatives. Too much work is refused first."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from math import floor
from typing import TypeVar

from perceptron import limits
from perceptron.cores import meanwhile
from perceptron.engine import fast
from perceptron.engine.model import multiplications
from perceptron.experiment.analysis.roc import roc_curve
from perceptron.experiment.learning.choices import rule_of
from perceptron.experiment.learning.feature_parser import parse_features
from perceptron.experiment.learning.task import task_of
from perceptron.experiment.learning.training import KERNEL_COST, LONG, TRIAL_WORK
from perceptron.experiment.repeated.repeats import TOO_MUCH, cross_validated, epoch_cost, repeated
from perceptron.experiment.results import Results, is_trained
from perceptron.experiment.single_run import run_on, target_of, train_on
from perceptron.faults import Key, SpecError, counted
from perceptron.read.data.cases import declared
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.load import Files, load
from perceptron.read.spec.schema import NOTHING_TO_WORK_OUT, Input, Spec
from perceptron.read.spec.train import Train

Locating = Callable[[], AbstractContextManager[None]]
_Found = TypeVar("_Found")
_LARGE_FILE = 20_000_000  # bytes; training on so many rows is sure to be compiled

_HUGE = 10 * LONG  # from here on, a trial is worth its time


def run(
    spec: Spec,
    files: Files | None = None,
    locating: Locating = nullcontext,
    check: Callable[[Results], None] | None = None,
) -> Results:
    """Work out what a spec asks for. What is left until it is needed is done inside `locating`.

    Before a long training, `check` is given the results of a dry run.
    """
    specs = spec.experiments()
    is_large = any(file.size > _LARGE_FILE for file in (files or {}).values())
    with meanwhile(fast.load_numba) if is_large and spec.train else nullcontext():
        loaded = _loaded(spec, files)
    of_repeats, planned = Counter[limits.Limit](), 0
    for name, each in specs.items():
        with _under(name):
            if each.train and (data := loaded[name]):
                planned += _check_workload(each, each.train, data, planned)
                _check_repeats(each, each.train, data, of_repeats)

    def later(name: str | None, find: Callable[[], _Found]) -> Callable[[], _Found]:
        @cache
        def found() -> _Found:
            with locating(), _under(name):
                return find()

        return found

    def results(name: str | None, dry: bool) -> Results:
        own, data = specs[name], loaded[name]
        if data and [each.name for each in data.features] != [each.name for each in features]:
            own = own.replace(cases={})  # they were written for other inputs
        with _under(name):
            tried = _briefly_trained(own, 0) if dry else own
            first = run_on(tried, data.features if data else features, data)
        first = replace(first, spec=own, is_dry_run=True) if dry else first
        if own.train and "runs" in own.train.model_fields_set and is_trained(first):
            first = replace(first, runs=later(name, partial(repeated, own, first)))
        if own.train and own.train.folds and is_trained(first):
            first = replace(first, folds=later(name, partial(cross_validated, own, first)))
        if own.data and len(first.classes) == 2 and (rows := first.test or first.rows):
            first = replace(first, roc=cache(partial(roc_curve, first.network, rows)))
        return first

    def every(dry: bool) -> Results:
        main = results(None, dry)
        return replace(main, compare={name: results(name, dry) for name in spec.compare})

    features = data.features if (data := loaded[None]) else _features(spec)
    if check and planned >= LONG:
        with suppress(SpecError):  # of the dry run itself; the real one says whether it holds
            check(every(dry=True))
    return every(dry=False)


def _loaded(spec: Spec, files: Files | None) -> dict[str | None, Dataset | None]:
    """Alternatives that keep the main experiment's data share one reading of it."""
    own = [name for name, other in spec.compare.items() if other.data not in (None, spec.data)]
    sharing = {name: other for name, other in spec.compare.items() if name not in own}
    shared = load(spec.replace(compare=sharing), files) if spec.data else None
    loaded: dict[str | None, Dataset | None] = dict.fromkeys([None, *sharing], shared)
    for name in own:
        with _under(name):
            loaded[name] = load(spec.alternative(name), files)
    return loaded


@contextmanager
def _under(alternative: str | None) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        if alternative is None:
            raise
        raise SpecError(("compare", alternative, *error.key), error.cause) from None


def _features(spec: Spec) -> tuple[Feature, ...]:
    """Without data or `inputs`, the first layer's weights or else a case tells what they are."""
    weights = (spec.model.hidden[0] if spec.model.hidden else spec.model).weights
    row = weights[0] if isinstance(weights, list) else next(iter(spec.cases.values()), None)
    if spec.features and not spec.inputs:  # the weights are those of the features
        row = next(iter(spec.cases.values()), None)
    if not (spec.inputs or row or spec.is_bare):  # a bare one's stand-in is never shown
        raise SpecError(("model",), NOTHING_TO_WORK_OUT)
    if not spec.inputs and isinstance(row, Mapping):
        spec = spec.replace(inputs={name: Input() for name in row})
    count = len(spec.inputs) or (len(row) if isinstance(row, list) else 1)
    limits.INPUTS.check(count, ("model", "weights"))
    return declared(spec, count)


def _check_workload(spec: Spec, train: Train, data: Dataset, so_far: int) -> int:
    """Its multiplications, from sizes alone. `so_far` are those of the spec's earlier models.

    What is small enough to try is left to training, which may converge early.
    """
    model, (every, inputs) = spec.model, data.X.shape
    share = floor((train.test or 0) * every + 0.5)
    held_out = share if data.held_out is None else data.held_out.sum()
    rows, (times, key) = int(every - held_out), _repeats(train)
    fix = TOO_MUCH if times > 1 else "Train for fewer `epochs`."
    if spec.features:
        inputs = len(parse_features(spec.features, [each.name for each in data.features]).names)
    if times > 1:
        limits.CELLS.check(times * every * (inputs + 1), key, fix)
    if model.kernel:
        if limits.KERNEL_ROWS.excess(rows):
            return 0  # training refuses this, with a better reason
        if times > 1:
            limits.FLOAT_WORK.check(times * KERNEL_COST * rows * inputs * every, key, fix)
        inputs = rows
    task = task_of(model, target_of(spec, data), train)
    outputs = task.outputs or 1
    weights = model.weight_count(inputs, outputs)
    one_epoch = rows * (weights + sum(model.units) + outputs)
    work = times * train.epochs * one_epoch
    if limits.WEIGHTS.excess(weights):
        return 0
    if one_epoch > TRIAL_WORK:
        limits.FLOAT_WORK.check(work, key, fix)
    elif limits.FLOAT_WORK.excess(work):
        return 0
    elif work > _HUGE and rule_of(model, train, task.activation).may_converge:
        trial = _briefly_trained(spec, TRIAL_WORK // one_epoch).replace(cases={})
        work = times * _epochs_needed(trial, data, train.epochs) * one_epoch
    limits.COMPARED_WORK.check(so_far + work, key, "Compare fewer, or train for fewer `epochs`.")
    return work


def _check_repeats(spec: Spec, train: Train, data: Dataset, total: Counter[limits.Limit]) -> None:
    """Add the cost of `runs` and `folds` to the spec's `total`. Scoring the start tells it."""
    times, key = _repeats(train)
    if times == 1:
        return
    start = train_on(spec.with_train(epochs=0), data)
    rows, epochs, (limit, one_epoch) = start.rows.count, train.epochs, epoch_cost(start)
    if train.folds and train.folds > rows:
        cause = f"{counted(rows, 'training row')} cannot make {train.folds:,} folds."
        raise SpecError(("train", "folds"), f"{cause} Lower `folds`.")
    total[limits.CELLS] += times * data.cells
    limits.CELLS.check(total[limits.CELLS], key, TOO_MUCH)
    if start.training.hyper.stops and limit.excess(times * epochs * one_epoch):
        few = min(epochs, TRIAL_WORK // multiplications(start.network, rows))
        epochs = _epochs_needed(spec.with_train(epochs=few), data, epochs)
    total[limit] += times * epochs * one_epoch
    limit.check(total[limit], key, TOO_MUCH)


def _briefly_trained(spec: Spec, epochs: int) -> Spec:
    """In floats, which are quick and have the widest limits."""
    most = spec.train.epochs if spec.train else 0
    return spec.with_train(epochs=min(epochs, most)).replace(arithmetic="float")


def _repeats(train: Train) -> tuple[int, Key]:
    """How many times the model is trained, and the key to blame if that is too much work."""
    key = "runs" if train.runs > 1 else "folds" if train.folds else "epochs"
    return train.runs + (train.folds or 0), ("train", key)


def _epochs_needed(trial: Spec, data: Dataset, cap: int) -> int:
    """A huge cap often means "until it converges", and a short trial may show that to be soon."""
    training = train_on(trial, data).training
    return training.epochs if training.outcome == "converged" else cap
