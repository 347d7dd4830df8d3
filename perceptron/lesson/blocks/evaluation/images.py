from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import ceil, floor
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.metrics import (
    class_counts,
    influence,
    of_every_class,
    worst_mistakes,
)
from perceptron.experiment.results import Results, Rows, WithData
from perceptron.faults import SpecError
from perceptron.language import grouped, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, SomeOf
from perceptron.lesson.blocks.output import Figure, Output, Outputs, figure
from perceptron.lesson.explain import style
from perceptron.lesson.explain.cards import aside
from perceptron.lesson.explain.names import class_name
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Symbol
from perceptron.lesson.explain.numbers import show, vector
from perceptron.lesson.figures.geometry import Coordinates, rectangle
from perceptron.lesson.figures.lettering import fitted
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke
from perceptron.read.spec.scalars import Whole, at_most

PictureKind = Literal["rows", "averages", "weights", "mistakes"]

_MOST_PICTURES = 30  # of classes or neurons
_LONGEST_SIDE = 32  # pixels; a larger picture is averaged down, or it would outweigh the page
_ACROSS, _SIZE, _LINE = 5, 72, 17
_SHADES = 8

Words = Sequence[tuple[str, str]]  # each line's text and colour


class Images(FigureBlock):
    """For `data.image`: rows, class averages, weights and the worst mistakes, as pictures."""

    needs = "data"
    shorthand = "show"

    show: SomeOf[PictureKind] = Field(
        [],
        description="Omitted: `rows`, `weights` and `mistakes`. The class `averages` stand in for "
        "private rows.",
    )
    count: Annotated[Whole, at_most(limits.BARS)] = Field(
        10, ge=1, description="The most rows, and the most mistakes."
    )

    def check(self, results: Results) -> None:
        if not is_image(results):
            raise SpecError((), "`images` needs `image: [rows, columns]` under `data`.")
        if unsuited := [each for each in self.show if each not in _suited(results)]:
            cause = f"`{unsuited[0]}` needs classes, and this model predicts numbers."
            if unsuited[0] == "weights":
                cause = "These weights are not one for each pixel, so they make no picture."
            raise SpecError(("show",), cause)

    def render(self, results: WithData) -> Outputs:
        asked = self.show or [each for each in _suited(results) if each != "averages"]
        if results.private:
            asked = [each if each == "weights" else "averages" for each in asked]
        rows = results.test or results.rows
        some = tr("Some of the test examples.") if results.test else tr("Some of the examples.")
        for each in dict.fromkeys(asked):
            if each == "weights":
                yield weight_pictures(results)
            elif each == "averages":
                yield from average_pictures(results)
            elif each == "mistakes":
                yield _mistakes(results, rows, self.count)
            else:
                yield _rows(results, rows, of_every_class(rows, self.count), some)


def is_image(results: Results) -> bool:
    return bool(_shape(results))


def _shape(results: Results) -> Sequence[int]:
    return (results.spec.data and results.spec.data.image) or ()


def has_pixel_weights(results: Results) -> bool:
    return is_image(results) and results.network.feature_map is None


def weight_pictures(results: Results) -> Figure:
    network = results.network
    # Scaling gives huge weights to pixels that hardly vary, and they would drown the rest.
    weights, scaled = influence(results) if results.scaling else (network.layers[0].weights, False)
    names = [str(neuron.output) for neuron in neurons(network, 0)]
    what = tr("The weights, one for each pixel.")
    key = tr("Blue raises the sum, and red lowers it.")
    if network.hidden:
        what = tr("Each hidden unit's weights on the pixels.")
    elif results.classes:
        names = list(results.classes[-len(weights) :])
        key = tr("Ink on a blue pixel counts towards the class named below, and on red against it.")
    times = tr("Each is multiplied by its pixel's standard deviation.") if scaled else None
    size = abs(weights[:_MOST_PICTURES]).max()
    scale = tr("The strongest colour stands for a size of {size}.", size=show(size))
    is_true = size and max(_shape(results)) <= _LONGEST_SIDE  # averaging would change it
    said = sentences(what, key, times, scale if is_true else None)
    return _figure(results, weights[:_MOST_PICTURES], [[(n, "ink")] for n in names], said, True)


def average_pictures(results: Results) -> Outputs:
    if not (results.classes and (averages := results.statistics.inputs_by_class)):
        return
    counts = list(class_counts(results).items())
    words = [
        [(name, "ink"), (f"{Symbol('n')} = {grouped(count)}", "muted")]
        for name, count in (counts[each.group] for each in averages)
    ]
    means = np.array([each.mean for each in averages[:_MOST_PICTURES]])
    few = tr("A class with very few examples is left out.") if len(averages) < len(counts) else None
    yield _figure(results, means, words, sentences(tr("The average picture of each class."), few))


def _suited(results: Results) -> list[PictureKind]:
    has = {"rows": True, "weights": has_pixel_weights(results)}
    return [each for each in get_args(PictureKind) if has.get(each, results.classes)]


