"""Awkward text in every place that a user can write, and each output read back by a parser."""

import csv
import json
import re
import shutil
import subprocess
from io import BytesIO, StringIO
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import nbformat
import pages
import pytest
import yaml
from babel.messages.pofile import read_po, write_po
from bs4 import BeautifulSoup
from long_form import long
from sites import build, command, contents, soup, write

from perceptron.lab.live.requests import answer
from perceptron.publish.export.figures import figure_files
from perceptron.publish.export.plain_site import export
from perceptron.publish.homework.worksheets import handouts
from perceptron.publish.site.own_messages import blank_catalogue

# It starts as a formula does, and has a whole tag early, since a figure shortens long labels.
VISIBLE = "=<x-hit>\"'&lt; ]]> {1:SA:=a} $b$ \\hit %#~^_ ../c\\d *e* [f](g) |;=cmd"
OPENING = VISIBLE.partition(" $")[0]
AWKWARD = f"{VISIBLE} \u202e\u200f"  # a table loses these marks as it is read
# In prose, emphasis, links and maths are meant to work.
PROSE = AWKWARD.replace("*e* [f](g)", "* [").replace("$b$", "$")
LINES = "\n\n# h\n=i"
PAGE = [
    *("data", "formula", "calculation", "table", "steps", "outcome", "scores", "confusion"),
    *("weights", "history", "replay", "explore", "diagram", "contributions"),
    {"exercise": ["classify", "update", "table", "mistakes", "line", "converges"]},
    {"question": {"ask": PROSE, "answer": "cases.one.class"}},
]


def said(place):
    return f"{AWKWARD} {place}"


def table(rows):
    csv.writer(out := StringIO()).writerows(rows)
    return out.getvalue()


def own_words():
    """A lesson, its data and its roster."""
    first, kind, target, odd, even = (f"{VISIBLE} {n}" for n in ("a", "b", "c", "odd", "even"))
    no, yes = said("no"), said("yes")
    rows = [[n, odd if n % 2 else even, yes if n > 2 else no] for n in range(8)]
    shared = {
        "title": said("title") + LINES,
        "summary": said("summary") + LINES,
        "label": said("label"),
        "train": {"epochs": 3},
    }
    filed = shared | {
        "data": {"file": "rows.csv", "target": target, "source": said("source"), "publish": True},
        "cases": {name: {first: 1, kind: odd} for name in ("one", said("case"))},
        "compare": {said("other"): {"train": {"rate": 2}}},
        "page": [*PAGE, {"boundary": {"caption": PROSE}}],
    }
    live = shared | {
        "inputs": {first: said("input") + LINES, "second": said("second")},
        "classes": [no + LINES, yes],
        "data": "and",
        "cases": {"one": [1, 1]},
        "page": [*PAGE, {"lab": {"controls": "all", "goal": {"score.wrong": 0}, "task": yes}}],
    }
    return {
        "experiments/filed.yaml": yaml.safe_dump(filed, sort_keys=False),
        "experiments/live.yaml": yaml.safe_dump(live, sort_keys=False),
        "experiments/rows.csv": table([[first, kind, target], *rows]),
        "roster.csv": table([["name", "id"], [said("name") + LINES, said("id")], ["Other", "007"]]),
    }


def own_messages():
    """Plain lessons, on a site that has reworded every message."""
    catalogue = read_po(BytesIO(blank_catalogue("en")))
    for message in catalogue:
        if message.id and message.context != "in a number":
            forms = [f"{PROSE} {form}" for form in message.id] if message.pluralizable else None
            message.string = forms or f"{PROSE} {message.id}"
    write_po(written := BytesIO(), catalogue)
    plain = {"data": "and", "train": {"epochs": 3}, "cases": {"one": [1, 1]}}
    return {
        "locale/en.po": written.getvalue().decode(),
        "experiments/filed.yaml": json.dumps(plain),
        "experiments/live.yaml": json.dumps(plain | {"page": [*PAGE, {"lab": "all"}]}),
        "roster.csv": "name\nOne\nOther\n",
    }


@pytest.fixture(scope="module", params=[own_words, own_messages])
def root(request, tmp_path_factory):
    files = {
        "mkdocs.yml": "site_name: A\ntheme: {name: material, font: false}\nplugins: [perceptron]",
        "docs/index.md": "<!-- perceptron: gallery -->\n\n<!-- perceptron: example live.yaml -->",
    }
    return write(tmp_path_factory.mktemp("awkward"), files | request.param())


@pytest.fixture(scope="module")
def site(root):
    return build(root)


def specs(root):
    return sorted(root.glob("experiments/*.yaml"))


def read(html):
    """Its words, once it is seen to hold no element of the user's."""
    page = BeautifulSoup(html, "html.parser")
    assert not [str(each.parent)[:300] for each in page.select("x-hit, a[href=g], a[href$='/g']")]
    assert not [each for each in page.select("em, h1") if each.text in ("e", "h")]
    return page.text


def check_site(site):
    for file in site.rglob("*.html"):
        assert "<x-hit>" in read(file.read_text("utf-8")) or file.name == "404.html"
    for name in ("filed", "live"):
        assert OPENING in soup(site / "experiments" / name / "index.html").article.text


def check_cells(text):
    rows = list(csv.reader(StringIO(text.removeprefix("\ufeff"), newline="")))
    assert len({len(row) for row in rows}) == 1
    # A spreadsheet may split at any of these.
    cells = [part for row in rows for cell in row for part in re.split("[;\t\n]", cell)]
    assert not [cell for cell in cells if re.match(r"\s*[=+@]", cell)]
    return " ".join(cell for row in rows for cell in row)


