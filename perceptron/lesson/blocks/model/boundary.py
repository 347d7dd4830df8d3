"""The boundary between the classes: among the inputs, and among a hidden layer's outputs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.engine.geometry import WidestMargin
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import (
    gives_probabilities,
    hidden_view,
    midpoint,
    within_margin,
)
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain import names
from perceptron.lesson.explain.features import count_note, counted_rows, counts
from perceptron.lesson.explain.forward_pass import with_weights
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import COUNT, Y_HAT, W, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import as_text
from perceptron.lesson.figures.geometry import line_across
from perceptron.lesson.figures.marks import Chart, Mark, Markers, rings
from perceptron.lesson.figures.plot import Plot
from perceptron.lesson.figures.views.plane import Plane, Plane3D, WeightArrow
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, tints
from perceptron.lesson.figures.views.scatter import MOST_LABELS, Scatter, points_note, projection
from perceptron.lesson.figures.views.unit_pictures import MOST_UNITS, unit_pictures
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
    shade: Flag = Field(False, description="Shades by a `sigmoid`, `tanh` or `softmax`'s output.")

    def check(self, results: Results) -> None:
        if decision_regions(results) is None:
            cause = "This model predicts numbers, so it has no boundary."
            raise SpecError((), f"{cause} Use `curve` or `residuals`.")
        if _view(results) is None and not (results.data or len(Scatter.of(results).X)):
            raise SpecError((), "So many inputs can be shown only through points. Add `cases`.")
        needs_widest = self.margin and not _has_own_margin(results)
        if needs_widest and (len(results.as_seen.features) != 2 or results.geometry is None):
            raise SpecError(("margin",), "`margin` needs `data` with two inputs and two classes.")
        seen = results.as_seen if results.data and not results.spec.model.kernel else results
        check_additions(results, seen.network if self.arrow else None, self.shade)

    def render(self, results: Results) -> Outputs:
        yield self._figure(results)
        seen = results.feature_space
        is_flat = not (results.network.hidden or results.spec.model.kernel)
        if is_flat and seen and seen.data and _view(seen):
            where = tr("The same model in feature space, where its boundary is flat.")
            yield self._figure(names.in_feature_space(results), where)

    def _figure(self, results: Results, where: str = "") -> Figure:
        """`where` takes the place of a description that another figure has given."""
        own, network = decision_regions(results), results.network
        assert own
        has_arrow = self.arrow and network.linear
        has_margin = self.margin and (_has_own_margin(results) or bool(_widest(results)))
        view = live_boundary(results, False, square=has_arrow or has_margin, shaded=self.shade)
        if has_arrow and isinstance(view, Plane):
            view.arrow = WeightArrow(view.plot, [network])
        extras = list(_extras(view, self.margin)) if isinstance(view, Plane) else []
        if view is None:
            chart, said = projection(results, own)
        else:
            marks, still = view.marks(network, None), [it for it in extras if isinstance(it, Mark)]
            still += _labels(view, still + marks) if isinstance(view, Plane) else ()
            chart, said = view.chart(marks, still), _description(results, own)
            if not view.shows_boundary(network):
                said = sentences(said, tr("No boundary crosses this picture."))
        said = sentences(where or said, *(it for it in extras if isinstance(it, str)))
        note = points_note(results, by_class=True, in_box=isinstance(view, Plane3D))
        return figure(chart, sentences(said, note), sentences(plot_of(results, own), said))


def plot_of(results: Results, regions: DecisionRegions) -> str:
    classes, inputs = listed(names.region_names(results, regions)), names.input_labels(results)
    return tr("Plot of {classes} by {inputs}.", classes=classes, inputs=listed(inputs, 3))


def _view(results: Results) -> type[Plane] | type[Plane3D] | None:
    if len(results.features) <= 2:
        return Plane
    is_flat = results.network.single and results.network.linear
    return Plane3D if is_flat and len(results.features) == 3 else None


def live_boundary(results: Results, moving: bool = True, **options: bool) -> Plane | Plane3D | None:
    """Where the boundary itself can be drawn. Only a plane has `options`."""
    if not (decision_regions(results) and (kind := _view(results))):
        return None
    return Plane(results, moving, **options) if kind is Plane else Plane3D(results, moving)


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


def check_additions(results: Results, arrow_of: Network | None, shade: bool) -> None:
    if arrow_of and not (arrow_of.single and arrow_of.linear and arrow_of.inputs == 2):
        cause = "`arrow` needs one neuron with two weights, in a figure where its boundary is flat."
        raise SpecError(("arrow",), cause)
    if shade and not gives_probabilities(results.network):
        cause = "`shade` needs a probability: one `sigmoid` or `tanh` output, or a `softmax`."
        raise SpecError(("shade",), cause)
    if shade and _view(results) is not Plane:
        raise SpecError(("shade",), "`shade` needs a model with one input or two.")


def _widest(results: Results) -> WidestMargin | None:
    is_plane = results.network.inputs == 2 and not results.network.feature_map
    return results.geometry.widest_margin if is_plane and results.geometry else None


def _extras(view: Plane, margin: bool) -> Iterator[Mark | str]:
    """What else there is in a plane, with the sentences that explain it."""
    results, network, plot, scatter = view.results, view.results.network, view.plot, view.scatter
    window = view.window
    for index, (name, other) in enumerate(names.alternatives(results)[1:], start=1):
        if own := decision_regions(other):
            lines = boundaries(outlines_of(other.network, own, window))
            yield plot.nth_line(index, lines, key=name)
    if widest := margin and _widest(results):
        weights, gap = np.array(widest.weights, float), show(widest.distance)
        middle, *edges = (line_across(window, weights, float(widest.bias) + z) for z in (0, -1, 1))
        yield plot.lines(middle, colour="green", dash=(7, 4), key=tr("Widest margin"))
        if not _has_own_margin(results):
            yield plot.lines(edges[0] + edges[1], colour="green", dash=(2, 3), width=1.2)
        yield tr("The widest-margin line is {gap} from the nearest training example.", gap=gap)
    if kernel_of(network) and network.top.weights.any():
        yield count_note()
    if margin and _has_own_margin(results) and scatter.groups is not None:
        sides = (outlines_of(network, replace(scatter.regions, cut=z), window) for z in (-1, 1))
        lines = [edge for outlines in sides for edge in boundaries(outlines)]
        yield plot.lines(lines, width=1.5, dash=(5, 3), colour="purple", key=f"{Z} = ±1")
        close = within_margin(network, scatter.X, scatter.groups) & ~scatter.held_out
        yield from _supports(view, close, f"{Y} · {Z} ≤ 1")
        yield tr("The model's own margin ends where {z} is 1 or −1.", z=Z)
        yield tr("The hinge loss acts only on training examples with {y} · {z} ≤ 1.", y=Y, z=Z)
        yield tr("Any in the picture has a ring.")
        if network.threshold:
            yield tr("Here {z} is measured from the threshold.", z=Z)
    if view.shaded and network.outputs == 1:
        step = show(0.2 if network.top.activation == "tanh" else 0.1)
        yield tr("Each step in the shading is {step} in {output}.", step=step, output=Y_HAT)
    elif view.shaded:
        yield tr("A class's colour begins at a probability of a half, and deepens with each tenth.")
    if view.arrow and network.top.weights.any():
        given, yes = equals(W, network.top.weights[0]), cited(scatter.names[1])
        yield tr("The arrow is {vector}, where {weights}.", vector=view.arrow.name, weights=given)
        yield tr("It stands at right angles to the line and points to the side of {yes}.", yes=yes)


def _supports(view: Plane, chosen: Array, key: str) -> list[Mark]:
    """Rings round the rows that the model rests on, wide enough to hold a mistake's ring."""
    size = view.scatter.size * 1.4 + 17
    return rings(view.pixels[chosen], size, "purple", key=key) if chosen.any() else []


