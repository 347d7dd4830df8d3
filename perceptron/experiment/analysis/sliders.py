"""What a slider or a family of curves can vary: a model's numbers, or how it is trained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod
from typing import Literal

import numpy as np
from pydantic import ValidationError

from perceptron import limits
from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network, multiplications
from perceptron.experiment.analysis.worked_cases import all_binary, in_arithmetic, span
from perceptron.experiment.privacy.statistics import round_up
from perceptron.experiment.results import Results
from perceptron.experiment.rounding_noise import on_paper
from perceptron.experiment.single_run import run_on
from perceptron.faults import Key, SpecError, quoted, suggestion
from perceptron.read.spec.section import causes
from perceptron.read.spec.train import SETTINGS, Train

_USUAL_FRAMES = 160  # shared out among the sliders
_FEWEST_STOPS, _MOST_STOPS = 5, 21
VARIED = [key for key in SETTINGS if not isinstance(Train.model_fields[key].default, str)]

Choices = Mapping[str, Sequence[Number]]  # for each key under `train`, the values that it takes


@dataclass(frozen=True)
class Setting:
    """One number that can be varied. Weights and bias are those of the first output neuron."""

    kind: Literal["bias", "threshold", "weights", "inputs"]
    index: int = 0

    def value(self, network: Network, x: Array) -> Number:
        if self.kind == "threshold":
            return network.threshold
        if self.kind == "bias":
            return 0 if network.top.bias is None else network.top.bias.item(0)
        value: Number = (x if self.kind == "inputs" else network.top.weights[0]).item(self.index)
        return value

    def set(self, network: Network, x: Array, value: Number) -> tuple[Network, Array]:
        number, top = in_arithmetic(network, [value]).item(), network.top
        if self.kind == "threshold":
            return replace(network, threshold=number), x
        if self.kind == "inputs":
            x = x.copy()
            x[self.index] = number
            return network, x
        if self.kind == "weights":
            weights = top.weights.copy()
            weights[0, self.index] = number
            return network.with_top(weights, top.bias), x
        bias = 0 * abs(top.weights[:, 0]) if top.bias is None else top.bias.copy()
        bias[0] = number
        return network.with_top(top.weights, bias), x


def setting(results: Results, name: str, key: Key) -> Setting:
    """The setting that a name such as `bias`, `weights.hours` or `inputs.2` stands for."""
    seen = [feature.name for feature in results.as_seen.features]
    units = [f"h{unit + 1}" for unit in range(results.network.top.weights.shape[1])]
    known, numbered = {"bias": Setting("bias"), "threshold": Setting("threshold")}, {}
    for index, source in enumerate(units if results.network.hidden else seen):
        known[f"weights.{source}"] = numbered[f"weights.{index + 1}"] = Setting("weights", index)
    for index, source in enumerate(feature.name for feature in results.features):
        known[f"inputs.{source}"] = numbered[f"inputs.{index + 1}"] = Setting("inputs", index)
    found = {path.casefold(): each for path, each in (numbered | known).items()}
    if name.casefold() not in found:
        raise SpecError(key, f"{quoted(name)} cannot be varied. {suggestion(name, known)}")
    return found[name.casefold()]


def usual_settings(results: Results) -> list[Setting]:
    """The inputs, if they are few, and one of the model's own numbers."""
    network, features = results.network, results.features
    shift = Setting("bias")
    if network.top.bias is None:
        shift = Setting("weights" if results.spec.model.threshold is None else "threshold")
    inputs = [Setting("inputs", index) for index in range(len(features))]
    if all_binary(results):
        return inputs[:6] + [shift] * (network.single and len(inputs) <= 4)
    if len(inputs) == 1:
        return inputs + [shift] * network.single
    return inputs if len(inputs) == 2 and not (network.single and results.data) else [shift]


def slider_values(
    results: Results, setting: Setting, x: Array, among: Sequence[Setting], *asked: Fraction | None
) -> list[Number]:
    """Round values from `asked`'s low to its high by its step, with the lesson's own among them."""
    low, high, step = asked
    flags = [s for s in among if s.kind == "inputs" and results.features[s.index].binary]
    if setting in flags and low is high is step is None:
        return [Fraction(0), Fraction(1)]
    is_learnt = results.is_dry_run and setting.kind != "inputs"
    if is_learnt and None in asked:
        return [Fraction(0)]  # how many there will be depends on training
    now = setting.value(results.network, x)
    usual = _reach(results, setting, float(now))
    start, end = usual[0] if low is None else low, usual[1] if high is None else high
    _check_range(start, end, step)
    if step is None:
        share = (_USUAL_FRAMES / 2 ** min(len(flags), 20)) ** (1 / max(len(among) - len(flags), 1))
        step = round_step(float(end - start) / (min(max(share, _FEWEST_STOPS), _MOST_STOPS) - 1))
    first = step * ceil(Fraction(start) / step) if low is None else low
    count = floor((Fraction(end) - first) / step) + 1
    limits.FRAMES.check(count, (), "Use a larger `step`.")
    values: list[Number] = [first + step * index for index in range(count)]
    if start <= now <= end and Fraction(str(now)) not in values and not is_learnt:
        values.append(now)
    return sorted(values or [Fraction(start)])


