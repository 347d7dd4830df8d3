"""Every generated word goes through a catalogue, and every number follows its language."""

import gettext
import json
import re
import runpy
from pathlib import Path

import pages
import pytest
from babel.messages.pofile import read_po
from combinations import Combination
from pages import worksheets
from sites import build as build_site
from sites import make_site, soup
from specs import AND, RandomSpec, refusal, saved

from perceptron import Refusal, language
from perceptron.lesson.blocks import BLOCKS
from perceptron.lesson.explain import notation
from perceptron.lesson.page.build import build
from perceptron.publish.export.terminal_report import as_json, readable

ROOT = Path(__file__).parents[3]
PLACEHOLDER = re.compile(r"\{\w+\}")
NOT_ENGLISH = {
    *("sin", "cos", "exp", "log", "abs", "sqrt"),
    *("import", "numpy", "def", "predict", "return", "array", "float"),  # in a `code` block
    "tanh",
    "max",
    "argmax",
    "softmax",
    "relu",
    "CSV",
    "Adaline",
    "AND",
    "NAND",
    "NOR",
    "XOR",
}
SELDOM_DRAWN = {
    "model: {activation: identity}\ntrain: {}": "[formula, rule, replay, residuals]",
    "train: {}": "[update, weight_space, lab, question: {ask: Ж, answer: geometry.separable}]",
    "train: {loss: hinge, runs: 3, folds: 2}": "[losses, loss_surface, runs, folds, roc]",
    "train: {epochs: 2}": "[outcome, confusion]",
    "model: {hidden: [{units: 2}], activation: sigmoid}\ntrain: {epochs: 3}": "[hidden_space, lab]",
}
CYRILLIC = str.maketrans(dict.fromkeys("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "ж"))


class Pseudo(gettext.NullTranslations):
    """Leaves no Latin letter in a message, so that any on the page came by another way."""

    def gettext(self, message):
        parts = re.split(r"(\{\w+\})", message)
        return "".join(part if part[:1] == "{" else part.translate(CYRILLIC) for part in parts)

    def ngettext(self, one, many, count):
        return self.gettext(many)

    def pgettext(self, context, message):
        return self.gettext(message)


def everything_read(lesson) -> str:
    """The page, its labels for screen readers and scripts, its frames and its tables."""
    page = pages.hosted(lesson.markdown)
    frames = [frame for player in page.iter("pc-player") for frame in pages.frames(lesson, player)]
    changing = [text for frame in frames for (kind, *_), text in frame.items() if kind != "d"]
    nodes = [*page.iter(), *pages.parsed(" ".join(set(changing)), strict=False).iter()]
    spoken = ("aria-label", "title", "data-play", "data-pause", "data-loading", "data-failed")
    spoken += ("data-right", "data-wrong", "data-unread")
    texts = [text for n in nodes for text in (n.text, n.tail, *map(n.get, spoken)) if text]
    tables = [
        held.decode().partition("\n")[0] for name, held in lesson.files.items() if ".csv" in name
    ]
    return " ".join(texts + tables)


def test_no_english_is_left_outside_the_catalogues(tmp_path, monkeypatch, long):
    pseudo = language.Language("en", Pseudo(), ",", ".")
    monkeypatch.setattr(notation, "language", lambda *_: pseudo)
    english, blocks = set(), set()
    for seed in range(120 if long else 12):
        drawn = Combination(seed) if seed % 2 else RandomSpec(seed // 2)
        drawn.spec.pop("language", None)
        file = drawn.save(tmp_path)
        try:
            lesson = build(file, "lesson", tmp_path)
        except Refusal:
            continue
        read = everything_read(lesson)
        if seed % 10 == 0:
            sheets = "".join(worksheets(file, 1).values())
            read += re.sub(r"<style>.*?</style>|<[^>]*>", " ", sheets, flags=re.DOTALL)
        theirs = json.dumps(
            [drawn.spec.get(key) for key in ("inputs", "classes", "output", "label")]
        )
        theirs += f"{list(drawn.spec.get('cases', ()))} {list(drawn.spec.get('compare', ()))}"
        theirs += "".join(table.read_text(encoding="utf-8") for table in tmp_path.glob("*.csv"))
        read = re.sub(r"\w*…", "", read)  # the author's word, cut short
        own = set(re.findall("[a-z]+", f"{theirs} {drawn.spec.get('data')} spec".casefold()))
        own -= BLOCKS.keys() | {"rows", "file", "target", "seed", "shape", "noise", "gate"}
        english |= {w for w in re.findall("[A-Za-z]{3,}", read) if w.casefold() not in own}
        blocks |= set(re.findall(r"\w+", str(drawn.spec.get("page")))) & BLOCKS.keys()
    for keys, page in SELDOM_DRAWN.items():
        spec = f"title: Ж\ndata: {{generate: {{shape: blobs, rows: 12}}}}\n{keys}\npage: {page}"
        read = everything_read(build(saved(tmp_path, spec), "lesson", tmp_path))
        english |= set(re.findall("[A-Za-z]{3,}", read))
        blocks |= set(re.findall(r"\w+", page)) & BLOCKS.keys()
    assert english - NOT_ENGLISH - {"rows"} == set()
    if long:
        assert BLOCKS.keys() - blocks <= {"text", "fold", "images"}


@pytest.fixture(scope="module")
def wanted():
    return runpy.run_path(str(ROOT / "scripts/update_catalogues.py"))["template"]()


@pytest.mark.parametrize("code", language.language_codes()[1:])
def test_a_catalogue_has_every_message_with_its_placeholders(code, wanted):
    with (language.CATALOGUES / f"{code}.po").open("rb") as stream:
        catalogue = read_po(stream)
    assert {(m.context, m.id) for m in catalogue} == {(m.context, m.id) for m in wanted}
    for message in filter(lambda message: message.id, catalogue):
        english, own = (t if message.pluralizable else [t] for t in (message.id, message.string))
        assert all(own), message.id
        known = set(PLACEHOLDER.findall(" ".join(english)))
        assert set(PLACEHOLDER.findall(" ".join(own))) == known, message.id


def test_german_has_decimal_commas_everywhere_but_in_the_results(tmp_path):
    prose = "text: 'Also $w = {{ model.weights }}$, etwa {{ score.accuracy | percent }}.'"
    spec = f"language: de-DE\n{AND}page: [{prose}, formula, steps, boundary, replay, exercise]"
    lesson = build(file := saved(tmp_path, spec), "lesson")
    read = everything_read(lesson) + readable(file)
    assert not re.search(r"\d\.\d", read)
    assert "w = (0,2; 0,1) und b = −0,3" in read
    assert "w=(0,2;0,1), etwa 100 %" in pages.words(pages.hosted(lesson.markdown))
    assert "1;1;0;0;0;0;1;0;0;-0,1" in lesson.files["lesson-steps.csv"].decode()
    english = json.loads(as_json(saved(tmp_path, AND)))
    del english["score"]["losses"], english["train"]["progression"]  # which no download has
    assert json.loads(lesson.files["lesson-results.json"]) == english


def test_plurals_follow_the_count(tmp_path):
    spec = "language: de\ndata: and\ntrain: {epochs: %d}\npage: [outcome]"
    assert "von 1 Epoche," in build(saved(tmp_path, spec % 1), "a").markdown
    assert "von 2 Epochen," in build(saved(tmp_path, spec % 2), "a").markdown


def test_a_language_that_we_lack_is_refused_at_its_line(tmp_path):
    assert re.match(r"spec.yaml:3: .*tlh.* en, de", refusal(tmp_path, f"{AND}language: tlh"))


@pytest.mark.parametrize(
    ("theme", "option", "own", "said"),
    [
        ("de", "", "", "Schritt"),
        ("fi", "", "", "Step"),
        ("de", "language: en", "", "Step"),
        ("en", "language: de", "", "Schritt"),
        ("de", "language: de", "language: en", "Step"),
    ],
)
def test_the_spec_wins_over_the_plugin_and_that_over_the_theme(tmp_path, theme, option, own, said):
    make_site(tmp_path, {"experiments/and.yaml": f"{AND}page: [steps]\n{own}"})
    for settings in ("theme: material\nplugins: [perceptron]", None):  # the first fills the cache
        chosen = (
            f"theme: {{name: material, language: {theme}}}\nplugins: [perceptron: {{{option}}}]"
        )
        (tmp_path / "mkdocs.yml").write_text(f"site_name: A\n{settings or chosen}", "utf-8")
        site = build_site(tmp_path)
    assert f"{said} 1 (" in soup(site / "experiments/and/index.html").text
    assert said in readable(tmp_path / "experiments/and.yaml")
