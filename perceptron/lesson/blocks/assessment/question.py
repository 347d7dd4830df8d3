import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import Annotated, Any, Self

import numpy as np
from markupsafe import Markup
from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from perceptron.experiment.paths.formulas import evaluate, parsed
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.results import Results
from perceptron.faults import SpecError, quoted
from perceptron.language import tr
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.prose import Prose, TypedProse, posed, still
from perceptron.lesson.blocks.block import Block
from perceptron.lesson.blocks.model.calculation import Calculation
from perceptron.lesson.blocks.model.table import Table
from perceptron.lesson.blocks.output import Outputs
from perceptron.lesson.blocks.training.chain_rule import MOST_EXAMPLES, ChainRule
from perceptron.lesson.blocks.training.steps import Steps
from perceptron.lesson.explain import algebra
from perceptron.lesson.explain.algebra import Call, Expression, Value, plus
from perceptron.lesson.explain.markup import html, tag
from perceptron.lesson.explain.notation import current_notation
from perceptron.lesson.explain.typesetting import as_mathml, laid_out
from perceptron.lesson.questions import question
from perceptron.lesson.questions.answer_paths import (
    ResultPath,
    asked_as_they_are,
    paths_of,
    read_by,
)
from perceptron.lesson.questions.authored import Choices, in_a_line, named, part_of
from perceptron.lesson.questions.checksums import in_place_of_givens, of_givens
from perceptron.lesson.questions.givens import Unstated, definitions, givens
from perceptron.lesson.questions.question import OpenPart, Part, numbers_in
from perceptron.lesson.questions.statements import FINE, rounding, setting
from perceptron.read.spec.scalars import Flag, Whole, as_line, read_at

_MOST_PARTS = _MOST_CHOICES = 26
_VALUE = re.compile(r"\{\{\s*([^{}|]+?)\s*(?:\|[^{}]*)?\}\}")
_SHORT_RUN, _LONG_RUN = 32, 200  # steps
_MOST_ROWS, _MOST_ITEMS = 20, 30


def _text(value: Any, brackets: str = "[]") -> str:
    if not isinstance(value, list):
        return as_line(value)
    return brackets[0] + ", ".join(_text(each, brackets) for each in value) + brackets[1]


def _answer(value: Any) -> str | dict[str, str]:
    if not isinstance(value, dict):
        return _text(value)
    if not 0 < len(value) <= _MOST_PARTS:
        raise ValueError(f"Give from 1 to {_MOST_PARTS} parts.")
    return {as_line(label): read_at((label,), _text, typed) for label, typed in value.items()}


def _choices(value: Any) -> list[str]:
    if not (isinstance(value, list) and 2 <= len(value) <= _MOST_CHOICES):
        raise ValueError(f"List from 2 to {_MOST_CHOICES}, as in [halves, doubles].")
    return [read_at((at,), lambda it: _text(it, "()"), each) for at, each in enumerate(value)]


_ANY = {"type": ["string", "number", "boolean", "array"]}
_PARTS = {"anyOf": [_ANY, {"type": "object", "additionalProperties": _ANY}]}
_LIST = {"type": "array", "items": _ANY}
Answer = Annotated[str | dict[str, str], BeforeValidator(_answer), WithJsonSchema(_PARTS)]
Listed = Annotated[list[str], BeforeValidator(_choices), WithJsonSchema(_LIST)]


