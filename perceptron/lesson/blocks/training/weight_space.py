"""Figures whose axes are two of the model's own numbers."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.experiment.analysis.loss_landscape import objectives
from perceptron.experiment.analysis.weight_plane import WeightPlane
from perceptron.experiment.results import Results, Trained, WithData
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, Lines, refuse_if_private
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain.names import alternatives
from perceptron.lesson.explain.notation import B
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.figures.views.weight_plane import HalfPlanes, loss_contours


class WeightSpace(FigureBlock):
    """Each row as a half-plane of weights, the solutions as a wedge, and training as a path."""

    needs = "data"
    shorthand = "over"

    over: Lines = Field(
        [],
        description="The two axes, such as `[weights.1, bias]`. Omitted: the first two weights, "
        "or the one weight and the bias.",
    )

    def check(self, results: Results) -> None:
        if not results.network.single or len(results.classes) != 2:
            raise SpecError((), "`weight_space` needs one neuron and two classes.")
        refuse_if_private(results, "Each line in `weight_space` is one row")
        WeightPlane.over(results, self.over)

    def render(self, results: WithData) -> Outputs:
        plane = WeightPlane.over(results, self.over)
        view = HalfPlanes(plane)
        said = [
            tr(
                "Each point is a choice of weights. A training example is wrong on the shaded side "
                "of its line, and right on the other."
            ),
            tr("In the green region every training example is right.")
            if len(view.wedge)
            else tr("No region of this picture gets every training example right."),
        ]
        if len(view.rows) < results.rows.count:
            counts = {"shown": len(view.rows), "count": results.rows.count}
            said.append(tr("Only {shown} of the {count} examples are drawn.", **counts))
        caption = sentences(*said, caveats(plane, [results]))
        yield figure(view.chart(), caption, sentences(tr("Plot of weight space."), *said))


def caveats(plane: WeightPlane, runs: Sequence[Results]) -> str:
    """What a reader must know about a figure whose axes are two of the model's numbers."""
    said = []
    if plane.results.scaling:
        said.append(tr("These are the weights of the scaled inputs."))
    top = plane.network.top
    are_weights = all(each.kind == "weights" for each in plane.axes)
    if top.bias is not None and plane.network.single and top.weights.size == 2 and are_weights:
        said.append(tr("This is the slice at {bias}.", bias=equals(B, top.bias[0])))
    elif plane.is_slice:
        said.append(tr("This is a slice: the model's other numbers are held where it has them."))
    if any(map(plane.leaves_the_plane, runs)):
        said.append(
            tr("Training also moved other numbers, so its path is projected onto this plane.")
        )
    if any(run.training and len(plane.course(run)) <= run.training.updates for run in runs):
        said.append(tr("After its first updates, a long path joins only the ends of epochs."))
    return sentences(*said)


class LossSurface(FigureBlock):
    """Contours of the loss over two of the model's numbers, with the path of descent."""

    needs = "train"
    shorthand = "over"

    over: Lines = Field(
        [],
        description="The two axes, such as `[weights.1, bias]`. Omitted: the first two weights "
        "of the output, or the one weight and the bias.",
    )

    def check(self, results: Trained) -> None:
        if not results.training.learning_rule.descends:
            cause = f"The `{results.training.rule}` rule descends no loss."
            raise SpecError((), f"{cause} Add a `loss` under `train`, or use `weight_space`.")
        refuse_if_private(results, "Single rows can be worked back from a `loss_surface`")
        limits.SURFACE_SUMS.check(
            results.rows.count * results.network.outputs, (), "Use fewer rows."
        )
        WeightPlane.over(results, self.over)

    def render(self, results: Trained) -> Outputs:
        options, plane = results.spec.train, WeightPlane.over(results, self.over)
        assert options
        trained = {name: run for name, run in alternatives(results) if run.training}
        runs = {name: run for name, run in trained.items() if plane.holds(run)}
        paths = {name: plane.path(run) for name, run in runs.items()}
        heights = {name: objectives(plane, path) for name, path in paths.items()}
        # A run that blows up leaves the picture, and does not shrink the rest to a dot.
        kept = [paths[name][own <= 10 * own[0]] for name, own in heights.items()]
        shown = paths if len(paths) > 1 else {tr("Training"): plane.path(results)}
        chart = loss_contours(plane, shown, np.vstack(kept))

        if options.l1 or options.l2:
            what = tr("Contours of the mean loss plus the penalty.")
        else:
            what = tr("Contours of the mean loss on the training examples.")
        (lowest,) = objectives(plane, plane.model[np.newaxis])
        said = [what, tr("The stronger the colour, the higher it is.")]
        if np.isfinite(lowest):
            said.append(tr("At the model it is {value}.", value=show(float(lowest))))
        if len(runs) > 1:
            said.append(tr("Every path is drawn over the contours of the first."))
        if others := [cited(name) for name in trained if name not in runs]:
            names = listed(others)
            said.append(tr("A model of another shape has no path here: {names}.", names=names))
        caption = sentences(*said, caveats(plane, list(runs.values())))
        yield figure(chart, caption, sentences(*said))
