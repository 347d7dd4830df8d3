"""The table of generated kinds. Each is one function, in the file of its family."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import TYPE_CHECKING, Literal

from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import listed, tr
from perceptron.lesson.explain.markup import Content
from perceptron.lesson.questions.kinds import forward, separating, training
from perceptron.lesson.questions.question import Question, numbers_in, stated
from perceptron.lesson.questions.small_model import SmallModel
from perceptron.lesson.questions.statements import paragraph

_ATTEMPTS, _FOR_A_NEW_ONE = 2000, 200


KINDS: dict[str, Callable[[SmallModel], Question | None]] = {
    "z": forward.weighted_sum,
    "classify": forward.classify,
    "flip": forward.flip,
    "forward": forward.forward_pass,
    "weights": separating.gate,
    "line": separating.line,
    "update": training.update,
    "table": training.training_table,
    "mistakes": training.mistakes,
    "converges": separating.converges,
    "backprop": training.backprop,
    "loss": forward.loss,
}
"""Each makes one attempt, and gives nothing if its numbers make a poor question.

One that cannot be asked of the lesson raises a `SpecError` that says why.
"""

if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[*KINDS]


def check(results: Results, kinds: Sequence[KindName]) -> None:
    small = SmallModel(results, Random(0))
    for index, name in enumerate(kinds):
        try:
            KINDS[name](small)
        except SpecError as why:
            raise SpecError(("ask", index), f"`{name}` does not suit this lesson. {why}") from None


def generated(
    results: Results, kinds: Sequence[KindName], count: int | None, seed: str, **how: bool
) -> Iterator[Question]:
    """The kinds take turns. `how` is for `SmallModel`."""
    # With the inputs' names, or all lessons with made-up numbers would ask the same.
    small = SmallModel(results, Random(f"{seed} {[f.name for f in results.features[:4]]}"), **how)
    kinds, asked = kinds or _usual(small), set()
    for name in islice(cycle(kinds), count or max(len(kinds), 3)):
        for attempt in range(_ATTEMPTS):
            if not attempt % _FOR_A_NEW_ONE:
                small.coin_toss = small.random.random() < 0.5
            small.attempt = attempt
            question = KINDS[name](small)
            if question and (question.statement not in asked or attempt > _FOR_A_NEW_ONE):
                break
        else:
            raise SpecError(("ask",), f"No `{name}` question on this model suits a pencil.")
        asked.add(question.statement)
        yield replace(question, find_solution=partial(_with_rounded_answers, question))


def _usual(small: SmallModel) -> list[KindName]:
    original, rule, is_trained = small.original, small.rule, bool(small.results.training)
    if original.hidden and is_trained:
        return ["forward", "backprop", "loss"]
    if original.hidden or small.kernel:
        return ["forward", "classify", "mistakes" if small.results.classes else "z"]
    if is_trained:
        last = "loss" if rule.descends else "mistakes" if rule.learns_from_mistakes else "table"
        return ["forward" if original.feature_map else "classify", "update", last]
    if original.top.activation == "identity":
        return ["classify"]
    can_flip = original.activation.labels and (original.top.bias is not None or original.threshold)
    return ["z", "classify", "flip"] if can_flip else ["z", "classify"]


def _with_rounded_answers(question: Question) -> Content:
    """The working has its own number of digits, so it ends with those that were asked for."""
    rounded = [part for part in question.parts if any(it.places for it in numbers_in([part]))]
    answers = listed(map(stated, rounded), len(rounded))
    said = tr("Rounded as asked, from all their digits: {answers}.", answers=answers)
    return question.solution, paragraph(said) if rounded else None
