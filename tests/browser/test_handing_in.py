"""Homework is typed with real keys, handed in and marked."""

import json
import shutil

from browser.hosting import built, served
from browser.visitor import Visitor
from playwright.sync_api import Page, expect
from publish.marking.classroom import FULL, VARIED, Classroom, command
from sites import make_site


def answer(page: Page, texts: list[str]) -> None:
    for field, text in zip(page.locator(BOXES).all(), texts, strict=True):
        if field.get_attribute("role"):
            field.get_by_text(text, exact=True).click()
        else:
            field.press_sequentially(text)


BOXES = "pc-answer :is(input[type=text], textarea, pc-choices)"


def handed_in(page: Page, room: Classroom):
    with page.expect_download() as saved:
        page.get_by_role("button", name="Hand in").click()
    saved.value.save_as(file := room.root / saved.value.suggested_filename)
    return file


def test_a_sheet_keeps_its_own_students_typing_and_hands_it_in(visitor: Visitor, tmp_path):
    room, file = Classroom(tmp_path, VARIED), tmp_path / "sheet.html"
    shutil.copy(room.sheet("007"), file)
    page = visitor.open(file.as_uri())
    answer(page, [each or "Line one\nand two" for each in room.key("007")])
    shutil.copy(room.sheet("1002"), file)  # the next student's download, on the same computer
    page.reload()
    expect(page.locator("textarea")).to_be_empty()
    expect(page.locator(":checked")).to_have_count(0)
    empty = handed_in(page, room)
    expect(page.get_by_role("status")).to_contain_text("Blanks still empty: 7.")
    later = page.context.new_page()
    later.goto(room.sheet("007").as_uri())
    room.mark(handed_in(later, room), empty)
    assert (room.marks()["007"], room.marks()["1002"][-1]) == (FULL, "0")
    assert "Line one\nand two" in room.feedback("007").text
    later.get_by_role("button", name="Clear my answers").click()
    later.reload()
    expect(later.locator("textarea")).to_be_empty()


def test_the_sites_page_is_handed_in_under_a_typed_name(visitor: Visitor, tmp_path):
    spec = VARIED.partition("  - exercise")[0]
    room = Classroom(make_site(tmp_path, {"experiments/four.yaml": spec}), spec)
    first, _ = json.loads(command("run", room.spec, "--json").stdout)["model"]["weights"]
    with served(built(tmp_path, tmp_path / "site")) as home:
        page = visitor.open(home + "experiments/four/")
        answer(page, [f"w1 = {first}, w2 = 77", "stays the same", "So.", "52/2"])
        page.get_by_role("button", name="Hand in").click()
        expect(page.get_by_role("textbox", name="Name")).to_be_focused()
        page.keyboard.type("two, pupil")
        file = handed_in(page, room)
    room.mark(file)
    assert room.marks()["1002"] == ["2", "1", "", "1", "4"]
    room.edit("rate: 0.5", "rate: 2")
    room.out = tmp_path / "again"
    assert "The model or the data is not what" in room.mark(file).stderr


def test_a_program_is_typed_on_a_sheet_and_read_by_the_teacher(visitor: Visitor, tmp_path):
    room = Classroom(tmp_path, "data: and\ntrain: {}\npage: [code: predict]")
    page = visitor.open(room.sheet("007").as_uri())
    lines = [
        "def predict(w, b, x):",
        "if b<w[0]:",
        f"open({str(tmp_path / 'ran')!r}, 'w')  # <img>",
    ]
    page.locator("textarea").clear()
    page.keyboard.type("\n".join(lines))
    page.keyboard.press("Control+Enter")
    page.reload()
    room.mark(handed_in(page, room))
    for file in (room.out / "report.html", *(room.out / "feedback").iterdir()):
        read = visitor.open(file.as_uri()).locator("blockquote").inner_text()
        assert read.split("\n") == ["    " * depth + line for depth, line in enumerate(lines)]
    assert not (tmp_path / "ran").exists()
