"""Whatever a spec or its data says stays text."""

import csv
import json
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

import pytest
from browser.hosting import SITE_URL, built, run, served
from browser.visitor import Visitor, players, push
from playwright.sync_api import Page, expect

# A figure shortens long labels, so a whole tag comes first.
ATTACK = "<x-hit>$$\"'><img src=x onerror=window.hit=1></script></svg></math> &lt; *a*"
SETTINGS = f"""site_name: Course
site_url: {SITE_URL}
theme: {{name: material, font: false, features: [navigation.footer]}}
plugins: [search, perceptron]
"""


def hostile(name: str) -> str:
    return f"{name} {ATTACK}"


def files() -> dict[str, str]:
    a, b, target, no, yes = map(hostile, ["aa", "bb", "target", "no", "yes"])
    caption = {"caption": hostile("caption").replace("$", r"\$")}  # a caption may hold maths
    shown = ["calculation", "diagram", "contributions", "boundary", "curve"]
    given = {
        "title": hostile("zebra"),
        "summary": hostile("summary"),
        "label": hostile("main"),
        "inputs": {a: hostile("label"), b: {"label": hostile("ranged"), "range": [0, 3]}},
        "classes": [no, yes],
        "model": {"weights": [1, 1], "bias": -2},
        "cases": {hostile("case"): [1, 2]},
        "compare": {hostile("other"): {"label": hostile("rival"), "model": {"bias": 0}}},
        "page": [
            *["formula", "calculation", "table", "exercise"],
            *({block: caption} for block in ("diagram", "contributions", "boundary", "curve")),
            {"explore": {"controls": {"inputs": {}, "bias": [-9, 9]}, "show": shown, **caption}},
        ],
    }
    learnt = {
        "title": hostile("learnt"),
        "data": {"file": "rows.csv", "target": target, "source": hostile("source")},
        "train": {"epochs": 3},
    }
    learnt["data"]["categories"] = ["kind"]  # or else the site numbers them
    amount = {"title": hostile("amount"), "inputs": [a], "output": hostile("output")}
    specs = {
        "given": given,
        "learnt": learnt,
        "replayed": learnt | {"page": ["data", "weights", "confusion", "steps", "replay"]},
        "amount": amount | {"model": {"weights": [2], "activation": "identity"}},
    }
    rows = StringIO()
    body = [[n, hostile("cell" if n % 2 else "word"), yes if n > 2 else no] for n in range(6)]
    csv.writer(rows, lineterminator="\n").writerows([[a, "kind", target], *body])
    return {
        "mkdocs.yml": SETTINGS,
        "docs/index.md": "<!-- perceptron: gallery -->\n\n<!-- perceptron: example given.yaml -->",
        "experiments/rows.csv": rows.getvalue(),
        **{f"experiments/{name}.yaml": json.dumps(spec, indent=1) for name, spec in specs.items()},
    }


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("hostile")
    for path, text in files().items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    built(folder, folder / "site")
    return folder


@pytest.fixture(scope="module")
def url(root: Path) -> Iterator[str]:
    with served(root / "site") as address:
        yield address


def assert_unharmed(page: Page) -> None:
    assert page.locator("x-hit, [onerror]").count() == 0
    assert page.evaluate("window.hit") is None


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("", "zebra summary"),
        ("experiments/given/", "zebra summary label ranged no yes caption rival main"),
        ("experiments/learnt/", "learnt aa no yes source"),
        ("experiments/replayed/", "cell word"),
        ("experiments/amount/", "aa output"),
    ],
)
def test_it_stays_text_on_the_page_and_in_every_player(
    visitor: Visitor, url: str, path: str, names: str
) -> None:
    page = visitor.open(url + path)
    for player in players(page):
        for end in ("min", "max"):
            push(player, end)
            assert_unharmed(page)
    assert_unharmed(page)
    text = (page.locator("article").text_content() or "").replace(" ", "")  # labels wrap
    assert [name for name in names.split() if f"{name}<x-hit>" not in text] == []
    expect(page.locator(".md-nav--primary")).to_contain_text(hostile("zebra"))


def test_it_stays_text_in_search_results(visitor: Visitor, url: str) -> None:
    page = visitor.open(f"{url}?q=zebra")
    expect(page.locator(".md-search-result__list")).to_contain_text(hostile("zebra"))
    assert_unharmed(page)


def test_it_stays_text_in_figures_and_worksheets(visitor: Visitor, root: Path, url: str) -> None:
    run(root, "perceptron", "worksheets", "experiments/given.yaml", "site/sheets")
    page = visitor.tab(url)
    lone = [*root.glob("site/experiments/given/*figure-*.svg"), *root.glob("site/sheets/*.html")]
    assert len(lone) >= 6
    for file in lone:
        page.goto(url + file.relative_to(root / "site").as_posix())
        expect(page.locator(":root")).to_contain_text("<x-hit>")
        assert page.locator("parsererror").count() == 0
        assert_unharmed(page)
