"""The same experiment, run again for each choice of some settings under `train`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from pydantic import ValidationError

from perceptron import limits
from perceptron.engine.arrays import Number
from perceptron.engine.model import multiplications
from perceptron.experiment.analysis.adjustable_numbers import check_range, round_step
from perceptron.experiment.results import Results
from perceptron.experiment.rounding_noise import on_paper
from perceptron.experiment.single_run import run_on
from perceptron.faults import SpecError, quoted, suggestion
from perceptron.read.spec.section import causes
from perceptron.read.spec.train import SETTINGS, Train

VARIED = [key for key in SETTINGS if not isinstance(Train.model_fields[key].default, str)]

Choices = Mapping[str, Sequence[Number]]
"""For each key under `train`, the values that it takes."""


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
    check_range(low, high, step)
    if step is None:
        return [low, *(value for value in usual if low < value < high), high]
    limits.EXPLORE_RUNS.check(count := (high - low) // step + 1, (), "Use a larger `step`.")
    return [low + step * index for index in range(count)]


def _usual_values(results: Results, key: str) -> list[Fraction]:
    """Round ones, with the lesson's own among them."""
    assert results.rows
    own = own_value(results, key)
    values = set(map(Fraction, SETTINGS[key].usual.split()))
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
    for key, values in choices.items():
        for value in values:
            _validated(key, value)
    epochs = choices.get("epochs", [own_value(results, "epochs")])
    passes = runs // len(epochs) * sum(int(count) + 1 for count in epochs)
    limit = limits.EXPLORE_EXACT_WORK if results.network.exact else limits.EXPLORE_WORK
    work = passes * multiplications(results.network, results.rows.count)
    limit.check(work, ("controls",), f"{fix}, rows or `epochs`.")


def retrained(results: Results, choices: Choices) -> list[Results]:
    """One run for each combination. The last setting changes fastest."""
    runs = []
    for values in product(*choices.values()):
        changes = {key: _validated(key, value) for key, value in zip(choices, values, strict=True)}
        spec = results.spec.with_train(**changes).replace(cases={})
        try:
            runs.append(on_paper(run_on(spec, results.features, results.data)))
        except SpecError as error:
            raise SpecError(("controls",), error.cause) from None
    return runs


def _validated(key: str, value: Number) -> object:
    try:
        return getattr(Train.model_validate({key: str(value)}), key)
    except ValidationError as error:
        raise SpecError(("controls", f"train.{key}"), next(causes(error))[1]) from None
