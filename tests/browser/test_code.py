"""A student writes a function with real keys, and the engine checks it."""

import json
import re

import pytest
from browser.hosting import built, served
from browser.visitor import Visitor
from playwright.sync_api import Page, expect
from programs import GATE, UPDATE
from sites import make_site

HOMEWORK = """\
page:
  - question: {ask: "What is the last bias?", answer: model.bias, answers: no}
  - code: {write: update, answers: no, marks: 3}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    root = make_site(
        tmp_path_factory.mktemp("code"),
        {
            "mkdocs.yml": "site_name: A\ntheme: {name: material, font: false}\n"
            "plugins: [{perceptron: {lab: true}}]\n",
            "docs/index.md": "<!-- perceptron: gallery -->",
            "experiments/gate.yaml": GATE + "page: [code: update]",
            "experiments/homework.yaml": GATE + HOMEWORK,
        },
    )
    with served(built(root, root / "site")) as url:
        yield url


def box(page: Page):
    return page.get_by_role("textbox", name="Code")


def verdict(page: Page):
    return page.get_by_role("status").filter(has_text=re.compile("^[✓✗]"))


def run(page: Page, code: str):
    box(page).fill(code)
    page.get_by_role("button", name="Run").click()
    verdict(page).wait_for(timeout=120_000)  # the engine may have to start first
    return verdict(page)


def test_the_box_indents_and_has_a_way_out(visitor: Visitor, home):
    page = visitor.open(home + "experiments/gate/")
    box(page).fill("")
    page.keyboard.type("if a:  # why\nb\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("c")
    expect(box(page)).to_have_value("if a:  # why\n    b\nc")
    for key, text in [
        ("ControlOrMeta+a", "if a:  # why\n    b\nc"),
        ("Tab", "    if a:  # why\n        b\n    c"),
        ("Shift+Tab", "if a:  # why\n    b\nc"),
        ("ControlOrMeta+z", "    if a:  # why\n        b\n    c"),
    ]:
        page.keyboard.press(key)
        expect(box(page)).to_have_value(text)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Run")).to_be_focused()


def test_code_is_run_when_asked_and_kept_until_it_is_cleared(visitor: Visitor, home):
    page = visitor.open(home + "experiments/gate/")
    assert not any("worker.js" in url for url in visitor.requests)
    expect(run(page, UPDATE.replace(">=", ">"))).to_contain_text("step 1, in epoch 1. There is a")
    expect(page.locator(".pc-beside")).to_contain_text("−0.1")
    expect(run(page, "x = 1\nprint('<i>hi')\nx / 0")).to_contain_text("Line 3: ZeroDivisionError")
    expect(page.locator("pc-live pre")).to_have_text("<i>hi")
    box(page).fill(UPDATE)
    box(page).press("Control+Enter")
    expect(verdict(page)).to_contain_text("✓ Right!")
    player = page.locator("pc-player")
    player.get_by_role("slider").press("End")
    expect(player).to_contain_text("gets all 4 examples right")

    later = page.context.new_page()
    page.close()
    later.goto(home)
    expect(later.locator("pc-progress[data-complete]")).to_have_count(1)
    later.goto(home + "experiments/gate/")
    expect(box(later)).to_have_value(UPDATE)
    expect(verdict(later)).to_have_count(0)  # a visit runs nothing
    later.on("dialog", lambda dialog: dialog.accept())
    later.get_by_role("button", name="Clear my answers").click()
    expect(box(later)).to_have_value(re.compile(r"rate\):\n    \.\.\."))


@pytest.mark.parametrize(
    ("loop", "said"),
    [
        ("while True:\n    pass", "Does every loop end?"),
        pytest.param("sum(range(10**15))", "It ran for too long", marks=pytest.mark.long),
    ],
)
def test_an_endless_loop_is_stopped_and_the_page_goes_on(visitor: Visitor, home, loop, said):
    page = visitor.open(home + "experiments/gate/")
    expect(run(page, loop)).to_contain_text(said)
    expect(run(page, UPDATE)).to_contain_text("✓ Right!")


def test_homework_runs_without_a_verdict_and_is_handed_in(visitor: Visitor, home):
    page = visitor.open(home + "experiments/homework/")
    page.get_by_role("textbox", name="Name").fill("A")

    def handed_in():
        with page.expect_download() as saved:
            page.get_by_role("button", name="Hand in").click()
        return json.loads(saved.value.path().read_text("utf-8"))["questions"][1]["values"]

    assert handed_in() == [""]
    expect(run(page, UPDATE)).to_contain_text("does not say whether it is right")
    assert handed_in() == [UPDATE]


def test_what_is_to_be_handed_in_outlasts_a_mended_typo(visitor: Visitor, tmp_path):
    def build(ask):
        spec = f"page: [question: {{ask: '{ask}', answers: no}}]"
        return built(
            make_site(tmp_path, {"experiments/proof.yaml": GATE + spec}), tmp_path / "site"
        )

    with served(build("Prove taht $z > 0$.")) as url:
        page = visitor.open(url + "experiments/proof/")
        page.locator("textarea").fill("By induction.")
        for ask, kept in [("Prove that $z > 0$.", "By induction."), ("Prove that $z > 1$.", "")]:
            build(ask)
            page.goto(f"{url}experiments/proof/?{len(kept)}")
            expect(page.locator("textarea")).to_have_value(kept)
