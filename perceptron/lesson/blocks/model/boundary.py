"""The boundary between the classes, and what can be drawn beside it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from perceptron.engine.geometry import WidestMargin
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Layer, Network
from perceptron.experiment.analysis.confidence import gives_probabilities, within_margin
from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import midpoint
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain.forward_pass import with_weights
from perceptron.lesson.explain.kernel import count_note, counted_rows, counts
from perceptron.lesson.explain.names import (
    alternatives,
    in_feature_space,
    input_labels,
    region_names,
    spoken,
)
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import COUNT, Y_HAT, W, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import as_text
from perceptron.lesson.figures.marks import Mark, Markers, Points, rings
from perceptron.lesson.figures.views.plane import Plane, Plane3D
from perceptron.lesson.figures.views.projection import projection
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, unit_lines
from perceptron.lesson.figures.views.scatter import MOST_LABELS, Scatter, points_note
from perceptron.read.spec.scalars import Flag

_MOST_FEATURES = 6  # in an equation that a caption can hold
_CROWD = 100  # points


class Boundary(FigureBlock):
    """Regions and points for one, two or three inputs; beyond that, an honest projection."""

    without_rows: ClassVar = {"margin": False}

    margin: Flag = Field(
        False,
        description="With two inputs, adds the widest-margin line. Under the hinge loss it also "
        "adds the model's own margin, and rings the rows on it or inside.",
    )
    arrow: Flag = Field(False, description="Draws the weights as an arrow from the line.")
    shade: Flag = Field(
        False, description="Shades by the output of a `sigmoid`, `tanh` or `softmax`, with a key."
    )

    def check(self, results: Results) -> None:
        if (own := decision_regions(results)) is None:
            cause = "This model predicts numbers, so it has no boundary."
            raise SpecError((), f"{cause} Use `curve` or `residuals`.")
        if _view(results) is None and not (results.data or len(Scatter.of(results, own).X)):
            raise SpecError((), "So many inputs can be shown only through points. Add `cases`.")
        needs_widest = self.margin and not _has_own_margin(results)
        if needs_widest and (len(results.as_seen.features) != 2 or results.geometry is None):
            raise SpecError(("margin",), "`margin` needs `data` with two inputs and two classes.")
        has_features = results.data and not results.spec.model.kernel
        if self.arrow:
            check_arrow(results.as_seen if has_features else results)
        if self.shade:
            check_shade(results)

    def render(self, results: Results) -> Outputs:
        yield self._figure(results)
        seen = results.feature_space
        is_flat = not (results.network.hidden or results.spec.model.kernel)
        if is_flat and seen and seen.data and _view(seen):
            where = tr("The same model in feature space, where its boundary is flat.")
            yield self._figure(in_feature_space(results), where)

    def _figure(self, results: Results, where: str = "") -> Figure:
        """`where` takes the place of a description that another figure has given."""
        own, network = decision_regions(results), results.network
        assert own
        widest = _widest(results) if self.margin else None
        own_margin = self.margin and _has_own_margin(results)
        arrow_for = [network] if self.arrow and network.linear else []
        options = {
            "square": bool(widest or own_margin),
            "arrow_for": arrow_for,
            "shaded": self.shade,
        }
        view, notes = live_boundary(results, moving=False, **options), []
        if view is None:
            chart, description = projection(results, own)
        else:
            marks, still = view.marks(network, None), []
            if isinstance(view, Plane):
                still = [*_rivals(view), *_widest_lines(view, widest, not own_margin)]
                still += _own_margin(view) if own_margin else []
                view.plot.avoid(view.pixels, 10)  # with room for a ring
                view.plot.avoid_lines([*still, *marks])
                still += [*_cases(view), *_counts(view)]
                notes = list(_notes(view, widest, own_margin))
            chart, empty = view.chart(marks, still), tr("No boundary crosses this picture.")
            description = sentences(
                _description(results, own), None if view.shows_boundary(network) else empty
            )
        description = sentences(where or description, *notes)
        note = points_note(results, by_class=True, in_box=isinstance(view, Plane3D))
        return figure(
            chart, sentences(description, note), sentences(plot_of(results, own), description)
        )


def plot_of(results: Results, regions: DecisionRegions) -> str:
    classes, inputs = listed(region_names(results, regions)), listed(input_labels(results), 3)
    return tr("Plot of {classes} by {inputs}.", classes=classes, inputs=inputs)


def _view(results: Results) -> type[Plane] | type[Plane3D] | None:
    if len(results.features) <= 2:
        return Plane
    is_flat = results.network.single and results.network.linear
    return Plane3D if is_flat and len(results.features) == 3 else None


def live_boundary(results: Results, moving: bool = True, **options: Any) -> Plane | Plane3D | None:
    """Where the boundary itself can be drawn. Only a plane has `options`."""
    own, kind = decision_regions(results), _view(results)
    if own and kind is Plane:
        return Plane(results, own, moving=moving, **options)
    return Plane3D(results, own, moving=moving) if own and kind else None


def usual_boundary(results: Results) -> str | dict[str, dict[str, str]]:
    """The block as a page writes it, with the option that shows what its loss is about."""
    loss = results.training.learning_rule.loss_name if results.training else None
    is_probability = loss == "cross-entropy" or results.network.activation.normalises
    if is_probability and gives_probabilities(results.network) and _view(results) is Plane:
        return {"boundary": {"shade": "yes"}}
    if _has_own_margin(results) and not results.private:
        return {"boundary": {"margin": "yes"}}
    return "boundary"


def _has_own_margin(results: Results) -> bool:
    hinge = results.training and results.training.learning_rule.loss_name == "hinge"
    two_classes = len(results.classes) == 2 and results.network.outputs == 1
    return bool(hinge and two_classes and _view(results) is Plane)


def check_arrow(results: Results) -> None:
    network = results.network
    if not (network.single and network.linear and network.inputs == 2):
        cause = "`arrow` needs one neuron with two weights, in a figure where its boundary is flat."
        raise SpecError(("arrow",), cause)


def check_shade(results: Results) -> None:
    if not gives_probabilities(results.network):
        cause = "`shade` needs a probability: one `sigmoid` or `tanh` output, or a `softmax`."
        raise SpecError(("shade",), cause)
    if _view(results) is not Plane:
        raise SpecError(("shade",), "`shade` needs a model with one input or two.")


def _widest(results: Results) -> WidestMargin | None:
    is_plane = results.network.inputs == 2 and not results.network.feature_map
    return results.geometry.widest_margin if is_plane and results.geometry else None


def _rivals(view: Plane) -> Iterator[Mark]:
    for index, (name, other) in enumerate(alternatives(view.results)[1:], start=1):
        if own := decision_regions(other):
            lines = boundaries(outlines_of(other.network, own, view.window))
            yield view.plot.nth_line(index, lines, key=name)


def _widest_lines(view: Plane, widest: WidestMargin | None, with_edges: bool) -> Iterator[Mark]:
    if widest:
        weights, bias = (
            np.array([widest.weights] * 3, float),
            float(widest.bias) + np.array([0, -1, 1]),
        )
        lines = unit_lines(Network((Layer(weights, bias, "step"),)), view.window)
        yield view.plot.lines(lines[:1], colour="green", dash=(7, 4), key=tr("Widest margin"))
        yield view.plot.lines(lines[1:] * with_edges, colour="green", dash=(2, 3), width=1.2)


def _own_margin(view: Plane) -> list[Mark]:
    """Where z is ±1, and the training rows that the hinge loss still pushes on."""
    network, scatter = view.results.network, view.scatter
    assert scatter.groups is not None
    sides = (outlines_of(network, replace(view.regions, cut=z), view.window) for z in (-1, 1))
    edges = [edge for outlines in sides for edge in boundaries(outlines)]
    lines = view.plot.lines(edges, width=1.5, dash=(5, 3), colour="purple", key=f"{Z} = ±1")
    close = within_margin(network, scatter.X, scatter.groups) & ~scatter.held_out
    return [lines, *_supports(view, view.pixels[close], f"{Y} · {Z} ≤ 1" if close.any() else None)]


def _supports(view: Plane, pixels: Points, key: str | None) -> list[Mark]:
    """Rings round the rows that the model rests on, wide enough to hold a mistake's ring."""
    return rings(pixels, view.scatter.size * 1.4 + 17, "purple", key=key)


