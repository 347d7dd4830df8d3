"""Weights as arrows, and as points on the path that training took."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle, pairwise

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.engine.trace import Step, Training
from perceptron.experiment.analysis.decision_regions import decision_regions
from perceptron.experiment.analysis.weight_plane import WeightPlane, learners_inputs, objectives
from perceptron.experiment.results import Results, Trained, WithData
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, Lines, refuse_if_private
from perceptron.lesson.blocks.output import Figure, Outputs, Panel, figure
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain import style
from perceptron.lesson.explain.cards import aside, step_card
from perceptron.lesson.explain.names import alternatives, naming_step, setting_label, weight_labels
from perceptron.lesson.explain.notation import DELTA, PHI, B, W, X
from perceptron.lesson.explain.numbers import equals, rounded, show, vector
from perceptron.lesson.explain.updates import signed_rate
from perceptron.lesson.figures.geometry import Grid, Points, along, cut, line_across, signed_area
from perceptron.lesson.figures.marks import Chart, Label, Mark, Markers, arrow, rings
from perceptron.lesson.figures.plot import Plot
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, tints
from perceptron.lesson.figures.views.scatter import Scatter, points_note
from perceptron.read.spec.scalars import Whole

_MOST_LINES, _MOST_ARROWS, _GRID = 16, 40, 56
_PATH_COLOURS = ("purple", "amber", "green", "red", "teal", "pink")
_QUANTILES = (0.015, 0.06, 0.14, 0.26, 0.41, 0.58, 0.76, 0.92)  # of the picture below each contour
_MOST_FRAMES, _MOST_PRINTED = 60, 6
_THICK = {"head": 12, "width": 3, "layer": 6}


class _OverTwo(FigureBlock):
    shorthand = "over"

    over: Lines = Field(
        [],
        description="The two axes, such as `[weights.1, bias]`. Omitted: the output's first two "
        "weights, or the one weight and the bias.",
    )


class WeightSpace(_OverTwo):
    """Each row as a half-plane of weights, the solutions as a wedge, and training as a path."""

    needs = "data"

    def check(self, results: Results) -> None:
        if not results.network.single or len(results.classes) != 2:
            raise SpecError((), "`weight_space` needs one neuron and two classes.")
        refuse_if_private(results, "Each line in `weight_space` is one row")
        WeightPlane.over(results, self.over)

    def render(self, results: WithData) -> Outputs:
        plane = WeightPlane.over(results, self.over)
        path, (A, c) = plane.path(results), plane.half_planes()
        plot = _plot_around(plane, np.vstack([(0, 0), plane.model, path]), 0.35)
        wedge, bounding = _intersection(window := plot.window(0), A, c)
        spread = np.linspace(0, len(c) - 1, _MOST_LINES).round().astype(int).tolist()
        rows = list(dict.fromkeys([*bounding, *spread]))[: max(_MOST_LINES, len(bounding))]
        shade, width = 0.09 if len(rows) <= 8 else 0.04, 1.5 if len(rows) <= 10 else 0.9
        assert results.rows.labels is not None
        marks: list[Mark] = []
        for row, label in zip(rows, results.rows.labels[rows], strict=True):
            wrong_side, line = cut(window, -A[row], -c[row])[0], line_across(window, A[row], c[row])
            colour, dash = style.class_colour(label), () if label else (6, 3)
            key = tr("An example of {name}", name=cited(results.classes[label]))
            marks.append(plot.areas([wrong_side], opacity=shade, colour="muted"))
            marks.append(plot.lines(line, width=width, dash=dash, colour=colour, key=key))
        sides = tr("A training example is wrong on the shaded side of its line.")
        found = tr("No region of this picture gets every training example right.")
        if len(wedge):
            found = tr("In the green region every training example is right.")
            key = tr("Every example is right")
            marks.append(plot.areas([wedge], opacity=0.3, colour="green", key=key))
        few = tr("Only {shown} of the {count} examples are drawn.", shown=len(rows), count=len(c))
        what = tr("Each point is a choice of weights.")
        said = sentences(what, sides, found, few if len(rows) < len(c) else None)
        marks += _path_marks(plot, plane, {tr("Training"): path} if len(path) else {})
        caption = sentences(said, *_caveats(plane, [results]))
        yield figure(plot.chart(marks), caption, sentences(tr("Plot of weight space."), said))


class LossSurface(_OverTwo):
    """Contours of the loss over two of the model's numbers, with the path of descent."""

    needs = "train"

    def check(self, results: Trained) -> None:
        if not results.training.learning_rule.descends:
            cause = f"The `{results.training.rule}` rule descends no loss."
            raise SpecError((), f"{cause} Add a `loss` under `train`, or use `weight_space`.")
        refuse_if_private(results, "Single rows can be worked back from a `loss_surface`")
        sums = results.rows.count * results.network.outputs
        limits.SURFACE_SUMS.check(sums, (), "Use fewer rows.")
        WeightPlane.over(results, self.over)

    def render(self, results: Trained) -> Outputs:
        hyper, plane = results.training.hyper, WeightPlane.over(results, self.over)
        trained = {name: run for name, run in alternatives(results) if run.training}
        runs = {name: run for name, run in trained.items() if plane.holds(run)}
        paths = {name: plane.path(run) for name, run in runs.items()}
        heights = {name: objectives(plane, path) for name, path in paths.items()}
        # A run that blows up leaves the picture, and does not shrink the rest to a dot.
        kept = [paths[name][own <= 10 * own[0]] for name, own in heights.items()]
        shown = paths if len(paths) > 1 else {tr("Training"): plane.path(results)}
        chart = _contours(plane, shown, np.vstack(kept))
        what = tr("Contours of the mean loss on the training examples.")
        if hyper.l1 or hyper.l2:
            what = tr("Contours of the mean loss plus the penalty.")
        (lowest,) = objectives(plane, plane.model[np.newaxis])
        said = [what, tr("The stronger the colour, the higher it is.")]
        if np.isfinite(lowest):
            said.append(tr("At the model it is {value}.", value=show(float(lowest))))
        if len(runs) > 1:
            said.append(tr("Every path is drawn over the contours of the first."))
        if names := listed(cited(name) for name in trained if name not in runs):
            said.append(tr("A model of another shape has no path here: {names}.", names=names))
        caption = sentences(*said, *_caveats(plane, list(runs.values())))
        yield figure(chart, caption, sentences(*said))


