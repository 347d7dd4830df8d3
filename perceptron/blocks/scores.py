from collections.abc import Callable, Iterator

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


def _figure(score: Score) -> str:
    if score.accuracy is None:
        return str(show(score.mse or 0))
    return (
        f"{score.correct} of {score.total}" if score.total <= 20 else str(percent(score.accuracy))
    )


def _small(run: Results) -> bool:
    return run.network.single and run.network.inputs <= 3


class Scores(Block):
    """The experiment beside its `compare` alternatives, and beside the simplest rival."""

    def render(self, results: Results) -> Iterator[Part]:
        runs = alternatives(results)
        judged = results.rows is not None and results.rows.score.accuracy is not None
        own = "Right" if judged else "Mean squared error"
        trained, held_out = (
            (f"{own}, training", f"{own}, held out") if results.test else (own, "Held out")
        )
        readers: dict[str, Callable[[Results], object]] = {
            "Outcome": lambda run: run.training and run.training.outcome,
            "Epochs": lambda run: run.training and f"{run.training.epochs:,}",
            "Updates": lambda run: run.training and f"{run.training.updates:,}",
            trained: lambda run: run.rows and _figure(run.rows.score),
            held_out: lambda run: run.test and _figure(run.test.score),
            "Weights": lambda run: (
                _small(run) and (run.network.exact or not run.training) and parameters(run.network)
            ),
        }
        rows = [(name, {head: read(run) for head, read in readers.items()}) for name, run in runs]
        rows += [
            (name, dict(zip((trained, held_out), figures, strict=False)))
            for name, figures in _rivals(results)
        ]
        heads = [head for head in readers if any(cells.get(head) for _, cells in rows)]
        columns = [Column("Model", words=True)]
        columns += [Column(head, words=head in ("Outcome", "Weights")) for head in heads]
        body = [Row([name, *(str(cells.get(h) or "") for h in heads)]) for name, cells in rows]
        yield table("The models side by side", columns, body)


def _rivals(results: Results) -> Iterator[tuple[str, list[str]]]:
    parts = [rows for rows in (results.rows, results.test) if rows]
    guesses = [guess for rows in parts if (guess := baseline(results, rows))]
    if guesses and parts[0].score.total > 20:
        name = f"Always guess {cited(results.classes[guesses[0][0]])}"
        yield name, [str(percent(share)) for _, share in guesses]
    elif parts and parts[0].score.accuracy is None and (best := results.least_squares):
        errors = (best.mse, best.test_mse)
        yield "Least squares", [str(show(mse)) for mse in errors if mse is not None]
