"""What can truly be said of a model's scores. Each sentence stands beside its condition."""

from typing import Literal

from perceptron.engine.score import Score
from perceptron.experiment.analysis.metrics import baseline
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.experiment.scored_rows import Rows
from perceptron.language import cited, listed, sentences, tr, tr_in, tr_later, tr_plural
from perceptron.lesson.explain.numbers import percent, show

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


def part_of(results: Results, rows: Rows | None) -> ScoredPart:
    return "all" if results.test is None else "held out" if rows is results.test else "training"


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
    if rows is None or not (said := if_published(lambda: performance(rows.score))):
        return ""
    if test is None:
        return sentences(said, _baseline_claim(results, rows) if rows.count > FEW_ROWS else None)
    both = performance(rows.score, "training"), performance(test.score, "held out")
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
