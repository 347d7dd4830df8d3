"""A finished lesson. This module is all that a site needs in order to reuse a cached one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from perceptron.faults import Note

_BLOCK_TAG = (
    r"(?<=.)<(?:div|p|[dou]l|li|d[dt]|table|t[dhr]|thead|tbody|tfoot|figure|figcaption"
    r"|details|summary|fieldset|legend|form|section|h\d)[ >]"
)


@dataclass(frozen=True)
class Chunk:
    text: str
    html: bool  # one block of finished HTML, which Markdown passes through; else Markdown

    def __post_init__(self) -> None:
        # On a `Markup`, `re.sub` would escape the groups that it puts back.
        object.__setattr__(self, "text", str(self.text))

    @property
    def classes(self) -> list[str]:
        """Those of its outermost element."""
        found = self.html and re.match(r'\s*<[^>]*? class="([^"]*)"', self.text)
        return found[1].split() if found else []

    def nested(self) -> "Chunk":
        """Fit to lie inside a list or a box in an exported page.

        There Python-Markdown sees a block's opening tag only at the start of a line, but its
        closing tag anywhere, which would close the box. It also ends a paragraph at a first <math>.
        """
        text = re.sub(_BLOCK_TAG, r"\n\g<0>", self.text).replace("><math", "><!----><math")
        return Chunk(text, html=True) if self.html else self


@dataclass(frozen=True)
class Lesson:
    title: str  # plain text, like the summary: whoever shows it escapes it
    summary: str
    order: float | None
    body: tuple[Chunk, ...]  # begins with the title as a heading
    files: Mapping[str, bytes]  # published in a folder that has the page's name, less ".md"
    thumbnail: str  # one of the files
    reads: tuple[Path, ...]  # all that it depends on: the spec, prose, data, and what it links to
    withheld: tuple[Path, ...] = ()  # private data, and a spec with hidden answers: never published
    notes: tuple[Note, ...] = ()
    prose: str = ""  # the file in which its links are typed, from the site's root
    # The line of its first link to each file, from that root, and to each "page.md#heading".
    links: Mapping[str, int] = field(default_factory=dict)
    headings: Mapping[str, int] = field(default_factory=dict)
    private_weights: str = ""  # a checksum of any that it publishes of its first withheld file
    private_counts: Mapping[str, int] = field(default_factory=dict)  # of that file's classes
    # For the first block of each name, where its output starts and stops in `body`.
    blocks: Mapping[str, list[int]] = field(default_factory=dict)

    @property
    def markdown(self) -> str:
        return "\n\n".join(chunk.text for chunk in self.body) + "\n"
