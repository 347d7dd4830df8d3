"""What particular plugins need in order to work with lessons. Each is passed in, not imported."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from copy import copy
from pathlib import Path
from typing import Any

import yaml
from markupsafe import escape

from perceptron.lesson.explain.markup import literal
from perceptron.lesson.page.lesson import Chunk
from perceptron.publish.site import config_file as yml
from perceptron.publish.site.folder import EXPERIMENTS
from perceptron.publish.site.navigation import Node, navigation
from perceptron.publish.site.site import ASSETS

_CODE = (
    r"^(?P<fence>`{3,})\w*\n(?P<block>(?s:.*?))^(?P=fence)$|(?P<ticks>`+)(?P<span>.+?)(?P=ticks)"
)
_JINJA_OPENINGS = {"block": "{%", "variable": "{{", "comment": "{#"}


def awesome_nav_file(options: Mapping[str, Any], top: Node) -> dict[str, bytes]:
    """awesome-nav replaces `nav`, and takes a folder's order and titles from a file in it."""

    def relative(item: Any) -> Any:
        if isinstance(item, dict):
            return {str(title): relative(inner) for title, inner in item.items()}
        if isinstance(item, list):
            return [relative(inner) for inner in item]
        return item.removeprefix(f"{EXPERIMENTS}/")

    nav = relative(navigation([EXPERIMENTS], [], top))
    text = yaml.safe_dump({"title": top.title, "nav": nav, "append_unmatched": True})
    return {f"{EXPERIMENTS}/{options.get('filename', '.nav.yml')}": text.encode()}


def language_folder(i18n: Any, language: str | None = None) -> str:
    """Where mkdocs-static-i18n builds a language, by default the one that it is building."""
    if not i18n:
        return ""
    language = language or i18n.current_language
    return "" if language == i18n.default_language else language


def by_common_path(files: Iterable[Any]) -> dict[str, Any]:
    """By the path that mkdocs-static-i18n gives a file in all languages, or else by its own."""
    return {getattr(file, "norm_src_uri", file.src_uri): file for file in files}


def with_own_frames(html: str, folder: str) -> str:
    """A player finds its frames from the site's root, where they are in the default language."""
    return re.sub('<pc-player [^>]*data-frames="', rf"\g<0>{folder}/", html) if folder else html


def localise(i18n: Any, files: Iterable[Any]) -> None:
    """Place our files as mkdocs-static-i18n would have, had they been in docs/."""
    for file in files:
        versions = {language: copy(file) for language in i18n.build_languages}
        versions[i18n.current_language] = file
        for language, version in versions.items():
            version.dest_uri = posixpath.join(language_folder(i18n, language), version.dest_uri)
        file.alternates, file.norm_src_uri, file.localization = versions, file.src_uri, None
        file.locale, file.locale_alternate_of = i18n.default_language, i18n.current_language
        if file.is_documentation_page():  # for its sitemap
            i18n.i18n_files_per_language[i18n.current_language].append(file)


def hidden_from_macros(chunk: Chunk, options: Mapping[str, Any] | None) -> Chunk:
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


class Translations:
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

    def rename(self, locale: str, title: str, translated: str) -> None:
        """In that language's navigation, unless the author has."""
        language = self.others[locale]
        language["nav_translations"] = {title: translated} | language.get("nav_translations", {})
