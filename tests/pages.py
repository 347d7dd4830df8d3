"""Built lessons as a browser would get them, and what must hold for every one."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from html.parser import HTMLParser
from math import prod
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pencil
from markdown import Markdown
from specs import saved

from perceptron.lesson.page.build import build
from perceptron.lesson.page.lesson import Lesson
from perceptron.publish.homework.worksheets import handouts

_HOST = Markdown(
    extensions=[
        *("abbr", "admonition", "attr_list", "footnotes", "md_in_html", "tables", "toc"),
        *("pymdownx.arithmatex", "pymdownx.snippets", "pymdownx.superfences"),
    ]
)
# How NumPy prints its scalars. Its functions, such as np.exp, belong in a lesson's code.
_SCALAR = r"np\.(?:float|long|complex|u?int|bool|True|False|str|bytes|void|datetime|timedelta)\w*"
_LEAK = re.compile(rf"\b(?:nan|inf|None|Fraction|{_SCALAR})\b|[\x00-\x08\x0b-\x1f]")


class MemoryStore(dict[str, bytes]):
    def put(self, key: str, value: bytes) -> None:
        self[key] = value

    def digest(self, file: Path) -> str:
        return sha256(file.read_bytes()).hexdigest()


class _Parser(HTMLParser):
    def __init__(self, strict: bool) -> None:
        super().__init__()
        self.tree, self.open, self.strict = ElementTree.TreeBuilder(), [], strict

    def handle_starttag(self, tag, attrs) -> None:
        self.tree.start(tag, {name: value or "" for name, value in attrs})
        self.open.append(tag)
        if tag in ("input", "br", "meta") and not self.get_starttag_text().endswith("/>"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag) -> None:
        if self.strict or tag == self.open[-1]:
            assert self.open.pop() == tag
            self.tree.end(tag)

    def handle_data(self, data) -> None:
        self.tree.data(data)


def parsed(html: str, *, strict: bool = True) -> Element:
    """If `strict`, fails on a tag that is closed out of turn."""
    parser = _Parser(strict)
    parser.feed(f"<root>{html}</root>")
    assert not (strict and parser.open)
    return parser.tree.close()


def hosted(markdown: str, *, strict: bool = True) -> Element:
    """Through Python-Markdown, with the extensions that sites commonly have."""
    return parsed(_HOST.reset().convert(markdown), strict=strict)


def page(folder: Path, text: str, **files: str) -> Element:
    return hosted(build(saved(folder, text, **files), "lesson", folder).markdown)


def words(node: Element) -> str:
    return " ".join("".join(node.itertext()).split())


def rows(node: Element) -> list[list[str]]:
    return [[words(cell) for cell in row] for row in node.iter("tr")]


def frames(lesson: Lesson, player: Element) -> Iterator[dict[tuple[str, int, str], str]]:
    film = json.loads(lesson.files[f"{player.get('id')}.js"].partition(b"=")[2])
    for frame in film["frames"]:
        values = ("".join(film["pieces"][piece] for piece in pieces) for pieces in frame)
        yield dict(zip(map(tuple, film["slots"]), values, strict=True))


def inspect(lesson: Lesson, decimal_comma: bool = False) -> int:
    """Fails unless the lesson is sound. Returns how many worked lines were redone by hand."""
    whole = parsed("".join(chunk.text for chunk in lesson.body if chunk.html))
    ids = [node.get("id") for node in whole.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert not _LEAK.findall(lesson.markdown)
    for name, content in lesson.files.items():
        if name.endswith(".svg"):
            ElementTree.fromstring(content)
        if name.endswith((".js", ".json", ".csv")):
            assert not _LEAK.findall(content.decode()), name
    shown = [whole, *(parsed(html) for p in whole.iter("pc-player") for html in _panels(lesson, p))]
    for part in shown:
        pencil.doubt(" ".join(map(words, part.iter("p"))))
    lines = {line for part in shown for line in pencil.lines(part)}
    marks = str.maketrans(",;", ".,") if decimal_comma else {}
    return sum(pencil.redo(line.translate(marks)) for line in lines)


def _panels(lesson: Lesson, player: Element) -> list[str]:
    """Some of the HTML in a player's frames, once they are known to be complete."""
    controls, panels = list(player[0].iter("input")), player[1]
    film = list(frames(lesson, player))
    reach = prod(int(control.get("max", 1)) + 1 for control in controls)
    assert len(film) == reach or (not film and reach == 1)
    for kind, index, mark in film[0] if film else ():
        targets = [controls[index]] if kind == "readout" else panels[index].iter()
        assert any(not mark or node.get("id", "").endswith(f"-{mark}") for node in targets)
    some = film[:: 1 + len(film) // 8]
    return [value for frame in some for (kind, _, _), value in frame.items() if kind == "html"]


def worksheets(file: Path, count: int) -> dict[str, str]:
    """The sheets to print and their key, as HTML."""
    files = handouts(file, "html", count).files
    return {name: files[name].decode() for name in ("worksheets.html", "answer-key.html")}
