"""The directives `example` and `show`, on a spec in a file and on one typed into the page."""

import json

import pytest
from markupsafe import Markup
from sites import (
    MARKS,
    NEURON,
    build,
    command,
    contents,
    dead_links,
    make_site,
    soup,
    write,
)

from perceptron.lesson.page.lesson import Chunk
from perceptron.publish.export.plain_site import export
from perceptron.publish.site.directives import directives, with_distinct_ids
from perceptron.publish.site.site import Site

GALLERY = "<!-- perceptron: gallery -->"
REPLAY = "data: and\ntrain: {}\npage: [replay]\n"
PRIVATE = "data: {file: marks.csv, target: passed}\ntrain: {}\npage: [replay]\n"


def typed(spec, directive="example"):
    return f"<!-- perceptron: {directive} -->\n```yaml\n{spec}```\n\n"


def site_of(root, page, files=None):
    make_site(root, {"docs/a.md": page, **(files or {})})
    return Site(root, ["a.md"], written={"a.md": root / "docs/a.md"})


def expanded(root, page, files=None):
    site = site_of(root, page, files)
    return "\n\n".join(c.text for c in site.expand(page, "a.md", root / "docs/a.md")), site


@pytest.mark.parametrize(
    "page",
    [
        f"```\n{GALLERY}\n```",
        f"~~~ `md`\n{GALLERY}\n~~~",
        f"```\n{GALLERY}\n",
        f"```\n```yaml\n{GALLERY}\n```",
        f"````\n```\n{GALLERY}\n```\n````",
        f"Text\n\n    {GALLERY}",
        f"- ```\n  {GALLERY}\n  ```",
        f"`{GALLERY}`",
    ],
)
def test_a_directive_in_code_stays_text(page):
    assert directives(page) == ()


@pytest.mark.parametrize(
    "before", ["    ```\n\n", "- ```\n  code\n  ```\n\n", "<!--\n```\n-->\n", "``` a ``` b\n"]
)
def test_what_only_looks_like_an_open_fence_hides_no_directive(before):
    [found] = directives(f"{before}{GALLERY}\n\n```\ncode\n```\n")
    assert (found.name, found.lines[0]) == ("gallery", before.count("\n"))


def test_a_file_name_may_hold_spaces_and_a_number_sign():
    [found] = directives("<!--perceptron: example week #1/a b.yaml #table #explore-->")
    assert (found.argument, found.blocks) == ("week #1/a b.yaml", ("table", "explore"))


def test_a_typed_spec_stands_beside_all_its_blocks_and_is_no_lesson(tmp_path):
    spec = NEURON + "page:\n- text: The sum is {{ cases.both.z }}.\n- table\n- explore\n"
    page = f"# A\n\nBefore\n\n{typed(spec)}After\n"
    site = build(make_site(tmp_path, {"docs/deep/a.md": page}))
    article = soup(site / "deep/a/index.html").article
    assert article.select_one(".pc-example-spec code").text == spec
    made = article.select_one(".pc-example-page")
    assert made.p.text == "The sum is 0.25."  # 0.5 + 0.25 − 0.5
    assert made.table and len(article.select("h1")) == 1 and len(article.select("pre")) == 1
    assert [p.text for p in article.find_all("p", recursive=False)] == ["Before", "After"]
    frames = made.find("pc-player")["data-frames"].partition("?")[0]
    assert [path for path in contents(site) if "example-" in path] == [frames]
    assert not soup(site / "experiments/index.html").select(".pc-gallery")
    assert not dead_links(site)
    assert f"docs/{frames}" in export(tmp_path / "mkdocs.yml")[0]


@pytest.mark.parametrize("spec", ["", "a.yaml"])
def test_show_gives_the_named_blocks_alone_in_the_order_named(tmp_path, spec):
    page = f"<!-- perceptron: show {spec} #table #Diagram -->\n"
    page += "" if spec else f"```yaml\n{NEURON}```\n"
    for _ in ("cold", "cached"):
        text, site = expanded(tmp_path, page, {"experiments/a.yaml": NEURON})
        assert not site.faults
        assert (text.count("<table"), text.count("<svg")) == (1, 1)
        assert text.index("<table") < text.index("<svg")
        assert "weights:" not in text and "pc-worked" not in text


