"""How much a row looks like a summary of other rows.

Its numbers must be a statistic of those rows, which holds in any language. A real row can equal a
mean by luck, so each match comes with a rough chance that a real row would match as well.
"""

import math
import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from perceptron.data.columns.cells import CellColumn, CellTable
from perceptron.data.columns.gaps import Gaps
from perceptron.data.columns.numerals import BAND, DecimalMark, numeral
from perceptron.data.text_matching import folded
from perceptron.engine.arrays import Array

EXTREME_CHANCE = 0.009  # the chance that a real row ties with the highest or lowest in every column
SAMPLE_ROWS = 2_000

# A familiar label adds to the evidence, for totals that are rounded coarsely or out of date.
SUBTOTAL_LABEL = re.compile(r"(sub[- ]?total|sous-total|zwischensumme)\b.*", re.IGNORECASE)
SUMMARY_LABEL = re.compile(
    r"((grand|class|overall) )?(totals?|totale|totaal|sum|summe|gesamt|somme|suma|итого|合计|合計"
    r"|average|avg|mean|median|mode|range|(\w+ )?quartile?|moyenne|mittelwert|durchschnitt"
    rf"|promedio|平均[分值]?|总计)\W*|{SUBTOTAL_LABEL.pattern}|(points|marks) (possible|available)",
    re.IGNORECASE,
)
_FULL_MARKS = re.compile(r"max\w+\.?( .*)?|max[. ].*|out of|(points|marks) (possible|available)")
_HINT = re.compile(r"(.* )?total( .*)?|(min|max)(imum)?(\.? .*|\.)?|count")


