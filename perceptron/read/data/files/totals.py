"""Finding the rows that sum up others: totals, subtotals, averages and full marks.

Three signs tell them, and any two are enough: a label such as "Total"; being set apart, by an empty
cell or a word where most rows have a value; and numbers that add up. Those alone will do where no
other row has such numbers, as they are much larger or have more decimals.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.read.data.columns.cells import CellColumn
from perceptron.read.data.columns.numerals import numeral
from perceptron.read.data.table import CellTable
from perceptron.read.data.vocabulary import is_label, listed, words_of

_BLOCK = 12  # the most rows of statistics at one end
_RUN = 20_000  # the most rows under a subtotal without a label
_TEXTS = 5_000  # at each end of a column, among which labels are sought
_SUM_OR_MEAN = {"sum", "mean"}


class Totals:
    """`found` flags the rows that surely sum up others, and `doubtful` lists those that may."""

    def __init__(self, table: CellTable) -> None:
        [target], gaps = table.source.targets, table.source.gaps
        self.numbers: list[Array] = []  # for each column of numbers, with NaN where it has none
        self.labels: dict[str, list[int]] = {}  # the rows that bear each
        self.among_names: set[int] = set()  # rows with a label where every other has its own name
        self.is_apart, self.has_class, self.has_words = np.zeros((3, len(table.kept)), bool)
        # "North Total" has a label, and so has "Total Recall". "Grand total" is nothing else.
        self.is_labelled, self.is_only_label = np.zeros((2, len(table.kept)), bool)
        self.may_be_named, self.found = np.zeros((2, len(table.kept)), bool)
        for index, column in table.columns.items():
            if (values := _numbers(table, column)) is not None:
                self.numbers.append(values)
                column = column.within(np.isnan(values))
                odd = column.rows
                if index == target and (is_coded := np.isin(values, (-1, 0, 1))).mean() > 0.5:
                    self.has_class = is_coded
            else:
                odd = column.where([text in gaps for text in column.texts])
                self.has_words[column.rows] = True
                if index == target:
                    self.has_class[column.where([count > 1 for count in column.counts])] = True
                    self.has_class[odd] = False
            self.is_apart[odd] |= 2 * len(odd) < len(table)
            self.find_labels(column)

        rows = np.flatnonzero(table.kept)
        self.found[list(self.labelled(rows))] = True
        rows = rows[~self.found[rows]]
        for search in (self.subtotals, self.at_end):
            # Totals stand below their rows or above them, and the far end may have one too.
            for skips, way in product((True, False), (1, -1)):
                if skips and not self.is_conspicuous(rows[::way]):
                    continue
                while more := search(rows[::way][skips:]):
                    self.found[more] = True
                    rows = rows[~self.found[rows]]
        self.doubtful = [int(end[-1]) for end in (rows[::-1], rows) if self.is_in_doubt(end)]

    def find_labels(self, column: CellColumn) -> None:
        is_named, is_labelled = np.zeros((2, len(column.texts)), bool)
        codes = range(len(column.texts))
        for code in {*codes[:_TEXTS], *codes[-_TEXTS:]}:
            if words := words_of(text) if len(text := column.texts[code]) < 40 else []:
                is_named[code] = (
                    words[0] in listed("ambiguous") and not words[1:] and column.counts[code] == 1
                )
                is_labelled[code] = is_label(words) or bool(listed("sums", "statistics") & {*words})
        self.may_be_named[column.rows[is_named[column.codes]]] = True
        for at in np.flatnonzero(is_labelled[column.codes]).tolist():
            row, text = int(column.rows[at]), column.texts[column.codes[at]]
            self.labels.setdefault(text, []).append(row)
            self.is_labelled[row] = True
            self.is_only_label[row] |= is_label(words_of(text))
            if self.is_only_label[row] and len(column.texts) == len(column.rows):
                self.among_names.add(row)

    def labelled(self, rows: Array) -> Iterator[int]:
        """All of the rows with one label or none of them, as "Average" may be a grade.

        One sum that adds up vouches for the others, which may be out of date.
        """
        cuts = np.flatnonzero(self.is_labelled[rows])
        cuts, labelled = np.concatenate([[-1], cuts, [len(rows)]]), rows[cuts]

        def is_total(row: int) -> bool:
            before, own, after = cuts[np.searchsorted(labelled, row) :][:3]
            runs = rows[before + 1 : own], rows[own + 1 : after]
            if self.has_class[row] or not self.is_only_label[row]:
                return any(self.adds_up(row, run) for run in runs)
            return self.is_apart[row] or any(self.statistics(row, r) & _SUM_OR_MEAN for r in runs)

        for label, bearers in self.labels.items():
            is_sum = is_label(words := words_of(label)) and listed("sums") & {*words}
            if (any if is_sum else all)(map(is_total, bearers[:100])):
                yield from bearers

    def subtotals(self, rows: Array) -> list[int]:
        """Rows that cut the whole table into runs, each being the sum or the mean of its run."""
        cuts, start, runs = [], 0, 0
        while length := self.next_run(rows[start:]):
            run, start, runs = rows[start : start + length], start + length, runs + 1
            while start < len(rows) and self.adds_up(rows[start], run):
                cuts.append(rows[start])
                start += 1
        return cuts if runs > 1 and len(rows) - start <= 2 else []

    def next_run(self, rows: Array) -> int:
        """How many rows there are before the first that adds them up, if one does."""
        for head in (rows[:100], rows[:_RUN]):
            places = np.flatnonzero(
                (self.has_words[head] | self.is_apart[head]) & ~self.has_class[head]
            )
            for column in self.numbers if len(places) else ():
                own, is_gap = np.nan_to_num(column[head]), np.isnan(column[head])
                total, count = own.cumsum() - own, np.maximum((~is_gap).cumsum() - 1, 1)
                is_near = np.minimum(abs(total - own), abs(total / count - own)) < 0.051
                places = places[(is_near | is_gap)[places]]
            for place in places[:100].tolist():
                if self.adds_up(head[place], head[:place]):
                    return int(place)
        return 0

    def at_end(self, rows: Array) -> list[int]:
        """The shortest block of last rows that are all statistics of the rest, one being sure."""
        sample = rows[:: 1 + len(rows) // 2_000]
        for size in range(1, min(_BLOCK, len(rows) - 3) + 1):
            block, rest = rows[-size:].tolist(), rows[:-size]
            is_marked = self.is_labelled[block[0]] or self.may_be_named[block[0]]
            if self.has_class[block[0]] and not is_marked:
                break
            # "Max" is a name, unless it stands with "Min" or beyond a total.
            low, high = sorted([block[0], rest[-1]])
            hints = sum(self.may_be_named[row] or self.has_own_label(row) for row in block)
            is_sure = hints + self.found[low:high].any() > 1
            is_sure = is_sure or any(self.is_sure(row, rest, sample[:-size]) for row in block)
            if is_sure and all(self.statistics(row, rest) for row in block):
                return list(block)
        return []

    def is_conspicuous(self, rows: Array) -> bool:
        """Whether the first row may be a total, at a glance."""
        if len(rows) < 4 or self.has_class[row := rows[0]]:
            return False
        sample = rows[1 :: 1 + len(rows) // 2_000]
        return bool(self.is_labelled[row] or self.is_apart[row] or self.unlike(row, sample) > 1)

    def has_own_label(self, row: int) -> bool:
        return not self.has_class[row] and [row] in self.labels.values()

    def is_sure(self, row: int, rest: Array, sample: Array) -> bool:
        if self.has_class[row]:
            return self.is_labelled[row] and self.adds_up(row, rest)
        if self.is_only_label[row]:
            return self.has_own_label(row)
        if self.unlike(row, sample) + self.is_labelled[row] > 1:
            return bool(self.statistics(row, rest))
        has_sign = self.is_apart[row] or self.is_labelled[row]
        return has_sign and self.adds_up(row, rest, "deviation", "full marks")

    def is_in_doubt(self, rows: Array) -> bool:
        """Whether the last row has one sign of a total, and nothing speaks against it."""
        if not 3 < len(rows) <= _RUN or self.has_class[rows[-1]]:
            return False
        row, rest = rows[-1], rows[:-1]
        if row in self.among_names:
            return True
        if self.may_be_named[row]:
            return bool(self.statistics(row, rest) - {"median", "mode", "quartile"})
        return (self.has_words[row] or self.unlike(row, rest) > 0) and self.adds_up(row, rest)

    def pairs(self, row: int, run: Array) -> Iterator[tuple[float, Array]]:
        """Each of the row's numbers, with those of the run in that column."""
        for column in self.numbers:
            if not math.isnan(column[row]):
                values = column[run]
                if len(values := values[~np.isnan(values)]) > 1:
                    yield float(column[row]), values

    def unlike(self, row: int, run: Array) -> int:
        """In how many columns it is over twice as large as any other row, or has more decimals."""
        return sum(
            abs(value) > 2 * abs(values).max() or _decimals(np.array(value)) > _decimals(values)
            for value, values in self.pairs(row, run)
        )

    def adds_up(self, row: int, run: Array, *others: str) -> bool:
        """Whether it is their sum or mean, with numbers that are not simply one of theirs."""
        new = sum(value not in values for value, values in self.pairs(row, run))
        is_new = new >= min(2, len(self.numbers))
        return is_new and bool(self.statistics(row, run) & {*_SUM_OR_MEAN, *others})

    def statistics(self, row: int, run: Array) -> set[str]:
        """Those of the run that the row equals in every column, or if it is labelled, in most."""
        is_trusted = self.is_only_label[row] and not self.has_class[row]
        is_rounded = is_trusted or (
            self.is_labelled[row] and not self.has_class[row] and len(self.numbers) > 1
        )
        columns = []
        for value, values in self.pairs(row, run):
            # Only a label makes it likely that a whole number has been rounded.
            slack = 0.5 / 10 ** max(_decimals(np.array(value)), 0 if is_rounded else 1)
            known = _statistics(np.sort(values))
            if is_trusted or self.may_be_named[row] or (self.is_apart[row] and value % 5 == 0):
                known["full marks"] = [max(value, values.max())]
            slack += 1e-9 * abs(value)
            names = {
                name for name, ways in known.items() for way in ways if abs(way - value) <= slack
            }
            # One row may sum some columns and average the others.
            columns.append(names | {"mean"} if "sum" in names else names)
        least = len(columns) // 2 + 1 if is_trusted else len(columns)
        return {n for n in set().union(*columns) if sum(n in each for each in columns) >= least}


