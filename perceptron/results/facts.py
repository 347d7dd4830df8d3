"""What an honest page says beside a score."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron.engine.activations import Array, Number
from perceptron.engine.network import Network
from perceptron.engine.recipe import Examples, multiplications
from perceptron.engine.score import Score, score
from perceptron.faults import SpecError
from perceptron.results.experiment import run_on
from perceptron.results.results import Results, Rows

_QUICK = {True: 3_000, False: 1_000_000}  # multiplications, in fractions and in floats
_FEW_ROWS = 20  # a textbook's table is in whatever order its author chose
_WILD_RATIO = 30
_AFFORDABLE = 3_000_000  # cells × epochs that a second run may cost


def class_counts(results: Results) -> dict[str, int]:
    parts = [rows.labels for rows in (results.rows, results.test) if rows]
    if not results.classes or not parts:
        return {}
    counts = np.bincount(np.hstack(parts), minlength=len(results.classes))  # type: ignore[arg-type]
    return dict(zip(results.classes, counts.tolist(), strict=True))


def true_class(results: Results, row: int) -> int:
    """Of a row of the data, whether it is held out or not."""
    rows = results.test if results.test and row in results.test.index else results.rows
    assert rows and rows.labels is not None
    return int(rows.labels[np.searchsorted(rows.index, row)])


def midpoint(network: Network) -> Number | None:
    """For one neuron with one input, the x at which z meets the threshold."""
    if not (network.single and network.inputs == 1 and network.top.weights.item()):
        return None
    gap: Number = network.threshold - network.work(network.top.weights[0] * 0)[-1].z.item()
    weight: Number = network.top.weights.item()
    return gap / weight


def baseline(results: Results, rows: Rows) -> tuple[int, Fraction] | None:
    """The commonest class in training, and the accuracy on these rows of always guessing it."""
    if rows.labels is None or results.rows is None or results.rows.labels is None:
        return None
    commonest = int(np.bincount(results.rows.labels).argmax())
    return commonest, Fraction(int((rows.labels == commonest).sum()), len(rows.labels))


def class_scores(confusion: Array) -> tuple[list[Fraction | None], list[Fraction | None]]:
    """Each class's recall and precision, where it has any rows to take them from."""
    right = confusion.diagonal().tolist()
    recall, precision = (
        [Fraction(hit, total) if total else None for hit, total in zip(right, totals, strict=False)]
        for totals in (confusion.sum(axis=1).tolist(), confusion.sum(axis=0).tolist())
    )
    return recall, precision


def rescore(results: Results, network: Network) -> Score | None:
    """How other weights do on the training rows, if that is quick enough to ask for every frame."""
    rows = results.rows
    if rows is None or multiplications(network, rows.count) > _QUICK[network.exact]:
        return None
    answers, labels = rows.targets, np.arange(rows.count)
    if rows.labels is not None:
        answers, labels = (
            np.zeros_like(answers, shape=(len(results.classes), network.outputs)),
            rows.labels,
        )
        answers[labels] = rows.targets
    contest = bool(results.classes) and network.outputs > 1
    examples = Examples(rows.X, answers, labels, rows.score.right is not None, contest)
    return score(network, examples, network.forward(rows.X)[-1], len(results.classes))


def residuals(results: Results, rows: Rows, picked: Array) -> tuple[Array, Array]:
    """The predictions for some rows, and what each falls short of its target by."""
    output = results.network.forward(rows.take(picked))[-1].output[:, 0]
    return output, rows.targets[picked, 0] - output


@dataclass(frozen=True, eq=False)
class Handicap:
    """Something about the data that holds training back, and the run without it."""

    key: str  # of `train`
    value: str
    features: tuple[int, ...]  # for `scale`: the widest input and the narrowest
    otherwise: Results | None  # None where a second run would take long


def handicaps(results: Results) -> list[Handicap]:
    rows, train = results.rows, results.spec.train
    if rows is None or train is None or rows.count <= _FEW_ROWS:
        return []
    found = []
    if rows.labels is not None and not train.shuffle and train.batch is not None:
        runs = np.count_nonzero(np.diff(rows.labels)) + 1
        if 1 < runs <= max(len(results.classes), min(rows.count // 25, 3 * len(results.classes))):
            found.append(Handicap("shuffle", "yes", (), _rerun(results, shuffle=True)))
    if results.scaling is None:
        spread = rows.take(slice(0, None, 1 + rows.count // 10_000)).astype(float).std(axis=0)
        widest, narrowest = spread.argmax(), np.where(spread > 0, spread, np.inf).argmin()
        if spread[widest] > _WILD_RATIO * spread[narrowest]:
            pair = (int(widest), int(narrowest))
            found.append(Handicap("scale", "standard", pair, _rerun(results, scale="standard")))
    return found


def _rerun(results: Results, **changes: object) -> Results | None:
    spec, data = results.spec, results.data
    assert data and spec.train
    if data.cells * spec.train.epochs > _AFFORDABLE:
        return None
    update = {"train": spec.train.model_copy(update=changes), "arithmetic": None}
    try:
        return run_on(spec.model_copy(update=update), results.features, data)
    except SpecError:
        return None
