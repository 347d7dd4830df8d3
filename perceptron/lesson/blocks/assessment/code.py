"""A function to write, stated in full: the model, the rule, and what goes in and out."""

from collections.abc import Iterator, Sequence
from typing import Self
from zlib import crc32

from markupsafe import Markup
from pydantic import Field

from perceptron.engine.model import Network
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.lab.picture.live import as_json, button, live, status
from perceptron.language import listed, sentences, tr
from perceptron.lesson.blocks.assessment.assessment import Assessment, folded
from perceptron.lesson.blocks.block import OneOf
from perceptron.lesson.explain.markup import Column, Content, Row, html, table, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import ALPHA, LOSS, PHI, THETA, Y_HAT, X, Y
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.programs.task import Task, task_for
from perceptron.lesson.programs.trial import Function, described
from perceptron.lesson.questions.checksums import checksum
from perceptron.lesson.questions.layout import control
from perceptron.lesson.questions.question import OpenPart, Question
from perceptron.lesson.questions.rule import own_targets, the_loss, the_rule
from perceptron.lesson.questions.statements import FINE, computes, paragraph, setting
from perceptron.read.spec.scalars import Text


class Code(Assessment):
    """The student writes a function in Python, and Run checks it against the engine."""

    shorthand = "write"

    write: OneOf[Function] = Field("predict", description="Which function, of this model and rule.")
    solution: Text = Field("", description="Your own program, shown and never run.")

    _is_secret: bool = False  # its page hides answers, which the lesson's numbers could give away
    _place: int = 0  # among its page's blocks that ask for the same

    def among(self, others: Sequence[Assessment], above: object) -> Self:
        placed = super().among(others, above)
        placed._is_secret = any(each.hides_answers for each in others)
        alike = [it for it in others if isinstance(it, Code) and it._name == self._name]
        placed._place = next(at for at, each in enumerate(alike) if each is self)
        return placed

    @property
    def _name(self) -> str:
        """No wording has a part in it, so that a student's code outlasts the teacher's edits."""
        return f"{crc32(f'code {self.write} {self.of} {self._place}'.encode()):08x}"

    def check(self, results: Results) -> None:
        if results.spec.model.kernel:
            cause = "`code` is about weights, and a `kernel` has counts in their place."
            raise SpecError((), cause)
        if self.write == "predict":
            return
        if not (training := results.training):
            raise SpecError((), f"`{self.write}` needs `train` in the spec. Or ask for `predict`.")
        if self.write in ("loss", "gradient") and not training.learning_rule.descends:
            cause = f"The `{training.rule}` rule descends no loss."
            raise SpecError((), f"{cause} Add a `loss` under `train`, or ask for `update`.")
        if self.write == "update" and training.hyper.optimizer.remembers:
            cause = "This optimizer remembers earlier steps, and `update` is given only one."
            raise SpecError((), f"{cause} Ask for `train` or `gradient`.")

    def task(self, results: Results) -> Task:
        return task_for(self.write, results, is_secret=self._is_secret)

    def questions(self, results: Results, sheet: str | None = None) -> list[Question]:
        task, program = self.task(results), self.solution.strip("\n")
        box = OpenPart(tr("Code"), starter(task))
        solution = tag("pre", tag("code", program)) if program else None
        return [Question("code", statement(task), [box], lambda: solution, marks=self.marks)]

    def warning(self) -> str:
        return tr("Delete your code, and start again?")

    def boxes(self, question: Question, results: Results) -> Content:
        task, name = self.task(results), self._name
        box = tag("div", control(question, question.parts[0], name))
        saved = {"data_question" if self.answers else "data_unmarked": name}
        keys = tr("Tab indents, Esc and then Tab leaves the box, and Ctrl+Enter runs it.")
        run = button("run", tr("Run"), data_wakes="click")
        asked = {"function": self.write, "spec": task.spec, "is_own": task.is_own}
        running = live(
            "code",
            f"code-{name}",
            tag("pc-answer", box, **saved, data_checksum=checksum(question), data_wakes="focusin"),
            tag("div", run, tag("span", keys, class_="pc-aside"), class_="pc-run pc-needs-engine"),
            status(),
            tag("div", data_part="verdict"),
            class_="pc-program",
            data_task=as_json(asked | {"is_marked": self.answers}),
            data_overran="✗ " + tr("It ran for too long, so it was stopped. Does every loop end?"),
            data_crashed="✗ " + tr("Your code stopped Python. Run will start it again."),
        )
        return running, folded(question.solution) if self.answers else None


def starter(task: Task) -> str:
    names = ", ".join(task.others[0].arguments())
    return f"import numpy as np\n\ndef {task.function}({names}):\n    ...\n"


