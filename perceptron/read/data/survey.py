"""A first look at a data file, to write a spec for it and copy the columns that it uses.

The file is read as a spec reads it. But where a spec would be refused for a column, or would have
its weights withheld, that column is left out or its rare categories are merged.
"""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.faults import Refusal, SpecError, quoted
from perceptron.language import tr_in
from perceptron.read.data import screening
from perceptron.read.data.cells import CellColumn, DecimalMark, numeral
from perceptron.read.data.dataset import Feature, LeftOut
from perceptron.read.data.files.file_source import FileSource
from perceptron.read.data.inputs import Inputs, encoded, giveaways, read_numbers
from perceptron.read.data.table import CellTable, DataFile, refusal
from perceptron.read.data.target import is_measurement, read_target
from perceptron.read.data.words import category_key
from perceptron.read.spec.data import Data
from perceptron.read.spec.model import Model
from perceptron.read.spec.schema import Spec

_STANDS_OUT = "a value that singles out one or two rows"
_IN_ONE_CLASS = "a value that singles out a few rows, all of one class"


@dataclass(frozen=True)
class Survey:
    inputs: dict[str, list[str]]  # each column that can be an input, with the categories shown
    left_out: dict[str, str]  # each other column, and what completes "It holds …"
    target: str  # as `data.target` takes it: its name, or its number with no header
    classes: tuple[str, ...]  # empty where the target is a number
    rows: int  # those that have a value for the target and for every input
    lost: tuple[LeftOut, ...]  # the other rows
    notes: tuple[str, ...]  # those that the spec itself will not give
    extract: bytes | None  # the columns in use as CSV; None where the file holds nothing else
    decimal: DecimalMark | None  # where the extract alone may not show it


def survey(file: DataFile, target: str | None) -> Survey:
    """Every fault is a Refusal that points into the data file, as there is no spec yet."""
    try:
        return _survey(file, Data(file=file.path.name, target=target))
    except SpecError as error:
        raise refusal(file.path, 1, error.cause) from None


def _survey(file: DataFile, data: Data) -> Survey:
    source = FileSource(file, data)
    [goal], names = source.targets, source.names
    whole = source.read(range(len(names)), as_text=())
    model = Model(activation="identity" if _predicts_number(whole) else None)
    spec, merges = Spec(data=data, model=model), {}
    reasons = screening.findings(spec, whole, source.others)
    twins = (index for index in source.others if len(source.find_all(names[index], ())) > 1)
    reasons |= dict.fromkeys(twins, "the same name as another column")

    while True:  # Without a column, the rows that lacked it come back, and are judged in turn.
        if not (used := [index for index in source.others if index not in reasons]):
            held = "; ".join(f"{names[i]} holds {why}" for i, why in list(reasons.items())[:5])
            cause = f"No column can be an input: {held}. Add one of numbers or categories."
            raise SpecError((), cause)
        table = whole.part(sorted([goal, *used]))
        screening.leave_out_gaps(table, spec)
        target = read_target(spec, table)
        # A weight gives a number away by the training rows alone, and some rows will be held out.
        fewest = screening.FEWEST_FOR_AVERAGE if target.classes else screening.FEWEST_FOR_SPREAD
        inputs, flaws = _encoded(table, used, fewest, target.labels)
        for index in [index for index, flaw in flaws.items() if flaw == _STANDS_OUT]:
            if note := _merge_rare(whole, table[index], index, fewest):
                merges[index], flaws[index] = note, ""
        if not flaws or all(flaws.get(index) in (_STANDS_OUT, _IN_ONE_CLASS) for index in used):
            break
        reasons |= {index: flaw for index, flaw in flaws.items() if flaw}

    layout = source.layout  # The file itself serves if it is text that holds nothing else.
    is_bare = layout.start == 1 + layout.has_header and len(layout.places) == layout.width
    is_whole = bool(source.text and is_bare and table.is_data.all() and not (reasons or merges))
    notes = [*([] if is_whole else whole.notes), *(merges[i] for i in merges if i in used)]
    notes += giveaways(inputs, target.labels, table.kept) if len(used) > 1 else []
    headings = [f"column {n}" for n in names] if source.is_numbered and not is_whole else names
    categories: dict[str | None, list[str]] = {names[index]: [] for index in used}
    for each in inputs:
        categories[each.column] += [each.category] if each.category and not each.may_be_name else []
    mark = None if is_whole else source.mark
    has_commas = any("," in text for index in table.columns for text in table[index].texts)
    return Survey(
        inputs={headings[index]: categories[names[index]] for index in used},
        left_out={names[index]: reasons[index] for index in sorted(reasons)},
        target=headings[goal],
        classes=target.classes,
        rows=len(table),
        lost=tuple(table.left_out),
        notes=tuple(notes),
        extract=None if is_whole else _as_csv(table, headings, mark),
        decimal=mark if has_commas or mark == "comma" else None,
    )


