"""Every kind of figure, measured as it is drawn, against arithmetic done here."""

import math
from itertools import pairwise, product

import numpy as np
import pytest
from pages import page
from pytest import approx
from svg_reader import Graph, Picture, drawings

ROWS = [(1, 5, "no"), (2, 1, "yes"), (4, 6, "no"), (6, 2, "yes"), (7, 9, "yes"), (3, 4, "no")]
AND = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)]


@pytest.fixture
def drawn(tmp_path):
    """The figure of one block, for a spec's other keys."""

    def drawn(block, **keys):
        text = "".join(f"{key}: {value}\n" for key, value in keys.items())
        return drawings(page(tmp_path, f"{text}page: [{block}]"))[0]

    return drawn


def listed(rows):
    return [list(row) for row in rows]


def grid(graph, count=9):
    across, up = np.linspace(graph.low, graph.high, count + 2)[1:-1].T
    return product(across, up)


def assert_regions(graph, verdict):
    """Away from the boundaries, each place has its verdict's colour and no other."""
    seen = set()
    for x, y in grid(graph):
        around = {verdict(*((x, y) + step * graph.pixel)) for step in product((-4, 4), repeat=2)}
        if len(around) == 1:
            assert graph.colours_at(x, y) == [graph.picture.key(*around)], (x, y)
            seen |= around
    assert len(seen) > 1


def strokes(graph, colour):
    return [line.points for line in graph.lines if line.colour == colour]


def assert_curve(graph, points, function):
    """At its corners, and midway between them."""
    for x, y in [*points, *(points[1:] + points[:-1]) / 2]:
        heights = [function(x + side * graph.pixel[0]) for side in (-1, 0, 1)]
        assert min(heights) - graph.pixel[1] <= y <= max(heights) + graph.pixel[1], x
    assert np.ptp(points[:, 0]) > 0.9 * (graph.high - graph.low)[0]


def assert_bars(picture, expected):
    """Names, printed numbers and lengths. The longest bar gives the scale."""
    bars = picture.bars()
    assert [bar.name for bar in bars[: len(expected) - 1]] == list(expected)[:-1]
    assert list(expected)[-1] in bars[-1].name
    values = np.array(list(expected.values()))
    printed = [float(bar.printed.replace("−", "-").removeprefix("≈")) for bar in bars]
    assert printed == approx(values, rel=1e-3)
    lengths = np.array([bar.length for bar in bars])
    assert lengths == approx(values * abs(lengths).max() / abs(values).max(), abs=0.3)


def test_the_plane_has_each_row_in_its_place_and_the_line_where_z_meets_the_threshold(drawn):
    model = "{weights: [2, -3], bias: 4, threshold: 1}"
    graph = Graph(drawn("boundary", classes="[no, yes]", data=listed(ROWS), model=model))

    def verdict(x, y):
        return "yes" if 2 * x - 3 * y + 4 >= 1 else "no"

    assert len(graph.markers) == len(ROWS)
    for x, y, name in ROWS:
        assert [m.colour for m in graph.near(graph.markers, x, y)] == [graph.picture.key(name)]
        assert len(graph.near(graph.rings, x, y)) == (verdict(x, y) != name)
    assert graph.rings
    assert_regions(graph, verdict)
    middles = (points.mean(axis=0) for points in strokes(graph, "ink"))
    inside = [
        (x, y) for x, y in middles if (graph.low < (x, y)).all() & ((x, y) < graph.high).all()
    ]
    assert inside and [2 * x - 3 * y + 4 for x, y in inside] == approx([1] * len(inside), abs=0.03)


def test_a_number_line_changes_colour_where_the_verdict_changes(drawn):
    data = "[[1, yes], [2, yes], [6, no], [9, no]]"
    graph = Graph(drawn("boundary", classes="[no, yes]", data=data, model="{weights: -2, bias: 7}"))
    assert sorted(marker.x for marker in graph.markers) == approx([1, 2, 6, 9], abs=0.02)
    assert_regions(graph, lambda x, _: "yes" if x <= 3.5 else "no")


def test_each_of_three_classes_has_the_region_where_its_sum_is_largest(drawn):
    data = "[[0, 0, ash], [4, 1, elm], [1, 5, oak]]"
    model = "{weights: [[-1, -1], [2, -1], [0, 1]], bias: [3, -2, -1]}"

    def verdict(x, y):
        return max([(3 - x - y, "ash"), (2 * x - y - 2, "elm"), (y - 1, "oak")])[1]

    assert_regions(Graph(drawn("boundary", data=data, model=model)), verdict)


