"""How training went, and how it ended."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import floor
from typing import Literal

from markupsafe import Markup
from pydantic import Field

from perceptron.engine.arrays import Number
from perceptron.engine.geometry import Geometry
from perceptron.engine.trace import Training
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Trained
from perceptron.faults import SpecError
from perceptron.language import cited, grouped, labelled, listed, sentences, tr
from perceptron.lesson.blocks.block import Block, FigureBlock, OneOf
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain import names
from perceptron.lesson.explain.algebra import Value, divided
from perceptron.lesson.explain.cards import aside, card, class_badge
from perceptron.lesson.explain.features import count_of, counted_rows, counts
from perceptron.lesson.explain.markup import Column, Row, table, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import THETA, Symbol
from perceptron.lesson.explain.numbers import as_count, equals, show, vector
from perceptron.lesson.explain.score_claims import scores
from perceptron.lesson.explain.training_claims import ends_elsewhere, kept, outcome, separability
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.figures.views.series import Series, measure_words, series_chart
from perceptron.read.spec.scalars import Flag

_MOST_WEIGHTS, _MOST_PAIRS, _MOST_DESCRIBED = 6, 3, 6
_FEW_INPUTS = 4


class History(FigureBlock):
    """Mistakes or loss in each epoch, or the weights as they change."""

    needs = "train"
    shorthand = "show"

    show: OneOf[Literal["mistakes", "loss", "weights"]] | None = Field(
        None,
        description="Omitted: `loss` for `delta`, `weights` with `pick: mistake`, else `mistakes`.",
    )

    def check(self, results: Trained) -> None:
        if self.show == "mistakes" and results.rows.score.correct is None:
            raise SpecError(("show",), "A model that predicts numbers has `loss`, not `mistakes`.")

    def render(self, results: Trained) -> Outputs:
        training = results.training
        snapshots = if_published(lambda: training.snapshots) or ()
        by_weights = training.hyper.picks_mistakes and len(snapshots) > 1
        usual = "weights" if by_weights else "mistakes"
        measure = self.show or ("loss" if training.learning_rule.descends else usual)
        if measure == "weights":
            all_kept = len(training.steps) >= training.presented > 0
            yield _weights(results, by_step=all_kept and not results.scaling)
            return
        if not len(getattr(training, measure)):
            return  # no epoch was run to its end
        models = names.alternatives(results, any_inputs=True)
        runs = {name: run.training for name, run in models if run.training}
        lines: dict[str, Series] = {
            name: (range(1, len(own) + 1), own) for name, own in _curves(runs, measure) if len(own)
        }
        axis, what = measure_words(measure == "mistakes")
        if measure == "loss":
            what = _loss(runs, training)
        chart = series_chart(lines, tr("Epoch"), axis, counts=measure == "mistakes")
        stood = tr("That is with the weights as they stood during training.")
        caption = sentences(what, stood, kept(results)) if ends_elsewhere(results) else what
        yield figure(chart, caption, sentences(tr("Line chart."), caption, *_ends(lines, measure)))


def _loss(runs: dict[str, Training], training: Training) -> str:
    if len({run.learning_rule.loss_title for run in runs.values()}) > 1:
        return tr("The loss in each epoch. The losses differ, so compare shapes, not heights.")
    loss = tr(training.learning_rule.loss_title)
    if training.network.outputs > 1 and not training.learning_rule.normalises:
        return tr("The mean loss during each epoch: {loss}, summed over the outputs.", loss=loss)
    return tr("The mean loss during each epoch: {loss}.", loss=loss)


def _curves(runs: dict[str, Training], measure: str) -> Iterator[tuple[str, Sequence[Number]]]:
    """Each run's curve and that of its test set. Of many runs, only the first has both."""
    for place, (name, run) in enumerate(runs.items()):
        test = run.test_loss if measure == "loss" else run.test_wrong
        yield tr("Training") if len(runs) == 1 else name, getattr(run, measure)
        if not place or len(runs) <= _MOST_PAIRS:
            yield tr("Test") if len(runs) == 1 else tr("{model}, test", model=name), test


def _ends(lines: dict[str, Series], measure: str) -> Iterator[str]:
    for name, (_, curve) in islice(lines.items(), _MOST_DESCRIBED):
        ends = (show(curve[place]) for place in (0, -1))
        first, last = map(as_count, ends) if measure == "mistakes" else ends
        values = {"curve": cited(name), "first": first, "last": last, "epoch": len(curve)}
        yield tr("{curve} goes from {first} to {last} in epoch {epoch}.", **values)


