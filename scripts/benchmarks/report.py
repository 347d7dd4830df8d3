"""Measurements as Markdown tables and a plot."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from .timing import Measured

MANUAL = Path(__file__).parents[2] / "docs/manual"


def amount(value: float, unit: str) -> str:
    if unit == "s" and value < 0.1:
        value, unit = value * 1000, "ms"
    digits = f"{value:.3g}" if value < 1000 else f"{value:,.0f}"
    return digits + ("" if unit == "%" else "\N{NO-BREAK SPACE}") + unit


def ratio(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.1f}× better" if value >= 1 else f"within {1 / value:.1f}×"


def row(each: Measured) -> str:
    cells = [each.work, amount(each.ours, each.unit)]
    if each.peer is not None:
        goal = "" if each.goal is None else ratio(each.goal).replace("1.0× better", "no worse")
        verdict = f"**{ratio(each.ratio)}: missed**" if each.missed else ratio(each.ratio)
        cells += [f"{each.peer_name}: {amount(each.peer, each.unit)}", verdict, goal]
    return f"| {' | '.join(cells)} |"


def table(rows: Sequence[Measured]) -> str:
    heads = ["Work", "Ours", *["Beside", "Ratio", "Goal"] * (rows[0].peer is not None)]
    return "\n".join([f"| {' | '.join(heads)} |", f"|{' --- |' * len(heads)}", *map(row, rows)])


def write(groups: Mapping[str, Sequence[Measured]]) -> None:
    """Replace each group's table in the manual, and the plot if all that it shows was measured."""
    page = MANUAL / "speed.md"
    text = page.read_text(encoding="utf-8")
    for name, rows in groups.items():
        text = re.sub(rf"(<!-- {name} -->\n\n)(\|.*\n)*", rf"\g<1>{table(rows)}\n", text)
    page.write_text(text, encoding="utf-8")
    if {"sites", "million", "fit"} <= groups.keys():
        plot(each for name in ("sites", "million", "fit") for each in groups[name])


def plot(rows: Iterable[Measured]) -> None:
    races = [each for each in rows if each.unit == "s" and each.goal and each.goal > 1][::-1]
    names = [f"{each.work} ({each.peer_name.split(',')[0]})" for each in races]
    ratios = [each.ratio for each in races]
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed", "font.family": "sans-serif"}):
        figure = Figure((8, 0.3 * len(races) + 1), layout="constrained")
        axes = figure.subplots()
        axes.barh(names, ratios, color=["#c7362c" if r.missed else "#1f68d1" for r in races])
        for name, each in zip(names, races, strict=True):
            end = max(each.ratio, each.goal) * 1.08
            axes.text(end, name, f"{each.ratio:.1f}×", verticalalignment="center")
        axes.plot([each.goal for each in races], names, "|k", ms=15, mew=2, label="Goal")
        axes.set(xscale="log", xlim=(1, 2 * max(ratios)), xlabel="Times as fast as the peer")
        axes.set_xticks([1, 2, 3, 5, 10, 20], labels=["1", "2", "3", "5", "10", "20"])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="lower right")
        figure.savefig(MANUAL / "speed.svg", metadata={"Date": None, "Creator": None})
