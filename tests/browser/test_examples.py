"""Specs that are typed into one page, each beside what it produces."""

import pytest
from browser.checks import sideways_scroll
from browser.conftest import installed
from browser.hosting import built, served
from browser.visitor import PHONE, push, ready
from playwright.sync_api import expect
from sites import make_site

EXAMPLE = "<!-- perceptron: example -->\n```yaml\ndata: %s\ntrain: {}\npage: [replay, lab]\n```\n\n"
FILES = {
    "mkdocs.yml": "site_name: A\ntheme: {name: material, font: false}\n"
    "plugins: [{perceptron: {lab: true}}]\n",
    "docs/index.md": "---\nhide: [toc]\n---\n\n" + EXAMPLE % "and" + EXAMPLE % "xor",
}
SLOW = 90_000  # for starting the engine on a busy machine


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    installed("npm")
    root = make_site(tmp_path_factory.mktemp("examples"), FILES)
    with served(built(root, root / "site")) as url:
        yield url


def test_a_spec_is_beside_its_blocks_on_a_desktop_and_above_them_on_a_phone(visitor, home):
    page = visitor.open(home)
    spec, made = (page.locator(f".pc-example-{part}").first for part in ("spec", "page"))
    left, right = spec.bounding_box(), made.bounding_box()
    assert left["x"] + left["width"] <= right["x"]
    page.set_viewport_size(PHONE)
    above, below = spec.bounding_box(), made.bounding_box()
    assert above["y"] + above["height"] <= below["y"]
    assert not sideways_scroll(page)


def test_a_shared_link_moves_only_the_replay_that_was_moved(visitor, home):
    page = visitor.open(home)
    push(ready(page, 1), "max")
    shared = visitor.open(page.url)
    expect(ready(shared, 1)).not_to_contain_text("Before training")
    expect(ready(shared, 0)).to_contain_text("Before training")


def test_a_shared_link_wakes_only_the_lab_that_was_changed(visitor, home):
    page = visitor.open(home)
    lab = page.locator("pc-live").nth(1)
    lab.locator("[name=start]").press("Enter")
    expect(lab).to_have_attribute("data-state", "said", timeout=SLOW)
    lab.get_by_role("button", name="Reset").click()
    page.wait_for_url("**#lab*")
    labs = visitor.open(page.url).locator("pc-live")
    expect(labs.nth(1)).to_have_attribute("data-state", "said", timeout=SLOW)
    expect(labs.nth(0).locator("[name=start]")).to_be_visible()
    expect(labs.nth(0).locator("[data-part=scores]")).to_contain_text("4 of 4")
