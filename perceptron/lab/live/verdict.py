"""The request of a `code` block: what a student is told of their function, and its own boundary."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.engine.model import Network
from perceptron.experiment.results import is_trained
from perceptron.lab.picture.live import as_json
from perceptron.language import grouped, labelled, sentences, tr
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.blocks.training.replay import learning_view, weights_and_score
from perceptron.lesson.explain.algebra import derivative, plus
from perceptron.lesson.explain.cards import aside, card, step_title, step_working
from perceptron.lesson.explain.forward_pass import conventions, forward_lines, forward_notes
from perceptron.lesson.explain.loss import Chain, loss_terms, parameter
from perceptron.lesson.explain.markup import Column, Content, Row, html, table, tag
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import LOSS, THETA, Y_HAT
from perceptron.lesson.explain.numbers import digits_to_tell, meaning, show
from perceptron.lesson.explain.typesetting import as_mathml, laid_out, maths
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.programs.program import Failure, Program, first_difference, hint
from perceptron.lesson.programs.task import Task, task_of
from perceptron.lesson.programs.trial import Plain, Trial, differing, flat, parameters

_MOST_NUMBERS = 6
_LONGEST_CALL = 400  # characters
_MOST_FRAMES, _MOST_CALLS = 16, 8
_LARGEST = 1e12  # of a weight that can be drawn


def run(*, task: dict[str, Any], code: str | None = None) -> dict[str, Any] | None:
    """Without `code`, it only gets the engine's answers ready."""
    own = task_of(task["function"], as_json(task["spec"]), task["is_own"])
    if code is None:
        _ = [each.answer for each in own.trials]
        return None
    return verdict(own, Program(own.function, code), is_marked=task["is_marked"])


def verdict(task: Task, program: Program, *, is_marked: bool = True) -> dict[str, Any]:
    """What is `said`, the `html` that shows it, and any `line` at fault."""
    try:
        if is_marked:
            return _marked(task, program)
        call = _call(trial := task.others[0], program(trial))
        said = tr("✓ It runs. This page does not say whether it is right.")
        return {"said": said, "html": html([call, _printed(program)])}
    except Failure as failure:
        line, called = failure.line, _call(program.last) if program.last else None
        said = labelled(tr("Line {number}", number=line), failure) if line else str(failure)
        return {"said": f"✗ {said}", "html": html([called, _printed(program)]), "line": line}


def _marked(task: Task, program: Program) -> dict[str, Any]:
    excused = False
    for trial, theirs in filter(None, (first_difference(it, program) for it in task.trials)):
        if not trial.is_open:
            compared = _comparison(trial, theirs, _printed(program))
            said = sentences(f"✗ {_where(trial)}", hint(task, program, trial, theirs))
            return {"said": said, "html": html([_call(trial), compared, _replay(task, program)])}
        excused |= trial.is_own
    if task.is_own and task.trials[0].is_own:
        said = tr("✓ Right! It agrees with the engine on the lesson's examples, and on others.")
    else:
        said = tr("✓ Right! It agrees with the engine on every example that was tried.")
    rounding = tr(
        "Rounding settles one of the lesson's ties the other way, so your run may differ from "
        "the one on paper. That is no fault of your code."
    )
    note = aside(rounding) if excused and task.function in ("update", "train") else None
    shown = html([note, _printed(program), _replay(task, program)])
    return {"said": said, "html": shown, "right": True}


def _where(trial: Trial) -> str:
    if not trial.is_own:
        return tr("It differs from the engine on a made-up example.")
    if trial.row is not None:
        return tr("It first differs from the engine on example {number}.", number=trial.row + 1)
    if not trial.recorded:
        return tr("It differs from the engine by the end of training.")
    step = {"step": trial.step.number, "epoch": trial.step.epoch}
    return tr("It first differs from the engine at step {step}, in epoch {epoch}.", **step)


def _printed(program: Program) -> Content:
    text = program.printed
    return text and [tag("p", tr("It printed:"), class_="pc-aside"), tag("pre", text, tabindex=0)]


def _call(trial: Trial, returned: Plain = None) -> Markup:
    """As Python, so that a student can try it again."""
    given = (f"{name}={_python(value)}" for name, value in trial.arguments().items())
    call = f"{trial.function}({', '.join(given)})"
    call += "" if returned is None else f" → {_python(returned)}"
    return tag("p", tag("code", call), class_="pc-call")


def _python(value: Plain) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        text = ", ".join(map(_python, value))
        text = text if len(text) < _LONGEST_CALL else text[:_LONGEST_CALL].rpartition(" ")[0] + " …"
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return f"{value + 0:.6g}"


def _comparison(trial: Trial, returned: Plain, printed: Content) -> Markup:
    """The student's numbers beside the engine's, and the worked lines that give those."""
    theirs, ours = flat(returned), flat(trial.answer)
    is_wrong, names = differing(returned, trial.answer), _names(trial)
    order = sorted(range(len(ours)), key=lambda at: not is_wrong[at])
    if trial.function == "gradient":  # the chain rule carries a slip in the last layer to the rest
        depths = [each.depth for each, _ in _places(trial.given.network)]
        order.sort(key=lambda at: (not is_wrong[at], -depths[at]))
    rows = []
    for at in order[:_MOST_NUMBERS] if order[_MOST_NUMBERS:] else sorted(order):
        is_finite = np.isfinite(theirs[at])
        digits = digits_to_tell(theirs[at], [ours[at]] * bool(is_wrong[at] and is_finite))
        own = str(show(theirs[at].item(), digits)) if is_finite else str(theirs[at])
        cells = [names[at], own, str(show(ours[at].item(), digits)), "✓✗"[int(is_wrong[at])]]
        rows.append(Row(cells, "pc-lit" if is_wrong[at] else None))
    heads = [Column(""), Column(tr("Yours")), Column(tr("Engine")), Column("")]
    numbers = table(tr("Your numbers and the engine's"), heads, rows, ends_in_results=False)
    title = step_title(trial.step) if trial.recorded else None
    working = card(title, _working(trial, order[0]))
    return tag("div", tag("div", numbers, printed), working, class_="pc-beside")


