"""Training as `train` asks for it, within the limits, on the rows or through a kernel."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import log10, prod
from typing import NamedTuple

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, finite
from perceptron.engine.fast import train
from perceptron.engine.fast.whole_numbers import takes_whole_steps
from perceptron.engine.gradient import is_adaline
from perceptron.engine.kernel import Kernel
from perceptron.engine.model import Network, multiplications
from perceptron.engine.rules import Rule, optimizer_for, signed
from perceptron.engine.scaling import Scaling
from perceptron.engine.trace import Examples, Hyperparameters, Step, Training
from perceptron.experiment.learning.choices import in_own_units, rates_to_try, rule_of, scaling_for
from perceptron.experiment.learning.start import fitted, in_both_units
from perceptron.experiment.learning.task import Index, Task
from perceptron.faults import SpecError, counted
from perceptron.progress import progress
from perceptron.read.spec.model import KernelChoice, Model
from perceptron.read.spec.train import Train

LONG = 100_000_000  # multiplications; from here on, an author has to wait for training
TRIAL_WORK = 200_000  # the multiplications that are tried before too many epochs are refused
KERNEL_COST = 10  # multiplications, for each input of each pair of rows
_SEARCH = 100  # the rows that `pick: mistake` is reckoned to look at for each that it finds
_UNSEEN = nullcontext(lambda epochs: None)  # in place of a progress bar


class Learnt(NamedTuple):
    start: Network
    training: Training
    scaling: Scaling | None


@np.errstate(all="ignore")  # an overflow is an outcome or a fault, never a warning
def learn(
    model: Model,
    options: Train,
    task: Task,
    start: Network,
    X: Array,
    index: Index,
    *,
    held_out: Array | None = None,
    traced: bool = True,
    compiled: bool | None = None,
    any_order: bool = False,
) -> Learnt:
    """Train on the rows of X at `index`, and after each epoch judge any that are `held_out`."""
    rule = rule_of(model, options, task.activation)
    if start.exact and irrational_part(options, rule):
        start, X = start.in_floats(), X.astype(float)
    if options.learn_threshold:
        start = _as_bias(start, model, options, rule)
        model = model.replace(threshold=None, bias=[-(model.threshold or 0)])
        options = options.replace(learn_bias=True)
    examples = task.examples(X, index)
    needs_shares = rule.descends and not (rule.fits_numbers or task.classes or rule.signed_targets)
    if needs_shares and (examples.answers.min() < 0 or examples.answers.max() > 1):
        cause = f"{str(rule.loss_name).capitalize()} needs classes, or targets from 0 to 1."
        raise SpecError(("train", "loss"), f"{cause} To predict a number, use `loss: squared`.")
    if held_out is not None:
        examples = replace(examples, held_out=task.examples(X, held_out))
    hyper = _hyperparameters(model, options, rule, start.exact, len(examples.X))
    hyper = replace(hyper, any_order=True) if any_order else hyper
    if options.order:
        hyper = replace(hyper, order=_order(options.order, len(X), index))
    job = partial(_learn, model, options, hyper, partial(train, traced=traced, compiled=compiled))
    if model.kernel:
        learnt = _with_kernel(job, model.kernel, options.scale, start, examples)
    else:
        fresh = None if isinstance(index, slice) else partial(task.examples, X, index)
        learnt = job(start, examples, fresh)
    if not options.learn_threshold:
        return learnt
    training = learnt.training.map(as_threshold, partial(_step_with_threshold, hyper=hyper))
    return Learnt(as_threshold(learnt.start), training, learnt.scaling)


def _learn(
    model: Model,
    options: Train,
    hyper: Hyperparameters,
    run: Callable[..., Training],
    start: Network,
    examples: Examples,
    fresh: Callable[[], Examples] | None = None,
) -> Learnt:
    """Where `fresh` can make another copy of the examples, they are scaled in place."""
    if too_much := _work_fault(start, hyper, len(examples.X)):
        # A huge cap often means "until it converges", and that may be soon.
        hyper = replace(hyper, epochs=TRIAL_WORK // multiplications(start, len(examples.X)))
        if not (hyper.epochs and hyper.stops):
            raise too_much
    if is_adaline(start, hyper.rule):
        start = _adaline(start, model)
    if model.weights == "least-squares":
        start = fitted(start, examples, options.learn_bias)
    scaling = None if model.kernel else scaling_for(model, options, start, examples, hyper)
    seen_start, seen = start, examples
    if scaling:
        start, seen_start = in_both_units(start, model, scaling)
        seen = examples.map(lambda X: scaling.apply(X, X if fresh else None))

    is_long = hyper.epochs * multiplications(start, len(seen.X)) >= LONG
    for rate in rates_to_try(options, seen_start, seen, hyper):
        with progress("Training", hyper.epochs) if is_long else _UNSEEN as advance:
            training = run(seen_start, seen, replace(hyper, rate=rate), advance=advance)
        if training.outcome != "diverged":
            break
    if too_much and training.outcome != "converged":
        raise too_much
    if scaling:
        del seen  # make room for the same rows in their own units
        training = in_own_units(training, scaling, start, fresh or (lambda: examples))
    return Learnt(start, training, scaling)


def _with_kernel(
    job: Callable[..., Learnt], choice: KernelChoice, scale: str, start: Network, examples: Examples
) -> Learnt:
    """The same training, on each row's likeness to every training row."""
    key, X = ("model", "kernel"), examples.X
    limits.KERNEL_ROWS.check(len(X), key, "Use fewer rows, or `features`.")
    every = len(X) + (len(examples.held_out.X) if examples.held_out else 0)
    limits.SUMS.check(len(X) * every, key, "Use fewer rows.")
    if start.exact:
        limits.EXACT_PASS.check(X.size * every, ("arithmetic",), "Use `arithmetic: float`.")
    limits.FLOAT_WORK.check(KERNEL_COST * X.size * every, key, "Use fewer rows or inputs.")
    scaling = None if scale == "none" else Scaling.fitted(X, scale, shifts=True)
    number = Fraction if start.exact else float
    rows = scaling.apply(X) if scaling else X.copy()
    offset, gamma, signs = number(choice.offset), number(choice.gamma), signed(examples.targets)
    kernel = Kernel(choice.kind, choice.degree, offset, gamma, rows, signs, scaling)
    seen = examples.map(kernel)
    if not finite(seen.X) or abs(seen.X).max() > 10**limits.EXPONENT.most:
        cause = "This kernel's values are too large to work with."
        raise SpecError(key, f"{cause} Lower the `degree`, or add `scale: standard` under `train`.")
    start = start.with_top(np.full((start.outputs, len(X)), number(0), X.dtype), start.top.bias)
    whole = partial(replace, feature_map=kernel)

    def on_inputs(step: Step) -> Step:
        return replace(step.map(whole), x=X[step.row].copy())

    return Learnt(whole(start), job(start, seen).training.map(whole, on_inputs), None)


