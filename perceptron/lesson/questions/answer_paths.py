"""Which results a teacher's answer reads, and what kind of thing each of them is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from perceptron.experiment.paths.formulas import paths_in
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.results import Results
from perceptron.faults import SpecError

_PATH = re.compile(r"[^\W\d]\w*(?:\.\w+)+")
_SIZE = re.compile(r"\b(abs|norm)\s*\([^()]*\)", re.IGNORECASE)
_WORKED_FROM_WEIGHTS = {"midpoint", "gradient", "parameters"}


@dataclass(frozen=True)
class ResultPath:
    """Such as `compare.fast.train.updates`, whose owner is `fast` and whose branch is `train`."""

    text: str
    owner: Results = field(compare=False)
    branch: str
    rest: list[str] = field(compare=False)

    @classmethod
    def of(cls, results: Results, text: str) -> Self:
        folded = re.sub(r"\s*\.\s*", ".", text.strip().casefold())
        others = results.compare.items()
        owners = (it for name, it in others if folded.startswith(f"compare.{name.casefold()}."))
        branch, *rest = re.sub(r"^compare\.[^.]+\.", "", folded).split(".")
        return cls(text, next(owners, results), branch, rest)

    def has(self, *names: str) -> bool:
        return not {self.branch, *self.rest}.isdisjoint(names)

    @property
    def step(self) -> int | None:
        """The step of training that it is about."""
        steps, number, *_ = *self.rest, "", ""
        return int(number) if steps == "steps" and number.isdecimal() else None

    @property
    def is_distance(self) -> bool:
        return self.branch == "cases" and self.rest[-1:] == ["distance"]

    @property
    def is_given(self) -> bool:
        """Whether it is itself a part of the problem, such as a weight that is not learnt."""
        is_typed = self.branch == "start" or (self.branch == "model" and not self.owner.training)
        is_weight = is_typed and _WORKED_FROM_WEIGHTS.isdisjoint(self.rest[:1])
        return is_weight or self.rest == ["rate"] or self.rest[1:2] == ["inputs"]

    def follows_from_weights(self, results: Results) -> bool:
        """Whether those results' weights are this answer, or would spare a student the training."""
        if not results.training:  # the weights are a given, unless they are what is asked for
            return self.branch == "model" and _WORKED_FROM_WEIGHTS.isdisjoint(self.rest[:1])
        is_setting = self.rest in (["rate"], ["parameters"]) or self.rest[1:2] == ["inputs"]
        return not (is_setting or self.branch in ("data", "classes"))


def paths_of(results: Results, answers: Iterable[str], *, signed: bool = False) -> list[ResultPath]:
    """With `values` replaced by what they are worked from. A literal has none."""
    paths = (path for *_, path in read_by(results, answers, signed=signed))
    return list(dict.fromkeys(path for path in paths if path.branch != "values"))


def read_by(
    results: Results, answers: Iterable[str], *, signed: bool = False
) -> Iterator[tuple[str, str, ResultPath]]:
    """A formula, the alternative that it is under, and one of its paths. `values` are followed.

    With `signed`, those within `abs` or `norm` are left out, since their sign does not matter.
    """
    waiting, seen = [(answer, "") for answer in answers], set()
    for formula, under in waiting:
        read = _SIZE.sub("1", formula) if signed else formula
        for text in _paths(ResultPath.of(results, under).owner, read):
            yield formula, under, (path := ResultPath.of(results, under + text))
            if path.branch == "values" and path not in seen:
                seen.add(path)
                before, _, name = f".{path.text}".partition(".values.")
                waiting += [
                    (own, f"{before}.".lstrip("."))
                    for key, own in path.owner.spec.values.items()
                    if f"{name}.".startswith(f"{key.casefold()}.")
                ]


def asked_as_they_are(results: Results, answers: Iterable[str]) -> Iterator[ResultPath]:
    """The paths that are answers themselves, with nothing worked from them."""
    for answer in answers:
        texts, rest = _paths(results, answer), answer.casefold()
        for text in sorted(texts, key=len, reverse=True):
            rest = rest.replace(text, "")
        if not rest.strip("[], "):
            yield from (ResultPath.of(results, text) for text in texts)


def _paths(results: Results, formula: str) -> list[str]:
    if _PATH.fullmatch(formula):
        return [formula.casefold()]
    try:
        return paths_in(tree(results), formula)
    except SpecError:  # a word, or another question's formula about an alternative
        return _PATH.findall(formula.casefold()) if formula[0] != '"' else []
