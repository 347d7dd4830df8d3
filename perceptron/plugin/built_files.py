"""Which files MkDocs builds: ours too, in each language, and none that holds private data."""

import posixpath
import re
import shutil
from collections.abc import Iterable, Mapping
from copy import copy
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from perceptron.publish.site.directives import may_hold_directive
from perceptron.publish.site.folder import EXPERIMENTS, files_under, inside
from perceptron.publish.site.site import ASSETS, Site


def add(contents: Mapping[str, str | bytes], files: Files, config: MkDocsConfig) -> list[File]:
    missing = [path for path in contents if path not in files.src_uris]
    ours = [File.generated(config, path, content=contents[path]) for path in missing]
    for file in ours:
        if "i18n" in config.plugins and not file.src_uri.startswith(ASSETS):
            _localise(config.plugins["i18n"], file)
        files.append(file)
    return ours


def _localise(i18n: Any, file: Any) -> None:
    """Place a file as mkdocs-static-i18n would have, had it been in docs/."""
    versions = {language: copy(file) for language in i18n.build_languages}
    versions[i18n.current_language] = file
    for language, version in versions.items():
        version.dest_uri = posixpath.join(language_folder(i18n, language), version.dest_uri)
    file.alternates, file.norm_src_uri, file.localization = versions, file.src_uri, None
    file.locale, file.locale_alternate_of = i18n.default_language, i18n.current_language
    if file.is_documentation_page():  # for its sitemap
        i18n.i18n_files_per_language[i18n.current_language].append(file)


def language_folder(i18n: Any, language: str | None = None) -> str:
    """Where mkdocs-static-i18n builds a language, by default the one that it is building."""
    if not i18n:
        return ""
    language = language or i18n.current_language
    return "" if language == i18n.default_language else language


def by_common_path(files: Iterable[Any]) -> dict[str, Any]:
    """By the path that mkdocs-static-i18n gives a file in all languages, or else by its own."""
    return {getattr(file, "norm_src_uri", file.src_uri): file for file in files}


def withhold(site: Site, files: Files, config: MkDocsConfig) -> None:
    sources = {file: Path(file.abs_src_path) for file in files if file.abs_src_path}
    static = {
        file.src_uri: source
        for file, source in sources.items()
        if not file.is_documentation_page() and file.inclusion != InclusionLevel.EXCLUDED
    }
    for path in site.leave_out(static):
        files.src_uris[path].inclusion = InclusionLevel.EXCLUDED
    named = by_common_path(f for f in sources if f.inclusion.is_included())  # type: ignore[no-untyped-call]
    for path in site.stray_tables({path: sources[f] for path, f in named.items()}, config.nav):
        named[path].inclusion = InclusionLevel.EXCLUDED
    if jupyter := config.plugins.get("mkdocs-jupyter"):
        jupyter.config["data_files"] = {
            notebook: [name for name in names if not site.leave_out({name: Path(name)})]
            for notebook, names in jupyter.config["data_files"].items()
        }
    _remove_stale(site, sources, config)


def _remove_stale(site: Site, sources: Mapping[File, Path], config: MkDocsConfig) -> None:
    """Under `--dirty`, delete whatever may show a lesson or its data, to be written afresh."""
    built = Path(config.site_dir)
    if not any(built.glob("[!.]*")) or inside(site.root, built):  # the author's own files
        return
    lessons = built / language_folder(config.plugins.get("i18n")) / EXPERIMENTS
    targets = {Path(file.abs_dest_path): source for file, source in sources.items()}
    shutil.rmtree(lessons, ignore_errors=True)
    reads = {file.resolve() for file in site.reads()}
    for file in files_under(built):
        source = targets.get(file)
        is_copy = site.private_spec(file) or (source and site.private_spec(source))
        is_stray = source in site.strays and file.is_relative_to(lessons.parent)  # this language's
        is_of_an_example = any(re.fullmatch(r"\.example-\d+", at.suffix) for at in file.parents)
        is_ours = is_of_an_example or (source and may_hold_directive(source))
        if is_ours or ((is_copy or is_stray) and file.resolve() not in reads):
            file.unlink()
