"""Finding totals, subtotals, averages, deviations and full marks among a table's rows."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from perceptron.data.columns.cells import CellTable
from perceptron.data.columns.gaps import Gaps
from perceptron.data.columns.numerals import DecimalStyle
from perceptron.data.files.summary_evidence import (
    EXTREME_CHANCE,
    SAMPLE_ROWS,
    SUBTOTAL_LABEL,
    SUMMARY_LABEL,
    ColumnView,
    Evidence,
    rounding,
    statistics,
)
from perceptron.engine.arrays import Array

# Chances that a real row would look as much like a summary.
_SURE = 3e-4  # at an end of the table, where there are few rows to try
_DOUBTFUL = 0.01  # worth a note to the author
_POSSIBLE = 0.1  # for a subtotal, which others must then vouch for
_EDGE = 12  # the most summary rows at one end
_LONGEST_RUN = 20_000  # rows that one subtotal may sum up
_TRIES = 100  # rows that match by luck, before the search for a subtotal is given up


def evidence_columns(count: int, target: int) -> list[int]:
    """Enough columns to know a summary by: labels stand on the left, and results on the right."""
    return sorted({*range(count)[:8], *range(count)[-3:], target})


def leave_out_summaries(
    table: CellTable, columns: Sequence[int], target: int, decimals: DecimalStyle, gaps: Gaps
) -> None:
    mark = decimals.usual or "point"
    views = {index: ColumnView(table.columns[index], table, mark, gaps) for index in columns}
    search = _Search(Evidence(list(views.values()), views[target], np.flatnonzero(table.kept)))
    table.leave_out(np.array(search.summaries(), int), "summary")
    for row in sorted(search.doubtful):
        if table.kept[row]:
            table.notes.append(
                f"Line {table.lines[row]} is used as data, though its numbers could be a total, an "
                "average or full marks. If they are, delete the row."
            )


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.doubtful: set[int] = set()

    def summaries(self) -> list[int]:
        """Summaries stand below their rows or above them, so each search runs both ways."""
        found: list[int] = []
        rows = self.evidence.rows
        for search in (self.subtotals, self.at_end, self.labelled):
            for way in (1, -1):
                while more := search(rows[::way]):
                    found += more
                    rows = rows[~np.isin(rows, more)]
        return found

    def at_end(self, rows: Array) -> list[int]:
        """The shortest block at the end of the table that surely sums up the rows before it."""
        suspects = self.suspects(rows)
        # The other end may hold a summary or two as well.
        for skipped in range(3 if any(map(self.evidence.label, rows[:2].tolist())) else 1):
            shorter = 0
            for size in range(1, min(_EDGE, len(rows) - skipped - 3) + 1):
                last = rows[-size:].tolist()
                block = {}
                if last[0] in suspects:
                    block = self.evidence.block(last, rows[skipped:-size], worst=0.5)
                # Several poor matches do not add up to a good one.
                chances = [chance if chance <= _POSSIBLE / 2 else 1 for chance in block.values()]
                # A real row that equals the mean changes no mean, so the rest cannot vouch for it.
                if len(block) - 1 <= shorter and next(iter(block), "") in ("mean", "median"):
                    del chances[1:]
                rest = [view.values[last[len(block) :]] for view in self.evidence.numeric]
                unexplained = np.count_nonzero(~np.isnan(rest).all(axis=0)) if block else 0
                if block and math.prod(chances) * 10**skipped * 30**unexplained <= _SURE:
                    return list(last[: len(block)])
                if block and chances[0] <= _DOUBTFUL and size == 1 and not skipped:
                    self.doubtful.add(last[0])
                shorter = len(block)
        return []

    def suspects(self, rows: Array) -> set[int]:
        """The last rows, less those that a glance shows to be no summary of a long table."""
        last = {row for row in rows[-_EDGE:].tolist() if self.evidence.prior(row) < math.inf}
        if len(rows) <= SAMPLE_ROWS or not last:
            return last
        runs = self.evidence.runs(rows[_EDGE : -_EDGE : len(rows) // SAMPLE_ROWS])
        known = {view: np.concatenate([*statistics(run).values()]) for view, run in runs.items()}

        def is_suspect(row: int) -> bool:
            is_new, far = self.evidence.prior(row) < 1, 0
            for view, run in runs.items():
                value = view.values[row]
                is_new |= value not in run
                far += run[0] < value < run[-1] and abs(known[view] - value).min() > run.std() / 10
            return is_new and 3 * far <= len(runs)

        return set(filter(is_suspect, last))

    def subtotals(self, rows: Array) -> list[int]:
        """Blocks within the table, each summing up the run of rows since the block before."""
        has_top = len(rows) and self.evidence.prior(int(rows[0])) <= 1
        for body in [rows, rows[1:]] if has_top else [rows]:  # A grand total may stand at the top.
            if places := self.chain(body):
                return list(body[places].tolist())
        return []

    def chain(self, rows: Array) -> list[int]:
        """The places of subtotals, from the first on, as far as they vouch for one another."""
        places: list[int] = []
        start = blocks = sure = 0
        joint, expected = 1.0, ""
        while subtotal := self.next_subtotal(rows, start, expected):
            end, block = subtotal
            # The longer the run, the more rows have had their chance of a match.
            chance = min(1, math.prod(block.values()) * (end - start - 1))
            start, blocks, joint = end + len(block), blocks + 1, joint * chance
            places += range(end, start)
            if chance <= _SURE / 100 or joint <= _SURE**2:
                sure = len(places) if chance <= _DOUBTFUL else sure
                expected = next(iter(block)) if blocks > 1 else ""
        if blocks == 1 and len(rows) - places[0] <= _EDGE:
            return []  # `at_end` judges this better, as it tries the last rows first.
        if blocks > 1 and len(rows) - start <= 3:
            # They divide up the whole table, if only a grand total is left.
            grand = self.evidence.block(rows[start:].tolist(), np.delete(rows[:start], places), 0.5)
            if len(grand) == len(rows) - start and joint * math.prod(grand.values()) <= 3 * _SURE:
                return places
        return places[:sure]

    def next_subtotal(
        self, rows: Array, start: int, expected: str
    ) -> tuple[int, dict[str, float]] | None:
        """Where the run from `start` ends, and its block. Earlier runs say what is `expected`."""
        for length in islice(self.running_matches(rows[start:]), _TRIES):
            row, end = int(rows[start + length]), start + length
            if self.evidence.prior(row) > (1 if length > SAMPLE_ROWS else 10):
                continue
            block = self.evidence.block(rows[end:][:_EDGE].tolist(), rows[start:end], 1)
            while len(block) > 1 and [*block.values()][-1] >= EXTREME_CHANCE / 10:
                block.popitem()  # The next run's first row may well tie with this run's best.
            for statistic, chance in islice(block.items(), 1):
                is_possible = (
                    statistic == expected if expected else chance * (length - 1) <= _POSSIBLE
                )
                if is_possible or chance <= _SURE:
                    return end, block
        return None

    def running_matches(self, rows: Array) -> Iterator[int]:
        """Where a row is the sum or mean of all before it, in the most varied columns."""
        full = (view for view in self.evidence.numeric if view.is_full)
        varied = sorted(full, key=lambda view: -view.distinct)[:3]
        for start, end in pairwise((2, 100, 1_000, _LONGEST_RUN) if varied else ()):
            values = np.array([view.values[rows[:end]] for view in varied])
            is_gap, own = np.isnan(values), np.nan_to_num(values)
            total, count = own.cumsum(axis=1) - own, (~is_gap).cumsum(axis=1) - 1
            off = np.minimum(abs(total - own), abs(total / np.maximum(count, 1) - own))
            is_near = (is_gap | (off <= 0.51 + 1e-9 * abs(own))).all(axis=0) & ~is_gap.all(axis=0)
            for place in (start + np.flatnonzero(is_near[start:])).tolist():
                if (is_gap[:, place] | (off[:, place] <= rounding(own[:, place]))).all():
                    yield place

    def labelled(self, rows: Array) -> list[int]:
        """Rows such as "Total" among numbers, or after names: no data, whatever they add up to."""
        found = [row for row in rows[-3:].tolist() if self.evidence.label(row)][-1:]
        for view in self.evidence.views[:1]:
            texts = view.column.texts
            pattern = SUMMARY_LABEL if view.is_numeric else SUBTOTAL_LABEL
            found += view.column.where([bool(pattern.fullmatch(text)) for text in texts]).tolist()
        labels = {
            row: self.evidence.label(row)
            for row in found
            if row in rows and not self.evidence.has_class(row)
        }
        return [
            row
            for row, label in labels.items()
            if label and SUMMARY_LABEL.fullmatch(label[1])
            if label[0].is_numeric or label[0].is_names or SUBTOTAL_LABEL.fullmatch(label[1])
        ]
