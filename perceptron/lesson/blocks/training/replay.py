from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from markupsafe import Markup
from pydantic import Field

from perceptron.engine.model import Network
from perceptron.engine.score import Score
from perceptron.engine.trace import Training
from perceptron.experiment.analysis.worked_cases import example
from perceptron.experiment.results import Results, Trained
from perceptron.experiment.rounding_noise import score_on_paper
from perceptron.language import grouped, sentences, tr, tr_plural
from perceptron.lesson.blocks.block import FigureBlock, OneOf
from perceptron.lesson.blocks.model.boundary import live_boundary
from perceptron.lesson.blocks.output import Outputs, Panel, figure
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain import names
from perceptron.lesson.explain.cards import aside, card, step_card
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.forward_pass import outputs_text
from perceptron.lesson.explain.markup import Column, Content, Row, table, tag
from perceptron.lesson.explain.names import column_of, keys_under, naming_step, of_frame
from perceptron.lesson.explain.notation import Y_HAT, X, Y
from perceptron.lesson.explain.numbers import show, vector
from perceptron.lesson.explain.score_claims import part_of, performance, score_cell, score_heading
from perceptron.lesson.explain.training_claims import ends_elsewhere, kept, scaling
from perceptron.lesson.explain.typesetting import maths
from perceptron.lesson.figures.marks import View, at_moment
from perceptron.lesson.figures.views.diagrams import LayersDiagram, NeuronDiagram
from perceptron.lesson.figures.views.series import Response

_TABLE_ROWS, _MOST_PRINTED, _FEW_STEPS = 8, 21, 100


@dataclass(frozen=True, eq=False)
class Moment:
    reading: str
    network: Network  # in the data's own units
    explanation: Markup
    row: int | None = None
    before: Network | None = None  # if this is a step
    updated: bool = True


class Replay(FigureBlock):
    """Step through training: the table row, the arithmetic and the boundary together."""

    needs = "train"
    shorthand = "by"

    by: OneOf[Literal["step", "update", "epoch"]] | None = Field(
        None,
        description="What one frame is. Omitted: a step in a short run, an update in a longer one, "
        "and an epoch in the longest and in networks.",
    )

    def render(self, results: Trained) -> Outputs:
        unit, network = self.by or usual_frame(results), results.network
        moments, plot = list(_moments(results, unit)), learning_view(results, results.start)
        view = plot or (NeuronDiagram if network.single else LayersDiagram)(results, network)
        tabled = unit != "epoch" and network.inputs <= 4

        def frame(place: int) -> Frame:
            moment = moments[place]
            x = results.rows.take(moment.row or 0) if plot and unit != "epoch" else None
            listing = [_table(results, moment)] if tabled else []
            # A diagram has the new weights, in the data's own units.
            marks = at_moment(view.marks(moment.network, x), *[of_frame()] * (not results.scaling))
            return [marks], [*listing, moment.explanation]

        label = {"step": tr("Step"), "update": tr("Update"), "epoch": tr("Epoch")}[unit]
        slider = Control(label, [moment.reading for moment in moments])
        moving = MovingFigure(view.chart, tr("The model at this moment of training."))
        ending = tr("The model at the end of this replay.")
        last = figure(view.chart(view.marks(moments[-1].network, None)), ending)
        printed: list[Panel] = [last, _summary_table(results, moments, label)]
        yield player("replay", [slider], [moving], frame, playback=True, on_paper=printed)


def usual_frame(results: Trained) -> str:
    training, rows = results.training, results.rows.count
    is_wide = training.network.top.weights.size > 12 and not training.hyper.dual
    if (training.network.hidden or is_wide) and training.presented > _TABLE_ROWS:
        return "epoch"
    if training.presented <= _FEW_STEPS:
        return "step"
    by_mistakes = training.learning_rule.learns_from_mistakes
    whole = by_mistakes and training.updates == len(training.recorded_updates) <= _FEW_STEPS
    if whole or training.epochs < 5:
        return "update"
    # A small table that never settles is still best understood row by row.
    return "step" if rows <= _TABLE_ROWS and by_mistakes else "epoch"


