from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.engine.rules import LOSSES
from perceptron.experiment.analysis.confidence import margins
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import listed, sentences, tr, tr_in
from perceptron.lesson.blocks.block import FigureBlock, SomeOf
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain import style
from perceptron.lesson.explain.notation import Y, Z
from perceptron.lesson.figures.marks import Mark, Stroke
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.scatter import points_note, samples
from perceptron.read.spec.scalars import Flag

_OF_A_MARGIN = {
    {"cross-entropy": "logistic"}.get(name, name): loss
    for name, loss in LOSSES.items()
    if {"sign", "sigmoid"} & {*loss.suits}
}
if TYPE_CHECKING:
    Loss = str
else:
    Loss = Literal["zero-one", "perceptron", *_OF_A_MARGIN]


class Losses(FigureBlock):
    """The usual losses side by side, against a row's margin y · z."""

    shorthand = "show"
    without_rows: ClassVar = {"rows": False}

    show: SomeOf[Loss] = Field([], description="Which losses. Omitted: all.")
    rows: Flag = Field(False, description="Marks the margin of each training row.")

    def check(self, results: Results) -> None:
        is_binary = len(results.classes) == 2 and results.network.outputs == 1
        if self.rows and not (results.rows and is_binary):
            raise SpecError(("rows",), "A margin needs `data` with two classes, and one output.")

    def render(self, results: Results) -> Outputs:
        own = np.empty(0)
        if self.rows:
            rows, picked = samples(results)[0]
            assert rows.labels is not None
            own = margins(results.network, rows.take(picked), rows.labels[picked]).astype(float)
        across = Axis.around(tr("Margin {y} · {z}", y=Y, z=Z), [-2.5, 3, *own], 0.03)
        plot = Plot(across, Axis(tr("Loss"), -0.3, 3.6), height=240)
        # Close together where the curves bend, however far off a row may be.
        at = np.unique([across.low, 1e-9, *np.arange(-60, 61) / 10, across.high])
        at = at[(at >= across.low) & (at <= across.high)]
        marks: list[Mark] = []
        names = _names()
        shown = [name for name in names if name in (self.show or names)]
        for name in shown:
            index, curve = list(names).index(name), np.column_stack([at, _loss_at(name, at)])
            colour = style.line_colour(index - 1) if index else "ink"
            dash = style.line_dash(index)
            marks.append(plot.lines([curve], colour=colour, dash=dash, key=names[name]))
        right = tr("With {y} as −1 or 1, the example is right where its margin is above 0.", y=Y)
        said = [tr("What one example costs under each loss."), right]
        if len(own):
            ticks = [[(x, plot.bottom), (x, plot.bottom - 11)] for x, _ in plot.at(own.repeat(2))]
            marks.append(Stroke(ticks, 1.2, colour="teal"))
            said += [tr("Each tick along the foot is a training example."), points_note(results)]
            if results.network.threshold:
                said.append(tr("Here {z} is measured from the threshold.", z=Z))
        alt = tr("Line chart of these losses: {names}.", names=listed(map(names.get, shown)))
        yield figure(plot.chart(marks), sentences(*said), sentences(alt, *said))


def _names() -> dict[str, str]:
    short = {
        "zero-one": tr_in("loss", "0–1"),
        "perceptron": tr_in("loss", "Perceptron"),
        "hinge": tr_in("loss", "Hinge"),
        "logistic": tr_in("loss", "Logistic"),
    }
    return short | {name: loss.label for name, loss in _OF_A_MARGIN.items() if name not in short}


def _loss_at(name: str, margins: Array) -> Array:
    """Of a row of the positive class, whose z is its margin."""
    if name == "zero-one":
        return np.asarray(margins <= 0, dtype=float)
    if name == "perceptron":
        return np.maximum(-margins, 0)
    return np.asarray(_OF_A_MARGIN[name].loss(1, margins, margins, np))