def test_pages_and_their_slides(site):
    check_site(site)


@pytest.mark.parametrize("root", [own_words], indirect=True)
def test_a_name_is_shown_whole(site):
    page = soup(site / "experiments/live/index.html").article
    assert " ".join((said("title") + LINES).split()) in " ".join(page.h1.text.split())
    for place in ("summary", "input", "second", "no", "yes"):
        assert said(place) in page.text


def test_downloads_and_frames(site):
    files = contents(site / "experiments")
    assert {Path(name).suffix for name in files} >= {".svg", ".csv", ".ipynb", ".js", ".json"}
    for name, content in files.items():
        if name.endswith(".svg"):
            assert not ElementTree.fromstring(content).findall(".//{*}x-hit")
        elif name.endswith(("steps.csv", "epochs.csv")):
            check_cells(content.decode())
        elif name.endswith(".js"):
            held = json.loads(content.decode().partition("=")[2])
            for frame in filter(None, held["frames"]):
                for (kind, *_), parts in zip(held["slots"], frame, strict=True):
                    read("".join(held["pieces"][part] for part in parts) * (kind == "html"))
        elif name.endswith(".ipynb"):
            for cell in nbformat.reads(content.decode(), 4).cells:
                if cell.cell_type == "code":
                    compile(cell.source, name, "exec")
                else:
                    assert not pages.hosted(cell.source, strict=False).findall(".//x-hit")


def test_the_lab_and_the_spec_that_it_saves(site):
    live = soup(site / "experiments/live/index.html").find("pc-live")
    asked = {name: json.loads(live[f"data-{name}"]) for name in ("options", "wording")}
    asked["state"] = json.loads(live["data-start"])
    for name in ("show", "reset", "row", "line", "save"):
        act = {"name": name, "sees_weights": True}
        made = json.loads(answer("lab", json.dumps(asked | {"act": act}), {}))
        asked["state"] = made["state"]
        assert OPENING in read("".join(made["parts"].values()))
    saved, spec = yaml.load(made["file"], yaml.BaseLoader), made["state"]["spec"]
    # Within an epoch the file holds the weights that were reached, so those two keys differ.
    assert all(saved[key] == spec[key] for key in spec.keys() - {"model", "train"})


def test_the_editor(root, site):
    live = soup(site / "experiments/live/index.html").find("pc-live")
    wording = json.loads(live["data-wording"])
    files = {file.name: file.read_bytes() for file in root.glob("experiments/*.csv")}
    for file in specs(root):
        asked = {"spec": file.read_text("utf-8"), "wording": wording}
        made = json.loads(answer("lesson", json.dumps(asked), files))
        assert OPENING in read(made["html"]) and not made["faults"]


def test_worksheets_and_their_key(root):
    for file in specs(root):
        files = handouts(file, roster=root / "roster.csv").files
        assert OPENING in read(files["worksheets.html"].decode())
        assert OPENING in read(files["answer-key.html"].decode())
        assert "<x-hit>" in check_cells(files["answer-key.csv"].decode())


def test_moodle(root):
    for file in specs(root):
        [quiz] = map(ElementTree.fromstring, handouts(file, "moodle", 1).files.values())
        texts = [each.text or "" for each in quiz.findall(".//*[@format='html']/text")]
        assert OPENING in "".join(map(read, texts))
        for question in quiz.findall("question[@type='cloze']"):
            gaps = re.findall(r"\{(\d*:\w+)?", question.findtext("questiontext/text"))
            assert gaps and set(gaps) <= {"1:NUMERICAL", "1:MULTICHOICE"}
        assert {each.text.count("/") for each in quiz.findall(".//category/text")} == {3}


def test_qti(root):
    for file in specs(root):
        [archive] = (ZipFile(BytesIO(each)) for each in handouts(file, "qti", 1).files.values())
        assert all(re.fullmatch(r"(\w+/)?[\w-]+\.(xml|svg)", name) for name in archive.namelist())
        trees = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist()]
        texts = [
            each.text for tree in trees for each in tree.findall(".//*[@texttype='text/html']")
        ]
        assert OPENING in "".join(map(read, texts))


@pytest.mark.parametrize("kind", ["svg", long("pdf"), "tex"])
def test_figures_and_their_names(root, kind):
    file = root / "experiments/live.yaml"
    files, _ = figure_files(file, kind, frames=False)
    assert all(re.fullmatch(rf"live[\w-]*\.{kind}", name) for name in files)
    if kind == "svg":
        drawings = [ElementTree.fromstring(content) for content in files.values()]
        assert not any(each.findall(".//{*}x-hit") for each in drawings)
        assert any("<x-hit>" in "".join(each.itertext()) for each in drawings)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX Live")
def test_latex(root, tmp_path):
    for file in specs(root):
        name = f"{file.stem}.tex"
        (tmp_path / name).write_bytes(figure_files(file, "tex", frames=False)[0][name])
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
        done = subprocess.run(latex, cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-1000:]


def test_the_plain_export(root, tmp_path):
    for path, content in export(root / "mkdocs.yml")[0].items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    done = command(tmp_path, "mkdocs", "build", "--strict")
    assert done.returncode == 0, done.stderr
    check_site(tmp_path / "site")
