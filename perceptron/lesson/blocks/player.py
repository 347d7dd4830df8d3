"""Players: their controls, and a frame of what changes for each setting of them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, product, starmap

from markupsafe import Markup

from perceptron.language import tr
from perceptron.lesson.blocks.output import Panel, Player, figure
from perceptron.lesson.explain.markup import html, tag
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke
from perceptron.lesson.figures.svg import LIVE, coordinate, one_line, path_data

_COMMON = 8  # a piece that is used this many times is stored whole

Frame = tuple[Sequence[Sequence[Mark]], Sequence[Markup]]
"""Each figure's live marks, and the panels of HTML that follow the figures."""


@dataclass(frozen=True)
class Control:
    label: str
    readings: Sequence[str]  # the text beside it, at each of its positions
    start: int = 0
    is_toggle: bool = False

    def html(self) -> Markup:
        name, reading = tag("span", self.label), self.readings[self.start]
        if self.is_toggle:
            box = tag("input", type="checkbox", checked=bool(self.start), autocomplete="off")
            return tag("label", box, name, class_="pc-toggle")
        scale = {"min": 0, "max": len(self.readings) - 1, "value": self.start}
        spoken = {"aria_label": self.label, "aria_valuetext": reading}
        track = tag("input", type="range", **scale, autocomplete="off", **spoken)
        return tag("label", name, track, tag("b", reading), class_="pc-slider")


@dataclass(frozen=True)
class MovingFigure:
    chart: Callable[[Sequence[Mark]], Chart]  # the whole figure, round a frame's marks
    alt: str
    caption: str = ""


def player(
    kind: str,
    controls: Sequence[Control],
    figures: Sequence[MovingFigure],
    frame: Callable[..., Frame],
    *,
    playback: bool = False,
    on_paper: Sequence[Panel] = (),
) -> Player:
    """`frame` takes the position of each control. `playback` adds Back, Play and Next."""

    def panels(shown: Frame, moving: bool = False) -> list[Panel]:
        pairs = zip(figures, shown[0], strict=True)
        drawn = [figure(it.chart(live), it.caption, it.alt, moving=moving) for it, live in pairs]
        return [*drawn, *shown[1]]

    first = panels(frame(*(control.start for control in controls)), moving=True)
    button = partial(tag, "button", type="button")
    play = button(tr("Play"), name="play", data_play=tr("Play"), data_pause=tr("Pause"))
    buttons = tag("div", button(tr("Back"), name="back"), play, button(tr("Next"), name="next"))
    widgets = html([buttons if playback else None, map(Control.html, controls)])
    positions = product(*(range(len(control.readings)) for control in controls))
    readings = product(*(control.readings for control in controls))
    script = _script(zip(readings, starmap(frame, positions), strict=True))
    steps = (
        (f"{controls[0].label} {name}" if name[0].isdigit() else name, panels(frame(place)))
        for place, name in enumerate(controls[0].readings if playback else ())
    )
    return Player(kind, widgets, first, script, on_paper, steps)


def _script(frames: Iterable[tuple[Sequence[str], Frame]]) -> str:
    """Each frame comes with the controls' readings.

    A slot is one thing that changes: [panel or control, live mark, attribute]. A frame gives each
    slot as a list of numbered pieces, since most of a worked line is the same in the next frame.
    The JSON is wrapped as a script, since a page opened from a disk may fetch nothing else.
    """
    columns: dict[tuple[str, int, str], list[str]] = {}
    for readings, (figures, texts) in frames:
        for index, text in enumerate(readings):
            columns.setdefault(("readout", index, ""), []).append(text)
        for index, marks in enumerate(figures):
            for number, mark in enumerate(marks):
                for name, value in _attributes(mark).items():
                    columns.setdefault((name, index, f"{LIVE}{number}"), []).append(value)
        for index, text in enumerate(texts, start=len(figures)):
            columns.setdefault(("html", index, ""), []).append(str(text))
    slots = {slot: values for slot, values in columns.items() if len(set(values)) > 1}
    split = [_pieces(own) if slot[0] == "html" else zip(own) for slot, own in slots.items()]
    pieces: dict[str, int] = {}
    table = [
        [[pieces.setdefault(piece, len(pieces)) for piece in value] for value in frame]
        for frame in zip(*split, strict=True)
    ]
    document = {"slots": list(slots), "pieces": list(pieces), "frames": table}
    text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    return f"document.currentScript.frames={text}"


def _pieces(values: list[str]) -> Iterable[Sequence[str]]:
    """Splits HTML into pieces that many frames share: formulas and table rows.

    One that few frames use is split again at its numbers, since the markup between them is common.
    """
    parts = [re.split("(?=<math|<tr)", value) for value in values]
    finer = {
        part: re.split(r"(\d[\d.,]*)", part) if count < _COMMON else [part]
        for part, count in Counter(chain.from_iterable(parts)).items()
    }
    return ([piece for part in own for piece in finer[part]] for own in parts)


def _attributes(mark: Mark) -> dict[str, str]:
    if isinstance(mark, Label):
        place = {"x": coordinate(mark.x), "y": coordinate(mark.baseline)}
        return {"text": one_line(mark.text), **place, "data-q": mark.quantity}
    assert isinstance(mark, Stroke | Fill)
    return {"d": path_data(mark.paths)}
