"""A site as plain files that build without the plugin, under MkDocs or Zensical."""

import posixpath
import re
from collections.abc import Iterable
from glob import glob
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pathspec import GitIgnoreSpec

from perceptron.faults import Refusal
from perceptron.lesson.lesson import Chunk
from perceptron.site import settings as yml
from perceptron.site.folder import files_under, inside
from perceptron.site.navigation import navigation
from perceptron.site.notebooks import as_markdown, is_page
from perceptron.site.site import EXTENSIONS, SCRIPT, STYLESHEET, Site
from perceptron.spec.source import read_text

Tree = dict[str, bytes]


def export(config: Path) -> Tree:
    """Every file of the exported site. Refused, with all its faults, if any page is broken."""
    root, settings = config.parent, yml.read(config)
    folder = root / settings.pop("docs_dir", "docs")
    docs = _read(folder)
    plugins = yml.options(settings.get("plugins", ["search"]))
    jupyter, notebooks = plugins.get("mkdocs-jupyter") or {}, []
    if "mkdocs-jupyter" in plugins:
        notebooks = [path for path in docs if is_page(folder / path, jupyter)]
    pages = [*(path for path in docs if path.endswith(".md")), *map(_as_page, notebooks)]

    site = Site(root, pages)
    for path in notebooks:
        try:
            text, pictures = as_markdown(folder / path, jupyter)
        except Refusal as refusal:
            site.refused(refusal)
            continue
        docs[_as_page(path)] = text.encode()
        docs |= {posixpath.join(posixpath.dirname(path), n): held for n, held in pictures.items()}
    for path in docs.keys() & pages:
        text = read_text(folder / path) if (folder / path).exists() else docs[path].decode()
        body = site.expand(text, path, folder / path) or [Chunk(text, html=False)]
        docs[path] = _linked_to_pages(_markdown(body), path, notebooks).encode()
    if site.faults:
        raise Refusal(*site.faults)
    generated = {path: _markdown(body).encode() for path, body in site.pages().items()}
    site.cache.trim()

    plain = yml.dump(_plain(settings, site, pages, notebooks))
    tree = {f"docs/{path}": held for path, held in (site.files() | generated | docs).items()}
    return {"mkdocs.yml": plain.encode()} | tree | _extras(settings, root)


def _plain(
    settings: yml.Settings, site: Site, pages: list[str], notebooks: list[str]
) -> yml.Settings:
    """The settings, with what the plugin would have done written out."""
    plugins = yml.options(settings.get("plugins", ["search"]))
    extensions = dict.fromkeys(EXTENSIONS) | yml.options(settings.get("markdown_extensions"))
    patterns = [settings.get(key) or "" for key in ("exclude_docs", "draft_docs", "not_in_nav")]
    unlisted = GitIgnoreSpec.from_lines("\n".join(["/templates/", *patterns]).splitlines())
    listed = [page for page in pages if not unlisted.match_file(page)]
    return _without(settings, "site_dir", "watch") | {
        "plugins": yml.listed(_without(plugins, "perceptron", "mkdocs-jupyter")),
        "markdown_extensions": yml.listed(extensions),
        "extra_css": [STYLESHEET, *(settings.get("extra_css") or [])],
        "extra_javascript": [*(settings.get("extra_javascript") or []), SCRIPT],
        "nav": navigation(_renamed(settings.get("nav"), notebooks), listed, site.outline),
    }


def _without(settings: yml.Settings, *keys: str) -> yml.Settings:
    return {key: value for key, value in settings.items() if key not in keys}


def _extras(settings: yml.Settings, root: Path) -> Tree:
    """The files outside docs/ that the settings name: a theme's overrides, and hooks."""
    theme = settings.get("theme")
    overrides = theme.get("custom_dir") if isinstance(theme, dict) else None
    files = [root / hook for hook in settings.get("hooks") or []]
    files += files_under(root / overrides) if overrides else []
    own = [file for file in files if inside(file, root)]
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in own}


def _read(folder: Path) -> Tree:
    # Unlike Path.glob, this follows linked folders and skips hidden files, as MkDocs does.
    paths = map(Path, sorted(glob("**", root_dir=folder, recursive=True)))  # noqa: PTH207
    return {
        path.as_posix(): (folder / path).read_bytes() for path in paths if (folder / path).is_file()
    }


def _markdown(body: Iterable[Chunk]) -> str:
    """With no plugin to hold them back, drawings ask the search index to pass over them."""
    openings = {True: r"<(?:svg|math)\b", False: r'<span class="pc-\w+"[^>]*><math\b'}
    texts = [re.sub(openings[c.html], r'\g<0> data-search-exclude="true"', c.text) for c in body]
    return "\n\n".join(texts).rstrip("\n") + "\n"


def _as_page(notebook: str) -> str:
    return notebook.removesuffix(".ipynb") + ".md"


def _renamed(nav: Any, notebooks: list[str]) -> Any:
    if isinstance(nav, dict):
        return {title: _renamed(item, notebooks) for title, item in nav.items()}
    if isinstance(nav, list):
        return [_renamed(item, notebooks) for item in nav]
    return _as_page(nav) if nav in notebooks else nav


def _linked_to_pages(markdown: str, page: str, notebooks: list[str]) -> str:
    def relinked(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link[0])))
        return _as_page(link[0]) if target in notebooks else link[0]

    return re.sub(r"(?<=\]\()[^()\s]+\.ipynb(?=[)#\s])", relinked, markdown)
