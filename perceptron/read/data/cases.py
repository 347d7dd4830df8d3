"""The inputs that a spec declares, and their values in a case as it was typed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from textwrap import shorten
from typing import Any

from perceptron.faults import Key, SpecError, counted, quoted, suggestion
from perceptron.read.data.dataset import Feature
from perceptron.read.data.words import category_key, folded, holds
from perceptron.read.spec.scalars import as_amount, as_line, as_text, is_number, one_line, read_at
from perceptron.read.spec.schema import Input, Spec

_Given = Iterator[tuple[Feature | list[Feature], Any, Key]]
"""Each value of a case, with the one input or the inputs of one column that it sets."""


def numbered(count: int) -> dict[str, Input]:
    return {f"x{number}": Input() for number in range(1, count + 1)}


def described(name: str, given: Input) -> Feature:
    """An input as far as the spec describes it."""
    label, word = given.label or name, given.contains
    return Feature(name, label, given.range, bool(word), given.column, contains=word)


def declared(spec: Spec, count: int) -> tuple[Feature, ...]:
    """The spec's inputs, or else x1…xn. A classifier's are flags if its cases are all 0 or 1."""
    inputs = spec.inputs or numbered(count)
    features = tuple(described(name, given) for name, given in inputs.items())
    deciding = (None, "step", "sign", "argmax", *["sigmoid"] * bool(spec.classes))
    if spec.model.activation not in deciding:
        return features
    for raw in spec.cases.values():
        with suppress(SpecError):  # A faulty case is reported when it is run.
            pairs = zip(features, encode(features, raw, ())[0], strict=True)
            if any(value not in (0, 1) for feature, value in pairs if not feature.range):
                return features
    return tuple(each if each.range else replace(each, binary=True) for each in features)


def encode(features: Sequence[Feature], raw: Any, key: Key) -> tuple[list[Fraction], str | None]:
    """A case's x, and the message that it was read from if there is one."""
    x, messages = {}, []
    for inputs, value, at in (_by_name if isinstance(raw, dict) else _in_order)(features, raw, key):
        if isinstance(inputs, Feature):
            x[inputs] = read_at(at, as_amount, value)
            continue
        if words := {each: each.contains for each in inputs if each.contains}:
            messages.append(message := read_at(at, as_text, value))
            x |= {each: Fraction(*holds([folded(message)], word)) for each, word in words.items()}
        if categories := {each: each.category for each in inputs if each.category is not None}:
            wanted = category_key(given := read_at(at, as_line, value))
            x |= {each: Fraction(category_key(name) == wanted) for each, name in categories.items()}
            if not any(x[each] for each in categories):
                name, hint = _question(inputs[0]), suggestion(given, categories.values())
                raise SpecError(at, f"{quoted(name)} is never {quoted(given)} in the data. {hint}")
    if lacking := [_question(each) for each in features if each not in x]:
        cause = f"This case has no value for {quoted(lacking[0])}. Give every input, by name."
        raise SpecError(key, cause)
    return [x[feature] for feature in features], one_line(" ".join(messages)) or None


def _question(feature: Feature) -> str:
    """What a case answers: a category's column, or else the input itself."""
    return feature.name if feature.category is None else feature.group or feature.name


def _in_order(features: Sequence[Feature], raw: Any, key: Key) -> _Given:
    if not isinstance(raw, list | tuple):
        words = [feature for feature in features if feature.contains]
        if words and not (len(features) == 1 and is_number(str(raw))):
            return iter([(words, raw, key)])
        raw = [raw]
    asked: dict[str, list[Feature]] = {}
    for feature in features:
        asked.setdefault(_question(feature), []).append(feature)
    if len(raw) not in (len(asked), len(features)):
        names = shorten(", ".join(asked), 120, placeholder=" …")
        cause = f"This case has {counted(len(raw), 'value')} for {counted(len(asked), 'input')}."
        raise SpecError(key, f"{cause} Give one for each of: {names}.")
    groups = [group[0] if group[0].category is None else group for group in asked.values()]
    parts = groups if len(raw) == len(groups) else features
    return ((parts[index], value, (*key, index)) for index, value in enumerate(raw))


def _by_name(features: Sequence[Feature], raw: Any, key: Key) -> _Given:
    inputs = {folded(feature.name): feature for feature in features}
    columns: dict[str, list[Feature]] = {}
    for feature in features:
        if feature.contains or feature.category is not None:
            for name in {folded(feature.column or "text"), folded(feature.group or "text")}:
                columns.setdefault(name, []).append(feature)
    # Columns come first, so that an input given by name can overrule a message.
    for name in sorted(raw, key=lambda name: folded(name) in inputs):
        if not (named := inputs.get(folded(name)) or columns.get(folded(name))):
            hint = suggestion(name, map(_question, features))
            raise SpecError((*key, name), f"There is no input {quoted(name)}. {hint}")
        yield named, raw[name], (*key, name)
