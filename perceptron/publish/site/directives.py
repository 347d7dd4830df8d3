"""The comments, such as `<!-- perceptron: gallery -->`, that put lessons on any page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

_DIRECTIVE = re.compile(
    r"<!-- *perceptron: *(?P<name>\S*?)(?: +(?P<argument>.*?))??(?P<blocks>(?: *#\w+)*) *--> *"
)


@dataclass(frozen=True)
class Directive:
    """Two are equal if they say the same, wherever they stand. Lines are counted from 0."""

    name: str
    argument: str
    blocks: tuple[str, ...]  # those named at its end, as in `#boundary`
    lines: range = field(compare=False)  # all that it replaces
    spec: str | None = None  # typed in the code fence below it
    spec_line: int = field(default=0, compare=False)


@lru_cache(256)
def directives(markdown: str) -> tuple[Directive, ...]:
    """Each starts its line, and so is in no indented block. One inside a code fence is text."""
    return tuple(_directives(markdown)) if "perceptron:" in markdown else ()


def _directives(markdown: str) -> Iterator[Directive]:
    lines, fences = markdown.split("\n"), _fences(markdown)
    fenced = {number for span, _ in fences.values() for number in span}
    for number, line in enumerate(lines):
        if number in fenced or not (found := _DIRECTIVE.fullmatch(line)):
            continue
        said = found["name"], found["argument"] or "", tuple(re.findall(r"\w+", found["blocks"]))
        below = next((n for n in range(number + 1, len(lines)) if lines[n].strip()), None)
        if found["name"] in ("example", "show") and not found["argument"] and below in fences:
            fence, spec = fences[below]
            yield Directive(*said, range(number, fence.stop), spec, fence.start + 1)
        else:
            yield Directive(*said, range(number, number + 1))


def _fences(markdown: str) -> dict[int | None, tuple[range, str]]:
    """The lines and the contents of each, by its first line."""
    if "```" not in markdown and "~~~" not in markdown:
        return {}
    from perceptron.lesson.prose.comments import fences  # the parser, which is slow to load

    return {each.map[0]: (range(*each.map), each.content) for each in fences(markdown) if each.map}


def may_hold_directive(file: Path) -> bool:
    return file.suffix == ".md" and b"perceptron:" in file.read_bytes()


def directives_in(file: Path) -> tuple[Directive, ...]:
    return directives(file.read_text("utf-8-sig", "replace")) if may_hold_directive(file) else ()


def line_in(file: Path, directive: Directive) -> int:
    """From 1. A host takes the front matter off a page, so the page's own count is no guide."""
    return next((each.lines.start + 1 for each in directives_in(file) if each == directive), 1)
