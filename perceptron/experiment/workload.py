"""What training will cost, from sizes alone, so that too much is refused before any is done."""

from math import floor

from perceptron import limits
from perceptron.data.dataset import Dataset
from perceptron.experiment.feature_parser import parse_features
from perceptron.experiment.repeats import TOO_MUCH
from perceptron.experiment.single_run import target_of
from perceptron.experiment.task import task_of
from perceptron.experiment.training import KERNEL_COST, TRIAL_WORK
from perceptron.spec.schema import Spec


def check_workload(spec: Spec, data: Dataset | None) -> None:
    """What is small enough to try is left to training, which may converge early."""
    if not (data and (train := spec.train)):
        return
    model, (every, inputs) = spec.model, data.X.shape
    share = floor((train.test or 0) * every + 0.5)
    held_out = share if data.held_out is None else data.held_out.sum()
    rows, times = every - int(held_out), train.runs + (train.folds or 0)
    key, fix = ("train", "epochs"), "Train for fewer `epochs`."
    if spec.features:
        inputs = len(parse_features(spec.features, [each.name for each in data.features]).names)
    if times > 1:
        key, fix = ("train", "runs" if train.runs > 1 else "folds"), TOO_MUCH
        limits.CELLS.check(times * every * (inputs + 1), key, fix)
    if model.kernel:
        if limits.KERNEL_ROWS.excess(rows):
            return  # which says more
        if times > 1:
            limits.FLOAT_WORK.check(times * KERNEL_COST * rows * inputs * every, key, fix)
        inputs = rows
    outputs = task_of(model, target_of(spec, data), train).outputs or 1
    weights = model.weight_count(inputs, outputs)
    one_epoch = rows * (weights + sum(model.units) + outputs)
    if one_epoch > TRIAL_WORK and not limits.WEIGHTS.excess(weights):
        limits.FLOAT_WORK.check(times * train.epochs * one_epoch, key, fix)
