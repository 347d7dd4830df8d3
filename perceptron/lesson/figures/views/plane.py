"""Decision regions and points: on a line, in a plane, or in a box of three inputs."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.sliders import round_step
from perceptron.experiment.analysis.worked_cases import span
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import alternatives, input_labels
from perceptron.lesson.explain.notation import W
from perceptron.lesson.explain.numbers import rounded, show
from perceptron.lesson.figures.geometry import Points, line_across, rectangle, signed_area
from perceptron.lesson.figures.lettering import text_width
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke, arrow
from perceptron.lesson.figures.plot import Axis, Plot, with_legend
from perceptron.lesson.figures.views import regions
from perceptron.lesson.figures.views.scatter import Scatter, ellipses, input_ring

_SHORTEST, _LONGEST = 45, 130  # pixels; an arrow outside these is drawn as a multiple of itself
_RIGHT_ANGLE = 9  # the side of the square that marks it

_CORNERS = np.array(list(product([-1.0, 1.0], repeat=3)))
_EDGES = np.array([pair for pair in combinations(_CORNERS, 2) if sum(pair[0] != pair[1]) == 1])
_CENTRE, _SCALE, _ELEVATION = np.array([252, 136]), 92, np.radians(17)


def input_axis(results: Results, index: int) -> Axis:
    binary = results.features[index].binary
    label, stretch = input_labels(results)[index], span(results, index)
    return Axis.around(label, stretch, 0.35 if binary else 0.07, whole=binary)


class Plane:
    def __init__(
        self, results: Results, moving: bool = False, square: bool = False, shaded: bool = False
    ) -> None:
        self.results, self.moving, self.shaded = results, moving, shaded
        x, *y = (input_axis(results, index) for index in range(len(results.features)))
        self.plot = Plot(x, y[0], 270, square) if y else Plot(x, None, 100)
        self.window, self.scatter = self.plot.window(), Scatter.of(results)
        self.arrow: WeightArrow | None = None  # which a square one may be given
        self.pixels = self.scatter.place(self.plot, self.scatter.X, self.scatter.groups)
        self._mapped: regions.Mapped | None = {} if moving else None
        self._drawn = lru_cache(100)(self._model)  # In many frames, only x has moved.

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        ring = [] if x is None else input_ring(self.scatter.place(self.plot, x[np.newaxis]))
        return self._drawn(network) + ring

    def chart(self, marks: Sequence[Mark], still: Sequence[Mark] = ()) -> Chart:
        points = self.scatter.markers(self.pixels, None if self.moving else self.results.network)
        chart = self.plot.chart([*points, *self.scatter.spreads(self.plot), *still], marks)
        return regions.with_shade_key(chart, self.results.network) if self.shaded else chart

    def shows_boundary(self, network: Network) -> bool:
        window = self.plot.window(0)
        sides = list(filter(None, regions.outlines_of(network, self.scatter.regions, window)))
        if len(sides) != 1:
            return bool(sides)
        # What one side leaves uncovered belongs to no class, as in an undecided band.
        return abs(sum(map(signed_area, sides[0]))) < 0.999999 * abs(signed_area(window))

    def _model(self, network: Network) -> list[Mark]:
        plot, own = self.plot, self.scatter.regions
        outlines = regions.outlines_of(network, own, self.window, self._mapped)
        names, shaded = self.scatter.names, self.shaded
        marks = regions.shades(plot, network) if shaded else regions.tints(plot, outlines, names)
        has_few_units = network.hidden and len(network.layers[0].weights) <= 6
        if has_few_units and network.inputs == 2 and not network.feature_map:
            lines, key = regions.unit_lines(network, self.window), tr("A hidden unit's line")
            marks.append(plot.lines(lines, width=1.2, dash=(2, 3), colour="muted", key=key))
        is_named = self.results.compare and not self.moving
        name = alternatives(self.results)[0][0] if is_named else None
        marks.append(plot.lines(regions.boundaries(outlines), key=name))
        marks += self.arrow.marks(network, own.cut) if self.arrow else []
        return marks + self.scatter.mistakes(self.pixels, network, self.moving)


class WeightArrow:
    """A neuron's two weights, standing on its line. The plot must be square."""

    def __init__(self, plot: Plot, networks: Sequence[Network]) -> None:
        longest = max(np.hypot(*each.top.weights[0].astype(float)) for each in networks)
        pixels = longest * (plot.right - plot.left) / (plot.x.high - plot.x.low)
        fits = _SHORTEST <= pixels <= _LONGEST or not 1e-200 < pixels < 1e200
        self.plot, self.scale = plot, Fraction(1) if fits else round_step(1.4 * _SHORTEST / pixels)
        self.name = str(W) if self.scale == 1 else f"{show(self.scale)} {W}"

    def marks(self, network: Network, cut: float) -> list[Mark]:
        network, plot = network.in_floats(), self.plot
        weights = network.top.weights[0]
        offset = network.work(np.zeros(2))[-1].z[0] - network.threshold - cut
        vector, inner = weights * float(self.scale), plot.window(-0.08)
        # It stands where its tip is in the picture too, if there is such a place.
        roomy = rectangle(*(inner[0] - vector.clip(max=0)), *(inner[2] - vector.clip(min=0)))
        line = line_across(roomy, weights, offset) or line_across(plot.window(0), weights, offset)
        foot = line[0].mean(axis=0) if line else (inner[0] + inner[2]) / 2
        if network.top.bias is None and not offset and (roomy[0] * roomy[2] < 0).all():
            foot = np.zeros(2)  # a line that is pinned to the origin turns about it
        tail, tip = plot.at([foot, foot + vector])
        along = (tip - tail) / (np.hypot(*(tip - tail)) or 1)
        across = np.array([-along[1], along[0]])
        corner = [tail + _RIGHT_ANGLE * np.array([along, along + across, across])] if line else []
        half = text_width(self.name) / 2 + 5
        x, y = tip + along * (half + 3, 12)
        if not plot.left + half < x < plot.right - half:  # no room beyond the tip
            x, y = x.clip(plot.left + half, plot.right - half), tip[1] + np.copysign(14, along[1])
        y = y.clip(plot.top - 4, plot.bottom - 8)
        return [
            Stroke(corner, 1.2, colour="purple", clipped=True),
            *arrow(tail, tip, 12, width=3, colour="purple", clipped=True, layer=6),
            Label(x, y, self.name if weights.any() else "", bold=True, colour="purple"),
        ]


