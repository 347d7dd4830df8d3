"""Holds finished HTML back while Markdown and the search index read a page.

Both parse slowly, and neither has any use for the inside of a figure or a formula.
"""

import re
from collections.abc import Iterable

from perceptron.lesson.lesson import Chunk

_DRAWING = re.compile(r"<(math|svg)\b.*?</\1>", re.DOTALL)
# A heading keeps its maths until later, for the sake of the table of contents.
_IN_PROSE = re.compile(r'(^#.*)|<span class="pc-(?:maths|display)".*?</math></span>', re.MULTILINE)
_CAPTION = re.compile(r"<(figcaption|caption)\b[^>]*>(.*?)</\1>", re.DOTALL)
_PLACE = re.compile(r'<(div|span) data-pc-held="(\d+)">[^<]*</\1>')


class Deferred:
    def __init__(self) -> None:
        self._held: dict[str, str] = {}

    def markdown(self, body: Iterable[Chunk]) -> str:
        """The page with only its captions in place of each chunk of HTML."""
        return "\n\n".join(map(self._stand_in, body))

    def without_drawings(self, html: str) -> str:
        return _DRAWING.sub(lambda found: self._hold(found[0], "span"), html)

    def anchors(self) -> set[str]:
        return {name for html in self._held.values() for name in re.findall(r' id="([^"]+)"', html)}

    def restored(self, html: str) -> str:
        return _PLACE.sub(lambda found: self._held.get(found[2], found[0]), html)

    def _stand_in(self, chunk: Chunk) -> str:
        if chunk.html:
            return self._hold(chunk.text, "div", _captions(chunk.text))
        return _IN_PROSE.sub(lambda found: found[1] or self._hold(found[0], "span"), chunk.text)

    def _hold(self, html: str, element: str, words: str = "") -> str:
        self._held[number := str(len(self._held))] = html
        return f'<{element} data-pc-held="{number}">{words}</{element}>'


def _captions(html: str) -> str:
    words = " ".join(caption for _, caption in _CAPTION.findall(html))
    return " ".join(re.sub(r"<[^>]*>", "", _DRAWING.sub("", words)).split())
