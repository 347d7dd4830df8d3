import re

import pages
import pencil
import pytest
from pages import worksheets
from sites import build as build_site
from sites import make_site, soup
from specs import AND, refusal, saved

from perceptron.lesson.explain.algebra import Call, Value, divided, minus, plus, raised, times
from perceptron.lesson.explain.latex import latex
from perceptron.lesson.explain.notation import ALPHA, THETA, Y_HAT, B, W, X, Y, notation, writing
from perceptron.lesson.explain.typesetting import as_latex, as_mathml, as_text, laid_out
from perceptron.lesson.page.build import build

GREEK = (
    r"notation: {inputs: '\xi', weights: '\omega', bias: '\beta', threshold: '\tau', sum: '\nu',"
    r" output: '\phi', target: '\psi', error: '\epsilon', rate: '\eta'}"
)
BLOCKS = (
    "[formula, diagram, 'diagram': {symbols: yes}, biology, calculation, table, contributions, "
    "curve, boundary, steps, 'history': weights, scores, explore, replay, exercise]"
)


@pytest.mark.parametrize("model", ["{threshold: 0.5, bias: 0}", "{activation: sigmoid}"])
def test_none_of_our_own_letters_is_left_anywhere(tmp_path, model):
    spec = f"{GREEK}\ndata: and\nmodel: {model}\ntrain: {{epochs: 3}}\npage: {BLOCKS}"
    lesson = build(file := saved(tmp_path, spec), "lesson")
    pages.inspect(lesson)
    own = [held.decode() for name, held in lesson.files.items() if name.endswith((".js", ".csv"))]
    sheets = (re.sub(r"(?s)<(style|script).*?</\1>", "", t) for t in worksheets(file, 1).values())
    html = " ".join([lesson.markdown, *own, *sheets])
    read = " ".join([re.sub(r"<[^>]*>", " ", html), *re.findall('aria-label="(.*?)"', html)])
    read = re.sub(r'\{"slots".*?"pieces"', "", read)
    assert not re.findall(r"(?<![\w'-])[xwbzy](?![a-z-])|[ŷθαδ]", read)
    assert all(letter in read for letter in "ξωβνϕψϵη")


@pytest.mark.parametrize(
    ("source", "symbol", "text"),
    [
        (r"\theta", W.sub(1), "θ₁"),
        (r"\theta_0", W, "θ₀"),
        (r"\theta_0", W.sub(2), "θ₀,₂"),
        (r"\mathbf{w}", W.sub(1, 12), "w₁,₁₂"),
        (r"$\hat{p}$", W, "p̂"),
        (r"x^{(i)}", W.sub(2), "x₂⁽ⁱ⁾"),
        (r"\text{net}", W, "net"),
        (r"w_\text{in}", W, "wᵢₙ"),
    ],
)
def test_a_symbol_has_a_plain_form_for_figures(source, symbol, text):
    with writing(notation({"weights": source})):
        assert str(symbol) == text


def test_a_letter_that_the_author_takes_is_given_up():
    with writing(notation({"weights": r"\theta", "output": "y"})):
        assert [str(each) for each in (W, THETA, Y_HAT, Y)] == ["θ", "τ", "y", "t"]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (r"{rate: \etta}", "`rate` cannot be read"),
        ("{rate: a, sum: a}", "are both"),
        ("{rates: a}", 'Did you mean "rate"'),
        (r"{rate: '\text{a very long name}'}", "one symbol"),
    ],
)
def test_a_bad_symbol_is_refused_at_its_line(tmp_path, typed, cause):
    assert re.match(f"spec.yaml:3: .*{cause}", refusal(tmp_path, f"{AND}notation: {typed}"))


def test_a_symbol_stays_text(tmp_path):
    lesson = build(saved(tmp_path, AND + r"notation: {sum: '\text{<b>}'}"), "lesson")
    assert "<b>" in pages.words(pages.hosted(lesson.markdown))
    pages.inspect(lesson)


def test_a_spec_changes_some_of_its_sites_symbols(tmp_path):
    make_site(tmp_path, {"experiments/a.yaml": AND + r"notation: {rate: \rho}"})
    config = r"plugins: [perceptron: {notation: {rate: \eta, weights: \theta}}]"
    (tmp_path / "mkdocs.yml").write_text(f"site_name: A\n{config}", "utf-8")
    assert "θ←θ+ρ(y" in soup(build_site(tmp_path) / "experiments/a/index.html").text


def test_text_mathml_and_latex_say_the_same():
    numbers = [Value(n, symbol) for n, symbol in [(-0.5, W), (3e-9, X), (2, B), (0.1, ALPHA)]]
    w, x, b, rate = numbers
    half = divided(raised(minus(b, w), Value(2)), Value(2), stacked=True)
    tree = plus(times(rate, minus(w, x)), half, Call("max", (Value(0), w)), divided(w, b), w)
    tokens = laid_out(tree, 4)
    text = "(0.1×(−0.5 − (3×10⁻⁹))) + (2 − (−0.5))²/2 + max(0, −0.5) + (−0.5) ÷ 2 − 0.5"
    assert pencil.value(as_text(tokens)) == pencil.value(text)
    for mathml in (as_mathml(tokens), latex(as_latex(tokens))):
        assert pencil.value(pencil.read(pages.parsed(mathml))) == pencil.value(text)
    assert as_text(laid_out(tree)).startswith("α(w − x) + ")
