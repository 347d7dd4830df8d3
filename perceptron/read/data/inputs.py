"""From a column to inputs: numbers as they are, and categories and words as 0 or 1."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import counted, quoted
from perceptron.read.data import cells
from perceptron.read.data.cells import CellColumn, DecimalMark, Numeral, numeral, shown_marks
from perceptron.read.data.dataset import Feature
from perceptron.read.data.screening import holds_dates, may_be_name, too_varied
from perceptron.read.data.table import CellTable
from perceptron.read.data.words import holds

# As spreadsheets write their two truth values, in the commonest languages.
TRUTHS = {
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], "0"),
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"], "1"),
}
ANSWERS = TRUTHS | {"no": "0", "yes": "1"}
_TOO_MANY_FOR_LUCK = 20  # rows, for one input to sort into their classes
LARGEST = 10.0**limits.EXPONENT.most


@dataclass(frozen=True, eq=False)
class NumericColumn:
    floats: Array  # one for each row of the table, kept or not
    typed: CellColumn | None = None  # the same numbers in Python's spelling, where they were typed

    def distinct(self, kept: Array) -> Array:
        """The values in ascending order. `np.unique` would spend 10 ms on importing `numpy.ma`."""
        values = np.sort(self.floats[kept])
        return values.compress(np.diff(values, prepend=-np.inf) > 0)

    def fractions(self, kept: Array) -> Array:
        exact, rest = np.empty(len(kept), object), kept.copy()
        if self.typed:
            values = np.array(list(map(Fraction, self.typed.texts)), object)
            exact[self.typed.rows], rest[self.typed.rows] = values[self.typed.codes], False
        exact[rest] = [Fraction(repr(float(value))) for value in self.floats[rest]]
        return exact[kept]


Inputs = dict[Feature, NumericColumn]
_Words = dict[str, str]  # each with the number that it stands for
_Numerals = dict[str, Numeral]  # by their texts


def encoded(table: CellTable, index: int, feature: Feature, is_named: bool = True) -> Inputs:
    """The one input, or the several, that a column gives. The spec may have named it."""
    feature = replace(feature, column=table.source.names[index])
    if feature.contains:
        column, ones = table.columns[index], np.zeros(len(table.kept), bool)
        ones[column.where(holds(column.messages, feature.contains))] = True
        return {feature: NumericColumn(ones)}
    column, is_file = table[index], table.source.file is not None
    way_out = f"Leave it out with `ignore: [{quoted(column.name)}]` under `data`."
    way_out = "Remove it from `inputs`." if is_named else way_out
    if index not in table.source.categorical:
        held = "dates or times" if is_file and holds_dates(column) else ""
        # In a spec, yes and no are flags. In a file they are text, like any other.
        if not held and (numbers := read_numbers(table, column, TRUTHS if is_file else ANSWERS)):
            values, kept = numbers.floats, table.kept
            is_flag = ((values[:n] == 0) | (values[:n] == 1) | ~kept[:n] for n in (50, None))
            is_binary = set(feature.range or ()) <= {0, 1} and all(map(np.all, is_flag))
            return {replace(feature, binary=is_binary): numbers}
        if is_file and (held := held or too_varied(table.in_training(column), is_named)):
            words = " To use its words, give inputs a `contains`." if held == "free text" else ""
            cause = (
                f"The column {quoted(column.name)} holds {held}, such as "
                f"{quoted(column.texts[0])}, and each would become an input of its own. {way_out}"
                f"{words} If they are categories, name the column under `data.categories`."
            )
            raise table.fault_in(column, column.texts[0], cause)
    return _one_hot(table, index, feature, way_out)


def _one_hot(table: CellTable, index: int, feature: Feature, way_out: str) -> Inputs:
    """A category that training never saw has no input, and so counts for nothing."""
    column, source = table[index].as_categories(), table.source
    seen, heading = set(table.in_training(column).texts), quoted(column.name)
    if len(unseen := column.where([text not in seen for text in column.texts])):
        table.notes.append(
            f"In {counted(len(unseen), 'row')} of the test file, {heading} has a category that "
            f"{source.origin} lacks, first on line {table.lines[unseen.min()]}. All of that "
            "column's inputs are 0 there."
        )
    if excess := limits.CATEGORIES.excess(len(seen)):
        cause = f"The column {heading} is too varied: {excess} {way_out}"
        raise table.fault(int(column.rows.min()), cause)
    is_guarded = source.data.is_private and index not in source.categorical
    if hidden := set(filter(may_be_name, seen if is_guarded else ())):
        hidden = seen if 2 * len(hidden) >= len(seen) else hidden  # among surnames, White is one
        table.notes.append(
            f"The column {heading} may hold names, so the site numbers its unfamiliar values. To "
            f"show them, add `categories: [{heading}]` under `data`."
        )
    codes, inputs = column.codes_by_row(len(table.kept)), {}
    flag = replace(feature, range=None, binary=True, group=feature.name)
    for code, text in enumerate(column.texts):
        if text in seen:
            name, label = f"{feature.name}={text}", f"{feature.label}: {text}"
            one = replace(flag, name=name, label=label, category=text, may_be_name=text in hidden)
            inputs[one] = NumericColumn(codes == code)
    return inputs


def giveaways(inputs: Inputs, labels: Array | None, kept: Array) -> Iterator[str]:
    """A note on each column that alone tells every row's class, as a mark tells who passed."""
    if labels is None or len(rows := np.flatnonzero(kept)) < _TOO_MANY_FOR_LUCK:
        return
    columns: dict[str | None, list[Array]] = {}
    for feature, numbers in inputs.items():
        columns.setdefault(feature.column, []).append(numbers.floats)

    def tells(parts: list[Array], rows: Array) -> bool:
        if len(parts) > 1:  # categories
            return all(len(set(labels[rows[part[rows]]].tolist())) <= 1 for part in parts)
        values, classes = parts[0][rows], labels[rows]
        groups = (values[classes == label] for label in np.flatnonzero(np.bincount(classes)))
        spans = sorted((group.min(), group.max()) for group in groups)
        return all(lower[1] < upper[0] for lower, upper in pairwise(spans))

    sample = rows[:: 1 + len(rows) // 50]
    for name, parts in columns.items() if np.ptp(labels[rows]) else ():
        if tells(parts, sample) and tells(parts, rows):
            yield (
                f"The column {quoted(name)} alone tells every row's class. If the class is worked "
                "out from it, leave it out, or the model will have nothing to learn."
            )


def read_numbers(table: CellTable, column: CellColumn, words: _Words) -> NumericColumn | None:
    """None where it holds text. A stray cell among numbers is a fault, and does not make it so."""
    texts = column.texts
    if len(texts) > 1000 and not any(map(numeral, texts[:: len(texts) // 500])):
        return None  # There is no need to try a million messages.
    numerals = {text: each for text in texts if (each := numeral(words.get(text.lower(), text)))}
    if not (strays := [text for text in texts if text not in numerals]):
        _check_unit(table, column, numerals)
        mark = _decimal_mark(table, column, numerals) if table.source.file else "point"
        return _parsed(table, column, [numerals[text].under(mark) for text in texts], mark)
    if not column.holds_numbers():
        return None
    is_few = column.floats is None and len(texts) <= cells.FEW_CATEGORIES
    if is_few and all(map(cells.BAND.fullmatch, strays)):
        cause = f"{quoted(column.name)} is read as categories, as {quoted(strays[0])} is a range."
        table.notes.append(f"The column {cause}")
        return None
    fix = "If the column holds categories, name it under `data.categories`."
    cause = f"is not a number. Correct it, or list it under `data.missing`. {fix}"
    raise _fault(table, column, strays[0], cause)


def _parsed(table: CellTable, column: CellColumn, spellings: list[str], mark: str) -> NumericColumn:
    for text, spelling in zip(column.texts, spellings, strict=True):
        if not spelling:
            cause = f"cannot be read with a decimal {mark}, as the other numbers are."
            raise _fault(table, column, text, f"{cause} Correct it.")
        if len(spelling) > limits.DIGITS.most or "e" in spelling.lower():
            digits, _, power = spelling.lower().partition("e")
            # Exports hold values as small as a float can be, and those do no harm.
            size = 0 if -400 < float(power or 0) < 0 else abs(float(power or 0))
            count = sum(map(str.isdigit, digits))
            if excess := limits.DIGITS.excess(count) or limits.EXPONENT.excess(size):
                raise _fault(table, column, text, f"is too long: {excess}")
    if mark == "comma":
        table.notes.append("Commas in numbers are read as decimal marks.")
    values = np.array([float(Fraction(each) if "/" in each else each) for each in spellings])
    if np.abs(values).max(initial=0) > LARGEST:
        cause = f"is past the limit of {LARGEST:.0e}. Use a larger unit."
        raise _fault(table, column, column.texts[np.abs(values).argmax()], cause)
    floats = np.zeros(len(table.kept)) if column.floats is None else column.floats
    floats[column.rows] = values[column.codes]
    return NumericColumn(floats, replace(column, texts=spellings))


def _decimal_mark(table: CellTable, column: CellColumn, numerals: _Numerals) -> DecimalMark:
    """The one that the spec names, or else that the column shows, or else the file."""
    source, shown = table.source, shown_marks(numerals.values())
    doubtful = {text: mark for text, each in numerals.items() if (mark := each.grouped)}
    examples = {mark: text for text, mark in reversed(doubtful.items())}
    usual = source.mark if doubtful else "point"
    mark = source.data.decimal or max(shown, key=shown.__getitem__, default=usual)
    # 1.234 is plain enough, unless semicolons or a 950 beside it hint at thousands.
    is_alone = len(doubtful) == len(numerals) and source.separator != ";"
    if not mark and "point" not in examples and (is_alone or source.separator == ","):
        mark = "point"
    # 1,234 beside 1.234 is more likely a slip than a thousand times as much.
    if not mark or (len(examples) == 2 and not source.data.decimal):
        text = examples[mark] if mark else next(iter(doubtful))
        point, comma, _ = numerals[text]
        cause = (
            f"is {float(point):g} if the decimal mark is a point and {float(comma):g} if it is a "
            "comma, and the other numbers do not settle which."
        )
        fix = "Add `decimal: point` or `decimal: comma` under `data`."
        raise _fault(table, column, text, f"{cause} {fix}")
    if text := examples.get(mark, ""):
        value = float(numerals[text].under(mark))
        table.notes.append(f"In {quoted(column.name)}, {text} is read as {value:g}.")
    return mark


def _check_unit(table: CellTable, column: CellColumn, numerals: _Numerals) -> None:
    if not (example := next((text for text, each in numerals.items() if each.unit), "")):
        return
    unit = numerals[example].unit
    # A bare number among prices or fractions is plain; among percentages or kilos it is not.
    allowed = {unit} if unit == "%" or unit.isalpha() else {unit, ""}
    for text, each in numerals.items():
        if each.unit not in allowed and text != "0":
            fix = "Use one unit throughout, or name the column under `data.categories`."
            raise _fault(table, column, text, f"is not written like {quoted(example)}. {fix}")
    how = {"%": "as a share of 1", "/": "as a fraction"}.get(unit, "without its unit")
    if table.source.file:
        table.notes.append(f"In {quoted(column.name)}, a value such as {example} is read {how}.")


def _fault(table: CellTable, column: CellColumn, text: str, cause: str) -> ValueError:
    subject = f"{quoted(text)} in the column {quoted(column.name)}"
    return table.fault_in(column, text, f"{subject} {cause}")
