"""The data that a site leaves out: lessons' private files, and tables that nothing links to."""

import html
import json
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from perceptron.cache import Cache
from perceptron.faults import Fault, Refusal, quoted
from perceptron.lesson.page.lesson import Lesson
from perceptron.lesson.page.private_data import TEXT_TABLES, WORKBOOKS, PrivateFile, private_link
from perceptron.publish.site.build_lessons import Outcome
from perceptron.publish.site.folder import Place
from perceptron.publish.site.navigation import linked, paths_in

# In both, code is matched first, to be passed over.
_INLINE_LINK = re.compile(
    r"(`+)(?s:.*?)\1"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]\(<?(?P<url>[^()<>\"\n]+?)>?(?: +\"[^\"\n]*\")?\)"
    r"(?:\{[^{}\n]*\})?"
)
_ANY_LINK = re.compile(
    r"(`+|~{3,})(?s:.*?)\1|<!--(?s:.*?)-->"
    r"|\]\(\s*<?(?P<inline>(?:[^()<>\"\n]|\([^()\n]*\))+)"
    r"|^[ >]*\[[^\[\]\n]+\]:\s*<?(?P<reference>[^<>\"\n]+)"
    r"|\b(?:href|src|data[\w-]*)=[\"']?(?P<attribute>[^<>\"'\n]+)",
    re.MULTILINE,
)
_QUOTED = re.compile(r"""["'`]([^"'`\n]+\.\w+)(?=[?#"'`])""")
_SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL)


def private_specs(lessons: Mapping[Place, Lesson], cache: Cache) -> Callable[[Path], Path | None]:
    """What it returns gives the spec whose private data a file holds, if it holds any."""
    specs = {file: place.spec for place, each in lessons.items() for file in each.withheld}
    private = {PrivateFile(file, store=cache): spec for file, spec in specs.items()}
    return lambda file: next((spec for data, spec in private.items() if data.is_in(file)), None)


def without_leaks(outcomes: Mapping[Place, Outcome], cache: Cache) -> dict[Place, Outcome]:
    """A lesson knows only its own data, and a cached one may be older than the others."""
    built = {at: each for at, each in outcomes.items() if at.root and isinstance(each, Lesson)}
    spec_of, checked = private_specs(built, cache), dict(outcomes)
    tables: dict[Place, PrivateFile] = {}
    for place, lesson in built.items():
        faults = [
            Fault(cache.root / lesson.prose, line, private_link(name))
            for name, line in lesson.links.items()
            if spec_of(cache.root / name)
        ]
        if lesson.private_weights or lesson.private_counts:
            own = lesson.withheld[0]
            faults += [
                Fault(place.spec, place.line, f"{quoted(other.spec.name)} {cause}")
                for other, table in tables.items()
                if (cause := _telling_difference(lesson, built[other])) and table.is_in(own)
            ][:1]
            tables[place] = PrivateFile(own, store=cache)
        if faults:
            checked[place] = Refusal(*faults)
    return checked


def _telling_difference(lesson: Lesson, other: Lesson) -> str:
    """What is wrong with publishing both, if they are of one private table."""
    if len({lesson.private_weights, other.private_weights} - {""}) > 1:
        return (
            "publishes other weights from the same private rows, and the difference could be one "
            "of those rows. Put this model under `compare` there or, if the rows may be seen, add "
            "`publish: rows` under `data`."
        )
    own, theirs = lesson.private_counts, other.private_counts
    if own.keys() == theirs.keys() and 0 < sum(abs(own[k] - theirs[k]) for k in own) < 3:
        return (
            "uses nearly the same private rows, so the difference would tell the class of one or "
            "two. Use the same columns in both."
        )
    return ""


def unlinked(markdown: str, page: str, absent: Container[str]) -> str:
    """A page with plain words in place of each link to a path that the site does not hold."""

    def words(link: re.Match[str]) -> str:
        path = re.split("[#?]", link["url"] or "")[0]
        is_local = path and not re.match(r"(\w+:)?//", path)
        is_dead = is_local and linked(path, page).lstrip("/") in absent
        return link["text"] if is_dead else link[0]

    return _INLINE_LINK.sub(words, markdown) if absent else markdown


def stray_tables(files: Mapping[str, Path], nav: object, known: Iterable[Path]) -> set[str]:
    """The tables that nothing links to, any of which may be a class list.

    `files` are by their paths in the site, and lessons read or link to the `known` ones.
    """
    tables = {path for path, file in files.items() if _is_table(file)}
    if not tables:
        return tables
    wanted = {file.resolve() for file in known}
    paths, suffixes = set(_paths("", paths_in(nav))), {files[path].suffix for path in tables}
    for page, file in files.items():
        paths.update(_paths(page, _targets(file, suffixes)))
    # A path from the host's root begins with the site's own folder, whatever that is.
    rooted = [path for path in paths if path.startswith("/")]
    return {
        table
        for table in tables - paths
        if files[table].resolve() not in wanted and not any(p.endswith(f"/{table}") for p in rooted)
    }


def _is_table(file: Path) -> bool:
    if file.suffix.lower() != ".txt":
        return file.suffix.lower() in TEXT_TABLES | WORKBOOKS
    with suppress(OSError), file.open("rb") as stream:  # as a spreadsheet saves text
        return stream.read(4096).count(b"\t") > 1
    return False


def _targets(file: Path, suffixes: set[str]) -> Iterator[str]:
    """What a page links to, or a script fetches. A notebook's code reads files without either."""
    if file.suffix not in (".md", ".markdown", ".ipynb", ".html", ".js"):
        return
    with suppress(OSError, ValueError, LookupError, TypeError):  # its host reports a broken one
        text = file.read_text("utf-8-sig", errors="replace")
        if not any(suffix in text for suffix in suffixes):
            return
        if file.suffix == ".ipynb":
            cells = (cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "markdown")
            text = "\n\n".join("".join(cell["source"]) for cell in cells)
        if file.suffix == ".js":
            yield from _QUOTED.findall(text)
            return
        for found in _ANY_LINK.finditer(text):
            if found.lastgroup:
                yield found[found.lastgroup]
        yield from _QUOTED.findall("".join(_SCRIPT.findall(text)))


def _paths(page: str, targets: Iterable[str]) -> Iterator[str]:
    """Markdown's links start from the page's file, and raw HTML's from its address."""
    for target in targets:
        name = unquote(re.split(r"[#?]| '", html.unescape(target))[0].strip())
        if "//" not in name:
            for folder in (posixpath.dirname(page), posixpath.splitext(page)[0]):
                yield posixpath.normpath(posixpath.join(folder, name))
