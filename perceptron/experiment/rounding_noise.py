"""Floats leave rounding noise where numbers cancel on paper: 0.1 + 0.2 − 0.3 comes to 6 × 10⁻¹⁷.

Likewise 123456.7 − 123456 comes to 0.69999999999709. A page shows the 0 and the 0.7 that a student
gets, unless the noise changed a decision or the author asked for floats. The results themselves are
never touched.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import TypeVar

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.gradient import outputs_of
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.score import Score
from perceptron.engine.trace import Step
from perceptron.experiment.results import ERRORS, Folds, LeastSquares, Results, Runs, Spread

Repeats = TypeVar("Repeats", Runs, Folds)

_NOISE = 1e-14  # as a share of the numbers that cancelled
_ERROR_NOISE = 1e-13  # as a share of the largest target; weights are printed no finer
_PLACES = 9  # digits of those numbers; so far above the noise that few values fit by chance


def shows_paper_values(results: Results) -> bool:
    return not (results.network.exact or results.spec.arithmetic)


def on_paper(results: Results) -> Results:
    results = replace(results, compare={n: on_paper(run) for n, run in results.compare.items()})
    if not shows_paper_values(results):
        return results
    network, training = results.network, results.training
    if training and training.steps and training.learning_rule.descends:
        steps: list[Step] = []
        largest = training.steps[0].before.map(abs)  # that each weight has been
        for step in training.steps:
            largest = largest.map(lambda most, now: np.maximum(most, abs(now)), step.after)
            before = steps[-1].after if steps else step.before
            steps.append(_step(step, before, largest, training.learning_rule))
        training = replace(training, steps=steps)
        network = network if results.scaling else network.map(_without_noise, largest)
    cases = {
        name: replace(case, passes=passes_on_paper(network, case.passes))
        for name, case in results.cases.items()
    }
    return _without_noisy_errors(replace(results, network=network, training=training, cases=cases))


def score_on_paper(results: Results, score: Score) -> Score:
    """A fit that prints as z = 2x + 1 has an error of 0, and not of 10⁻³¹."""
    if score.mse is None or not 0 < score.mse < _least_error(results):
        return score
    if score.loss is None or score.objective is None:
        return replace(score, mse=0.0)
    objective, losses = score.objective - score.loss, np.zeros(score.total)
    return replace(score, mse=0.0, loss=0.0, objective=objective, losses=losses)


def _least_error(results: Results) -> float:
    """The smallest squared error that is more than noise. A sigmoid's may truly be any size."""
    is_fit = results.network.top.activation in ("identity", "relu")
    if not (is_fit and results.rows and shows_paper_values(results)):
        return 0.0
    return min(_ERROR_NOISE * (float(abs(results.rows.targets).max()) or 1), 1.0) ** 2


def _without_noisy_errors(results: Results) -> Results:
    if not (least := _least_error(results)):
        return results

    def error(mse: Number) -> Number:
        return 0.0 if mse < least else mse

    def best_fit() -> LeastSquares | None:
        if not (best := results.least_squares):
            return None
        return LeastSquares(best.network, error(best.mse), best.test_mse and error(best.test_mse))

    def repeats(work_out: Callable[[], Repeats]) -> Repeats:
        done = work_out()
        errors = (path for path in done.spreads if path.endswith(ERRORS))
        cleaned = {path: Spread(list(map(error, done.spreads[path].values))) for path in errors}
        return replace(done, spreads={**done.spreads, **cleaned})

    parts = results.rows, results.test
    rows, test = (it and replace(it, score=score_on_paper(results, it.score)) for it in parts)
    results = replace(results, rows=rows, test=test)
    if training := results.training:
        curves = training.loss, training.test_loss
        loss, test_loss = ([0.0 if 2 * it < least else it for it in each] for each in curves)
        training = replace(training, loss=loss, test_loss=test_loss)
    runs = results.runs and cache(partial(repeats, results.runs))
    folds = results.folds and cache(partial(repeats, results.folds))
    return replace(results, training=training, find_least_squares=best_fit, runs=runs, folds=folds)


def passes_on_paper(network: Network, passes: Sequence[Pass]) -> list[Pass]:
    cleaned = []
    for layer, done in zip(network.layers, passes, strict=True):
        threshold = -network.net(layer, 0 * done.z) + 0.0  # never −0
        size = abs(layer.weights) @ abs(done.x)
        is_tie = _without_noise(done.z - threshold, size) == 0
        z = np.where(is_tie, threshold, _without_noise(done.z, size))
        if (z != done.z).any():
            alone = replace(network, layers=(layer,), feature_map=None, threshold=0.0)
            new, old = ((each - threshold)[np.newaxis] for each in (z, done.z))
            if (alone.sides(new) == alone.sides(old)).all():
                output = done.output if alone.decides else alone.activate(layer, new)[0]
                done = Pass(done.x, z, output)
        cleaned.append(done)
    return cleaned


@dataclass(frozen=True, eq=False)
class PaperStep(Step):
    in_floats: Step
    loss: Rule

    @cached_property
    def passes(self) -> Sequence[Pass]:
        passes = passes_on_paper(self.before, self.before.work(self.x))
        for layer, done, delta in zip(self.before.layers, passes, self.deltas, strict=True):
            if layer.activation == "relu" and delta[done.output == 0].any():
                return self.in_floats.passes  # only the noise gave this neuron a slope
        if self.loss.where:
            y, z = self.target[np.newaxis], passes[-1].z[np.newaxis]
            on_paper = outputs_of(self.before, self.loss, y, z)
            if ((on_paper.deltas()[0] != 0) != (self.deltas[-1] != 0)).any():
                return self.in_floats.passes  # only the noise put the row on its side
        return passes


def _step(step: Step, before: Network, largest: Network, loss: Rule) -> Step:
    size = max(abs(step.target).max(), 1e-300)
    deltas = [*step.deltas[:-1], _without_noise(step.deltas[-1], size)]
    after = step.after.map(_without_noise, largest)
    if after.learns_threshold:
        reach = abs(float(before.threshold)) + abs(float(after.threshold))
        after = replace(after, threshold=_without_noise(np.array(after.threshold), reach).item())
    cleaned = replace(step, before=before, after=after, deltas=deltas)
    return PaperStep(**vars(cleaned), in_floats=step, loss=loss)


@np.errstate(over="ignore")  # a value far above `size` is left as it is
def _without_noise(values: Array, size: Array | float) -> Array:
    """Each value, or the short decimal from which only noise sets it apart."""
    scale = 10.0 ** (_PLACES - np.ceil(np.log10(max(np.max(size), 1e-290))))
    short = np.round(values * scale) / scale + 0.0  # never −0
    return np.where(abs(values - short) < _NOISE * size, short, values)
