"""The files that a spec names, and the site round it."""

from collections.abc import Mapping
from difflib import get_close_matches
from os.path import normpath
from pathlib import Path
from typing import NamedTuple

import yaml

from perceptron.faults import Key, SpecError, quoted
from perceptron.read.spec.source import decoded, read_text

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_NO_PAGES = ("search", "meta", "perceptron", "mkdocs-jupyter", "offline", "macros", "awesome-nav")


class Reader:
    """All that a page asks of a file system. This one reads the disk."""

    def is_file(self, path: Path) -> bool:
        return path.is_file()

    def read_bytes(self, path: Path) -> bytes:
        return path.read_bytes()

    def read_text(self, path: Path) -> str:
        return read_text(path)

    def names_in(self, folder: Path) -> list[str]:
        return sorted(file.name for file in folder.glob("*"))

    def resolve(self, path: Path) -> Path:
        """The file's one true name, with no `..` and no symbolic link."""
        return path.resolve()


class Excerpt(Reader):
    """The disk, but for one file, of which only a part is read."""

    def __init__(self, file: Path, text: str) -> None:
        self._file, self._text = file, text

    def read_text(self, path: Path) -> str:
        return self._text if path == self._file else read_text(path)


class Memory(Reader):
    """Files by name, for where there is no disk."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = {Path(normpath(name)): content for name, content in files.items()}

    def is_file(self, path: Path) -> bool:
        return self.resolve(path) in self._files

    def read_bytes(self, path: Path) -> bytes:
        return self._files[self.resolve(path)]

    def read_text(self, path: Path) -> str:
        return decoded(self.read_bytes(path), path)

    def names_in(self, folder: Path) -> list[str]:
        return sorted(file.name for file in self._files if file.parent == self.resolve(folder))

    def resolve(self, path: Path) -> Path:
        return Path(normpath(path))


DISK = Reader()


def beside(spec: Path, name: str, key: Key, root: Path | None, reader: Reader = DISK) -> Path:
    """The file `name`, relative to its spec. Given a site's `root`, it must lie inside that."""
    if "://" in name:
        raise SpecError(key, f"{quoted(name)} is a URL. Download it and keep it beside the spec.")
    file = spec.parent / name.replace("\\", "/")
    try:
        if root and not reader.resolve(file).is_relative_to(reader.resolve(root)):
            cause = f"{quoted(name)} lies outside the site's folder. Copy it beside the spec."
            raise SpecError(key, cause)
        if reader.is_file(file):
            return file
        near = [other for other in reader.names_in(file.parent) if file.parent / other != spec]
    except (OSError, RuntimeError) as error:  # RuntimeError: a loop of links
        raise SpecError(key, f"Cannot open {quoted(name)}: {error}") from None
    hint = "".join(f" Did you mean {quoted(it)}?" for it in get_close_matches(file.name, near, 1))
    raise SpecError(key, f"There is no file {quoted(name)} beside the spec.{hint}")


class Host(NamedTuple):
    """What a lesson needs to know of its site, in order to check its links."""

    config: tuple[Path, ...] = ()  # its file, if it has one
    docs: Path | None = None
    is_known: bool = True  # whether `docs` is certain
    may_add_pages: bool = False  # that are in no folder


def host_of(root: Path | None, reader: Reader) -> Host:
    if not root:
        return Host()
    if not (config := next(filter(reader.is_file, [root / name for name in CONFIG_NAMES]), None)):
        docs = root / "docs"  # the config lies in some other folder, so this is a guess
        return Host((), docs, is_known=bool(reader.names_in(docs)), may_add_pages=True)
    try:
        settings = dict(yaml.load(reader.read_text(config), yaml.BaseLoader))
        plugins = [next(iter(p)) if isinstance(p, dict) else p for p in settings.get("plugins", [])]
        docs = config.parent / settings.get("docs_dir", "docs")
    except (yaml.YAMLError, TypeError, ValueError):  # the host will say what is wrong with it
        return Host((config,), is_known=False, may_add_pages=True)
    is_known = "INHERIT" not in settings and bool(reader.names_in(docs))
    others = "hooks" in settings or any(plugin not in _NO_PAGES for plugin in plugins)
    return Host((config,), docs, is_known, others or not is_known)
