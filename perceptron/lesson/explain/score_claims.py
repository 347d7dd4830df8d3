"""What can truly be said of scores: one model's, or those of many runs or folds."""

from typing import Literal

from perceptron.engine.score import Score
from perceptron.experiment.analysis.metrics import baseline
from perceptron.experiment.learning.task import Rows
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Runs, Spread
from perceptron.language import cited, listed, sentences, tr, tr_in, tr_later, tr_plural
from perceptron.lesson.explain.numbers import Number, Shown, as_count, brief, percent, show

ScoredPart = Literal["all", "training", "held out"]

_ENOUGH_HELD_OUT = 20  # with fewer rows, each one moves the score by more than five points
FEW_ROWS = 20  # as in a textbook's table, which can be worked by hand

_ERRORS = {
    "all": tr_later("The mean squared error is {error}."),
    "training": tr_later("The mean squared error on the training set is {error}."),
    "held out": tr_later("The mean squared error on the test set is {error}."),
}
_ALL_RIGHT = {  # of three or more
    "all": tr_later("The model gets all {count} examples right."),
    "training": tr_later("The model gets all {count} training examples right."),
    "held out": tr_later("The model gets all {count} test examples right."),
}
_QUANTITIES = {
    "train.updates": tr_later("Updates"),
    "train.epochs": tr_later("Epochs"),
    "score.total": tr_later("Training examples"),
    "score.correct": tr_later("Training examples right"),
    "score.wrong": tr_later("Training examples wrong"),
    "score.accuracy": tr_later("Training accuracy"),
    "score.baseline": tr_later("Training accuracy of guessing"),
    "score.mse": tr_later("Mean squared error, training"),
    "score.loss": tr_later("Training loss"),
    "score.objective": tr_later("Training loss with the penalty"),
    "test.total": tr_later("Test examples"),
    "test.correct": tr_later("Test examples right"),
    "test.wrong": tr_later("Test examples wrong"),
    "test.accuracy": tr_later("Test accuracy"),
    "test.baseline": tr_later("Test accuracy of guessing"),
    "test.mse": tr_later("Mean squared error, test"),
    "test.loss": tr_later("Test loss"),
    "accuracy": tr_later("Accuracy"),
    "loss": tr_later("Loss"),
    "mse": tr_later("Mean squared error"),
}


def part_of(results: Results, rows: Rows | None) -> ScoredPart:
    if not results.held_out_count:
        return "all"
    return "held out" if rows is results.test else "training"


def performance(score: Score, part: ScoredPart = "all") -> str:
    if score.correct is None or score.accuracy is None:
        return tr(_ERRORS[part], error=show(score.mse or 0))
    if score.correct == score.total > 2:
        return tr(_ALL_RIGHT[part], count=score.total)
    count, values = score.total, {"correct": score.correct, "share": percent(score.accuracy)}
    if part == "training":
        return tr_plural(
            "The model gets {correct} of {count} training example right ({share}).",
            "The model gets {correct} of {count} training examples right ({share}).",
            count,
            **values,
        )
    if part == "held out":
        return tr_plural(
            "The model gets {correct} of {count} test example right ({share}).",
            "The model gets {correct} of {count} test examples right ({share}).",
            count,
            **values,
        )
    return tr_plural(
        "The model gets {correct} of {count} example right ({share}).",
        "The model gets {correct} of {count} examples right ({share}).",
        count,
        **values,
    )


def scores(results: Results) -> str:
    rows, test = results.rows, results.test
    part = part_of(results, rows)
    if rows is None or not (said := if_published(lambda: performance(rows.score, part))):
        return ""
    if test is None:
        return sentences(said, _baseline_claim(results, rows) if rows.count > FEW_ROWS else None)
    both = said, performance(test.score, "held out")
    return sentences(*both, _baseline_claim(results, test), _held_out_claim(results, test))


def _baseline_claim(results: Results, rows: Rows) -> str | None:
    if not (guess := baseline(results, rows)):
        return None
    name, share = cited(results.classes[guess[0]]), percent(guess[1])
    return tr("Always guessing {name} would get {share} of them right.", name=name, share=share)


