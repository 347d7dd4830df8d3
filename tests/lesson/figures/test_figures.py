from contextlib import suppress
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from specs import RandomSpec, saved

from perceptron import Refusal
from perceptron.faults import SpecError
from perceptron.lesson.blocks import BLOCKS
from perceptron.lesson.explain import style
from perceptron.lesson.figures import svg
from perceptron.lesson.figures.marks import Fill, Label, Stroke
from perceptron.lesson.figures.views.bars import Bars
from perceptron.lesson.figures.views.diagrams import LayersDiagram
from perceptron.lesson.figures.views.plane import Plane
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.standalone import stylesheet


def random_results(folder, seeds, wanted=lambda spec: True):
    for seed in seeds:
        if wanted(spec := RandomSpec(seed)):
            with suppress(Refusal):
                yield seed, CachedRun(spec.save(folder)).results


def _covers(fill: Fill, pixel) -> bool:
    return sum(Outline(ring).contains_point(pixel) for ring in fill.paths) % 2 == 1


def check_plane(results) -> int:
    """Returns how many points were found in the region of their verdict."""
    plane, network = Plane(results), results.network
    marks = plane.marks(network, None)
    fills = [mark for mark in marks if isinstance(mark, Fill)]
    verdicts = network.classify(network.forward(plane.scatter.X)[-1].z)
    found = 0
    for pixel, verdict in zip(plane.pixels[:30], verdicts, strict=False):
        # A point on a boundary lies in either region, so look a few pixels round it.
        near = [pixel, *(np.add(pixel, (dx, dy)) for dx in (-7, 0.01, 7) for dy in (-5, 0.01, 5))]
        regions = [[k for k, fill in enumerate(fills) if _covers(fill, at)] for at in near]
        assert ([verdict] if verdict >= 0 else []) in regions or len(set(map(str, regions))) > 1
        found += regions[0] == [verdict]
    if results.rows and not results.test and results.rows.count < 400:
        ring = [mark for mark in marks if isinstance(mark, Stroke)][-1]
        ringed = np.array([dot[0] for dot in ring.paths]).reshape(-1, 2)
        assert np.array_equal(ringed, plane.pixels[~results.rows.score.right])
    return found


def test_points_lie_in_their_verdicts_region_and_rings_mark_the_wrong_ones(tmp_path):
    planar = random_results(tmp_path, range(150), lambda spec: spec.inputs <= 2)
    found = [check_plane(r) for _, r in planar if r.classes and len(r.features) <= 2]
    assert sum(found) > 200


@pytest.mark.parametrize(("tie", "side"), [("positive", 1), ("negative", 0)])
def test_a_tie_everywhere_is_coloured_by_its_convention(tmp_path, tie, side):
    text = f"data: xor\nmodel: {{hidden: [{{units: 2}}], tie: {tie}}}"
    results = CachedRun(saved(tmp_path, text)).results
    fills = Plane(results).marks(results.network, None)[:2]
    assert [_covers(fill, (200, 150)) for fill in fills] == [side == 0, side == 1]


def misplaced_labels(results) -> list[str]:
    found = []
    for name in ("diagram", "boundary", "curve", "contributions", "weights", "history", "data"):
        block = BLOCKS[name].model_validate({})
        with suppress(SpecError):
            with patch.object(svg, "draw", wraps=svg.draw) as draw:
                list(block.render(block.subject(results)))
            for chart in (call.args[0] for call in draw.call_args_list):
                labels = [m for m in (*chart.marks, *chart.live) if isinstance(m, Label) and m.text]
                found += [f"{name}: {a.text} is outside" for a in labels if _outside(a, chart)]
                pairs = (pair for pair in combinations(labels, 2) if _overlap(*pair))
                found += [f"{name}: {a.text} is on {b.text}" for a, b in pairs]
    return found


def _outside(label, chart) -> bool:
    left, top, right, bottom = label.box
    return min(left, top, style.WIDTH - right, chart.height - bottom) < -3


def _overlap(a, b) -> bool:
    (left, top), (right, bottom) = np.maximum(a.box, b.box)[:2], np.minimum(a.box, b.box)[2:]
    return right - left > 3 and bottom - top > 3


def test_labels_stay_on_the_canvas_and_off_each_other(tmp_path):
    found = {seed: misplaced_labels(r) for seed, r in random_results(tmp_path, range(40))}
    assert len(found) > 30
    assert {seed: labels for seed, labels in found.items() if labels} == {}


@pytest.mark.parametrize("value", [0.5, 4318118763.25, -123456789012.5, 1.2345e-30])
def test_a_bar_stops_short_of_its_number(value):
    bars = Bars(["a"], [value])
    assert bars.signed([value])[-1].box[0] > bars.right


def test_the_stylesheet_has_the_colours_that_figures_are_drawn_in():
    css = stylesheet(whole_font=False)
    assert [name for name, hue in style.COLOURS.items() if f"--pc-{name}: {hue};" not in css] == []


@pytest.mark.parametrize("sizes", [(1, 2, 3), (1, 3, 2), (2, 2, 1), (2, 3, 1), (2, 3, 2)])
def test_a_networks_weights_keep_clear_of_its_biases_and_values(tmp_path, sizes):
    inputs, hidden, outputs = sizes
    layer = "weights: {}, bias: -0.375, activation: tanh".format
    below, top = layer([[-0.125] * inputs] * hidden), layer([[-0.125] * hidden] * outputs)
    text = f"model: {{hidden: [{{{below}}}], {top}}}\ncases: {{one: {[-0.125] * inputs}}}"
    results = CachedRun(saved(tmp_path, text)).results
    marks = LayersDiagram(results, results.network).marks(results.network, results.cases["one"].x)
    boxes = np.array([mark.box for mark in marks if isinstance(mark, Label)])
    apart = (boxes[:, None, :2] >= boxes[None, :, 2:]).any(axis=2)
    assert np.array_equal(apart | apart.T, ~np.eye(len(boxes), dtype=bool))
