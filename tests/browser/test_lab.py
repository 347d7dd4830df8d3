"""The lab in a browser, by mouse, finger and keys."""

import json
import re
import zlib
from base64 import urlsafe_b64encode
from random import Random

import pytest
import yaml
from browser.checks import barriers, sideways_scroll
from browser.conftest import installed
from browser.hosting import built, served
from browser.visitor import PHONE
from lab.links import MARKUP, mutated
from playwright.sync_api import expect
from sites import make_site
from specs import AND

import perceptron

SETTINGS = """\
site_name: Course
site_url: !ENV SITE_URL
theme: {name: material, font: false, features: [navigation.instant]}
plugins: [{perceptron: {lab: %s}}]
"""
COURSE = {
    "mkdocs.yml": SETTINGS % "true",
    "experiments/gate.yaml": AND + "page: [lab]\n",
    "experiments/usual.yaml": AND + "language: de\nnotation: {weights: \\beta}\n",
    "experiments/rings.yaml": """\
data: {generate: {shape: circles, rows: 40}}
model: {hidden: [{units: 3, activation: tanh}], weights: random}
train: {loss: cross-entropy, rate: 0.1, batch: 10, test: 0.2, epochs: 3}
page: [lab: all]
""",
}
SLOW = 90_000  # for starting the engine on a busy machine


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    installed("npm")
    root = make_site(tmp_path_factory.mktemp("lab"), COURSE)
    with served(built(root, root / "site")) as url:
        yield url


def wake(page):
    page.locator("[name=start]").press("Enter")
    expect(page.locator("pc-live")).to_have_attribute("data-state", "said", timeout=SLOW)


def place(page, x, y):
    """Where a point of the gate's plane is on the screen, by the axes' own labels."""
    page.locator("[data-part=plane]").scroll_into_view_if_needed()
    middles = """(plane) => ["0", "1"].map((tick) => [...plane.querySelectorAll("text")]
      .filter((label) => label.textContent === tick).map((label) => label.getBoundingClientRect())
      .map((box) => [box.x + box.width / 2, box.y + box.height / 2]))"""
    zero, one = page.locator("[data-part=plane]").evaluate(middles)
    return zero[0][0] + x * (one[0][0] - zero[0][0]), zero[1][1] + y * (one[1][1] - zero[1][1])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()


def download(page):
    with page.expect_download() as made:
        page.locator("[name=save]").click()
    return made.value


def rows(page):
    return yaml.safe_load(download(page).path().read_text("utf-8"))["data"]["rows"]


def near(*points):
    return [pytest.approx(point, abs=0.04) for point in points]


def test_a_mouse_changes_the_points_and_the_address_and_undo_follow(visitor, home):
    page = visitor.open(f"{home}experiments/gate/")
    scores = page.locator("[data-part=scores]")
    expect(scores).to_contain_text("4 of 4")
    assert not [url for url in visitor.requests if "/lab/" in url]
    wake(page)

    drag(page, place(page, 1, 1), place(page, 0.3, 0.3))
    expect(scores).not_to_contain_text("converged")
    page.locator("[name=tool]").nth(1).click()
    page.mouse.click(*place(page, 1.2, 1.2))
    page.mouse.click(*place(page, 0, 0))
    page.get_by_role("button", name="Eraser").click()
    page.mouse.click(*place(page, 0, 1))
    changed = near([0, 0, 1], [1, 0, 0], [0.3, 0.3, 1], [1.2, 1.2, 1])
    assert rows(page) == changed

    page.wait_for_timeout(400)
    shared = visitor.open(page.url)
    expect(shared.locator("pc-live")).to_have_attribute("data-state", "said", timeout=SLOW)
    assert rows(shared) == changed
    shared.evaluate("location.hash = '#lab=damaged'")
    expect(shared.get_by_role("status")).to_contain_text("This link is damaged")

    for _ in range(4):  # the whole drag is one
        page.get_by_role("button", name="Undo").click()
        download(page)
    assert rows(page) == [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 1]]
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    page.get_by_role("button", name="Try your own line").click()
    expect(scores).to_contain_text("Your line makes 1 mistake,")
    drag(page, place(page, 0.5, 0.5), place(page, 0.5, 1.2))
    download(page)  # which waits its turn, so the line has arrived
    drag(page, place(page, 1.04, 1.2), place(page, 1.04, 0.3))
    expect(scores).to_contain_text("Your line makes 0 mistakes")


def test_a_finger_drags_a_point_and_elsewhere_scrolls(visitor, home):
    options = {"viewport": PHONE | {"height": 500}, "has_touch": True, "is_mobile": True}
    page = visitor.open(f"{home}experiments/gate/", **options)
    wake(page)
    screen = page.context.new_cdp_session(page)

    def swipe(start, end):
        for step in range(9):
            x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
            kind = "touchMove" if step else "touchStart"
            screen.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.touchscreen.tap(*place(page, -0.25, 0.5))
    start, top = place(page, 0, 0), page.evaluate("scrollY")
    swipe(start, place(page, 0.2, 0.6))
    assert page.evaluate("scrollY") == top
    assert rows(page)[::4] == near([0.2, 0.6, 0], [-0.25, 0.5, 0])
    start, top = place(page, -0.55, 0.3), page.evaluate("scrollY")
    swipe(start, (start[0], start[1] - 90))
    page.wait_for_function("(top) => scrollY > top", arg=top)
    assert len(rows(page)) == 5
    assert sideways_scroll(page) == []