def score_heading(score: Score, part: ScoredPart = "all") -> str:
    error, right = {
        "all": (tr("Mean squared error"), tr_in("heading", "Right")),
        "training": (tr("Mean squared error, training"), tr("Right, training")),
        "held out": (tr("Mean squared error, test"), tr("Right, test")),
    }[part]
    return error if score.accuracy is None else right


def score_cell(score: Score) -> str:
    if score.accuracy is None:
        return str(show(score.mse or 0))
    if score.total > FEW_ROWS:
        return str(percent(score.accuracy))
    cell = tr("{correct} of {count}", correct=score.correct, count=score.total)
    return cell.replace(" ", "\N{NO-BREAK SPACE}")


def _held_out_claim(results: Results, test: Rows) -> str | None:
    if test.count < _ENOUGH_HELD_OUT:
        return tr("So small a test set says little about new data.")
    if absent := [name for k, name in enumerate(results.classes) if not test.class_counts[k]]:
        return tr_plural(
            "No test example is {names}, so that score says nothing of that class.",
            "No test example is any of {names}, so that score says nothing of those classes.",
            len(absent),
            names=listed(map(cited, absent)),
        )
    old = tr("Some test examples have the same inputs as training examples, so they are not new.")
    return old if results.statistics.held_out_rows_repeat() else None


def quantity(path: str) -> str:
    return tr(_QUANTITIES[path]) if path in _QUANTITIES else path


def is_share(path: str) -> bool:
    return path.endswith(("accuracy", "baseline"))


def amount(path: str, value: Number) -> Shown:
    return percent(value) if is_share(path) else _in_units(path, show(value))


def _in_units(path: str, number: Shown) -> Shown:
    return number if path.endswith(("mse", "loss", "objective")) else as_count(number)


def mean_cell(path: str, spread: Spread) -> str:
    return str(amount(path, spread.mean))


def axis_label(path: str) -> str:
    return tr("{quantity} (%)", quantity=quantity(path)) if is_share(path) else quantity(path)


def usual_measure(results: Results) -> str:
    return "mse" if results.rows and results.rows.score.accuracy is None else "accuracy"


def usual_path(results: Results) -> str:
    """The held-out score, or else the training score unless most runs differ only in length."""
    assert results.runs
    runs, measure = results.runs(), usual_measure(results)
    if results.test:
        return f"test.{measure}"
    ends_right = results.training and results.training.learning_rule.may_converge
    most_converge = 2 * runs.outcomes["converged"] > runs.count
    return "train.updates" if ends_right and most_converge else f"score.{measure}"


def summary(path: str, spread: Spread) -> str:
    mean = amount(path, spread.mean)
    if not spread.sd:
        return tr("It is {value} every time.", value=mean)
    if is_share(path):
        middle = tr(
            "The mean is {mean}, with a standard deviation of {sd} percentage points.",
            mean=mean,
            sd=brief(100 * spread.sd, 2),
        )
    else:
        sd = _in_units(path, brief(spread.sd, 3))
        middle = tr("The mean is {mean}, with a standard deviation of {sd}.", mean=mean, sd=sd)
    if not if_published(lambda: spread.values):
        return middle
    low, high = amount(path, spread.min), amount(path, spread.max)
    return sentences(middle, tr("The lowest is {low} and the highest {high}.", low=low, high=high))


def what_varies(results: Results) -> str:
    train, data = results.spec.train, results.spec.data
    assert train and data and results.runs
    count = results.runs().count
    runs = tr_plural(
        "Training was run once.", "Training was run {count} times, each with the next seed.", count
    )
    points = tr("Each run draws new points.") if data.generate else None
    return sentences(runs, points, tr("Each run draws its own test set.") if train.test else None)


def unfinished(results: Results, runs: Runs) -> str:
    """Runs that did not end well count like any other, so the reader is told of them."""
    assert results.training
    stopped = runs.outcomes["stopped"] * results.training.learning_rule.may_converge
    cut_short = tr_plural(
        "{count} run reached the last epoch without converging, and counts as it stood then.",
        "{count} runs reached the last epoch without converging, and count as they stood then.",
        stopped,
    )
    return sentences(cut_short if stopped else None, diverged(runs.outcomes["diverged"]))


def diverged(count: int) -> str | None:
    said = tr_plural(
        "Training diverged once, and that result is counted too.",
        "Training diverged {count} times, and those results are counted too.",
        count,
    )
    return said if count else None
