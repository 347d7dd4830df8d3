"""Lessons under each theme: their colours, and what search finds in them."""

import pytest
from browser.checks import barriers, sideways_scroll
from browser.visitor import PHONE, ready
from playwright.sync_api import expect


@pytest.mark.long
@pytest.mark.parametrize("name", ["lesson", "training"])
@pytest.mark.parametrize(
    ("theme", "ink"), [("mkdocs", "rgb(230, 233, 239)"), ("readthedocs", "rgb(31, 39, 51)")]
)
def test_a_lesson_is_readable_under_the_built_in_themes(visitor, lesson, theme, ink, name):
    page = visitor.open(lesson(theme, name), viewport=PHONE)
    expect(ready(page).locator(".pc-worked")).to_have_css("color", ink)
    assert sideways_scroll(page) == []
    ours = ".pc-player, .pc-scroll, .pc-worked, .pc-figure, .pc-exercise"
    assert barriers(page, "color-contrast", within=ours) == []


def test_search_finds_what_a_student_types(visitor, lesson):
    page = visitor.open(lesson("plain"))
    box = page.get_by_role("textbox", name="Search")
    for word, snippet in {
        "rate": "The rate is α, and the bar θ.",
        "recall": "Recall is the share",
        "Adélie": "An Adélie has x₁².",
    }.items():
        box.click()
        box.press("ControlOrMeta+a")
        box.press_sequentially(word)
        found = page.locator(".md-search-result__list")
        expect(found.locator("mark", has_text=word).first).to_be_attached()
        expect(found).to_contain_text(snippet)
