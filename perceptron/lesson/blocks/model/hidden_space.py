"""What a hidden layer makes of the inputs."""

from pydantic import Field

from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import decision_regions
from perceptron.experiment.analysis.hidden_units import hidden_view
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import sentences, tr
from perceptron.lesson.blocks.block import FigureBlock
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain.names import input_labels, mentioned
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Z
from perceptron.lesson.figures.marks import Chart
from perceptron.lesson.figures.plot import Plot
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, tints
from perceptron.lesson.figures.views.scatter import Scatter, points_note
from perceptron.lesson.figures.views.unit_pictures import MOST_UNITS, unit_pictures
from perceptron.read.spec.scalars import Flag


class HiddenSpace(FigureBlock):
    """The data as the last hidden layer passes it on, and a small picture of each hidden unit."""

    units: Flag = Field(True, description="With one input or two, draws each unit's own picture.")

    def check(self, results: Results) -> None:
        if not results.network.hidden:
            raise SpecError((), "`hidden_space` needs `hidden` layers under `model`.")
        if not (_points(results) or self._shows_units(results)):
            cause = "`hidden_space` needs points to draw, and one output that decides between"
            raise SpecError((), f"{cause} classes or at most two units in the last hidden layer.")

    def render(self, results: Results) -> Outputs:
        if scatter := _points(results):
            said = tr("The points as the last hidden layer passes them on: the boundary is flat.")
            count = len(results.network.hidden[-1].weights)
            averages = tr("Each marker is what the layer makes of a class's average inputs.")
            note = averages if results.private else points_note(results)
            edge_on = tr("Its {count} dimensions are seen with the boundary edge on.", count=count)
            caption = sentences(said, edge_on if count > 2 else None, note)
            yield figure(_plane(results.network, scatter), caption)
        if self._shows_units(results):
            yield _units(results)

    def _shows_units(self, results: Results) -> bool:
        return self.units and results.network.inputs <= 2


def _points(results: Results) -> Scatter | None:
    """Where there are any, and the boundary among them can be drawn."""
    network, regions = results.network, decision_regions(results)
    if regions is None or (network.outputs > 1 and len(network.hidden[-1].weights) > 2):
        return None
    scatter = Scatter.of(results, regions)
    return scatter if len(scatter.X) else None


def _units(results: Results) -> Figure:
    labels = list(map(mentioned, input_labels(results)))
    if len(labels) == 2:
        x, y = labels
        said = [tr("Each hidden unit's output, with {x} across and {y} up.", x=x, y=y)]
    else:
        said = [tr("Each hidden unit's output, with {x} across.", x=labels[0])]
    said.append(tr("The stronger the colour, the larger the output."))
    if sum(len(layer.weights) for layer in results.network.hidden) > MOST_UNITS:
        said.append(tr("Only the first {count} units are drawn.", count=MOST_UNITS))
    return figure(unit_pictures(results), sentences(*said))


def _plane(network: Network, scatter: Scatter) -> Chart:
    """The points as the last hidden layer passes them on, with the output's flat boundary."""
    points, top = hidden_view(network, scatter.X)
    labels = [str(unit.output) for unit in neurons(network, -2)]
    if len(labels) > 2:
        labels = [tr("The output's sum {sum}", sum=Z), tr("Along the boundary")]
    plot = Plot.around(labels, points, 0.12, height=100 if len(labels) == 1 else 270)
    outlines = outlines_of(top, scatter.regions, plot.window())
    marks = [*tints(plot, outlines, scatter.names), plot.lines(boundaries(outlines))]
    pixels = scatter.place(plot, points, scatter.groups)
    return plot.chart(marks + scatter.mistakes(pixels, network) + scatter.markers(pixels, network))
