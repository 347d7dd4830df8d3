"""The manual's tables of keys and blocks, written from the models that validate them."""

import inspect
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from perceptron.blocks import BLOCKS
from perceptron.spec.schema import Spec
from perceptron.spec.section import Section


def reference() -> str:
    told: set[type[Section]] = set()
    parts = ["## Keys", *_section(Spec, "", told), "## Blocks"]
    for name, block in BLOCKS.items():
        parts += _section(block, name, told)
    return "\n\n".join(parts)


def _section(model: type[Section], path: str, told: set[type[Section]]) -> Iterator[str]:
    """A model's table, then those of the models inside it that have none yet."""
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    inner = {
        kind: f"{path}.{key}".lstrip(".")
        + (".NAME" if get_origin(field.annotation) is dict else "")
        for key, field in fields.items()
        for kind in _kinds(field.annotation)
        if isinstance(kind, type) and issubclass(kind, Section) and kind not in told
    }
    told.update(inner)
    if path:
        yield f"### `{path}`"
    yield inspect.cleandoc(model.__doc__ or "")
    if fields:
        rows = [
            f"| `{key}` | {_meaning(field)} | {_default(field)} |" for key, field in fields.items()
        ]
        table = "\n".join(["| Key | Meaning | Default |", "| --- | --- | --- |", *rows])
        yield f'<div class="pc-reference" markdown="1">\n\n{table}\n\n</div>'
    for kind, key in inner.items():
        yield from _section(kind, key, told)


def _kinds(annotation: Any) -> Iterator[Any]:
    """A type and every type within it."""
    yield annotation
    if (origin := get_origin(annotation)) is not Literal:
        for argument in get_args(annotation)[: 1 if origin is Annotated else None]:
            yield from _kinds(argument)


def _meaning(field: FieldInfo) -> str:
    meaning = (field.description or "").replace("|", "&#124;")
    literals = [kind for kind in _kinds(field.annotation) if get_origin(kind) is Literal]
    choices = [f"`{choice}`" for kind in literals for choice in get_args(kind)]
    if all(choice in meaning for choice in choices):
        return meaning
    return f"{meaning} Choose from {', '.join(choices)}."


def _default(field: FieldInfo) -> str:
    match field.default:
        case _ if field.is_required():
            return "required"
        case bool(flag):
            return "`yes`" if flag else "`no`"
        case str() | int() | float() | Fraction() as value if value != "":
            return f"`{value}`"
        case [_, *_] as values:
            return ", ".join(f"`{value}`" if value != "" else "empty" for value in values)
    return ""
