from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
from math import prod
from typing import Annotated, Literal

from markupsafe import Markup
from pydantic import BeforeValidator, Field

from perceptron import limits
from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.experiment.analysis import sliders
from perceptron.experiment.analysis.sliders import Setting
from perceptron.experiment.analysis.worked_cases import worked
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, SomeOf, find_case, refuse_if_private
from perceptron.lesson.blocks.model.boundary import check_additions, live_boundary
from perceptron.lesson.blocks.output import Outputs, Player
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain.cards import card, working
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.explain.names import naming_case, setting_label
from perceptron.lesson.explain.notation import ALPHA
from perceptron.lesson.explain.numbers import show
from perceptron.lesson.explain.score_claims import part_of, performance
from perceptron.lesson.explain.training_claims import outcome
from perceptron.lesson.figures.marks import View
from perceptron.lesson.figures.views.bars import ContributionBars
from perceptron.lesson.figures.views.diagrams import LayersDiagram, NeuronDiagram
from perceptron.lesson.figures.views.plane import Plane, WeightArrow
from perceptron.lesson.figures.views.series import LearningCurves, Response
from perceptron.read.spec import scalars
from perceptron.read.spec.scalars import Flag, Line, at_most
from perceptron.read.spec.schema import or_names
from perceptron.read.spec.section import Section, by_name
from perceptron.read.spec.train import SETTINGS

PanelName = Literal["calculation", "diagram", "boundary", "curve", "contributions"]
State = tuple[Network, Array]
Changes = tuple[tuple[Setting, Number], ...]


class SliderValues(Section):
    """Where a slider can rest. A list is short for `values`."""

    shorthand = "values"

    low: scalars.Number | None = Field(None, alias="from", description="The lowest value.")
    high: scalars.Number | None = Field(None, alias="to", description="The highest value.")
    step: scalars.Number | None = Field(None, description="The distance between values.")
    values: list[scalars.Number] = Field([], description="The values themselves.")

    def resolved(self, name: str, spaced: Callable[..., Sequence[Number]]) -> Sequence[Number]:
        """The `values`, or else what `spaced` makes of `from`, `to` and `step`."""
        try:
            return self.values or spaced(self.low, self.high, self.step)
        except SpecError as error:
            raise SpecError(("controls", name), error.cause) from None


Controls = Annotated[dict[str, SliderValues], BeforeValidator(by_name), at_most(limits.CONTROLS)]


