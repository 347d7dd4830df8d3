"""Paints a chart's marks as PDF or PNG, as svg.py does for the page. A pixel is a point."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager, patheffects
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from perceptron.language import current_language
from perceptron.lesson.explain import style
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Markers, Stroke
from perceptron.lesson.figures.svg import one_line

_DPI = 72 * 4  # 1,760 pixels across
_FONT = "DejaVu Sans"  # which comes with matplotlib
_REGIONS = {"ja": "JP", "ko": "KR"}  # in the names of fonts; SC is simplified Chinese
_PAPER = style.COLOURS["paper"]
_SETTINGS: dict[str, Any] = {
    "pdf.fonttype": 42,  # words stay words, which can be searched and copied
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "lines.scale_dashes": False,
    "path.snap": False,
}


class MissingFont(Exception):
    """Its argument is a character that no font on this computer has."""


def paint(chart: Chart, kind: str, title: str) -> bytes:
    with matplotlib.style.context(["default", _SETTINGS]):  # whatever the user's own settings
        canvas = Figure((style.WIDTH / 72, chart.height / 72))
        place = Affine2D().scale(1 / 72, -1 / 72).translate(0, chart.height / 72)
        transform = place + canvas.dpi_scale_trans
        left, top, right, bottom = chart.area
        area = TransformedBbox(Bbox.from_extents(left, bottom, right, top), transform)
        for mark in [*chart.live, *chart.marks]:
            for artist in _artists(mark):
                artist.set(transform=transform, zorder=mark.layer)
                artist.set_clip_box(area if mark.clipped else None)
                canvas.add_artist(artist)
        undated = {"CreationDate": None} if kind == "pdf" else {}
        file, metadata = BytesIO(), {"Title": title} | undated
        canvas.savefig(file, format=kind, dpi=_DPI, metadata=metadata)
    return file.getvalue()


def _artists(mark: Mark) -> Iterator[Artist]:
    colour = style.COLOURS[mark.colour]
    match mark:
        case Stroke():
            dashes = {"linestyle": (0, mark.dash)} if mark.dash else {"capstyle": "round"}
            yield _patch(_path(mark.paths), "none", (colour, mark.opacity), mark.width, **dashes)
        case Fill():
            yield _patch(_path(mark.paths), (colour, mark.opacity), "none", 0)
        case Disc():
            yield _patch(Path.circle((mark.x, mark.y), mark.radius), _PAPER, colour, mark.width)
        case Markers():
            outline = Path.circle(radius=mark.size / 2)
            if mark.shape != "o":
                outline = Path([*mark.outline, mark.outline[0]], closed=True)
            for x, y in _finite(mark.points):
                yield _patch(outline.transformed(Affine2D().translate(x, y)), *mark.paints)
        case Label():
            text = one_line(mark.text)
            families = (_family_with(each, current_language().code) for each in text)
            look: dict[str, Any] = {
                "horizontalalignment": mark.align,
                "fontfamily": list(dict.fromkeys([_FONT, *families])),
                "fontsize": mark.size,
                "fontweight": "bold" if mark.bold else "normal",
            }
            # The halo is a second Text, since a path effect turns words into outlines.
            halo = patheffects.Stroke(linewidth=3, foreground=_PAPER, joinstyle="round")
            yield Text(mark.x, mark.baseline, text, color=_PAPER, path_effects=[halo], **look)
            yield Text(mark.x, mark.baseline, text, color=colour, **look)


def _patch(path: Path, fill: Any, stroke: Any, width: float, **look: Any) -> PathPatch:
    return PathPatch(path, fc=fill, ec=stroke, linewidth=width, joinstyle="round", **look)


def _path(paths: Iterable[Any]) -> Path:
    return Path.make_compound_path(*(Path(each) for each in map(_finite, paths) if len(each)))


def _finite(points: Any) -> Any:
    """A point that overflowed has no place."""
    pairs = np.asarray(points, dtype=float).reshape(-1, 2)
    return pairs[np.isfinite(pairs).all(axis=1)]


@cache
def _family_with(character: str, language: str) -> str:
    """Unlike a browser, matplotlib looks for a character only in the fonts that it is given."""
    if unicodedata.category(character) == "Cf":  # never drawn
        return _FONT
    for face in _faces(language):
        if FT2Font(face.fname, face_index=face.index).get_char_index(ord(character)):
            return face.name
    raise MissingFont(character)


@cache
def _faces(language: str) -> list[font_manager.FontEntry]:
    """Best first. One Chinese character has other strokes in the fonts for other countries."""
    manager = font_manager.fontManager
    for file in set(font_manager.findSystemFonts()) - {face.fname for face in manager.ttflist}:
        with suppress(RuntimeError, OSError):  # a font that it cannot draw with, as of emoji
            manager.addfont(file)  # its own list may be older than the font

    def rank(face: font_manager.FontEntry) -> tuple[object, ...]:
        is_local = _REGIONS.get(language, "SC") in face.name.split()
        is_sans = "sans" in face.name.lower() and "mono" not in face.name.lower()
        return face.name != _FONT, face.name != "STIXGeneral", not is_sans, not is_local, face.name

    plain = (face for face in manager.ttflist if face.style == "normal" and face.weight == 400)
    return sorted((face for face in plain if "Last Resort" not in face.name), key=rank)