class Plane3D:
    """One neuron's plane through a box of three inputs."""

    def __init__(self, results: Results, moving: bool = False) -> None:
        self.results, self.moving = results, moving
        self.spans = np.array([span(results, index) for index in range(3)])
        self.middle, self.half = self.spans.mean(axis=1), np.ptp(self.spans, axis=1) / 2
        # Seen almost edge on, a plane shows both its shape and which points lie on which side.
        normal = results.network.top.weights[0].astype(float) * self.half
        normal /= np.linalg.norm(normal) or 1
        views = [_view(np.radians(turn + 90 * n)) for n in range(4) for turn in (24, 34, 56, 66)]
        self.view = min(views, key=lambda view: round(abs(abs(view[2] @ normal) - 0.3), 1))
        self.scatter, self.ends = Scatter.of(results), self.middle + _EDGES * self.half
        self.pixels, self.edges = self._at(self.scatter.X), self._at(self.ends)

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        plane = self._plane(network)
        return [
            Fill(plane, 0.2, colour="amber", key=tr("The boundary")),
            Stroke(plane, 1.6, colour="amber"),
            *(input_ring(self._at(x[np.newaxis])) if x is not None else ()),
            *self.scatter.mistakes(self.pixels, network, self.moving),
        ]

    def chart(self, marks: Sequence[Mark], still: Sequence[Mark] = ()) -> Chart:
        far = _CORNERS[np.argmin(_CORNERS @ self.view[2])]
        behind, summaries = (far == _EDGES).all(axis=2).any(axis=1), self.scatter.summaries or ()
        labels = [label for axis in range(3) for label in self._axis(axis)]
        box = [
            Stroke(list(self.edges[behind]), 1, (3, 3), colour="muted", layer=0),
            Stroke(list(self.edges[~behind]), 1, colour="muted"),
            *self.scatter.markers(self.pixels, None if self.moving else self.results.network),
            *(mark for each in summaries for mark in ellipses(each, self._at, clipped=False)),
        ]
        height = max(332, *(label.box[3] + 14 for label in labels))
        return with_legend(Chart(height, [*box, *labels, *still], marks))

    def shows_boundary(self, network: Network) -> bool:
        return bool(self._plane(network))

    def _axis(self, axis: int) -> list[Label]:
        """A name and two numbers, along the lowest edge or, for the upright, the leftmost."""
        edges = self.edges[_EDGES[:, 0, axis] != _EDGES[:, 1, axis]]
        name = input_labels(self.results)[axis]
        edge = edges[edges[:, 0, 0].argmin() if axis == 2 else edges[..., 1].mean(axis=1).argmax()]
        x, y = edge.mean(axis=0)
        if axis == 2:
            places = edge + np.array([[-12, -6], [-12, 0]])
            labels = Label(x - 10, y, name, "right", style.SMALL).within(x - 12)
        else:
            side = np.sign(x - _CENTRE[0])
            places = edge + (edge[::-1] - edge) * 0.1 + (9 * side, 17)
            below = max(y + 46, places[:, 1].max() + 22)  # clear of both numbers
            labels = Label(x + 36 * side, below, name, size=style.SMALL).within(140)
        for (x, y), end in zip(places, self.spans[axis], strict=True):
            text = str(rounded(end, 3, whole=7))
            labels.append(Label(x, y, text, "right" if axis == 2 else "center", 12, colour="muted"))
        return labels

    def _plane(self, network: Network) -> list[Points]:
        """Through the places where it cuts the box's edges."""
        z = network.in_floats().forward(self.ends.reshape(-1, 3))[-1].z
        net = z.reshape(-1, 2, 1) - float(network.threshold) - self.scatter.regions.cut
        is_cut = (net < 0).sum(axis=(1, 2)) == 1
        (a, b), (starts, ends) = net[is_cut].swapaxes(0, 1), self.edges[is_cut].swapaxes(0, 1)
        if not len(points := starts + (ends - starts) * a / (a - b)):
            return []
        order = np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))
        return [points[[*order, order[0]]]]

    def _at(self, X: Array) -> Points:
        in_box = (X.astype(float) - self.middle) / self.half  # whose sides run from −1 to 1
        return np.asarray(_CENTRE + in_box @ self.view[:2].T * (_SCALE, -_SCALE))


def _view(azimuth: float) -> Array:
    """Unit vectors to the right, upwards and towards the viewer."""
    right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
    level = np.array([np.sin(azimuth), -np.cos(azimuth), 0])
    towards = level * np.cos(_ELEVATION) + (0, 0, np.sin(_ELEVATION))
    return np.array([right, np.cross(towards, right), towards])
