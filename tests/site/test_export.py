import pytest
from sites import (
    LEARNER,
    MARKS,
    NEURON,
    build,
    contents,
    dead_links,
    make_site,
    python,
    soup,
    write,
)

from perceptron.faults import Refusal
from perceptron.site.export import export

TITLE = "<b>Spam</b> & $5-$10"
FILES = {
    "docs/index.md": "<!-- perceptron: example spam.yaml -->\n\n<!-- perceptron: gallery -->",
    "experiments/spam.yaml": f"title: {TITLE}\n{NEURON}",
    "experiments/1-café week/gate.yaml": "data: and\ntrain: {}\n",
    "experiments/marks.yaml": LEARNER,
    "experiments/marks.csv": MARKS,
}
PAGES = ["", "experiments", "experiments/spam", "experiments/marks", "experiments/1-café week/gate"]
PARTS = ["figure svg", "math", "table", "input", "button", ".pc-player", ".pc-gallery img"]


def parts(site):
    articles = {page: soup(site / page / "index.html").article for page in PAGES}
    return {(page, part): len(articles[page].select(part)) for page in PAGES for part in PARTS}


@pytest.mark.parametrize("host", ["mkdocs", "zensical"])
def test_the_export_builds_into_the_same_lessons(tmp_path, host):
    root = make_site(tmp_path / "course", FILES)
    original = build(root)
    assert python(root, "-m", "perceptron", "export", "../plain").returncode == 0
    assert "- perceptron" not in (tmp_path / "plain/mkdocs.yml").read_text(encoding="utf-8")

    done = python(tmp_path / "plain", "-m", host, "build", "--strict")
    assert done.returncode == 0, done.stdout + done.stderr
    site, wanted = tmp_path / "plain/site", parts(original)
    assert parts(site) == wanted
    assert all(any(wanted[page, part] for page in PAGES) for part in PARTS)
    assert not dead_links(site)
    for folder in ("experiments", "assets/perceptron"):
        files = {k: v for k, v in contents(original / folder).items() if not k.endswith(".html")}
        assert files.items() <= contents(site / folder).items()
    spam = soup(site / "experiments/spam/index.html")
    assert spam.title.text == f"{TITLE} - Course"
    assert not spam.select("b:-soup-contains('Spam')")


def test_the_settings_keep_their_tags_parents_and_overrides(tmp_path):
    files = {
        "base.yml": "site_url: !ENV [SITE_URL, null]\ntheme: {name: material, custom_dir: own}\n",
        "own/main.html": '{% extends "base.html" %}',
        "mkdocs.yml": """INHERIT: base.yml
site_name: Course
docs_dir: pages
plugins: {perceptron: {}}
markdown_extensions:
  - pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji ""}
""",
        "pages/index.md": "# Home",
    }
    tree = export(write(tmp_path, files) / "mkdocs.yml")
    settings = tree["mkdocs.yml"].decode()
    assert "!ENV [SITE_URL, null]" in settings
    assert "!!python/name:material.extensions.emoji.twemoji" in settings
    assert {"own/main.html", "docs/index.md"} <= tree.keys()


def test_a_broken_site_is_not_exported(tmp_path):
    make_site(tmp_path, {"experiments/a.yaml": "modle: 1", "docs/b.md": "<!-- perceptron: x -->"})
    with pytest.raises(Refusal, match=r"(?s)a\.yaml:1: .*b\.md:1: "):
        export(tmp_path / "mkdocs.yml")
