"""The rule, rate and scaling of training, where `train` names them and where it does not."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number, one_thread, pieces
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.engine.rules import LOSSES, Rule, activations_for, rule_for
from perceptron.engine.scaling import Scaling, with_ties_restored
from perceptron.engine.trace import Examples, Hyperparameters, Snapshot, Training
from perceptron.experiment.learning.start import in_both_units
from perceptron.faults import SpecError
from perceptron.read.spec.model import Model
from perceptron.read.spec.train import Train

_NEAR_ENOUGH = 0.05  # a good fit's error exceeds that of least squares by less than this share
_UNSURE = 0.05  # the hinge and cross-entropy bend only at rows near the boundary: about this share
_SIGMOID_FLATNESS = 8.0  # how much less sharply than a line's its error can bend


def rule_of(model: Model, options: Train, activation: str) -> Rule:
    rule = rule_for(options.rule, activation, bool(model.hidden), options.loss)
    if options.loss and options.rule not in (None, rule.name):
        cause = f"The `{options.rule}` rule descends no loss: it has its own update."
        raise SpecError(("train", "loss"), f"{cause} Remove `rule` or `loss`.")
    if options.loss and activation not in rule.suits:
        suited = " or ".join(f"`{name}`" for name in activations_for(options.loss)[:2])
        why = LOSSES[options.loss].refusal.format(activation=activation)
        fix = f"Change the `loss`, or use the activation {suited}."
        raise SpecError(("train", "loss"), f"The `{options.loss}` loss {why}. {fix}")
    if model.hidden and not rule.descends:
        cause = f"The `{rule.name}` rule cannot train hidden layers: their units have no targets."
        fix = "Use `rule: delta`, with `sigmoid`, `tanh` or `relu` hidden units."
        raise SpecError(("train", "rule"), f"{cause} {fix}")
    if activation not in rule.suits:
        why = f"cannot train `{activation}`"
        if rule.learns_from_mistakes and not ACTIVATIONS[activation].decides:
            why = f"learns from wrong decisions, and `{activation}` makes none"
        usual = rule_for(None, activation, bool(model.hidden))
        fix = f"Use `rule: {usual.name}`, or `activation: {rule.suits[0]}`."
        raise SpecError(("train", "rule"), f"The `{rule.name}` rule {why}. {fix}")
    _check_settings(rule, options)
    if model.kernel:
        _check_kernel(rule, model)
    for depth, layer in enumerate(model.hidden):
        if ACTIVATIONS[layer.activation].decides:
            cause = f"Hidden `{layer.activation}` units are flat, so no gradient passes them."
            fix = "Use `sigmoid`, `tanh` or `relu`, or give the weights and remove `train`."
            raise SpecError(("model", "hidden", depth, "activation"), f"{cause} {fix}")
    return rule


def _check_settings(rule: Rule, options: Train) -> None:
    if options.batch != 1 and not rule.descends:
        when = "mistake" if rule.learns_from_mistakes else "row"
        cause = f"The `{rule.name}` rule updates after each {when}, so it has no `batch`."
        raise SpecError(("train", "batch"), f"{cause} Remove it, or use `rule: delta`.")
    if not rule.descends and (keys := options.descent_only()):
        cause = f"`{keys[0]}` changes how a loss is descended, and the `{rule.name}` rule has none."
        raise SpecError(("train", keys[0]), f"{cause} Remove it, or add a `loss` such as `hinge`.")
    if unread := options.unread_by_optimizer():
        cause = f"`optimizer: {options.optimizer}` has no `{unread[0]}`. Remove one of them."
        raise SpecError(("train", unread[0]), cause)
    if options.order and options.shuffle:
        raise SpecError(("train", "order"), "`shuffle` would undo the `order` at once. Remove one.")
    if options.pick != "mistake":
        return
    key = ("train", "pick")
    if not rule.learns_from_mistakes:
        cause = f"The `{rule.name}` rule learns from right rows too, so it needs them all."
        raise SpecError(key, f"{cause} Remove `pick`, or use `rule: perceptron`.")
    if options.order or options.shuffle:
        other = "order" if options.order else "shuffle"
        cause = f"`pick: mistake` chooses each row, so `{other}` has no say."
        raise SpecError(key, f"{cause} Remove one.")
    if options.stop == "never":
        cause = "`pick: mistake` has to stop when no row is wrong. Remove it, or `stop: never`."
        raise SpecError(key, cause)


def _check_kernel(rule: Rule, model: Model) -> None:
    key = ("model", "kernel")
    if model.hidden:
        raise SpecError(key, "A `kernel` takes the place of `hidden` layers. Remove one.")
    if not rule.learns_from_mistakes:
        cause = f"A `kernel` counts each row's mistakes, and the `{rule.name}` rule does not."
        raise SpecError(key, f"{cause} Use `rule: signed`, or `features` in place of the kernel.")
    if model.weights != "zeros":
        cause = "Under a `kernel` each row has a count, which starts at 0. Remove `weights`."
        raise SpecError(("model", "weights"), cause)


def scaling_for(
    model: Model, options: Train, start: Network, examples: Examples, hyper: Hyperparameters
) -> Scaling | None:
    shifts = options.learn_bias and start.layers[0].bias is not None and start.bias_input != 0
    if options.scale != "none":
        return Scaling.fitted(examples.X, options.scale, shifts)
    is_chosen = options.rate or "scale" in options.model_fields_set
    if is_chosen or start.exact or not (hyper.rule.descends and options.epochs):
        return None
    if all(np.isin(part, (-1, 0, 1)).all() for part in pieces(examples.X)):
        return None  # yes/no inputs are worked as the books work them

    # Rate and scale are both left to us. On inputs such as years every stable rate would need
    # millions of epochs, so scale where no rate can come near the best fit and scaling helps.
    _, excess = default_rate(start, examples, hyper)
    if excess < _NEAR_ENOUGH:
        return None
    scaling = replace(Scaling.fitted(examples.X, "standard", shifts), automatic=True)
    _, seen_start = in_both_units(start, model, scaling)
    scaled = replace(examples, X=scaling.apply(examples.X))
    if (left := default_rate(seen_start, scaled, hyper)[1]) < excess / 2:
        return scaling
    if hyper.batch == 1 or left >= excess:
        return None
    # Batches make so few updates that neither may come near. Then see which does a row at a time.
    return scaling_for(model, options, start, examples, replace(hyper, batch=1))


def rate_follows_data(options: Train, hyper: Hyperparameters) -> bool:
    return bool(hyper.rule.descends and hyper.epochs and not (options.rate or hyper.optimizer.rate))


def rates_to_try(
    options: Train, start: Network, examples: Examples, hyper: Hyperparameters
) -> list[Number]:
    """The rate, then any to fall back on: no formula can promise stability with hidden layers."""
    if options.rate or not (hyper.rule.descends and hyper.epochs):
        return [hyper.rate]
    rate = hyper.optimizer.rate or default_rate(start, examples, hyper)[0]
    return [(Fraction if start.exact else float)(rate / 10**tries) for tries in range(8)]


def in_own_units(
    training: Training, scaling: Scaling, start: Network, examples: Callable[[], Examples]
) -> Training:
    """Everything but the steps goes back into the data's own units."""
    later = [Snapshot(it.epoch, scaling.unscaled(it.network)) for it in training.snapshots[1:]]
    kept = scaling.unscaled(training.network)
    if training.outcome == "converged" and training.hyper.rule.may_converge and not start.exact:
        kept = with_ties_restored(kept, examples())
    if later and training.network is training.snapshots[-1].network:
        later[-1] = Snapshot(later[-1].epoch, kept)
    return replace(training, network=kept, snapshots=[Snapshot(0, start), *later])


