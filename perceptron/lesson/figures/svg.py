"""Paints a chart as one small SVG: for a page, for a slide program and for the gallery."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import unescape
from itertools import groupby, pairwise
from math import isfinite
from operator import itemgetter
from unicodedata import bidirectional

import numpy as np
from markupsafe import Markup, escape

from perceptron.lesson.explain import style
from perceptron.lesson.figures.geometry import Coordinates
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Markers, Stroke

LIVE = "live"
_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_NAMES = {colour: name for name, colour in style.COLOURS.items()}
_AREA = re.compile(r'<clipPath[^>]*><rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"')
_NOT_XML = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INHERITED = (
    f'font-size="{style.MEDIUM:g}" text-anchor="middle" stroke-linejoin="round" '
    'direction="ltr"'  # or a right-to-left page would swap each label's start and end
)
_ANCHORS = {"left": ' text-anchor="start"', "center": "", "right": ' text-anchor="end"'}


def draw(chart: Chart, *, moving: bool = False) -> str:
    """In a `moving` figure the live marks get ids, by which frames can find them."""
    marks = [*chart.live, *chart.marks]
    ids = {index: f' id="{LIVE}{index}"' for index in range(len(chart.live)) if moving}
    symbols: dict[str, str] = {}  # the id of each marker's outline
    ordered = sorted(enumerate(marks), key=lambda pair: pair[1].layer)
    painted = (_painted(mark, ids.get(index, ""), symbols) for index, mark in ordered)
    body = ""
    # Neighbours with the same look share one group, which carries the attributes.
    for look, alike in groupby(filter(itemgetter(1), painted), key=itemgetter(0)):
        elements = [element for _, own in alike for element in own]
        if elements[1:] or elements[0].startswith("<use"):  # a clip on a <use> would move with it
            body += f"<g{look}>{''.join(elements)}</g>"
        else:
            body += elements[0].replace(" ", f"{look} ", 1)
    definitions = "".join(f'<path id="{name}" d="{d}"/>' for d, name in symbols.items())
    if any(mark.clipped for mark in marks):
        left, top, right, bottom = chart.area
        x, y, width, height = map(coordinate, (left, top, right - left, bottom - top))
        rect = f'<rect x="{x}" y="{y}" width="{width}" height="{height}"/>'
        definitions += f'<clipPath id="area">{rect}</clipPath>'
    head = f"<defs>{definitions}</defs>" if definitions else ""
    size = f"{style.WIDTH} {coordinate(chart.height)}"
    return f'<svg viewBox="0 0 {size}" {_INHERITED}>{head}{body}</svg>'


def _painted(mark: Mark, identity: str, symbols: dict[str, str]) -> tuple[str, list[str]]:
    """Its look and its elements. If empty it has none, unless a frame may fill it by `identity`."""
    own = identity + (f' data-q="{text(mark.quantity)}"' if mark.quantity else "")
    colour, clip = style.COLOURS[mark.colour], ' clip-path="url(#area)"' * mark.clipped
    look = f' fill="{colour}"'
    match mark:
        case Stroke():
            look, dashes = _paint("none", colour, mark.width), " ".join(map(coordinate, mark.dash))
            look += f' stroke-dasharray="{dashes}"' if dashes else ' stroke-linecap="round"'
            look += f' stroke-opacity="{mark.opacity:g}"' if mark.opacity < 1 else ""
            elements = [f'<path{own} d="{d}"/>'] if (d := path_data(mark.paths)) or identity else []
        case Fill():
            look += f' fill-opacity="{mark.opacity:g}"' if mark.opacity < 1 else ""
            elements = [f'<path{own} d="{d}"/>'] if (d := path_data(mark.paths)) or identity else []
        case Disc():
            look = _paint(style.COLOURS["paper"], colour, mark.width)
            elements = _circles([(mark.x, mark.y)], mark.radius, own)
        case Markers() if mark.shape == "o" or not len(mark.points):
            look, elements = _paint(*mark.paints), _circles(mark.points, mark.size / 2)
        case Markers():
            name = symbols.setdefault(f"{path_data([mark.outline])}z", f"m{len(symbols)}")
            # Not plain `href`: slide programs ignore that, and Material takes it for a link.
            look, places = _paint(*mark.paints), _places(mark.points)
            elements = [f'<use xlink:href="#{name}" x="{x}" y="{y}"/>' for x, y in places]
        case Label():
            size = f' font-size="{mark.size:g}"' if mark.size != style.MEDIUM else ""
            look += _ANCHORS[mark.align] + size + ' font-weight="bold"' * mark.bold
            place, words = f'x="{coordinate(mark.x)}" y="{coordinate(mark.baseline)}"', mark.text
            elements = [f"<text{own} {place}>{text(words)}</text>"] if words or identity else []
    return look + clip, elements


def _paint(fill: str, stroke: str, width: float) -> str:
    return f' fill="{fill}" stroke="{stroke}"' + (f' stroke-width="{width:g}"' * (width != 1))


def _circles(centres: Coordinates, radius: float, own: str = "") -> list[str]:
    return [f'<circle{own} cx="{x}" cy="{y}" r="{radius:g}"/>' for x, y in _places(centres)]


def path_data(paths: Sequence[Coordinates]) -> str:
    """Relative moves, which are short. The points are rounded first, so errors do not add up."""
    commands = []
    for points in filter(None, map(_tenths, paths)):
        commands.append(f"M{_decimal(points[0][0])} {_decimal(points[0][1])}")
        for (x, y), (to_x, to_y) in pairwise(points):
            across, down = _decimal(to_x - x), _decimal(to_y - y)
            move = f"h{across}" if y == to_y else f"v{down}" if x == to_x else f"l{across} {down}"
            commands.append(move)
    return "".join(commands).replace(" -", "-")


def _places(points: Coordinates) -> Iterable[tuple[str, str]]:
    return ((_decimal(x), _decimal(y)) for x, y in _tenths(points))


def _tenths(points: Coordinates) -> list[list[int]]:
    """In whole tenths of a pixel. A point that overflowed has no place."""
    pairs = points.tolist() if isinstance(points, np.ndarray) else points
    return [[round(x * 10), round(y * 10)] for x, y in pairs if isfinite(x) and isfinite(y)]


@lru_cache(maxsize=16384)
def _decimal(tenths: int) -> str:
    return str(tenths / 10).removesuffix(".0")


def coordinate(pixels: float) -> str:
    """To a tenth of a pixel."""
    return _decimal(round(pixels * 10))


def text(words: str) -> str:
    return str(escape(one_line(words)))


def one_line(words: str) -> str:
    """Words for one line of a figure, running in their own script's direction."""
    line = _NOT_XML.sub(lambda bad: " " if bad[0].isspace() else "\N{REPLACEMENT CHARACTER}", words)
    first = next((kind for kind in map(bidirectional, line) if kind in ("L", "R", "AL")), "L")
    embedded = f"\N{RIGHT-TO-LEFT EMBEDDING}{line}\N{POP DIRECTIONAL FORMATTING}"
    return line if first == "L" else embedded


