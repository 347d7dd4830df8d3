"""Lessons in their order: in a site's `nav`, and as the gallery's cards."""

import math
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any
from urllib.parse import quote, unquote

from markupsafe import escape

from perceptron.language import tr
from perceptron.lesson.explain.markup import literal, tag, title_of, without_tags
from perceptron.lesson.page.lesson import Lesson
from perceptron.publish.site.config_file import dump
from perceptron.publish.site.folder import EXPERIMENTS, GALLERY, SPEC_SUFFIXES

Nav = list[Any]
"""As mkdocs.yml has it: each item is a path, or a title with a path or a list."""

_MARKED = re.compile(r'<pc-answer data-question="(\w+)"')


@dataclass(frozen=True)
class Node:
    """A lesson, or a folder with its children in reading order."""

    path: str
    title: str
    order: float
    lesson: Lesson | None = None
    children: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(lessons: Mapping[str, Lesson], folder: str = EXPERIMENTS) -> Node:
    """Arrange lessons, given by page, in their folders."""
    children = []
    folders: dict[str, dict[str, Lesson]] = {}
    for page, lesson in lessons.items():
        name, deeper, _ = page.removeprefix(f"{folder}/").partition("/")
        if deeper:
            folders.setdefault(f"{folder}/{name}", {})[page] = lesson
        else:
            order = math.inf if lesson.order is None else lesson.order
            children.append(Node(page, lesson.title, order, lesson))
    children += [outline(inner, path) for path, inner in folders.items()]
    children.sort(key=lambda node: (node.order, _natural_sort_key(node.path.removesuffix(".md"))))
    order = children[0].order if children else math.inf
    title = tr("Lessons") if folder == EXPERIMENTS else title_of(posixpath.basename(folder))
    return Node(folder, title, order, None, tuple(children))


def _natural_sort_key(name: str) -> list[str | int]:
    """Puts "step-2" before "step-10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def navigation(written: Nav | None, docs: Iterable[str], top: Node) -> Nav:
    """The written `nav` with its lessons and folders filled in, or else one made from `docs`."""
    nodes = {node.path: node for node in top.walk()} | {GALLERY: Node(GALLERY, "", 0)}
    nav = _by_folder([page for page in docs if page != GALLERY]) if written is None else written
    named = {_page_path(path) for path in paths_in(nav)} & nodes.keys()
    if not named:
        nav = [*nav, {escape(top.title): EXPERIMENTS}]

    def contents(folder: Node) -> Nav:
        """What a folder holds, less whatever has a place of its own."""
        items: Nav = [GALLERY] if folder is top and GALLERY not in named else []
        for node in folder.children:
            if node.path not in named and (target := node.path if node.lesson else contents(node)):
                items.append({escape(node.title): target})  # themes print titles as HTML
        return items

    def filled(item: Any, title: str | None = None) -> Nav:
        if isinstance(item, dict):
            return [each for name, inner in item.items() for each in filled(inner, name)]
        if isinstance(item, list):
            item = [each for inner in item for each in filled(inner)]
        elif isinstance(item, str) and (node := nodes.get(_page_path(item))):
            item = contents(node) if node.children or node is top else node.path
        if title is None:
            return item if isinstance(item, list) else [item]
        return [{title: item}] if item else []

    return filled(nav)


def awesome_nav_file(options: Mapping[str, Any], top: Node) -> dict[str, bytes]:
    """awesome-nav replaces `nav`, and takes a folder's order and titles from a file in it."""
    nav = with_paths(navigation([EXPERIMENTS], [], top), lambda path: path.partition("/")[2])
    text = dump({"title": top.title, "nav": nav, "append_unmatched": True})
    return {f"{EXPERIMENTS}/{options.get('filename', '.nav.yml')}": text.encode()}


def with_paths(item: Any, changed: Callable[[str], Any]) -> Any:
    if isinstance(item, dict):
        return {title: with_paths(inner, changed) for title, inner in item.items()}
    if isinstance(item, list):
        return [with_paths(inner, changed) for inner in item]
    return item and changed(item)


def _page_path(path: str) -> str:
    stem, suffix = posixpath.splitext(path := posixpath.normpath(path).lstrip("/"))
    return f"{stem}.md" if suffix.lower() in SPEC_SUFFIXES else path


def paths_in(nav: Any) -> list[str]:
    found: list[str] = []
    with_paths(nav, lambda path: found.append(str(path)))
    return found


def _by_folder(pages: list[str], depth: int = 0) -> Nav:
    """The navigation that MkDocs gives a site that has no `nav`."""
    here = sorted(page for page in pages if page.count("/") == depth)
    nav: Nav = sorted(here, key=lambda page: not re.search(r"(^|/)(index|README)\.\w+$", page))
    deeper = sorted((page.split("/")[depth], page) for page in pages if page.count("/") > depth)
    for name, pairs in groupby(deeper, lambda pair: pair[0]):
        title, inner = re.sub("[-_]", " ", name), [page for _, page in pairs]
        nav.append({title.capitalize() if title.islower() else title: _by_folder(inner, depth + 1)})
    return nav


def link(target: str, page: str) -> str:
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{page}")))


def linked(path: str, page: str) -> str:
    """Where a link's path leads from a page: the converse of `link`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(path)))


def gallery(top: Node, page: str) -> str:
    """The cards, with a heading for each folder, as Markdown, whose links any host follows."""
    empty = tr("There are no lessons yet. `perceptron new my-lesson` writes the first.")
    if not (sections := list(_sections(top, page, 2))):
        return without_tags(empty)
    button = tag("button", tr("Clear all my answers"), type="button")
    confirm = tr("Clear your answers to every lesson here?")
    clear = tag("div", tag("pc-clear", button, hidden=True, data_confirm=confirm))
    return "\n\n".join([*sections, str(clear)])


def _sections(folder: Node, page: str, level: int) -> Iterator[str]:
    # Loose lessons come first: below a sub-folder's heading they would seem to belong to it.
    if cards := [_card(node.path, node.lesson, page) for node in folder.children if node.lesson]:
        yield "\n".join(['<div class="pc-gallery" markdown="1">\n', *cards, "\n</div>"])
    for node in folder.children:
        if node.children:
            yield f"{'#' * min(level, 6)} {literal(node.title)}"
            yield from _sections(node, page, level + 1)


def _card(path: str, lesson: Lesson, page: str) -> str:
    thumbnail = link(f"{path.removesuffix('.md')}/{lesson.thumbnail}", page)
    picture = f"![]({thumbnail}){{ loading=lazy }} " if lesson.thumbnail else ""
    title = f"[{literal(lesson.title)}]({link(path, page)})"
    return f"- {picture}{title} {literal(lesson.summary)}{_progress(lesson)}"


def _progress(lesson: Lesson) -> str:
    """The script fills it in from the answers in the student's browser."""
    found = (name for chunk in lesson.body if chunk.html for name in _MARKED.findall(chunk.text))
    if not (names := list(dict.fromkeys(found))):
        return ""
    some = tr("{right} of {count} right", right="#", count=len(names))
    return tag(
        "pc-progress", data_questions=" ".join(names), data_some=some, data_done=tr("✓ Done")
    )
