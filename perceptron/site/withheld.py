"""The data files that lessons keep private, wherever a copy of one or a link to one lies."""

import filecmp
import posixpath
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from perceptron.lesson.lesson import Lesson
from perceptron.site.folder import Place

# Code is matched first, to be passed over.
_LINK = re.compile(
    r"(`+)(?s:.*?)\1"
    r"|(?<!!)\[(?P<text>[^\[\]]*)\]\(<?(?P<url>[^()<>\"\n]+?)>?(?: +\"[^\"\n]*\")?\)"
    r"(?:\{[^{}\n]*\})?"
)


class WithheldFiles:
    def __init__(self, lessons: Mapping[Place, Lesson]) -> None:
        self._by_size: dict[int, dict[Path, Path]] = {}
        for place, lesson in lessons.items():
            for file in lesson.withheld:
                with suppress(OSError, ValueError):
                    self._by_size.setdefault(file.stat().st_size, {})[file] = place.spec

    def spec_of(self, file: Path) -> Path | None:
        """The spec that withholds a file with these contents, if one does."""
        with suppress(OSError, ValueError):
            same_size = self._by_size.get(file.stat().st_size, {}) if self._by_size else {}
            for private, spec in same_size.items():
                if filecmp.cmp(file, private, shallow=False):
                    return spec
        return None


def unlinked(markdown: str, page: str, is_absent: Callable[[str], bool]) -> str:
    """A page with plain words in place of each link to a path that the site does not hold."""

    def words(link: re.Match[str]) -> str:
        with suppress(ValueError):
            if link["url"] and not (url := urlsplit(link["url"])).netloc:
                path = posixpath.join(posixpath.dirname(page), unquote(url.path))
                if is_absent(posixpath.normpath(path).lstrip("/")):
                    return link["text"]
        return link[0]

    return _LINK.sub(words, markdown)
