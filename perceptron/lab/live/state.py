"""All that a student has done in the lab, and its results. A link holds it, so it is untrusted."""

import json
from functools import lru_cache
from math import exp
from pathlib import Path
from random import Random
from typing import Any, Literal, Self

from pydantic import Field

from perceptron import limits
from perceptron.engine.fast.resumable import Resumable
from perceptron.experiment.results import Results
from perceptron.experiment.single_run import run_on
from perceptron.faults import SpecError
from perceptron.lab.picture.lab_spec import Typed, check_fit, check_size, lab_spec, typed
from perceptron.lab.picture.plane import HandLine, Pair
from perceptron.read.data.dataset import Dataset
from perceptron.read.data.load import load
from perceptron.read.spec.scalars import Number, Whole
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.section import Section
from perceptron.read.spec.source import parse

_KEYS = {"inputs", "classes", "output", "features", "model", "train", "arithmetic", "data"}
_MOST_CHARACTERS = 100_000


def _hills(x: float, y: float) -> float:
    """Two hills and two hollows, set crosswise."""
    return sum(a * b * exp(-((x - a) ** 2 + (y - b) ** 2)) for a in (-1, 1) for b in (-1, 1))


SURFACES: dict[str, Any] = {"plane": lambda x, y: (x + y) / 4, "hills": _hills}


class Surface(Section):
    """Made-up rows with a number to predict. Its keys are `data.generate`'s, to share menus."""

    shape: Literal["plane", "hills"]
    rows: Whole = Field(100, ge=2, le=limits.LAB_ROWS.most)
    noise: Number | None = None
    seed: Whole = Field(0, ge=0)

    def drawn(self) -> list[list[str]]:
        random, rows = Random(self.seed), []
        for _ in range(self.rows):
            x, y = (round(random.uniform(-2, 2), 2) for _ in "xy")
            target = SURFACES[self.shape](x, y) + random.gauss(0, float(self.noise or 0))
            rows.append(typed([each + 0.0 for each in (x, y, round(target, 2))]))  # no −0
        return rows


class State(Section):
    spec: Typed
    row: Whole = Field(0, ge=0)  # of the last epoch, from 1, while the student steps through it
    line: HandLine | None = None
    heights: Pair | None = None  # the scale of a predicted number
    surface: Surface | None = None  # what the rows were drawn from, until one is touched

    @property
    def made(self) -> Typed:
        """How the points were made up, if they were."""
        return dict(typed(self.surface) if self.surface else self.spec["data"].get("generate", {}))

    @property
    def penalty(self) -> str:
        return next((it for it in ("l1", "l2") if self.spec["train"].get(it, "0") != "0"), "none")

    @property
    def features(self) -> list[str]:
        return list(self.spec.get("features") or self.spec["inputs"])

    def written(self) -> Typed:
        return {"spec": self.spec, **typed(dict(self) | {"spec": None, "row": self.row or None})}

    def validated(self) -> Spec:
        """Only what the lab itself writes is let in. So no file is named, and nothing repeats."""
        spec, data = Spec.model_validate(self.spec), self.spec.get("data")
        has_points = isinstance(data, dict) and list(data) in (["rows"], ["generate"])
        is_ours = has_points and self.spec.keys() <= _KEYS
        is_repeated = spec.train and spec.train.model_fields_set & {"runs", "folds"}
        features = spec.features or []
        if is_repeated or not (is_ours and spec.data and isinstance(features, list)):
            raise SpecError((), "The lab did not write this spec.")
        rows = spec.data.generate.rows if spec.data.generate else len(spec.data.rows or ())
        check_size(spec, rows, len(set(spec.classes.values())), len(features))  # before any is made
        return spec

    def with_keys(self, section: str | None = None, /, **keys: Any) -> Self:
        """With these keys of the spec, or of one section, changed. None removes a key."""
        old = self.spec.get(section, {}) if section else self.spec
        new = {key: each for key, each in (old | keys).items() if each is not None}
        spec = self.spec | {section: new} if section else new
        return self.replace(spec=spec, row=0, surface=None if "data" in keys else self.surface)

    def with_train(self, **keys: Any) -> Self:
        """A lab with no training stays so."""
        return self.with_keys("train", **keys) if "train" in self.spec else self


def results_of(state: State, seconds: float) -> Results:
    """Training stops after so many seconds, and the next call goes on from there."""
    spec = state.validated()
    data = _loaded(untrained := json.dumps(state.with_keys(train=None).spec))
    trainer = _trainer(untrained, repr(spec.train and vars(spec.train) | {"epochs": 0}))
    with trainer.used(seconds, traces_last_epoch=state.row > 0):
        results = run_on(spec, data.features, data)
    check_fit(results)
    return results


def from_link(text: str) -> State:
    """Its JSON is read as a spec's file is: every value becomes text, and every limit holds."""
    if len(text) > _MOST_CHARACTERS:
        raise SpecError((), "The link is too long.")
    state = State.model_validate(parse(text, Path("link")).tree)
    # A spec can be typed in many ways, and the lab's controls edit only its own.
    return state.replace(spec=lab_spec(results_of(state.replace(row=0), 0)))


@lru_cache(maxsize=2)
def _loaded(spec: str) -> Dataset:
    return load(Spec.model_validate(json.loads(spec)))


@lru_cache(maxsize=8)  # so that Undo is at once
def _trainer(spec: str, train_but_for_epochs: str) -> Resumable:
    return Resumable()
