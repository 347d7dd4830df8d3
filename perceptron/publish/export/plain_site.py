"""A site as plain files that build without the plugin, under MkDocs or Zensical."""

import posixpath
import re
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any

from markupsafe import escape
from pathspec import GitIgnoreSpec

from perceptron.faults import Note, Refusal
from perceptron.lab.hosting.site_files import equip
from perceptron.lesson.explain.markup import literal
from perceptron.lesson.page.lesson import Chunk
from perceptron.publish.site import config_file as yml
from perceptron.publish.site.directives import may_hold_directive
from perceptron.publish.site.folder import files_under, inside, root_of
from perceptron.publish.site.navigation import awesome_nav_file, linked, navigation, with_paths
from perceptron.publish.site.notebooks import as_markdown, downloads, is_page
from perceptron.publish.site.site import (
    ASSETS,
    EXTENSIONS,
    SCRIPT,
    STYLESHEET,
    Site,
    with_own_frames,
)
from perceptron.publish.site.withheld import unlinked
from perceptron.read.spec.source import read_text
from perceptron.without_plugin import GUARD

Tree = dict[str, bytes]

_NEVER_PUBLISHED = [".*", "/templates/"]
_PLUGINS_FILES = (".authors.yml", ".meta.yml", ".nav.yml", ".pages")
_CODE = (
    r"^(?P<fence>`{3,})\w*\n(?P<block>(?s:.*?))^(?P=fence)$|(?P<ticks>`+)(?P<span>.+?)(?P=ticks)"
)
_JINJA_OPENINGS = {"block": "{%", "variable": "{{", "comment": "{#"}


def export(config: Path) -> tuple[Tree, list[Note]]:
    """Every file of the exported site, and notes for its author. Refused if a page is broken."""
    source = _Source(config)
    translations = source.translations
    site, docs = source.edition(translations.default, source.pages)
    for locale, language in translations.others.items():
        shown = translations.pages_in(locale, source.pages).items()
        other, made = source.edition(locale, {p: f for p, f in shown if may_hold_directive(f)})
        own = language.get("nav_translations", {})
        language["nav_translations"] = {site.outline.title: other.outline.title} | own
        docs |= translations.placed(made, locale)
    if "awesome-nav" in source.plugins:
        docs |= awesome_nav_file(source.plugins["awesome-nav"], site.outline)
    site.cache.trim()
    tree = {f"docs/{path}": held for path, held in (docs | source.engine).items()}
    return {"mkdocs.yml": source.plain_config(site)} | tree | source.copies(site), site.all_notes()


class _Source:
    """A site's folder, as MkDocs and its plugins would read it. Paths are within docs/."""

    def __init__(self, config: Path) -> None:
        self.config, self.settings = config, yml.read(config)
        self.folder = yml.docs_of(config)
        self.plugins = yml.plugins(self.settings)
        self.translations = _Translations(self.plugins.get("i18n", {}))
        self.jupyter = self.plugins.get("mkdocs-jupyter", {"include": []})
        self.files, self.excluded = _sources(self.folder, self.settings)
        self.notebooks = [path for path, file in self.files.items() if is_page(file, self.jupyter)]
        written = [path for path in self.files if path in self.notebooks or path.endswith(".md")]
        self.pages = {_as_page(path): self.files.pop(path) for path in written}
        self.names = list(dict.fromkeys(map(self.translations.plain, self.pages)))
        self.offered: dict[str, Path] = {}  # beside notebooks
        folders = bool(self.settings.get("use_directory_urls", True))
        for path in self.notebooks:
            self.offered |= downloads(path, self.folder, self.jupyter, folders=folders)
        self.engine: Tree = {}

    def edition(self, locale: str, written: dict[str, Path]) -> tuple[Site, Tree]:
        """The lessons and those hand-written pages, as files of docs/ in one language."""
        options, macros = self.plugins.get("perceptron", {}), self.plugins.get("macros")
        theme = {"language": locale} if locale else yml.theme_options(self.settings)
        wording = yml.from_options(options, theme, self.config)
        site = Site(root_of(self.config, self.folder), self.names, wording, written)
        if options.get("lab"):
            self.engine |= equip(site, written, self.config, partial(print, file=sys.stderr))()
        else:
            site.note_lack_of_lab()
        absent = self.excluded | site.leave_out(self.files | self.offered)
        docs = site.files() | {path: _markdown(body) for path, body in site.pages().items()}
        for path, file in written.items():
            try:
                if file.relative_to(self.folder).as_posix() in self.notebooks:
                    text, pictures = as_markdown(file, self.jupyter, posixpath.dirname(path))
                    docs |= pictures
                else:
                    text = read_text(file)
            except Refusal as refusal:
                site.refused(refusal)
                continue
            text = _linked_to_pages(unlinked(text, path, absent), path, self.notebooks)
            body = site.expand(text, path, file, partial(_hidden_from_macros, options=macros))
            docs[path] = _markdown(body or [Chunk(text, html=False)])
        if site.faults:
            raise Refusal(*site.faults)
        return site, docs

    def copies(self, site: Site) -> Tree:
        """The files that go as they are. Outside docs/, those are a theme's overrides and hooks."""
        strays = site.stray_tables(self.files | self.pages, self.settings.get("nav"))
        kept = {path: file for path, file in self.files.items() if path not in strays}
        files = {f"docs/{path}": file for path, file in (kept | self.offered).items()}
        root, overrides = self.config.parent, yml.theme_options(self.settings).get("custom_dir")
        named = [root / hook for hook in self.settings.get("hooks") or []]
        named += files_under(root / overrides) if overrides else []
        files |= {file.relative_to(root).as_posix(): file for file in named if inside(file, root)}
        return {path: f.read_bytes() for path, f in files.items() if not site.private_spec(f)}

    def plain_config(self, site: Site) -> bytes:
        """The settings, with what the plugin would have done written out."""
        settings = self.settings
        extensions = dict.fromkeys(EXTENSIONS) | yml.options(settings.get("markdown_extensions"))
        unlisted = GitIgnoreSpec.from_lines((settings.get("not_in_nav") or "").splitlines())
        listed = [page for page in self.names if not unlisted.match_file(page)]
        renamed: dict[str, Any] = {path: _as_page(path) for path in self.notebooks}
        renamed |= {path: [] for path in self.excluded}  # an empty section
        nav = with_paths(settings.get("nav"), lambda path: renamed.get(path, path))
        plain = settings | {
            "plugins": _listed(self.plugins, "perceptron", "mkdocs-jupyter"),
            "markdown_extensions": _listed(extensions, GUARD),
            "extra_css": [STYLESHEET, *(settings.get("extra_css") or [])],
            "extra_javascript": [*(settings.get("extra_javascript") or []), SCRIPT],
            "nav": navigation(nav, listed, site.outline),
        }
        unwanted = ["docs_dir", "site_dir", "watch", *["nav"] * ("awesome-nav" in self.plugins)]
        return yml.dump({key: plain[key] for key in plain if key not in unwanted}).encode()


