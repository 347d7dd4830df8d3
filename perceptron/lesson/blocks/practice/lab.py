from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from markupsafe import Markup
from pydantic import Field

from perceptron.experiment.paths.conditions import Condition, conditions
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.lab.picture.lab_spec import DESCENT_MENUS, check_fit, lab_spec, takes_a_line
from perceptron.lab.picture.live import NEEDS_ENGINE, as_json, button, live, live_name, status
from perceptron.lab.picture.panels import Panels, goal_tree
from perceptron.lab.picture.plane import LabPlane
from perceptron.language import tr
from perceptron.lesson.blocks.block import Block, SomeOf, refuse_if_private
from perceptron.lesson.blocks.output import Outputs
from perceptron.lesson.explain.markup import classes, tag
from perceptron.lesson.explain.numbers import show
from perceptron.read.spec.scalars import Flag, Line, read_at
from perceptron.read.spec.schema import Named

_MODEL = ("features", "layers", "activation")
_TRAINED = ("play", "test", "rule", "rate", "penalty", *DESCENT_MENUS, *_MODEL)
_EVERY = ("points", "line", "data", "weights", *_TRAINED)
Control: Any = Literal[*_EVERY, "all"]


class Lab(Block):
    """The experiment, live: move its points, change its settings and watch it learn."""

    needs = "data"
    shorthand = "controls"

    controls: SomeOf[Control] = Field(
        [], description="What a student can change. Omitted: a few that suit the lesson."
    )
    goal: Annotated[dict[str, Any], Named] = Field(
        {},
        description="Conditions, written as `expect` is, which the page checks. `features` and "
        "`units` count the features and the hidden units.",
    )
    task: Line | None = Field(None, description="The goal in your own words.")
    figure: Flag = Field(True, description="With `no`, only a button shows until it is pressed.")

    @staticmethod
    def suits(results: Results) -> bool:
        with suppress(SpecError):
            if results.data and not results.private:
                check_fit(results)
                return True
        return False

    def check(self, results: Results) -> None:
        refuse_if_private(results, "`lab` puts every row into the page")
        check_fit(results)
        for name in self.controls:
            if cause := _unsuited(name, results):
                raise SpecError(("controls",), cause)
        if self.task and not self.goal:
            raise SpecError(("task",), "`task` words a `goal`. Add one, such as {score.wrong: 0}.")
        for condition in conditions(self.goal):
            read_at(("goal", *condition.key), partial(_check_goal, results), condition)

    def render(self, results: Results) -> Outputs:
        results = replace(results, cases={}, compare={})
        asked = _EVERY if "all" in self.controls else self.controls or _usual(results)
        controls = [name for name in asked if not _unsuited(name, results)]
        options: dict[str, object] = {"controls": controls, "goal": self.goal, "task": self.task}
        options["values"] = results.spec.values if self.goal else {}
        options["epochs"] = results.spec.train.epochs if results.spec.train else 0
        options["saves"] = results.spec.downloads is None or "spec" in results.spec.downloads
        name = live_name("lab", self.model_dump(exclude_defaults=True, exclude={"figure"}))
        spec = lab_spec(results)
        options |= {"inputs": list(spec["inputs"]), "features": spec.get("features", [])}
        panels = self.figure and Panels(name, results, LabPlane(results), self.goal, self.task)
        shown = panels.drawn() if panels else {}

        def part(key: str, **attributes: object) -> Markup:
            return tag("div", shown.get(key), data_part=key, **attributes)

        start = button("start", tr("Open the lab"), data_wakes="click")
        refused = tr("That does not work with these examples and settings, so nothing has changed.")
        said = status(
            tr("Change this experiment, and see what the model does."),
            class_="pc-aside",
            data_unread=tr("This link is damaged, so the lab starts as the lesson has it."),
            data_earlier=tr("Undo brings back what you did here before."),
            data_number=tr("Type a weight as a number, such as {example}.", example=show(-0.25)),
            data_refused=refused,
        )
        weights = tag("details", tag("summary", tr("Weights")), part("weights"))
        lab = live(
            "lab",
            name,
            tag("div", start, said, **NEEDS_ENGINE),
            part("bar"),
            tag(
                "div",
                part("working", tabindex=0),
                part("goal"),
                part("settings"),
                tag("div", part("plane", data_wakes="pointerup"), part("tools"), class_="pc-board"),
                tag("div", map(part, ("scores", "network", "curves")), class_="pc-gauges"),
                weights if "weights" in controls else None,
                class_="pc-stage",
            ),
            class_=classes("pc-lab", not self.figure and "pc-folded pc-needs-engine"),
            data_options=as_json(options | {"name": name}),
            data_start=as_json({"spec": spec}),
        )
        yield tag("div", lab, class_="pc-figure") if self.figure else lab


def _usual(results: Results) -> list[str]:
    network, training = results.network, results.training
    return [
        "points",
        "play",
        *["line"] * network.linear,
        *["rate"] * bool(training and training.learning_rule.descends),
        *["features"] * bool(results.spec.features and len(results.as_seen.features) <= 9),
        *["layers", "activation"] * bool(network.hidden),
    ]


def _check_goal(results: Results, condition: Condition) -> None:
    if condition.path.casefold().partition(".")[0] in ("cases", "compare", "runs", "folds"):
        raise ValueError(f"The lab runs one model once, so it has no `{condition.path}`.")
    if not results.is_dry_run:
        condition.miss(goal_tree(replace(results, cases={}, compare={}, runs=None, folds=None)))


def _unsuited(control: str, results: Results) -> str:
    """Why this control cannot be offered, if it cannot."""
    if control in _TRAINED and not results.training:
        return f"The control `{control}` needs `train` in the spec."
    if control == "line" and len(results.classes) > 2:
        return "One `line` cannot part more than two classes."
    if control == "line" and not takes_a_line(results):
        return "One `line` cannot stand for a number that is predicted from two inputs."
    if control == "weights" and results.spec.model.kernel:
        return "A `kernel` has counts, which start at 0, in place of `weights`."
    if control == "rule" and not results.classes:
        return "A model that predicts a number has only one `rule` to choose from."
    return ""