def nearest(values: Sequence[Number], own: Number) -> int:
    """Where a slider starts."""
    gaps = [abs(Fraction(str(value)) - Fraction(str(own))) for value in values]
    return gaps.index(min(gaps))


def _check_range(low: Fraction, high: Fraction, step: Fraction | None) -> None:
    if low >= high or (step is not None and step <= 0):
        raise SpecError((), "A slider needs `from` below `to`, and a `step` above 0.")


def _reach(results: Results, setting: Setting, now: float) -> tuple[Fraction, Fraction]:
    network, seen = results.network.in_floats(), results.as_seen
    spans = np.array([span(seen, index) for index in range(min(len(seen.features), 50))])
    weights = abs(network.top.weights[0])
    if setting.kind == "inputs":
        low, high = span(results, setting.index)
    elif setting.kind == "weights":
        reach = abs(now) or weights.max() or 1
        low, high = min(-reach, 2 * now), max(reach, 2 * now)
    else:
        # Far enough to carry the boundary half way across the figure.
        sweep = weights.sum() if network.hidden else weights[:50] @ np.ptp(spans, axis=1)
        reach = (sweep / (2 if network.decides else 3) or 1) / abs(float(network.bias_input) or 1)
        low, high = now - reach, now + reach
    return Fraction(f"{low:.15g}"), Fraction(f"{max(high, low + abs(low) * 1e-6):.15g}")


def round_step(least: float) -> Fraction:
    """The first of 1, 2, 5, 10, 20 … (at any scale) that is nearly large enough."""
    return round_up(least * 0.75)


def training_key(name: str) -> str:
    """The key that a name such as `train.rate` stands for."""
    known = [f"train.{key}" for key in VARIED]
    if name.casefold() not in known:
        cause = f"{quoted(name)} cannot be varied along with training. {suggestion(name, known)}"
        raise SpecError(("controls", name), cause)
    return name.casefold().removeprefix("train.")


def own_value(results: Results, key: str) -> Fraction:
    assert results.training and results.rows
    value = getattr(results.spec.train, key)
    chosen = {"rate": results.training.rate, "batch": results.rows.count}
    return Fraction(str(chosen.get(key, 0) if value is None else value))


def training_values(
    results: Results, key: str, low: Fraction | None, high: Fraction | None, step: Fraction | None
) -> list[Fraction]:
    """Evenly spaced if there is a `step`, and otherwise the usual ones and the two ends."""
    usual = _usual_values(results, key)
    if results.is_dry_run and key == "rate" and None in (low, high, step):
        return usual[:1]  # they lie round a rate that training may yet choose
    if low is high is step is None:
        return usual
    low, high = usual[0] if low is None else low, usual[-1] if high is None else high
    _check_range(low, high, step)
    if step is None:
        return [low, *(value for value in usual if low < value < high), high]
    limits.EXPLORE_RUNS.check(count := (high - low) // step + 1, (), "Use a larger `step`.")
    return [low + step * index for index in range(count)]


def _usual_values(results: Results, key: str) -> list[Fraction]:
    """Round ones, with the lesson's own among them."""
    assert results.rows
    own, values = own_value(results, key), set(map(Fraction, SETTINGS[key].usual.split()))
    if key == "rate":
        values = {round_step(float(own) * 10 ** (third / 3)) for third in range(-5, 4)}
    elif not values:
        most = Fraction(max(int(own), 1) if key == "epochs" else results.rows.count)
        ladder = (round_step(float(most) / 10 ** (third / 3)) for third in range(9))
        values = {most, *(value for value in ladder if 1 <= value < most)}
    return sorted({own, *values})


def check_runs(results: Results, choices: Choices) -> None:
    """Refuse what is too much work, or no setting at all, before any of it is done."""
    assert results.rows
    runs, fix = prod(map(len, choices.values())), "Use fewer values"
    limits.EXPLORE_RUNS.check(runs, ("controls",), f"{fix}.")
    _validated(choices)
    epochs = choices.get("epochs", [own_value(results, "epochs")])
    passes = runs // len(epochs) * sum(int(count) + 1 for count in epochs)
    limit = limits.EXPLORE_EXACT_WORK if results.network.exact else limits.EXPLORE_WORK
    work = passes * multiplications(results.network, results.rows.count)
    limit.check(work, ("controls",), f"{fix}, rows or `epochs`.")


def retrained(results: Results, choices: Choices) -> list[Results]:
    """One run for each combination. The last setting changes fastest."""
    spec, settings = results.spec.replace(cases={}), product(*_validated(choices))
    specs = [spec.with_train(**dict(zip(choices, values, strict=True))) for values in settings]
    try:
        return [on_paper(run_on(each, results.features, results.data)) for each in specs]
    except SpecError as error:
        raise SpecError(("controls",), error.cause) from None


def _validated(choices: Choices) -> list[list[object]]:
    try:
        return [
            [getattr(Train.model_validate({key: str(value)}), key) for value in values]
            for key, values in choices.items()
        ]
    except ValidationError as error:
        (key, *_), cause = next(causes(error))
        raise SpecError(("controls", f"train.{key}"), cause) from None
