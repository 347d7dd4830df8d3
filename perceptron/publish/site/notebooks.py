"""Notebooks in docs/: output that is never stale, and maths that needs no script."""

import html
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from perceptron.faults import Fault, Refusal, guarded, quoted
from perceptron.lesson.explain.latex import Formulas, LatexError
from perceptron.lesson.explain.markup import inert, tag
from perceptron.lesson.prose.delimiters import INLINE_MATHS
from perceptron.publish.site.folder import EXPERIMENTS, files_under
from perceptron.publish.site.site import Site

# Unlike a lesson, Jupyter takes a blank line inside $$, and any environment with no $$ round it.
_DISPLAY = r"\$\$(?P<display>.+?)\$\$|(?P<bare>\\begin\{(?P<kind>\w+\*?)\}.*?\\end\{(?P=kind)\})"
_MATHS = rf"(?<!\\)(?:{_DISPLAY}|(?!\$[^$]*(?:`|<code)){INLINE_MATHS})"
# Code is matched first, to be passed over.
_IN_HTML = re.compile(rf"<(pre|code)\b.*?</\1>|<[^>]*>|{_MATHS}", re.DOTALL)
_IN_MARKDOWN = re.compile(rf"(`+).*?\1|{_MATHS}", re.DOTALL)
_PROSE = re.compile(r'data-mime-type="text/(?:markdown|latex)".*?</div>', re.DOTALL)
_LINK = re.compile(r'(<(?:a|img)\b[^>]*? (?:href|src)=")([^"#?:/][^"#?:]*)(?=["#?])')
_QUOTED_PATH = re.compile(r"""["']([^"'\\\n]{1,200}\.\w{1,8})(?=\\?["'])""")
_MATHJAX = re.compile(r"<!-- Load mathjax -->.*?<!-- End of mathjax configuration -->", re.DOTALL)


class _BadFormula(Exception):
    """Its source, and what is wrong with it."""


@dataclass(frozen=True)
class Rendered:
    html: str
    title: str | None
    toc: list[Any]


def rendered(
    site: Site, notebook: Path, settings: str, convert: Callable[[], Rendered | None], draft: bool
) -> Rendered:
    """What `convert` makes of a notebook, kept until a file that it may have read changes."""
    try:
        with guarded(notebook), notebook_faults(notebook):
            files = _inputs(site, notebook, draft)
            digests = [(os.path.relpath(f, notebook.parent), site.cache.digest(f)) for f in files]
            key = f"notebook {notebook.name} {settings} {digests}"
            if held := site.cache.get(key):
                return Rendered(*json.loads(held))
            if not (page := convert()):
                return _running(notebook)
            mathml = partial(_mathml, _formulas(_IN_HTML, _PROSE.findall(page.html)))
            text = _PROSE.sub(lambda cell: _IN_HTML.sub(mathml, cell[0]), page.html)
            page = replace(page, html=_MATHJAX.sub("", text))
    except Refusal as refusal:
        return Rendered(site.refused(refusal).text, notebook.stem, [])
    site.cache.put(key, json.dumps(astuple(page)).encode())
    return page


def _running(notebook: Path) -> Rendered:
    """What a preview shows meanwhile. It has the title, so that the navigation holds still."""
    cells = json.loads(notebook.read_bytes()).get("cells", [])
    prose = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    title = [*re.findall(r"(?m)^# +(.+)", "\n".join(prose)), notebook.stem][0]
    news = tag("p", "The notebook is running. This page reloads when it has finished.")
    return Rendered(f"{tag('h1', title)}{news}", html.escape(title), [])


def relinked(content: str, page: str, address: Callable[[str], str | None]) -> str:
    """Links and pictures pointed where their files are published, as on a Markdown page.

    `address` takes a path in docs/, and gives nothing if there is no such file.
    """

    def pointed(link: re.Match[str]) -> str:
        path = posixpath.join(posixpath.dirname(page), unquote(html.unescape(link[2])))
        url = address(posixpath.normpath(path))
        return link[1] + html.escape(url) if url else link[0]

    return _LINK.sub(pointed, content)


def with_mathml(cells: list[str]) -> list[str]:
    """A notebook's Markdown cells with their formulas set."""
    formulas = _formulas(_IN_MARKDOWN, cells)

    def mathml(found: re.Match[str]) -> str:
        return inert(_mathml(formulas, found)) if _formula(found) else found[0]

    return [_IN_MARKDOWN.sub(mathml, cell) for cell in cells]


def _inputs(site: Site, notebook: Path, draft: bool) -> list[Path]:
    """Nobody can tell which files a notebook opens, so a published one depends on them all.

    A draft depends on the files that it names. Otherwise each save would run every notebook.
    """
    text = notebook.read_text(encoding="utf-8")
    near = [file for file in files_under(notebook.parent) if file.suffix not in (".md", ".pyc")]
    files = {*near, *files_under(site.root / EXPERIMENTS), *site.reads()}
    if draft:
        files = {file for file in files if file.name in text or file.suffix == ".py"}
        named = [lesson for place, lesson in site.lessons.items() if place.spec in files]
        files.update(file for lesson in named for file in lesson.reads)
    files |= {notebook, *(notebook.parent / path for path in _QUOTED_PATH.findall(text))}
    return sorted(filter(os.path.isfile, files))


@contextmanager
def notebook_faults(notebook: Path) -> Iterator[None]:
    """A damaged file, a cell that fails or a typo in a formula is the notebook's fault."""
    text = notebook.read_text(encoding="utf-8", errors="replace")
    try:
        if notebook.suffix == ".ipynb":
            json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"This notebook is damaged: it is not valid JSON ({error.msg})."
        raise Refusal(Fault(notebook, error.lineno, cause)) from None
    try:
        yield
    except _BadFormula as error:
        source, reason = error.args
        cause = f"The formula {quoted(source)} cannot be read: {reason}"
        raise Refusal(Fault(notebook, _line_of(source, text), cause)) from None
    except Exception as error:
        from nbclient.exceptions import CellExecutionError

        if not isinstance(error, CellExecutionError):
            raise
        cell = re.search(r"-{10,}\n(.*)", str(error))
        line = _line_of(cell[1], text, opening='"') if cell else 1
        cause = f"The cell that starts here fails with {error.ename}: {error.evalue}"
        raise Refusal(Fault(notebook, line, cause)) from None


def _line_of(source: str, text: str, opening: str = "") -> int:
    """Where some of a cell's source starts in the notebook's JSON."""
    first = json.dumps(source.partition("\n")[0], ensure_ascii=False)[1:-1]
    before, found, _ = text.partition(opening + first)
    return 1 + before.count("\n") if found else 1


def _formula(found: re.Match[str]) -> tuple[str, bool] | None:
    """The LaTeX and whether it is displayed, unless what was found is code."""
    source = found["display"] or found["bare"] or found["inline"]
    return (html.unescape(source), not found["inline"]) if source else None


def _formulas(pattern: re.Pattern[str], cells: list[str]) -> Formulas:
    return Formulas(filter(None, (_formula(f) for cell in cells for f in pattern.finditer(cell))))


def _mathml(formulas: Formulas, found: re.Match[str]) -> str:
    if not (formula := _formula(found)):
        return found[0]
    source, display = formula
    try:
        mathml = formulas.mathml(source, display=display)
    except LatexError as error:
        raise _BadFormula(source.strip(), str(error)) from None
    return f'<span class="pc-maths">{mathml}</span>'