@pytest.mark.parametrize(("name", "f"), [("step", lambda z: z >= 0), ("tanh", math.tanh)])
def test_a_hidden_layer_bends_the_regions(drawn, name, f):
    hidden = f"{{weights: [[1, -1], [1, 2]], bias: [1, -9], activation: {name}}}"
    model = f"{{hidden: [{hidden}], weights: [2, -1], bias: -1.5}}"
    graph = Graph(drawn("boundary", classes="[no, yes]", data=listed(ROWS), model=model))
    assert_regions(
        graph, lambda x, y: "yes" if 2 * f(x - y + 1) - f(x + 2 * y - 9) >= 1.5 else "no"
    )


def test_the_widest_margin_runs_midway_between_the_nearest_rows(drawn):
    data = "[[0, 0, no], [1, 1, no], [3, 5, yes], [6, 6, yes]]"  # (1, 1) and (3, 5) are nearest
    graph = Graph(drawn("{boundary: {margin: yes}}", classes="[no, yes]", data=data))
    lines = strokes(graph, graph.picture.key("Widest margin"))
    levels = np.sort([points @ (1, 2) for points in lines], axis=0)
    assert levels == approx(np.array([[3, 3], [8, 8], [13, 13]]), abs=0.05)
    assert graph.pixel[0] == approx(graph.pixel[1], rel=0.01)


def test_a_projection_puts_each_row_at_its_own_z(drawn):
    X = np.random.default_rng(0).integers(0, 6, (12, 4))
    z = X @ (1, -2, 3, 0.5) - 2
    names = ["no", "yes"] * 6
    data = [[*row, name] for row, name in zip(X.tolist(), names, strict=True)]
    model = "{weights: [1, -2, 3, 0.5], bias: -2, threshold: 3}"
    graph = Graph(drawn("boundary", classes="[no, yes]", data=data, model=model))
    for label, name in enumerate(names[:2]):
        across = [m.x for m in graph.markers if m.colour == graph.picture.key(name)]
        assert sorted(across) == approx(sorted(z[label::2]), abs=graph.pixel[0])
    assert_regions(graph, lambda x, _: "yes" if x >= 3 else "no")


def test_several_classes_are_projected_onto_their_principal_components(drawn):
    X = np.random.default_rng(1).integers(0, 6, (12, 3))
    data = [[*row, name] for row, name in zip(X.tolist(), ["ash", "elm", "oak"] * 4, strict=True)]
    graph = Graph(drawn("boundary", data=data, train="{epochs: 1}"))
    _, directions = np.linalg.eigh(np.corrcoef(X.T))
    expected = (X - X.mean(axis=0)) / X.std(axis=0) @ directions[:, [2, 1]]
    measured = np.array([(marker.x, marker.y) for marker in graph.markers])
    for own, wanted in zip(np.sort(measured.T), expected.T, strict=True):  # either way round
        assert min(abs(own - np.sort(sign * wanted)).max() for sign in (1, -1)) < 0.02


def test_a_plane_in_space_cuts_the_box_where_z_meets_the_threshold(drawn):
    # Four rows, each of which can be told by its class and its rings, fix the point of view.
    rows = {(0, 0, 0): "no", (4, 0, 0): "no", (0, 6, 0): "yes", (0, 0, 8): "yes"}
    data = [[*x, name] for x, name in rows.items()]
    model = "{weights: [3, 1, 2], bias: -2, threshold: 7}"
    picture = Picture(drawn("boundary", classes="[no, yes]", data=data, model=model))
    legend = picture.label("yes").y - 10
    pixels = {
        (m.colour, any(math.dist((m.x, m.y), (r.x, r.y)) < 1 for r in picture.rings)): (m.x, m.y)
        for m in picture.markers
        if m.y < legend
    }
    no, yes = picture.key("no"), picture.key("yes")
    places = [pixels[key] for key in [(no, False), (no, True), (yes, True), (yes, False)]]
    view = np.linalg.solve([[*x, 1] for x in rows], places)
    assert view[2, 0] == approx(0, abs=0.05) and view[2, 1] < 0  # the third input points up

    # 3x + y + 2z = 9 meets four edges of the box from (0, 0, 0) to (4, 6, 8).
    cuts = np.array([(3, 0, 0, 1), (1, 6, 0, 1), (0, 6, 1.5, 1), (0, 0, 4.5, 1)]) @ view
    plane = next(area for area in picture.areas if area.outlines[0][:, 1].min() < legend)
    gaps = np.linalg.norm(plane.outlines[0][:, np.newaxis] - cuts, axis=2)
    assert gaps.min(axis=0).max() < 0.5 and gaps.min(axis=1).max() < 0.5