def _numbers(table: CellTable, column: CellColumn) -> Array | None:
    """Each row's number or NaN, if the column is mostly of numbers."""
    gaps, mark = table.source.gaps, table.source.decimals.usual or "point"

    def number(text: str) -> float:
        if not (found := numeral(text)) or text in gaps:
            return math.nan
        top, _, bottom = (found.under(mark) or found.point or found.comma).partition("/")
        return value if abs(value := float(top) / float(bottom or 1)) < 1e101 else math.nan

    sample = [column.texts[code] for code in column.codes[:: 1 + len(column.codes) // 200]]
    filled = [bool(numeral(text)) for text in sample if text not in gaps]
    if column.floats is None and 2 * sum(filled) <= len(filled):
        return None
    values = np.full(len(table.kept), np.nan) if column.floats is None else column.floats
    values[column.rows] = np.array(list(map(number, column.texts)))[column.codes]
    return values


def _decimals(values: Array) -> int:
    return next((n for n in range(6) if (abs(values.round(n) - values) < 1e-9).all()), 6)


def _statistics(run: Array) -> dict[str, Sequence[float]]:
    """Of values in ascending order. Spreadsheets work some of them out in more ways than one."""
    count, places = len(run), np.arange(len(run))
    starts = np.flatnonzero(np.diff(run, prepend=-np.inf))
    repeats = np.diff(starts, append=count)
    quarters = [at for q in (1 / 4, 3 / 4) for at in (q * (count - 1), q * (count + 1) - 1)]
    return {
        "sum": [run.sum()],
        "mean": [run.mean()],
        "median": [run[(count - 1) // 2 : count // 2 + 1].mean()],
        "quartile": list(np.interp(quarters, places, run)),
        "mode": list(run[starts[repeats == repeats.max()]]) if repeats.max() > 1 else [],
        "range": [run[-1] - run[0]],
        "deviation": [run.std(), run.std(ddof=1), run.var(ddof=1)],
        "count": [count],
        "lowest": [run[0]],
        "highest": [run[-1]],
    }
