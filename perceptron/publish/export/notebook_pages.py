"""A notebook as a Markdown page that shows what mkdocs-jupyter's settings let the site show."""

import posixpath
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from perceptron.faults import guarded
from perceptron.publish.site.notebooks import notebook_faults, with_mathml

Options = Mapping[str, Any]
"""Those of mkdocs-jupyter."""


def is_page(file: Path, options: Options) -> bool:
    """Whether mkdocs-jupyter would make a page of it. Jupytext's scripts and Markdown count."""
    ignored, included = options.get("ignore", []), options.get("include", ["*"])
    if _matches(file, ignored) or not _matches(file, included):
        return False
    if file.suffix == ".md" and b"kernelspec" in file.read_bytes():
        with guarded(file):
            return bool(_read(file).metadata.get("kernelspec", {}).get("language") == "python")
    return file.suffix in (".ipynb", ".py")


def as_markdown(notebook: Path, options: Options) -> tuple[str, dict[str, bytes]]:
    """The page and its pictures."""
    import nbclient

    nbconvert: Any = import_module("nbconvert")  # it has no type hints
    tags = {kind: set(names) for kind, names in options.get("remove_tag_config", {}).items()}
    remover = nbconvert.preprocessors.TagRemovePreprocessor(**tags)
    with guarded(notebook), notebook_faults(notebook):
        book, _ = remover.preprocess(_read(notebook), {})  # as on the site, these cells do not run
        if options.get("execute") and not _matches(notebook, options.get("execute_ignore", [])):
            nbclient.execute(
                book,
                cwd=str(notebook.parent),
                allow_errors=options.get("allow_errors", True),
                kernel_name=options.get("kernel_name", ""),
            )
            book, _ = remover.preprocess(book, {})
        cells = [cell for cell in book.cells if cell.cell_type == "markdown"]
        for cell, source in zip(cells, with_mathml([c.source for c in cells]), strict=True):
            cell.source = source
        hides_code = bool(options.get("no_input") or not options.get("show_input", True))
        exporter = nbconvert.MarkdownExporter(exclude_input=hides_code)
        text, resources = exporter.from_notebook_node(book, {"unique_key": notebook.stem})
    return text, dict(resources.get("outputs", {}))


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
    if notebook.suffix == ".ipynb":
        return import_module("nbformat").read(notebook, 4)
    return import_module("jupytext").read(notebook)


def _matches(file: Path, patterns: list[str]) -> bool:
    return any(map(file.match, patterns))
