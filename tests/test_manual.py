"""The examples of the README and the manual. `test_manual_paths.py` follows its paths."""

import re
import shlex
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from markdown.extensions.toc import slugify
from PIL import Image
from sites import MARKS, build, make_site, write

from perceptron.cli import main
from perceptron.lesson.blocks import BLOCKS
from perceptron.lesson.page.build import build as build_lesson
from perceptron.lesson.questions.kinds import KINDS
from perceptron.publish.site.directives import directives

ROOT = Path(__file__).parent.parent
MANUAL = ROOT / "docs/manual"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PATHS = [MANUAL / f"{name}.md" for name in ("lesson", "lecture", "homework")]
FENCE = re.compile(r'^(`{3,})(\w+)(?: title="(.*?)")?\n(.*?)^\1$', re.MULTILINE | re.DOTALL)
SPAM = "inputs: [money, link]\nmodel: {weights: [0.5, 0.8], bias: -1}\ncases: {both: [1, 1]}\n"


def fences(page, language=None):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [(title, code) for _, kind, title, code in found if language in (None, kind)]


def examples(settings):
    return [
        pytest.param(
            page, code, id=f"{page.stem}-{number}", marks=[pytest.mark.long] * (number % 4 != 1)
        )
        for page in PAGES
        for number, (_, code) in enumerate(fences(page, "yaml"), start=1)
        if code.startswith(("plugins:", "nav:")) == settings
    ]


@pytest.mark.parametrize(("page", "spec"), examples(settings=False))
def test_a_spec_builds(tmp_path, page, spec):
    write(tmp_path, {"spec.yaml": spec} | {title: code for title, code in fences(page) if title})
    lesson = build_lesson(tmp_path / "spec.yaml", "spec", tmp_path)
    assert len(lesson.body) > 3  # more than its title and the two parts of its foot
    assert not (is_shown(page, spec) and lesson.notes)  # which every build would print


def is_shown(page, spec):
    return any(found.spec == spec for found in directives(page.read_text(encoding="utf-8")))


def variations():
    """Each block or option that the text names, put into the example that it stands beside."""
    for page in PAGES:
        for section in re.split(r"(?m)^#+ ", page.read_text(encoding="utf-8")):
            typed = [found.spec for found in directives(section) if found.spec]
            spec = yaml.load(typed[0], yaml.BaseLoader) if len(typed) == 1 else {}
            if not isinstance(spec.get("page"), list):
                continue
            last = spec["page"][-1]
            [(name, options)] = last.items() if isinstance(last, dict) else [(last, {})]
            for snippet in re.findall(
                r"`(?!lab: true|rule: (?!no))(\w+: [^`…]+)`", FENCE.sub("", section)
            ):
                [key] = named = yaml.load(snippet, yaml.BaseLoader)
                if key in BLOCKS[name].model_fields and isinstance(options, dict):
                    named = {name: options | named}
                elif key not in BLOCKS:
                    continue
                varied = yaml.safe_dump(spec | {"page": [named]})
                yield pytest.param(page, varied, id=f"{page.stem}-{snippet}")


@pytest.mark.parametrize(("page", "spec"), list(variations()))
def test_what_the_text_suggests_works_on_its_example(tmp_path, page, spec):
    write(tmp_path, {"spec.yaml": spec} | {title: code for title, code in fences(page) if title})
    assert len(build_lesson(tmp_path / "spec.yaml", "spec", tmp_path).body) > 3


def blocks_under(page, anchor):
    """The blocks and their options, in the examples below one heading of the manual."""
    text = (MANUAL / (page or "blocks.md")).read_text(encoding="utf-8")
    sections = re.split(r"^#+ (.*)", text, flags=re.MULTILINE)
    section = dict(zip([slugify(h, "-") for h in sections[1::2]], sections[2::2], strict=True))
    specs = [found.spec for found in directives(section[anchor]) if found.name == "example"]
    items = [item for spec in specs for item in yaml.safe_load(spec)["page"]]
    return [next(iter(i.items())) if isinstance(i, dict) else (i, {}) for i in items]


@pytest.mark.parametrize("name", BLOCKS)
def test_the_table_of_blocks_leads_to_an_example_of_each(name):
    table = (MANUAL / "blocks.md").read_text(encoding="utf-8")
    [(page, anchor)] = re.findall(rf"\[`{name}`\]\((.*?)#(.*?)\)", table)
    assert name in dict(blocks_under(page, anchor))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_question_has_an_example(kind):
    assert any(kind in asked for _, asked in blocks_under("questions.md", "generated"))
    assert re.search(rf"(?m)^\|[^|]*`{kind}`", (MANUAL / "questions.md").read_text("utf-8"))


@pytest.mark.parametrize(("page", "settings"), examples(settings=True))
def test_settings_build_a_site(tmp_path, page, settings):
    lessons = {"experiments/spam.yaml": SPAM, "experiments/week-1/more.yaml": SPAM}
    config = yaml.safe_load((make_site(tmp_path, lessons) / "mkdocs.yml").read_text())
    (tmp_path / "mkdocs.yml").write_text(yaml.safe_dump(config | yaml.safe_load(settings)))
    assert (build(tmp_path) / "experiments/week-1/more/index.html").is_file()


def commands():
    scripts = [code for page in PAGES if page not in PATHS for _, code in fences(page, "sh")]
    lines = [line.partition(" #")[0].strip() for code in scripts for line in code.splitlines()]
    return sorted({line for line in lines if line.startswith("perceptron ")})


@pytest.mark.parametrize("command", commands())
def test_a_command_succeeds(tmp_path, monkeypatch, command):
    write(tmp_path, {"marks.csv": MARKS})
    monkeypatch.chdir(make_site(tmp_path / "site", {"experiments/spam.yaml": SPAM}))
    done = CliRunner().invoke(main, shlex.split(command)[1:])
    assert done.exit_code == 0, done.output
    assert done.output


def test_the_reference_lists_every_command():
    reference = (MANUAL / "reference.md").read_text(encoding="utf-8").partition("## Commands")[2]
    assert set(re.findall(r"(?m)^\| `(\w+)(?! …)[ `]", reference)) == set(main.commands)


def test_the_readmes_picture_is_of_the_ten_lines_on_the_home_page():
    home = directives((ROOT / "docs/index.md").read_text(encoding="utf-8"))
    [name] = [found.argument for found in home if found.name == "example"]
    spec = (ROOT / "experiments" / name).read_text(encoding="utf-8").splitlines()
    with Image.open(ROOT / "docs/screenshot.png") as picture:
        assert picture.info["spec"].splitlines() == spec, "Run scripts/screenshot.py."
    assert len(spec) == 10


def test_the_readme_counts_the_lessons_and_lists_the_manual():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert f"of {len(list(ROOT.glob('experiments/**/*.yaml')))} lessons" in readme
    pages = {file.name for file in MANUAL.iterdir() if file.suffix in (".md", ".ipynb")}
    assert set(re.findall(r"\(docs/manual/(.*?)\)", readme)) == pages


def test_the_block_that_the_architecture_page_adds_works(tmp_path, monkeypatch):
    [(_, code)] = fences(ROOT / "docs/manual/architecture.md", "python")
    exec(code, module := {"__name__": "tally"})
    monkeypatch.setitem(BLOCKS, "tally", module["Tally"])
    write(tmp_path, {"and.yaml": "data: and\ntrain: {}\npage: [tally: {bold: yes}]\n"})
    assert "<b>It took 11 updates.</b>" in build_lesson(tmp_path / "and.yaml", "and").markdown