def inline(svg: str, name: str, alt: str) -> Markup:
    """For a page: colours follow the theme, and ids are the figure's own."""
    svg = re.sub(r'="(#[0-9a-f]{6})"', lambda match: f'="var(--pc-{_NAMES[match[1]]})"', svg)
    svg = re.sub(r'( id="|:href="#|="url\(#)', rf"\1{name}-", svg)
    return Markup(f'<svg role="img" aria-label="{text(alt)}"{svg.removeprefix("<svg")}')


def lifted(inlined: str) -> str:
    """From a page to a file of its own, with its colours back."""
    label, _, rest = inlined.partition(' aria-label="')[2].partition('"')
    rest = re.sub(r'="var\(--pc-([\w-]+)\)"', lambda match: f'="{style.COLOURS[match[1]]}"', rest)
    return standalone(f"<svg{rest}", unescape(label))


def standalone(svg: str, alt: str) -> str:
    opening, _, body = svg.partition(">")
    width, height = opening.split('"')[1].split()[2:]
    size = f'width="{width}pt" height="{height}pt"'
    head = f'<title>{text(alt)}</title><rect width="{width}" height="{height}" fill="#ffffff"/>'
    return f'{opening} {size} font-family="{_FONT}" {_NAMESPACES}>{head}{body}'


def thumbnail(svg: str) -> str:
    """Without its words, and of a plot only the part inside the axes."""
    bare = re.sub(r"<text.*?</text>", "", svg)
    if area := _AREA.search(bare):
        bare = re.sub('viewBox=".*?"', f'viewBox="{" ".join(area.groups())}"', bare, count=1)
    fit = ' preserveAspectRatio="none"' if area else ""
    return bare.replace("<svg", f"<svg {_NAMESPACES}{fit}", 1)
