"""The comments, such as `<!-- perceptron: gallery -->`, that put lessons on any page.

`example` and `show` put in what a spec produces, with the spec beside it or alone.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path
from urllib.parse import quote

from perceptron.faults import SpecError, quoted, suggestion
from perceptron.language import tr
from perceptron.lesson.explain.markup import fence_for, literal, without_tags
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.lesson.page.uncommented_source import spec_for_readers
from perceptron.publish.site.folder import EXPERIMENTS, Place
from perceptron.publish.site.navigation import link
from perceptron.read.spec.source import read_text

_DIRECTIVE = re.compile(
    r"<!-- *perceptron: *(?P<name>\S*?)(?: +(?P<argument>.*?))??(?P<blocks>(?: *#\w+)*) *--> *"
)

SHOWN = ("pc-figure", "pc-worked")
"""The first chunk of each of these classes fits on one screen with a short spec."""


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
    from perceptron.lesson.prose.document import fences

    return {each.map[0]: (range(*each.map), each.content) for each in fences(markdown) if each.map}


def may_hold_directive(file: Path) -> bool:
    return file.suffix == ".md" and b"perceptron:" in file.read_bytes()


def directives_in(file: Path) -> tuple[Directive, ...]:
    return directives(file.read_text("utf-8-sig", "replace")) if may_hold_directive(file) else ()


def line_in(file: Path, directive: Directive) -> int:
    """From 1. A host takes the front matter off a page, so the page's own count is no guide."""
    return next((each.lines.start + 1 for each in directives_in(file) if each == directive), 1)


def typed_specs(pages: Mapping[str, Path], root: Path) -> Iterator[Place]:
    """The specs that are typed into pages. Blank lines keep each on its own lines of the file."""
    for page, file in pages.items():
        typed = (each for each in directives_in(file) if each.spec is not None)
        for number, each in enumerate(typed, start=1):
            address = f"{page.removesuffix('.md')}.example-{number}"
            yield Place(file, address, root, "\n" * each.spec_line + (each.spec or ""))


def embedded(lesson: Lesson, place: Place) -> Lesson:
    """A spec that is typed into a page has only the downloads that some link offers."""
    if place.text is None:
        return lesson
    shown = "".join(chunk.text for chunk in _whole(lesson))
    files = {name: held for name, held in lesson.files.items() if f"/{quote(name)}" in shown}
    return replace(lesson, files=files, reads=tuple(f for f in lesson.reads if f != place.spec))


def example(
    directive: Directive, lessons: Mapping[Place, Lesson], page: str, file: Path
) -> list[Chunk]:
    place = _place(directive, lessons, file)
    lesson = lessons[place]
    if not lesson.thumbnail:  # it stands in for a broken one
        return list(lesson.body[1:])
    if place.spec in lesson.withheld and directive.name == "example":
        cause = "This spec has `answers: no`, and to show it would give them away."
        raise SpecError((), f"{cause} Write `show` in place of `example`, to leave the spec out.")
    if directive.blocks:
        output = [chunk for name in directive.blocks for chunk in _block(lesson, name)]
    else:
        output = _preview(lesson) if directive.argument else _whole(lesson)
    if directive.name == "show":
        return output
    if directive.spec is not None:
        return _side_by_side(directive.spec, output)
    lesson_link = f"[{literal(lesson.title)}]({link(place.page, page)})"
    typed = tr("You write {file}", file=f"`{place.spec.name}`")
    made = tr("You get {lesson}, which includes", lesson=lesson_link)
    spec = spec_for_readers(read_text(place.spec))
    return _side_by_side(spec, output, without_tags(typed), without_tags(made))


def _place(directive: Directive, lessons: Mapping[Place, Lesson], file: Path) -> Place:
    if directive.spec is not None:
        typed = {p.text.strip(): p for p in lessons if p.text is not None and p.spec == file}
        if place := typed.get(directive.spec.strip()):
            return place
        cause = "This spec is not as it stands in a Markdown file, so another plugin has made it"
        raise SpecError((), f"{cause} or changed it. Save it in {EXPERIMENTS}/, and name it here.")
    if not (name := directive.argument.removeprefix(f"{EXPERIMENTS}/")):
        raise SpecError((), "Name a spec here, or type one in a code fence just below.")
    specs = {p.address.partition("/")[2] + p.spec.suffix: p for p in lessons if p.text is None}
    if name not in specs:
        raise SpecError((), f"There is no spec {quoted(name)}. {suggestion(name, specs)}")
    return specs[name]


def _whole(lesson: Lesson) -> list[Chunk]:
    """All between the title and the foot."""
    body = takewhile(lambda chunk: "pc-downloads" not in chunk.classes, lesson.body[1:])
    return [chunk for chunk in body if "pc-summary" not in chunk.classes]


def _preview(lesson: Lesson) -> list[Chunk]:
    chunks = [chunk for chunk in lesson.body if chunk.html]
    firsts = [next((c for c in chunks if kind in c.classes), None) for kind in SHOWN]
    return [chunk for chunk in chunks if chunk in firsts] or chunks[:1]


def _block(lesson: Lesson, name: str) -> tuple[Chunk, ...]:
    if not (span := lesson.blocks.get(name.casefold())):
        hint = suggestion(name, lesson.blocks)
        raise SpecError((), f"The lesson has no block {quoted(name)} to show. {hint}")
    return lesson.body[slice(*span)]


def _side_by_side(spec: str, output: list[Chunk], typed: str = "", made: str = "") -> list[Chunk]:
    fence = fence_for(spec)
    typed, made = (words and f"{words}\n{{ .pc-example-lead }}" for words in (typed, made))
    opening = f"""<div class="pc-example" markdown="1">
<div class="pc-example-spec" markdown="1">

{typed}

{fence}yaml
{spec.strip()}
{fence}

</div>
<div class="pc-example-page" markdown="1">

{made}"""
    inside = map(Chunk.nested, output)
    return [Chunk(opening, html=False), *inside, Chunk("</div>\n</div>", html=False)]


def with_distinct_ids(body: list[Chunk]) -> Iterator[Chunk]:
    """A control keeps its state in the address under its id, and two lessons may use one id."""
    taken: set[str] = set()
    for chunk in body:
        if chunk.html and (found := re.search('<pc-(?:player|live) id="([^"]+)"', chunk.text)):
            old = new = found[1]
            numbers = count(2)
            while new in taken:
                new = f"{old}_{next(numbers)}"
            taken.add(new)
            # A lab also names its drawings after itself, and tells the engine that name.
            uses = rf'( id="|["(]#|name&#34;:&#34;){re.escape(old)}(?=["&-])'
            yield Chunk(re.sub(uses, rf"\g<1>{new}", chunk.text), html=True)
        else:
            yield chunk
