from collections.abc import Iterator

from perceptron.blocks.block import Block
from perceptron.engine.score import Score
from perceptron.render.numbers import percent, show
from perceptron.render.parts import Part
from perceptron.render.sentences import parameters
from perceptron.render.symbols import alternatives
from perceptron.render.tables import Column, Row, table
from perceptron.render.text import cited
from perceptron.results.facts import baseline
from perceptron.results.results import Results

_PARTS = ("training", "held out")
_PLACES = {"Outcome": 1, "Epochs": 2, "Updates": 3, "Weights": 4}  # after the scores
_FEW_ROWS = 20


def _figures(run: Results, split: bool) -> dict[str, str]:
    """By heading. Models that classify and models that fit numbers share no column."""
    return {
        _heading(rows.score, part, split): _figure(rows.score)
        for rows, part in zip((run.rows, run.test), _PARTS, strict=True)
        if rows
    }


def _heading(score: Score, part: str, split: bool) -> str:
    measure = "Mean squared error" if score.accuracy is None else "Right"
    return f"{measure}, {part}" if split else measure


def _figure(score: Score) -> str:
    if score.accuracy is None:
        return str(show(score.mse or 0))
    few = score.total <= _FEW_ROWS
    return f"{score.correct} of {score.total}" if few else str(percent(score.accuracy))


def _cells(run: Results, split: bool) -> dict[str, str]:
    cells = {}
    if training := run.training:
        counts = {"Epochs": f"{training.epochs:,}", "Updates": f"{training.updates:,}"}
        cells = {"Outcome": training.outcome, **counts}
    cells |= _figures(run, split)
    by_hand = run.rows is None or run.rows.count <= _FEW_ROWS
    if by_hand and run.network.single and run.network.inputs <= 3:
        cells["Weights"] = parameters(run.network).replace(
            " = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
        )
    return cells


class Scores(Block):
    """The experiment beside its `compare` alternatives, and beside the simplest rival."""

    def render(self, results: Results) -> Iterator[Part]:
        runs = alternatives(results)
        split = any(run.test for _, run in runs)
        rows = [(name, _cells(run, split)) for name, run in runs]
        own = _figures(results, split)
        rows += [(name, dict(zip(own, figures, strict=True))) for name, figures in _rivals(results)]
        found = dict.fromkeys(head for _, cells in rows for head in cells)
        heads = sorted(found, key=lambda head: _PLACES.get(head, 0))
        columns = [Column("Model", words=True)]
        columns += [Column(head, words=head in ("Outcome", "Weights")) for head in heads]
        body = [Row([name, *(cells.get(head, "") for head in heads)]) for name, cells in rows]
        yield table("The models side by side", columns, body)


def _rivals(results: Results) -> Iterator[tuple[str, list[str]]]:
    parts = [rows for rows in (results.rows, results.test) if rows]
    guesses = [guess for rows in parts if (guess := baseline(results, rows))]
    if guesses and parts[0].score.total > _FEW_ROWS:
        name = f"Always guess {cited(results.classes[guesses[0][0]])}"
        yield name, [str(percent(share)) for _, share in guesses]
    elif parts and parts[0].score.accuracy is None and (best := results.least_squares):
        errors = (best.mse, best.test_mse)
        yield "Least squares", [str(show(mse)) for mse in errors if mse is not None]
