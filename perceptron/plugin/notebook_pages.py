"""Puts `site.notebooks` round mkdocs-jupyter's own conversion of a page."""

import html
import logging
import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from perceptron.plugin.preview_server import PreviewServer
from perceptron.publish.site.navigation import linked
from perceptron.publish.site.notebooks import Rendered, rendered
from perceptron.publish.site.site import Site

log = logging.getLogger(f"{Page.__module__}.perceptron")

_LINK = re.compile(r'(<(?:a|img)\b[^>]*? (?:href|src)=")([^"#?:/][^"#?:]*)(?=["#?])')


def cache_notebook(page: Page, site: Site, server: PreviewServer | None, *, draft: bool) -> None:
    """With a `server`, no other page waits for the notebook: it runs once it is asked for."""
    plain, file = page.render, page.file

    def render(config: MkDocsConfig, files: Files) -> None:
        options = dict(config.plugins["mkdocs-jupyter"].config)

        def convert() -> Rendered | None:
            if server and options["execute"] and file.dest_uri not in server.asked_for:
                server.postponed.add(file.dest_uri)
                return None
            plain(config, files)
            return Rendered(page.content or "", page.title, _tokens(page.toc))

        def relinked(link: re.Match[str]) -> str:
            """Pointed where its file is published, as on a Markdown page."""
            path = linked(html.unescape(link[2]), file.src_uri)
            if target := files.get_file_from_path(path):
                return link[1] + html.escape(target.url_relative_to(file))
            if path.endswith((".md", ".ipynb")):
                level = config.validation.links.not_found
                log.log(level, f"{file.src_uri} links to {path}, which is not in this site.")
            return link[0]

        done = rendered(site, Path(file.abs_src_path or ""), repr(options), convert, draft=draft)
        page.content = _LINK.sub(relinked, done.html)
        page.title, page.toc = done.title, get_toc(done.toc)

    if file.abs_src_path:
        page.render = render  # type: ignore[method-assign]


def _tokens(headings: Any) -> list[Any]:
    return [
        {"name": each.title, "id": each.id, "level": each.level, "children": _tokens(each.children)}
        for each in headings
    ]