def _places(network: Network) -> list[tuple[Neuron, int | None]]:
    """Each of the `parameters`, in order: its neuron and its input, which a bias lacks."""
    every = [each for depth in range(len(network.layers)) for each in neurons(network, depth)]
    weights = [(each, source) for each in every for source in range(each.layer.weights.shape[1])]
    return [*weights, *((each, None) for each in every)]


def _names(trial: Trial) -> list[str]:
    network = trial.given.network
    if trial.function == "loss":
        return [maths(LOSS)]
    if trial.function == "predict":
        outputs = [each.output for each in neurons(network, -1)]
        return list(map(maths, [Y_HAT] if network.activation.picks_winner else outputs))
    symbols = [parameter(*place) for place in _places(network)]
    symbols[-1] = THETA if network.learns_threshold else symbols[-1]
    if trial.function == "gradient":
        return [as_mathml(laid_out(derivative(LOSS, each))) for each in symbols]
    return list(map(maths, symbols))


def _working(trial: Trial, first_wrong: int) -> Content:
    given, network = trial.given, trial.given.network
    if trial.function in ("update", "train"):
        return step_working(trial.step, trial.training)
    lines, top = forward_lines(network, given.first, given.X[0]), given.first[-1]
    notes = [forward_notes(network, top), conventions(network, given.first, before_verdict=False)]
    if trial.function == "loss":
        terms = loss_terms(trial.training.learning_rule, network, trial.step.target, top)
        lines.append(work(LOSS, plus(*terms), trial.answer))
    elif trial.function == "gradient":
        neuron, source = _places(network)[first_wrong]
        source = 0 if source is None and neuron.layer.bias is None else source
        chain = Chain(neuron, source, trial.training.hyper, given.first, trial.step.target)
        lines += chain.worked(None)[1]
    return worked_lines(lines), aside(*notes)


def _replay(task: Task, program: Program) -> Markup | None:
    """Of the training that the student's own function does."""
    if not is_trained(results := task.results) or task.function == "loss":
        return None
    if not (view := learning_view(results, results.start)):
        return None
    run = {0: parameters(task.whole.network)}
    with suppress(Failure):
        for count, learnt in _training(task, program):
            if not abs(flat(learnt)).max() < _LARGEST:
                break
            run[count] = learnt
    counts = [list(run)[place] for place in _spaced(len(run) - 1, _MOST_FRAMES)]
    if not counts[1:]:
        return None

    def frame(place: int) -> Frame:
        network = _network(task, *run[counts[place]])
        return [view.marks(network, None)], [card(None, weights_and_score(results, network))]

    label = tr("Epoch") if task.function == "train" else tr("Step")
    slider = Control(label, [grouped(n) if n else tr("start") for n in counts], len(counts) - 1)
    said = tr("The model that your own code trains.")
    made = player("replay", [slider], [MovingFigure(view.chart, said, said)], frame, playback=True)
    return made.html(name := f"own-{task.function}", name, None, None)


def _spaced(last: int, most: int) -> list[int]:
    """From 0 to `last`, and closest at the start, where learning is quickest."""
    if last < most:
        return list(range(last + 1))
    return [0, *np.unique(np.geomspace(1, last, most).round()).astype(int).tolist()]


def _training(task: Task, program: Program) -> Iterator[tuple[int, Plain]]:
    """After some epochs, or each step that changes something. `gradient` makes plain descent."""
    arguments = Trial("train", task.whole).arguments
    w, b, X, y, rate, epochs = arguments().values()
    if task.function == "train":
        for count in _spaced(epochs, _MOST_CALLS)[1:]:
            yield count, program.returns(arguments() | {"epochs": count}, (w, b))
        return
    for step in range(epochs * len(X)):
        old, row = (w, b), step % len(X)
        given = {"w": deepcopy(w), "b": deepcopy(b), "x": X[row].copy(), "y": y[row].copy()}
        if task.function == "update":
            w, b = program.returns(given | {"rate": rate}, old)
        else:
            w, b = _descended(old, program.returns(given, old), rate)
        if (flat(old) != flat((w, b))).any():
            yield step + 1, (w, b)


def _descended(value: Plain, gradient: Plain, rate: float) -> Plain:
    if isinstance(value, list | tuple):
        return [_descended(*pair, rate) for pair in zip(value, gradient, strict=True)]
    return value - rate * gradient


def _network(task: Task, w: Plain, b: Plain) -> Network:
    """On the raw inputs, in the lesson's arithmetic. Any bias is kept, so that a slip shows."""
    start = task.whole.network
    weights, biases = (w, b) if start.hidden else ([np.atleast_2d(w)], [np.atleast_1d(b)])
    layers = zip(start.layers, weights, biases, strict=True)
    network = replace(start, layers=tuple(replace(it, weights=w, bias=b) for it, w, b in layers))
    if start.learns_threshold:
        network = replace(network.with_top(weights[-1], None), threshold=float(biases[-1][0]))
    if start.exact:
        on_paper = np.frompyfunc(meaning, 1, 1)
        network = replace(network.map(on_paper), threshold=meaning(network.threshold))
    return task.results.whole(network)
