from collections.abc import Iterator
from functools import partial

from perceptron.experiment.analysis.metrics import baseline
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.experiment.scored_rows import Rows
from perceptron.language import cited, grouped, tr
from perceptron.lesson.blocks.block import Block
from perceptron.lesson.blocks.output import Outputs
from perceptron.lesson.explain.cards import aside
from perceptron.lesson.explain.names import alternatives, parameters, parameters_heading, unbroken
from perceptron.lesson.explain.numbers import percent, show
from perceptron.lesson.explain.repeat_claims import mean_cell, quantity, usual_path
from perceptron.lesson.explain.score_claims import FEW_ROWS, ScoredPart, score_cell, score_heading
from perceptron.lesson.explain.tables import Column, Row, table
from perceptron.lesson.explain.training_claims import outcome_word


class Scores(Block):
    """The experiment beside its `compare` alternatives, and beside the simplest rival."""

    def render(self, results: Results) -> Outputs:
        runs = alternatives(results, any_inputs=True)
        one_table = all(_rows_of(run) == _rows_of(results) for _, run in runs)
        is_split = any(run.test for _, run in runs)
        rows = [(name, _over_repeats(run) | _scores(run, is_split)) for name, run in runs]
        # The order of the columns: means over runs and folds, then scores, then the rest.
        heads = dict.fromkeys(head for _, run in runs for head in _over_repeats(run))
        heads |= dict.fromkeys(head for _, cells in rows for head in cells)
        size = tr("Training examples") if is_split else tr("Examples")
        alike = _alike([run for _, run in runs])
        for (_, cells), (_, run) in zip(rows, runs, strict=True):
            cells |= {size: grouped(run.rows.count)} if run.rows and not one_table else {}
            cells |= _training(run) | (if_published(partial(_weights, run)) or {})
            heads |= dict.fromkeys(head for head in cells if head not in alike)
        if one_table:  # a baseline's score holds only for the rows that it was taken on
            own = _scores(results, is_split)
            rows += [(name, dict(zip(own, it, strict=True))) for name, it in _baselines(results)]
        words = (tr("Outcome"), *(parameters_heading(run.network) for _, run in runs))
        columns = [Column(tr("Model"), words=True), *(Column(h, words=h in words) for h in heads)]
        body = [Row([name, *(cells.get(head, "") for head in heads)]) for name, cells in rows]
        yield table(tr("The models side by side"), columns, body, ends_in_results=False)
        differ = tr("The models differ in their data, and each is scored on its own.")
        first = tr("Unless a heading says otherwise, the numbers are those of the first run.")
        yield aside(None if one_table else differ, first if any(r.runs for _, r in runs) else None)


def _rows_of(run: Results) -> object:
    return run.spec.data and dict(run.spec.data) | dict.fromkeys(("publish", "source", "image"))


def _alike(runs: list[Results]) -> set[str]:
    """The headings of the columns on training that would only repeat themselves."""
    first, *others = map(_training, runs)
    alike = {head for head in first if others and all(o.get(head) == first[head] for o in others)}
    by_epoch = all(run.training.updates == run.training.epochs for run in runs if run.training)
    return alike | {tr("Updates")} if others and by_epoch else alike


def _over_repeats(run: Results) -> dict[str, str]:
    cells = {}
    if run.runs:
        path = usual_path(run)
        head = tr("{quantity}, mean of all runs", quantity=quantity(path))
        cells[head] = mean_cell(path, run.runs().spreads[path])
    if run.folds:
        path, spread = next(iter(run.folds().spreads.items()))
        head = tr("{quantity}, mean of the folds", quantity=quantity(path))
        cells[head] = mean_cell(path, spread)
    return cells


def _scores(run: Results, is_split: bool) -> dict[str, str]:
    """By heading. Models that classify and models that fit numbers share no column."""
    parts: list[tuple[Rows | None, ScoredPart]] = [
        (run.rows, "training" if is_split else "all"),
        (run.test, "held out"),
    ]
    return {score_heading(rows.score, part): score_cell(rows.score) for rows, part in parts if rows}


def _training(run: Results) -> dict[str, str]:
    if not (training := run.training):
        return {}
    return {
        tr("Outcome"): outcome_word(training.outcome),
        tr("Epochs"): grouped(training.epochs),
        tr("Updates"): grouped(training.updates),
    }


def _weights(run: Results) -> dict[str, str]:
    by_hand = run.rows is None or run.rows.count <= FEW_ROWS
    if by_hand and run.network.single and run.network.inputs <= 3:
        return {parameters_heading(run.network): unbroken(parameters(run.network))}
    return {}


def _baselines(results: Results) -> Iterator[tuple[str, list[str]]]:
    parts = [rows for rows in (results.rows, results.test) if rows]
    guesses = [guess for rows in parts if (guess := baseline(results, rows))]
    fits_numbers = parts and parts[0].score.accuracy is None
    if guesses and parts[0].score.total > FEW_ROWS:
        name = tr("Always guess {name}", name=cited(results.classes[guesses[0][0]]))
        yield name, [str(percent(share)) for _, share in guesses]
    elif fits_numbers and not results.solving_is_slow and (best := results.least_squares):
        errors = (best.mse, best.test_mse)
        yield tr("Least squares"), [str(show(mse)) for mse in errors if mse is not None]