def _counts(view: Plane) -> Iterator[Mark]:
    """A kernel's rows that were ever a mistake: a few by their counts, or else ringed."""
    network, rows = view.results.network, view.results.rows
    if not (kernel_of(network) and rows and (counted := counted_rows(network))):
        return
    groups = None if rows.labels is None else rows.labels[counted]
    pixels = view.scatter.place(view.plot, rows.take(np.array(counted)), groups)
    if len(counted) > MOST_LABELS or len(view.pixels) > _CROWD or not network.single:
        is_counted = (view.pixels[:, np.newaxis] == pixels).all(axis=2).any(axis=1)
        yield from _supports(view, view.pixels[is_counted], f"{COUNT.sub('i')} > 0")
    else:
        for at, row in zip(pixels, counted, strict=True):
            yield from view.plot.annotate(at, equals(COUNT.sub(row + 1), counts(network)[0, row]))


def _cases(view: Plane) -> Iterator[Mark]:
    """Cases that share a place share a label."""
    places: dict[tuple[float, ...], str] = {}
    for case in list(view.results.cases.values())[:MOST_LABELS]:
        place = tuple(view.scatter.place(view.plot, case.x[np.newaxis])[0])
        places[place] = ", ".join(filter(None, [places.get(place), spoken(case.name)]))
    if len(places) == 1 and len(view.pixels) > _CROWD:  # its label would cover points
        yield Markers(list(places), "*", 16, layer=6, key=places[place])
        return
    if view.results.data:
        yield Markers(sorted(places.keys() - set(map(tuple, view.pixels))), "*", 14, layer=6)
        view.plot.avoid(list(places))
    for place, text in places.items():
        yield from view.plot.annotate(place, text)