def test_keys_do_it_all_on_a_default_page_reached_by_instant_navigation(visitor, home):
    page = visitor.open(f"{home}experiments/gate/")
    wake(page)
    page.locator(".md-sidebar--primary a[href*=usual]").click()
    expect(page.locator(".pc-folded")).to_be_visible()
    wake(page)
    assert sum(url.endswith("worker.js") for url in visitor.requests) == 1
    expect(page.locator("pc-live [name=play]")).to_be_focused()
    expect(page.locator("[data-part=scores]")).to_contain_text("β = (0,2; 0,1)")

    plane, status = page.get_by_role("application"), page.locator("pc-live [role=status]")
    for key in (".", ".", "Shift+ArrowRight", "Enter"):
        plane.press(key)
    expect(status).to_contain_text(re.compile(r"2 .*\(0,\d+; 1\).* 1\."))
    for key in (",", "Delete", "+"):
        plane.press(key)
    assert rows(page) == near([0.19, 1, 1], [1, 0, 0], [1, 1, 1], [0.5, 0.5, 0])
    plane.press("Control+z")
    assert len(rows(page)) == 3


def test_a_network_is_built_played_and_stepped_and_its_download_builds(visitor, home, tmp_path):
    page = visitor.open(f"{home}experiments/rings/")
    wake(page)
    page.get_by_role("button", name="Hidden layers: more").press("Enter")
    expect(page.get_by_role("group", name="Units in layer 2")).to_be_visible()
    expect(page.get_by_role("button", name="Hidden layers: more")).to_be_focused()
    page.get_by_label("x₁²").check()
    page.get_by_label("Penalty").select_option("l2")
    page.get_by_role("button", name="Play").click()
    epoch = page.locator("dd").first
    expect(epoch).to_have_text(re.compile(r"\d\d\d"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_role("button", name="Next row").click()
    expect(page.locator("[data-part=working]")).to_contain_text("The row is")

    download(page).save_as(tmp_path / "lab.yaml")
    results = perceptron.run(tmp_path / "lab.yaml").to_dict()
    assert results["features"] == ["x1", "x2", "x1^2"]
    assert [len(layer["bias"]) for layer in results["model"]["hidden"]] == [3, 2]
    expect(epoch).to_have_text(f"{results['train']['epochs']:,}")
    expect(page.locator("dd").last).to_have_text(f"{results['test']['correct']} of 8")
    assert barriers(page) == []


def test_a_weight_is_typed_stepped_and_undone(visitor, home):
    page = visitor.open(f"{home}experiments/rings/")
    wake(page)
    page.get_by_label("Shape").select_option("hills")
    page.locator("pc-live summary").press("Enter")
    field, epoch = page.get_by_label("Weight w₁₁"), page.locator("dd").first
    expect(page.locator("[name=tool]")).to_have_count(6)
    learnt = field.input_value()
    field.fill("2")
    field.press("Enter")
    expect(epoch).to_have_text("0")
    field.press("ArrowUp")
    spec = yaml.safe_load(download(page).path().read_text("utf-8"))
    assert spec["model"]["hidden"][0]["weights"][0][0] == 2.1
    assert barriers(page) == []
    for _ in range(2):
        field.press("Control+z")
        download(page)
    expect(epoch).to_have_text("3")
    expect(field).to_have_value(learnt)


def test_without_the_engine_it_is_a_figure_with_no_button(visitor, tmp_path):
    root = make_site(tmp_path, COURSE | {"mkdocs.yml": SETTINGS % "false"})
    with served(built(root, root / "site")) as url:
        page = visitor.open(f"{url}experiments/gate/")
        expect(page.locator("[data-part=plane] svg")).to_be_visible()
        expect(page.locator("[name=start]")).to_be_hidden()
        page.goto(f"{url}experiments/usual/")
        expect(page.locator("pc-live")).to_be_hidden()


def test_any_link_opens_or_is_called_damaged(visitor, home):
    page = visitor.open(f"{home}experiments/gate/")
    live, random = page.locator("pc-live"), Random(0)
    wake(page)

    def packed(text):
        return urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")

    def outcome(link):
        live.evaluate("live => delete live.dataset.state")
        page.evaluate("link => location.hash = `#lab=${link}`", link)
        expect(live).to_have_attribute("data-state", re.compile("."))
        assert not page.locator("x-hit, [onclick]").count()
        return live.get_attribute("data-state")

    start = json.loads(live.get_attribute("data-start"))
    sound = packed(json.dumps({"spec": start["spec"] | {"classes": ["a", MARKUP]}}))
    damaged = ["", "%", sound[:-9], sound[9:], packed(" " * 50_000_000), packed("null")]
    damaged += [packed("[" * depth + "]" * depth) for depth in (3000, 40_000, 900_000)]
    assert {outcome(link) for link in damaged} == {"unread"}
    links = dict.fromkeys(packed(json.dumps(mutated(start, random))) for _ in range(40))
    assert {outcome(link) for link in links} == {"said", "unread"}
    assert outcome(sound) == "said"
    expect(page.locator("[data-part=tools]")).to_contain_text(MARKUP)
