"""Holds finished HTML back while Markdown and the search index read a page.

Both parse slowly, and neither has any use for the inside of a figure or a formula. Markdown sees
an empty element in the place of each, and the index sees its words.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from perceptron.lesson.explain.markup import plain
from perceptron.lesson.page.lesson import Chunk

_DRAWING = re.compile(r"<(math|svg)\b.*?</\1>", re.DOTALL)
# A heading keeps its maths until later, for the sake of the table of contents.
_IN_PROSE = re.compile(
    r'(^#.*)|<span class="pc-(?:maths|display)".*?</math>[^<\n]*</span>', re.MULTILINE
)
_PLACEHOLDER = re.compile(r'<(div|span) data-pc-held="(\d+)">.*?</\1>', re.DOTALL)
_PASSAGE = re.compile(r"<(p|figcaption|li)\b[^>]*>(.*?)</\1>", re.DOTALL)
_LABEL = re.compile(r"<(?:t[dh]|text|b|span)\b[^>]*>([^<]+)")
_UNSEARCHED = re.compile(r'<\w+ class="pc-(?:exercise|givens|downloads)"')
_WORD = re.compile(r"[^\W\d_₀-ₜᵢ⁰-⁹¹²³]{2}")


class Placeholders:
    def __init__(self) -> None:
        self._held: dict[str, str] = {}

    def markdown(self, body: Iterable[Chunk]) -> str:
        """The page with an empty element in place of each formula and each chunk of HTML."""
        return "\n\n".join(map(self._with_placeholders, body))

    def without_drawings(self, html: str) -> str:
        """The page for the search index, with words in place of all that is held."""
        html = _PLACEHOLDER.sub(self._in_words, html)
        return _DRAWING.sub(
            lambda found: self._hold(found[0], "span", plain(found[0]) * (found[1] == "math")), html
        )

    def anchors(self) -> set[str]:
        return {name for html in self._held.values() for name in re.findall(r' id="([^"]+)"', html)}

    def restored(self, html: str) -> str:
        return _PLACEHOLDER.sub(lambda found: self._held.get(found[2], found[0]), html)

    def _with_placeholders(self, chunk: Chunk) -> str:
        if chunk.html:
            return self._hold(chunk.text, "div")
        return _IN_PROSE.sub(lambda found: found[1] or self._hold(found[0], "span"), chunk.text)

    def _in_words(self, found: re.Match[str]) -> str:
        element, number = found.groups()
        words = (_summary if element == "div" else plain)(self._held.get(number, ""))
        return f'<{element} data-pc-held="{number}">{words}</{element}>'

    def _hold(self, html: str, element: str, words: str = "") -> str:
        self._held[number := str(len(self._held))] = html
        return f'<{element} data-pc-held="{number}">{words}</{element}>'


@lru_cache(maxsize=4096)  # a server indexes every page again after each save
def _summary(html: str) -> str:
    """A block's sentences, then the words in its tables, figures and controls, as paragraphs."""
    if _UNSEARCHED.match(html):
        return ""
    passages = [plain(text) for _, text in _PASSAGE.findall(html)]
    said = " ".join(passages)
    worded = (label for label in dict.fromkeys(_LABEL.findall(html)) if _WORD.search(label))
    labels = [label for label in worded if label not in said]
    return "".join(f"<p>{text}</p> " for text in [*passages, " · ".join(labels)] if text)
