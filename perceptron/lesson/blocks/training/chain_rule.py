import re
from collections.abc import Iterator
from typing import Literal

from markupsafe import Markup
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.engine.rules import signed
from perceptron.experiment.analysis.worked_cases import named, row_case, worked
from perceptron.experiment.results import Trained
from perceptron.faults import SpecError, counted, quoted
from perceptron.language import labelled, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, OneOf
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain.algebra import Value, divided, plus, times
from perceptron.lesson.explain.cards import aside, card
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.forward_pass import outputs_in_words
from perceptron.lesson.explain.loss import Chain, is_worked_in_full, on_the_way, parameter
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.names import case_name, naming_case, of_model, unbroken
from perceptron.lesson.explain.neurons import Neuron
from perceptron.lesson.explain.notation import OBJECTIVE, Symbol, X, Y, unused_letters
from perceptron.lesson.explain.numbers import equals
from perceptron.lesson.explain.typesetting import spelt
from perceptron.lesson.explain.worked_lines import WorkedLine, work, worked_lines
from perceptron.lesson.figures.views.diagrams import LayersDiagram, Place
from perceptron.lesson.questions.rule import the_loss
from perceptron.read.spec.scalars import Flag, Line, Whole

_PARAMETER = re.compile(
    r"(?:model\.)?(?:hidden\.(?P<layer>\d{1,9})\.)?(?:"
    r"weights(?:\.(?P<neuron>\d{1,9}))?\.(?P<source>.+)|bias(?:\.(?P<biased>\d{1,9}))?)",
    re.IGNORECASE,
)
_KEY = ("parameter",)
MOST_EXAMPLES = 6


class ChainRule(FigureBlock):
    """The derivative of one example's loss by one weight or bias, factor by factor."""

    needs = "train"
    shorthand = "parameter"

    parameter: Line | None = Field(
        None,
        description="As a path under `model` names it: `weights.2.1` is the second output "
        "neuron's first weight, and `hidden.1.bias.2` a hidden unit's bias. Omitted: the first "
        "layer's first weight.",
    )
    row: Whole = Field(1, ge=1, description="Which training example, counted from 1.")
    mean: Flag = Field(
        False, description=f"Works all of up to {MOST_EXAMPLES} examples, and takes their mean."
    )
    at: OneOf[Literal["start", "end"]] = Field(
        "start", description="With the weights from before training, or after it."
    )

    def check(self, results: Trained) -> None:
        if not (rule := results.training.learning_rule).descends:
            cause = f"`chain_rule` differentiates a loss, and the `{rule.name}` rule has none."
            raise SpecError((), f"{cause} Add a `loss` under `train`.")
        self._place(results, results.start)
        if self.row > (count := results.rows.count):
            raise SpecError(("row",), f"There is no row {self.row} in {counted(count, 'row')}.")
        if self.mean and count > MOST_EXAMPLES:
            raise SpecError(("mean",), f"It works {MOST_EXAMPLES} rows at most, and not {count:,}.")

    def render(self, results: Trained) -> Outputs:
        network = results.start if self.at == "start" else results.network
        neuron, source = self._place(results, network)
        rows = range(results.rows.count) if self.mean else [self.row - 1]
        view, symbol = LayersDiagram(results, network), parameter(neuron, source)
        lit = view.lit(view.paths(_path(neuron, source)), neuron.depth, [neuron.index])
        chart = view.chart(view.marks(network, results.rows.take(rows[0])) + lit)
        yield figure(chart, tr("The lit path leads from {symbol} to the loss.", symbol=symbol))
        cards, ends = zip(*(self._card(results, neuron, source, row) for row in rows), strict=True)
        yield from cards
        if ends[1:]:
            terms = [Value(line.working.result) for line in ends if line.working]
            mean = divided(plus(*terms), Value(len(terms)), stacked=True)
            line = work(ends[0].name, mean, sum(term.number for term in terms) / len(terms))
            yield card(tr("The mean over the examples"), worked_lines([line.without_formula()]))

    def _card(
        self, results: Trained, neuron: Neuron, source: int | None, row: int
    ) -> tuple[Markup, WorkedLine]:
        """With the line that it ends in."""
        network, hyper = neuron.network, results.training.hyper
        x, y = results.rows.take(row), results.rows.targets[row]
        y = signed(y) if hyper.rule.signed_targets else y
        passes, spread = worked(results, x, network).passes, _spread(results, neuron, source)
        in_symbols, lines = Chain(neuron, source, hyper, passes, y).worked(spread)
        symbol, is_penalised = parameter(neuron, source), lines[-1].name != in_symbols.name
        with naming_case(of_model(f"{self.of} {self.at}", x)):
            whole = card(
                tr("The chain rule for {parameter}", parameter=symbol),
                aside(*self._given(results, row, y, list(outputs_in_words(network, passes)))),
                tag("p", the_loss(hyper.rule, network)),
                worked_lines([in_symbols]),
                tag("p", sentences(*_how(neuron, symbol, spread, is_penalised))),
                worked_lines(lines),
                kind="pc-chain",
            )
        return whole, lines[-1]

    def _given(self, results: Trained, row: int, y: Array, outputs: list[str]) -> Iterator[str]:
        x, example = results.rows.take(row), row_case(results, int(results.rows.index[row]))
        given = {"row": equals(X, x), "target": f"{Y} = {target_text(results.start, y)}"}
        said = tr("The input is {row}, and the target is {target}.", **given)
        yield labelled(case_name(results, example), unbroken(said))
        values = listed(outputs, len(results.network.layers))
        if self.at == "start":
            yield tr("With the starting weights, that gives {values}.", values=values)
        else:
            yield tr("With the trained weights, that gives {values}.", values=values)
        if results.scaling:
            yield tr("These are the inputs and weights before scaling.")

    def _place(self, results: Trained, network: Network) -> tuple[Neuron, int | None]:
        """The neuron, and the input that the weight is on. A bias has none."""
        if self.parameter is None:
            return Neuron(network, 0, 0), 0
        if not (found := _PARAMETER.fullmatch(self.parameter)):
            like = "weights.1.1, bias.1" + ", hidden.1.weights.1.1" * bool(network.hidden)
            raise SpecError(_KEY, f"{quoted(self.parameter)} is no weight or bias. Try {like}.")
        depth = len(network.hidden)
        depth = _index(found["layer"], depth, "hidden layer") if found["layer"] else depth
        layer, number = network.layers[depth], found["neuron"] or found["biased"]
        count, width = layer.weights.shape
        if count > 1 and not number:
            like = f"weights.1.{found['source']}" if found["source"] else "bias.1"
            cause = f"That layer has {count} neurons, so give one's number, as in {quoted(like)}."
            raise SpecError(_KEY, cause)
        neuron = Neuron(network, depth, _index(number or "1", count, "neuron"))
        if not (source := found["source"]):
            if layer.bias is None:
                raise SpecError(_KEY, "That layer has no bias.")
            return neuron, None
        if re.fullmatch(r"\d{1,9}", source):
            return neuron, _index(source, width, "weight")
        if depth:
            raise SpecError(_KEY, f"That neuron's weights go by number, from 1 to {width}.")
        names = (feature.name for feature in results.as_seen.features)
        return neuron, named(names, source, "input", _KEY)


