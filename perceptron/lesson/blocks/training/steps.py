"""The learning rule: stated, and then carried out."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Annotated, Literal

from markupsafe import Markup
from pydantic import Field

from perceptron import limits
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.engine.trace import Step, Training
from perceptron.experiment.results import Trained
from perceptron.faults import SpecError, counted
from perceptron.language import grouped, sentences, tr
from perceptron.lesson.blocks.block import Block, OneOf
from perceptron.lesson.blocks.output import Outputs, Player
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain.algebra import derivative
from perceptron.lesson.explain.cards import (
    aside,
    card,
    stages,
    step_card,
    step_parts,
    step_title,
    typeset,
)
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.features import counts
from perceptron.lesson.explain.forward_pass import is_exact_output, outputs_text, z_digits
from perceptron.lesson.explain.markup import Column, Row, classes, table
from perceptron.lesson.explain.names import (
    column_of,
    naming_step,
    of_step,
    row_heading,
    row_number,
    unbroken,
)
from perceptron.lesson.explain.neurons import input_symbols, neurons, printed_deltas
from perceptron.lesson.explain.notation import COUNT, LOSS, THETA, Y_HAT, Symbol, W, Y
from perceptron.lesson.explain.numbers import joined, show, vector
from perceptron.lesson.explain.score_claims import FEW_ROWS
from perceptron.lesson.explain.training_claims import rule_title, scaling
from perceptron.lesson.explain.typesetting import maths, spelt
from perceptron.lesson.explain.updates import optimizer_symbols, rate_symbol
from perceptron.lesson.figures.views.diagrams import Flow
from perceptron.lesson.questions.rule import the_penalty, the_rule, the_stop
from perceptron.lesson.questions.statements import paragraph
from perceptron.read.spec.scalars import Flag, OneOrMore, Whole, at_most

_MOST_COLUMNS, _MOST_COUNTS = 4, 8
_WHOLE_RUN, _FIRST_ROWS = 64, 32


class Rule(Block):
    """The learning rule as a book states it, with its loss and when it stops."""

    needs = "train"

    def render(self, results: Trained) -> Outputs:
        training = results.training
        g = spelt(derivative(LOSS, W))
        downhill = tr("Training lowers the loss by going downhill, against its gradient {g}.", g=g)
        yield card(
            rule_title(training),
            paragraph(downhill) if training.learning_rule.descends else None,
            paragraph(the_rule(training, results.rows.count)),
            paragraph(the_penalty(training.hyper, training.network)),
            paragraph(_epoch(training), the_stop(training.hyper)),
            aside(scaling(results)),
        )


def _epoch(training: Training) -> str:
    if training.hyper.picks_mistakes:
        length = tr("An epoch has as many steps as there are examples.")
        return sentences(tr("Each step picks a misclassified example at random."), length)
    if training.hyper.shuffle:
        return tr("An epoch is one pass through the examples, in a new random order.")
    if (order := training.hyper.order) is not None:
        first = joined([str(row + 1) for row in order[:FEW_ROWS]], len(order))
        return tr("An epoch is one pass through the examples, in the order {order}.", order=first)
    return tr("An epoch is one pass through the examples, in order.")


class Steps(Block):
    """The training table, as books print it, and the first updates worked out."""

    needs = "train"

    rows: Annotated[Whole, Field(ge=0), at_most(limits.STEP_ROWS)] | None = Field(
        None,
        description=f"The most rows in the table. 0 leaves it out. Omitted: all of up to "
        f"{_WHOLE_RUN}, or else the first {_FIRST_ROWS} and a short last epoch that converges.",
    )
    show: OneOf[Literal["all", "updates"]] = Field(
        "all", description="Every row presented, or only those that changed the weights."
    )
    worked: Annotated[Whole, at_most(limits.WORKED_STEPS)] = Field(
        1, ge=0, description="How many of the first updates to work out."
    )
    step: Annotated[
        list[Annotated[Whole, Field(ge=1)]], OneOrMore, at_most(limits.WORKED_STEPS)
    ] = Field([], description="Work out these steps instead, counted from 1.")
    rule: Flag = Field(True, description="States the rule first.")

    @property
    def most_rows(self) -> int:
        return _WHOLE_RUN if self.rows is None else self.rows

    def check(self, results: Trained) -> None:
        kept = len(results.training.steps)
        if self.step and max(self.step) > kept and not results.is_dry_run:
            raise SpecError(("step",), f"Only the first {counted(kept, 'step')} can be worked out.")

    def render(self, results: Trained) -> Outputs:
        training = results.training
        updates = training.recorded_updates
        if self.rule:
            yield from Rule.model_validate({}).render(results)
        for step in [training.steps[n - 1] for n in self.step] or updates[: self.worked]:
            with naming_step(step, partial(of_step, self.of, step.number)):
                is_played = step.before.hidden
                worked = _played(results, step, self.of) if is_played else step_card(step, training)
            yield worked
        if steps := self._listed(training):
            yield _table(results, steps, self.of)
            yield aside(*self._notes(training, steps))

    def _listed(self, training: Training) -> Sequence[Step]:
        steps = training.recorded_updates if self.show == "updates" else training.steps
        if self.rows is not None or len(steps) <= _WHOLE_RUN:
            return steps[: self.rows]
        last = [step for step in steps if step.epoch == training.epochs]
        is_whole = training.outcome == "converged" and len(steps) == training.presented
        return [*steps[:_FIRST_ROWS], *last * (is_whole and len(last) <= _FIRST_ROWS)]

    def _notes(self, training: Training, steps: Sequence[Step]) -> Iterator[str]:
        presented, shown = training.presented, len(steps)
        if training.hyper.dual:
            yield tr("The counts in each row are those after the step.")
        else:
            yield tr("The weights in each row are those after the step.")
        if training.learning_rule.learns_from_mistakes and self.show == "all":
            yield tr("Shaded rows are mistakes.")
        if self.show == "updates" and shown < training.updates:
            count = training.updates
            yield tr("The table stops at update {shown} of {count}.", shown=shown, count=count)
        elif self.show == "all" and shown < steps[-1].number:
            yield tr("After step {shown}, the table skips to the last epoch.", shown=_FIRST_ROWS)
        elif self.show == "all" and shown < presented and training.outcome != "diverged":
            yield tr("The table stops at step {shown} of {count}.", shown=shown, count=presented)


def _played(results: Trained, step: Step, name: str | None) -> Player:
    """A network's step on its diagram, a stage at a time. On paper it has all its lines."""
    parts, title = step_parts(step, results.training), step_title(step)
    staged = stages(step.before, parts)
    view = Flow(results, step, staged, partial(of_step, name, step.number))

    def frame(place: int) -> Frame:
        heading = staged[place].title(step.before) if place else title
        return [view.marks(place)], [card(heading, typeset(staged[place].parts))]

    slider = Control(tr("Stage"), [tr("start"), *map(str, range(1, len(staged)))])
    moving = MovingFigure(view.diagram.chart, tr("The network at this stage of the step."))
    whole = card(title, typeset(parts))
    return player("step", [slider], [moving], frame, playback=True, on_paper=[whole])


