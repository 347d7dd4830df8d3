"""Keeps private data out of a build, and removes any that an earlier build left."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, InclusionLevel

from perceptron.publish.site import other_plugins
from perceptron.publish.site.directives import may_hold_directive
from perceptron.publish.site.folder import EXPERIMENTS, files_under, inside
from perceptron.publish.site.site import Site


def withhold(site: Site, files: Files, config: MkDocsConfig) -> None:
    sources = {file: Path(file.abs_src_path) for file in files if file.abs_src_path}
    static = {
        file.src_uri: source
        for file, source in sources.items()
        if not file.is_documentation_page() and file.inclusion != InclusionLevel.EXCLUDED
    }
    for path in site.leave_out(static):
        files.src_uris[path].inclusion = InclusionLevel.EXCLUDED
    named = other_plugins.by_common_path(f for f in sources if f.inclusion.is_included())  # type: ignore[no-untyped-call]
    for path in site.stray_tables({path: sources[f] for path, f in named.items()}, config.nav):
        named[path].inclusion = InclusionLevel.EXCLUDED
    if jupyter := config.plugins.get("mkdocs-jupyter"):
        jupyter.config["data_files"] = {
            notebook: [name for name in names if not site.leave_out({name: Path(name)})]
            for notebook, names in jupyter.config["data_files"].items()
        }
    built = Path(config.site_dir)
    if any(built.glob("[!.]*")):  # `--dirty` does not empty it first
        lessons = built / other_plugins.language_folder(config.plugins.get("i18n")) / EXPERIMENTS
        targets = {Path(file.abs_dest_path): source for file, source in sources.items()}
        _remove_stale(site, built, lessons, targets)


def _remove_stale(site: Site, built: Path, lessons: Path, targets: Mapping[Path, Path]) -> None:
    """Delete whatever may show a lesson or its data. The host writes again what still belongs.

    `lessons` is their folder within `built`. `targets` has the source of each file to be built.
    """
    if inside(site.root, built):  # these are the author's own files
        return
    shutil.rmtree(lessons, ignore_errors=True)
    sources = {file.resolve() for file in site.reads()}
    for file in files_under(built):
        source = targets.get(file)
        is_copy = site.withheld.spec_of(file) or (source and site.withheld.spec_of(source))
        is_stray = source in site.strays and file.is_relative_to(lessons.parent)  # this language's
        is_of_an_example = any(re.fullmatch(r"\.example-\d+", at.suffix) for at in file.parents)
        is_ours = is_of_an_example or (source and may_hold_directive(source))
        if is_ours or ((is_copy or is_stray) and file.resolve() not in sources):
            file.unlink()
