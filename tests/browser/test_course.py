"""The course as a whole: what every lesson offers, and what readers have kept of it."""

import csv
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from browser.hosting import MOVED, REPOSITORY
from playwright.sync_api import expect
from sites import soup
from specs import EXPERIMENTS

LESSONS = [f"{file.parent.name}/{file.stem}" for file in EXPERIMENTS]
RELEASED = Path(__file__).with_name("released_lessons.txt").read_text("utf-8").splitlines()


@pytest.fixture(scope="module")
def lessons(site):
    return {name: soup(site / "experiments" / name / "index.html").article for name in LESSONS}


def test_every_lesson_has_something_to_move(lessons):
    movable = "pc-player input, pc-live[data-module=lab], pc-live[data-module=try]"
    assert [name for name, lesson in lessons.items() if not lesson.select(movable)] == []


def test_every_lesson_has_something_to_answer(lessons):
    marked = "pc-answer[data-question], .pc-lab [data-part=goal] li"
    assert [name for name, lesson in lessons.items() if not lesson.select(marked)] == []


def stored_names(lesson):
    def reach(player):
        return ".".join(control.get("max", "1") for control in player.select("input"))

    return {
        *(question["data-question"] for question in lesson.select("[data-question]")),
        *(lab["id"] for lab in lesson.select(".pc-lab")),
        *(f"{player['id']}:{reach(player)}" for player in lesson.select("pc-player")),
    }


def test_saved_answers_lab_work_and_shared_links_still_have_their_places(lessons):
    released = [line.split() for line in RELEASED if not line.startswith("#")]
    lost = {name: set(names) - stored_names(lessons[name]) for name, *names in released}
    assert {name: names for name, names in lost.items() if names} == {}


@pytest.mark.parametrize(("address", "heading"), MOVED.items())
def test_a_merged_lesson_forwards_to_its_part_of_another(visitor, course, address, heading):
    page = visitor.open(course + address)
    expect(page.locator("article h2:target")).to_contain_text(heading)
    expect(page.locator("article h2:target")).to_be_in_viewport()


def test_a_shared_place_in_a_merged_lessons_replay_is_forwarded_too(visitor, course):
    page = visitor.open(f"{course}experiments/3-how-it-learns/how-long/?replay-1=3#replay-1")
    expect(page.locator("#replay-1 input")).to_have_value("3")


def test_the_spam_filter_takes_a_message_and_the_digit_reader_a_drawing(lessons):
    assert lessons["5-real-data/spam-words"].select("pc-live[data-module=try] textarea")
    assert lessons["6-losses/digits"].select("pc-live[data-module=try] .pc-pad")


def test_the_home_page_names_the_five_classics_and_the_course_opens_with_them(site):
    home = soup(site / "index.html").article
    named = {link.text: link["href"] for link in home.select("ol strong a")}
    assert list(named) == [
        "The spam filter",
        "The duck",
        "Bias and threshold",
        "Credit approval",
        "The learning rule",
    ]
    order = [link["href"] for link in home.select(".pc-gallery a")]
    places = [order.index(address) for address in named.values()]
    assert places == sorted(places)
    assert places[-1] < len(order) / 3


def key(lesson):
    return int(lesson.select_one("[data-answer]")["data-answer"])


def test_the_count_of_gates_is_what_a_search_finds(lessons):
    corners, whole = list(product([0, 1], repeat=2)), range(-3, 4)
    gates = {
        tuple(w1 * x1 + w2 * x2 + b >= 0 for x1, x2 in corners)
        for w1, w2, b in product(whole, repeat=3)
    }
    assert key(lessons["3-how-it-learns/gates"]) == len(gates)


def test_the_fewest_mistakes_is_the_best_that_the_sliders_reach(lessons):
    table = REPOSITORY / "experiments/2-drawing-the-line/past-applicants.csv"
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))

    def wrong(weight, bias):
        sums = (weight * Fraction(row["age"]) + Fraction(row["income"]) + bias for row in rows)
        targets = (row["decision"] == "approved" for row in rows)
        return sum((z >= 0) != y for z, y in zip(sums, targets, strict=True))

    fewest = min(wrong(Fraction(w, 5), b) for w, b in product(range(7), range(-100, -39, 2)))
    assert key(lessons["2-drawing-the-line/past-decisions"]) == fewest
