import re

import pencil
import pytest
from pages import page, words
from specs import SPAM, refusal

THIRDS = "model: {weights: [1/3, -2], bias: 0.123456789}\ncases: {a.b: [1, 1]}\npage: page.md\n"


def prose(folder, text, spec=THIRDS, **files):
    """The page without its title and its downloads."""
    whole = page(folder, spec, page_md=text, **files)
    whole[:] = [node for node in whole[1:] if "Download" not in words(node)]
    whole[:] = [node for node in whole if node.get("class") != "pc-downloads"]
    return whole


@pytest.mark.parametrize(
    ("text", "path", "content"),
    [
        ("| a | b |\n| - | - |\n| $|x|$ | 2 \\| 3 |", ".//td[2]", "2 | 3"),
        ("1. one\n2. *two*", "ol/li/em", "two"),
        ("!!! note\n    Mind $x$.", "div/p//math", "x"),
        ("[a](https://example.org/a_(b)?c=1&d=2)", ".//a", "a"),
        ('[a](spec.yaml#top "Next")', ".//a[@href='spec.md#top'][@title='Next']", "a"),
        ("[a][r]\n\n[r]: https://example.org", ".//a[@href='https://example.org']", "a"),
        ("[a](manual)", ".//a[@href='manual']", "a"),
        ("<https://example.org>", ".//a", "https://example.org"),
        ("A[^1]\n\n[^1]: Note: *this*", ".//li//em", "this"),
        ("A[^1]\n\n[^1]: $x$ is it", ".//li//math", "x"),
        ("An MLP\n\n*[MLP]: Many layers", ".//abbr[@title='Many layers']", "MLP"),
        ("`<b>{{ x }}$y$`", "p/code", "<b>{{ x }}$y$"),
        ("```python\nif a < b: {x}\n```", ".//pre/code", "if a < b: {x}"),
        ("> a < b &amp; c\n> and d", "blockquote/p", "a < b & c and d"),
        ("## Head { #own }", "h2[@id='own']", "Head"),
        ("From $5-$10, or \\$3", "p", "From $5-$10, or $3"),
        ("<b>bold</b>", "p", "<b>bold</b>"),
        ("$$\n\\begin{aligned} a &= b \\\\\n c &< d \\end{aligned}\n$$", ".//mtr[2]", "c<d"),
        ("\\(\\frac{{a}}{b}\\)", ".//mfrac", "ab"),
        ("$a_1 * b_1 * c$", "p/span/math", "a1∗b1∗c"),
    ],
)
def test_ordinary_markdown_and_latex_work(tmp_path, text, path, content):
    assert words(prose(tmp_path, text).find(path)) == content


def test_a_picture_is_published_with_its_title(tmp_path):
    picture = prose(tmp_path, '![A cell](cell.png "Its parts")', cell_png="x").find(".//img")
    assert (picture.get("alt"), picture.get("title")) == ("A cell", "Its parts")
    assert re.fullmatch(r"lesson/picture-\d\.png", picture.get("src"))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("b = {{ model.bias }}", "b ≈ 0.1235"),
        ("b is {{ model.bias }}", "b is ≈ 0.1235"),
        ("b <= {{ model.bias }}", "b <= ≈ 0.1235"),
        ("about {{ model.bias | 2 }}", "about 0.12"),
        ("w = {{ model.weights }}", "w = (1/3, −2)"),
        ("{{ model.weights.x1 | percent }}", "≈ 33.3%"),
        ("{{ Cases.A.B.class }}", "0"),
        ("$b = {{ model.bias }}$", "b≈0.1235"),
        ("$b = {{\N{NO-BREAK SPACE}Model.bias|2}}$", "b≈0.12"),
        ("$3 - {{ model.weights.2 }}$", "3−(−2)"),
        ("${{ model.weights.last }}^2$", "(−2)²"),
    ],
)
def test_a_value_says_whether_it_is_rounded(tmp_path, text, read):
    assert " ".join(pencil.read(prose(tmp_path, text)).split()) == read


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("$\\frak$", "This maths cannot be read"),
        ("{{ model.bias", "never closed"),
        ("{{ model }}", "not one value"),
        ("{{ model.weights.0 }}", "counted from 1"),
        ("![a](../a.png)", "outside the site's folder"),
        ("![a](spec.yaml)", "not a picture"),
        ("```perceptron\ntabel\n```", 'Did you mean "table"?'),
    ],
)
def test_a_fault_names_its_line_of_the_markdown_file(tmp_path, text, advice):
    markdown = f"One\r\n\r\n```perceptron\r\nformula\r\n```\r\n\r\n{text}"
    told = refusal(tmp_path, f"{SPAM}page: page.md", page_md=markdown)
    assert told.startswith(f"page.md:{7 + text.count('perceptron')}: ")
    assert advice in told


def captioned(caption):
    return f"{SPAM}page:\n  - diagram: {{caption: '{caption}'}}"


@pytest.mark.parametrize("caption", [r"So $z = \frac12 here", "So $$z", "So {{ model.bias"])
def test_a_caption_leaves_nothing_unclosed(tmp_path, caption):
    assert "never closed" in refusal(tmp_path, captioned(caption))


def test_a_caption_tells_money_from_maths(tmp_path):
    caption = page(tmp_path, captioned(r"$500 (all in US$) is $x$, \$y = \{{")).find(
        ".//figcaption"
    )
    assert words(caption) == "$500 (all in US$) is x, $y = {{"
    assert len(caption.findall(".//math")) == 1