def _table(results: Trained, steps: Sequence[Step], name: str | None) -> Markup:
    training = results.training
    start, heads = training.steps[0].before, [head for head, _ in _cells(results, steps[0])]
    weights, symbols = _weights(start), [head for head in heads if isinstance(head, Symbol)]
    ruled = [symbols[0], neurons(start, -1)[0].sum.whole, *list(weights)[:1]]

    def column(head: Symbol | str) -> Column:
        if isinstance(head, str):
            return Column(head)
        # Where the largest sum wins, the target is a class's number, and no neuron's own.
        if head == Y and start.activation.picks_winner:
            return Column(maths(Y), divided=Y in ruled)
        return column_of(head, start, divided=head in ruled)

    opening = ["", tr("Start"), *[""] * (len(heads) - 1), *weights.values()]
    rows = [Row(opening, moment=of_step(name, 0))] if weights else []
    for previous, step in zip([None, *steps], steps, strict=False):
        begins = previous is None or previous.epoch != step.epoch
        cells = [cell for _, cell in [*_cells(results, step), *_weights(step.after).items()]]
        shaded = step.updated and training.learning_rule.learns_from_mistakes
        look = classes(begins and "pc-begins", shaded and "pc-shaded")
        rows.append(Row([str(step.epoch) * begins, *cells], look, of_step(name, step.number)))
    columns = [Column(tr("Epoch")), *map(column, heads), *map(column, weights)]
    return table(tr("Training, step by step"), columns, rows)


def _cells(results: Trained, step: Step) -> Iterator[tuple[Symbol | str, str]]:
    """Each with its heading: a symbol, if its numbers are those of the worked lines."""
    hyper, network, top = results.training.hyper, step.before, step.passes[-1]
    yield tr("Step"), grouped(step.number)
    if hyper.dual:
        yield maths(Symbol("i")), grouped(step.row + 1)
    elif hyper.picks_mistakes or hyper.order is not None:
        yield row_heading(results), grouped(row_number(results, results.rows.index[step.row]))
    if network.inputs <= _MOST_COLUMNS:
        yield from zip(input_symbols(network), (str(show(x)) for x in step.x), strict=True)
    first = neurons(network, -1)[0]
    yield Y, target_text(network, step.target)
    yield first.sum.whole, vector(top.z, 4, z_digits(first, top))
    yield Y_HAT, outputs_text(network, -1, top, 4)
    yield first.delta.whole, vector(printed_deltas(step)[-1], 4, exact=is_exact_output(first, top))
    if hyper.decay:
        yield maths(rate_symbol(hyper).sub("t")), str(show(step.rate))
    if network.single and network.top.weights.size <= _MOST_COLUMNS:
        for name, (_, state) in step.remembered.items():
            yield maths(optimizer_symbols(hyper, network)[name]), vector(state.top.weights[0])


def _weights(network: Network) -> dict[Symbol, str]:
    """The output layer's columns: one for each weight of one neuron, or for each of several."""
    top, layer = network.top, neurons(network, -1)
    width = top.weights.shape[1]
    most = _MOST_COUNTS if kernel_of(network) else _MOST_COLUMNS
    if len(layer) > _MOST_COLUMNS or width > most:
        return {}
    if kernel_of(network):
        columns = {COUNT.sub(*n.sum.indices): vector(counts(network)[n.index]) for n in layer}
    elif len(layer) == 1 or width == 1:
        places = product(layer, range(width))
        columns = {n.weight(i): str(show(top.weights[n.index, i])) for n, i in places}
    else:
        columns = {n.weights: vector(top.weights[n.index]) for n in layer}
    if network.learns_threshold:
        columns[THETA] = str(show(network.threshold))
    if top.bias is not None:
        columns[layer[0].bias.whole] = vector(top.bias)
    return {symbol: unbroken(text) for symbol, text in columns.items()}
