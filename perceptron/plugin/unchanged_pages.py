"""Spares a preview the work on the lessons that a save has not changed.

MkDocs converts every page and fills its template again after each save. The template holds the
whole navigation, so that time grows with the square of the number of pages. Only those two steps
are skipped: every plugin still sees every page, and the search index is made afresh.
"""

import os
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from perceptron.plugin.watcher import Stamps, stamps
from perceptron.publish.site.config_file import with_parents


def host_files(config: MkDocsConfig) -> Stamps:
    """The state of the author's files that are neither specs nor their data.

    Hidden files count, since plugins read such as .nav.yml, and so do those in linked folders.
    """
    paths = [Path(p) for p in (config.docs_dir, config.theme.custom_dir, *config.watch) if p]
    folders = [found for path in paths for found in os.walk(path, followlinks=True)]
    paths += [Path(folder, name) for folder, _, names in folders for name in names]
    configs = with_parents(Path(config.config_file_path)) if config.config_file_path else []
    return stamps([*paths, *configs])


class UnchangedPages:
    def __init__(self) -> None:
        self._done: dict[tuple[str, str | None], tuple[object, Any]] = {}
        self._surroundings: object = None
        self._lessons: Container[str] = ()

    def begin(self, lessons: Container[str], surroundings: object) -> None:
        """`surroundings` stands for all that a lesson's page depends on, besides the lesson."""
        self._lessons = lessons
        if surroundings != self._surroundings:
            self._surroundings = surroundings
            self.forget()

    def forget(self) -> None:
        self._done.clear()

    def skip_conversion(self, page: Page) -> None:
        if page.file.src_uri in self._lessons:
            page.render = partial(self._convert, page, page.render)  # type: ignore[method-assign]

    def skip_templates(self, env: Environment) -> None:
        lessons, once = self._lessons, self._once

        class Remembering(env.template_class):  # type: ignore[name-defined,misc]
            def render(self, *args: Any, **kwargs: Any) -> Any:
                context = dict(*args, **kwargs)
                page, fill = context.get("page"), partial(super().render, context)
                if not isinstance(page, Page) or page.file.src_uri not in lessons:
                    return fill()
                return once((page.url, self.name), (page.content, repr(page.meta)), fill)

        env.template_class = Remembering

    def _convert(self, page: Page, render: Any, config: MkDocsConfig, files: Files) -> None:
        def convert() -> tuple[Any, ...]:
            render(config, files)
            links = {file.src_uri: found for file, found in (page.links_to_anchors or {}).items()}
            return page.content, page.toc, page.present_anchor_ids, links

        page.content, page.toc, ids, links = self._once((page.url, None), page.markdown, convert)
        page.present_anchor_ids = ids and set(ids)
        page.links_to_anchors = {files.src_uris[p]: links[p] for p in links if p in files.src_uris}

    def _once(self, step: tuple[str, str | None], source: object, work: Callable[[], Any]) -> Any:
        if step not in self._done or self._done[step][0] != source:
            self._done[step] = source, work()
        return self._done[step][1]
