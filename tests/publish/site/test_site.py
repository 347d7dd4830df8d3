import re

import pytest
from sites import NEURON, QUICK, command, make_site

from perceptron import limits
from perceptron.lesson.blocks import BLOCKS
from perceptron.publish.site.site import Site
from perceptron.read.spec.data import Generate
from perceptron.read.spec.model import Hidden
from perceptron.read.spec.train import Train


def expanded(root, markdown):
    site = Site(make_site(root, {"docs/page.md": markdown}))
    body = site.expand(markdown, "page.md", root / "docs/page.md")
    return body and "\n\n".join(chunk.text for chunk in body), site.faults


def test_the_reference_has_every_key_and_block(tmp_path):
    text, faults = expanded(tmp_path, "<!-- perceptron: reference -->")
    assert not faults
    assert all(f"### `{name}`" in text for name in [*BLOCKS, "model.hidden", "inputs.NAME"])
    for model in (Train, Hidden, Generate, *BLOCKS.values()):
        assert all(f"| `{f.alias or key}` |" in text for key, f in model.model_fields.items())
    assert "`moons`" in text


def test_the_limits_are_those_that_are_enforced(tmp_path):
    text, _ = expanded(tmp_path, "Before\n<!-- perceptron: limits -->\nAfter")
    assert f"| {limits.EPOCHS.most:,} | epochs |" in text
    assert text.startswith("Before") and text.endswith("After")


def test_an_example_shows_a_spec_and_its_products(tmp_path):
    make_site(tmp_path, {"experiments/week/a.yaml": NEURON})
    text, _ = expanded(tmp_path, "<!-- perceptron: example experiments/week/a.yaml -->")
    assert NEURON in text and "<svg" in text and "<math" in text
    assert "(experiments/week/a.md)" in text


@pytest.mark.parametrize(
    ("directive", "hint"),
    [("galery", '"gallery"'), ("example spum.yaml", '"spam.yaml"')],
)
def test_a_mistyped_directive_is_a_located_fault(tmp_path, directive, hint):
    make_site(tmp_path, {"experiments/spam.yaml": QUICK})
    _, [fault] = expanded(tmp_path, f"# Title\n\n<!-- perceptron: {directive} -->\n")
    assert (fault.file.name, fault.line) == ("page.md", 3)
    assert hint in fault.cause


def test_a_broken_spec_keeps_its_place_and_shows_the_line(tmp_path):
    broken = "title: <b>Broken</b>\norder: 1\nmodle: {}\n"
    site = Site(make_site(tmp_path, {"experiments/a.yaml": QUICK, "experiments/b.yaml": broken}))
    assert site.outline.children[0].title == "<b>Broken</b>"
    page = "".join(chunk.text for chunk in site.pages()["experiments/b.md"])
    assert "experiments/b.yaml:3" in page
    assert '<mark data-line="3">modle: {}</mark>' in page
    assert "Did you mean" in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("page", "noted"), [("[code: predict]", "code"), ("[try]", "try"), ("[try: {still: no}]", "")]
)
def test_the_author_is_told_of_a_block_that_needs_the_lab(tmp_path, page, noted):
    make_site(tmp_path, {"experiments/a.yaml": f"{NEURON}page: {page}"})
    for call in (["mkdocs", "build", "--strict"], ["perceptron", "export", "plain"]):
        done = command(tmp_path, *call)
        assert done.returncode == 0
        assert re.findall(r"note: `(\w+)` needs `lab: true`", done.stderr) == [noted] * bool(noted)
