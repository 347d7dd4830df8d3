"""Faults and notes as a preview shows them, and the page that stands in for a broken lesson."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

import yaml
from markupsafe import Markup

from perceptron import limits
from perceptron.faults import Fault, Note, counted
from perceptron.lesson.explain.markup import literal, tag, title_of
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.publish.site.folder import inside

CONTEXT_LINES = 3

_NOT_DATA = (".md", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*")


def fault_lesson(spec: Path, faults: tuple[Fault, ...], root: Path) -> Lesson:
    """It keeps the lesson's title and place if it can, so that the navigation holds still."""
    text = "".join(_lines(spec, root, limits.VALUES.most))
    titled = re.search(r"(?m)^title: *['\"]?([^\n#]*[^\s'\"#])", text)
    ordered = re.search(r"(?m)^order: *(-?\d+\.?\d*)", text)
    title, order = titled[1] if titled else title_of(spec.stem), ordered and float(ordered[1])
    summary = f"{counted(len(faults), 'fault')} to fix."
    heading = f"# {literal(title)}\n\n{summary} This page reloads when you save."
    body = (Chunk(heading, html=False), notice(faults, root))
    named = _files_named(text, spec.parent)
    reads = (spec, *(fault.file for fault in faults), *named)
    # What a broken spec says about publishing cannot be trusted.
    withheld = tuple(file for file in named if file.suffix.lower() not in _NOT_DATA)
    return Lesson(title, summary, order, body, {}, "", reads, withheld)


def notice(faults: Iterable[Fault], root: Path) -> Chunk:
    lines = {each: _lines(each.file, root, each.line + CONTEXT_LINES) for each in faults}
    shown = [excerpted(each, _place_in(root, each), lines[each]) for each in lines]
    return Chunk(tag("div", shown, class_="pc-faults"), True)


def _place_in(root: Path, fault: Fault) -> str:
    return f"{fault.file.as_posix().removeprefix(f'{root.as_posix()}/')}:{fault.line}"


def cause_html(fault: Fault) -> list[str]:
    parts = re.split(r"`([^`]+)`", fault.cause)
    return [tag("code", part) if index % 2 else part for index, part in enumerate(parts)]


def excerpted(fault: Fault, place: str, lines: list[str]) -> Markup:
    """A fault amid the nearest of its file's `lines`. A workbook has none to show."""
    first = max(1, fault.line - CONTEXT_LINES)
    lines = [] if "\0" in "".join(lines[:5]) else lines[first - 1 : fault.line + CONTEXT_LINES]
    excerpt = [
        tag("mark" if number == fault.line else "span", line.rstrip()[:300], data_line=number)
        for number, line in enumerate(lines, first)
    ]
    return tag(
        "div",
        tag("p", place, class_="pc-fault-place"),
        tag("div", excerpt, class_="pc-excerpt", tabindex=0) if excerpt else None,
        tag("p", cause_html(fault), class_="pc-fault-cause"),
        class_="pc-fault",
    )


def _lines(file: Path, root: Path, most: int) -> list[str]:
    if inside(file, root):
        with suppress(OSError), file.open(encoding="utf-8-sig", errors="replace") as stream:
            return list(islice(stream, most))
    return []


def _files_named(text: str, folder: Path) -> list[Path]:
    """Whatever in a spec could be a file's name, since the fix may be to make or mend that file."""
    values = re.split(r"""[\n,{}\[\]"']|: | #""", text)  # for what lies past a slip in the YAML
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, yaml.CBaseLoader):
            if isinstance(token, yaml.ScalarToken):
                values.append(token.value)
    names = dict.fromkeys(value.strip().replace("\\", "/") for value in values)
    return [folder / name for name in names if _FILE_NAME.fullmatch(name)]


def with_banner(html: str, notes: Iterable[Note], root: Path) -> str:
    """A page's content with the notes below its title."""
    items = [tag("li", tag("code", _place_in(root, each)), " ", cause_html(each)) for each in notes]
    if not items:
        return html
    title = tag("p", "Notes for the author. They are not in the published site.", class_="pc-title")
    banner = tag("aside", title, tag("ul", items), class_="pc-notes")
    below_title = html.find("</h1>") + len("</h1>") if "</h1>" in html else 0
    return f"{html[:below_title]}{banner}{html[below_title:]}"
