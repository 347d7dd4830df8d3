"""A lesson's data stays out of the site, however a host would come to publish it."""

import gzip
import io
import json
import os
import shutil
import tarfile

import nbformat
import pytest
from long_form import long
from nbformat.v4 import new_notebook
from odf import table, text
from odf.opendocument import OpenDocumentText
from openpyxl import Workbook
from sites import LEARNER, MARKS, QUICK, build, command, contents, make_site, soup, write

from perceptron.lesson.page.downloads import zipped
from perceptron.publish.export.plain_site import export
from perceptron.publish.site.site import Site

IN_DOCS = LEARNER.replace("marks", "../docs/marks")
PUBLISHED = IN_DOCS.replace("passed}", "passed, publish: yes}")
HOME = "# Home\n\n[The marks](marks.csv) and [a handout](other.csv)\n"
FILES = {"docs/index.md": HOME, "docs/marks.csv": MARKS, "docs/other.csv": MARKS.upper()}


def holders(files):
    return [path for path, held in files.items() if MARKS.encode() in held]


@pytest.mark.parametrize("publish", ["no", "rows"])
def test_data_under_docs_is_left_out_with_its_links_and_only_the_author_is_told(tmp_path, publish):
    make_site(tmp_path, FILES | {"experiments/a.yaml": PUBLISHED.replace("yes", publish)})
    for _ in ("cold", "cached"):
        done = command(tmp_path, "mkdocs", "build", "--strict")
        assert done.returncode == 0, done.stderr
        assert done.stderr.count('a.yaml:1: note: The site leaves out "marks.csv"') == 1
    assert "leaves out" in command(tmp_path, "perceptron", "export", "plain").stderr
    for site in (tmp_path / "site", build(tmp_path / "plain")):
        assert holders(contents(site)) == []
        home = soup(site / "index.html").article
        assert "The marks and a handout" in home.text
        assert [link["href"] for link in home.select("p a")] == ["other.csv"]
        assert (site / "other.csv").is_file()
        assert not any(b"leaves out" in held for held in contents(site).values())


@pytest.mark.parametrize("copy", [shutil.copy, os.link, os.symlink][: 2 if os.name == "nt" else 3])
def test_so_is_a_copy_or_a_link_and_what_a_notebook_offers(tmp_path, monkeypatch, copy):
    jupyter = "{include_source: true, data_files: {a.ipynb: [experiments/marks.csv]}}"
    files = {
        "mkdocs.yml": f"site_name: A\nplugins: [mkdocs-jupyter: {jupyter}, perceptron]",
        "docs/a.ipynb": nbformat.writes(new_notebook()),
        "experiments/a.yaml": LEARNER,
        "experiments/marks.csv": MARKS,
    }
    monkeypatch.chdir(make_site(tmp_path, files))
    copy(tmp_path / "experiments/marks.csv", tmp_path / "docs/class.txt")
    assert holders(contents(build(tmp_path))) == []
    assert holders(export(tmp_path / "mkdocs.yml")[0]) == []


def test_a_dirty_build_leaves_what_a_clean_one_would(tmp_path):
    lessons = {"experiments/a.yaml": PUBLISHED, "experiments/old.yaml": QUICK}
    make_site(tmp_path, FILES | lessons | {"docs/all.md": "<!-- perceptron: gallery -->"})
    site = build(tmp_path)
    assert "marks.csv" in holders(contents(site))
    write(tmp_path, {"experiments/a.yaml": IN_DOCS, "docs/marks.csv": MARKS + "9,9,yes\n"})
    (tmp_path / "experiments/old.yaml").rename(tmp_path / "experiments/new.yaml")
    assert command(tmp_path, "mkdocs", "build", "--dirty").returncode == 0
    dirty = contents(site)
    assert dirty.keys() == contents(build(tmp_path)).keys()
    assert holders(dirty) == []
    assert b"experiments/old" not in dirty["all/index.html"]


def test_an_example_shows_no_comment(tmp_path):
    files = {
        "docs/index.md": "<!-- perceptron: example a.yaml -->",
        "experiments/a.yaml": f"# hospital\ntitle: 'No. #1'  # hospital\n{QUICK}",
    }
    text = soup(build(make_site(tmp_path, files)) / "index.html").text
    assert "title: 'No. #1'" in text and "hospital" not in text


PUPILS = [(f"Pupil Q{n}", 40.5 + 2 * n, n % 7, "yes" if n > 9 else "no") for n in range(24)]
LIST = [("Name", "mark", "absences", "passed"), *PUPILS]


def as_text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode()