def _caveats(plane: WeightPlane, runs: Sequence[Results]) -> Iterator[str]:
    if plane.results.scaling:
        yield tr("These are the weights of the scaled inputs.")
    top, are_weights = plane.network.top, all(each.kind == "weights" for each in plane.axes)
    if top.bias is not None and plane.network.single and top.weights.size == 2 and are_weights:
        yield tr("This is the slice at {bias}.", bias=equals(B, top.bias[0]))
    elif plane.is_slice:
        yield tr("This is a slice: the model's other numbers are held where it has them.")
    if any(map(plane.leaves_the_plane, runs)):
        yield tr("Training also moved other numbers, so its path is projected onto this plane.")
    if any(run.training and len(plane.course(run)) <= run.training.updates for run in runs):
        yield tr("After its first updates, a long path joins only the ends of epochs.")


def _plot_around(plane: WeightPlane, places: Array, pad: float) -> Plot:
    """With equal units where the places allow it, so that right angles look right."""
    sizes = np.ptp(places, axis=0)
    square = bool(sizes.max() <= 8 * sizes.min() or not sizes.min())
    labels = (setting_label(plane.results, each) for each in plane.axes)
    return Plot.around(labels, places, pad, height=300, square=square)


def _path_marks(plot: Plot, plane: WeightPlane, paths: Mapping[str, Array]) -> Iterator[Mark]:
    for index, (colour, (name, path)) in enumerate(zip(cycle(_PATH_COLOURS), paths.items())):
        dash, few = style.line_dash(index), len(path) <= _MOST_ARROWS
        width = 2 if few or index else 1.5
        yield plot.lines([path], width=width, colour=colour, dash=dash, layer=4, key=name)
        for start, end in pairwise(plot.at(path) if few else ()):
            if np.hypot(*(end - start)) > 14:
                yield arrow(start, end, colour=colour, layer=4, clipped=True)[1]
    if starts := [path[0] for path in paths.values()]:
        yield Markers(plot.at(starts), hollow=True, key=tr("Start"))
    yield Markers(plot.at(plane.model), "*", 17, layer=6, key=tr("The model"))


def _intersection(window: Points, A: Array, c: Array) -> tuple[Points, list[int]]:
    """The polygon where A p + c is positive throughout, and the rows whose lines cut it out."""
    polygon, rows = window, []
    sizes = abs(A) @ abs(window).max(axis=0) + abs(c)
    while len(polygon):
        # Cutting by the most violated row first leaves most rows with nothing to cut.
        lowest = (polygon @ A.T + c).min(axis=0) / sizes
        if lowest[row := int(lowest.argmin())] > -1e-12:
            break
        polygon, _ = cut(polygon, A[row], c[row])
        rows.append(row)
    has_area = abs(signed_area((polygon - window[0]) / (window[2] - window[0]))) > 5e-13
    return polygon if has_area else polygon[:0], rows


