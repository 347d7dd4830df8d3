"""What the lab shows. A build draws it once, and a browser again after every change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.engine.model import Network
from perceptron.engine.trace import Step
from perceptron.experiment.paths.conditions import Condition, bounds, conditions
from perceptron.experiment.paths.formulas import Tree
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.results import Results
from perceptron.experiment.rounding_noise import on_paper, score_on_paper
from perceptron.lab.picture.plane import HandLine, LabPlane
from perceptron.language import grouped, labelled, listed, sentences, tr, tr_plural
from perceptron.lesson.explain.cards import aside, card, step_title, step_working
from perceptron.lesson.explain.markup import classes, html, tag
from perceptron.lesson.explain.names import input_labels, naming_step, parameters, unbroken
from perceptron.lesson.explain.numbers import joined, show
from perceptron.lesson.explain.score_claims import (
    amount,
    part_of,
    performance,
    quantity,
    score_cell,
    score_heading,
)
from perceptron.lesson.explain.training_claims import outcome, scaling
from perceptron.lesson.figures import svg
from perceptron.lesson.figures.marks import Chart, rings
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.series import measure_words, series_chart
from perceptron.lesson.figures.views.unit_pictures import MOST_FEATURES, unit_network
from perceptron.read.spec.scalars import as_number, is_number


@dataclass(frozen=True, eq=False)
class Panels:
    """Each is HTML, and is empty where it has nothing to show."""

    name: str  # keeps the SVGs' ids apart from the page's others
    results: Results
    view: LabPlane
    goal_paths: Mapping[str, Any]
    task: str | None = None
    line: HandLine | None = None
    row: int = 0  # the step of the last epoch to show, from 1; 0 shows the finished run
    chosen: Sequence[float] | None = None  # the keyboard's cursor, in pixels

    @cached_property
    def steps(self) -> list[Step]:
        """Those of the last epoch that are on record, up to `row`."""
        if not (self.row and (training := on_paper(self.results).training)):
            return []
        steps = [step for step in training.steps if step.epoch == training.epochs]
        return steps[: self.row] if self.row <= len(steps) else []

    @cached_property
    def model(self) -> Network:
        return self.results.whole(self.steps[-1].after) if self.steps else self.results.network

    @cached_property
    def met(self) -> list[bool]:
        """For each condition of the goal. None is met in the middle of an epoch."""
        return [not self.steps and _is_met(it, self.results) for it in conditions(self.goal_paths)]

    def plane(self) -> Markup:
        assert self.results.rows
        stepped = self.results.rows.index[[step.row for step in self.steps[-1:]]]
        key = tr("Chosen") if self.chosen else tr("Current input") if self.steps else None
        ringed = [self.chosen] if self.chosen else self.view.pixels[stepped]
        ring = rings(ringed, 40, "amber", key=key)
        inputs = listed(input_labels(self.results))
        alt = tr("The examples and the model, by {inputs}.", inputs=inputs)
        return self._figure("plane", self.view.chart(self.model, self.line, ring), alt)

    def scores(self) -> Markup:
        results, training = self.results, self.results.training
        assert results.rows
        tiles = {tr("Epoch"): grouped(training.epochs)} if training else {}
        parts = [(rows, rows.score) for rows in (results.rows, results.test) if rows]
        if self.steps:
            parts = [(results.rows, now)] if (now := results.statistics.score(self.model)) else []
        tiles |= {score_heading(it, part_of(results, rows)): score_cell(it) for rows, it in parts}
        for path, (_, score) in zip(("score.loss", "test.loss"), parts, strict=False):
            if training and training.learning_rule.descends and score.loss is not None:
                tiles[quantity(path)] = str(show(score_on_paper(results, score).loss or 0))
        shown = (tag("div", tag("dt", name), tag("dd", value)) for name, value in tiles.items())
        model, said = self.model, []
        if model.single and model.top.weights.size <= 3 and not results.spec.model.kernel:
            said.append(tr("Now {parameters}.", parameters=unbroken(parameters(model))))
        if training and training.outcome != "stopped" and not self.steps:
            said.append(outcome(results))
        line = None if self.steps else self.line
        yours = line and tag("p", line.against_model(results.rows), class_="pc-green")
        return html([tag("dl", shown), yours, aside(*said)])

    def goal(self) -> Markup:
        if not self.met:
            return Markup()
        is_reached, items = all(self.met), map(_goal_item, conditions(self.goal_paths), self.met)
        title = tag("p", tr("Goal reached") if is_reached else tr("Your goal"), class_="pc-title")
        asked = tag("p", self.task) if self.task else tag("ul", items)
        return tag("div", title, asked, class_=classes("pc-goal", is_reached and "pc-reached"))

    def network(self) -> Markup:
        is_plain = not (self.model.hidden or self.results.spec.features)
        if is_plain or len(self.results.as_seen.features) > MOST_FEATURES:
            return Markup()
        alt = tr("Each square shows one unit's output over the plane, bolder where it is higher.")
        return self._figure("network", unit_network(self.results, self.model, self.view.plot), alt)

    def curves(self) -> Markup:
        if not (training := self.results.training):
            return Markup()
        counts = not training.learning_rule.descends and bool(self.results.classes)
        own = training.mistakes if counts else training.loss
        held_out = training.test_wrong if counts else training.test_loss
        lines = {
            name: (range(1, len(whole) + 1), whole)
            for name, values in ((tr("Training"), own), (tr("Test"), held_out))
            if len(whole := values[: training.epochs - bool(self.steps)])
        }
        axis, alt = measure_words(counts)
        if lines:
            chart = series_chart(lines, tr("Epoch"), axis, counts=counts)
        else:
            across, up = Axis(tr("Epoch"), 0, 10, whole=True), Axis(axis, 0, 1, whole=counts)
            chart = Plot(across, up, height=190).chart([])
        return self._figure("curves", chart, alt)

    def working(self) -> Markup:
        if not (self.steps and (training := self.results.training)):
            return Markup()
        # A batch is found by counting back through the steps, so they are numbered as they stand.
        steps = [replace(step, number=n) for n, step in enumerate(self.steps, start=1)]
        with naming_step(steps[-1]):
            worked = step_working(steps[-1], replace(training, steps=steps))
            return card(step_title(self.steps[-1]), worked, aside(scaling(self.results)))

    def summary(self) -> str:
        """For a screen reader."""
        results = self.results
        if self.steps:
            return step_title(self.steps[-1])
        parts = [rows for rows in (results.rows, results.test) if rows]
        return sentences(
            *(performance(rows.score, part_of(results, rows)) for rows in parts),
            self.line.against_model(parts[0]) if self.line else None,
            tr("Goal reached") if self.met and all(self.met) else None,
        )

    @np.errstate(all="ignore")
    def drawn(self, *names: str) -> dict[str, Markup]:
        """The panels of those names, or all of them."""
        every = ("plane", "scores", "goal", "network", "curves", "working")
        return {name: getattr(self, name)() for name in names or every}

    def _figure(self, part: str, chart: Chart, alt: str) -> Markup:
        drawing = svg.inline(svg.draw(chart), f"{self.name}-{part}", alt)
        return tag("figure", drawing, class_="pc-figure")


def _goal_item(condition: Condition, met: bool) -> Markup:
    progress = tr("Done") if met else tr("Not yet")
    tick = tag("span", "✓" if met else "○", role="img", aria_label=progress)
    return tag("li", tick, _in_words(condition), class_=classes(met and "pc-green"))


def goal_tree(results: Results) -> Tree:
    """The results, with the sizes that a goal may bound."""
    branches = tree(results)
    units = sum(len(layer.weights) for layer in results.network.hidden)
    return {"features": branches["inputs"], "units": units} | branches


def _is_met(condition: Condition, results: Results) -> bool:
    """A result that is absent, as `test.wrong` is with nothing held out, meets no condition."""
    try:
        return not condition.miss(goal_tree(results))
    except ValueError:
        return False


def _in_words(condition: Condition) -> str:
    path, wanted = condition.path.casefold(), condition.wanted
    is_zero = isinstance(wanted, str) and is_number(wanted) and as_number(wanted) == 0
    low, high = bounds(wanted) or (None, None)
    most = 0 if is_zero else high if low is None else None
    count = int(most or 0)
    match path, most:
        case "score.wrong", 0:
            return tr("No mistakes on the training examples")
        case "test.wrong", 0:
            return tr("No mistakes on the test examples")
        case "units", 0:
            return tr("No hidden units")
        case "score.wrong", _ if most is not None:
            return tr_plural("At most {count} mistake", "At most {count} mistakes", count)
        case "features", _ if most is not None:
            return tr_plural("At most {count} feature", "At most {count} features", count)
        case "units", _ if most is not None:
            return tr_plural("At most {count} hidden unit", "At most {count} hidden units", count)
        case "train.outcome", _ if str(wanted).casefold() == "converged":
            return tr("Training converges")
    names = {"features": tr("Features"), "units": tr("Hidden units")}
    names |= {"model.weights": tr("Weights"), "model.bias": tr("Bias")}
    if low is not None and high is not None:
        wanted = tr("between {low} and {high}", low=amount(path, low), high=amount(path, high))
    elif high is not None:
        wanted = tr("at most {number}", number=amount(path, high))
    elif low is not None:
        wanted = tr("at least {number}", number=amount(path, low))
    return labelled(names.get(path) or quantity(path), _value(wanted))


def _value(wanted: object) -> str:
    if isinstance(wanted, list):
        return f"({joined(list(map(_value, wanted)))})"
    return str(show(as_number(wanted)) if is_number(str(wanted)) else wanted)
