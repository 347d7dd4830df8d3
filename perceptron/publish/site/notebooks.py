"""Notebooks in docs/: output that is never stale, and maths that needs no script.

For an export, each is a Markdown page that shows what mkdocs-jupyter's settings let a site show.
"""

import html
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from perceptron.faults import Fault, Refusal, SpecError, guarded, quoted
from perceptron.lesson.explain.latex import Formulas, LatexError
from perceptron.lesson.explain.markup import inert, tag
from perceptron.lesson.prose.delimiters import INLINE_MATHS
from perceptron.publish.site.folder import EXPERIMENTS, files_under
from perceptron.publish.site.site import NO_MACROS, Site

# Unlike a lesson, Jupyter takes a blank line inside $$, and any environment with no $$ round it.
_DISPLAY = r"\$\$(?P<display>.+?)\$\$|(?P<bare>\\begin\{(?P<kind>\w+\*?)\}.*?\\end\{(?P=kind)\})"
_MATHS = rf"(?<!\\)(?:{_DISPLAY}|(?!\$[^$]*(?:`|<code)){INLINE_MATHS})"
# Code is matched first, to be passed over.
_IN_HTML = re.compile(rf"<(pre|code)\b.*?</\1>|<[^>]*>|{_MATHS}", re.DOTALL)
_IN_MARKDOWN = re.compile(rf"(`+).*?\1|{_MATHS}", re.DOTALL)
_PROSE = re.compile(r'(data-mime-type="text/(?:markdown|latex)".*?</div>)', re.DOTALL)
_QUOTED_PATH = re.compile(r"""["']([^"'\\\n]{1,200}\.\w{1,8})(?=\\?["'])""")
_MATHJAX = re.compile(r"<!-- Load mathjax -->.*?<!-- End of mathjax configuration -->", re.DOTALL)

Options = Mapping[str, Any]
"""Those of mkdocs-jupyter."""


class Rendered(NamedTuple):
    html: str
    title: str | None
    toc: list[Any]


def rendered(
    site: Site, notebook: Path, settings: str, convert: Callable[[], Rendered | None], draft: bool
) -> Rendered:
    """What `convert` makes of a notebook, kept until a file that it may have read changes."""
    try:
        with guarded(notebook), _faults(notebook):
            files = _inputs(site, notebook, draft)
            digests = [(os.path.relpath(f, notebook.parent), site.cache.digest(f)) for f in files]
            key = f"notebook {notebook.name} {settings} {digests}"
            if held := site.cache.get(key):
                return Rendered(*json.loads(held))
            if not (page := convert()):
                return _running(notebook)
            parts = _PROSE.split(page.html)
            parts[1::2] = with_mathml(parts[1::2], is_html=True)
            page = page._replace(html=_MATHJAX.sub("", "".join(parts)))
    except Refusal as refusal:
        return Rendered(site.refused(refusal).text, notebook.stem, [])
    site.cache.put(key, json.dumps(page).encode())
    return page


def _running(notebook: Path) -> Rendered:
    """What a preview shows meanwhile. It has the title, so that the navigation holds still."""
    cells = json.loads(notebook.read_bytes()).get("cells", [])
    prose = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    title = [*re.findall(r"(?m)^# +(.+)", "\n".join(prose)), notebook.stem][0]
    news = tag("p", "The notebook is running. This page reloads when it has finished.")
    return Rendered(f"{tag('h1', title)}{news}", html.escape(title), [])


