"""What is typed is what appears, once the host has read what we write."""

import re
from html import unescape
from pathlib import Path
from random import Random

import pytest
from pages import hosted

from perceptron import Refusal
from perceptron.lesson.prose.document import Document, uncommented
from perceptron.lesson.prose.formulas_and_values import Inserts
from perceptron.lesson.prose.writer import Writer, is_plain, plain_markdown

VALUES = {"link": "javascript:alert(1)", "tag": "<script>", "half": 0.5}


def written(text):
    document = Document(file := Path("page.md"))
    tokens = document.blocks(text, 1)
    tokens += document.finish([tokens])
    look_up = lambda path: VALUES.get(path, 1)  # noqa: E731
    return Writer(file, Inserts(), lambda _: look_up, lambda target, *_: target).markdown(tokens)


def shape(node):
    """An element as `p(Some em(words))`, with each formula as `math(its symbols)`."""
    if node.tag == "math":
        return f"math({''.join(node.itertext())})"
    inside = (node.text or "") + "".join(shape(child) + (child.tail or "") for child in node)
    inside = re.sub(
        r"(?<=\)) (?=(?:p|li|[uo]l|t[a-z]+|h\d|div|pre|hr)\()", "", " ".join(inside.split())
    )
    return inside if node.tag in ("root", "span", "thead", "tbody") else f"{node.tag}({inside})"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Do this:\n1. Add\n2. Compare", "p(Do this:)ol(li(Add)li(Compare))"),
        *[(f"- a\n{' ' * n}- b\n- c", "ul(li(a ul(li(b)))li(c))") for n in (2, 3, 4)],
        *[(f"1. a\n{' ' * n}- b\n2. c", "ol(li(a ul(li(b)))li(c))") for n in (2, 3, 4)],
        ("- a\n    - b\n        - c", "ul(li(a ul(li(b ul(li(c))))))"),
        ("1. a\n\n    b\n\n2. c", "ol(li(p(a)p(b))li(p(c)))"),
        ("1. a\n   ```\n   x < y\n   ```\n2. b", "ol(li(p(a)div(pre(code(x < y))))li(b))"),
        ("- a\n\n        ```\n        x\n        ```", "ul(li(p(a)div(pre(code(x)))))"),
        ("Code:\n\n    a < b", "p(Code:)div(pre(code(a < b)))"),
        ("##Heading##\n#1 is a rule", "h2(Heading)p(#1 is a rule)"),
        ("a\n\n# One\n## Two", "p(a)h2(One)h3(Two)"),
        ("!!! tip\n    a\n\n\n    b\nc", "div(p(Tip)p(a)p(b))p(c)"),
        ('!!! note ""\n    a', "div(p(a))"),
        ("!!! note Mind this\n  a", "div(p(Mind this)p(a))"),
        ('??? note "Is $x$ *odd*?"\n    - a', "details(summary(Is math(x) em(odd)?)ul(li(a)))"),
        ("- a\n\n    !!! note\n        b\n- c", "ul(li(p(a)div(p(Note)p(b)))li(p(c)))"),
        ("??? who knows\n\n!!!", "p(??? who knows)p(!!!)"),
        ("> $$\n> a\n> + b\n> $$", "blockquote(p(math(a+b)))"),
        ("So $$\na\n=\nb\n- c\n$$ holds\n- d", "p(So math(a=b−c) holds)ul(li(d))"),
        ("- pay $5\n- or 6$", "ul(li(pay $5)li(or 6$))"),
        ("Thus\n\n    $$a$$", "p(Thus)p(math(a))"),
        ("\\[\na\n\\]\n\nsee \\[1\\].", "p(math(a))p(see [1].)"),
        (r"So \[y=\frac12\] is \[1\], \[w_1\] too.", "p(So math(y=12) is [1], math(w1) too.)"),
        (r"See \[1\], x_2, \[a\_b\] and \[^1\].", "p(See [1], x_2, [a_b] and [^1].)"),
        (
            "a|b\n-|-\n$|x|$|{{ half | percent }} `c|d`",
            "table(tr(th(a)th(b))tr(td(math(|x|))td(50% code(c|d))))",
        ),
        ("$x$, which is **bold**, $y$", "p(math(x), which is strong(bold), math(y))"),
        ("the **$n$**th, **注意：**文", "p(the strong(math(n))th, strong(注意：)文)"),
        ("{{ one }}. is no list", "p(1. is no list)"),
        ("a  \nb ~~c~~ snake_case_name", "p(abr() b s(c) snake_case_name)"),
        ("---\ntitle: Hi\n---\na", "p(a)"),
        ("---\n\na\n\n---", "hr()p(a)hr()"),
        ("a <!-- b --> c\n<!-- d -->\ne `<!-- f -->`", "p(a c e code(<!-- f -->))"),
        ("the set { a } or {.5} *b*{ style=c }", "p(the set { a } or {.5} em(b){ style=c })"),
        ("[0, 1](see above) [a](ftp://b)", "p([0, 1](see above) [a](ftp://b))"),
        (
            "[^b] [^a]\n\n[^a]: A\n[^b]: B\n[^c]: C",
            "p(sup(a(1)) sup(a(2)))div(ol(li(p(B a(↩)))li(p(A a(↩)))li(p(C))))",
        ),
    ],
)
def test_the_structure_is_the_one_typed(text, expected):
    assert shape(hosted(written(text))) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("income ($) and debt ($)", "income [$] and debt [$]", "pay ($k) and debt ($k)"),
        *("in $/kg or US$/kg", "pay (in $), debt (US$)", '"$" or "$"', "$5-$10", "5$, or 6$."),
        *(
            "$500 (all sums in US$)",
            "$5 or 6$",
            "$1,200 (NZ$)",
            "$5k a year, in A$",
            "$500，以US$计",
        ),
        *("in $m or $k", "5 $ a day", "$5 per m^2", "$5 in my_file", "$HOME", "from $$ to nothing"),
    ],
)
def test_money_is_not_maths(text):
    assert shape(hosted(written(text))) == f"p({text})"


