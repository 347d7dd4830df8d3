"""The MkDocs plugin: it hands a `Site` to MkDocs."""

import atexit
import gc
import logging
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import click
from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files, InclusionLevel
from mkdocs.structure.pages import Page

from perceptron.faults import Note, Refusal, counted
from perceptron.lab.hosting.site_files import equip
from perceptron.plugin.built_files import add, by_common_path, language_folder, withhold
from perceptron.plugin.notebook_pages import cache_notebook
from perceptron.plugin.preview_server import PreviewServer
from perceptron.plugin.quick_theme import speed_up_theme
from perceptron.plugin.unchanged_pages import UnchangedPages, host_files
from perceptron.plugin.watcher import Watcher
from perceptron.publish.site.checking import dead_anchors
from perceptron.publish.site.config_file import LOCALE, catalogue_files, from_options
from perceptron.publish.site.fault_page import with_banner
from perceptron.publish.site.folder import EXPERIMENTS, root_of
from perceptron.publish.site.navigation import awesome_nav_file, navigation
from perceptron.publish.site.placeholders import Placeholders
from perceptron.publish.site.site import EXTENSIONS, SCRIPT, STYLESHEET, Site, with_own_frames
from perceptron.publish.site.withheld import unlinked
from perceptron.without_plugin import GUARD

log = logging.getLogger(f"{BasePlugin.__module__}.perceptron")  # MkDocs' logger, or ProperDocs'

FIRST, LAST = 100, -100
AFTER_LAST = LAST - 1  # mkdocs-static-i18n and literate-nav ask to be last too


class Options(Config):  # type: ignore[no-untyped-call]
    notebooks = config_options.Type(bool, default=False)
    """Whether to look after the notebooks that mkdocs-jupyter renders: their cache and maths."""

    lab = config_options.Type(bool, default=False)
    """Whether to put the engine in the site, for its labs and its editor."""

    language = config_options.Optional(config_options.Type(str))
    notation = config_options.Type(dict, default={})


class PerceptronPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    site: Site
    watcher: Watcher | None = None
    server: PreviewServer | None = None  # of a preview that reloads itself
    serving = False  # a fault is shown on its page, and does not stop the build
    previewing = False  # there are drafts and notes too, and unchanged pages are reused
    host_config: MkDocsConfig | None = None
    logged_notes: frozenset[Note] = frozenset()
    unchanged = UnchangedPages()  # it skips nothing until a preview begins

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # `serve --clean` comes as "build": it serves the site as it would be published.
        self.serving = self.previewing = command == "serve"
        self.unchanged = UnchangedPages()
        # With --no-livereload no plugin is shown the server, so nothing can be left until later.
        call = click.get_current_context(silent=True)
        reloads = not call or call.params.get("livereload")
        self.server = PreviewServer() if self.previewing and reloads else None
        atexit.register(gc.freeze)  # or Python ends by tracing all of numba, for half a second

    @event_priority(FIRST)  # before search reads the theme's words
    def on_config(self, config: MkDocsConfig) -> None:
        if GUARD in config.markdown_extensions:
            config.markdown_extensions.remove(GUARD)
        if config is not self.host_config:  # i18n builds each language with the same one
            self.host_config = config
            speed_up_theme(config.theme)
            if self.server:
                self.server.downloads.clear()
            self.logged_notes = self.logged_notes if self.serving else frozenset()
            # On every page, because instant navigation never loads a second <head>.
            config.extra_css.insert(0, STYLESHEET)
            config.extra_javascript.append(SCRIPT)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        self.config_file = Path(config.config_file_path or "mkdocs.yml")
        self.root = root_of(self.config_file, Path(config.docs_dir))
        self.placeholders: dict[str, Placeholders] = defaultdict(Placeholders)
        self.extensions = config.markdown_extensions
        self.host_files = host_files(config) if self.previewing else {}
        self.jupyter = config.plugins.get("mkdocs-jupyter") if self.config.notebooks else None
        if self.jupyter:
            self.jupyter.config["cache"] = False  # its key is the notebook's own bytes alone
        if not self.watcher:
            hosts = map(Path, [config.docs_dir, *config.watch])
            self.watcher = Watcher(self.root / EXPERIMENTS, hosts)

    @event_priority(AFTER_LAST)  # once other plugins have added their pages
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        docs = by_common_path(files.documentation_pages())
        built = InclusionLevel.is_in_serve if self.previewing else InclusionLevel.is_included
        shown = files.documentation_pages(inclusion=built)  # a preview has the drafts too
        written = {f.src_uri: Path(f.abs_src_path) for f in shown if f.abs_src_path}
        try:
            wording = from_options(self.config, config.theme, self.config_file, log.info)
        except Refusal as refusal:
            raise PluginError(str(refusal)) from None
        self.site = site = Site(self.root, docs, wording, written)
        if not site.lessons and not self.serving:
            log.info(f"The gallery is empty: there are no specs in {self.root / EXPERIMENTS}.")
        withhold(site, files, config)
        contents: dict[str, str | bytes] = {}
        if self.config.lab:
            engine = equip(site, written, self.config_file, log.info, waits=not self.server)
            if self.server:
                self.server.engine = engine
            else:
                contents |= engine()
        else:
            site.note_lack_of_lab()
        pages = {path: self.placeholders[path].markdown(b) for path, b in site.pages().items()}
        contents |= site.files() | pages

        self.written_nav = config.nav
        if awesome_nav := config.plugins.get("awesome-nav"):
            contents |= awesome_nav_file(awesome_nav.config, site.outline)
        else:
            listed = [path for path, file in docs.items() if file.inclusion.is_in_nav()]
            config.nav = navigation(config.nav, listed, site.outline)
        added = add(contents, files, config)
        if self.server:
            self.server.hold(added)
        if self.previewing:
            titles = [(node.path, node.title) for node in site.outline.walk()]
            self.unchanged.begin(pages, (self.host_files, site.wording, titles))

    @event_priority(AFTER_LAST)
    def on_nav(self, nav: Any, /, *, config: MkDocsConfig, files: Files) -> None:
        if "i18n" in config.plugins:  # its next language starts from this config
            config.nav = self.written_nav

    @event_priority(LAST)  # once mkdocs-jupyter has put its own `render` on the page
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.jupyter and page.file.src_uri.endswith(".ipynb"):
            cache_notebook(page, self.site, self.server, draft=self.serving)
            self.placeholders[page.file.src_uri] = Placeholders()
        self.unchanged.skip_conversion(page)

    @event_priority(LAST)
    def on_page_markdown(self, markdown: str, /, page: Page, config: MkDocsConfig, **_: Any) -> str:
        path, file = page.file.src_uri, page.file.abs_src_path
        if file:
            markdown = unlinked(markdown, path, self.site.left_out)
            if body := self.site.expand(markdown, path, Path(file)):
                markdown = self.placeholders[path].markdown(body)
        if path in self.placeholders:
            # For this page alone. A lesson's maths is done, and any $ that is left is money.
            own = [name for name in self.extensions if file or name != "pymdownx.arithmatex"]
            config.markdown_extensions = list(dict.fromkeys([*own, *EXTENSIONS]))
        return markdown

    @event_priority(FIRST)
    def on_page_content(self, html: str, /, page: Page, config: MkDocsConfig, **_: Any) -> str:
        if not (placeholders := self.placeholders.get(page.file.src_uri)):
            return html
        config.markdown_extensions = self.extensions
        if page.present_anchor_ids is not None:
            page.present_anchor_ids |= placeholders.anchors()
        return placeholders.without_drawings(html)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page has been read, so every fault is known."""
        self.unchanged.skip_templates(env)
        messages = [self.config_file.parent / LOCALE, *catalogue_files(self.config_file)]
        if self.watcher:
            self.watcher.follow([*self.site.reads(), *messages])
        for place, lesson in self.site.lessons.items():
            if place.text is None:
                self.site.faults += dead_anchors(lesson, self.root, partial(_anchors, files))
        notes = self.site.all_notes()
        for note in notes:
            if note not in self.logged_notes:
                log.info(note)  # a warning would fail a strict build
        self.logged_notes = frozenset(notes)
        if (refusal := Refusal(*self.site.faults)).faults:
            report = f"{counted(len(refusal.faults), 'fault')}:\n{refusal}"
            if not self.serving:
                raise PluginError(report)
            # An exception hangs every page of a server, and under --strict so does a warning.
            log.log(logging.INFO if config.strict else logging.WARNING, report)

    @event_priority(AFTER_LAST)  # once search has read the page, and a blog has made its excerpts
    def on_page_context(self, context: Any, /, page: Page, config: MkDocsConfig, **_: Any) -> None:
        for shown in [page, *context.get("posts", [])]:
            if shown.content and (placeholders := self.placeholders.get(shown.file.src_uri)):
                folder = language_folder(config.plugins.get("i18n"))
                shown.content = with_own_frames(placeholders.restored(shown.content), folder)
        if self.previewing and page.content:
            notes = self.site.notes.get(page.file.src_uri, [])
            page.content = with_banner(page.content, notes, self.root)

    def on_build_error(self, *, error: Exception) -> None:
        self.unchanged.forget()  # so that the next build gives its warnings again

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        self.serving = True
        front = self.server or PreviewServer()
        front.attach(server)
        if self.watcher:
            self.site.cache.trim()  # a server is often killed before it can shut down
            self.watcher.start(front.request_rebuild)

    def on_shutdown(self) -> None:
        if self.watcher and hasattr(self, "site"):
            self.watcher.stop()
            self.site.cache.trim()
        self.watcher = self.host_config = self.server = None


def _anchors(files: Files, page: str) -> set[str] | None:
    file = files.get_file_from_path(page)
    return file.page.present_anchor_ids if file and file.page else None
