from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.experiment.analysis import worked_cases
from perceptron.experiment.analysis.metrics import true_class
from perceptron.experiment.analysis.worked_cases import all_binary, span, truth_table
from perceptron.experiment.results import Case, Results, WithData, has_data
from perceptron.faults import SpecError
from perceptron.language import tr
from perceptron.lesson.blocks.block import Block, OneOf
from perceptron.lesson.blocks.output import Outputs
from perceptron.lesson.explain import names
from perceptron.lesson.explain.cards import aside, class_badge
from perceptron.lesson.explain.features import feature_formulas
from perceptron.lesson.explain.forward_pass import is_tie, outputs_text, z_digits
from perceptron.lesson.explain.markup import Column, Content, Row, table, tag
from perceptron.lesson.explain.names import column_of, key, keys_under, of_model
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import PHI, Y_HAT
from perceptron.lesson.explain.numbers import show, vector
from perceptron.lesson.explain.typesetting import maths
from perceptron.read.spec.scalars import Flag, Number, Whole, at_most

_MOST_INPUTS, _FEW_INPUTS = 12, 6

Filled = tuple[Column, Sequence[Content]]


class Table(Block):
    """Every case or row (the whole truth table for yes/no inputs) with z, output and class."""

    shorthand = "rows"

    rows: OneOf[Literal["data", "truth", "cases"]] | None = Field(
        None, description="Omitted: the data, or else the truth table, or else the cases."
    )
    values: list[Number] = Field([], description="For a model with one input: values to try.")
    limit: Annotated[Whole, at_most(limits.TABLE_ROWS)] = Field(
        64, ge=1, description="The most rows to show."
    )
    predictions: Flag = Field(True, description="With `no`, only the inputs and any targets.")

    def check(self, results: Results) -> None:
        if self.values and len(results.features) > 1:
            raise SpecError(("values",), "`values` suits one input. For more, write `cases`.")
        if self.rows == "truth":
            truth_table(results, ("rows",))
        elif self.rows and not getattr(results.spec, self.rows):
            raise SpecError(("rows",), f"The spec has no `{self.rows}` to put in a table.")

    def render(self, results: Results) -> Outputs:
        kind = None if self.values else self.rows or _usual(results)
        X = self._inputs(results, kind)
        cases = self._worked(results, X)
        columns: list[Filled] = []
        if kind == "cases":
            typed = list(results.cases)[: self.limit]
            columns.append((Column(tr("Case"), words=True), list(map(names.spoken, typed))))
        columns += _inputs(results, cases)
        if self.predictions:
            columns += _features(results, cases) if results.spec.features else ()
            *working, (last, answers) = _outputs(results, cases)
            # Beside the others' answers, its own stands under the model's name.
            head = names.alternatives(results)[0][0] if results.compare else last.head
            columns += [*working, (replace(last, head=head), answers)]
        else:
            results = replace(results, compare={})
        if kind == "data" and has_data(results):
            columns += _targets(results, len(cases))[: 1 + self.predictions]
        for name, other in names.alternatives(results)[1:]:
            theirs = self._worked(other, self._inputs(other, kind) if kind == "cases" else X)
            answers = [_answer(other, case) for case in theirs]
            columns.append((Column(name, words=bool(other.classes), divided=True), answers))
        if kind == "truth" and results.cases:
            alike = ([n for n, it in results.cases.items() if all(it.x == c.x)] for c in cases)
            typed = [", ".join(map(names.spoken, each)) for each in alike]
            columns.append((Column(tr("Case"), words=True), typed))
        heads, cells = zip(*columns, strict=True)
        rows = [
            Row(own, moment=of_model(self.of, case.x))
            for case, *own in zip(cases, *cells, strict=True)
        ]
        name = tr("The model's predictions") if self.predictions else tr("The data")
        yield table(name, heads, rows)
        if notes := aside(*_notes(results, len(cases), len(X))):
            yield notes

    def _worked(self, results: Results, X: Array) -> list[Case]:
        rows = [worked_cases.in_arithmetic(results.network, x) for x in X[: self.limit]]
        return worked_cases.worked_rows(results, np.array(rows))

    def _inputs(self, results: Results, kind: str | None) -> Array:
        """As they were typed, so that each alternative can take them into its own arithmetic."""
        if kind == "data" and results.data:
            return results.data.X
        if kind == "truth":
            return truth_table(results)
        if kind == "cases":
            return np.array([case.x for case in results.cases.values()])
        if self.values:
            return np.array(self.values)[:, np.newaxis]
        spans = (span(results, index) for index in range(len(results.features)))
        low, high = np.array([[Fraction(f"{end:.6g}") for end in ends] for ends in spans]).T
        return np.array([low + (high - low) * step / 4 for step in range(5)])