@pytest.mark.parametrize("source", ["(a)", "[0,1)", "[0,1[", "(", ")", ".5", ":=", "f'", "-1"])
def test_maths_is_not_money(source):
    assert len(hosted(written(f"It is ${source}$ here.")).findall(".//math")) == 1


@pytest.mark.parametrize("source", ["2 xy", "2 wx - 1", "2AB", r"5 \text{ or so}", "2 ab c = d"])
def test_nor_is_maths_that_starts_with_a_number(source):
    assert len(hosted(written(f"It is ${source}$ here.")).findall(".//math")) == 1


def test_a_value_may_be_an_amount_of_money():
    assert shape(hosted(written("${{ one }} (all in US$)"))) == "p($1 (all in US$))"


@pytest.mark.parametrize(
    "text",
    [
        *(
            r"So $z = \frac{1}{2} and no more.",
            "So $z = 1.",
            "So $x is it",
            "So $w_1 is",
            "$2^n is",
        ),
        *(
            r"So $2\alpha is",
            "$ z = 1 $",
            "$x$2",
            r"$ \alpha $",
            r"$ \frac{a}{b}",
            r"So \alpha + 1$ is",
            r"\(x^2 is",
            "$5 or $y = 2",
        ),
        *("$$\na\n\nb\n$$", "$$1 + 2\n\n= 3$$", "$$a$", "\\[\na\n\nb\n\\]", "So $$\na"),
        *("\\begin{align}\na\n\nb\n\\end{align}", "\\begin{align} a \\end{aligned}"),
    ],
)
def test_maths_that_is_never_closed_is_a_fault_at_its_line(text):
    with pytest.raises(Refusal, match=r"page.md:3: This maths is never closed"):
        written(f"Before\n\n{text}")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('![a](a.png){ width="100" align=right }', ".//img[@width='100'][@align='right']"),
        ("![a](a.png){: .wide width=50% }", ".//img[@class='wide'][@width='50%']"),
        ("![a](Screenshot (12).png)", ".//img[@src='Screenshot%20%2812%29.png']"),
        ("[a](b.md){ .md-button .big }", ".//a[@class='md-button big']"),
        ("[a](https://example.org/?b=1&c=2)", ".//a[@href='https://example.org/?b=1&c=2']"),
        ("## Head {#own}", "h2[@id='own']"),
        ("[![a](a.png){ width=9 }](b.md){ .big }", ".//a[@class='big']/img[@width='9']"),
        ("Words\n{ .lead }", "p[@class='lead']"),
        ("3. a", "ol[@start='3']"),
        ("a|b\n-|-:\n1|2", ".//td[@style='text-align:right']"),
        ("???+ tip\n    a", "details[@open][@class='tip pc-fold']"),
        ("!!! tip inline end\n    a", "div[@class='admonition tip inline end']"),
        ("```python\nif a: pass\n```", ".//span[@class='k']"),
    ],
)
def test_attributes_reach_their_element(text, path):
    assert hosted(written(text)).find(path) is not None


