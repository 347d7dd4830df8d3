"""One neuron's plane through a box of three inputs."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.analysis.worked_cases import span
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import input_labels
from perceptron.lesson.explain.numbers import rounded
from perceptron.lesson.figures.marks import (
    Chart,
    Fill,
    Label,
    Mark,
    Points,
    Stroke,
    input_ring,
    paragraph,
)
from perceptron.lesson.figures.plot import with_legend
from perceptron.lesson.figures.views.scatter import Scatter

_CORNERS = np.array(list(product([-1.0, 1.0], repeat=3)))
_EDGES = [np.array(pair) for pair in combinations(_CORNERS, 2) if sum(pair[0] != pair[1]) == 1]
_CENTRE, _SCALE, _ELEVATION = np.array([252, 136]), 92, np.radians(17)


class Plane3D:
    def __init__(self, results: Results, regions: DecisionRegions, *, moving: bool = False) -> None:
        self.results, self.regions, self.moving = results, regions, moving
        self.spans = np.array([span(results, index) for index in range(3)])
        self.middle, self.half = self.spans.mean(axis=1), np.ptp(self.spans, axis=1) / 2
        # Seen almost edge on, a plane shows both its shape and which points lie on which side.
        normal = results.network.top.weights[0].astype(float) * self.half
        normal /= np.linalg.norm(normal) or 1
        views = [_view(np.radians(turn + 90 * n)) for n in range(4) for turn in (24, 34, 56, 66)]
        self.view = min(views, key=lambda view: round(abs(abs(view[2] @ normal) - 0.3), 1))
        self.scatter = Scatter.of(results, regions)
        self.pixels = self._of_inputs(self.scatter.X)

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        plane = self._plane(network.in_floats())
        return [
            Fill(plane, 0.2, colour="amber", key=tr("The boundary")),
            Stroke(plane, 1.6, colour="amber"),
            *(input_ring(self._of_inputs(x[np.newaxis])) if x is not None else ()),
            *self.scatter.mistakes(self.pixels, network, self.moving),
        ]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        far = _CORNERS[np.argmin(_CORNERS @ self.view[2])]
        behind = np.array([(edge == far).all(axis=1).any() for edge in _EDGES])
        edges = np.array([self._at(edge) for edge in _EDGES])
        fixed = None if self.moving else self.results.network
        still = [
            Stroke(list(edges[behind]), 1, (3, 3), colour="muted", layer=0),
            Stroke(list(edges[~behind]), 1, colour="muted"),
            *self.scatter.markers(self.pixels, fixed),
            *self.scatter.spreads(lambda _, X: self._of_inputs(X), reach=1, clip=False),
            *(mark for axis in range(3) for mark in self._axis(axis)),
        ]
        lowest = max(mark.box[3] for mark in still if isinstance(mark, Label))
        return with_legend(Chart(max(332, lowest + 14), still, marks))

    def shows_boundary(self, network: Network) -> bool:
        return bool(self._plane(network.in_floats()))

    def _axis(self, axis: int) -> list[Mark]:
        """A name and two numbers, along the lowest edge or, for the upright, the leftmost."""
        edges = [self._at(edge) for edge in _EDGES if edge[0, axis] != edge[1, axis]]
        name, ends = input_labels(self.results)[axis], self.spans[axis]
        if axis == 2:
            edge = min(edges, key=lambda edge: edge[0, 0])
            x, y = edge.mean(axis=0)
            places = edge + np.array([[-12, -6], [-12, 0]])
            marks = paragraph(x - 10, y, name, x - 12, align="right", size=style.SMALL)
        else:
            edge = max(edges, key=lambda edge: edge[:, 1].mean())
            x, y = edge.mean(axis=0)
            side = np.sign(x - _CENTRE[0])
            places = edge + (edge[::-1] - edge) * 0.1 + (9 * side, 17)
            below = max(y + 46, places[:, 1].max() + 22)  # clear of both numbers
            marks = paragraph(x + 36 * side, below, name, 140, size=style.SMALL)
        for (x, y), end in zip(places, ends, strict=True):
            text = str(rounded(end, 3, whole=7))
            marks.append(Label(x, y, text, "right" if axis == 2 else "center", 12, colour="muted"))
        return marks

    def _plane(self, network: Network) -> list[Points]:
        cuts = []
        for edge in _EDGES:
            z = network.forward(self.middle + edge * self.half)[-1].z[:, 0]
            a, b = z - network.threshold - self.regions.cut
            if (a < 0) != (b < 0):
                cuts.append(edge[0] + (edge[1] - edge[0]) * a / (a - b))
        if not cuts:
            return []
        points = self._at(np.array(cuts))
        order = np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))
        return [points[[*order, order[0]]]]

    def _of_inputs(self, X: Array) -> Points:
        return self._at((X.astype(float) - self.middle) / self.half)

    def _at(self, points: Array) -> Points:
        """Pixels for points of the box, whose sides run from −1 to 1."""
        return np.asarray(_CENTRE + points @ self.view[:2].T * (_SCALE, -_SCALE), dtype=float)


def _view(azimuth: float) -> Array:
    """Unit vectors to the right, upwards and towards the viewer."""
    right = np.array([np.cos(azimuth), np.sin(azimuth), 0])
    level = np.array([np.sin(azimuth), -np.cos(azimuth), 0])
    towards = level * np.cos(_ELEVATION) + (0, 0, np.sin(_ELEVATION))
    return np.array([right, np.cross(towards, right), towards])