def _as_bias(start: Network, model: Model, options: Train, rule: Rule) -> Network:
    """A threshold is learnt as a bias of −θ, and the results are told in θ again."""
    key = ("train", "learn_threshold")
    if start.outputs > 1:
        cause = "Several output neurons share one `threshold`, so none of them can learn it."
        raise SpecError(key, f"{cause} Remove `learn_threshold`: each then learns a bias.")
    if model.bias not in (None, "none") or model.bias_input != 1:
        given = "bias" if model.bias_input == 1 else "bias_input"
        raise SpecError(key, f"A learnt threshold does the work of a bias. Remove `{given}`.")
    if model.hidden and not options.learn_bias:
        cause = "A network learns its threshold only along with its biases. Remove `learn_bias`."
        raise SpecError(key, cause)
    if is_adaline(start, rule) and start.activation.labels == (0, 1):
        cause = "Adaline cuts midway between 0 and 1, so its threshold is fixed."
        raise SpecError(key, f"{cause} Use `activation: sign`, or remove `learn_threshold`.")
    bias = np.array([-start.threshold], dtype=start.top.weights.dtype)
    return replace(start.with_top(start.top.weights, bias), threshold=0 * start.threshold)


def as_threshold(network: Network) -> Network:
    assert network.top.bias is not None
    threshold = 0 - network.top.bias.item(0)  # and so never −0.0
    network = network.with_top(network.top.weights, None)
    return replace(network, threshold=threshold, learns_threshold=True)


def _step_with_threshold(step: Step, hyper: Hyperparameters) -> Step:
    """The gradient by θ has the other sign. So has a velocity, but not a mean square."""
    up, down = (hyper.optimizer.change(g, 0, 0, 1, 1, hyper, np)[1:] for g in (1, -1))

    def in_threshold(kept: Network, slot: int) -> Network:
        network, is_even = as_threshold(kept), up[slot] == down[slot]
        return replace(network, threshold=0 - network.threshold) if is_even else network

    remembered = {
        name: (in_threshold(old, slot), in_threshold(new, slot))
        for slot, (name, (old, new)) in enumerate(step.remembered.items())
    }
    return replace(step.map(as_threshold), remembered=remembered)


