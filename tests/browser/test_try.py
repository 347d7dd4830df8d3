"""The `try` block in a browser, by keys, mouse and finger."""

import re

import numpy as np
import pytest
from browser.checks import barriers, sideways_scroll
from browser.conftest import installed
from browser.hosting import built, served
from browser.test_lab import SETTINGS, SLOW
from browser.visitor import DESKTOP, PHONE, Visitor, retype
from lab.handwriting import STYLES, written
from lab.test_try import DIGITS, PAID, PAY, WORDS
from playwright.sync_api import expect
from sites import make_site

COURSE = {
    "mkdocs.yml": SETTINGS % "true",
    "experiments/words.yaml": WORDS + "page: [try]\n",
    "experiments/usual.yaml": WORDS + "page: [try: {still: no}]\n",
    "experiments/rows.csv": PAID,
    "experiments/pay.yaml": PAY % "rows" + "page: [try]\n",
    "experiments/gate.yaml": "data: and\nmodel: {weights: [1, 1], bias: -1.5}\npage: [try]\n",
    "experiments/digits.csv": DIGITS.read_text(),
    "experiments/digits.yaml": """\
data: {file: digits.csv, target: digit, image: [8, 8], publish: yes}
train: {loss: cross-entropy, rate: 0.005, l2: 0.3, batch: 20, epochs: 15, shuffle: yes}
page: [try]
""",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    installed("npm")
    root = make_site(tmp_path_factory.mktemp("try"), COURSE)
    with served(built(root, root / "site")) as url:
        yield url


@pytest.fixture(scope="module")
def tab(browser, home):
    """One for most tests, since its engine outlives instant navigation and is slow to start."""
    visitor = Visitor(browser)
    yield visitor.open(home, has_touch=True)
    visitor.leave()
    assert visitor.faults == []


@pytest.fixture
def visit(tab):
    def visited(lesson, viewport=DESKTOP):
        tab.set_viewport_size(viewport)
        tab.locator(".md-logo").first.dispatch_event("click")
        expect(tab.locator("pc-live")).to_have_count(0)
        tab.locator(f".md-sidebar--primary a[href*='/{lesson}/']").dispatch_event("click")
        expect(tab.locator("pc-live")).to_have_count(1)
        return tab

    return visited


def predicts(page, answer):
    said = f"The prediction is {answer}."
    expect(page.locator("pc-live [role=status]")).to_have_text(said, timeout=SLOW)
    expect(page.locator(".pc-stale")).to_have_count(0)
    expect(page.locator("[data-part=answer]")).to_have_text(said)


def on_screen(page, stroke):
    box = page.locator(".pc-pad").bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for y, x in stroke]


def with_mouse(page, stroke):
    first, *others = on_screen(page, stroke)
    page.mouse.move(*first)
    page.mouse.down()
    for point in others:
        page.mouse.move(*point)
    page.mouse.up()


def with_finger(page, stroke):
    screen = page.context.new_cdp_session(page)
    for count, (x, y) in enumerate(on_screen(page, stroke)):
        touch = {"type": "touchMove" if count else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        screen.send("Input.dispatchTouchEvent", touch)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_message_is_typed_and_cleared(visit):
    page = visit("words")
    page.get_by_label("Your message").press("End")
    page.keyboard.type(" for lunch, as promised")  # a theme takes f, s, p and n for its own
    predicts(page, "Ham")
    expect(page.locator(".pc-found")).to_have_text(["free = 1", "lunch = 1"])
    expect(page.locator("[data-part=working]")).to_contain_text("z = −2 is below 0")
    assert barriers(page) == []
    page.get_by_role("button", name="Clear").last.click()
    expect(page.locator(".pc-found")).to_have_count(0)
    expect(page.get_by_label("Your message")).to_be_empty()


def test_numbers_categories_and_flags_are_set(visit):
    page = visit("pay", PHONE)
    retype(page.get_by_label("years", exact=True), "3,5")
    page.get_by_role("combobox").select_option(label="York")
    predicts(page, 22)
    retype(page.get_by_label("years", exact=True), "3x")
    expect(page.locator("pc-live [role=status]")).to_contain_text("Type a number")
    expect(page.locator("[aria-invalid=true]")).to_have_value("3x")
    expect(page.locator("[data-part=answer]")).to_have_class("pc-stale")
    page.keyboard.press("Backspace")
    predicts(page, 21)
    assert barriers(page) == sideways_scroll(page) == []
    page = visit("gate")
    page.locator("pc-live").get_by_role("checkbox").first.tap()
    predicts(page, 0)


def test_a_finger_draws_every_digit_and_never_scrolls(visit):
    page, random = visit("digits", PHONE | {"height": 500}), np.random.default_rng(0)
    page.locator(".pc-pad").evaluate("pad => pad.scrollIntoView({block: 'center'})")
    top = page.evaluate("scrollY")
    for digit, styles in STYLES.items():
        page.locator("[name=clear]").tap()
        for stroke in written(styles[-1 if digit in "46" else 0], random):
            with_finger(page, stroke[::2])
        predicts(page, digit)
    assert page.evaluate("scrollY") == top > 0
    assert barriers(page) == sideways_scroll(page) == []


def test_the_keys_draw_on_a_slide_and_do_not_turn_it(visit):
    page = visit("digits")
    page.get_by_role("button", name="Present").click()
    page.keyboard.press("End")
    page.get_by_role("application").focus()
    expect(page.locator(".pc-pad path").last).to_have_attribute("d", re.compile("M"))
    for key in ["ArrowUp"] * 4 + ["Space"] + ["ArrowDown"] * 8 + ["Space", "ArrowLeft"]:
        page.keyboard.press(key)
    predicts(page, 1)
    expect(page.locator("[data-part=working]")).to_contain_text("Your case")
    expect(page.locator(".pc-pad")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")


def test_nothing_is_lost_while_the_script_and_the_engine_load(visitor, home):
    page, held = visitor.open(f"{home}experiments/digits/"), []
    assert not [url for url in visitor.requests if "/lab/" in url]
    page.route("**/try.js", lambda route: held.append(route))
    *early, late = written(STYLES["4"][2], np.random.default_rng(0))
    for stroke in early:
        with_mouse(page, stroke)
    held[0].continue_()
    expect(page.locator("pc-live")).to_have_attribute("data-state", "loading")
    with_mouse(page, late)
    predicts(page, 4)
    assert page.locator(".pc-pad path").first.get_attribute("d").count("M") == 3

    page.locator(".md-sidebar--primary a[href*='/words/']").dispatch_event("click")
    retype(page.get_by_label("Your message"), "lunch")
    predicts(page, "Ham")


def test_without_the_engine_and_on_paper_it_is_a_finished_case(visitor, visit, tmp_path):
    def is_finished(page):
        expect(page.locator("[data-part=working]")).to_contain_text("“Free money”")
        expect(page.locator("[data-part=sums] svg")).to_be_visible()
        expect(page.locator("pc-live :is(textarea, button):visible")).to_have_count(0)

    words = {name: text for name, text in COURSE.items() if text.startswith(WORDS)}
    root = make_site(tmp_path, words | {"mkdocs.yml": SETTINGS % "false"})
    with served(built(root, root / "site")) as url:
        is_finished(page := visitor.open(f"{url}experiments/words/"))
        page.goto(f"{url}experiments/usual/")
        expect(page.locator("pc-live")).to_be_hidden()
    expect(visit("usual").get_by_text("Try your own case")).to_be_visible()
    (page := visit("words")).emulate_media(media="print")
    is_finished(page)
    page.emulate_media(media="screen")