def _predicts_number(whole: CellTable) -> bool:
    """Laxer than `is_measurement`, since no author has asked for classes yet."""
    [goal], table = whole.source.targets, whole.part(whole.source.targets)
    table.leave_out(table.source.gaps.rows(table[goal]), "missing")
    if not (len(table) and (numbers := read_numbers(table, table[goal], {}))):
        return False
    distinct = numbers.distinct(table.kept)
    is_sparse = len(distinct) > 3 and bool(np.any(np.diff(distinct) != 1))
    return is_measurement(distinct, len(table)) or len(distinct) > 10 or is_sparse


def _encoded(
    table: CellTable, columns: Sequence[int], fewest: int, labels: Array | None
) -> tuple[Inputs, dict[int, str]]:
    """The inputs that these columns give, and what each holds that would spoil a lesson."""
    inputs, flaws, kept = {}, {}, table.kept
    labels = None if labels is None else labels[kept]
    for index in columns:
        name = table.source.names[index]
        try:
            for feature, numbers in encoded(table, index, Feature(name, name)).items():
                inputs[feature] = numbers
                ones = np.count_nonzero(values := numbers.floats[kept])
                is_rare = feature.category and 0 < min(ones, len(values) - ones) < fewest
                if is_rare or screening.stands_out(values):
                    flaws[index] = _STANDS_OUT
                elif labels is not None and screening.gives_a_class_away(values, labels):
                    flaws.setdefault(index, _IN_ONE_CLASS)
        except Refusal as error:
            [fault] = error.faults
            flaws[index] = f"a doubtful value on line {fault.line}: {fault.cause.split('. ')[0]}"
    return inputs, flaws


def _merge_rare(whole: CellTable, used: CellColumn, index: int, fewest: int) -> str:
    """The rarest categories become one that does not stand out, if another is left. Says so."""
    if used.floats is not None or any(map(numeral, used.texts)):
        return ""
    used, column, gaps = used.as_categories(), whole.columns[index], whole.source.gaps
    counts, texts = zip(*sorted(zip(used.counts, used.texts, strict=True)), strict=True)
    cuts = (at for at, count in enumerate(counts) if min(count, sum(counts[:at])) >= fewest)
    if not (cut := next(cuts, 0)):
        return ""
    common, other = {*map(category_key, texts[cut:])}, tr_in("a category for rare values", "other")
    merged = [t if t in gaps or category_key(t) in common else other for t in column.texts]
    whole.columns[index] = replace(column, texts=merged)
    return (
        f"In {quoted(used.name)}, {', '.join(map(quoted, texts[:cut]))} are merged into "
        f"{quoted(other)}, so that no category singles out one or two rows."
    )


def _as_csv(table: CellTable, names: Sequence[str], mark: DecimalMark | None) -> bytes:
    """The rows of data as they were typed, with those that have gaps, which may yet be filled."""
    (sign, separator), text = (",", ";") if mark == "comma" else (".", ","), io.StringIO()
    cells = np.empty((len(table.columns), len(table.kept)), object)
    for own, column in zip(cells, table.columns.values(), strict=True):
        if column.floats is not None:
            own[:] = [repr(x).removesuffix(".0").replace(".", sign) for x in column.floats.tolist()]
        own[column.rows] = np.array(column.texts, object)[column.codes]
    rows = [[names[index] for index in table.columns], *cells.T[table.is_data].tolist()]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    # Without a byte-order mark, Excel garbles all but ASCII.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
