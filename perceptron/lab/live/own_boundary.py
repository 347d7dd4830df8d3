"""A replay of the training that a student's own function does."""

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

import numpy as np
from markupsafe import Markup, escape

from perceptron.engine.model import Network
from perceptron.experiment.analysis.worked_cases import example
from perceptron.language import grouped, sentences, tr
from perceptron.lesson.blocks.model.boundary import live_boundary
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain.cards import card
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.names import parameters as in_words
from perceptron.lesson.explain.numbers import meaning
from perceptron.lesson.explain.score_claims import performance
from perceptron.lesson.figures.views import View
from perceptron.lesson.figures.views.response import Response
from perceptron.lesson.programs.program import Failure, Program
from perceptron.lesson.programs.signature import Plain, flat, parameters, with_parameters
from perceptron.lesson.programs.task import Task
from perceptron.lesson.programs.trial import Trial

_MOST_FRAMES, _MOST_CALLS = 16, 8
_LARGEST = 1e12  # of a weight that can be drawn


def own_boundary(task: Task, program: Program) -> Markup | None:
    results = task.results
    if task.function in ("predict", "loss") or not (view := _view(task)):
        return None
    run = {0: parameters(task.whole.network)}
    with suppress(Failure):
        for count, learnt in (_by_epoch if task.function == "train" else _by_step)(task, program):
            if not abs(flat(learnt)).max() < _LARGEST:
                break
            run[count] = learnt
    counts = [list(run)[place] for place in _spaced(len(run) - 1, _MOST_FRAMES)]
    if not counts[1:]:
        return None

    def frame(place: int) -> Frame:
        network = _network(task, run[counts[place]])
        score = results.statistics.score(network)
        now = tr("Now {parameters}.", parameters=in_words(network)) if network.single else None
        said = sentences(now, performance(score) if score else None)
        return [view.marks(network, None)], [card(None, tag("p", said))]

    label = tr("Epoch") if task.function == "train" else tr("Step")
    slider = Control(label, [grouped(n) if n else tr("start") for n in counts], len(counts) - 1)
    said = tr("The model that your own code trains.")
    made = player("replay", [slider], [MovingFigure(view.chart, said, said)], frame, playback=True)
    held = f'data-held-frames="{escape(made.frames.partition("=")[2])}"'
    shown = made.html(name := f"own-{task.function}", name, "", None)
    return Markup(re.sub(r'data-frames="[^"]*"', lambda _: held, shown))


def _view(task: Task) -> View | None:
    results = task.results
    if results.network.inputs == 1 and not results.classes:
        held = example(results).x
        return Response(results, 0, [(results.start, held)], held)
    return live_boundary(results)


def _spaced(last: int, most: int) -> list[int]:
    """From 0 to `last`, and closest at the start, where learning is quickest."""
    if last < most:
        return list(range(last + 1))
    return [0, *np.unique(np.geomspace(1, last, most).round()).astype(int).tolist()]


def _by_epoch(task: Task, program: Program) -> Iterator[tuple[int, Plain]]:
    like = parameters(task.whole.network)
    arguments = Trial("train", task.whole).arguments
    for epochs in _spaced(task.whole.options.epochs, _MOST_CALLS)[1:]:
        yield epochs, program(arguments() | {"epochs": epochs}, like)


def _by_step(task: Task, program: Program) -> Iterator[tuple[int, Plain]]:
    """Only the steps that change something. With `gradient`, they are plain descent."""
    w, b, X, y, rate, epochs = Trial("train", task.whole).arguments().values()
    for step in range(epochs * len(X)):
        old, row = (w, b), step % len(X)
        arguments = {"w": deepcopy(w), "b": deepcopy(b), "x": X[row].copy(), "y": y[row].copy()}
        if task.function == "update":
            w, b = program(arguments | {"rate": rate}, old)
        else:
            w, b = _descended(old, program(arguments, old), rate)
        if (flat(old) != flat((w, b))).any():
            yield step + 1, (w, b)


def _descended(value: Plain, gradient: Plain, rate: float) -> Plain:
    if isinstance(value, list | tuple):
        return [_descended(*pair, rate) for pair in zip(value, gradient, strict=True)]
    return value - rate * gradient


def _network(task: Task, learnt: Plain) -> Network:
    """On the raw inputs, and in the lesson's arithmetic."""
    network = with_parameters(task.whole.network, *learnt)
    if task.whole.network.exact:
        on_paper = np.frompyfunc(meaning, 1, 1)
        network = replace(network.map(on_paper), threshold=meaning(network.threshold))
    return task.results.whole(network)