def statement(task: Task) -> Markup:
    network, training = task.whole.network, task.results.training
    said = [sentences(*_model(network))]
    if training and task.function in ("update", "train"):
        said.append(the_rule(training, len(task.whole.X)))
    elif training:
        rule = training.learning_rule
        said.append(sentences(the_loss(rule, network), own_targets(network, rule)))
    name = tag("code", task.function)
    ask = {
        "predict": tr("Write {name}, which gives the model's output for one input.", name=name),
        "update": tr("Write {name}, which takes one step of training on one example.", name=name),
        "train": tr("Write {name}, which takes the examples in order, in each epoch.", name=name),
        "loss": tr("Write {name}, which gives the loss on one example.", name=name),
        "gradient": tr("Write {name}, which differentiates the loss on one example.", name=name),
    }[task.function]
    return html([map(setting, said), paragraph(tag("b", ask)), _arguments(task)])


def _model(network: Network) -> Iterator[str]:
    for depth, layer in enumerate(network.layers):
        if depth < len(network.hidden):
            yield tr("Take hidden layer {number}.", number=depth + 1)
        elif network.hidden:
            yield tr("Then take the output layer.")
        elif network.single:
            yield tr("The model is one neuron.")
        else:
            yield tr("The model is a layer of {count} neurons.", count=len(layer.weights))
        yield computes(network, depth)
        fixed = [each for each in neurons(network, depth) if each.theta]
        if fixed and not (fixed[0].is_output and network.learns_threshold):
            values = dict.fromkeys(equals(each.theta, each.threshold, FINE) for each in fixed)
            yield tr("Here {formula}.", formula=listed(values, len(values)))


def _arguments(task: Task) -> Markup:
    trial, network = task.others[0], task.whole.network
    types = {name: described(value) for name, value in trial.arguments().items()}
    if task.function == "train":  # which has any number of rows
        types |= {name: types[name].replace("[1", "[n", 1) for name in "Xy"}
    meanings = _meanings(task)
    rows = [Row([tag("code", name), meanings[name], tag("code", types[name])]) for name in types]
    w, b = (tag("code", name) for name in list(types)[:2])
    result = {
        "predict": tr("The output {output}", output=Y_HAT),
        "loss": tr("The loss {loss}", loss=LOSS),
        "gradient": tr("The gradients of {loss} by {w} and by {b}", loss=LOSS, w=w, b=b),
    }.get(task.function, tr("The new {w} and {b}", w=w, b=b))
    rows.append(Row([tag("code", "return"), result, tag("code", described(trial.answer))]))
    heads = [Column(each, words=True) for each in (tr("Name"), tr("Meaning"), tr("Type"))]
    notes = sentences(
        tr("The arrays are NumPy arrays."),
        None if network.single else tr("A matrix of weights has a row for each neuron."),
        tr("The lists have an entry for each layer.") if network.hidden else None,
    )
    listing = table(tr("The function's arguments"), heads, rows, ends_in_results=False)
    return listing + tag("p", notes, class_="pc-aside")


def _meanings(task: Task) -> dict[str, str]:
    network = task.whole.network
    inputs = PHI if network.sees_features else X
    return {
        "w": tr("The weights"),
        "theta": tr("The threshold {threshold}", threshold=THETA),
        "b": _biases(network),
        "x": tr("The input {input}", input=inputs),
        "X": tr("A row {input} for each example", input=inputs),
        "y": _targets(task) if task.hyper else "",
        "rate": tr("The rate {rate}. Other values are tried too.", rate=ALPHA),
        "epochs": tr("How many epochs"),
    }


def _biases(network: Network) -> str:
    lacking = [layer.bias is None for layer in network.layers]
    lacking[-1] &= not network.learns_threshold
    if not network.hidden and any(lacking):
        return tr("Always 0, since the model has no bias")
    threshold = tr("(the last is the threshold {threshold})", threshold=THETA)
    return sentences(
        tr("The bias") if network.single else tr("The biases"),
        tr("(always 0 in a layer that has none)") if any(lacking) else None,
        threshold if network.learns_threshold else None,
    )


def _targets(task: Task) -> str:
    values = {float(each) for trial in task.others for each in trial.targets.flat}
    if not (task.results.classes and len(values) == 2):
        return tr("The target {target}", target=Y)
    named = {"target": Y, "low": show(min(values)), "high": show(max(values))}
    if task.whole.network.outputs == 1:
        return tr("The target {target}: {low} or {high}", **named)
    return tr("The target {target}: {high} for the true class, and {low} for the others", **named)
