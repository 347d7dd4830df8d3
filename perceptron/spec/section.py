"""The base of every mapping in a spec, and validation that speaks plainly."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from perceptron.faults import Key, Refusal, SpecError, quoted, suggestion
from perceptron.spec.scalars import as_line
from perceptron.spec.source import Source


class Section(BaseModel):
    """Known keys in any letter case. An unknown key is a fault, with the nearest known one."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Write out a shorthand as the mapping that it stands for."""
        return value

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, value: Any) -> Any:
        value = {} if isinstance(value, str) and not value else cls.expand(value)
        if not isinstance(value, dict):
            return value
        known = [field.alias or name for name, field in cls.model_fields.items()]
        folded = {}
        for typed, item in value.items():
            name = typed.casefold().replace("-", "_").replace(" ", "_")
            if name in folded:
                raise SpecError((typed,), f"The key {quoted(typed)} is repeated. Keep one.")
            # The hint travels as the value, since pydantic reports that and not the known keys.
            folded[name if name in known else typed] = (
                item if name in known else suggestion(typed, known)
            )
        return folded

    @classmethod
    def read(cls, source: Source, tree: Any, *under: str | int) -> Self:
        """Validate a part of a document, and refuse it with all of its faults."""
        try:
            return cls.model_validate(tree)
        except ValidationError as error:
            found = list(causes(error))
            # An alternative inherits the main experiment's faults; they are told once.
            own = [each for each in found if (each[0][2:], each[1]) not in found]
            faults = [source.fault((*under, *key), cause) for key, cause in own or found]
            raise Refusal(*sorted(faults, key=lambda fault: fault.line)[:20]) from None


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
                yield key, f"Unknown key {quoted(name)}. {value}"
            case "missing":
                yield key, f"The key {subject} is missing."
            case "literal_error":
                choices = context["expected"].split("'")[1::2]
                yield key, f"{subject} cannot be {quoted(value)}. {suggestion(value, choices)}"
            case "model_type" | "dict_type":
                yield key, f"{subject} must be a mapping, with a space after each `key:`."
            case "list_type" | "tuple_type":
                yield key, f"{subject} must be a list, such as [1, 2]."
            case _:
                yield key, f"{subject} {found['msg'].partition(' ')[2]}."


def by_name(value: Any) -> dict[str, Any]:
    """A mapping from names to options, which may be written as a name or a list of names too."""
    named: dict[
        str, tuple[str, Any]
    ] = {}  # names match in any letter case, so they must differ by more
    for index, item in enumerate(value if isinstance(value, list) else [value] * bool(value)):
        pairs: Any = item.items() if isinstance(item, dict) else [(item, "")]
        for typed, options in pairs:
            key: Key = (typed,) if item is value else (index,)
            try:
                name = as_line(typed)
            except ValueError as error:
                raise SpecError(key, str(error)) from None
            if name.casefold() in named:
                raise SpecError(key, f"The name {quoted(name)} is repeated.")
            named[name.casefold()] = name, options
    return dict(named.values())