def _labels(view: Plane, lines: list[Mark]) -> Iterator[Mark]:
    """Of the cases, and of a kernel's rows that were ever a mistake."""
    plot, network, rows = view.plot, view.results.network, view.results.rows
    places: dict[tuple[float, ...], str] = {}  # cases that share a place share a label
    for case in list(view.results.cases.values())[:MOST_LABELS]:
        place = tuple(view.scatter.place(plot, case.x[np.newaxis])[0])
        places[place] = ", ".join(filter(None, [places.get(place), names.spoken(case.name)]))
    plot.avoid(view.pixels, 10)  # with room for a ring
    plot.avoid_lines(lines)
    if len(places) == 1 and len(view.pixels) > _CROWD:  # its label would cover points
        yield Markers([place], "*", 16, layer=6, key=places.pop(place))
    elif view.results.data:
        yield Markers(sorted(places.keys() - set(map(tuple, view.pixels))), "*", 14, layer=6)
        plot.avoid(list(places))
    labels = list(places.items())
    if kernel_of(network) and rows and (counted := counted_rows(network)):
        groups = None if rows.labels is None else rows.labels[counted]
        pixels = view.scatter.place(plot, rows.take(np.array(counted)), groups)
        if len(counted) > MOST_LABELS or len(view.pixels) > _CROWD or not network.single:
            is_counted = (view.pixels[:, np.newaxis] == pixels).all(axis=2).any(axis=1)
            yield from _supports(view, is_counted, f"{COUNT.sub('i')} > 0")
        else:
            said = (equals(COUNT.sub(row + 1), counts(network)[0, row]) for row in counted)
            labels += zip(pixels, said, strict=True)
    for place, text in labels:
        yield from plot.annotate(place, text)