@pytest.mark.parametrize(
    ("name", "f"),
    [
        ("identity", lambda z: z),
        ("relu", lambda z: max(z, 0)),
        ("sigmoid", lambda z: 1 / (1 + math.exp(-z))),
        ("tanh", math.tanh),
        ("step", lambda z: int(z >= 0)),
        ("sign", lambda z: 1 if z >= 0 else -1),
    ],
)
def test_a_curve_is_the_output_with_the_other_input_held(drawn, name, f):
    inputs = "{a: {range: [-1, 5]}, b: {range: [-3, 4]}}"
    model = f"{{weights: [0.5, -2], bias: 1, activation: {name}}}"
    block = "{curve: {input: b, case: here}}"
    graph = Graph(drawn(block, inputs=inputs, model=model, cases="{here: [3, 0.5]}"))
    (points,) = strokes(graph, "blue")
    assert_curve(graph, points, lambda b: f(0.5 * 3 - 2 * b + 1))
    assert graph.near(graph.markers, 0.5, f(1.5))


def test_each_varied_curve_is_the_one_that_its_key_names(drawn):
    inputs, model = "{a: {range: [0, 4]}}", "{weights: 2, activation: identity}"
    graph = Graph(drawn("{curve: {vary: {bias: [1, 5]}}}", inputs=inputs, model=model))
    for bias in (1, 5):
        (points,) = strokes(graph, graph.picture.key(f"b = {bias}"))
        assert_curve(graph, points, lambda a, bias=bias: 2 * a + bias)


def test_a_learnt_line_is_drawn_beside_its_rows_and_least_squares(drawn):
    rows = [(1, 2), (2, 5), (4, 6), (5, 11)]
    model, train = "{activation: identity}", "{rate: 0.01, epochs: 1}"
    graph = Graph(drawn("curve", data=listed(rows), model=model, train=train))
    assert all(graph.near(graph.markers, x, y) for x, y in rows)
    (points,) = strokes(graph, graph.picture.key("Least squares"))
    assert_curve(graph, points, np.poly1d(np.polyfit(*np.transpose(rows), 1)))


def test_a_residual_is_the_truth_less_the_prediction(drawn):
    rows = [(1, 2), (2, 9), (4, 6), (5, 11.5)]
    model = "{weights: 2, bias: 1, activation: identity}"
    graph = Graph(drawn("residuals", data=listed(rows), model=model))
    assert len(graph.markers) == len(rows)
    assert all(graph.near(graph.markers, 2 * x + 1, y - (2 * x + 1)) for x, y in rows)


def trained_on_and(epochs):
    """The weights and bias at the start and after each row."""
    history = [np.zeros(3)]
    for *x, y in AND * epochs:
        history.append(history[-1] + (y - (history[-1] @ [*x, 1] >= 0)) * np.array([*x, 1]))
    return np.array(history)


def test_the_history_counts_each_epochs_mistakes(drawn):
    moved = np.diff(trained_on_and(6), axis=0).any(axis=1)
    (points,) = strokes(Graph(drawn("history", data="and", train="{}")), "blue")
    assert points == approx(np.column_stack([range(1, 7), moved.reshape(6, 4).sum(1)]), abs=0.02)


def test_the_history_follows_each_weight(drawn):
    graph = Graph(drawn("{history: weights}", data="and", train="{}"))
    for name, values in zip(("w₁", "w₂", "b"), trained_on_and(6).T, strict=True):
        (points,) = strokes(graph, graph.picture.key(name))
        assert np.interp(range(25), *points.T) == approx(values, abs=0.03)


@pytest.mark.parametrize(("epochs", "log"), [(4, False), (12, True)])
def test_the_history_of_the_loss(drawn, epochs, log):
    # Each step halves the miss on the one row, which starts at 8.
    losses = (8 / 2.0 ** np.arange(epochs)) ** 2 / 2
    model, train = "{activation: identity, bias: none}", f"{{rate: 0.5, epochs: {epochs}}}"
    graph = Graph(drawn("history", data="[[1, 8]]", model=model, train=train), log=log)
    (points,) = strokes(graph, "blue")
    heights = np.interp(range(1, epochs + 1), *points.T)
    assert heights == approx(np.log10(losses) if log else losses, abs=graph.pixel[1])


