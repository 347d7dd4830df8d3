"""What holds on every page of this repository's site."""

from pathlib import Path

import pytest
from browser.checks import barriers, crowded_labels, cut_cells, dead_links, sideways_scroll
from browser.hosting import MOVED, REPOSITORY, SPAM, built, served
from browser.visitor import DESKTOP, PHONE, Visitor, players, push, ready, result
from long_form import one_in
from playwright.sync_api import Page, expect
from sites import soup

SOURCES = [
    *(file.relative_to(REPOSITORY) for file in REPOSITORY.glob("experiments/**/*.yaml")),
    *(file.relative_to(REPOSITORY / "docs") for file in REPOSITORY.glob("docs/**/*.md")),
    *(file.relative_to(REPOSITORY / "docs") for file in REPOSITORY.glob("docs/**/*.ipynb")),
    Path("experiments/index.md"),
]
PAGES = sorted({f"{file.with_suffix('').as_posix()}/".removesuffix("index/") for file in SOURCES})

FAULTY = """<!doctype html><html lang="en"><title>Faulty</title><article>
<p style="width: 900px; color: #ddd">Faint and wide</p>
<a href="gone/">1</a> <a href="#nowhere">2</a> <a href="/">3</a> <a href="#here" id="here">4</a>
<img alt="" src="gone.png"><img alt="" src="{picture}">
<figure class="pc-figure"><svg viewBox="0 0 100 60" width="200">
<text x="5" y="20">one</text><text x="15" y="24">two</text><text x="90" y="50">three</text>
</svg></figure><script>throw new Error("broken")</script></article></html>"""


def findings(page: Page) -> list[str]:
    page.locator("article details").evaluate_all("all => all.forEach((it) => (it.open = true))")
    found = crowded_labels(page) + sideways_scroll(page) + cut_cells(page)
    for player in players(page):
        for end in ("min", "max"):
            push(player, end)
            found += crowded_labels(page) + sideways_scroll(page)
    found += barriers(page)
    page.set_viewport_size(DESKTOP)
    page.evaluate("document.querySelector('[data-md-color-scheme=slate]')?.click()")
    return found


@pytest.mark.parametrize("path", one_in(12, PAGES))
def test_a_page_is_sound_on_a_phone_and_in_the_dark(
    visitor: Visitor, course: str, path: str
) -> None:
    page = visitor.open(course + path, viewport=PHONE)
    found = findings(page)
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    found += [f"dark {each}" for each in barriers(page, "color-contrast", "link-in-text-block")]
    assert not found, "\n".join(sorted(set(found)))


def test_no_page_is_left_out(site: Path) -> None:
    pages = [file.relative_to(site).as_posix() for file in site.rglob("index.html")]
    assert sorted(page.removesuffix("index.html") for page in pages) == sorted([*PAGES, *MOVED])


def test_no_link_is_dead(site: Path) -> None:
    assert dead_links(site) == []


@pytest.mark.long
def test_the_site_works_without_directory_urls(visitor: Visitor, tmp_path: Path) -> None:
    site = built(REPOSITORY, tmp_path, "--no-directory-urls")
    with served(site) as url:
        player = ready(visitor.open(f"{url}{SPAM.rstrip('/')}.html"))
        player.get_by_label("Has a suspicious link").uncheck()
        assert result(player) == -0.2
    assert dead_links(site) == []


def test_the_checks_notice_a_faulty_page(visitor: Visitor, tmp_path: Path) -> None:
    with served(tmp_path) as url, served(tmp_path) as elsewhere:
        picture = f"{elsewhere}picture.png"
        (tmp_path / "index.html").write_text(FAULTY.format(picture=picture), encoding="utf-8")
        found = findings(visitor.open(url, viewport=PHONE))
    assert found[:2] == ["overlap: one / two", "cut off: three"]
    assert [each.partition(":")[0] for each in found[2:]] == ["scrolls sideways", "color-contrast"]
    assert {
        f"leaves the site: {picture}",
        "not found: /course/gone.png",
        "script error: broken",
    } <= set(visitor.faults)
    dead = [each.removeprefix("index.html: ") for each in dead_links(tmp_path)]
    assert dead == ["gone/", "#nowhere", "/", "gone.png", picture]
    visitor.faults.clear()


def test_the_course_ends_on_its_conclusion_and_repeats_no_title(site: Path) -> None:
    lessons = soup(site / "index.html").select(".pc-gallery a")
    assert lessons[-1]["href"] == "experiments/9-conclusion/one-idea/"
    titles = [link.text for link in lessons] + ["Playground", "Editor"]
    assert len(titles) == len(set(titles))
