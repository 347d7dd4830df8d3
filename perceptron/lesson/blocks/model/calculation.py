"""The model's formula, a case worked through it, and how much each input matters."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Annotated

import numpy as np
from markupsafe import Markup
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.engine.kernel import Kernel, kernel_of
from perceptron.engine.model import Network
from perceptron.experiment.analysis.metrics import influence, true_class
from perceptron.experiment.analysis.worked_cases import all_binary, example, row_case
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Case, Results
from perceptron.faults import SpecError, counted
from perceptron.language import cited, listed, sentences, tr, tr_in
from perceptron.lesson.blocks.block import Block, FigureBlock, Lines, find_case
from perceptron.lesson.blocks.evaluation.images import has_pixel_weights, weight_pictures
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain import names
from perceptron.lesson.explain.cards import aside, card, given, working
from perceptron.lesson.explain.features import count_note, counted_rows, counts, feature_definitions
from perceptron.lesson.explain.forward_pass import MOST_NEURONS, MOST_TERMS, definitions
from perceptron.lesson.explain.loss import loss_lines, loss_note
from perceptron.lesson.explain.markup import Column, Content, Row, table, tag
from perceptron.lesson.explain.matrices import in_matrices
from perceptron.lesson.explain.names import naming_case, of_model
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import COUNT, THETA, Y_HAT, Symbol, W, X, Y, Z
from perceptron.lesson.explain.numbers import TRUSTED_DIGITS, equals, show, vector
from perceptron.lesson.explain.typesetting import Tokens, as_mathml, displayed, maths, word
from perceptron.lesson.explain.worked_lines import worked_lines
from perceptron.lesson.figures.views.bars import Bars, ContributionBars
from perceptron.read.spec.scalars import Flag, Line, Whole, at_most

_MOST_RANKED = 4  # neurons


class Formula(Block):
    """The model in symbols, then with its numbers."""

    key: Flag = Field(True, description="Whether a table says what each input symbol stands for.")
    loss: Flag = Field(True, description="After descent, shows the loss and any penalty too.")
    symbols: Flag = Field(False, description="Symbols only, with no weights and no loss.")

    def render(self, results: Results) -> Outputs:
        network = results.start if self.symbols else results.network
        if self.symbols:  # which need only the shape, and a private table publishes that
            network = network.map(lambda weights: np.zeros(weights.shape))
        lines = feature_definitions(network)
        for depth in range(len(network.layers)):
            lines += chain(*definitions(network, depth, weights=not self.symbols))
        decision = _decision(network) if network.decides else None
        decision = decision and tag("div", decision, class_="pc-display", tabindex=0)
        notes = [tag("p", note) for note in _notes(results, network, self.symbols)]
        yield tag("div", worked_lines(lines), decision, notes, class_="pc-formula")
        if (kernel := kernel_of(network)) and not self.symbols:
            yield from _counts(network, kernel)
        descends = not self.symbols and results.training and results.training.learning_rule.descends
        has_loss = descends and results.rows and results.rows.score.loss is not None
        if self.loss and has_loss and (loss := if_published(lambda: loss_lines(results))):
            yield tag("div", tag("p", loss_note(results)), worked_lines(loss), class_="pc-formula")
        labels = names.input_labels(results)[:MOST_TERMS]
        inputs = zip(results.features, input_symbols(network), labels, strict=False)
        named = [Row([maths(x), label]) for it, x, label in inputs if names.is_named(it)]
        if self.key and named:
            yes_or_no = tr("Is 1 if this is true, and 0 if not")
            meaning = yes_or_no if all_binary(results) else tr("Stands for")
            columns = [Column(tr("Input"), words=True), Column(meaning, words=True)]
            yield table(tr("The inputs"), columns, named)


def _counts(network: Network, kernel: Kernel) -> Outputs:
    rows, alphas = counted_rows(network), counts(network).T
    heads = [Symbol("i"), replace(X, row="i"), Y.sub("i"), COUNT.sub("i")]
    body = [
        Row([str(i + 1), *(vector(each[i], 6) for each in (kernel.rows, kernel.signs, alphas))])
        for i in rows[:MOST_TERMS]
    ]
    if body:
        yield table(tr("The examples that count"), [Column(maths(head)) for head in heads], body)
    cut = tr("The table stops at row {shown} of {count}.", shown=len(body), count=len(rows))
    weight = as_mathml([W.sub("i"), "=", heads[3], heads[2]])
    yield aside(
        count_note(),
        tr("That example's weight is {formula}.", formula=weight),
        tr("Its target {target} is read as −1 or 1.", target=heads[2]),
        tr("Examples whose count is 0 are left out.") if len(rows) < len(kernel.rows) else None,
        cut if len(body) < len(rows) else None,
        tr("The kernel compares scaled inputs.") if kernel.scaling else None,
    )


def _decision(network: Network) -> Markup:
    index = ("k",) if network.outputs > 1 else ()
    z, output = Z.sub(*index), Y_HAT.sub(*index)
    if network.activation.picks_winner:
        return displayed([Y_HAT, "=", word("argmax", is_function=True), "(", z, ")"])
    low, high = network.activation.labels or (0, 1)
    threshold, band = network.threshold, network.band
    if band is None:
        edge = THETA if _names_threshold(network) else show(threshold)
        above, below = ("≥", "<") if network.tie_fires else (">", "≤")
        tests = [(high, above, edge), (low, below, edge)]
    else:
        upper, lower = (show(threshold + side * band, TRUSTED_DIGITS - 1) for side in (1, -1))
        tests = [(high, ">", upper), (low, "<", lower)]
    when = word(tr_in("in a formula", "if") + " ")
    cases: list[tuple[Tokens, Tokens]] = [([show(y)], [when, z, r, e]) for y, r, e in tests]
    cases += [] if band is None else [([show(0)], [word(tr("otherwise"))])]
    return displayed([output, "="], cases)


def _names_threshold(network: Network) -> bool:
    return network.learns_threshold or not show(network.threshold).exact


def _notes(results: Results, network: Network, symbols: bool) -> Iterator[str]:
    classes = results.classes
    are_named = len(classes) == 2 and (results.spec.classes or not classes[1].isdigit())
    if network.activation.picks_winner:
        yield tr("The output is the number of the neuron with the largest sum.")
    elif network.activation.normalises:
        yield tr("The outputs add up to 1. Each is the probability that the model gives one class.")
    elif network.decides and are_named:
        low, high = map(show, network.activation.labels or (0, 1))
        no, yes = (tag("b", name) for name in classes)
        yield tr("{high} means {yes}, and {low} means {no}.", high=high, yes=yes, low=low, no=no)
    if network.bias_input != 1:
        constant = equals(X.sub(0), network.bias_input)
        yield tr("The bias multiplies a constant input, {constant}.", constant=constant)
    hidden = (each for depth in range(len(network.hidden)) for each in neurons(network, depth))
    units = [each for each in hidden if each.index < MOST_NEURONS]
    if named := [equals(each.theta, each.threshold) for each in units if each.theta]:
        yield tr("The hidden units have {thresholds}.", thresholds=listed(named, len(named)))
    if results.spec.model.weights == "least-squares" and not results.training:
        yield tr("The weights are the least-squares fit.")
    if network.has_threshold and (_names_threshold(network) or not network.decides):
        yield tr("The threshold is {threshold}.", threshold=equals(THETA, network.threshold))
    is_whole = symbols and in_matrices(network)
    if not is_whole and any(layer.weights.shape[0] > MOST_NEURONS for layer in network.layers):
        yield tr("Only the first {count} neurons of a layer are written out.", count=MOST_NEURONS)


class Calculation(Block):
    """Formula, substitution, sum, activation and verdict for a case."""

    shorthand = "case"

    case: Annotated[Lines, at_most(limits.CASES)] = Field(
        [], description="One case or a list. Omitted: every case, or else a row or a made-up case."
    )
    row: Whole | None = Field(None, ge=1, description="A row of the data, counted from 1.")

    def check(self, results: Results) -> None:
        for name in self.case:
            find_case(results, name)
        rows = results.statistics.count if results.data else 0
        if self.row and self.row > rows:
            cause = f"There is no row {self.row} in {counted(rows, 'row')} of data."
            raise SpecError(("row",), cause)

    def render(self, results: Results) -> Outputs:
        cases = [find_case(results, name) for name in self.case]
        cases += [row_case(results, self.row - 1)] if self.row else []
        for case in cases or results.cases.values() or [example(results)]:
            title, inputs = names.case_name(results, case), aside(given(results, case))
            with naming_case(of_model(self.of, case.x)):
                content = working(results, case, results.network)
                worked = card(title, inputs, content, _truth(results, case))
            yield worked


def _truth(results: Results, case: Case) -> Content:
    """For a real row, what the data says."""
    if results.data is None or case.row is None:
        return None
    is_held_out = results.test is not None and case.row in results.test.index
    held_out = tr("This is a test example.") if is_held_out else None
    if not results.classes:
        assert results.data.values is not None
        truth = tr("The data says {target}.", target=vector(results.data.values[case.row]))
    else:
        label = true_class(results, case.row)
        target = tag("b", results.classes[label])
        truth = tr("The data says {target}, so that is a mistake.", target=target)
        if label == case.verdict:
            truth = tr("The data says {target}, so that is right.", target=target)
    return tag("p", sentences(held_out, truth))


class Weights(FigureBlock):
    """The weights by name, ranked by how much each matters. Those of pixels make a picture."""

    top: Annotated[Whole, at_most(limits.BARS)] = Field(
        12, ge=1, description="How many to show. Given this, pixels get bars too."
    )

    def check(self, results: Results) -> None:
        if results.network.hidden and not self._are_drawn(results):
            cause = "Behind a hidden layer, no one weight says what an input does."
            raise SpecError((), f"{cause} Use `diagram`.")

    def render(self, results: Results) -> Outputs:
        if self._are_drawn(results):
            yield weight_pictures(results)
            return
        (weights, scaled), labels = influence(results), names.weight_labels(results)
        for neuron in neurons(results.network, 0)[:_MOST_RANKED]:
            own = weights[neuron.index]
            ranked = np.argsort(-abs(own), kind="stable")[: self.top]
            bars = Bars([labels[i] for i in ranked], own[ranked])
            name = names.mentioned(names.output_label(results) or str(neuron.output))
            key = tr("Bars to the right raise {output}.", output=name)
            if results.classes:
                name = cited(results.classes[neuron.index if len(weights) > 1 else 1])
                key = tr("Bars to the right count for {name}, and to the left against.", name=name)
            said = sentences(key, *(() if neuron.index else self._notes(weights, scaled)))
            sizes = listed(f"{labels[i]} {show(own[i])}" for i in ranked)
            alt = tr("Ranked bars: {weights}.", weights=sizes)
            yield figure(bars.chart(bars.signed(own[ranked])), said, alt)

    def _are_drawn(self, results: Results) -> bool:
        return has_pixel_weights(results) and "top" not in self.model_fields_set

    def _notes(self, weights: Array, scaled: bool) -> Iterator[str]:
        outputs, inputs = weights.shape
        if scaled:
            yield tr("To compare them, each is multiplied by its input's standard deviation.")
        if inputs > self.top:
            yield tr("These are the largest {shown} of {count}.", shown=self.top, count=inputs)
        if outputs > _MOST_RANKED:
            counts = {"shown": _MOST_RANKED, "count": outputs}
            yield tr("The first {shown} of {count} neurons are shown.", **counts)


class Contributions(FigureBlock):
    """What each input and the bias add to z."""

    shorthand = "case"

    case: Line | None = Field(None, description="Omitted: the first case, or a row of the data.")

    def check(self, results: Results) -> None:
        find_case(results, self.case)

    def render(self, results: Results) -> Outputs:
        case, network = find_case(results, self.case), results.network
        view = ContributionBars(results, [(network, case.x)])
        *parts, z = view.values(network, case.x)
        name, total = names.case_name(results, case), equals(view.neuron.sum, z)
        caption = tr("{case}: the parts that add up to {sum}.", case=name, sum=total)
        bars = (f"{name} {show(part)}" for name, part in zip(view.names, parts, strict=True))
        alt = tr("Bars for {parts}, which add up to {sum}.", parts=listed(bars, 14), sum=total)
        yield figure(view.chart(view.marks(network, case.x)), caption, alt)
