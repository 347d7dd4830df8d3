from dataclasses import replace

import numpy as np
from markupsafe import Markup
from pydantic import Field

from perceptron import limits
from perceptron.experiment.analysis.worked_cases import all_binary
from perceptron.experiment.results import Case, Results
from perceptron.faults import SpecError
from perceptron.lab.picture.lab_spec import typed
from perceptron.lab.picture.live import NEEDS_ENGINE, button, live, live_name, status
from perceptron.lab.picture.own_case import Pad, fields, packed, parts
from perceptron.language import current_language, labelled, tr
from perceptron.lesson.blocks.block import Block, find_case
from perceptron.lesson.blocks.output import Outputs
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.names import case_name, feature_label, input_labels
from perceptron.lesson.explain.numbers import show
from perceptron.read.spec.scalars import Flag, Line

_FEWEST_FITTED = 64  # pixels
_MOST_OFFERED = 10_000  # weights


class Try(Block):
    """A reader types or draws a case of their own, and sees it worked through the model."""

    shorthand = "case"

    case: Line | None = Field(None, description="The one that shows at first.")
    fit: Flag | None = Field(
        None,
        description="Moves and scales a drawing to match the data's images. With `no`, the pen "
        f"inks the pixels that it touches. Omitted: `yes` from {_FEWEST_FITTED} pixels up.",
    )
    still: Flag = Field(True, description="With `no`, nothing shows where there is no engine.")

    @staticmethod
    def suits(results: Results) -> bool:
        """Whether a default page offers it: on words or images, if the model is light to load."""
        is_image = results.spec.data and results.spec.data.image
        has_words = any(each.contains for each in results.features)
        return bool(is_image or has_words) and results.weight_count <= _MOST_OFFERED

    def check(self, results: Results) -> None:
        limits.TRIED_WEIGHTS.check(results.weight_count, ())
        find_case(results, self.case)
        if self.fit is not None and not (results.spec.data and results.spec.data.image):
            raise SpecError(("fit",), "`fit` needs `image: [rows, columns]` under `data`.")

    def render(self, results: Results) -> Outputs:
        case, pad = find_case(results, self.case), _pad(results, self.fit)
        name = live_name("try", self.model_dump(exclude_defaults=True))
        shown = parts(results, pad, case, name, case_name(results, case))
        inputs, answer, sums = (tag("div", shown[key], data_part=key) for key in list(shown)[:3])
        boxes = (_field(results, case, own) for own in fields(results.features))
        clear, wakes = button("clear", tr("Clear")), "focusin click pointerdown"
        form = tag("div", _surface() if pad else boxes, clear, data_wakes=wakes, **NEEDS_ENGINE)
        undefined = tr("The model has no answer for these inputs.")
        block = live(
            "try",
            name,
            None if self.still else tag("p", tr("Try your own case"), class_="pc-title"),
            tag("div", form, inputs, answer, status(), class_="pc-given"),
            sums,
            tag("div", shown["working"], data_part="working", tabindex=0),
            class_="pc-try pc-drawn" if pad else "pc-try",
            style=pad and "--pc-rows:{};--pc-columns:{}".format(*pad.shape),
            data_model=packed(results, pad),
            data_number=tr("Type a number, such as {example}.", example=show(-0.25)),
            data_undefined=undefined,
            data_crashed=undefined,
        )
        yield block if self.still else tag("div", block, class_="pc-offer pc-needs-engine")


def _pad(results: Results, fit: bool | None) -> Pad | None:
    """Of a private table it knows only the averages of the classes, which are published."""
    if not (results.data and results.spec.data and (shape := results.spec.data.image)):
        return None
    means = np.array([each.mean for each in results.statistics.inputs_by_class], dtype=float)
    seen = means if results.private else results.data.X[:1000].astype(float)
    greys = np.unique([0.0, 1.0] if all_binary(results) else seen).tolist()
    paper, ink, levels = greys[0], greys[-1] + (len(greys) == 1), 20 if len(greys) > 2 else 1
    if levels > 1 and ink - paper >= 8:  # then each grey is a whole number
        paper, ink, levels = round(paper), round(ink), round(ink) - round(paper)
    shares = np.clip((seen.mean(axis=0) - paper) / (ink - paper), 0, 1).round(2)
    if levels > 1 and np.median(shares) > 0.5:  # the paper has the higher number
        paper, ink, shares = ink, paper, (1 - shares).round(2)
    fits = (len(shares) >= _FEWEST_FITTED if fit is None else fit) and shares.any()
    return Pad(list(shape), paper, ink, levels, shares.tolist() if fits else None)


def _surface() -> Markup:
    title, keys = tr("Draw here"), tr("The arrows move the pen. Space puts it down, and lifts it.")
    ink = tag("svg", tag("path"), tag("path"), viewBox="0 0 1 1", preserveAspectRatio="none")
    reached = {"tabindex": 0, "role": "application", "aria_label": f"{title}. {keys}"}
    return tag("div", tag("span", title), tag("small", keys), ink, class_="pc-pad", **reached)


def _field(results: Results, case: Case, own: list[int]) -> Markup:
    """For the inputs at those places, holding the case's values."""
    inputs, x = results.features, case.x
    first, label, value = inputs[own[0]], input_labels(results)[own[0]], x.item(own[0])
    if first.contains:
        is_only = len(own) == sum(bool(each.contains) for each in inputs)
        words = " ".join(inputs[index].contains or "" for index in own if x[index])
        label = tr("Your message") if is_only else first.column or label
        text = case.message if is_only and case.message else words
        box = tag("textarea", text, rows=2, maxlength=limits.LABEL.most, autocomplete="off")
    elif first.group:
        column = first.label.removesuffix(f": {first.category}")
        label = feature_label(replace(first, label=column, category=None))
        names = {i: feature_label(inputs[i]).removeprefix(labelled(label, "")) for i in own}
        options = (tag("option", names[i], value=i, selected=bool(x[i])) for i in own)
        box = tag("select", options, autocomplete="off")
    elif first.binary and value in (0, 1):
        box = tag("input", type="checkbox", checked=bool(value), autocomplete="off")
    else:  # not of the type "number", which goes by the browser's language
        text = typed(value).replace(".", current_language().decimal_mark)
        box = tag("input", type="text", value=text, placeholder="0", autocomplete="off")
    return tag("label", tag("span", label), box)
