"""The pictures are read back pixel by pixel."""

import re
import shutil
import subprocess
from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from perceptron.lesson.explain.style import COLOURS, SHAPES
from perceptron.lesson.figures import marks
from perceptron.lesson.figures.geometry import rectangle
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Markers, Stroke
from perceptron.lesson.figures.matplotlib_painter import MissingFont, paint

# Each kind of mark, and the box that its ink must fill: left, top, right, bottom.
SAMPLES = {
    Stroke: (Stroke([[(100, 20), (200, 60)]], width=10), (95, 15, 205, 65)),
    Fill: (Fill([rectangle(30, 10, 90, 40)]), (30, 10, 90, 40)),
    Disc: (Disc(300, 30, 20, width=4), (278, 8, 322, 52)),
    Markers: (Markers([(50, 20), (80, 70), (np.inf, 0)], size=11), (45, 15, 85, 75)),
    Label: (Label(200, 30, "H", align="left", size=40), (204, 15, 226, 44)),
}


def pixels(*drawn, **chart):
    return imread(BytesIO(paint(Chart(100, drawn, **chart), "png", "")))[..., :3]


def inked(picture):
    down, across = np.nonzero(picture.min(axis=2) < 0.6)
    return np.array([across.min(), down.min(), across.max(), down.max()]) * 100 / len(picture)


@pytest.mark.parametrize(
    "kind", [v for v in vars(marks).values() if isinstance(v, type) and Mark in v.__mro__[1:]]
)
def test_every_kind_of_mark_is_painted_in_its_place(kind):
    mark, box = SAMPLES[kind]
    assert inked(pixels(mark)) == pytest.approx(box, abs=1)


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
@pytest.mark.parametrize(("mark", "box"), SAMPLES.values())
def test_a_pdf_has_the_same_geometry(mark, box):
    pdf = paint(Chart(100, [mark]), "pdf", "")
    png = subprocess.check_output(["pdftoppm", "-png", "-r", "288"], input=pdf)
    assert inked(imread(BytesIO(png))) == pytest.approx(box, abs=1)


def test_only_a_clipped_mark_stops_at_the_axes():
    whole, area = [rectangle(10, 10, 400, 90)], (50, 20, 300, 60)
    assert inked(pixels(Fill(whole, clipped=True), area=area)) == pytest.approx(area, abs=1)
    assert inked(pixels(Fill(whole), area=area)) == pytest.approx((10, 10, 400, 90), abs=1)


def test_layers_tints_and_dashes():
    picture = pixels(
        Stroke([[(0, 50), (400, 50)]], width=8, dash=(10, 30), colour="red"),
        Fill([rectangle(0, 0, 440, 100)], opacity=0.5, colour="blue"),
    )
    tint = (np.array(to_rgb(COLOURS["blue"])) + 1) / 2
    assert picture[200, 4 * 45] == pytest.approx(to_rgb(COLOURS["red"]), abs=0.01)
    assert picture[200, 4 * 53] == pytest.approx(tint, abs=0.01)


def test_a_triangle_points_up_and_every_shape_is_its_own():
    ink = {
        shape: pixels(Markers([(50, 50)], shape, 60)).min(axis=2) < 0.6 for shape in ["o", *SHAPES]
    }
    assert ink["^"][4 * 30].sum() < ink["^"][4 * 70].sum()
    assert len({each.tobytes() for each in ink.values()}) == len(ink)


def test_a_label_is_never_read_as_maths_whatever_the_users_settings():
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        picture = pixels(Label(0, 50, r"$\alpha$ $\frac{$", align="left"))
    assert picture.shape == (400, 1760, 3)
    assert inked(picture)[2] > 110


def test_a_sign_that_the_usual_font_lacks_is_found_in_another():
    pdf = paint(Chart(100, [Label(200, 50, "a ⦾")]), "pdf", "")
    assert len(set(re.findall(rb"/BaseFont /\w+\+(\S+)", pdf))) == 2
    assert b"LastResort" not in pdf


def test_a_character_in_no_font_is_refused():
    with pytest.raises(MissingFont):
        pixels(Label(200, 50, "\U000e0fff"))
