"""The files that a spec names."""

from difflib import get_close_matches
from pathlib import Path

from perceptron.faults import Key, SpecError, quoted


def beside(spec: Path, name: str, key: Key, root: Path | None) -> Path:
    """The file `name`, relative to its spec. Given a site's `root`, it must lie inside that."""
    if "://" in name:
        raise SpecError(key, f"{quoted(name)} is a URL. Download it and keep it beside the spec.")
    file = spec.parent / name.replace("\\", "/")
    try:
        if root and not file.resolve().is_relative_to(root.resolve()):
            cause = f"{quoted(name)} lies outside the site's folder. Copy it beside the spec."
            raise SpecError(key, cause)
        if file.is_file():
            return file
        near = sorted(other.name for other in file.parent.glob("*") if other != spec)
    except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
        raise SpecError(key, f"Cannot open {quoted(name)}: {error}") from None
    hint = "".join(
        f"Did you mean {quoted(other)}?" for other in get_close_matches(file.name, near, 1)
    )
    raise SpecError(key, f"There is no file {quoted(name)} beside the spec. {hint}".strip())