def irrational_part(options: Train, rule: Rule) -> str | None:
    """Whichever setting gives numbers that no fraction holds."""
    if not rule.rational:
        return f"`loss: {rule.loss_name}`"
    if not optimizer_for(options.optimizer, options).rational:
        return f"`optimizer: {options.optimizer}`"
    return "`decay: 1/sqrt(t)`" if options.decay == "1/sqrt(t)" else None


def fractions_stay_short(model: Model, options: Train, rule: Rule, rows: int, weights: int) -> bool:
    """Whether exact training would stay short and quick."""
    hyper = _hyperparameters(model, options, rule, True, rows)
    if takes_whole_steps(hyper):
        return True
    if options.runs > 1 or options.folds or model.hidden or not rule.whole_delta:
        return False
    is_quick = hyper.epochs * rows * weights <= limits.EXACT_DESCENT.most
    # A rate that is left to us may have a few digits more than 1 has.
    hyper = hyper if options.rate else replace(hyper, rate=Fraction(1, 1000))
    return is_quick and _digits(hyper, rows) <= limits.EXACT_DIGITS.most / 2


def _digits(hyper: Hyperparameters, rows: int) -> float:
    """About how long the weights get. Each update multiplies them by a few short fractions."""
    updates = hyper.epochs * -(-rows // hyper.batch)
    factors = [hyper.rate * hyper.l2, hyper.momentum]
    each = prod(Fraction(factor).denominator for factor in factors)
    return updates * log10(each * ((updates if hyper.l2 else 3) if hyper.decay else 1) or 1)


def epoch_work(network: Network, hyper: Hyperparameters, rows: int) -> int:
    return multiplications(network, rows) * (min(rows, _SEARCH) if hyper.picks_mistakes else 1)


def _work_fault(start: Network, hyper: Hyperparameters, rows: int) -> SpecError | None:
    limit, excess, fix = limits.FLOAT_WORK, "", "Train for fewer `epochs`."
    if start.exact:
        limit = limits.EXACT_WORK if takes_whole_steps(hyper) else limits.EXACT_DESCENT
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
        excess = limits.EXACT_DIGITS.excess(_digits(hyper, rows))
    excess = limit.excess(hyper.epochs * epoch_work(start, hyper, rows)) or excess
    return SpecError(("train", "epochs"), f"{excess} {fix}") if excess else None


def _hyperparameters(
    model: Model, options: Train, rule: Rule, exact: bool, rows: int
) -> Hyperparameters:
    number = Fraction if exact else float
    same = {key: getattr(options, key) for key in ("learn_bias", "shuffle", "seed", "keep")}
    same |= {key: number(getattr(options, key)) for key in ("l1", "l2", "momentum", "tolerance")}
    return Hyperparameters(
        rule=rule,
        rate=number(options.rate or 1),
        epochs=options.epochs,
        until_converged=options.stop == "converged",
        batch=min(options.batch or rows, rows),
        optimizer=optimizer_for(options.optimizer, options),
        decay=None if options.decay == "none" else options.decay,
        picks_mistakes=options.pick == "mistake",
        dual=model.kernel is not None,
        **same,
    )


def _order(numbers: list[int], rows: int, index: Index) -> Array:
    """Numbers among all rows, as places among the training rows. Any held out are skipped."""
    key, trained = ("train", "order"), np.arange(rows)[index]
    places, listed = dict(zip(trained.tolist(), range(rows), strict=False)), set()
    for at, number in enumerate(numbers):
        if number > rows:
            raise SpecError((*key, at), f"There is no row {number} in {counted(rows, 'row')}.")
        if number - 1 in listed:
            raise SpecError((*key, at), f"Row {number} is repeated. An epoch shows each row once.")
        listed.add(number - 1)
    if missing := places.keys() - listed:
        raise SpecError(key, f"`order` leaves out row {min(missing) + 1}. List each row once.")
    return np.array([places[number - 1] for number in numbers if number - 1 in places])


def _adaline(start: Network, model: Model) -> Network:
    """Descent draws z itself towards the labels, so the threshold belongs between them."""
    midway = Fraction(0 if start.activation.picks_winner else sum(start.activation.labels or ()), 2)
    if model.threshold not in (None, 0, midway):
        cause = f"Adaline cuts midway between its two labels, at {float(midway):g}."
        raise SpecError(("model", "threshold"), f"{cause} Remove `threshold`, or change the rule.")
    return replace(start, threshold=midway if start.exact else float(midway))
