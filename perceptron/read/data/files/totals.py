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
from perceptron.read.data.cells import CellColumn, numeral
from perceptron.read.data.table import CellTable
from perceptron.read.data.words import is_label, listed, words_of

_BLOCK = 12  # the most rows of statistics at one end
_RUN = 20_000  # the most rows under a subtotal without a label
_TEXTS = 5_000  # at each end of a column, among which labels are sought
_SUM_OR_MEAN = {"sum", "mean"}


class Totals:
    """`found` flags the rows that surely sum up others, and `doubtful` lists those that may."""

    def __init__(self, table: CellTable) -> None:
        self.numbers: list[Array] = []  # for each column of numbers, with NaN where it has none
        self.labels: dict[str, list[int]] = {}  # the rows that bear each
        flags = np.zeros((8, len(table.kept)), bool)
        self.is_apart, self.has_class, self.has_words, self.found = flags[:4]
        # "North Total" has a label, and so has "Total Recall". "Grand total" is nothing else, and
        # may stand where every other row has a name of its own. "Max" may be a name itself.
        self.is_labelled, self.is_only_label, self.is_among_names, self.may_be_named = flags[4:]
        for index, column in table.columns.items():
            self.read(table, column, is_target=index in table.source.targets)

        self.found[list(self.labelled(np.flatnonzero(table.kept)))] = True
        rows = np.flatnonzero(table.kept & ~self.found)
        # Totals stand below their rows or above them, and the far end may have one too.
        for search, skips, way in product((self.subtotals, self.at_end), (True, False), (1, -1)):
            if not skips or self.is_conspicuous(rows[::way]):
                while more := search(rows[::way][skips:]):
                    self.found[more] = True
                    rows = rows[~self.found[rows]]
        self.doubtful = [int(end[-1]) for end in (rows[::-1], rows) if self.is_in_doubt(end)]

    def read(self, table: CellTable, column: CellColumn, is_target: bool) -> None:
        if (values := _numbers(table, column)) is not None:
            self.numbers.append(values)
            odd = (column := column.within(np.isnan(values))).rows
            if is_target and (is_coded := np.isin(values, (-1, 0, 1))).mean() > 0.5:
                self.has_class = is_coded
        else:
            odd = column.where([text in table.source.gaps for text in column.texts])
            self.has_words[column.rows] = True
            if is_target:
                self.has_class[column.where([count > 1 for count in column.counts])] = True
                self.has_class[odd] = False
        self.is_apart[odd] |= 2 * len(odd) < len(table)

        ends = {*column.texts[:_TEXTS], *column.texts[-_TEXTS:]}
        telling = listed("sums", "statistics", "ambiguous")
        said = {t: words for t in ends if len(t) < 40 and telling & {*(words := words_of(t))}}
        codes, are_names = column.codes_by_row(len(table.kept)), max(column.counts, default=0) == 1
        for row in column.where([text in said for text in column.texts]).tolist():
            words = said[text := column.texts[codes[row]]]
            if is_label(words) or listed("sums", "statistics") & {*words}:
                self.labels.setdefault(text, []).append(row)
                self.is_labelled[row] = True
                self.is_only_label[row] |= is_label(words)
                self.is_among_names[row] |= is_label(words) and are_names
            elif len(words) == column.counts[codes[row]] == 1:
                self.may_be_named[row] = True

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
            may_be = (self.has_words[head] | self.is_apart[head]) & ~self.has_class[head]
            places = np.flatnonzero(may_be)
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
        for size in range(1, min(_BLOCK, len(rows) - 3) + 1):
            block, rest, top = list(rows[-size:]), rows[:-size], rows[-size]
            if self.has_class[top] and not (self.is_labelled[top] or self.may_be_named[top]):
                break
            # "Max" is a name, unless it stands with "Min" or beyond a total.
            hints = sum(self.may_be_named[row] or self.has_own_label(row) for row in block)
            hints += self.found[slice(*sorted([top, rest[-1]]))].any()
            is_sure = hints > 1 or any(self.is_sure(row, rest) for row in block)
            if is_sure and all(self.statistics(row, rest) for row in block):
                return block
        return []

    def is_conspicuous(self, rows: Array) -> bool:
        """Whether the first row may be a total, at a glance."""
        if len(rows) < 4 or self.has_class[row := rows[0]]:
            return False
        return bool(self.is_labelled[row] or self.is_apart[row] or self.unlike(row, rows[1:]) > 1)

    def has_own_label(self, row: int) -> bool:
        return not self.has_class[row] and [row] in self.labels.values()

    def is_sure(self, row: int, rest: Array) -> bool:
        if self.has_class[row]:
            return self.is_labelled[row] and self.adds_up(row, rest)
        if self.is_only_label[row]:
            return self.has_own_label(row)
        if self.unlike(row, rest) + self.is_labelled[row] > 1:
            return bool(self.statistics(row, rest))
        has_sign = self.is_apart[row] or self.is_labelled[row]
        return has_sign and self.adds_up(row, rest, "deviation", "full marks")

    def is_in_doubt(self, rows: Array) -> bool:
        """Whether the last row has one sign of a total, and nothing speaks against it."""
        if not 3 < len(rows) <= _RUN or self.has_class[row := rows[-1]]:
            return False
        if self.may_be_named[row]:
            return bool(self.statistics(row, rows[:-1]) - {"typical"})
        stands_out = self.has_words[row] or self.unlike(row, rows[:-1])
        return bool(self.is_among_names[row] or (stands_out and self.adds_up(row, rows[:-1])))

    def pairs(self, row: int, run: Array) -> Iterator[tuple[float, Array]]:
        """Each of the row's numbers, with those of the run in that column."""
        for column in self.numbers:
            if not math.isnan(column[row]) and (is_there := ~np.isnan(column[run])).sum() > 1:
                yield float(column[row]), column[run[is_there]]

    def unlike(self, row: int, run: Array) -> int:
        """In how many columns it is over twice as large as any other row, or has more decimals."""
        return sum(
            abs(value) > 2 * abs(values).max() or _decimals(value) > _decimals(values)
            for value, values in self.pairs(row, run[:: 1 + len(run) // 2_000])
        )

    def adds_up(self, row: int, run: Array, *others: str) -> bool:
        """Whether it is their sum or mean, with numbers that are not simply one of theirs."""
        new = sum(value not in values for value, values in self.pairs(row, run))
        is_new = new >= min(2, len(self.numbers))
        return is_new and bool(self.statistics(row, run) & {*_SUM_OR_MEAN, *others})

    def statistics(self, row: int, run: Array) -> set[str]:
        """Those of the run that the row equals in every column, or if it is labelled, in most."""
        # Only a label makes it likely that a whole number has been rounded.
        is_labelled = self.is_labelled[row] and not self.has_class[row]
        is_trusted = is_labelled and self.is_only_label[row]
        fewest = 0 if is_trusted or (is_labelled and len(self.numbers) > 1) else 1
        columns = []
        for value, values in self.pairs(row, run):
            slack = 0.5 / 10 ** max(_decimals(value), fewest) + 1e-9 * abs(value)
            known = _statistics(np.sort(values))
            if is_trusted or self.may_be_named[row] or (self.is_apart[row] and value % 5 == 0):
                known["full marks"] = [max(value, values.max())]
            columns.append({n for n in known for way in known[n] if abs(way - value) <= slack})
        least = len(columns) // 2 + 1 if is_trusted else len(columns)
        return {n for n in set().union(*columns) if sum(n in each for each in columns) >= least}


def _numbers(table: CellTable, column: CellColumn) -> Array | None:
    """Each row's number or NaN, if the column is mostly of numbers."""
    gaps, mark = table.source.gaps, table.source.mark or "point"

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


def _decimals(values: Array | float) -> int:
    return next((n for n in range(6) if np.all(abs(np.round(values, n) - values) < 1e-9)), 6)


def _statistics(run: Array) -> dict[str, Sequence[float]]:
    """Of values in ascending order. Spreadsheets work some of them out in more ways than one."""
    count, places = len(run), np.arange(len(run))
    starts = np.flatnonzero(np.diff(run, prepend=-np.inf))
    repeats = np.diff(starts, append=count)
    modes = run[starts[repeats == max(repeats.max(), 2)]]
    quarters = [at for q in (0.25, 0.5, 0.75) for at in (q * (count - 1), q * (count + 1) - 1)]
    return {
        "sum": [run.sum()],
        "mean": [run.mean(), run.sum()],  # One row may sum some columns and average the others.
        "typical": [*np.interp(quarters, places, run), *modes],
        "range": [run[-1] - run[0]],
        "deviation": [run.std(), run.std(ddof=1), run.var(ddof=1)],
        "count": [count],
        "lowest": [run[0]],
        "highest": [run[-1]],
    }