def _notes(results: Results, shown: int, rows: int) -> Iterator[str]:
    if results.compare and results.network.single:
        for name, run in names.alternatives(results):
            if run.network.single and run.network.inputs <= _FEW_INPUTS:
                weights = names.unbroken(names.parameters(run.network))
                yield tr("{model}: {parameters}.", model=name, parameters=weights)
    if rows > shown:
        yield tr("The table stops at row {shown} of {count}.", shown=shown, count=rows)
    if (inputs := len(results.features)) > _MOST_INPUTS:
        yield tr("Only {shown} of the {count} inputs are shown.", shown=_MOST_INPUTS, count=inputs)


def _usual(results: Results) -> str | None:
    if results.data:
        return "data"
    most = _FEW_INPUTS if results.cases else _MOST_INPUTS
    if all_binary(results) and len(results.features) <= most:
        return "truth"
    return "cases" if results.cases else None


def _inputs(results: Results, cases: list[Case]) -> Iterator[Filled]:
    labels, symbols = names.input_labels(results)[:_MOST_INPUTS], input_symbols(results.network)
    brief = sum(map(len, labels)) <= 24
    for i, (label, symbol) in enumerate(zip(labels, symbols, strict=False)):
        head = label if brief and label != str(symbol) else tag("span", maths(symbol), title=label)
        yield Column(head, quantity=key(symbol)), [str(show(case.x[i])) for case in cases]


def _features(results: Results, cases: list[Case]) -> Iterator[Filled]:
    """Those that are more than an input: a column each for a few, or else all in one."""
    formulas, inputs = feature_formulas(results.network), input_symbols(results.network)
    if len(formulas) > _FEW_INPUTS:
        yield Column(maths(PHI), divided=True), [vector(case.passes[0].x, 6) for case in cases]
        return
    made = [i for i, formula in enumerate(formulas) if formula not in inputs]
    for i in made:
        column = Column(maths(formulas[i]), divided=i == made[0], quantity=key(PHI.sub(i + 1)))
        yield column, [str(show(case.passes[0].x[i])) for case in cases]


def _outputs(results: Results, cases: list[Case]) -> Iterator[Filled]:
    network, first, classes = results.network, neurons(results.network, -1)[0], results.classes
    if network.hidden:
        column = column_of(neurons(network, -2)[0].output.whole, network, divided=True)
        yield column, [outputs_text(network, -2, case.passes[-2], 4) for case in cases]
    tops = [case.passes[-1] for case in cases]
    if has_sums := network.top.activation != "identity" or network.has_threshold:
        sums = [vector(top.z, 6, z_digits(first, top)) for top in tops]
        yield column_of(first.sum.whole, network, divided=True), sums
    if not network.activation.picks_winner:
        head = maths(Y_HAT) if classes else results.spec.output or maths(Y_HAT)
        column = Column(head, False, not (has_sums or network.hidden), keys_under(Y_HAT, network))
        yield column, [outputs_text(network, -1, top, 6) for top in tops]
    if classes and (network.outputs > 1 or not classes[1].isdigit() or results.compare):
        yield Column(tr("Predicted class"), words=True), [_answer(results, case) for case in cases]


def _targets(results: WithData, count: int) -> list[Filled]:
    data = results.data
    if results.classes:
        wanted = [results.classes[true_class(results, row)] for row in range(count)]
    else:
        assert data.values is not None
        wanted = [vector(values, 6) for values in data.values[:count]]
    scored = [it for it in (results.rows, results.test) if it and it.score.right is not None]
    right = {row for rows in scored for row in rows.index[rows.score.right][:count]}
    target = Column(tr("Target"), words=bool(results.classes), divided=True), wanted
    wrong = tag("b", tr("✗ wrong"), class_="pc-red")
    marks = ["✓" if row in right else wrong for row in range(count)]
    return [target, (Column(tr("Right?"), words=True), marks)] if scored else [target]


def _answer(results: Results, case: Case) -> Content:
    top, network = case.passes[-1], results.network
    if case.verdict is None:
        return outputs_text(network, -1, top, 6)
    name = class_badge(names.class_name(results.classes, case.verdict), case.verdict)
    return tr("{name} (tie)", name=name) if is_tie(network, top) else name
