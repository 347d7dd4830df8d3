"""The manual's tables of keys, blocks and limits, written from what enforces them."""

import inspect
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from perceptron import limits
from perceptron.lesson.blocks import BLOCKS, Block
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.section import Section


def reference() -> str:
    described: set[type[Section]] = set()
    parts = ["## Keys", *_section(Spec, "", described)]
    parts += ["## Blocks", "Every block takes:", _table(Block.model_fields)]
    for name, block in BLOCKS.items():
        parts += _section(block, name, described)
    return "\n\n".join(parts)


def limits_table() -> str:
    every = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    rows = [f"| {limit.most:,} | {limit.of} |" for limit in every]
    return "\n".join(["| At most | Of what |", "| ---: | --- |", *rows])


def _section(model: type[Section], path: str, described: set[type[Section]]) -> Iterator[str]:
    """A model's table, then those of the models inside it that have none yet."""
    shared = Block.model_fields if issubclass(model, Block) else {}
    fields = {key: field for key, field in model.model_fields.items() if key not in shared}
    inner = {
        kind: f"{path}.{key}.NAME" if get_origin(field.annotation) is dict else f"{path}.{key}"
        for key, field in fields.items()
        for kind in _kinds(field.annotation)
        if isinstance(kind, type) and issubclass(kind, Section) and kind not in described
    }
    described.update(inner)
    if path:
        # `data` is both a key and a block.
        yield f"### `{path}`" + (f" {{ #block-{path} }}" if shared else "")
    yield inspect.cleandoc(model.__doc__ or "")
    if issubclass(model, Block):
        yield f"It needs `{model.needs}` in the spec." if model.needs else ""
        if key := model.shorthand:
            yield f"`{path}: value` is short for `{path}: {{{key}: value}}`."
    if fields:
        yield _table(fields)
    for kind, key in inner.items():
        yield from _section(kind, key.lstrip("."), described)


def _table(fields: dict[str, FieldInfo]) -> str:
    rows = [f"| `{f.alias or key}` | {_meaning(f)} {_default(f)} |" for key, f in fields.items()]
    table = "\n".join(["| Key | Meaning |", "| --- | --- |", *rows])
    return f'<div class="pc-reference" markdown="1">\n\n{table}\n\n</div>'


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
            return "Required."
        case bool(flag):
            return f"Default: `{'yes' if flag else 'no'}`."
        case str() | int() | float() | Fraction() as value if value != "":
            return f"Default: `{value}`."
        case [_, *_] as values:
            names = [f"`{value}`" if value != "" else "empty" for value in values]
            return f"Default: {', '.join(names)}."
    return ""