def _moments(results: Trained, unit: str) -> Iterator[Moment]:
    training, standing = results.training, partial(weights_and_score, results)
    opening = card(tr("Before training"), standing(results.start), aside(scaling(results)))
    yield Moment(tr("start"), results.start, opening, 0)
    if unit == "epoch":
        for snapshot in training.snapshots[1:]:
            epoch, network = snapshot.epoch, snapshot.network
            went = tag("p", _epoch(training, epoch - 1)) if epoch <= len(training.loss) else None
            said = card(tr("After epoch {epoch}", epoch=epoch), went, standing(network))
            yield Moment(grouped(epoch), network, said)
    else:
        steps = training.recorded_updates if unit == "update" else training.steps
        steps = steps[: min(_FEW_STEPS, results.most_steps)]
        for count, step in enumerate(steps, start=1):
            before, after = results.whole(step.before), results.whole(step.after)
            with naming_step(step):
                said = step_card(step, training, standing(after))
            yield Moment(str(count), after, said, step.row, before, step.updated)
        if sum(step.updated for step in steps) < training.updates:
            last = training.snapshots[-1].network
            title = tr("After epoch {epoch}", epoch=training.epochs)
            yield Moment(tr("end"), last, card(title, standing(last)))
    if ends_elsewhere(results):
        said = card(tr("After training"), tag("p", kept(results)), standing(results.network))
        yield Moment(tr("kept"), results.network, said)


def weights_and_score(results: Trained, network: Network) -> Content:
    said, score = "", _score(results, network)
    if network.single:
        said = tr("Now {parameters}.", parameters=names.parameters(network))
    said = sentences(said, performance(score, part_of(results, results.rows)) if score else None)
    return tag("p", said) if said else None


def _epoch(training: Training, index: int) -> str:
    if training.learning_rule.descends:
        return tr("The mean loss during this epoch was {loss}.", loss=show(training.loss[index]))
    count = int(training.mistakes[index])
    return tr_plural("This epoch had {count} mistake.", "This epoch had {count} mistakes.", count)


def _summary_table(results: Trained, moments: list[Moment], unit: str) -> Markup:
    """For paper, where nothing can be played: each change of the weights, or a few of many."""
    chosen = [moment for moment in moments if moment.updated or moment is moments[-1]]
    note = tr("The steps between these changed nothing.") if chosen != moments else None
    if len(chosen) > _MOST_PRINTED:
        places = np.linspace(0, len(chosen) - 1, _TABLE_ROWS).round().astype(int)
        chosen, note = [chosen[place] for place in places], tr("This is a sample of a longer run.")
    columns = {unit: [moment.reading for moment in chosen]}
    if results.network.single:
        heading = names.parameters_heading(results.network)
        columns[heading] = [names.unbroken(names.parameters(moment.network)) for moment in chosen]
    scores = [score for moment in chosen if (score := _score(results, moment.network))]
    if scores:
        columns[score_heading(scores[0])] = list(map(score_cell, scores))
    rows = map(Row, zip(*columns.values(), strict=True))
    return table(tr("How training went"), list(map(Column, columns)), rows) + aside(note)


def learning_view(results: Results, start: Network) -> View | None:
    if results.network.inputs == 1 and not results.classes:
        held = example(results).x
        return Response(results, 0, [(start, held)], held)
    return live_boundary(results)


def _table(results: Trained, moment: Moment) -> Markup:
    """The rows round the current one, as the weights judged them before this step and after."""
    rows = results.rows
    first = (moment.row or 0) // _TABLE_ROWS * _TABLE_ROWS
    shown = range(first, min(first + _TABLE_ROWS, rows.count))

    def outputs(network: Network) -> list[str]:
        top = network.forward(rows.take(slice(first, shown.stop)))[-1]
        return [outputs_text(network, -1, top.row(row), 4) for row in range(len(shown))]

    body, old = [], outputs(moment.before) if moment.before else [""] * len(shown)
    for row, before, now in zip(shown, old, outputs(moment.network), strict=True):
        number = grouped(names.row_number(results, rows.index[row]))
        x = vector(rows.take(row)).replace(" ", "\N{NO-BREAK SPACE}", 1)
        y = target_text(moment.network, rows.targets[row])
        current = ("pc-lit", of_frame()) if row == moment.row else ()
        body.append(Row([number, x, y, before, now], *current))
    # A step's lines may have scaled inputs, and a rule may read its targets in its own way.
    rule, network, y_hat = results.training.learning_rule, moment.network, maths(Y_HAT)
    is_same_target = not (rule.signed_targets or network.activation.picks_winner)
    columns = [
        Column(names.row_heading(results)),
        Column(maths(X)) if results.scaling else column_of(X, network),
        column_of(Y, network) if is_same_target else Column(maths(Y)),
        Column(tr("{output} before", output=y_hat), quantity=keys_under(Y_HAT, network)),
        Column(tr("{output} now", output=y_hat)),
    ]
    return table(tr("The training examples"), columns, body)


def _score(results: Trained, network: Network) -> Score | None:
    score = results.statistics.score(network)
    return score and score_on_paper(results, score)