def _weights(results: Trained, by_step: bool) -> Figure:
    training = results.training
    if by_step:
        moments = {0: training.steps[0].before} | {s.number: s.after for s in training.steps}
    else:
        moments = {snapshot.epoch: snapshot.network for snapshot in training.snapshots}
    neuron, networks = neurons(training.network, -1)[0], list(moments.values())
    sources, is_dual = list(range(neuron.layer.weights.shape[1])), training.hyper.dual
    sources = (is_dual and counted_rows(training.network)) or sources
    values, lines = [counts(each) if is_dual else each.top.weights for each in networks], {}
    for i in sources[:_MOST_WEIGHTS]:
        symbol = count_of(neuron, i + 1) if is_dual else neuron.weight(i)
        lines[str(symbol)] = [each[0, i] for each in values]
    if biases := [network.top.bias[0] for network in networks if network.top.bias is not None]:
        lines[str(neuron.bias)] = biases
    if training.network.learns_threshold:
        lines[str(THETA)] = [network.threshold for network in networks]
    if is_dual:
        said = [tr("The count of each example that was ever a mistake.")]
        said += [] if training.network.single else [tr("They are the first output neuron's.")]
    elif training.network.single:
        ending = names.parameters(networks[-1])
        said = [tr("The weights as training goes on. They end at {parameters}.", parameters=ending)]
    else:
        said = [tr("The weights of the first output neuron as training goes on.")]
    if ends_elsewhere(results):
        said.append(kept(results) or "")
    if len(sources) > _MOST_WEIGHTS:
        said.append(tr("Only the first {count} of them are drawn.", count=_MOST_WEIGHTS))
    axis = tr("Count") if is_dual else tr("Weight")
    series = {name: (list(moments), line) for name, line in lines.items()}
    chart = series_chart(series, tr("Step") if by_step else tr("Epoch"), axis)
    return figure(chart, sentences(*said), sentences(tr("Line chart."), *said))


class Outcome(Block):
    """How training ended, and whether any line separates the classes, with the evidence."""

    needs = "data"

    evidence: Flag = Field(True, description="Shows Novikoff's bound, or the rows that conflict.")
    training: Flag = Field(True, description="Says how training ended, and how well it did.")
    separability: Flag = Field(True, description="Says whether any line separates the classes.")

    def render(self, results: Results) -> Outputs:
        training = results.training
        if self.training:
            if training:
                weights = if_published(lambda: _parameters(results))
                yield tag("p", sentences(outcome(results), weights))
            if said := scores(results):
                yield tag("p", said)
        if self.separability and (geometry := results.geometry):
            # Novikoff's theorem says nothing of any other rule.
            by_mistakes = not training or training.learning_rule.learns_from_mistakes
            has_bound = geometry.mistake_bound is not None and by_mistakes
            if self.evidence and has_bound and results.network.single:
                yield _bound(results, geometry)
                return
            yield tag("p", separability(results))
            if self.evidence and not geometry.separable and geometry.conflict:
                yield from _conflict(results, geometry.conflict)


def _parameters(results: Results) -> str | None:
    network, training = results.network, results.training
    is_short = network.single and network.top.weights.size <= _FEW_INPUTS
    if not (training and training.outcome != "diverged" and is_short):
        return None
    return tr("The model has {parameters}.", parameters=names.unbroken(names.parameters(network)))


def _conflict(results: Results, conflict: Sequence[int]) -> Iterator[Markup]:
    rows = results.rows
    assert rows and rows.labels is not None
    proof = tr(
        "These {count} examples prove it. One point is a weighted average of those in either "
        "class, and it cannot lie on both sides of a boundary.",
        count=len(conflict),
    )
    yield tag("p", proof)
    numbers = [grouped(names.row_number(results, rows.index[row])) for row in conflict]
    if len(results.features) > _FEW_INPUTS:
        yield aside(labelled(names.row_heading(results), listed(numbers, 8)))
        return
    cells = [
        [number, vector(rows.take(row)), class_badge(results.classes[label], label)]
        for number, row, label in zip(numbers, conflict, rows.labels[list(conflict)], strict=True)
    ]
    columns = [*map(Column, (names.row_heading(results), tr("Inputs"))), Column(tr("Class"), True)]
    yield table(tr("Examples that conflict"), columns, map(Row, cells))


def _bound(results: Results, geometry: Geometry) -> Markup:
    assert geometry.radius_squared and geometry.margin_squared and geometry.mistake_bound
    assert geometry.radius and geometry.margin
    radius, margin = Symbol("R"), Symbol("γ")
    view = tr("Measure the training examples as the learner sees them.")
    if not geometry.through_origin:
        view = sentences(view, tr("The bias input is one more coordinate."))
    premise = tr(
        "No example lies further than {radius} from the origin, and the best boundary clears each "
        "by {margin}. Novikoff's theorem then caps the mistakes of the perceptron rule, from a "
        "zero start:",
        radius=equals(radius, geometry.radius),
        margin=equals(margin, geometry.margin),
    )
    above = Value(geometry.radius_squared, radius ** Value(2))
    below = Value(geometry.margin_squared, margin ** Value(2))
    line = worked_lines([work(Symbol("M"), divided(above, below), geometry.mistake_bound)])
    # In floats a bound of 9 may come out a hair below 9.
    most = floor(geometry.mistake_bound * (1 if results.network.exact else 1 + 1e-9))
    said = [tr("So that rule can make no more than {most}.", most=as_count(show(most)))]
    if (training := results.training) and training.hyper.epochs:
        start = results.start
        said.append(tr("This run made {count}.", count=int(sum(training.mistakes))))
        biased = start.top.bias is not None and start.top.bias.any()
        if biased or start.top.weights.any() or start.threshold or start.band is not None:
            why = tr("Its start, threshold or band is not the theorem's, so the cap need not hold.")
            said.append(why)
        elif training.hyper.decay:
            said.append(tr("Its rate decays and the theorem's does not, so the cap need not hold."))
    opening = tag("p", sentences(separability(results), view, premise))
    return card(tr("The mistake bound"), opening, line, tag("p", sentences(*said)))