@pytest.mark.parametrize(
    ("text", "kept", "lines"),
    [
        ("a\n<!-- b\n\nc -->\nd", "a\nd", [0, 4]),
        ("a <!-- b\nc --> d\ne", "a  d\ne", [0, 2]),
        ("```\n<!-- a -->\n```\n<!-- b -->", "```\n<!-- a -->\n```\n", [0, 1, 2, 3]),
        ("<!-- ```\na\n``` -->\nb<!-- c -->", "b", [3]),
        ("\\<!-- a --> b", "\\<!-- a --> b", [0]),
        ("---\na: b\n---\nc", "c", [3]),
    ],
)
def test_comments_go_and_each_line_keeps_its_number(text, kept, lines):
    assert uncommented(text) == (kept, lines)


def test_prose_that_is_nested_too_deeply_is_refused_and_not_cut_short():
    with pytest.raises(Refusal, match="levels of nesting"):
        written(">" * 200 + " lost")


def test_plain_prose_reads_the_same_without_the_parser():
    scraps = [
        *"  ..,()'-/:*#\n\n1_é",
        "## ",
        "\n\n",
        "word",
        "An ",
        "one ",
        " *epoch* ",
        " $z$",
        "。",
    ]
    texts = ["A" + "".join(Random(seed).choices(scraps, k=7)) for seed in range(3000)]
    plain = [text for text in texts if is_plain(text)]
    assert len(plain) > 100
    for text in [*plain, "## Is it?\n\nOne *epoch*, yes/no.\n"]:
        assert is_plain(text)
        assert shape(hosted(plain_markdown(text))) == shape(hosted(written(text))), text


_SCRAPS = [
    *("[a](", "[a]:", "[a]: ", "[b][a]\n\n", "[^1]: ", "![a](", "*[a]: ", ")", "(", '"', "]", "["),
    *("javascript:alert(1)", "java", "script:x", "&#106;", "&colon;", "{{ link }}", "{{ tag }}"),
    *("<script>", "<img src=x onerror=x>", "{: onclick=x }", "{ onclick=x }", "<", ">", "{", "}"),
    *("\n", "\n", "\n\n", "\n> ", "\n    ", "\n- ", "\n1. ", " ", "\\", "`", "```", "~~~", "\x02"),
    *(
        '--8<-- "pyproject.toml"',
        "\\text{",
        "\\(",
        "\\)",
        "!!! note",
        "|",
        "#",
        "*",
        "\t",
        "$",
        "$$",
    ),
    *("??? a ", "{% x %}", "{#x}", "[^1]", "\n-|-\n", "<!--", "-->", "&amp;", "[a](b)", "\n```\n"),
]


def harm(text):
    """Whatever in the finished page could run a script or Jinja, or came from another file."""
    try:
        markdown = written(text)
    except Refusal:
        return []
    found = re.findall(r"\{[{%#]", markdown)
    for node in hosted(markdown).iter():
        address = re.sub(r"[\t\n]", "", unescape(node.get("href", "") + node.get("src", "")))
        found += [address] * address.strip(" ").lower().startswith("javascript:")
        found += [name for name in node.attrib if name.startswith(("on", "markdown"))]
        found += [node.tag] * (node.tag == "script" or "hatchling" in (node.text or ""))
    return found


@pytest.mark.parametrize(
    "text",
    [
        "[a](javascript:alert(1))",
        "[a](java\nscript:alert(1))",
        "[a](&#106;avascript:alert(1)) <javascript:alert(1)>",
        "> [a](\n> javascript:alert(1))",
        "[b][a]\n\n[a]: {{ link }}",
        "> [b][a]\n>\n> [a]:\n> javascript:alert(1)",
        "*a*{: onclick=x }",
        '!!! note "</p><script>"\n    a',
        '```\n--8<-- "pyproject.toml"\n```',
        "```yaml\na: {{ 7*7 }} {% b %}\n```",
    ],
)
def test_prose_runs_no_script_and_reads_no_file(text):
    assert harm(text) == []


def test_nor_does_any_jumble_of_markup():
    for seed in range(500):
        text = "".join(Random(seed).choices(_SCRAPS, k=2 + seed % 12))
        assert harm(text) == [], text
