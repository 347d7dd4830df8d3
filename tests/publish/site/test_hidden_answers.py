"""But for the problem that it states, a site is the same whatever its hidden answers are."""

import re
import shutil

import pytest
from sites import build, command, contents, make_site, soup, write
from specs import refusal, saved

from perceptron.lesson.page.build import build as lesson_of
from perceptron.publish.site.site import Site

HOMEWORK = """\
title: Homework
data: and
model: {model}
train: {{rate: {rate}, epochs: 3}}
cases: {{a: [{x}, 1]}}
page:
  - text: Hand it in on Friday.
  - fold:
      title: Part one
      blocks:
        - question: {{ask: "What is z?", answer: cases.a.z, answers: no}}
  - question: {{ask: "Which class?", answer: cases.a.class, answers: no}}
  - question: {{ask: "Which bias?", answer: model.bias, answers: no}}
"""
NEURONS = ["{weights: [3, 1], bias: 7}", "{weights: [-2, -9], bias: -4}"]
NETWORKS = [f"{{hidden: [{{units: 2, activation: tanh}}], weights: [{w}, 1]}}" for w in (3, -1)]
PLAIN = "data: and\ntrain: {}\n"
HIDDEN = f"{PLAIN}page: [exercise: {{answers: no}}]\n"


def published(root, homework, host):
    files = {
        "experiments/homework.yaml": homework,
        "experiments/open.yaml": PLAIN,
        "docs/homework.yaml": homework,
        "docs/index.md": "<!-- perceptron: gallery -->",
    }
    make_site(root, files)
    if host == "lab":
        write(root, {"docs/editor.md": "<!-- perceptron: editor -->"})
        config = root / "mkdocs.yml"
        config.write_text(config.read_text().replace("perceptron", "perceptron: {lab: true}"))
    if host == "export":
        assert command(root, "perceptron", "export", "plain").returncode == 0
        return contents(root / "plain")
    return {name: held for name, held in contents(build(root)).items() if ".gz" not in name}


@pytest.mark.parametrize(
    ("host", "models"), [("mkdocs", NEURONS), ("lab", NEURONS), ("export", NETWORKS)]
)
def test_no_built_file_depends_on_a_hidden_answer(tmp_path, host, models):
    sites = []
    for model, rate, x in zip(models, (0.1, 0.7), (5, 8), strict=True):
        shutil.rmtree(root := tmp_path / "course", ignore_errors=True)
        sites.append(published(root, HOMEWORK.format(model=model, rate=rate, x=x), host))
    givens = re.compile(rb'<div class="pc-givens">.*?Stop after.*?</div>', re.DOTALL)
    first, second = ({name: givens.sub(b"", held) for name, held in s.items()} for s in sites)
    assert first.keys() == second.keys()
    assert [name for name in first if first[name] != second[name]] == []
    assert any(b"What is z?" in held for held in first.values())
    assert any(name.endswith("open-results.json") for name in first)
    if host == "lab":
        assert not soup(root / "site/experiments/homework/index.html").select(".pc-edit")
        assert b"homework.yaml" not in first["editor/index.html"]


def endings(tmp_path, text):
    files = lesson_of(saved(tmp_path, text), "experiments/a").files
    return {name.rpartition(".")[2] for name in files if name.startswith("a")}


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("", {"yaml", "json", "csv", "ipynb", "svg"}),
        ("downloads: yes", {"yaml", "json", "csv", "ipynb", "svg"}),
        ("downloads: no", set()),
        ("downloads: []", set()),
        ("downloads: Notebook", {"ipynb"}),
        ("downloads: [figures, csv]", {"svg", "csv"}),
        ("downloads: [spec, results]", {"yaml", "json"}),
    ],
)
def test_a_spec_chooses_its_downloads(tmp_path, asked, expected):
    assert endings(tmp_path, PLAIN + asked) == expected


def test_a_lesson_without_downloads_does_not_announce_any(tmp_path):
    lesson = lesson_of(saved(tmp_path, HIDDEN), "experiments/a")
    assert list(lesson.files) == ["thumbnail.svg"]
    assert "Download" not in lesson.markdown


@pytest.mark.parametrize("kind", ["spec", "results", "csv", "notebook", "figures"])
def test_asking_for_a_download_beside_hidden_answers_is_a_fault(tmp_path, kind):
    said = refusal(tmp_path, f"{HIDDEN}downloads: [{kind}]\n")
    assert f"4: The `{kind}` download would give away" in said


def test_an_unknown_download_is_a_fault(tmp_path):
    assert "notebook" in refusal(tmp_path, f"{PLAIN}downloads: [notbook]\n")


def test_an_example_cannot_show_the_spec(tmp_path):
    page = "# Home\n\n<!-- perceptron: example a.yaml -->"
    write(tmp_path, {"experiments/a.yaml": HIDDEN, "docs/index.md": page})
    for _ in ("cold", "cached"):
        site = Site(tmp_path)
        body = site.expand(page, "index.md", tmp_path / "docs/index.md")
        assert [(fault.line, "`answers: no`" in fault.cause) for fault in site.faults] == [
            (3, True)
        ]
        assert "data: and" not in "".join(chunk.text for chunk in body)


def test_a_lab_beside_hidden_answers_is_a_fault(tmp_path):
    said = refusal(tmp_path, f"{PLAIN}page:\n- lab\n- exercise: {{answers: no}}\n")
    assert "4: `lab` would let a student work out" in said


def test_the_author_is_told_of_a_block_that_may_show_a_hidden_answer(tmp_path):
    asked = "- question: {ask: Which weights, answer: model.weights, answers: no}\n"
    spec = saved(tmp_path, f"{PLAIN}page:\n{asked}- rule\n- steps\n- formula: {{symbols: yes}}\n")
    [note] = lesson_of(spec, "experiments/a").notes
    assert note.line == 6 and "`steps` may give away `model.weights`" in note.cause