class ColumnView:
    """A column before anything is settled about it. Cells are parsed only as they are needed."""

    def __init__(self, column: CellColumn, table: CellTable, mark: DecimalMark, gaps: Gaps) -> None:
        self.column, self.mark, self.gaps, self.size = column, mark, gaps, len(table.kept)
        self.codes = np.zeros(self.size, np.int32)  # each row's index into the texts, from 1
        self.codes[column.rows] = column.codes + 1
        rows = np.arange(0, self.size, 1 + self.size // 200)
        cells = list(map(self.text, rows[table.kept[rows]].tolist()))
        filled = [text for text in cells if text not in gaps]
        self.is_numeric = 2 * sum(numeral(text) is not None for text in filled) > len(filled)
        self.gap_count = len(cells) - len(filled)
        self.is_full = self.gap_count <= max(1, len(cells) // 3)
        self.distinct = len(set(filled))
        self.is_names = not self.is_numeric and self.distinct == len(filled) > 4

    def text(self, row: int) -> str:
        if code := int(self.codes[row]):
            return self.column.texts[code - 1]
        floats = self.column.floats
        return "" if floats is None else repr(float(floats[row])).removesuffix(".0")

    def is_shared(self, row: int) -> bool:
        """Whether this row's cell is a word that other rows have too."""
        text = self.text(row)
        return (
            not (text in self.gaps or numeral(text)) and self.column.counts[self.codes[row] - 1] > 1
        )

    @cached_property
    def values(self) -> Array:
        """Each row's number, or NaN."""
        floats = self.column.floats
        values = np.full(self.size, np.nan) if floats is None else floats
        typed = np.array(list(map(self.value, self.column.texts)), float)
        values[self.column.rows] = typed[self.column.codes]
        return values

    def value(self, text: str) -> float:
        if text in self.gaps or not (found := numeral(text)):
            return math.nan
        top, _, bottom = (found.under(self.mark) or found.point or found.comma).partition("/")
        number = float(top) / float(bottom or 1)
        return number if abs(number) < 1e101 else math.nan

    def numbers(self, rows: Array) -> Array:
        """Those of these rows, in ascending order."""
        values = self.values[rows]
        return np.sort(values[~np.isnan(values)])

    def match_chance(self, row: int, run: Array) -> tuple[float, float]:
        """The chance that a real row would hit this row's value, and a further factor for a value
        that is unlike the run's: far beyond their range, finer, or neither 0 nor 1."""
        rows, value = np.arange(0, self.size, 1 + self.size // SAMPLE_ROWS), self.values[row]
        others = self.numbers(rows[rows != row])
        share, kinds = float(np.mean(others == value)), set(others.tolist())
        if share and len(kinds) <= 5:
            return 1, 1
        run = run[:: 1 + len(run) // SAMPLE_ROWS]
        both = np.append(run, value)
        millionths = np.round(np.minimum(both - both.min(), 1e12) * 1e6).astype(np.int64)
        step, spread = max(int(np.gcd.reduce(millionths)), 1) / 1e6, float(np.ptp(both))
        is_far = spread > 1.5 * np.ptp(run) and spread > 5 * step and len(run) > 2
        is_finer = value % 1 and rounding(both)[-1] < rounding(run).min() / 2
        unlike = 0.1 * max(0.1, float(np.ptp(run)) / spread) if is_far else 1
        unlike *= 0.03 if is_finer or (len(others) > 4 and kinds == {0, 1}) else 1
        return max(share, step / (spread + step)), 1 if share else unlike


def rounding(values: Array) -> Array:
    """How far each value may lie from what it was rounded from: half of its last decimal place."""
    slack = np.full(len(values), 1e-6)
    for places in range(5, -1, -1):
        slack[np.abs(np.round(values, places) - values) < 1e-9] = 0.5 * 10.0**-places
    slack += 1e-9 * np.abs(values)
    return slack


def statistics(run: Array) -> dict[str, Sequence[float]]:
    """Of values in ascending order. Some statistics are worked out in more ways than one."""
    count, deviation, places = len(run), float(run.std()), np.arange(len(run))
    starts = np.flatnonzero(np.diff(run, prepend=-np.inf))
    repeats = np.diff(starts, append=count)

    def quantile(share: float) -> list[float]:
        return list(np.interp([share * (count - 1), share * (count + 1) - 1], places, run))

    return {
        "sum": [run.sum()],
        "mean": [run.mean()],
        "median": quantile(1 / 2),
        "lower quartile": quantile(1 / 4) if count > 7 else [],
        "upper quartile": quantile(3 / 4) if count > 7 else [],
        "mode": list(run[starts[repeats == max(3, repeats.max())]]),
        "range": [run[-1] - run[0]] if count > 7 else [],
        "deviation": [deviation * math.sqrt(count / (count - 1))],
        "population deviation": [deviation],
        "variance": [deviation**2 * count / (count - 1)],
        "count": [count],
        "min": [run[0]],
        "max": [run[-1]],
    }


class Evidence:
    def __init__(self, views: Sequence[ColumnView], target: ColumnView, rows: Array) -> None:
        self.views, self.target, self.rows = views, target, rows
        self.numeric = [view for view in views if view.is_numeric]

    def label(self, row: int) -> tuple[ColumnView, str] | None:
        """The first word in a row that is not one of its column's categories."""
        for view in self.views:
            if (text := view.text(row)) not in view.gaps:
                if numeral(text) or (view.is_numeric and BAND.fullmatch(text[:50])):
                    return None
                if view.is_numeric or not view.is_shared(row) or _HINT.fullmatch(folded(text)):
                    return view, folded(text)
        return None

    def has_class(self, row: int) -> bool:
        return not self.target.is_numeric and self.target.is_shared(row)

    def prior(self, row: int) -> float:
        """A factor on the chance that a row is real, from its label and its gaps alone.

        A row with a class is surely real, unless it is labelled as a summary: a spreadsheet's
        formula for the class may have been filled down into it.
        """
        gaps = [v.gap_count for v in self.views if v.is_full and v.text(row) in v.gaps]
        for_gaps = 1 if not gaps else 0.01 if min(gaps) <= 1 else 0.1
        view, text = self.label(row) or (None, "")
        is_familiar = any(each.fullmatch(text) for each in (SUMMARY_LABEL, _HINT, _FULL_MARKS))
        # A word that recurs among numbers, as "many" does beside 1 and 2, may be a category.
        if view and (is_familiar or (view.is_numeric and not view.is_shared(row))):
            return (0.1 if self.has_class(row) else 0.01) * for_gaps
        return math.inf if self.has_class(row) else (1 if view else 10) * for_gaps

    def runs(self, rows: Array) -> dict[ColumnView, Array]:
        return {view: run for view in self.numeric if len(run := view.numbers(rows)) > 1}

    @cached_property
    def independence(self) -> dict[ColumnView, float]:
        """The share of each column that those before it do not explain. Where two columns rise
        together, a row that is average in one is average in the other, and that proves little."""
        sample = self.rows[:: 1 + len(self.rows) // 200]
        values = np.nan_to_num([view.values[sample] for view in self.numeric])
        ranks = (values[:, :, None] > values[:, None, :]).sum(axis=2)
        with np.errstate(all="ignore"):
            shared = np.nan_to_num(np.atleast_2d(np.corrcoef(ranks))) ** 2
        return dict(zip(self.numeric, 1 - np.tril(shared, -1).max(axis=1), strict=True))

    def match_chance(self, row: int, runs: dict[ColumnView, Array]) -> float:
        """The chance that a real row would hit these values in all of these columns."""
        chances = np.array([view.match_chance(row, run) for view, run in runs.items()])
        weights = np.array([[self.independence[view]] for view in runs])
        hit, unlike = np.minimum(chances.min(axis=0), (chances**weights).prod(axis=0))
        return float(hit * max(0.0005, unlike))

    def match(self, row: int, runs: dict[ColumnView, Array]) -> tuple[float, str]:
        """The least chance that a row equals a statistic of these runs by luck, and its name."""
        best, prior = (math.inf, ""), self.prior(row)
        matches: dict[ColumnView, set[str]] = {}
        for view, run in runs.items():
            if prior < math.inf and not math.isnan(value := view.values[row]):
                [slack] = rounding(np.array([value]))
                known = {**statistics(run), "full marks": [max(value, run[-1])]}.items()
                matches[view] = {
                    n for n, ways in known for way in ways if abs(way - value) <= slack
                }
        # A spreadsheet's last row may sum some columns and average the others.
        for names in [*({name} for name in set().union(*matches.values())), {"sum", "mean"}]:
            hits = {view: runs[view] for view in matches if matches[view] & names}
            misses, name = len(matches) - len(hits), min(names)
            if not hits or 3 * misses > len(matches) or (prior > 1 and name not in ("sum", "mean")):
                continue
            chance = self.match_chance(row, hits) * 100**misses
            if name in ("min", "max", "mode", "count", "full marks"):
                # One real row is often the highest in every column, so more columns prove no more.
                if misses or (name == "full marks" and not self.may_be_full_marks(row, [*hits])):
                    continue
                chance = max(EXTREME_CHANCE, 0 if name == "full marks" and prior < 1 else chance)
            best = min(best, (chance * prior * len(names), name.replace("full marks", "max")))
        return best

    def may_be_full_marks(self, row: int, views: Sequence[ColumnView]) -> bool:
        """Full marks are multiples of 5, or labelled so. The label "Max" may be a first name."""
        _, text = self.label(row) or (None, "")
        is_round = all(view.values[row] % 5 == 0 for view in views)
        return text != "max" and len(views) > 1 and (is_round or bool(_FULL_MARKS.fullmatch(text)))

    def block(self, rows: Sequence[int], run: Array, worst: float) -> dict[str, float]:
        """The different statistics of the run that the leading `rows` equal, with their chances."""
        runs, chances = self.runs(run), dict[str, float]()
        for row in rows:
            chance, statistic = self.match(row, runs)
            if chance >= worst or statistic in chances:
                break
            chances[statistic] = chance
        return chances
