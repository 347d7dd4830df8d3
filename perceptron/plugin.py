"""The MkDocs plugin: it hands a `Site` to MkDocs."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from perceptron.faults import Refusal, counted
from perceptron.site import notebooks
from perceptron.site.deferred import Deferred
from perceptron.site.folder import EXPERIMENTS
from perceptron.site.navigation import navigation
from perceptron.site.site import EXTENSIONS, SCRIPT, STYLESHEET, Site
from perceptron.site.watch import Watcher

log = logging.getLogger("mkdocs.plugins.perceptron")

FIRST, LAST = 100, -100


class Options(Config):  # type: ignore[no-untyped-call]
    notebooks = config_options.Type(bool, default=False)
    """Whether to look after the notebooks that mkdocs-jupyter renders: their cache and maths."""


class PerceptronPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    site: Site | None = None
    watcher: Watcher | None = None
    serving = False

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    def on_config(self, config: MkDocsConfig) -> None:
        self.root = Path(config.config_file_path or "mkdocs.yml").parent.resolve()
        self.deferred: dict[str, Deferred] = {}
        self.extensions = config.markdown_extensions
        # On every page, because instant navigation never loads a second <head>.
        config.extra_css.insert(0, STYLESHEET)
        config.extra_javascript.append(SCRIPT)
        self.jupyter = config.plugins.get("mkdocs-jupyter") if self.config.notebooks else None
        if self.jupyter:
            self.jupyter.config["cache"] = False  # its key is the notebook's own bytes alone
        if not self.watcher:
            hosts = map(Path, [config.docs_dir, *config.watch])
            self.watcher = Watcher(self.root / EXPERIMENTS, hosts)

    @event_priority(LAST)  # once other plugins have added their pages
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        docs = files.documentation_pages()
        self.site = site = Site(self.root, [file.src_uri for file in docs])
        contents: dict[str, str | bytes] = dict(site.files())
        for path, body in site.pages().items():
            contents[path] = self.deferred.setdefault(path, Deferred()).markdown(body)
        for path, content in contents.items():
            if path not in files.src_uris:
                files.append(File.generated(config, path, content=content))
        listed = [file.src_uri for file in docs if file.inclusion.is_in_nav()]  # type: ignore[no-untyped-call]
        config.nav = navigation(config.nav, listed, site.outline)

    @event_priority(LAST)  # once mkdocs-jupyter has put its own `render` on the page
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.jupyter and page.file.src_uri.endswith(".ipynb"):
            page.render = partial(self._render_notebook, page, page.render)  # type: ignore[method-assign]

    @event_priority(LAST)
    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        path, file = page.file.src_uri, page.file.abs_src_path
        if self.site and file and (body := self.site.expand(markdown, path, Path(file))):
            markdown = self.deferred.setdefault(path, Deferred()).markdown(body)
        if path in self.deferred:
            # For this page alone. A lesson's maths is done, and any $ that is left is money.
            own = [name for name in self.extensions if file or name != "pymdownx.arithmatex"]
            config.markdown_extensions = list(dict.fromkeys([*own, *EXTENSIONS]))
        return markdown

    @event_priority(FIRST)
    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        if not (deferred := self.deferred.get(page.file.src_uri)):
            return html
        config.markdown_extensions = self.extensions
        if page.present_anchor_ids is not None:
            page.present_anchor_ids |= deferred.anchors()
        return deferred.without_drawings(html)

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page has been read, so every fault is known."""
        if not self.site or not self.watcher:
            return
        self.watcher.follow(self.site.reads())
        if faults := Refusal(*self.site.faults).faults:
            report = f"{counted(len(faults), 'fault')}:\n{Refusal(*faults)}"
            if not self.serving:
                raise PluginError(report)
            # An exception hangs every page of a server, and under --strict so does a warning.
            log.log(logging.INFO if config.strict else logging.WARNING, report)

    @event_priority(LAST)  # once the search plugin has read the page
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if page.content and (deferred := self.deferred.get(page.file.src_uri)):
            page.content = deferred.restored(page.content)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        def rebuild() -> None:
            with server._rebuild_cond:  # as the server's own watcher does
                server._want_rebuild = True
                server._rebuild_cond.notify_all()

        self.serving = True
        if self.watcher and self.site:
            self.site.cache.trim()  # a server is often killed before it can shut down
            self.watcher.start(rebuild)

    def on_shutdown(self) -> None:
        if self.watcher and self.site:
            self.watcher.stop()
            self.site.cache.trim()
        self.watcher = self.site = None

    def _render_notebook(self, page: Page, render: Any, config: MkDocsConfig, files: Files) -> None:
        def convert() -> notebooks.Rendered:
            render(config, files)
            return notebooks.Rendered(page.content or "", page.title, _tokens(page.toc))

        def address(path: str) -> str | None:
            if target := files.get_file_from_path(path):
                return target.url_relative_to(page.file)
            if path.endswith((".md", ".ipynb")):
                level = config.validation.links.not_found
                log.log(level, f"{page.file.src_uri} links to {path}, which is not in this site.")
            return None

        if self.site and page.file.abs_src_path and self.jupyter:
            file, settings = Path(page.file.abs_src_path), repr(dict(self.jupyter.config))
            done = notebooks.rendered(self.site, file, settings, convert, draft=self.serving)
            page.content = notebooks.relinked(done.html, page.file.src_uri, address)
            page.title, page.toc = done.title, get_toc(done.toc)
            self.deferred[page.file.src_uri] = Deferred()


def _tokens(headings: Any) -> list[Any]:
    return [
        {"name": each.title, "id": each.id, "level": each.level, "children": _tokens(each.children)}
        for each in headings
    ]
