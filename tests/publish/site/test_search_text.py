"""What the search index reads of a page, and that readers get the page back whole."""

import re

import pytest
from markdown import markdown
from pages import parsed, words
from specs import saved

from perceptron.lesson.explain.latex import latex
from perceptron.lesson.explain.markup import plain
from perceptron.lesson.page.build import build
from perceptron.publish.site.placeholders import Placeholders

NEURON = "model: {weights: [1, 1], bias: -1}\n"


def both(folder, spec, **files):
    """The page as the index reads it, and as it is published."""
    placeholders = Placeholders()
    body = build(saved(folder, spec, **files), "lesson", folder).body
    indexed = placeholders.without_drawings(markdown(placeholders.markdown(body)))
    return indexed, placeholders.restored(indexed)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"w_i \leftarrow w_i + \alpha (y - \hat{y}) x_1", "wᵢ ← wᵢ + α(y − ŷ)x₁"),
        (r"\frac{1}{1 + e^{-z}}", "1/(1 + e^(−z))"),
        (r"\mathbf{w} \cdot \mathbf{x} < -1", "w ⋅ x &lt; −1"),
        (r"\sqrt{x_1^2 + 10^{-3}}", "√(x₁² + 10⁻³)"),
        (r"(+1, -2)", "(+1, −2)"),
    ],
)
def test_a_formula_reads_as_one_line(source, text):
    assert plain(str(latex(source))) == text


def test_a_blocks_words_are_found_and_its_solutions_are_not(tmp_path):
    spec = "model: {weights: [1, 1], threshold: 1}\nclasses: [Gentoo, Adélie]\n"
    indexed, published = both(tmp_path, spec + "page: [formula, diagram, table, exercise]")
    assert {"Gentoo", "Adélie", "Predicted"} <= set(words(parsed(indexed)).split())
    assert "Find z" in published
    assert "Find z" not in indexed
    assert "data-pc-held" not in published


@pytest.mark.parametrize("stop", ["", ",", ".", ";", ":", "?"])
def test_markdown_between_two_formulas_is_read(tmp_path, stop):
    _, published = both(tmp_path, NEURON + f"page: [text: 'Call it $x${stop} a **bold** $y$ too.']")
    assert "<strong>bold</strong>" in published
    assert published.count("<math") == 2


def test_text_in_a_formula_or_a_label_stays_text(tmp_path):
    spec = "classes: ['<i>no</i>', '</div>*a* *b*']\npage: [table, text: '$a < b *c* d$']"
    indexed, published = both(tmp_path, NEURON + spec)
    for html in (indexed, published):
        assert not re.search("<i>|<em>", html)
        assert "</div>*a* *b*" in words(parsed(html))
