"""Holds finished HTML back while Markdown and the search index read a page.

Both parse slowly, and neither has any use for the inside of a figure or a formula. Markdown sees
an empty element in the place of each, and the index sees its words.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from perceptron.lesson.explain.plain_text import plain
from perceptron.lesson.page.lesson import Chunk

_DRAWING = re.compile(r"<(math|svg)\b.*?</\1>", re.DOTALL)
# A heading keeps its maths until later, for the sake of the table of contents.
_IN_PROSE = re.compile(
    r'(^#.*)|<span class="pc-(?:maths|display)".*?</math>[^<\n]*</span>', re.MULTILINE
)
_PLACEHOLDER = re.compile(r'<(div|span) data-pc-held="(\d+)">.*?</\1>', re.DOTALL)
_PASSAGE_END = re.compile(r"(</(?:p|li|td|th)>|(?<=</h\d>))")
_PASSAGE = re.compile(r"<(p|figcaption|li)\b[^>]*>(.*?)</\1>", re.DOTALL)
_LABEL = re.compile(r"<(?:t[dh]|text|b|span)\b[^>]*>([^<]+)")
_UNSEARCHED = re.compile(r'<\w+ class="pc-(?:exercise|givens|downloads)"')
_GREEK = re.compile("(?<![Α-ώ])[Α-Ωα-ω]{1,2}(?![Α-ώ])")  # longer runs are words
_GREEK_LETTER = re.compile("[Α-Ωα-ω]")
_WORD = re.compile(r"[^\W\d_₀-ₜᵢ⁰-⁹¹²³]{2}")
_ACCENT = re.compile("[\u0300-\u036f]")


class Placeholders:
    def __init__(self) -> None:
        self._held: dict[str, str] = {}

    def markdown(self, body: Iterable[Chunk]) -> str:
        """The page with an empty element in place of each formula and each chunk of HTML."""
        return "\n\n".join(map(self._with_placeholders, body))

    def without_drawings(self, html: str) -> str:
        """The page for the search index, with words in place of all that is held."""
        html = _PLACEHOLDER.sub(self._in_words, html)
        html = _DRAWING.sub(
            lambda found: self._hold(found[0], "span", plain(found[0]) * (found[1] == "math")), html
        )
        return self._with_spellings(html)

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
        if number not in self._held:
            return found[0]
        words = summary if element == "div" else plain
        return _placeholder(element, number, words(self._held[number]))

    def _with_spellings(self, html: str) -> str:
        """A section's first passage with α in it ends in "alpha", so that a result shows it."""
        parts = _PASSAGE_END.split(html)
        given: set[str] = set()
        for index in range(0, len(parts) - 1, 2):
            if not parts[index + 1]:  # a heading has ended
                given.clear()
            if parts[index].isascii():
                continue
            new = [w for w in dict.fromkeys(spellings(plain(parts[index]))) if w not in given]
            if new:
                given.update(new)
                parts[index] += self._hold("", "span", f" · {' '.join(new)} ")
        return "".join(parts)

    def _hold(self, html: str, element: str, words: str = "") -> str:
        self._held[number := str(len(self._held))] = html
        return _placeholder(element, number, words)


def _placeholder(element: str, number: str, words: str) -> str:
    return f'<{element} data-pc-held="{number}">{words}</{element}>'


@lru_cache(maxsize=4096)  # a server indexes every page again after each save
def summary(html: str) -> str:
    """A block's sentences, then the words in its tables, figures and controls, as paragraphs."""
    if _UNSEARCHED.match(html):
        return ""
    passages = [plain(text) for _, text in _PASSAGE.findall(html)]
    said = " ".join(passages)
    worded = (label for label in dict.fromkeys(_LABEL.findall(html)) if _WORD.search(label))
    letters = dict.fromkeys(_GREEK_LETTER.findall(html))
    labels = [label for label in (*worded, *letters) if label not in said]
    return "".join(f"<p>{text}</p> " for text in [*passages, " · ".join(labels)] if text)


def spellings(text: str) -> list[str]:
    """What someone would type for words that a keyboard lacks: alpha for α, Adelie for Adélie."""
    words = (word for word in text.split() if not word.isascii())
    return [spelling for word in words for spelling in _spellings(word)]


@lru_cache(maxsize=4096)
def _spellings(text: str) -> tuple[str, ...]:
    text = unicodedata.normalize("NFKC", text)
    letters = "".join(_GREEK.findall(text))
    names = [unicodedata.name(letter, "?").split()[-1].lower() for letter in letters]
    bare = {
        word: _ACCENT.sub("", unicodedata.normalize("NFD", word))
        for word in re.findall(r"[^\W\d_]{3,}", text)
    }
    return (
        *(name.replace("lamda", "lambda") for name in names),  # Unicode's own spelling
        *(typed for word, typed in bare.items() if typed != word and typed.isascii()),
    )
