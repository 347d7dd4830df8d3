"""What a block gives to its page: HTML, figures and players."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any
from zlib import crc32

from markupsafe import Markup

from perceptron.language import tr
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.figures import svg
from perceptron.lesson.figures.marks import Chart


@dataclass(frozen=True)
class Figure:
    svg: str
    caption: str
    alt: str
    chart: Chart | None = field(default=None, compare=False)  # for other painters

    def html(self, name: str, caption: str | None = None) -> Markup:
        """`name` keeps the SVG's ids apart from those of the page's other figures."""
        words = tag("figcaption", caption or self.caption) if caption or self.caption else None
        return tag("figure", svg.inline(self.svg, name, self.alt), words, class_="pc-figure")


def figure(chart: Chart, caption: str, alt: str = "", *, moving: bool = False) -> Figure:
    """Without `alt`, a screen reader gets the caption."""
    return Figure(svg.draw(chart, moving=moving), caption, alt or caption, chart)


Panel = Figure | Markup


@dataclass(frozen=True)
class Player:
    """Panels that controls can change. Without JavaScript they stay as they start."""

    kind: str
    controls: Markup
    panels: Sequence[Panel]
    frames: str  # a script
    on_paper: Sequence[Panel] = ()  # printed in its place
    steps: Iterable[tuple[str, list[Panel]]] = field(default=(), compare=False)  # each by name

    def html(self, name: str, key: str, frames: str | None, caption: str | None) -> Markup:
        """`key` names its state in a shared link. Without a path for `frames`, it holds them."""
        panels = [
            tag("div", panel.html(f"{name}-{index}") if isinstance(panel, Figure) else panel)
            for index, panel in enumerate([*self.panels, *self.on_paper])
        ]
        live, printed = panels[: len(self.panels)], panels[len(self.panels) :]
        aside = tag("p", caption, class_="pc-aside") if caption else None
        # There the script says that frames are on their way, or reads out the one that it shows.
        failed = tr("The controls could not be loaded. Reload the page to try again.")
        words = {"data_loading": tr("Loading…"), "data_failed": failed}
        status = tag("p", class_="pc-aside pc-status", role="status", **words)
        controls = tag("div", self.controls, class_="pc-controls")
        parts = controls, tag("div", live, class_="pc-panels"), aside, status
        # With their version, or a browser may pair old frames with a new page.
        address = None if frames is None else f"{frames}?v={crc32(self.frames.encode()):x}"
        held = self.frames.partition("=")[2] if frames is None else None
        player = tag("pc-player", parts, id=key, data_frames=address, data_held_frames=held)
        paper = tag("div", printed, aside, class_="pc-print-only") if printed else None
        return tag("div", player, paper, class_=f"pc-player pc-{self.kind}")


Output = Markup | Figure | Player
Outputs = Iterator[Output]


def on_paper(output: Output) -> Sequence[Panel]:
    """What there is of it where nothing can be played."""
    return (output.on_paper or output.panels) if isinstance(output, Player) else [output]


def stored(output: Figure | Player) -> dict[str, Any]:
    """For JSON: the fields that a page needs."""
    return {each.name: getattr(output, each.name) for each in fields(output) if each.compare}


def restored(held: Any) -> Any:
    if isinstance(held, list):
        return list(map(restored, held))
    if isinstance(held, str):
        return Markup(held)
    if "svg" in held:
        return Figure(**held)
    return Player(**held | {key: restored(held[key]) for key in ("controls", "panels", "on_paper")})
