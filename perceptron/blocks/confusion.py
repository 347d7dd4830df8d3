from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from markupsafe import Markup
from pydantic import Field

from perceptron.blocks.block import Block
from perceptron.engine.activations import Array
from perceptron.faults import SpecError, counted
from perceptron.render.numbers import percent
from perceptron.render.parts import Part
from perceptron.render.sentences import performance
from perceptron.render.tables import Column, Row, table
from perceptron.render.text import cited, tag
from perceptron.results.facts import class_scores
from perceptron.results.results import Results
from perceptron.spec.scalars import AnyCase

_MOST_CLASSES = 20


class Confusion(Block):
    """The confusion matrix, with each class's recall and precision."""

    needs: ClassVar = "data"
    shorthand: ClassVar = "rows"

    rows: Annotated[Literal["training", "test"], AnyCase] | None = Field(
        None, description="Omitted: the held-out rows, if there are any."
    )

    def check(self, results: Results) -> None:
        if not results.classes:
            raise SpecError((), "`confusion` needs classes, and this model predicts numbers.")
        if self.rows == "test" and results.test is None:
            raise SpecError(("rows",), "No rows are held out. Set `test` under `train`.")

    def render(self, results: Results) -> Iterator[Part]:
        rows = results.rows if self.rows == "training" else results.test or results.rows
        assert rows and rows.score.confusion is not None
        matrix, names = rows.score.confusion, results.classes
        verdicts = [*names, "undecided"][: matrix.shape[1]]
        yield _matrix(matrix, names, verdicts)
        if len(names) > _MOST_CLASSES:
            yield tag("p", f"These are the first {_MOST_CLASSES} of {len(names)} classes.")

        kind = "held-out row" if rows is results.test else "training row" if results.test else "row"
        text = f"The model {performance(rows.score, kind)}."
        errors = [
            (n, t, c) for t, row in enumerate(matrix) for c, n in enumerate(row) if t != c and n
        ]
        if errors:
            count, true, called = max(errors, key=lambda error: error[0])
            text += (
                f" Its commonest mistake, in {counted(count, 'row')}, is to say "
                f"{cited(verdicts[called])} when the truth is {cited(names[true])}."
            )
        yield tag("p", text, " Recall is the share of a class that the model found; precision is "
                  "the share of a verdict that was right.", class_="pc-aside")  # fmt: skip


def _matrix(matrix: Array, names: Sequence[str], verdicts: list[str]) -> Markup:
    recall, precision = class_scores(matrix)
    verdicts = verdicts[:_MOST_CLASSES]
    body = []
    for true, counts in enumerate(matrix[:_MOST_CLASSES, :_MOST_CLASSES]):
        cells = [
            tag("span", f"{count:,}", class_=_look(count, true == called))
            for called, count in enumerate(counts)
        ]
        body.append(Row([tag("b", names[true]), *cells, _share(recall[true])]))
    shares = [*map(_share, precision), ""][: len(verdicts)]  # "undecided" has none
    body.append(Row(["Precision", *shares, ""], "pc-begins"))
    columns = [Column("True class", words=True), *(Column(f"Called {name}") for name in verdicts)]
    return table("Confusion matrix", [*columns, Column("Recall", divided=True)], body)


def _look(count: int, right: bool) -> str:
    if not count:
        return "pc-count"
    return "pc-count pc-green" if right else "pc-count pc-red"


def _share(share: Fraction | None) -> str:
    return "–" if share is None else str(percent(share))