class Question(Assessment):
    """A question in your own words."""

    needs_model = False

    ask: TypedProse = Field(description="Prose with maths, values, pictures and blocks.")
    answer: Answer = Field(
        "",
        description="A path, a formula, a number, a word, a list or a matrix; or label → answer "
        "for parts. Omitted: the question is open, with room to write.",
    )
    choices: Listed = Field([], description="The answer is the text of one, or gives it.")
    shuffle: Flag | None = Field(
        None, description="Omitted: the choices are shuffled, unless their order matters."
    )
    places: Annotated[Whole, Field(ge=0, le=8)] | None = Field(
        None, description="Decimal places to round to. Omitted: a long answer needs four digits."
    )
    solution: TypedProse = Field("", description="Prose, as `ask` is. Omitted: our own working.")

    _ask: Prose = Prose()
    _solution: Prose = Prose()
    _above: Sequence[Sequence[str] | None] = ()  # `_stated_for` of the questions just above it

    @model_validator(mode="after")
    def _choices_have_an_answer(self) -> Self:
        if self.choices and not self.answer:
            raise SpecError(("choices",), "Say which of the choices is right, under `answer`.")
        return self

    @property
    def formulas(self) -> list[str]:
        """Of an answer that is a choice's text, only its values are worked out."""
        found: list[str] = []
        for answer in self._answers.values():
            is_text = "{{" in answer or named(self.choices, answer) is not None
            found += _VALUE.findall(answer) if is_text else [answer]
        return found

    @property
    def prose(self) -> Prose:
        """The solution, where its page shows it. Unlike `ask`, it may hold any block."""
        return self._solution if self.answers else Prose()

    @property
    def public_pictures(self) -> Sequence[str]:
        return [*self._ask.pictures, *self.prose.pictures]

    @property
    def _answers(self) -> dict[str, str]:
        if isinstance(self.answer, dict):
            return self.answer
        return {"": self.answer} if self.answer else {}

    @property
    def _stated_for(self) -> Sequence[str] | None:
        """None for an open question, which may be about any part of the lesson's problem."""
        return self.formulas if self.answer else None

    def with_prose(self, ask: Prose, solution: Prose) -> Self:
        read = self.model_copy()
        read._ask, read._solution = ask, solution
        return read

    def among(self, others: Sequence[Assessment], above: object) -> Self:
        placed = super().among(others, above)
        if isinstance(above, Question) and above.of == self.of:
            placed._above = [*above._above, above._stated_for]
        return placed

    def check(self, results: Results) -> None:
        if not results.is_dry_run:
            self.questions(results)

    def questions(self, results: Results, sheet: str | None = None) -> list[question.Question]:
        parts, formulas = self._parts(results), self.formulas
        statement = self._ask.html(results, posed(results, self._asked))
        if self.places is not None and numbers_in(parts):
            statement += tag("p", rounding(self.places))
        elif any(each.roundings for each in numbers_in(parts)):
            statement += tag("p", tr("Give at least four significant digits."))
        paths, signed = paths_of(results, formulas), paths_of(results, formulas, signed=True)
        defined = (definitions(path, path in signed) for path in paths)
        solution = self._solution.html(results)
        # A page's working would show what another of its questions hides.
        is_worked = not (self.solution or (sheet is None and paths_of(results, self._hidden)))
        worked = [each for each in formulas if paths_of(results, [each])]
        asked = question.Question(
            "question",
            statement + setting(*dict.fromkeys(chain(*defined))),
            parts,
            cache(lambda: html(_filled_in(results, formulas)) if is_worked else solution),
            find_shared=cache(lambda: list(_workings(paths if is_worked else ()))),
            marks=self.marks,
            source=" ".join(worked) if len(worked) >= len(parts) else "",
        )
        return [asked.shuffled(str(self.ask))]

    def _parts(self, results: Results) -> list[Part]:
        if not self.answer:
            return [OpenPart(tr("Answer"))]
        known = tree(results, as_gradient=current_notation().gradient)
        choices = Choices(results, known, self.choices) if self.choices else None

        def part(typed: str) -> Part:
            label = in_a_line(typed, known)[1].rstrip(" =:") if typed else tr("Answer")
            answer = self._answers[typed]
            if named(self.choices, answer) is None and (value := _VALUE.fullmatch(answer)):
                answer = value[1]
            if choices:
                return choices.part(label, answer, self.shuffle)
            return part_of(results, known, label, answer, self.places)

        return [read_at(("answer", typed), part, typed) for typed in self._answers]

    def givens(self, results: Results) -> Markup:
        """For a sheet or a quiz, which has no other blocks to show what is lacking."""
        try:
            return givens(results, self._stated_for, self._asked)
        except Unstated as lacking:
            cause = f"No student could find {quoted(', '.join(self.formulas), 120)} from a sheet"
            fix = "Ask for another result, or set it on the lesson's page."
            raise SpecError(("answer",), f"{cause}: it depends on {lacking}. {fix}") from None

    def page_givens(self, results: Results) -> Markup:
        """What cannot be stated, or would be an answer, is left to the page's other blocks."""

        def stated(formulas: Sequence[str] | None) -> Markup:
            with suppress(Unstated):
                return givens(results, formulas, self._asked)
            return Markup()

        if any(path.is_given for path in asked_as_they_are(results, self._asked)):
            return Markup()
        own = stated(self._stated_for)
        if not own and self.hides_answers and paths_of(results, self.formulas):
            return in_place_of_givens(results.spec)
        last = next(filter(None, map(stated, reversed(self._above))), None)
        return own if own != last else Markup()

    def render(self, results: Results) -> Outputs:
        if own := self.page_givens(results):
            opening, end, rest = own.partition(Markup(">"))
            yield opening + end + tag("span", data_givens=of_givens(own), hidden=True) + rest
        yield from super().render(results)


