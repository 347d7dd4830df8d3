"""All that a student needs to write a function: the model, the rule, and what goes in and out."""

from collections.abc import Iterator

from markupsafe import Markup

from perceptron.engine.model import Network
from perceptron.language import listed, sentences, tr
from perceptron.lesson.explain.markup import html, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import ALPHA, LOSS, PHI, THETA, Y_HAT, X, Y
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.tables import Column, Row, table
from perceptron.lesson.programs.task import Task
from perceptron.lesson.programs.trial import described
from perceptron.lesson.questions.rule import own_targets, the_loss, the_rule
from perceptron.lesson.questions.statements import FINE, computes, paragraph, setting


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
    return html([map(setting, said), paragraph(tag("b", _ask(task))), _arguments(task)])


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


def _ask(task: Task) -> str:
    name = tag("code", task.function)
    return {
        "predict": tr("Write {name}, which gives the model's output for one input.", name=name),
        "update": tr("Write {name}, which takes one step of training on one example.", name=name),
        "train": tr("Write {name}, which takes the examples in order, in each epoch.", name=name),
        "loss": tr("Write {name}, which gives the loss on one example.", name=name),
        "gradient": tr("Write {name}, which differentiates the loss on one example.", name=name),
    }[task.function]


def _arguments(task: Task) -> Markup:
    trial, network = task.others[0], task.whole.network
    arguments, meanings = trial.arguments(), _meanings(task)
    rows = [
        Row([tag("code", name), meanings[name], tag("code", _type(task, name, value))])
        for name, value in arguments.items()
    ]
    w, b = (tag("code", name) for name in list(arguments)[:2])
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


def _type(task: Task, name: str, value: object) -> str:
    has_rows = task.function == "train" and name in ("X", "y")
    return described(value).replace("[1", "[n", 1) if has_rows else described(value)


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
