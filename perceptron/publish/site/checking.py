"""`perceptron check`, and the links to headings that it and a build both check."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

from markdown import markdown

from perceptron.cache import Cache
from perceptron.faults import Fault, Note, Refusal, quoted, suggestion
from perceptron.lesson.page.lesson import Lesson
from perceptron.publish.site import config_file as yml
from perceptron.publish.site.build_lessons import Outcome, lessons
from perceptron.publish.site.folder import EXPERIMENTS, Place, site_root, specs_under
from perceptron.publish.site.withheld import without_leaks
from perceptron.read.spec.files import DISK, host_of

Anchors = Callable[[str], Collection[str] | None]
"""Gives the ids in a page, by its path in the site, or None if they are not known."""

_EXTENSIONS = ["admonition", "extra", "toc"]
_FILLED_IN = re.compile(r"8<|\{[{%]|<!-- *perceptron:")  # by snippets, macros or a directive


def checked(paths: Iterable[Path]) -> tuple[int, list[Note], list[Refusal]]:
    """How many specs are there, the notes on those that build, and the faults of the others."""
    specs = (spec for at in paths for spec in ([at] if at.is_file() else specs_under(at)))
    places = [Place.of(spec, site_root(spec.parent)) for spec in dict.fromkeys(specs)]
    sites = groupby(places, lambda place: place.root or place.spec.parent)
    outcomes = [outcome for _, site in sites for outcome in _outcomes(list(site))]
    notes = [note for each in outcomes if isinstance(each, Lesson) for note in each.notes]
    return len(places), notes, [each for each in outcomes if isinstance(each, Refusal)]


def _outcomes(places: list[Place]) -> Iterable[Outcome]:
    """Of specs that are all in one site, or in one folder outside any."""
    root, wording = places[0].root, yml.site_wording(places[0].spec)
    if not root:
        return lessons(places, (), wording).values()
    outcomes = without_leaks(lessons(places, (), wording), store := Cache(root))
    others = [Place.of(spec, root) for spec in specs_under(root / EXPERIMENTS)]

    @cache
    def anchors(page: str) -> Collection[str] | None:
        for outcome in lessons([at for at in others if at.page == page][:1], (), wording).values():
            return _ids(outcome.markdown, root) if isinstance(outcome, Lesson) else None
        host = host_of(root, DISK)
        if host.docs and not host.may_add_pages and (host.docs / page).is_file():
            text = (host.docs / page).read_text("utf-8-sig", "replace")
            return None if _FILLED_IN.search(text) else _ids(text, root)
        return None

    for place, outcome in outcomes.items():
        if isinstance(outcome, Lesson) and (faults := [*dead_anchors(outcome, root, anchors)]):
            outcomes[place] = Refusal(*faults)
    store.trim()
    return outcomes.values()


def dead_anchors(lesson: Lesson, root: Path, anchors: Anchors) -> Iterator[Fault]:
    """Links to headings that no page has. MkDocs finds them, but by default lets them pass."""
    for target, line in lesson.headings.items():
        page, _, heading = target.rpartition("#")
        if (present := anchors(page)) is not None and heading not in present:
            cause = f"The page {quoted(page)} has no heading {quoted(f'#{heading}')}."
            hint = suggestion(heading, sorted(present))
            yield Fault(root / lesson.prose, line, f"{cause} {hint}")


def _ids(page: str, root: Path) -> set[str] | None:
    """Unless the site has a way of its own to name headings, which only its host can follow."""
    settings = [yml.dump(yml.read(config)) for config in host_of(root, DISK).config]
    if not settings or re.search("slugify:|separator: .$", settings[0], re.MULTILINE):
        return None
    html = markdown(page, extensions=[f"markdown.extensions.{name}" for name in _EXTENSIONS])
    return set(re.findall(r""" (?:id|name)=["']([^"']+)""", html))
