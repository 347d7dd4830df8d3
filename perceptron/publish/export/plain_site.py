"""A site as plain files that build without the plugin, under MkDocs or Zensical."""

import posixpath
import re
import sys
from collections.abc import Iterable
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pathspec import GitIgnoreSpec

from perceptron.faults import Note, Refusal
from perceptron.lab.hosting.site_files import equip
from perceptron.lesson.page.lesson import Chunk
from perceptron.publish.site import config_file as yml
from perceptron.publish.site.directives import may_hold_directive
from perceptron.publish.site.folder import files_under, inside, root_of
from perceptron.publish.site.navigation import navigation
from perceptron.publish.site.notebooks import as_markdown, downloads, is_page
from perceptron.publish.site.other_plugins import Translations, awesome_nav_file, hidden_from_macros
from perceptron.publish.site.site import EXTENSIONS, SCRIPT, STYLESHEET, Site
from perceptron.publish.site.withheld import unlinked
from perceptron.read.spec.source import read_text
from perceptron.without_plugin import GUARD

Tree = dict[str, bytes]

_NEVER_PUBLISHED = [".*", "/templates/"]
_PLUGINS_FILES = (".authors.yml", ".meta.yml", ".nav.yml", ".pages")


def export(config: Path) -> tuple[Tree, list[Note]]:
    """Every file of the exported site, and notes for its author. Refused if a page is broken."""
    settings = yml.read(config)
    folder = config.parent / settings.pop("docs_dir", "docs")
    plugins = yml.plugins(settings)
    sources, excluded = _sources(folder, settings)
    jupyter = plugins.get("mkdocs-jupyter", {"include": []})
    notebooks = [path for path, file in sources.items() if is_page(file, jupyter)]
    pages = {_as_page(p): sources.pop(p) for p in [*sources] if p in notebooks or p.endswith(".md")}
    offered: dict[str, Path] = {}
    for path in notebooks:
        folders = bool(settings.get("use_directory_urls", True))
        offered |= downloads(path, folder, jupyter, folders=folders)

    def prepare(chunk: Chunk) -> Chunk:
        return hidden_from_macros(chunk, plugins["macros"]) if "macros" in plugins else chunk

    def edition(locale: str, written: dict[str, Path]) -> tuple[Site, Tree]:
        """The lessons and those hand-written pages, as files of docs/ in one language."""
        theme = {"language": locale} if locale else yml.theme_options(settings)
        wording = yml.from_options(plugins.get("perceptron", {}), theme, config)
        site = Site(root_of(config, folder), map(translations.plain, pages), wording, written)
        if plugins.get("perceptron", {}).get("lab"):
            engine.update(equip(site, written, config, partial(print, file=sys.stderr))())
        else:
            site.note_lack_of_lab()
        absent = excluded | site.leave_out(sources | offered)
        docs = site.files() | {path: _markdown(body) for path, body in site.pages().items()}
        for path, file in written.items():
            try:
                if file.relative_to(folder).as_posix() in notebooks:
                    text, pictures = as_markdown(file, jupyter, posixpath.dirname(path))
                    docs |= pictures
                else:
                    text = read_text(file)
            except Refusal as refusal:
                site.refused(refusal)
                continue
            text = _linked_to_pages(unlinked(text, path, absent), path, notebooks)
            docs[path] = _markdown(site.expand(text, path, file, prepare) or [Chunk(text, False)])
        if site.faults:
            raise Refusal(*site.faults)
        return site, docs

    engine: Tree = {}
    translations = Translations(plugins.get("i18n", {}))
    site, docs = edition(translations.default, pages)
    for locale in translations.others:
        shown = translations.pages_in(locale, pages).items()
        other, translated = edition(locale, {p: f for p, f in shown if may_hold_directive(f)})
        translations.rename(locale, site.outline.title, other.outline.title)
        docs |= translations.placed(translated, locale)
    if "awesome-nav" in plugins:
        docs |= awesome_nav_file(plugins["awesome-nav"], site.outline)
    site.cache.trim()
    for path in site.stray_tables(sources | pages, settings.get("nav")):
        del sources[path]
    files = {f"docs/{path}": file for path, file in (sources | offered).items()}
    files |= _extras(settings, config.parent)

    settings["nav"] = _renamed(settings.get("nav"), notebooks, excluded)
    plain = _plain(settings, site, dict.fromkeys(map(translations.plain, pages)))
    tree = {"mkdocs.yml": yml.dump(plain).encode()}
    tree |= {f"docs/{path}": held for path, held in (docs | engine).items()}
    tree |= {path: f.read_bytes() for path, f in files.items() if not site.withheld.spec_of(f)}
    return tree, site.all_notes()


