"""Draws a chart with matplotlib. Import this only when there is something to draw."""

import warnings
from collections.abc import Sequence
from io import StringIO

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from perceptron.render import style, svg
from perceptron.render.marks import Chart, Coordinates, Disc, Fill, Label, Mark, Markers, Stroke

# Text stays text, ids are the same in every build, and a reader's matplotlibrc has no say.
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "perceptron",
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "lines.scale_dashes": False,
    "path.snap": False,
    "path.effects": [],
    "path.sketch": None,
}


def draw(chart: Chart, *, moving: bool = False) -> str:
    """In a `moving` figure the live marks get ids, by which frames can find them."""
    canvas = Affine2D().scale(1, -1).translate(0, chart.height)
    left, top, right, bottom = chart.area
    area = Bbox(canvas.transform([(left, bottom), (right, top)]))
    out = StringIO()
    with rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", ".*(missing from font|does not support)")  # browsers have
        figure = Figure((style.WIDTH / 72, chart.height / 72), dpi=72, frameon=False)
        for index, mark in enumerate([*chart.live, *chart.marks]):
            artist = _artist(mark)
            artist.set(transform=canvas, zorder=mark.layer, clip_box=area if mark.clipped else None)
            if moving and index < len(chart.live):
                artist.set_gid(f"{svg.LIVE}{index}")
            figure.add_artist(artist)
        FigureCanvasSVG(figure).print_svg(out, metadata={"Date": None})  # type: ignore[no-untyped-call]
    return svg.tidy(out.getvalue())


def _artist(mark: Mark) -> Artist:
    colour, paper = style.COLOURS[mark.colour], style.COLOURS["paper"]
    match mark:
        case Stroke():
            return PathPatch(
                _path(mark.paths),
                fill=False,
                edgecolor=colour,
                linewidth=mark.width,
                linestyle=(0, mark.dash) if mark.dash else "-",
                capstyle="butt" if mark.dash else "round",
                joinstyle="round",
                alpha=mark.opacity,
            )
        case Fill():
            return PathPatch(_path(mark.paths), facecolor=colour, linewidth=0, alpha=mark.opacity)
        case Disc():
            centre = (mark.x, mark.y)
            return Circle(centre, mark.radius, fc=paper, ec=colour, linewidth=mark.width)
        case Markers():
            x, y = np.asarray(mark.points, dtype=float).reshape(-1, 2).T
            return Line2D(
                x,
                y,
                linestyle="none",
                marker=mark.shape,
                markersize=mark.size * {"s": 0.9, "D": 0.85, "o": 1}.get(mark.shape, 1.15),
                markerfacecolor=paper if mark.hollow else colour,
                markeredgecolor=colour if mark.hollow else paper,
                markeredgewidth=1.6 if mark.hollow else 0.7,
            )
        case Label():
            return Text(
                mark.x,
                mark.baseline,
                mark.text or "\N{NO-BREAK SPACE}",  # an empty one would leave nothing to change
                color=colour,
                fontsize=mark.size,
                fontweight="bold" if mark.bold else "normal",
                horizontalalignment=mark.align,
            )
    raise TypeError(mark)


def _path(paths: Sequence[Coordinates]) -> Path:
    pieces = [Path(np.asarray(points, dtype=float)) for points in paths if len(points)]
    return Path.make_compound_path(*pieces) if pieces else Path(np.empty((0, 2)))