def test_weights_are_ranked_by_weight_times_standard_deviation(drawn):
    a, b, _ = zip(*ROWS, strict=True)
    svg = drawn("weights", inputs="[Age, Size]", data=listed(ROWS), model="{weights: [2, -3]}")
    assert_bars(Picture(svg), {"Size": -3 * np.std(b), "Age": 2 * np.std(a)})


def test_contributions_are_the_products_and_add_up_to_z(drawn):
    model = "{weights: [2, -3], bias: 1.5, bias_input: -1}"
    svg = drawn("contributions", inputs="[Age, Size]", model=model, cases="{one: [5, 2]}")
    assert_bars(Picture(svg), {"Age": 10, "Size": -6, "Bias": -1.5, "z": 2.5})


def test_the_balance_counts_each_class(drawn):
    counts = {"ash": 4, "elm": 13, "oak": 7}
    data = [[row, name] for name, count in counts.items() for row in range(count)]
    assert_bars(Picture(drawn("data", data=data)), counts)


def test_a_neurons_diagram_has_each_number_on_its_own_edge(drawn):
    model, cases = "{weights: [2, -3], bias: 0.5}", "{one: [5, 4]}"
    picture = Picture(drawn("{diagram: one}", inputs="[Age, Size]", model=model, cases=cases))
    age, size, total = (picture.label(text) for text in ("Age", "Size", "Σ"))
    for name, texts in [(age, ["w₁ = 2", "x₁ = 5"]), (size, ["w₂ = −3", "x₂ = 4"])]:
        for label in map(picture.label, texts):
            assert name.x < label.x < total.x and abs(label.y - name.y) < (size.y - age.y) / 2
    assert age.y < size.y < picture.label("b = 0.5").y
    assert picture.label("z = −1.5").x < picture.label("ŷ = 0").x


def test_a_networks_diagram_has_each_weight_on_the_edge_that_it_weighs(drawn):
    layers = [[[2, -3], [5, 7]], [[-4, 6]]]
    hidden = f"{{weights: {layers[0]}, activation: relu}}"
    picture = Picture(drawn("diagram", model=f"{{hidden: [{hidden}], weights: {layers[1]}}}"))
    columns = [["x₁", "x₂"], ["h₁", "h₂"], ["ŷ"]]
    places = [[np.array((n.x, n.y)) for n in map(picture.label, names)] for names in columns]
    for (starts, ends), weights in zip(pairwise(places), layers, strict=True):
        for (i, start), (j, end) in product(enumerate(starts), enumerate(ends)):
            label = picture.label(str(weights[j][i]).replace("-", "−"))
            assert label.y == approx(np.interp(label.x, *np.transpose([start, end])), abs=2)
            (edge,) = (
                line
                for line in picture.lines
                if len(line.points) == 2 and abs(line.points - [start, end]).max() < 2
            )
            sign = "Positive" if weights[j][i] > 0 else "Negative"
            assert edge.colour == picture.key(f"{sign} weight")
            # A frame parts the number from its edge, which could pass for a minus sign.
            at, frames = (label.x, label.y), (line.points for line in picture.lines)
            assert any(len(p) == 5 and p[:4].mean(axis=0) == approx(at, abs=1) for p in frames)


@pytest.mark.parametrize("block", ["{explore: {show: boundary, controls: [bias]}}", "replay"])
def test_a_player_opens_on_the_model_as_it_is_given(drawn, block):
    # Every row is right from the start, so training moves nothing.
    data, model = "[[1, 5, no], [2, 1, yes], [6, 2, yes]]", "{weights: [2, -3], bias: 3}"
    graph = Graph(drawn(block, classes="[no, yes]", data=data, model=model, train="{}"))
    assert_regions(graph, lambda x, y: "yes" if 2 * x - 3 * y + 3 >= 0 else "no")


def test_a_slope_with_many_digits_is_printed_whole(drawn):
    inputs, model = "{a: {range: [0, 3]}}", "{weights: 1.2345678, activation: identity}"
    labels = Picture(drawn("{curve: {slope: yes}}", inputs=inputs, model=model)).labels
    assert any("slope" in label.text and "1.23" in label.text for label in labels)
