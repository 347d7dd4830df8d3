"""The boundary between the classes: among the inputs, and among a hidden layer's outputs."""

from collections.abc import Sequence
from typing import ClassVar

from pydantic import Field

from perceptron.engine.geometry import WidestMargin
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.experiment.analysis.confidence import gives_probabilities
from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import midpoint
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain.forward_pass import with_weights
from perceptron.lesson.explain.kernel import count_note
from perceptron.lesson.explain.names import in_feature_space, input_labels, mentioned, region_names
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Y_HAT, W, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import as_text
from perceptron.lesson.figures.views.plane import Plane, hidden_plane
from perceptron.lesson.figures.views.plane_3d import Plane3D
from perceptron.lesson.figures.views.projection import projection
from perceptron.lesson.figures.views.scatter import Scatter, points_note
from perceptron.lesson.figures.views.unit_pictures import MOST_UNITS, unit_pictures
from perceptron.read.spec.scalars import Flag

_MOST_FEATURES = 6  # in an equation that a caption can hold


class Boundary(FigureBlock):
    """Regions and points for one, two or three inputs; beyond that, an honest projection."""

    without_rows: ClassVar = {"margin": False}

    margin: Flag = Field(
        False,
        description="With two inputs, adds the widest-margin line. Under the hinge loss it also "
        "adds the model's own margin, and rings the rows on it or inside.",
    )
    arrow: Flag = Field(False, description="Draws the weights as an arrow from the line.")
    shade: Flag = Field(
        False, description="Shades by the output of a `sigmoid`, `tanh` or `softmax`, with a key."
    )

    def check(self, results: Results) -> None:
        if (own := decision_regions(results)) is None:
            cause = "This model predicts numbers, so it has no boundary."
            raise SpecError((), f"{cause} Use `curve` or `residuals`.")
        if _view(results) is None and not (results.data or len(Scatter.of(results, own).X)):
            raise SpecError((), "So many inputs can be shown only through points. Add `cases`.")
        needs_widest = self.margin and not _has_own_margin(results)
        if needs_widest and (len(results.as_seen.features) != 2 or results.geometry is None):
            raise SpecError(("margin",), "`margin` needs `data` with two inputs and two classes.")
        if self.arrow:
            check_arrow(
                results.as_seen if results.data and not results.spec.model.kernel else results
            )
        if self.shade:
            check_shade(results)

    def render(self, results: Results) -> Outputs:
        yield self._figure(results)
        seen = results.feature_space
        is_flat = not (results.network.hidden or results.spec.model.kernel)
        if is_flat and seen and seen.data and _view(seen):
            where = tr("The same model in feature space, where its boundary is flat.")
            yield self._figure(in_feature_space(results), where)

    def _figure(self, results: Results, where: str = "") -> Figure:
        """`where` takes the place of a description that another figure has given."""
        own, network = decision_regions(results), results.network
        assert own
        if view := self._plane(results, own):
            chart = view.chart(view.marks(network, None))
            empty = (
                None if view.shows_boundary(network) else tr("No boundary crosses this picture.")
            )
            description = sentences(_description(results, own), empty)
        else:
            chart, description = projection(results, own)
        extras = _extras(view) if isinstance(view, Plane) else []
        description = sentences(where or description, *extras)
        classes, inputs = listed(region_names(results, own)), listed(input_labels(results), 3)
        what = tr("Plot of {classes} by {inputs}.", classes=classes, inputs=inputs)
        caption = sentences(description, points_note(results, own))
        return figure(chart, caption, sentences(what, description))

    def _plane(self, results: Results, own: DecisionRegions) -> Plane | Plane3D | None:
        network, kind = results.network, _view(results)
        if kind is not Plane:
            return Plane3D(results, own) if kind else None
        has_widest = self.margin and network.inputs == 2 and not network.feature_map
        return Plane(
            results,
            own,
            widest=results.geometry.widest_margin if has_widest and results.geometry else None,
            arrow_for=[network] if self.arrow and network.linear else [],
            shaded=self.shade,
            own_margin=self.margin and _has_own_margin(results),
        )


def _view(results: Results) -> type[Plane] | type[Plane3D] | None:
    if len(results.features) <= 2:
        return Plane
    is_flat = results.network.single and results.network.linear
    return Plane3D if is_flat and len(results.features) == 3 else None


def live_boundary(
    results: Results, arrow_for: Sequence[Network] = (), shaded: bool = False
) -> Plane | Plane3D | None:
    """The figure for a player, where the boundary itself can be drawn."""
    own, kind = decision_regions(results), _view(results)
    if own and kind is Plane:
        return Plane(results, own, moving=True, arrow_for=arrow_for, shaded=shaded)
    return Plane3D(results, own, moving=True) if own and kind else None


