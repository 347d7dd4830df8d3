"""The manual's lesson, lecture and homework, each followed from an empty folder to its result."""

import json
import re
import shlex
import subprocess

import pytest
import yaml
from PIL import Image
from publish.marking.classroom import read_csv, write_csv
from sites import command, dead_links, soup, write
from test_manual import FENCE, MANUAL, PATHS, ROOT, fences

INSTALL = ["python3 -m venv .venv", ". .venv/bin/activate", "pip install ../mkdocs-perceptron"]
GIT = ["git", "-c", "user.name=Teacher", "-c", "user.email=teacher@example.org"]


class Teacher:
    """Saves each file that a page gives and types each command, in the page's order."""

    def __init__(self, root, page):
        self.root, self.folder, self.printed = root, root, ""
        text = (MANUAL / page).read_text(encoding="utf-8")
        self.steps = iter(text.split("\n## ")[1:])

    def follow(self, heading):
        step = next(self.steps)
        assert step.startswith(heading)
        for _, kind, title, code in FENCE.findall(step):
            if kind == "sh":
                for line in code.splitlines():
                    self.type(line.partition("  #")[0])
            else:
                name = title or re.search(r"Save this as `(.*?)`", step)[1]
                write(self.folder, {name: code})
        return step

    def type(self, line):
        self.last = line
        match shlex.split(line.replace("https://github.com/YOU", self.root.as_uri())):
            case _ if line in INSTALL:
                pass  # the tests run in such an environment
            case ["cd", folder]:
                self.folder /= folder
            case ["mkdocs", "serve"]:
                self.type("mkdocs build --strict")
            case ["git", *words]:
                subprocess.run([*GIT, *words], cwd=self.folder, check=True, capture_output=True)
            case [program, *words]:
                done = command(self.folder, program, *words)
                assert done.returncode == 0, done.stderr
                self.printed += done.stdout


@pytest.mark.parametrize("page", PATHS, ids=lambda page: page.stem)
def test_a_path_begins_by_installing(page):
    lines = fences(page, "sh")[0][1].splitlines()
    assert [line.partition("  #")[0] for line in lines[:3]] == INSTALL


def test_the_paths_come_first():
    pages = re.findall(r"manual/(\w+\.md)", (ROOT / "mkdocs.yml").read_text(encoding="utf-8"))
    assert pages[:4] == ["index.md", *(page.name for page in PATHS)]


def test_a_lesson_is_published(tmp_path):
    teacher = Teacher(tmp_path, "lesson.md")
    teacher.type("git init --bare -b main course.git")  # in place of GitHub
    for heading in ("1. Install", "2. Describe", "3. Let it learn", "4. Publish"):
        teacher.follow(heading)
    assert "4 specs checked: no faults." in teacher.printed

    # The workflow's own build, of what was pushed.
    for line in ("cd ..", "git clone course.git pushed", "cd pushed"):
        teacher.type(line)
    workflow = yaml.safe_load((teacher.folder / ".github/workflows/pages.yml").read_text())
    install, build = [step["run"] for step in workflow["jobs"]["publish"]["steps"] if "run" in step]
    wheel = (teacher.folder / install.split()[-1]).read_text().splitlines()[-1]
    assert (teacher.folder / wheel).is_file() or "https://" in wheel
    teacher.type(build)
    site = teacher.folder / "site"
    assert "Leave it" in soup(site / "experiments/umbrella/index.html").article.text
    assert "It takes 11 updates" in soup(site / "experiments/both/index.html").article.text
    assert dead_links(site) == []


def test_a_lecture_has_slides_and_figures(tmp_path):
    teacher = Teacher(tmp_path, "lecture.md")
    for heading in ("1. Install", "2. Write", "3. Present", "4. Take the figures"):
        teacher.follow(heading)
    # By hand: (2, 1), (3, −1), (4, 2) and (5, 0), each on a tie.
    assert "converged after 4 updates" in teacher.printed
    page = soup(teacher.folder / "site/experiments/week-2/index.html").article
    assert page.find("pc-slides")["data-present"] == "Present"
    assert [each.text.strip("¶") for each in page.select("h2")][:2] == [
        "Which line parts them?",
        "The rule",
    ]

    figures = sorted((tmp_path / "deck").iterdir())
    assert len([each for each in figures if "-step-" in each.name]) == 3 * 4  # epochs × rows
    for figure in figures:
        with Image.open(figure) as picture:
            assert picture.width == 1760
    document = (tmp_path / "notes/week-2.tex").read_text(encoding="utf-8")
    assert all(name in document for name in ("amsmath", "booktabs", "longtable", "T1"))


def hand_in(folder, id_):
    """What Hand in saves from a student's sheet, when it has the key's answers and a proof."""
    key = [row for row in read_csv(folder / "sheets/answer-key.csv") if row[1] == id_]
    [sheet] = folder.glob(f"sheets/students/*-{id_}.html")
    questions = [
        {
            "checksum": each["data-checksum"],
            "values": [row[4] or "My proof." for row in key if row[2] == str(number)],
        }
        for number, each in enumerate(soup(sheet).select("pc-answer"), start=1)
    ]
    whose = {"name": key[0][0], "id": id_, "sheet": "own", "givens": []}
    write(
        folder, {"handed-in/one.json": json.dumps({"format": 1, **whose, "questions": questions})}
    )


def test_a_homework_reaches_the_gradebook(tmp_path):
    def totals(file):
        return [row[-1] for row in read_csv(tmp_path / "marks" / file) if "Student " in row[0]]

    teacher = Teacher(tmp_path, "homework.md")
    steps = [teacher.follow(heading) for heading in ("1. Install", "2. Write", "3. Hand it out")]
    hand_in(tmp_path, "1001")
    steps.append(teacher.follow("4. Take it in"))
    assert totals("marks.csv") == ["7", "", ""]
    assert "My proof." in soup(tmp_path / "marks/report.html").text

    steps.append(teacher.follow("5. Finish"))
    rows = read_csv(tmp_path / "marks/marks.csv")
    rows[1][-2] = "2"
    write_csv(tmp_path / "marks/marks.csv", rows)
    teacher.type(teacher.last)
    steps.append(teacher.follow("6. Fill the gradebook"))
    assert (totals("marks.csv"), totals("canvas.csv")) == (["9", "", ""], ["9"])

    named = re.findall(r"`((?:sheets|marks)/.*?)`", "".join(steps))
    assert named and [name for name in named if not (tmp_path / name).exists()] == []