def with_mathml(cells: list[str], *, is_html: bool = False) -> list[str]:
    """A notebook's prose with its formulas set. One cell may use what another defines."""

    def formula(found: re.Match[str]) -> tuple[str, bool]:
        """The LaTeX and whether it is displayed. Code has none."""
        source = found["display"] or found["bare"] or found["inline"] or ""
        return html.unescape(source), not found["inline"]

    def mathml(found: re.Match[str]) -> str:
        source, display = formula(found)
        if not source:
            return found[0]
        try:
            maths = f'<span class="pc-maths">{formulas.mathml(source, display=display)}</span>'
        except LatexError as error:
            cause = f"The formula {quoted(source)} cannot be read: {error}"
            raise SpecError((source.strip(),), cause) from None
        return maths if is_html else inert(maths)

    pattern = _IN_HTML if is_html else _IN_MARKDOWN
    every = (formula(found) for cell in cells for found in pattern.finditer(cell))
    formulas = Formulas(each for each in every if each[0])
    return [pattern.sub(mathml, cell) for cell in cells]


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
def _faults(notebook: Path) -> Iterator[None]:
    """A damaged file, a cell that fails or a typo in a formula is the notebook's fault."""
    text = notebook.read_text(encoding="utf-8", errors="replace")
    try:
        if notebook.suffix == ".ipynb":
            json.loads(text)
        yield
    except json.JSONDecodeError as error:
        cause = f"This notebook is damaged: it is not valid JSON ({error.msg})."
        raise Refusal(Fault(notebook, error.lineno, cause)) from None
    except SpecError as error:  # its key is the formula
        raise Refusal(Fault(notebook, _line_of(str(error.key[0]), text), error.cause)) from None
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


def is_page(file: Path, options: Options) -> bool:
    """Whether mkdocs-jupyter would make a page of it. Jupytext's scripts and Markdown count."""
    ignored, included = options.get("ignore", []), options.get("include", ["*"])
    if _matches(file, ignored) or not _matches(file, included):
        return False
    if file.suffix == ".md" and b"kernelspec" in file.read_bytes():
        with guarded(file):
            return bool(_read(file).metadata.get("kernelspec", {}).get("language") == "python")
    return file.suffix in (".ipynb", ".py")


def as_markdown(notebook: Path, options: Options, folder: str) -> tuple[str, dict[str, bytes]]:
    """The page, and its pictures by their paths in the site, where it lies in `folder`."""
    import nbclient

    nbconvert: Any = import_module("nbconvert")  # it has no type hints
    tags = {kind: set(names) for kind, names in options.get("remove_tag_config", {}).items()}
    remover = nbconvert.preprocessors.TagRemovePreprocessor(**tags)
    with guarded(notebook), _faults(notebook):
        book, _ = remover.preprocess(_read(notebook), {})  # as on the site, these cells do not run
        if options.get("execute") and not _matches(notebook, options.get("execute_ignore", [])):
            errors, kernel = options.get("allow_errors", True), options.get("kernel_name", "")
            nbclient.execute(book, str(notebook.parent), allow_errors=errors, kernel_name=kernel)
            book, _ = remover.preprocess(book, {})
        cells = [cell for cell in book.cells if cell.cell_type == "markdown"]
        for cell, source in zip(cells, with_mathml([c.source for c in cells]), strict=True):
            cell.source = source
        hides_code = bool(options.get("no_input") or not options.get("show_input", True))
        exporter = nbconvert.MarkdownExporter(exclude_input=hides_code)
        text, resources = exporter.from_notebook_node(book, {"unique_key": notebook.stem})
    pictures = {posixpath.join(folder, n): held for n, held in resources.get("outputs", {}).items()}
    return f"---\n{NO_MACROS}\n---\n\n{text}", pictures


def downloads(path: str, docs: Path, options: Options, *, folders: bool) -> dict[str, Path]:
    """The files that mkdocs-jupyter copies beside the page of the notebook at `path`."""
    parent, notebook = posixpath.dirname(path), docs / path
    if folders and notebook.stem not in ("index", "README"):
        parent = posixpath.join(parent, notebook.stem)
    files = {notebook.name: notebook} if options.get("include_source") else {}
    files |= {name: Path(name) for name in options.get("data_files", {}).get(path, [])}
    targets = {posixpath.normpath(posixpath.join(parent, name)): f for name, f in files.items()}
    return {target: file for target, file in targets.items() if not target.startswith(("/", "../"))}


def _read(notebook: Path) -> Any:
    return import_module("jupytext").read(notebook, as_version=4)


def _matches(file: Path, patterns: list[str]) -> bool:
    return any(map(file.match, patterns))
