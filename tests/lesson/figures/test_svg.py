import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from specs import AND, saved
from svg_reader import Picture

from perceptron.lesson.explain import style
from perceptron.lesson.figures import svg
from perceptron.lesson.figures.geometry import corners
from perceptron.lesson.figures.lettering import fitted, text_width, wrapped
from perceptron.lesson.figures.marks import Chart, Fill, Label, Markers, Stroke
from perceptron.lesson.figures.svg import draw


def downloaded(*marks, alt="A figure"):
    return svg.standalone(draw(Chart(300, marks)), alt)


def test_a_long_path_does_not_drift():
    points = np.random.default_rng(0).uniform(-50, 400, (2000, 2))
    (line,) = Picture(downloaded(Stroke([points]))).lines
    assert abs(line.points - points).max() < 0.051


def test_every_class_has_its_own_shape_about_its_own_point():
    shapes = {style.class_shape(index) for index in range(20)}
    drawings = {downloaded(Markers([(30.04, 70)], shape, 10)) for shape in shapes}
    assert len(drawings) == 8
    for (marker,) in (Picture(drawing).markers for drawing in drawings):
        assert (marker.x, marker.y) == (30, 70) and 8.5 < marker.size < 12.5


def test_empty_live_marks_are_there_for_frames_to_fill():
    chart = Chart(50, [Stroke([])], live=[Label(1, 2, ""), Stroke([]), Fill([])])
    found = [(e.get("id"), e.tag) for e in ElementTree.fromstring(draw(chart, moving=True))]
    assert found == [("live2", "path"), ("live1", "path"), ("live0", "text")]  # by layer
    assert len(ElementTree.fromstring(draw(chart))) == 0


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ('</text><b id="x" fill="#123456">&amp;', '</text><b id="x" fill="#123456">&amp;'),
        ("a\nb\tc\x00\x1b\uffff\ud800", "a b c\ufffd\ufffd\ufffd\ufffd"),
        ("גיל (שנים)", "\u202bגיל (שנים)\u202c"),
        ("Age גיל", "Age גיל"),
    ],
)
def test_users_text_stays_text(typed, read):
    drawing = draw(Chart(50, [Label(9, 9, typed)]))
    for text in (svg.standalone(drawing, typed), svg.inline(drawing, "name", typed)):
        assert [label.text for label in Picture(text.encode()).labels] == [read]
    assert Picture(svg.thumbnail(drawing).encode()).labels == []


def test_an_accent_takes_no_room_and_a_chinese_character_takes_a_square():
    assert text_width("Gro\u0308ße") == text_width("Größe") == text_width("Große")
    assert text_width("年龄", 10) == 20


def test_quotation_marks_take_a_square_only_among_chinese_characters():
    assert text_width("“蓝”的一行", 10) == 60
    assert fitted("“蓝”的一行", 55, 10) == "“蓝”的…"
    assert text_width("“a”", 10) < 20


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Has webbed feet", ["Has webbed", "feet"]),
        ("x 年龄与收入的比率", ["x 年龄与收入的", "比率"]),
        ("Netto-Einkommen", ["Netto-", "Einkommen"]),
        ("Jahreseinkommen", ["Jahreseinko-", "mmen"]),
    ],
)
def test_lines_break_where_their_script_allows(text, lines):
    assert wrapped(text, 72, 10) == lines
    assert fitted(text, 72, 10).endswith("…") and text_width(fitted(text, 72, 10), 10) <= 72


def test_a_lesson_is_drawn_without_matplotlib(tmp_path):
    script = (
        "import pathlib, sys; from perceptron.lesson.page.build import build;"
        "files = build(pathlib.Path(sys.argv[1]), 'lesson').files;"
        "print('thumbnail.svg' in files, 'matplotlib' in sys.modules)"
    )
    command = [sys.executable, "-c", script, saved(tmp_path, AND)]
    assert subprocess.check_output(command, text=True).split() == ["True", "False"]


@pytest.mark.parametrize("way", [(0, 1), (0, -1), (1, 0), (-1, 0), (2, -3)])
def test_a_straight_stretch_has_no_corner_whichever_way_it_runs(way):
    line = np.outer(range(9), way) + np.random.default_rng(0).normal(0, 1e-13, (9, 2))
    path = np.vstack([line, line[-1] + (5, 7)])
    assert np.array_equal(corners(path), path[[0, 8, 9]])
