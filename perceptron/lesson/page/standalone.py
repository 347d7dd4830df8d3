"""A lesson as HTML with its files and its styles inside it, for where no site holds them."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from mimetypes import guess_type
from posixpath import basename
from urllib.parse import unquote

from markupsafe import Markup, escape

from perceptron.cache import PACKAGE
from perceptron.lesson.page.lesson import Chunk

_EXTENSIONS = [
    f"markdown.extensions.{name}" for name in ("abbr", "attr_list", "fenced_code", "md_in_html")
]

_SHEETS = ("perceptron.css", "prose.css", "answers.css", "lab.css", "quantities.css")
_FONT, _SUBSET = "latinmodern-math.woff2", "math-subset.woff2"


def standalone(body: Sequence[Chunk], files: Mapping[str, bytes]) -> str:
    """`files` are by the paths that link to them."""
    from markdown import markdown  # slow to load, and the stylesheet does without it

    def embedded(link: re.Match[str]) -> str:
        if (path := unquote(link[2])) not in files:
            return link[0]
        content, kind = b64encode(files[path]).decode(), guess_type(path)[0]
        saved = f'download="{escape(basename(path))}" ' * (link[1] == "href")
        return f'{saved}{link[1]}="data:{kind or ""};base64,{content}"'

    # Markdown is slow over a drawing, so it gets only the place of each.
    places = [f'<div data-chunk="{n}"></div>' if c.html else c.text for n, c in enumerate(body)]
    html = markdown("\n\n".join(places), extensions=_EXTENSIONS).replace(' download=""', "")
    html = re.sub(r'\b(src|href)="([^"#]*)[^"]*"', embedded, html)
    return re.sub(r'<div data-chunk="(\d+)"></div>', lambda n: body[int(n[1])].text, html)


@cache
def stylesheet(*, whole_font: bool) -> Markup:
    """The whole font is too large to put in a file for each student."""
    assets = PACKAGE / "assets"
    css = "".join((assets / name).read_text(encoding="utf-8") for name in _SHEETS)
    font = b64encode((assets / (_FONT if whole_font else _SUBSET)).read_bytes()).decode()
    return Markup(f"<style>{css.replace(_FONT, f'data:font/woff2;base64,{font}')}</style>")
