"""Runs the benchmarks and prints their tables."""

import compileall
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import perceptron

from . import (
    accuracy,
    code,
    first_page,
    fit,
    lab,
    million,
    report,
    runs,
    sites,
    sizes,
    sweep,
    worksheets,
)

GROUPS = {
    "first-page": first_page.measure,
    "sites": sites.ten_lessons,
    "many": sites.many_lessons,
    "million": million.measure,
    "fit": lambda _: fit.measure(),
    "sweep": lambda _: sweep.measure(),
    "keys": sweep.slow_keys,
    "runs": runs.measure,
    "lab": lab.measure,
    "code": code.running,
    "authoring": code.authoring,
    "worksheets": worksheets.measure,
    "sizes": sizes.measure,
    "extremes": sizes.extremes,
}


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option(
    "--uci",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with spambase.data and crx.data, to measure accuracy too.",
)
@click.option("--write", is_flag=True, help="Put the figures into the manual.")
def main(groups: tuple[str, ...], uci: Path | None, write: bool) -> None:
    """Measure these groups, or all of them. The exit status is 1 if a goal is missed."""
    for folder in (Path(perceptron.__file__).parent, sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2, workers=0)  # as pip would have, and uv does not
    chosen = {name: GROUPS[name] for name in groups or GROUPS}
    if uci:
        chosen["accuracy"] = lambda scratch: accuracy.measure(scratch, uci)
    measured = {}
    for name, measure in chosen.items():
        with TemporaryDirectory() as scratch:
            measured[name] = list(measure(Path(scratch)))
        click.echo(f"{report.table(measured[name])}\n")
    if write:
        report.write(measured)
    sys.exit(any(each.missed for rows in measured.values() for each in rows))


main()