def _workings(paths: Sequence[ResultPath]) -> Iterator[Markup]:
    """What the lesson's own blocks show of how these results came about, each once."""
    each = {(id(it.owner), repr(block)): (block, it.owner) for it in paths for block in _blocks(it)}
    for block, owner in each.values():
        with suppress(SpecError):  # it does not suit this model, or its data is private
            yield html(still(block.within(owner)))


def _blocks(path: ResultPath) -> Iterator[Block]:
    results, training, branch, rest = path.owner, path.owner.training, path.branch, path.rest
    if results.private or branch in ("runs", "folds", "geometry", "least_squares"):
        return
    is_small = results.data and results.statistics.count <= _MOST_ROWS
    if branch != "start" and training and training.steps and path.follows_from_weights(results):
        if path.step:
            yield Steps(rule=False, rows=min(path.step, _LONG_RUN), step=[path.step])
        elif branch in ("model", "train") or (is_small and results.network.exact):
            is_long = training.presented > _SHORT_RUN and training.updates < training.presented
            cards = 1 if results.network.hidden else 0  # the table has the output layer alone
            yield Steps(rule=False, show="updates" if is_long else "all", worked=cards)
    if rest[:1] == ["gradient"] and results.rows and results.rows.count <= MOST_EXAMPLES:
        firsts = ["1"] * np.ndim(evaluate(tree(results), ".".join([branch, *rest])))
        parameter, at = ".".join([*rest[1:], *firsts]), "start" if branch == "start" else "end"
        yield ChainRule.model_validate({"parameter": parameter, "mean": "yes", "at": at})
    if branch == "cases":
        tail = f"{'.'.join(rest)}."
        names = [name for name in results.cases if tail.startswith(f"{name.casefold()}.")]
        yield Calculation(case=names[-1:])
    if branch in ("score", "test", "outputs") and is_small:
        yield Table(rows="data", compare=[])


def _filled_in(results: Results, answers: Sequence[str]) -> Iterator[Markup]:
    """Each formula with its numbers put in, after those of the `values` that it uses."""
    read = list(read_by(results, answers))
    used = list(dict.fromkeys((formula, under) for formula, under, _ in read))
    named = [_distance(path) for *_, path in read if path.is_distance]
    named += [each for each in reversed(used) if each[0] not in answers]
    for formula, under in dict.fromkeys(named + used):
        if list(asked_as_they_are(results, [formula])):
            continue
        owner = ResultPath.of(results, under).owner
        known = tree(owner, as_gradient=current_notation().gradient)
        syntax, found = parsed(known, formula)
        if any(np.size(value) > _MOST_ITEMS for value in found.values()):
            continue
        names = {path: _expression(value) for path, value in found.items()}
        line = algebra.from_syntax(syntax, names, _call)
        result = _expression(evaluate(known, formula))
        relation = "=" if algebra.is_unrounded(Call("", (line, result)), FINE) else "≈"
        tokens = [*laid_out(line, FINE), relation, *laid_out(result, FINE)]
        yield tag("p", tag("span", as_mathml(tokens), class_="pc-display", tabindex=0))


def _distance(path: ResultPath) -> tuple[str, str]:
    """Its formula, and the alternative that it is under."""
    under, _, rest = path.text.partition("cases.")
    z = f"cases.{rest.removesuffix('distance')}z"
    if path.owner.network.threshold:
        z = f"({z} - model.threshold)"
    return f"{z} / norm(model.weights)", under


def _expression(value: Any) -> Expression:
    """A list is a call with no name, which prints in brackets."""
    return Call("", tuple(map(_expression, value))) if isinstance(value, list) else Value(value)


def _call(name: str, arguments: tuple[Expression, ...]) -> Expression:
    """A function of a list is written out, where the list is."""
    match arguments:
        case (Call("", items),) if not any(isinstance(each, Call) for each in items):
            if name == "norm":
                return Call("√", (plus(*(algebra.raised(each, Value(2)) for each in items)),))
            if name == "mean":
                return algebra.divided(plus(*items), Value(len(items)), stacked=True)
            arguments = items
    return Call("√" if name == "sqrt" else algebra.function_name(name), arguments)