def _listed(entries: yml.Settings, *but: str) -> list[Any]:
    return [{name: own} if own else name for name, own in entries.items() if name not in but]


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


def _linked_to_pages(markdown: str, page: str, notebooks: list[str]) -> str:
    def relinked(link: re.Match[str]) -> str:
        return _as_page(link[0]) if linked(link[0], page) in notebooks else link[0]

    return re.sub(r"(?<=\]\()[^()\s]+\.(?:ipynb|py)(?=[)#\s])", relinked, markdown)


def _hidden_from_macros(chunk: Chunk, options: Mapping[str, Any] | None) -> Chunk:
    """Text that reads the same, but in which the macros plugin finds no Jinja to run."""
    if options is None:  # the site has no such plugin
        return chunk
    openings = "|".join(
        re.escape(options.get(f"j2_{kind}_start_string") or usual)
        for kind, usual in _JINJA_OPENINGS.items()
    )

    def hidden(found: re.Match[str]) -> str:
        if not re.search(openings, found[0]):
            return found[0]
        # Markdown's code shows an entity as typed, so it becomes HTML.
        if found["block"]:
            return f"<pre><code>{escape(found['block'])}</code></pre>"
        return f"<code>{literal(found['span'])}</code>"

    text = chunk.text if chunk.html else re.sub(_CODE, hidden, chunk.text, flags=re.MULTILINE)
    return Chunk(re.sub(f"(?={openings}).", lambda mark: f"&#{ord(mark[0])};", text), chunk.html)


class _Translations:
    """Where an export puts each language's files, so that mkdocs-static-i18n finds them.

    `options` are that plugin's. Without any, there is no default language and no other.
    """

    def __init__(self, options: yml.Settings) -> None:
        self._options = options
        built = [each for each in options.get("languages", []) if each.get("build", True)]
        self.default = next((each["locale"] for each in built if each.get("default")), "")
        self.others = {each["locale"]: each for each in built if not each.get("default")}

    def plain(self, path: str) -> str:
        """What `nav` and links call a page: "fr/a.md" and "a.fr.md" are both "a.md"."""
        locales = "|".join(re.escape(each["locale"]) for each in self._options.get("languages", []))
        return re.sub(rf"^(?:{locales})/|\.(?:{locales})(?=\.md$)", "", path) if locales else path

    def localised(self, path: str, locale: str) -> str:
        if self._options.get("docs_structure") == "folder":
            return f"{locale}/{self.plain(path)}"
        stem, suffix = posixpath.splitext(self.plain(path))
        return f"{stem}.{locale}{suffix}"

    def pages_in(self, locale: str, pages: Mapping[str, Path]) -> dict[str, Path]:
        """Those written in that language, and the default language's in place of any missing."""
        own = {page: file for page, file in pages.items() if page == self.localised(page, locale)}
        if not self._options.get("fallback_to_default", True):
            return own
        return own | {
            page: file
            for page, file in pages.items()
            if page in (self.plain(page), self.localised(page, self.default))
            and self.localised(page, locale) not in own
        }

    def placed(self, docs: Mapping[str, bytes], locale: str) -> dict[str, bytes]:
        """All languages share one script, which finds a player's frames from the site's root."""
        placed = {}
        for path, held in docs.items():
            if path.endswith(".md"):
                held = with_own_frames(held.decode(), locale).encode()
            if not path.startswith(ASSETS):
                is_frames = path.endswith(".js")
                placed[f"{locale}/{path}" if is_frames else self.localised(path, locale)] = held
        return placed