def _plain(settings: yml.Settings, site: Site, pages: Iterable[str]) -> yml.Settings:
    """The settings, with what the plugin would have done written out."""
    plugins = yml.plugins(settings)
    extensions = dict.fromkeys(EXTENSIONS) | yml.options(settings.get("markdown_extensions"))
    unlisted = GitIgnoreSpec.from_lines((settings.get("not_in_nav") or "").splitlines())
    listed = [page for page in pages if not unlisted.match_file(page)]
    plain = _without(settings, "site_dir", "watch") | {
        "plugins": yml.listed(_without(plugins, "perceptron", "mkdocs-jupyter")),
        "markdown_extensions": yml.listed(_without(extensions, GUARD)),
        "extra_css": [STYLESHEET, *(settings.get("extra_css") or [])],
        "extra_javascript": [*(settings.get("extra_javascript") or []), SCRIPT],
        "nav": navigation(settings["nav"], listed, site.outline),
    }
    return _without(plain, "nav") if "awesome-nav" in plugins else plain


def _without(settings: yml.Settings, *keys: str) -> yml.Settings:
    return {key: value for key, value in settings.items() if key not in keys}


def _extras(settings: yml.Settings, root: Path) -> dict[str, Path]:
    """The files outside docs/ that the settings name: a theme's overrides, and hooks."""
    overrides = yml.theme_options(settings).get("custom_dir")
    files = [root / hook for hook in settings.get("hooks") or []]
    files += files_under(root / overrides) if overrides else []
    own = [file for file in files if inside(file, root)]
    return {file.relative_to(root).as_posix(): file for file in own}


def _sources(folder: Path, settings: yml.Settings) -> tuple[dict[str, Path], set[str]]:
    """The files of docs/ that a build would use, by path, and the paths of the others."""
    exclusions = [
        GitIgnoreSpec.from_lines([*usual, *(settings.get(key) or "").splitlines()])
        for key, usual in {"exclude_docs": _NEVER_PUBLISHED, "draft_docs": []}.items()
    ]
    # Unlike Path.glob, this follows linked folders, as MkDocs does.
    names = glob("**", root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207
    files = {Path(n).as_posix(): folder / n for n in sorted(names) if (folder / n).is_file()}
    excluded = {
        path
        for path, file in files.items()
        if file.name not in _PLUGINS_FILES and any(each.match_file(path) for each in exclusions)
    }
    return {path: file for path, file in files.items() if path not in excluded}, excluded


def _markdown(body: Iterable[Chunk]) -> bytes:
    """With no plugin to hold them back, drawings ask the search index to pass over them."""
    openings = {True: r"<(?:svg|math)\b", False: r'<span class="pc-\w+"[^>]*><math\b'}
    texts = [re.sub(openings[c.html], r'\g<0> data-search-exclude="true"', c.text) for c in body]
    return ("\n\n".join(texts).rstrip("\n") + "\n").encode()


def _as_page(notebook: str) -> str:
    return posixpath.splitext(notebook)[0] + ".md"


def _renamed(nav: Any, notebooks: list[str], excluded: set[str]) -> Any:
    """With each notebook's page in its place. An excluded page leaves an empty section."""
    if isinstance(nav, dict):
        return {title: _renamed(item, notebooks, excluded) for title, item in nav.items()}
    if isinstance(nav, list):
        return [_renamed(item, notebooks, excluded) for item in nav]
    return [] if nav in excluded else _as_page(nav) if nav in notebooks else nav


def _linked_to_pages(markdown: str, page: str, notebooks: list[str]) -> str:
    def relinked(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link[0])))
        return _as_page(link[0]) if target in notebooks else link[0]

    return re.sub(r"(?<=\]\()[^()\s]+\.(?:ipynb|py)(?=[)#\s])", relinked, markdown)
