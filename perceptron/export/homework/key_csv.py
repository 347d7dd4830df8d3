"""The answer key as a spreadsheet, with a row for each blank."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal

from perceptron.export.homework.blanks import conditions, decimal, singles
from perceptron.export.homework.sheets import Sheet
from perceptron.language import current_language, tr
from perceptron.questions.question import ChoicePart, NumberPart

# Where a formula could start, even in a spreadsheet that splits at another separator; and before
# digits that would lose their leading zeros or their end.
_NOT_TEXT = re.compile(r"(?:^|(?<=[;,|\t\n]))(?=[\s\"]*[-+=@＝＋－＠])|^(?=0\d+$|\d{16,}$)")


def key_csv(sheets: Sequence[Sheet]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=current_language().list_mark, lineterminator="\n")
    whose = [tr("Name"), tr("ID")] if sheets[0].student else [tr("Sheet")]
    heads = [*whose, tr("Question"), tr("Part"), tr("Answer"), tr("Tolerance"), tr("Note")]
    writer.writerow(map(_text, heads))
    for sheet in sheets:
        student = sheet.student
        whose = [_text(student.name), _text(student.id)] if student else [str(sheet.number)]
        for number, problem in enumerate(sheet.problems, start=1):
            note = _text(" ".join(conditions(problem.question)))
            for part in singles(problem.question):
                writer.writerow([*whose, number, _text(part.label), *_answer(part), note])
    return "\N{BYTE ORDER MARK}" + out.getvalue()  # which Excel needs


def _answer(part: NumberPart | ChoicePart) -> tuple[str, str]:
    if isinstance(part, ChoicePart):
        return _text(part.key), ""
    if not part.roundings:
        return _number(decimal(part.value)), "0"
    key = part.roundings[0]
    half = Decimal(5).scaleb(int(key.as_tuple().exponent) - 1)
    return _number(key), _number(max(half, decimal(part.tolerance)))


def _number(number: Decimal) -> str:
    return f"{number:f}".replace(".", current_language().decimal_mark)


def _text(text: str) -> str:
    return _NOT_TEXT.sub("'", text)