def _description(results: Results, own: DecisionRegions) -> str:
    network = results.network
    if network.single and not network.top.weights.any():
        return tr("Every weight is 0, so all inputs get the same prediction.")
    if not (network.single or results.classes):
        return tr("Each region belongs to one pattern of outputs.")
    is_long = network.feature_map and network.top.weights.size > _MOST_FEATURES
    if not network.single or kernel_of(network) or is_long:
        return tr("Each colour is one predicted class.")
    sides = list(map(cited, names.region_names(results, own)))
    relation, *z = with_weights(neurons(network, 0)[0])
    level = show(network.threshold + type(network.threshold)(own.cut))
    equation = as_text([*z, relation if level.exact else "≈", level])
    if not (own.cut or network.band) and (turn := midpoint(network)) is not None:
        sides, equation = sides if network.top.weights.item() > 0 else sides[::-1], equals(X, turn)
    values = {"no": sides[0], "yes": sides[1], "equation": equation}
    if not network.band:
        return tr("The prediction changes from {no} to {yes} at {equation}.", **values)
    said = tr("The prediction is {no} on one side and {yes} on the other.", **values)
    return sentences(said, tr("It is undecided in a band whose middle is {equation}.", **values))


class HiddenSpace(FigureBlock):
    """The data as the last hidden layer passes it on, and a small picture of each hidden unit."""

    units: Flag = Field(True, description="With one input or two, draws each unit's own picture.")

    def check(self, results: Results) -> None:
        if not results.network.hidden:
            raise SpecError((), "`hidden_space` needs `hidden` layers under `model`.")
        if not (_points(results) or self._shows_units(results)):
            cause = "`hidden_space` needs points to draw, and one output that decides between"
            raise SpecError((), f"{cause} classes or at most two units in the last hidden layer.")

    def render(self, results: Results) -> Outputs:
        if scatter := _points(results):
            said = tr("The points as the last hidden layer passes them on: the boundary is flat.")
            count = len(results.network.hidden[-1].weights)
            averages = tr("Each marker is what the layer makes of a class's average inputs.")
            note = averages if results.private else points_note(results)
            edge_on = tr("Its {count} dimensions are seen with the boundary edge on.", count=count)
            caption = sentences(said, edge_on if count > 2 else None, note)
            yield figure(_plane(results.network, scatter), caption)
        if self._shows_units(results):
            x, *y = map(names.mentioned, names.input_labels(results))
            both = tr("Each hidden unit's output, with {x} across and {y} up.", x=x, y="".join(y))
            said = both if y else tr("Each hidden unit's output, with {x} across.", x=x)
            is_cut = sum(len(layer.weights) for layer in results.network.hidden) > MOST_UNITS
            cut = tr("Only the first {count} units are drawn.", count=MOST_UNITS)
            yield figure(unit_pictures(results), sentences(said, cut if is_cut else None))

    def _shows_units(self, results: Results) -> bool:
        return self.units and results.network.inputs <= 2


def _points(results: Results) -> Scatter | None:
    """Where there are any, and the boundary among them can be drawn."""
    network, regions = results.network, decision_regions(results)
    if regions is None or (network.outputs > 1 and len(network.hidden[-1].weights) > 2):
        return None
    scatter = Scatter.of(results)
    return scatter if len(scatter.X) else None


def _plane(network: Network, scatter: Scatter) -> Chart:
    """The points as the last hidden layer passes them on, with the output's flat boundary."""
    points, top = hidden_view(network, scatter.X)
    labels = [str(unit.output) for unit in neurons(network, -2)]
    if len(labels) > 2:
        labels = [tr("The output's sum {sum}", sum=Z), tr("Along the boundary")]
    plot = Plot.around(labels, points, 0.12, height=100 if len(labels) == 1 else 270)
    outlines = outlines_of(top, scatter.regions, plot.window())
    marks = [*tints(plot, outlines, scatter.names), plot.lines(boundaries(outlines))]
    pixels = scatter.place(plot, points, scatter.groups)
    return plot.chart(marks + scatter.mistakes(pixels, network) + scatter.markers(pixels, network))