def as_workbook(rows):
    book, out = Workbook(), io.BytesIO()
    book.active.append(["Marks of 9B", "autumn"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


def as_tar(name, content, mode):
    out, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(content)
    with tarfile.open(fileobj=out, mode=mode) as tar:
        tar.addfile(member, io.BytesIO(content))
    return out.getvalue()


def as_docx(rows):
    """Word parts a cell's text wherever it was once edited: here, after its first character."""
    runs = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    cells = ("".join(runs(str(cell)[0], str(cell)[1:]) for cell in row) for row in rows)
    body = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    return zipped({"word/document.xml": f"<w:body><w:tbl>{body}</w:tbl></w:body>".encode()})


def as_odt(rows):
    document, grid, out = OpenDocumentText(), table.Table(), io.BytesIO()
    for row in rows:
        grid.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell())
            cell.addElement(text.P(text=str(value).replace(".", ",")))
    document.text.addElement(grid)
    document.save(out)
    return out.getvalue()


MADE_UP = [LIST[0], *((r[0], r[1] + 1, *r[2:]) for r in PUPILS)]
RECORDS = json.dumps([dict(zip(LIST[0], row, strict=True)) for row in PUPILS], indent=2)


@pytest.mark.parametrize(
    ("name", "content", "is_private"),
    [
        ("marks.csv", as_text(LIST), True),
        ("sorted.txt", as_text([LIST[0], *PUPILS[::-1]], ";").replace(b".", b","), True),
        ("some.csv", as_text(LIST[:7]), True),
        ("marks.xlsx", as_workbook(LIST), True),
        ("all.zip", zipped({"9b/marks.csv": as_text(LIST)}), True),
        ("blank.csv", as_text(LIST[:1]), False),
        ("made-up.csv", as_text(MADE_UP), False),
        ("all.tar", as_tar("9b/marks.csv", as_text(LIST), "w"), True),
        ("all.tar.xz", as_tar("marks.docx", as_docx(LIST), "w:xz"), True),
        ("marks.csv.gz", gzip.compress(as_text(LIST), mtime=0), True),
        ("marks.docx", as_docx(LIST), True),
        ("marks.odt", as_odt([LIST[0], *PUPILS[::-1]]), True),
        ("marks.json", RECORDS.encode(), True),
        ("marks.tex", as_text(LIST, " & "), True),
        ("made-up.docx", as_docx(MADE_UP), False),
        ("broken.tgz", b"\x1f\x8b", False),
        ("broken.zip", b"PK", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("linker", [long("a"), "b"])
def test_the_list_that_the_data_was_taken_from_is_private_too(
    tmp_path, name, content, is_private, linker
):
    specs = {"a": "data: copy.csv\n", "b": "data: and\n"}
    specs[linker] += f"page: [text: '[All]({name})']"
    write(tmp_path, {f"experiments/{each}.yaml": spec for each, spec in specs.items()})
    (tmp_path / "experiments/copy.csv").write_bytes(as_text(row[1:] for row in LIST))
    (tmp_path / "experiments" / name).write_bytes(content)
    site = Site(tmp_path)
    assert ["private data" in fault.cause for fault in site.faults] == [True] * is_private
    assert (content in site.files().values()) != is_private
    assert bool(site.leave_out({name: tmp_path / "experiments" / name})) == is_private


def test_a_handout_of_small_numbers_is_not_taken_for_a_table_of_them(tmp_path):
    marks = [("hours", "passed"), *((n, int(n > 9)) for n in range(20))]
    write(
        tmp_path,
        {"experiments/a.yaml": "data: a.csv", "experiments/a.csv": as_text(marks).decode()},
    )
    (handout := tmp_path / "steps.docx").write_bytes(as_docx((n, 0, 1) for n in range(30)))
    assert not Site(tmp_path).leave_out({"steps.docx": handout})


@pytest.mark.parametrize(
    ("second", "is_refused"),
    [
        ("data: a.csv\ntrain: {epochs: 6}", True),
        ("data: sorted.csv\ntrain: {epochs: 6}", True),
        ("data: a.csv\ntrain: {epochs: 5}\npage: [formula]", False),
        ("data: a.csv\nmodel: {weights: [1, 2]}", False),
        ("data: other.csv\ntrain: {epochs: 6}", False),
    ],
)
def test_a_site_has_one_model_of_a_private_table(tmp_path, second, is_refused):
    """The weights of two could differ by one pupil's row."""
    tables = {"a": LIST, "sorted": [LIST[0], *PUPILS[::-1]], "other": MADE_UP}
    files = {f"{name}.csv": as_text(r[1:] for r in rows).decode() for name, rows in tables.items()}
    specs = {"a.yaml": "data: a.csv\ntrain: {epochs: 5}", "b.yaml": second}
    write(tmp_path / "experiments", files | specs)
    for _ in ("cold", "cached"):
        faults = [(f.file.name, '"a.yaml" publishes' in f.cause) for f in Site(tmp_path).faults]
        assert faults == [("b.yaml", True)] * is_refused


@pytest.mark.parametrize(("gaps", "is_refused"), [(0, False), (1, True), (2, True), (3, False)])
def test_two_lessons_do_not_count_nearly_the_same_private_rows(tmp_path, gaps, is_refused):
    """One loses the rows with a gap, so its counts would tell their classes."""
    rows = [(n, "" if n < gaps else n * 7 % 11, ["no", "yes"][n % 2]) for n in range(30)]
    files = {
        "a.csv": as_text([("hours", "sleep", "passed"), *rows]).decode(),
        "a.yaml": "data: a.csv\nmodel: {weights: [1, 2]}\npage: [data]",
        "b.yaml": "data: {file: a.csv, ignore: [sleep]}\nmodel: {weights: [1]}\npage: [data]",
    }
    write(tmp_path / "experiments", files)
    for _ in ("cold", "cached"):
        faults = [(f.file.name, '"a.yaml" uses nearly' in f.cause) for f in Site(tmp_path).faults]
        assert faults == [("b.yaml", True)] * is_refused


def test_twin_tables_give_one_site_and_one_export(tmp_path):
    """Only which pupil is the one girl differs, and she fails in one and passes in the other."""
    found = []
    for girl in (22, 23):
        rows = [(n % 5 + 20 * (n % 2), "MF"[n == girl], ["no", "yes"][n % 2]) for n in range(24)]
        files = {
            "docs/index.md": "<!-- perceptron: example a.yaml -->",
            "experiments/a.yaml": "data: a.csv\ntrain: {scale: minmax}",
            "experiments/a.csv": as_text([("mark", "gender", "passed"), *rows]).decode(),
        }
        site = contents(build(make_site(tmp_path, files)))
        found.append((site, export(tmp_path / "mkdocs.yml")[0]))
    assert found[0] == found[1]
    assert b"24 examples right" in found[0][0]["experiments/a/index.html"]
    assert b"<svg" in found[0][0]["index.html"]
