"""Where things are in a site's folder, and the address that each spec gets."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from perceptron.faults import Fault
from perceptron.read.spec.files import CONFIG_NAMES

EXPERIMENTS = "experiments"
GALLERY = f"{EXPERIMENTS}/index.md"
SPEC_SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class Place:
    """A spec, and the path of its page less ".md". A spec in no site has no `root`."""

    spec: Path
    address: str
    root: Path | None
    text: str | None = None  # of a spec that is typed into a page, which `spec` then names

    @classmethod
    def of(cls, spec: Path, root: Path) -> "Place":
        if spec.is_relative_to(root / EXPERIMENTS):
            return cls(spec, spec.relative_to(root).with_suffix("").as_posix(), root)
        return cls(spec, f"{EXPERIMENTS}/{spec.stem}", None)

    @property
    def line(self) -> int:
        """The one on which the spec starts."""
        return 1 + len(text := self.text or "") - len(text.lstrip("\n"))

    @property
    def page(self) -> str:
        return f"{self.address}.md"


def config_file(root: Path) -> Path | None:
    return next((root / name for name in CONFIG_NAMES if (root / name).is_file()), None)


def configs_above(start: Path) -> Iterator[Path]:
    """The config files of a folder and of those that hold it, nearest first."""
    return filter(None, map(config_file, [start, *start.parents]))


def site_root(start: Path) -> Path:
    """The nearest folder that holds a config file, or else the working folder."""
    return next((config.parent for config in configs_above(start)), Path.cwd())


def root_of(config: Path, docs: Path) -> Path:
    """The folder that holds experiments/: the config's own, or else the one that holds docs/."""
    folders = [config.parent.resolve(), Path(os.path.normpath(docs)).parent.resolve()]
    return next((folder for folder in folders if (folder / EXPERIMENTS).is_dir()), folders[0])


def inside(file: Path, folder: Path) -> bool:
    """Whether a file lies in a folder once links are followed."""
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def files_under(folder: Path) -> Iterator[Path]:
    """Every file but the hidden ones, and the locks and backups that editors leave."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith((".", "~$")) and not name.endswith(("~", "#", ".tmp")):
                yield Path(parent, name)


def specs_under(folder: Path) -> list[Path]:
    found = (file for file in files_under(folder) if file.suffix.lower() in SPEC_SUFFIXES)
    return [file for file in found if file.name not in CONFIG_NAMES]


def misplaced(places: Iterable[Place], docs: Iterable[str] = ()) -> dict[Place, Fault]:
    """The specs that cannot have their page, given the pages that are written by hand."""
    owners = {_url(GALLERY): "the gallery"} | {_url(page): f"the page {page}" for page in docs}
    faults = {}
    for place in places:
        if place.root is None:
            continue
        if not inside(place.spec, place.root):
            cause = "This is a link to a file outside the site's folder. Copy the file here."
            faults[place] = Fault(place.spec, 1, cause)
        elif owner := owners.get(_url(place.page)):
            cause = f"This spec's page would have the same address as {owner}. Rename the spec."
            faults[place] = Fault(place.spec, 1, cause)
        else:
            owners[_url(place.page)] = place.spec.relative_to(place.root).as_posix()
    return faults


def _url(page: str) -> str:
    # Letter case is dropped because Windows and macOS would write both pages to one file.
    return re.sub(r"(/index|/README)?\.\w+$", "", page).casefold()
