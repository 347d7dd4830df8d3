"""mkdocs.yml as plain data, and the wording that it gives to lessons.

Tags such as `!ENV` are for the host, and pass through.
"""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from markupsafe import Markup

from perceptron.faults import Fault, Note, Refusal, SpecError
from perceptron.language import main_code
from perceptron.lesson.explain.notation import Wording
from perceptron.publish.site.folder import configs_above, inside
from perceptron.read.spec.source import read_text

Settings = dict[str, Any]
Tell = Callable[[Note], None]

LOCALE = "locale"
"""The folder beside mkdocs.yml that holds a site's own messages."""


class _Loader(yaml.SafeLoader):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Loader.add_multi_constructor("", lambda loader, tag, node: node)
_Dumper.add_multi_representer(yaml.Node, lambda dumper, node: node)
_Dumper.add_representer(Markup, lambda dumper, text: dumper.represent_str(str(text)))


def read(file: Path) -> Settings:
    settings = _own_settings(file)
    parent = settings.pop("INHERIT", None)
    return _merged(read(file.parent / parent), settings) if parent else settings


def with_parents(file: Path) -> list[Path]:
    """A config file, and those that it inherits from."""
    parent = b"INHERIT" in file.read_bytes() and _own_settings(file).get("INHERIT")
    return [file, *with_parents(file.parent / parent)] if parent else [file]


def _own_settings(file: Path) -> Settings:
    try:
        settings = yaml.load(read_text(file), _Loader)
    except yaml.YAMLError as error:
        line = 1 + getattr(getattr(error, "problem_mark", None), "line", 0)
        raise Refusal(Fault(file, line, "This is not valid YAML.")) from None
    if not isinstance(settings, dict):
        raise Refusal(Fault(file, 1, "This must be a mapping, starting with `site_name`."))
    return settings


def dump(settings: Settings) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def options(entries: Any) -> Settings:
    """`plugins` or `markdown_extensions`, whether a list or a mapping, as name → options."""
    if isinstance(entries, dict):
        return entries
    pairs = (entry if isinstance(entry, dict) else {entry: {}} for entry in entries or [])
    return {name: values for pair in pairs for name, values in pair.items()}


def plugins(settings: Settings) -> Settings:
    return {name: own or {} for name, own in options(settings.get("plugins", ["search"])).items()}


def theme_options(settings: Settings) -> Settings:
    return theme if isinstance(theme := settings.get("theme"), dict) else {}


def _merged(base: Settings, changes: Settings) -> Settings:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def docs_of(config: Path) -> Path:
    return Path(config.parent, read(config).get("docs_dir", "docs"))


def publishing_folder(path: Path, spec: Path) -> Path | None:
    """The published folder that a path lies in, of any site around it, the spec or the command."""
    starts = (path.absolute(), path.resolve(), spec.absolute().parent, Path.cwd())
    # A link that lies in such a folder is published as the file that it leads to.
    around = (path, *path.absolute().parents[:1])
    for config in {config for start in starts for config in configs_above(start)}:
        overrides = theme_options(settings := read(config)).get("custom_dir")
        for name in (settings.get("docs_dir", "docs"), settings.get("site_dir", "site"), overrides):
            if isinstance(name, str) and any(inside(at, config.parent / name) for at in around):
                return config.parent / name
    return None


def catalogue_files(config: Path) -> list[Path]:
    return sorted((config.parent / LOCALE).glob("[!.]*.po"))


def from_options(
    given: Mapping[str, Any], theme: Mapping[str, Any], config: Path, tell: Tell = lambda _: None
) -> Wording:
    """The plugin's own options win. Otherwise the language is the theme's, if we have it."""
    code = str(theme.get("language") or theme.get("locale") or "")
    symbols = given.get("notation") or {}
    english = Wording(catalogues=dict(_catalogues(config, tell)))
    try:
        if not isinstance(symbols, dict):
            raise SpecError(("notation",), "`notation` is a mapping, such as {rate: \\eta}.")
        symbols = {str(role).casefold(): str(each) for role, each in symbols.items()}
        code = str(given.get("language") or (code if english.speaks(code) else ""))
        return english.choosing(code, symbols)
    except SpecError as error:
        lines = config.read_text(encoding="utf-8-sig").splitlines() if config.is_file() else []
        found = [number for number, line in enumerate(lines, 1) if f"{error.key[0]}:" in line]
        raise Refusal(Fault(config, found[-1] if found else 1, error.cause)) from None


def _catalogues(config: Path, tell: Tell) -> Iterator[tuple[str, str]]:
    files: dict[str, Path] = {}
    for file in catalogue_files(config):
        from perceptron.publish.site.own_messages import read_catalogue

        if (first := files.setdefault(code := main_code(file.stem), file)) != file:
            raise Refusal(Fault(file, 1, f"{first.name} is for the same language. Keep one."))
        yield code, read_catalogue(file, tell)


def site_wording(file: Path) -> Wording:
    """The wording of the site in which a file lies, if it lies in one."""
    if not (config := next(configs_above(file.absolute().parent), None)):
        return Wording()
    settings = read(config)
    return from_options(plugins(settings).get("perceptron", {}), theme_options(settings), config)
