"""The base of every mapping in a spec, and validation that speaks plainly."""

import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler, ValidationError, model_validator

from perceptron.faults import MOST_FAULTS, Key, Refusal, SpecError, quoted, suggestion
from perceptron.read.spec.scalars import as_line, read_at
from perceptron.read.spec.source import Source, folded_key

# A class, or one of its keys with any lines that continue it and the docstring beneath.
_DESCRIBED = re.compile(r'\nclass (\w+)|\n    (\w+):.*\n(?:    [ )\]].*\n)*    r?"""((?s:.*?))"""')


class Section(BaseModel):
    """Known keys in any letter case. An unknown key is a fault, with the nearest known one."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    shorthand: ClassVar[str | None] = None  # the key that a value on its own stands for
    short_forms: ClassVar[list[dict[str, Any]]] = []  # what else `expand` takes, as JSON Schema

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        """A key is described by the docstring beneath it, unless its Field does that."""
        for name, field in cls.model_fields.items():
            field.description = field.description or _docs(cls.__module__).get((cls.__name__, name))

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Write out a shorthand as the mapping that it stands for."""
        return {cls.shorthand: value} if cls.shorthand and not isinstance(value, dict) else value

    def replace(self, **changes: Any) -> Self:
        """A copy with other values for some keys. They are not validated."""
        return self.model_copy(update=changes)

    def refuse_negative(self, *keys: str) -> None:
        """For fractions, on which pydantic passes over a Field's `ge`."""
        for key in keys:
            if (getattr(self, key) or 0) < 0:
                raise SpecError((key,), f"`{key}` cannot be negative.")

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, value: Any) -> Any:
        if isinstance(value, Section):
            return value
        value = {} if value == "" else cls.expand(value)
        if not isinstance(value, dict):
            return value
        known = [field.alias or name for name, field in cls.model_fields.items()]
        folded = {}
        for typed, item in value.items():
            if (name := folded_key(typed)) in folded:
                raise SpecError((typed,), f"The key {quoted(typed)} is repeated. Keep one.")
            # An unknown key gets the known ones as its value, from which `causes` suggests one.
            folded[name if name in known else typed] = item if name in known else known
        return folded

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Any:
        reference = handler(core)
        schema = handler.resolve_ref_schema(reference)
        if "properties" in schema:
            short = [schema["properties"][cls.shorthand]] if cls.shorthand else []
            told = {key: schema.pop(key) for key in ("title", "description") if key in schema}
            forms = [dict(schema), *short, *cls.short_forms, {"type": "null"}]
            schema.clear()
            schema |= told | {"anyOf": forms}
        return reference

    @classmethod
    def read(cls, source: Source, tree: Any, *under: str | int) -> Self:
        """Validate a part of a document, and refuse it with all of its faults."""
        try:
            return cls.model_validate(tree)
        except ValidationError as error:
            found = dict.fromkeys(islice(causes(error), 20 * MOST_FAULTS))
            # An alternative inherits the main experiment's faults; they are told once.
            own = [
                source.fault((*under, *key), cause)
                for key, cause in found
                if key[:1] != ("compare",) or (key[2:], cause) not in found
            ]
            raise Refusal(*sorted(own, key=lambda fault: fault.line)[:MOST_FAULTS]) from None


@cache
def _docs(module: str) -> dict[tuple[str, str], str]:
    """To parse the source, as `use_attribute_docstrings` does, would slow every start."""
    found, owner = {}, ""
    with suppress(OSError, TypeError):  # A browser has no source.
        for new_owner, key, text in _DESCRIBED.findall(inspect.getsource(sys.modules[module])):
            owner = new_owner or owner
            found[owner, key] = " ".join(text.split())
    return found


def causes(error: ValidationError) -> Iterator[tuple[Key, str]]:
    """Each of pydantic's findings as a key and a sentence."""
    for found in error.errors(include_url=False):
        key, value, context = found["loc"], found["input"], found.get("ctx", {})
        name = next((part for part in reversed(key) if isinstance(part, str)), "")
        subject = f"`{name}`" if name else "This"
        match found["type"]:
            case "value_error" if isinstance(inner := context["error"], SpecError):
                yield (*key, *inner.key), inner.cause
            case "value_error":
                yield key, f"{subject}: {context['error']}"
            case "extra_forbidden":
                yield key, f"Unknown key {quoted(name)}. {suggestion(name, value)}"
            case "missing" if isinstance(key[-1], int):
                yield key, f"{subject} takes two numbers, such as [0, 10]."
            case "missing":
                yield key, f"The key {subject} is missing."
            case "literal_error":
                choices = context["expected"].split("'")[1::2]
                yield key, f"{subject} cannot be {quoted(value)}. {suggestion(value, choices)}"
            case "model_type" | "dict_type":
                yield key, f"{subject} must be a mapping, with a space after each `key:`."
            case "list_type" | "tuple_type":
                yield key, f"{subject} must be a list: [a, b], or a dash before each item."
            case "too_long":
                yield key, f"{subject} takes two numbers. Write decimals with a point, as 0.5."
            case _:
                yield key, f"{subject} {found['msg'].partition(' ')[2]}."


def by_name(value: Any) -> dict[str, Any]:
    """A mapping from names to options, which may be written as a name or a list of names too."""
    # Names match in any letter case, so they must differ by more.
    named: dict[str, tuple[str, Any]] = {}
    for index, item in enumerate(value if isinstance(value, list) else [value] * bool(value)):
        pairs: Any = item.items() if isinstance(item, dict) else [(item, "")]
        for typed, options in pairs:
            key: Key = (typed,) if item is value else (index,)
            name = read_at(key, as_line, typed)
            if name.casefold() in named:
                raise SpecError(key, f"The name {quoted(name)} is repeated.")
            named[name.casefold()] = name, options
    return dict(named.values())