def usual_boundary(results: Results) -> str | dict[str, dict[str, str]]:
    """The block as a page writes it, with the option that shows what its loss is about."""
    loss = results.training.learning_rule.loss_name if results.training else None
    is_probability = loss == "cross-entropy" or results.network.activation.normalises
    if is_probability and gives_probabilities(results.network) and _view(results) is Plane:
        return {"boundary": {"shade": "yes"}}
    if _has_own_margin(results) and not results.private:
        return {"boundary": {"margin": "yes"}}
    return "boundary"


def _has_own_margin(results: Results) -> bool:
    hinge = results.training and results.training.learning_rule.loss_name == "hinge"
    two_classes = len(results.classes) == 2 and results.network.outputs == 1
    return bool(hinge and two_classes and _view(results) is Plane)


def check_arrow(results: Results) -> None:
    network = results.network
    if not (network.single and network.linear and network.inputs == 2):
        cause = "`arrow` needs one neuron with two weights, in a figure where its boundary is flat."
        raise SpecError(("arrow",), cause)


def check_shade(results: Results) -> None:
    if not gives_probabilities(results.network):
        cause = "`shade` needs a probability: one `sigmoid` or `tanh` output, or a `softmax`."
        raise SpecError(("shade",), cause)
    if _view(results) is not Plane:
        raise SpecError(("shade",), "`shade` needs a model with one input or two.")


def _extras(view: Plane) -> list[str]:
    """What the options have added to the figure."""
    results = view.results
    said = [_margin(results, view.widest)] if view.widest else []
    if kernel_of(results.network) and results.network.top.weights.any():
        said.append(count_note())
    if view.own_margin:
        said.append(
            tr(
                "The model's own margin ends where {z} is 1 or −1. The hinge loss acts only on "
                "training examples with {y} · {z} ≤ 1, and any in the picture has a ring.",
                y=Y,
                z=Z,
            )
        )
        if results.network.threshold:
            said.append(tr("Here {z} is measured from the threshold.", z=Z))
    if view.shaded and results.network.outputs == 1:
        step = show(0.2 if results.network.top.activation == "tanh" else 0.1)
        said.append(tr("Each step in the shading is {step} in {output}.", step=step, output=Y_HAT))
    elif view.shaded:
        said.append(
            tr(
                "A class's colour begins where its probability passes a half, and deepens with "
                "each further tenth."
            )
        )
    if view.arrow and results.network.top.weights.any():
        said.append(
            tr(
                "The arrow is {vector}, where {weights}. It stands at right angles to the line "
                "and points to the side of {yes}.",
                vector=view.arrow.name,
                weights=equals(W, results.network.top.weights[0]),
                yes=cited(view.scatter.names[1]),
            )
        )
    return said


def _margin(results: Results, widest: WidestMargin) -> str:
    distance = show(widest.distance)
    if results.test:
        return tr(
            "The widest-margin line is {distance} from the nearest training example.",
            distance=distance,
        )
    return tr("The widest-margin line is {distance} from the nearest example.", distance=distance)


def _description(results: Results, own: DecisionRegions) -> str:
    network = results.network
    if network.single and not network.top.weights.any():
        return tr("Every weight is 0, so all inputs get the same prediction.")
    if not (network.single or results.classes):
        return tr("Each region belongs to one pattern of outputs.")
    is_long = network.feature_map and network.top.weights.size > _MOST_FEATURES
    if not network.single or kernel_of(network) or is_long:
        return tr("Each colour is one predicted class.")
    no, yes = map(cited, region_names(results, own))
    relation, *z = with_weights(neurons(network, 0)[0])
    level = show(network.threshold + type(network.threshold)(own.cut))
    equation = as_text([*z, relation if level.exact else "≈", level])
    if network.band:
        return tr(
            "The prediction is {no} on one side and {yes} on the other. It is undecided in a band "
            "whose middle is {equation}.",
            no=no,
            yes=yes,
            equation=equation,
        )
    if not own.cut and (turn := midpoint(network)) is not None:
        no, yes = (no, yes) if network.top.weights.item() > 0 else (yes, no)
        equation = equals(X, turn)
    return tr(
        "The prediction changes from {no} to {yes} at {equation}.",
        no=no,
        yes=yes,
        equation=equation,
    )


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
            yield figure(hidden_plane(results.network, scatter), caption)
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