def _contours(plane: WeightPlane, paths: Mapping[str, Array], kept: Array) -> Chart:
    """The axes hold the places that are `kept`, and some room on the far side of the model."""
    beyond = plane.model - 0.45 * (kept - plane.model)
    plot = _plot_around(plane, np.vstack([kept, beyond]), 0.15)
    grid = Grid(plot.window(), _GRID)
    heights = objectives(plane, grid.points)
    levels = _levels(heights[np.isfinite(heights)])
    marks: list[Mark] = []
    taken = [plot.at(plane.model), *(along(plot.at(path), 8) for path in paths.values())]
    for level, outlines in zip(levels, grid.above(heights, map(float, levels)), strict=True):
        marks.append(plot.areas(outlines, opacity=0.05, colour="blue"))
        marks.append(plot.lines(outlines, width=1, colour="blue", opacity=0.55, layer=2))
        if place := _clearest(plot, outlines, np.vstack(taken)):
            marks.append(Label(*place, rounded(level, 15).text, size=style.SMALL))
            taken.append(np.array([place]))
    return plot.chart([*marks, *_path_marks(plot, plane, paths)])


def _levels(heights: Array) -> list[float]:
    """With as few digits as tell them apart."""
    if not len(heights):
        return []
    exact = np.unique(np.quantile(heights, _QUANTILES))
    exact = exact[exact > heights.min()]
    gaps = np.diff(exact, prepend=heights.min())
    places = np.ceil(-np.log10(gaps / 2)).astype(int).tolist()
    return sorted({round(*each) for each in zip(exact.tolist(), places, strict=True)})


def _clearest(plot: Plot, outlines: list[Points], taken: Points) -> tuple[float, float] | None:
    """The place on a contour that is furthest from other marks, if a label fits there."""
    pixels = np.vstack([np.empty((0, 2)), *(along(plot.at(each), 4) for each in outlines)])
    low, high = (plot.left + 24, plot.top + 10), (plot.right - 24, plot.bottom - 10)
    pixels = pixels[((pixels > low) & (pixels < high)).all(axis=1)]
    # A label is about three times as wide as it is tall.
    room = (abs(pixels[:, np.newaxis] - taken) / (3, 1)).max(axis=2).min(axis=1)
    return tuple(pixels[room.argmax()]) if room.max(initial=0) >= 13 else None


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
            said = sentences(*_description(index + 1, step, view.change))
            return figure(view.chart(view.marks(step)), sentences(said, points_note(results)), said)

        if self.number:
            yield still(self.number - 1)
            return
        steps = updates[:_MOST_FRAMES]
        # From weights of 0 there is no old arrow and no old line.
        start = next((n for n, step in enumerate(steps) if step.before.top.weights.any()), 0)
        view = VectorSum(results, steps)
        alt = tr("The old weights and the change, laid tip to tail, give the new weights.")
        is_cut = len(steps) < training.updates
        first = tr("These are the first {count} updates.", count=len(steps)) if is_cut else None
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
        scatter = Scatter.of(results.as_seen)
        self.scatter = replace(scatter, X=learners_inputs(results, scatter.X))
        self.regions, self.input = scatter.regions, PHI if results.feature_space else X
        self.change = f"{signed_rate()} {DELTA} {self.input}"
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
        return [
            *tints(plot, after, self.scatter.names),
            *arrow(origin, old, colour="muted", key=tr("{weights} before", weights=W), **_THICK),
            *arrow(old, new, colour="amber", key=self.change, **_THICK),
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


def _description(number: int, step: Step, change: str) -> Iterator[str]:
    old, new, values = step.before, step.after, {"number": number, "change": change}
    yield tr("Update {number} adds {change}, a multiple of the ringed example.", **values)
    ends = {"old": vector(old.top.weights[0]), "new": vector(new.top.weights[0])}
    yield tr("That takes {weights} from {old} to {new}.", weights=W, **ends)
    if old.threshold != new.threshold:
        ends = {"old": str(show(old.threshold)), "new": str(show(new.threshold))}
        yield tr("The threshold goes from {old} to {new}, which also shifts the line.", **ends)
    elif old.top.bias is not None and new.top.bias is not None and old.top.bias != new.top.bias:
        ends = {"old": vector(old.top.bias), "new": vector(new.top.bias)}
        yield tr("The bias goes from {old} to {new}, which also shifts the line.", **ends)
