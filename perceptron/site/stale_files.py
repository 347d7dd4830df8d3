"""What an earlier build left in the site's folder, which `--dirty` does not empty first."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from perceptron.site.directives import may_hold_directive
from perceptron.site.example import is_of_an_example
from perceptron.site.folder import files_under, inside
from perceptron.site.site import Site


def remove_stale(site: Site, built: Path, lessons: Path, targets: Mapping[Path, Path]) -> None:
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
        is_ours = is_of_an_example(file) or (source and may_hold_directive(source))
        if is_ours or ((is_copy or is_stray) and file.resolve() not in sources):
            file.unlink()