def _notes(view: Plane, widest: WidestMargin | None, own_margin: bool) -> Iterator[str]:
    """What has been added to the figure."""
    network = view.results.network
    if widest:
        gap = show(widest.distance)
        yield tr("The widest-margin line is {gap} from the nearest training example.", gap=gap)
    if kernel_of(network) and network.top.weights.any():
        yield count_note()
    if own_margin:
        yield tr(
            "The model's own margin ends where {z} is 1 or −1. The hinge loss acts only on "
            "training examples with {y} · {z} ≤ 1, and any in the picture has a ring.",
            y=Y,
            z=Z,
        )
        if network.threshold:
            yield tr("Here {z} is measured from the threshold.", z=Z)
    if view.shaded and network.outputs == 1:
        step = show(0.2 if network.top.activation == "tanh" else 0.1)
        yield tr("Each step in the shading is {step} in {output}.", step=step, output=Y_HAT)
    elif view.shaded:
        yield tr("A class's colour begins at a probability of a half, and deepens with each tenth.")
    if view.arrow and network.top.weights.any():
        yield tr(
            "The arrow is {vector}, where {weights}. It stands at right angles to the line "
            "and points to the side of {yes}.",
            vector=view.arrow.name,
            weights=equals(W, network.top.weights[0]),
            yes=cited(view.scatter.names[1]),
        )


def _description(results: Results, own: DecisionRegions) -> str:
    network = results.network
    if network.single and not network.top.weights.any():
        return tr("Every weight is 0, so all inputs get the same prediction.")
    if not (network.single or results.classes):
        return tr("Each region belongs to one pattern of outputs.")
    is_long = network.feature_map and network.top.weights.size > _MOST_FEATURES
    if not network.single or kernel_of(network) or is_long:
        return tr("Each colour is one predicted class.")
    sides = list(map(cited, region_names(results, own)))
    relation, *z = with_weights(neurons(network, 0)[0])
    level = show(network.threshold + type(network.threshold)(own.cut))
    equation = as_text([*z, relation if level.exact else "≈", level])
    if not (own.cut or network.band) and (turn := midpoint(network)) is not None:
        sides, equation = sides if network.top.weights.item() > 0 else sides[::-1], equals(X, turn)
    values = {"no": sides[0], "yes": sides[1], "equation": equation}
    if network.band:
        return tr(
            "The prediction is {no} on one side and {yes} on the other. It is undecided in a band "
            "whose middle is {equation}.",
            **values,
        )
    return tr("The prediction changes from {no} to {yes} at {equation}.", **values)