def test_controls_on_one_page_keep_their_states_apart(tmp_path):
    lab = "data: %s\ntrain: {}\npage: [replay, lab]\n"
    page = typed(lab % "and") + typed(lab % "or") + typed(lab % "xor")
    article = soup(build(make_site(tmp_path, {"docs/a.md": page})) / "a/index.html").article
    ids = [element["id"] for element in article.select("[id]")]
    assert len(ids) == len(set(ids)) and len(article.select("pc-player, pc-live")) == 6
    for live in article.select("pc-live"):
        assert json.loads(live["data-options"])["name"] == live["id"]
        assert all(live.find(id=use["xlink:href"][1:]) for use in live.select("use"))


@pytest.mark.parametrize(
    ("directive", "line", "cause"),
    [
        (typed("data: and\ntrian: {}\n"), 12, '"train"'),
        (typed(REPLAY, "example #repaly"), 9, '"replay"'),
        (typed("data: and\npage: [exercise: {answers: no}]\n"), 9, "`answers: no`"),
        ("<!-- perceptron: example -->\n\nText", 9, "Name a spec"),
    ],
)
def test_a_fault_has_its_line_in_the_page(tmp_path, directive, line, cause):
    text, site = expanded(tmp_path, typed(NEURON + "page: [table]\n") + directive)
    [fault] = site.faults
    assert (fault.file.name, fault.line) == ("a.md", line) and cause in fault.cause
    assert "<table" in text and "pc-fault" in text


def test_a_spec_that_another_plugin_rewrote_is_refused(tmp_path):
    site = site_of(tmp_path, typed(REPLAY))
    site.expand(typed(REPLAY.replace("and", "or")), "a.md", tmp_path / "docs/a.md")
    assert ["another plugin" in fault.cause for fault in site.faults] == [True]


def test_an_unchanged_example_comes_from_the_cache(tmp_path, monkeypatch):
    page = typed(REPLAY) + typed(REPLAY.replace("and", "or"))
    cold, _ = expanded(tmp_path, page)
    monkeypatch.setattr("perceptron.lesson.page.build.build", None)
    warm, site = expanded(tmp_path, page)
    assert warm == cold and not site.faults


def test_a_typed_specs_data_stays_private_even_after_a_dirty_build(tmp_path):
    published = typed(PRIVATE.replace("passed}", "passed, publish: yes}"))
    site = build(make_site(tmp_path, {"docs/a.md": published, "docs/marks.csv": MARKS}))
    assert {"marks.csv", "a.example-1/replay-1.js"} <= contents(site).keys()
    write(tmp_path, {"docs/a.md": typed(PRIVATE.replace("replay", "boundary"))})
    assert command(tmp_path, "mkdocs", "build", "--dirty").returncode == 0
    assert not [path for path in contents(site) if "marks" in path or "example-" in path]


def test_a_files_example_shows_no_comment_in_its_prose(tmp_path):
    spec = NEURON + "page:\n- text: |\n    Hello <!-- too hard for Ada -->\n- diagram\n"
    text, _ = expanded(
        tmp_path, "<!-- perceptron: example a.yaml -->", {"experiments/a.yaml": spec}
    )
    assert "Hello" in text and "Ada" not in text


def test_an_export_keeps_each_example_whole(tmp_path):
    blocks = ["replay", "lab", "exercise", "fold: {title: More, blocks: [explore]}"]
    page = "".join(typed(f"data: and\ntrain: {{}}\npage: [{block}]\n") for block in blocks)
    root = make_site(tmp_path / "course", {"docs/a.md": page})
    assert command(root, "perceptron", "export", "../plain").returncode == 0

    def shown(folder):
        examples = soup(build(folder) / "a/index.html").select("article > .pc-example")
        return ["".join(each.select_one(".pc-example-page").text.split()) for each in examples]

    assert len(ours := shown(root)) == len(blocks)
    assert shown(tmp_path / "plain") == ours


@pytest.mark.parametrize("kind", [str, Markup])
def test_an_id_is_made_distinct_without_escaping_its_quotes(kind):
    editor = Chunk(kind('<pc-live id="editor"></pc-live>'), html=True)
    first, second = with_distinct_ids([editor, editor])
    assert first.text == '<pc-live id="editor"></pc-live>'
    assert second.text == '<pc-live id="editor_2"></pc-live>'
