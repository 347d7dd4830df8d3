"""From a spec to its results, with those of its alternatives. Too much work is refused first."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from math import floor
from typing import TypeVar, cast

from perceptron import limits
from perceptron.cores import meanwhile
from perceptron.engine import fast
from perceptron.experiment.learning.choices import rule_of
from perceptron.experiment.learning.start import parse_features
from perceptron.experiment.learning.task import task_of
from perceptron.experiment.learning.training import KERNEL_COST, LONG, TRIAL_WORK
from perceptron.experiment.privacy.statistics import roc_curve
from perceptron.experiment.repeats import TOO_MUCH, cross_validated, repeated
from perceptron.experiment.results import Results, Trained
from perceptron.experiment.single_run import run_on, target_of, train_on
from perceptron.faults import SpecError, counted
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
    total = Counter[limits.Limit]()
    for name, each in specs.items():
        with _under(name):
            if each.train and (data := loaded[name]):
                _check_workload(each, each.train, data, total)

    def results(name: str | None, dry: bool) -> Results:
        own, data = specs[name], loaded[name]
        if data and [each.name for each in data.features] != [each.name for each in features]:
            own = own.replace(cases={})  # they were written for other inputs
        with _under(name):
            tried = _briefly_trained(own, 0) if dry else own
            first = run_on(tried, data.features if data else features, data)

        def later(repeat: Callable[[Spec, Trained], _Found]) -> _Found:
            with locating(), _under(name):
                return repeat(own, cast(Trained, first))

        first = replace(first, spec=own, is_dry_run=True) if dry else first
        if own.train and "runs" in own.train.model_fields_set:
            first = replace(first, runs=cache(partial(later, repeated)))
        if own.train and own.train.folds:
            first = replace(first, folds=cache(partial(later, cross_validated)))
        if len(first.classes) == 2 and (rows := first.test or first.rows):
            first = replace(first, roc=cache(partial(roc_curve, first.network, rows)))
        return first

    def every(dry: bool) -> Results:
        main = results(None, dry)
        return replace(main, compare={name: results(name, dry) for name in spec.compare})

    features = data.features if (data := loaded[None]) else _features(spec)
    if check and total[limits.COMPARED_WORK] >= LONG:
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


def _check_workload(spec: Spec, train: Train, data: Dataset, total: Counter[limits.Limit]) -> None:
    """Add what its sizes say that it will cost to the `total` of the spec's earlier models."""
    times = train.runs + (train.folds or 0)
    key = "train", "runs" if train.runs > 1 else "folds" if train.folds else "epochs"

    def add(limit: limits.Limit, amount: int, fix: str = TOO_MUCH) -> None:
        total[limit] += amount
        limit.check(total[limit], key, fix)

    model, (every, inputs) = spec.model, data.X.shape
    share = floor((train.test or 0) * every + 0.5)
    rows = int(every - (share if data.held_out is None else data.held_out.sum()))
    if train.folds and train.folds > rows:
        cause = f"{counted(rows, 'training row')} cannot make {train.folds:,} folds."
        raise SpecError(("train", "folds"), f"{cause} Lower `folds`.")
    if spec.features:
        inputs = len(parse_features(spec.features, [each.name for each in data.features]).names)
    task = task_of(model, target_of(spec, data), train)
    weights = model.weight_count(rows if model.kernel else inputs, outputs := task.outputs or 1)
    if limits.WEIGHTS.excess(weights) or (model.kernel and limits.KERNEL_ROWS.excess(rows)):
        return  # running it refuses this, with a better reason
    if times > 1:
        add(limits.CELLS, times * every * (inputs + 1))
        add(limits.FLOAT_WORK, times * KERNEL_COST * rows * inputs * every if model.kernel else 0)

    one_epoch = rows * (weights + sum(model.units) + outputs)
    work, can_be_tried = times * train.epochs * one_epoch, one_epoch <= TRIAL_WORK
    if times == 1 and can_be_tried and limits.FLOAT_WORK.excess(work):
        return  # training makes a trial of its own
    if work > _HUGE and can_be_tried and rule_of(model, train, task.activation).may_converge:
        # A huge cap often means "until it converges", and a short trial may show that to be soon.
        trial = train_on(_briefly_trained(spec, TRIAL_WORK // one_epoch).replace(cases={}), data)
        if trial.training.outcome == "converged":
            work = times * trial.training.epochs * one_epoch
    if times > 1:
        add(limits.FLOAT_WORK, work)
    limits.FLOAT_WORK.check(work, key, "Train for fewer `epochs`.")
    add(limits.COMPARED_WORK, work, "Compare fewer, or train for fewer `epochs`.")


def _briefly_trained(spec: Spec, epochs: int) -> Spec:
    """In floats, which are quick and have the widest limits."""
    most = spec.train.epochs if spec.train else 0
    return spec.with_train(epochs=min(epochs, most)).replace(arithmetic="float")
