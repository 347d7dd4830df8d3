from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from perceptron.engine.trace import Step, Training
from perceptron.experiment.analysis.decision_regions import decision_regions
from perceptron.experiment.analysis.weight_plane import learners_inputs
from perceptron.experiment.results import Trained
from perceptron.faults import SpecError
from perceptron.language import sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, refuse_if_private
from perceptron.lesson.blocks.output import Figure, Outputs, Panel, figure
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain.cards import aside, step_card
from perceptron.lesson.explain.names import weight_labels
from perceptron.lesson.explain.notation import DELTA, PHI, W, X
from perceptron.lesson.explain.numbers import show, vector
from perceptron.lesson.explain.quantities import naming_step
from perceptron.lesson.explain.weight_lines import signed_rate
from perceptron.lesson.figures.marks import Chart, Mark, arrow, rings
from perceptron.lesson.figures.plot import Plot
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, tints
from perceptron.lesson.figures.views.scatter import Scatter, points_note
from perceptron.read.spec.scalars import Whole

_MOST_FRAMES, _MOST_PRINTED = 60, 6
_THICK = {"head": 12, "width": 3, "layer": 6}


class Update(FigureBlock):
    """Each update as arrows laid tip to tail, with the line before it and after."""

    needs = "train"
    shorthand = "number"

    number: Whole | None = Field(
        None, ge=1, description="One update, from 1, as a still figure. Omitted: a player."
    )

    def check(self, results: Trained) -> None:
        network, training = results.network, results.training
        two_weights = network.top.weights.size == 2 and not results.spec.model.kernel
        if not (network.single and two_weights and decision_regions(results)):
            raise SpecError((), "`update` needs one neuron with two weights, and two classes.")
        refuse_if_private(results, "Each arrow in `update` is a multiple of one row")
        if results.is_dry_run:
            return
        if not (updates := training.recorded_updates):
            raise SpecError((), "Training made no update, so there is none to draw.")
        if (self.number or 0) > len(updates):
            raise SpecError(("number",), f"The updates on record go up to {len(updates)}.")
        if not all(_adds_its_row(s, training) for s in updates[: self.number or _MOST_FRAMES]):
            cause = "`update` draws w + rate · δ · x, and these updates have more to them."
            fix = "Train without `batch`, `momentum`, `decay` and penalties, or use `weight_space`."
            raise SpecError((), f"{cause} {fix}")

    def render(self, results: Trained) -> Outputs:
        training, updates = results.training, results.training.recorded_updates

        def still(index: int) -> Figure:
            view = VectorSum(results, [step := updates[index]])
            said = _description(index + 1, step, view)
            return figure(view.chart(view.marks(step)), sentences(said, points_note(results)), said)

        if self.number:
            yield still(self.number - 1)
            return
        steps = updates[:_MOST_FRAMES]
        # From weights of 0 there is no old arrow and no old line.
        start = next((n for n, step in enumerate(steps) if step.before.top.weights.any()), 0)
        view = VectorSum(results, steps)
        alt = tr("The old weights and the change, laid tip to tail, give the new weights.")
        cut = len(steps) < training.updates
        first = tr("These are the first {count} updates.", count=len(steps)) if cut else None
        moving = MovingFigure(view.chart, alt, sentences(alt, first, points_note(results)))
        slider = Control(tr("Update"), [str(n + 1) for n in range(len(steps))], start)

        def frame(place: int) -> Frame:
            with naming_step(step := steps[place]):
                return [view.marks(step)], [step_card(step, training)]

        printed: list[Panel] = []
        for index, step in enumerate(steps[:_MOST_PRINTED]):
            printed += [still(index), step_card(step, training)]
        if training.updates > _MOST_PRINTED:
            printed.append(aside(tr("These are the first {count} updates.", count=_MOST_PRINTED)))
        yield player("update", [slider], [moving], frame, playback=True, on_paper=printed)


class VectorSum:
    def __init__(self, results: Trained, steps: Sequence[Step]) -> None:
        """The axes hold the rows, the origin and the arrows of all these steps."""
        regions = decision_regions(results)
        assert regions
        scatter = Scatter.of(results.as_seen, regions)
        self.scatter = replace(scatter, X=learners_inputs(results, scatter.X))
        self.regions, self.input = regions, PHI if results.feature_space else X
        tips = [p for s in steps for p in (s.x, s.before.top.weights[0], s.after.top.weights[0])]
        places = np.vstack([(0, 0), self.scatter.X, *tips]).astype(float)
        labels = weight_labels(results)
        if results.scaling:
            labels = [tr("{input} (scaled)", input=label) for label in labels]
        self.plot = Plot.around(labels, places, 0.12, height=290, square=True)

    def marks(self, step: Step) -> list[Mark]:
        plot, networks = self.plot, (step.before, step.after)
        before = boundaries(outlines_of(step.before, self.regions, plot.window()))
        after = outlines_of(step.after, self.regions, plot.window())
        origin, row, old, new = plot.at([(0, 0), step.x, *(n.top.weights[0] for n in networks)])
        change = f"{signed_rate()} {DELTA} {self.input}"
        return [
            *tints(plot, after, self.scatter.names),
            *arrow(origin, old, colour="muted", key=tr("{weights} before", weights=W), **_THICK),
            *arrow(old, new, colour="amber", key=change, **_THICK),
            *arrow(origin, new, colour="purple", key=tr("{weights} after", weights=W), **_THICK),
            plot.lines(before, width=1.5, dash=(6, 4), colour="muted", key=tr("Line before")),
            plot.lines(boundaries(after), key=tr("Line after")),
            plot.lines([[(0, 0), step.x]], width=1.2, dash=(2, 3), colour="amber"),
            *rings([row], 26, "amber", key=tr("The input {input}", input=self.input)),
        ]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        return self.plot.chart(self.scatter.markers(self.plot.at(self.scatter.X)), marks)


def _adds_its_row(step: Step, training: Training) -> bool:
    old, new = (each.top.weights[0].astype(float) for each in (step.before, step.after))
    change = (training.rate * step.deltas[-1][0] * step.x).astype(float)
    return bool(np.allclose(old + change, new, 1e-9, 1e-12 * abs(old).max()))


def _description(number: int, step: Step, view: VectorSum) -> str:
    old, new = step.before.top, step.after.top
    said = tr(
        "Update {number} adds {rate} {delta} {input}, a multiple of the ringed example. That takes "
        "{weights} from {old} to {new}.",
        number=number,
        rate=signed_rate(),
        delta=DELTA,
        input=view.input,
        weights=W,
        old=vector(old.weights[0]),
        new=vector(new.weights[0]),
    )
    shift = None
    if step.before.threshold != step.after.threshold:
        ends = {"old": show(step.before.threshold), "new": show(step.after.threshold)}
        shift = tr("The threshold goes from {old} to {new}, which also shifts the line.", **ends)
    elif old.bias is not None and new.bias is not None and old.bias[0] != new.bias[0]:
        biases = {"old": vector(old.bias), "new": vector(new.bias)}
        shift = tr("The bias goes from {old} to {new}, which also shifts the line.", **biases)
    return sentences(said, shift)