def default_rate(
    start: Network, examples: Examples, hyper: Hyperparameters
) -> tuple[Fraction, float]:
    """A short decimal that is stable, and how far from the best fit it is expected to end.

    A rate of 1/‖x‖² takes a linear neuron exactly to one row's target, so up to that it never
    overshoots. Of the stable rates, too small a one has not arrived by the last epoch, and too
    large a one is still jumping from row to row.
    """
    start, X = start.in_floats(), np.asarray(examples.X, dtype=float)
    learns_bias = hyper.learn_bias and start.layers[0].bias is not None
    constant = float(start.bias_input) if learns_bias else 0.0
    sample = slice(None, None, 1 + len(X) // max(100, min(5000, 500_000 // X.shape[1])))
    residuals = examples.answers[examples.labels[sample]].astype(float)
    linear = not start.hidden and (start.decides or start.top.activation == "identity")
    sharpest = hyper.rule.curvature
    if linear and not sharpest:
        top = start.forward(X[sample])[-1]
        residuals -= top.z if start.decides else top.output
    with_bias = np.column_stack([X[sample], np.full(len(residuals), constant)])
    curvature, excess = _quadratic_error(with_bias, residuals, len(X), hyper)

    longest = max((part**2).sum(axis=1).max() for part in pieces(X)) + constant**2
    steepest = curvature.max(initial=0) if hyper.batch == len(X) else longest
    steepest = float(np.clip(steepest or 1.0, 1e-300, 1e300))
    # Momentum makes each step count 1/(1 − μ) times, and `l2` bends the objective by λ more.
    momentum_gain, l2 = 1 / (1 - float(hyper.momentum)), float(hyper.l2)
    if start.hidden or not (linear or sharpest):
        # The error can be estimated only for a linear neuron, but inputs that slow it slow these.
        stable = _stable_for_every_layer(start, steepest, sharpest)
        return _short_decimals(stable / (1 + stable * l2) / momentum_gain)[0], excess(1 / steepest)
    rates = _short_decimals(1 / (steepest * (sharpest or 1) + l2) / momentum_gain)
    pace = momentum_gain * (sharpest * _UNSURE if sharpest else 1)
    options = [(rate, excess(float(rate) * pace)) for rate in rates]
    if hyper.decay and sharpest:
        # A bounded δ cannot blow up, so start at what decays to a stable rate within an epoch.
        stable, updates = float(rates[0]), math.ceil(len(X) / hyper.batch)
        high = stable * (updates if hyper.decay == "1/t" else math.sqrt(updates))
        most = max(stable, 1 / (l2 or 1e-300))  # with `l2`, no step may overshoot 0
        return _short_decimals(min(high, most))[0], options[0][1]
    if hyper.decay:  # it will come down by itself
        return options[0]
    least = min(left for _, left in options)
    return next(option for option in options if not option[1] > least + 1e-6)


def _quadratic_error(
    sample: Array, residuals: Array, rows: int, hyper: Hyperparameters
) -> tuple[Array, Callable[[float], float]]:
    """A linear neuron's error has its own curvature in each direction, which gives a forecast."""
    with one_thread(sample):
        directions, sizes, _ = np.linalg.svd(sample, full_matrices=False)
    real = sizes > sizes[0] * 1e-13
    curvature = sizes[real] ** 2 / len(sample)
    reducible = ((directions[:, real].T @ residuals) ** 2).sum(axis=1) / len(sample)
    floor = max(0.0, (residuals**2).sum() / len(sample) - reducible.sum())
    # Where a line fits perfectly, a hundredth of the variance is still a small error.
    scale = floor + residuals.var(axis=0).sum() / 100 or 1.0
    updates = hyper.epochs * math.ceil(rows / hyper.batch)

    def excess(rate: float) -> float:
        """The error expected beyond that of least squares, as a share of it."""
        unconverged = np.exp(-2 * updates * rate * curvature) @ reducible
        noise = floor * rate * curvature.sum() / hyper.batch
        return float((unconverged + noise * (hyper.batch < rows)) / scale)

    return curvature, excess


def _stable_for_every_layer(start: Network, length: float, curvature: float | None) -> float:
    """Each layer has a limit of its own, set by the usual ‖x‖² of what it receives."""
    rates = []
    for layer in start.layers:
        flatness = _SIGMOID_FLATNESS if layer.activation == "sigmoid" else 1.0
        rates.append((1 / curvature if curvature and layer is start.top else flatness) / length)
        square = {"sigmoid": 0.5, "tanh": 1.0}.get(layer.activation, length / 6)
        length = min(1 + len(layer.weights) * square, 1e300)
    return min(rates)


def _short_decimals(most: float) -> list[Fraction]:
    """…, 0.5, 0.2, 0.1, 0.05, …: the first twenty or so that are at most `most`."""
    top = math.floor(math.log10(most)) + 1
    every = (f"{digit}e{top - down}" for down in range(8) for digit in (5, 2, 1))
    return [Fraction(rate) for rate in every if float(rate) <= most * (1 + 1e-9)]