def _mistakes(results: Results, rows: Rows, count: int) -> Output:
    if not len(worst := worst_mistakes(results.network, rows, count)):
        of_test = tr("There is no mistake on the test examples to show.")
        return aside(of_test if results.test else tr("There is no mistake to show."))
    wrong = rows.count - (rows.score.correct or 0)
    numbers = {"shown": len(worst), "wrong": grouped(wrong)}
    which = tr("Mistakes: {wrong} in all, with {shown} drawn here.", **numbers)
    if results.test:
        which = tr("Mistakes on test examples: {wrong} in all, with {shown} drawn here.", **numbers)
    order = tr("Those whose sums were furthest from the right answer come first.")
    return _rows(results, rows, worst, sentences(which, order if wrong > 1 else None))


def _rows(results: Results, rows: Rows, picked: Array, which: str) -> Figure:
    X, words = rows.take(picked), []
    top = results.network.forward(X)[-1]
    if rows.labels is None:
        for target, output in zip(rows.targets[picked], top.output, strict=True):
            words.append([(vector(target), "ink"), (vector(output), "muted")])
        key = tr("Under each is its target, and then the model's answer.")
    else:
        verdicts = results.network.classify(top.z)
        for truth, verdict in zip(rows.labels[picked], verdicts, strict=True):
            mark, colour = ("✓", "green") if verdict == truth else ("✗", "red")
            called = f"{mark} {class_name(results.classes, verdict)}"
            words.append([(results.classes[truth], "ink"), (called, colour)])
        key = tr("Under each are its true class and its predicted class.")
    return _figure(results, X, words, sentences(which, key))


def _figure(
    results: Results, values: Array, words: Sequence[Words], caption: str, signed: bool = False
) -> Figure:
    if len(words) > len(values):
        cut = tr("These are the first {shown} of {count}.", shown=len(values), count=len(words))
        words, caption = words[: len(values)], sentences(caption, cut)
    if max(_shape(results)) > _LONGEST_SIDE:
        caption = sentences(caption, tr("Neighbouring pixels are averaged, to fit the page."))
    labels = listed((" ".join(text for text, _ in lines) for lines in words), 10)
    alt = tr("Small pictures, labelled {labels}.", labels=labels)
    return figure(_pictures(values, _shape(results), words, signed), caption, alt)


def _pictures(values: Array, shape: Sequence[int], words: Sequence[Words], signed: bool) -> Chart:
    """One for each row of `values`, all on one scale: of ink, or if `signed` of blue and red."""
    images = _shrunk(values.astype(float).reshape(-1, *shape))
    images -= 0 if signed else min(images.min(), 0)
    shades = np.rint(images / (abs(images).max() or 1) * _SHADES).astype(int)
    _, rows, columns = images.shape
    pixel = floor(2 * _SIZE / max(rows, columns)) / 2
    slot, width, height = style.WIDTH // _ACROSS, pixel * columns, pixel * rows
    pitch = height + _LINE * max(map(len, words)) + 14
    first = (style.WIDTH - slot * min(len(images), _ACROSS)) // 2 + (slot - width) // 2

    # One path for each shade, and one rectangle for each stretch of it, keep the drawing small.
    stretches: dict[int, list[Coordinates]] = defaultdict(list)
    frames: list[Coordinates] = []
    marks: list[Mark] = []
    for number, (image, lines) in enumerate(zip(shades.tolist(), words, strict=True)):
        left, top = first + slot * (number % _ACROSS), 2 + pitch * (number // _ACROSS)
        frames.append(rectangle(left, top, left + width, top + height))
        for down, row in enumerate(image):
            x, y = left, top + down * pixel
            for shade, alike in groupby(row):
                start, x = x, x + pixel * len(list(alike))
                stretches[shade].append([(start, y), (x, y), (x, y + pixel), (start, y + pixel)])
        for line, (text, colour) in enumerate(lines):
            x, y = left + width / 2, top + height + 12 + _LINE * line
            text = fitted(text, slot - 4, style.SMALL)
            marks.append(Label(x, y, text, size=style.SMALL, bold=not line, colour=colour))
    for shade in sorted(stretches.keys() - {0}):
        colour = ("blue" if shade > 0 else "red") if signed else "ink"
        marks.append(Fill(stretches[shade], abs(shade) / _SHADES, colour=colour))
    marks.append(Stroke(frames, 1, colour="grid", layer=0))
    return Chart(pitch * ceil(len(images) / _ACROSS) - 6, marks)


def _shrunk(images: Array) -> Array:
    step = ceil(max(images.shape[1:]) / _LONGEST_SIDE)
    for _ in ("rows", "columns"):
        starts = np.arange(0, images.shape[1], step)
        sizes = np.diff([*starts, images.shape[1]])
        images = np.add.reduceat(images, starts, axis=1).swapaxes(1, 2) / sizes
    return images