class Explore(FigureBlock):
    """Toggles and sliders that redo the calculation and move the figure."""

    shorthand = "controls"

    controls: Controls = Field(
        {},
        json_schema_extra=or_names,
        description="Any of `bias`, `threshold`, `weights.NAME`, `inputs.NAME` and `inputs` (all "
        "of them): a list, or a mapping to `{from, to, step}` or to a list of values. Or "
        f"any of {', '.join(f'`train.{key}`' for key in sliders.VARIED)}.",
    )
    show: SomeOf[PanelName] = Field(
        [], description="What the controls change. Omitted: the calculation and one figure."
    )
    case: Line | None = Field(None, description="The inputs to start from.")
    arrow: Flag = Field(False, description="Draws the weights as an arrow from the boundary.")
    shade: Flag = Field(False, description="Shades the boundary's figure by the output.")

    def check(self, results: Results) -> None:
        if self.retrains:
            sliders.check_runs(results, self._choices(results))
        else:
            self._values(results)
        additions = [key for key in ("arrow", "shade") if getattr(self, key)]
        if ("boundary" in self.show or additions) and live_boundary(results) is None:
            raise SpecError(("show",), "A moving boundary needs classes and at most three inputs.")
        check_additions(results, results.network if self.arrow else None, self.shade)
        if additions and self.show and "boundary" not in self.show:
            cause = f"`{additions[0]}` is drawn on the boundary. Add that to `show`."
            raise SpecError((additions[0],), cause)

    def frames(self, results: Results) -> int:
        choices = self._choices(results) if self.retrains else self._values(results)
        return prod(map(len, choices.values()))

    def render(self, results: Results) -> Outputs:
        yield self._training_player(results) if self.retrains else self._model_player(results)

    def _model_player(self, results: Results) -> Player:
        values, held = self._values(results), find_case(results, self.case).x
        controls = []
        for each, own in values.items():
            slider = _slider(setting_label(results, each), own, each.value(results.network, held))
            is_toggle = each.kind == "inputs" and list(own) == [0, 1]
            controls.append(replace(slider, is_toggle=is_toggle))

        @lru_cache(100)  # so that a view can tell when only the inputs have moved
        def model(changes: Changes) -> Network:
            return _changed(results.network, held, changes)[0]

        @cache
        def score(changes: Changes) -> Content:
            if not (changes and results.rows):
                return None
            own = if_published(lambda: results.statistics.score(model(changes)))
            return tag("p", performance(own, part_of(results, results.rows))) if own else None

        def state(places: Sequence[int]) -> tuple[Changes, State]:
            """The changes to the model, and the model and inputs at these positions."""
            chosen = [(each, values[each][n]) for each, n in zip(values, places, strict=True)]
            changes = tuple(pair for pair in chosen if pair[0].kind != "inputs")
            inputs = tuple(pair for pair in chosen if pair[0].kind == "inputs")
            return changes, _changed(model(changes), held, inputs)

        start = [control.start for control in controls]
        corners = product(*({0, len(own) - 1} for own in values.values()))
        extremes = [state(places)[1] for places in (start, *corners)]
        shown = self.show or _usual(results, self.arrow or self.shade)
        drawn = [name for name in dict.fromkeys(shown) if name != "calculation"]
        views = {name: self._view(name, results, extremes) for name in drawn}
        calculates = "calculation" in shown
        pointed = calculates or any(each.kind == "inputs" for each in values)

        def frame(*places: int) -> Frame:
            changes, (network, x) = state(places)
            marks = [
                view.marks(network, x if pointed or name in ("diagram", "contributions") else None)
                for name, view in views.items()
            ]
            content = working(results, worked(results, x, network), network) if calculates else []
            scored = score(changes)
            return marks, [card(None, content, scored) if content or scored else Markup()]

        alt = tr("This figure follows the controls above it.")
        figures = [MovingFigure(view.chart, alt) for view in views.values()]
        with naming_case():
            return player("explore", controls, figures, frame)

    def _training_player(self, results: Results) -> Player:
        """Each frame is a run."""
        choices = self._choices(results)
        controls = []
        for key, values in choices.items():
            label = tr("Rate {symbol}", symbol=ALPHA) if key == "rate" else tr(SETTINGS[key].title)
            controls.append(_slider(label, values, sliders.own_value(results, key)))
        positions = list(product(*(range(len(values)) for values in choices.values())))
        runs = list(sliders.retrained(results, choices))
        curves = LearningCurves([run.training for run in runs if run.training])
        figures = [MovingFigure(curves.chart, tr("How this run went, epoch by epoch."))]
        if view := live_boundary(results, square=self.arrow, shaded=self.shade):
            figures.insert(0, MovingFigure(view.chart, tr("The boundary that this run learnt.")))
            if "seed" in choices:  # each seed holds out other rows
                view.scatter = replace(view.scatter, held_out=view.scatter.held_out & False)

        def frame(*places: int) -> Frame:
            run = runs[number := positions.index(places)]
            # One run's weights can be 1,000 times another's, so each arrow has its own scale.
            if self.arrow and isinstance(view, Plane):
                view.arrow = WeightArrow(view.plot, [run.network])
            marks = [view.marks(run.network, None)] if view else []
            scores = (performance(it.score, part_of(run, it)) for it in (run.rows, run.test) if it)
            said = tag("p", sentences(outcome(run), *scores))
            return [*marks, curves.marks(number)], [card(None, said)]

        return player("explore", controls, figures, frame)

    def _view(self, name: PanelName, results: Results, extremes: list[State]) -> View:
        network, x = extremes[0]
        if name == "diagram":
            return (NeuronDiagram if network.single else LayersDiagram)(results, network)
        if name == "curve":
            return Response(results, 0, extremes, x)
        view = name == "boundary" and live_boundary(results, square=self.arrow, shaded=self.shade)
        if self.arrow and isinstance(view, Plane):
            view.arrow = WeightArrow(view.plot, [network for network, _ in extremes])
        return view or ContributionBars(results, extremes)

    @property
    def retrains(self) -> bool:
        return any(name.casefold().startswith("train.") for name in self.controls)

    def _choices(self, results: Results) -> dict[str, Sequence[Number]]:
        if results.training is None:
            raise SpecError(("controls",), "To vary training, the spec needs `train`.")
        why = "The weights of two runs can differ by a single row, which gives it away"
        refuse_if_private(results, why, ("controls",))
        if key := "show" if self.show else self.case and "case":
            cause = "Where training is varied, `explore` shows the boundary and the loss."
            raise SpecError((key,), f"{cause} Remove `{key}`.")
        choices = {}
        for name, own in self.controls.items():
            key = sliders.training_key(name)
            choices[key] = own.resolved(name, partial(sliders.training_values, results, key))
        return choices

    def _values(self, results: Results) -> dict[Setting, Sequence[Number]]:
        x = find_case(results, self.case).x
        asked: dict[Setting, tuple[str, SliderValues]] = {}
        for name, own in self.controls.items():
            if name.casefold() == "inputs":
                asked |= {Setting("inputs", index): (name, own) for index in range(len(x))}
            else:
                asked[sliders.setting(results, name, ("controls", name))] = name, own
        asked = asked or {each: ("", SliderValues()) for each in sliders.usual_settings(results)}
        limits.CONTROLS.check(len(asked), ("controls",), "Name the inputs that matter.")
        values = {}
        for each, (name, own) in asked.items():
            values[each] = own.resolved(
                name, partial(sliders.slider_values, results, each, x, list(asked))
            )
            frames = prod(map(len, values.values()))
            limits.FRAMES.check(frames, ("controls",), "Use fewer controls, or a larger `step`.")
        return values


def _usual(results: Results, needs_boundary: bool) -> list[PanelName]:
    network = results.network
    if network.inputs == 1 and not (needs_boundary or (results.classes and network.decides)):
        return ["calculation", "curve"]
    if network.inputs <= 2 and live_boundary(results):
        return ["calculation", "boundary"]
    return ["calculation", "diagram" if network.inputs <= 6 and network.single else "contributions"]


def _changed(network: Network, x: Array, changes: Changes) -> State:
    for each, value in changes:
        network, x = each.set(network, x, value)
    return network, x


def _slider(label: str, values: Sequence[Number], start: Number) -> Control:
    return Control(label, [str(show(value)) for value in values], sliders.nearest(values, start))
