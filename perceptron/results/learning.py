"""What `train` asks for: the rule, its rate and its scaling, with what cannot work refused."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from perceptron import limits
from perceptron.engine.activations import ACTIVATIONS, Array
from perceptron.engine.network import Network
from perceptron.engine.rate import default_rate
from perceptron.engine.recipe import Examples, Recipe, multiplications
from perceptron.engine.scaling import Scaling, with_ties_restored
from perceptron.engine.trace import Snapshot, Training
from perceptron.engine.training import train
from perceptron.faults import SpecError
from perceptron.progress import progress
from perceptron.results.start import in_both_units
from perceptron.results.task import Task
from perceptron.spec.model import Model, Train


@dataclass(frozen=True, eq=False)
class Learnt:
    start: Network
    training: Training
    scaling: Scaling | None


def rule_of(model: Model, options: Train, activation: str) -> str:
    decides = ACTIVATIONS[activation].function is None
    rule = options.rule or ("perceptron" if decides and not model.hidden else "delta")
    if rule != "delta":
        if model.hidden:
            cause = f"The `{rule}` rule cannot train hidden layers: their units have no targets."
            fix = "Use `rule: delta`, with `sigmoid`, `tanh` or `relu` hidden units."
            raise SpecError(("train", "rule"), f"{cause} {fix}")
        if not decides:
            cause = f"The `{rule}` rule learns from wrong decisions, and `{activation}` makes none."
            raise SpecError(("train", "rule"), f"{cause} Use `rule: delta`, or `activation: step`.")
        if options.batch != 1:
            cause = f"The `{rule}` rule updates after each mistake, so it has no `batch`."
            raise SpecError(("train", "batch"), f"{cause} Remove it, or use `rule: delta`.")
    for depth, layer in enumerate(model.hidden):
        if ACTIVATIONS[layer.activation].function is None:
            cause = f"Hidden `{layer.activation}` units are flat, so no gradient passes them."
            fix = "Use `sigmoid`, `tanh` or `relu`, or give the weights and remove `train`."
            raise SpecError(("model", "hidden", depth, "activation"), f"{cause} {fix}")
    return rule


def learn(
    model: Model,
    options: Train,
    task: Task,
    start: Network,
    X: Array,
    index: Array | slice = slice(None),
    *,
    traced: bool = True,
    compiled: bool | None = None,
) -> Learnt:
    """Train on the rows of X at `index`."""
    examples = task.examples(X[index], index)
    recipe = _recipe(options, rule_of(model, options, task.activation), start, len(examples.X))
    if recipe.rule == "delta" and start.decides:
        start = _adaline(start, model)
    shifts = options.learn_bias and start.layers[0].bias is not None and start.bias_input != 0
    chooses_rate = recipe.rule == "delta" and options.rate is None

    scaling, inner = None, start
    if options.scale != "none":
        scaling = Scaling.fitted(examples.X, options.scale, shifts)
    elif chooses_rate and "scale" not in options.model_fields_set and not start.exact:
        scaling = _scaling_if_needed(start, model, examples, recipe, shifts)
    if scaling:
        start, inner = in_both_units(start, model, scaling)
        own_copy = None if isinstance(index, slice) else examples.X
        examples = replace(examples, X=scaling.apply(examples.X, out=own_copy))

    run = partial(_train, inner, examples, traced=traced, compiled=compiled)
    if chooses_rate:
        training = _until_stable(run, recipe, default_rate(inner, examples, recipe)[0], start.exact)
    else:
        training = run(recipe)
    if scaling:
        del examples, run, own_copy  # make room for the rows in their own units
        training = _unscaled(training, scaling, start)
        if training.outcome == "converged" and recipe.keep != "average" and not start.exact:
            kept = with_ties_restored(training.network, task.examples(X[index], index))
            snapshots = [*training.snapshots[:-1], Snapshot(training.epochs, kept)]
            training = replace(training, network=kept, snapshots=snapshots)
    return Learnt(start, training, scaling)


def _recipe(options: Train, rule: str, start: Network, rows: int) -> Recipe:
    limit, fix = limits.FLOAT_WORK, "Train for fewer `epochs`."
    if start.exact:
        limit = limits.EXACT_DESCENT if rule == "delta" else limits.EXACT_WORK
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
    limit.check(options.epochs * multiplications(start, rows), ("train", "epochs"), fix)
    return Recipe(
        rule=rule,
        rate=(Fraction if start.exact else float)(options.rate or 1),
        epochs=options.epochs,
        stops=options.stop == "converged",
        learn_bias=options.learn_bias,
        batch=min(options.batch or rows, rows),
        shuffle=options.shuffle,
        seed=options.seed,
        keep=options.keep,
    )


def _adaline(start: Network, model: Model) -> Network:
    midway = Fraction(1, 2) if start.top.activation == "step" else Fraction(0)
    if model.threshold not in (None, midway):
        cause = f"Adaline cuts midway between its two labels, at {float(midway):g}."
        raise SpecError(("model", "threshold"), f"{cause} Remove `threshold`, or change the rule.")
    return replace(start, threshold=midway if start.exact else float(midway))


def _scaling_if_needed(
    start: Network, model: Model, examples: Examples, recipe: Recipe, shifts: bool
) -> Scaling | None:
    """On inputs such as years, every stable rate would need millions of epochs."""
    _, shortfall = default_rate(start, examples, recipe)
    if shortfall < 0.1:
        return None
    scaling = replace(Scaling.fitted(examples.X, "standard", shifts), automatic=True)
    _, inner = in_both_units(start, model, scaling)
    scaled = replace(examples, X=scaling.apply(examples.X))
    return scaling if default_rate(inner, scaled, recipe)[1] < shortfall / 2 else None


def _until_stable(
    run: Callable[[Recipe], Training], recipe: Recipe, rate: Fraction, exact: bool
) -> Training:
    """No formula can promise that a rate is stable for hidden layers, so try it and see."""
    for _ in range(8):
        training = run(replace(recipe, rate=rate if exact else float(rate)))
        if training.outcome != "diverged":
            break
        rate /= 10
    return training


def _train(
    start: Network, examples: Examples, recipe: Recipe, traced: bool, compiled: bool | None
) -> Training:
    if recipe.epochs * multiplications(start, len(examples.X)) < 10**8:
        return train(start, examples, recipe, traced=traced, compiled=compiled)
    with progress("Training", recipe.epochs) as advance:
        return train(start, examples, recipe, traced=traced, compiled=compiled, advance=advance)


def _unscaled(training: Training, scaling: Scaling, start: Network) -> Training:
    unscaled = cache(scaling.unscaled)
    with np.errstate(all="ignore"):
        later = [Snapshot(each.epoch, unscaled(each.network)) for each in training.snapshots[1:]]
        network = unscaled(training.network)
    return replace(training, network=network, snapshots=[Snapshot(0, start), *later])