def _index(number: str, count: int, what: str) -> int:
    if not 1 <= int(number) <= count:
        there = f"It has {counted(count, what)}" + ", counted from 1" * bool(count)
        raise SpecError(_KEY, f"There is no {what} {number}. {there}.")
    return int(number) - 1


def _path(neuron: Neuron, source: int | None) -> list[Place]:
    """Its own edge, and every edge between its neuron and the outputs."""
    edges = [] if source is None else [(neuron.depth, neuron.index, source)]
    for each in on_the_way(neuron):
        is_next = each.depth == neuron.depth + 1
        sources = [neuron.index] if is_next else range(each.layer.weights.shape[1])
        edges += [(each.depth, each.index, own) for own in sources]
    return edges


def _spread(results: Trained, neuron: Neuron, source: int | None) -> Value | None:
    """What training divides the weight's input by, if it is scaled."""
    if not results.scaling or neuron.depth or source is None:
        return None
    [letter] = unused_letters(["q"], has_hidden=True)
    return Value(results.scaling.spread[source], Symbol(letter))


def _how(neuron: Neuron, weight: Symbol, spread: Value | None, is_penalised: bool) -> Iterator[str]:
    yield tr("Each factor is the derivative of one step on the way.")
    if any(each.index for each in on_the_way(neuron)):
        yield tr("Where several paths lead to the loss, their derivatives add up.")
    if not is_worked_in_full(neuron):
        yield tr("The derivatives for the next layer are found in the same way.")
    if is_penalised:
        yield tr("The objective {objective} adds the penalty to the loss.", objective=OBJECTIVE)
    if is_penalised and spread:
        q, scaled = equals(spelt(spread), spread.number), spelt(times(spread, weight))
        yield tr("Training divides this input by {q}, so the penalty is on {w}.", q=q, w=scaled)
