"""The `perceptron` command. Each command imports what it needs, so that all start quickly."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from perceptron import limits
from perceptron.faults import Refusal, counted, guarded, shown
from perceptron.language import language_codes, main_code
from perceptron.publish.site.config_file import LOCALE, docs_of, publishing_folder
from perceptron.publish.site.folder import EXPERIMENTS, config_file, inside, root_of, site_root

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
SHEETS = click.IntRange(1, limits.SHEETS.most)


def _format(*kinds: str, hint: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choice, hint = click.Choice(kinds, case_sensitive=False), f"{hint} Default: {kinds[0]}."
    return click.option("--format", "kind", type=choice, default=kinds[0], help=hint)


def _of_a_class(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say whose sheet is which, alike for setting and for marking."""
    option, names = click.option, "The roster's columns of names."
    for add in (
        option("--seed", type=click.IntRange(0), default=0, help="Fixes the sheets. Default: 0."),
        option("--id", "id_column", metavar="COLUMN", help="The roster's column of ids."),
        option("--name", "names", multiple=True, metavar="COLUMN...", help=names),
        option("--roster", type=FILE, help="A list of students, who have one sheet each."),
    ):
        command = add(command)
    return command


class WrongCall(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        atexit.register(gc.freeze)  # or Python ends by tracing all of numba, for half a second
        try:
            return super().main(*args, **options)
        except Refusal as refusal:
            click.echo(refusal, err=True)
            sys.exit(1)
        except OSError as error:
            click.echo(f"Error: {error.filename or 'Output'}: {error.strerror}.", err=True)
            sys.exit(WrongCall.exit_code)


class WithNames(click.Command):
    """Takes `--name A B` for `--name A --name B`, as click's options have a fixed length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt: list[str] = []
        for word in args:
            is_another = spelt[-2:-1] == ["--name"] and not word.startswith("-")
            # A path after the names is SPEC, and ends them.
            spelt += ["--name", word] if is_another and not Path(word).is_file() else [word]
        return super().parse_args(ctx, spelt)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-perceptron")
def main() -> None:
    """Lessons on the perceptron, computed from YAML."""


@main.command()
@click.argument("spec", type=FILE)
@click.option("--json", "json", is_flag=True, help="Print every result, as JSON.")
def run(spec: Path, json: bool) -> None:
    """Print the worked results of SPEC."""
    with guarded(spec):
        from perceptron.publish.export.terminal_report import as_json, readable

        report = as_json(spec) if json else readable(spec)
    click.echo(report.rstrip("\n"))


@main.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(True, path_type=Path))
def check(paths: tuple[Path, ...]) -> None:
    """Build every spec and report all faults.

    Each PATH is a spec or a folder of specs. The default is this site's experiments folder.
    """
    from perceptron.publish.site.checking import checked

    wanted = [_absolute(path) for path in paths] or [site_root(Path.cwd()) / EXPERIMENTS]
    count, notes, refusals = checked(wanted)
    if not count:
        raise WrongCall(f"There are no specs in {', '.join(map(shown, wanted))}.")
    _tell([*notes, *dict.fromkeys(fault for each in refusals for fault in each.faults)])
    if refusals:
        click.echo(f"{len(refusals):,} of {counted(count, 'spec')} failed.", err=True)
        sys.exit(1)
    click.echo(f"{counted(count, 'spec')} checked: no faults.")


@main.command()
@click.argument("name")
@click.option("--data", type=FILE, help="A table to learn from: delimited text or a workbook.")
@click.option("--target", metavar="COLUMN", help="The column to predict. Default: the last.")
@click.pass_context
def new(context: click.Context, name: str, data: Path | None, target: str | None) -> None:
    """Write experiments/NAME.yaml, a commented spec that builds as it stands."""
    from perceptron.publish.site.scaffold import new_spec, spec_path

    if target and not data:
        raise click.UsageError("--target needs --data.")
    root = site_root(Path.cwd())
    if not (spec := spec_path(root, name)):
        raise click.UsageError("NAME must be a name such as spam or week-2/spam, and not index.")
    _refuse_to_overwrite([spec.with_suffix(".yaml"), spec.with_suffix(".yml")])
    with guarded(data or spec):
        files, report = new_spec(spec, root, data and _absolute(data), target)
    _write(root, files)
    written = "\n".join(f"Wrote {shown(root / path)}" for path in files)
    click.echo("\n\n".join([written, *report]))
    context.invoke(check, paths=(spec,))
    if not config_file(root):
        click.echo("There is no site here yet. `perceptron init .` starts one.")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--language", metavar="CODE", default="en", help="Such as de, es, fr or zh.")
def init(folder: Path, language: str) -> None:
    """Start a site in DIR, with two lessons and a GitHub Pages workflow."""
    from perceptron.publish.site.scaffold import starter_site

    if main_code(language) not in language_codes():
        known = ", ".join(language_codes())
        raise WrongCall(f"Choose a language from {known}. `perceptron messages` then adds others.")
    if config := config_file(folder):
        raise WrongCall(f"{config} exists. To add lessons, put `perceptron` under its `plugins`.")
    with guarded(folder):
        files = starter_site(_absolute(folder).name, main_code(language))
    kept = [path for path in files if os.path.lexists(folder / path)]
    _write(folder, {path: held for path, held in files.items() if path not in kept})
    for path in kept:
        click.echo(f"Kept your {folder / path}")
    step = f'"{folder}"' if " " in str(folder) else folder
    click.echo(f"Started a site in {folder}. To see it:\n\n  cd {step}\n  mkdocs serve")


@main.command()
@click.argument("code")
def messages(code: str) -> None:
    """Write locale/CODE.po, in which to reword messages or add a language, such as `it`."""
    from perceptron.publish.site.own_messages import blank_catalogue

    if not (code := main_code(code)).isalpha() or not code.isascii() or len(code) > 3:
        raise WrongCall("Give a language's code of two or three letters, such as en or it.")
    folder = site_root(Path.cwd()) / LOCALE
    _write(folder, {f"{code}.po": blank_catalogue(code)})
    click.echo(f"Wrote {shown(folder / code)}.po. Fill in the messages that you want to change.")


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("-f", "--config-file", "config", type=FILE, help="Default: the nearest mkdocs.yml.")
def export(folder: Path, config: Path | None) -> None:
    """Write this site into DIR as plain files that build without the plugin."""
    from perceptron.publish.export.plain_site import export

    if not (config := _absolute(config) if config else config_file(site_root(Path.cwd()))):
        raise WrongCall("There is no mkdocs.yml here. Run this in a site's folder, or use -f.")
    with guarded(config):
        docs = docs_of(config)
    if inside(folder, docs) or inside(folder, root_of(config, docs) / EXPERIMENTS):
        raise WrongCall(f"{folder} would become part of this site. Choose another folder.")
    _refuse_to_overwrite([folder / "mkdocs.yml"])
    with guarded(config):
        files, notes = export(config)
    _tell(notes)
    _write(folder, files)
    click.echo(f"Wrote {counted(len(files), 'file')}. Run `zensical build` in {folder}.")


@main.command()
@click.argument("spec", type=FILE)
@click.argument("folder", metavar="DIR", type=FOLDER)
@_format("svg", "pdf", "png", "tex", hint="With tex, the tables and worked lines instead.")
@click.option("--frames", is_flag=True, help="Also write every step of a replay.")
def figures(spec: Path, folder: Path, kind: str, frames: bool) -> None:
    """Write every figure of SPEC into DIR, for slides and handouts."""
    with guarded(spec):
        from perceptron.publish.export.figures import figure_files

        files, notes = figure_files(spec, kind, frames=frames)
    _tell(notes)
    _write(folder, files)
    click.echo(f"Wrote {counted(len(files), 'file')} in {folder}.")


@main.command()
def schema() -> None:
    """Print the JSON Schema of a spec, for completion in an editor."""
    from perceptron.publish.site.scaffold import schema_text

    click.echo(schema_text(), nl=False)


@main.command()
@click.argument("spec", type=FILE)
def page(spec: Path) -> None:
    """Print the default page of SPEC as blocks to paste in and edit."""
    with guarded(spec):
        from perceptron.publish.export.terminal_report import default_page_yaml

        blocks = default_page_yaml(spec)
    click.echo(blocks.rstrip("\n"))


@main.command(cls=WithNames)
@click.argument("spec", type=FILE)
@click.argument("folder", metavar="DIR", type=FOLDER)
@_format("html", "moodle", "qti", "csv", hint="qti is a quiz for Canvas, and csv only the key.")
@_of_a_class
@click.option("--count", type=SHEETS, help="How many. Default: 1, or 20 for moodle and qti.")
def worksheets(spec: Path, folder: Path, kind: str, roster: Path | None, **options: Any) -> None:
    """Write different worksheets on SPEC into DIR: to print with a key, or for Moodle or Canvas."""
    if roster and options["count"]:
        raise click.UsageError("--roster gives each student one sheet. Leave out --count.")
    _check_roster(roster, spec, options)
    with guarded(spec):
        from perceptron.publish.homework.worksheets import handouts

        made = handouts(spec, kind, roster=roster, **options)
    if roster or made.hides_answers:
        _refuse_if_published(folder, spec)
    _write(folder, made.files)
    if roster or made.hides_answers:
        _hide_from_git(folder, made.files)
    _tell(made.notes)
    sheets = counted(made.sheets, "worksheet")
    written = {"html": f"{sheets} and the answer key", "csv": f"the key to {sheets}"}
    bank = f"{next(iter(made.files))}, with the questions of {sheets},"
    click.echo(f"Wrote {written.get(kind, bank)} in {folder}.")
    if made.work:
        click.echo(made.work)


@main.command(cls=WithNames)
@click.argument("spec", type=FILE)
@click.argument("answers", nargs=-1, required=True, type=click.Path(True, path_type=Path))
@click.option("--out", metavar="DIR", type=FOLDER, required=True, help="Where the marks go.")
@_of_a_class
def mark(
    spec: Path, answers: tuple[Path, ...], out: Path, roster: Path | None, seed: int, **columns: Any
) -> None:
    """Mark ANSWERS to the homework in SPEC: handed-in files, a folder or zip of them, or a table.

    Run it again with the same DIR, and the marks that you wrote in marks.csv are kept.
    """
    _check_roster(roster, spec, columns)
    for path in (out, out / "feedback", *answers):
        _refuse_if_published(path, spec)
    with guarded(spec):
        from perceptron.publish.homework.roster import read_roster
        from perceptron.publish.marking.gradebook import RECORD
        from perceptron.publish.marking.mark import mark

        students, notes = read_roster(roster, **columns) if roster else ([], [])
        made = mark(spec, answers, out, students, seed)
    _write(out, made.files, again=(out / RECORD).exists())
    _hide_from_git(out, made.files)
    _tell([*notes, *made.remarks])
    click.echo(made.summary)


def _check_roster(roster: Path | None, spec: Path, options: Mapping[str, object]) -> None:
    if roster:
        _refuse_if_published(roster, spec)
    elif options["names"] or options["id_column"]:
        raise click.UsageError("--name and --id need --roster.")


def _refuse_if_published(path: Path, spec: Path) -> None:
    if published := publishing_folder(path, spec):
        cause = f"{path} is in {shown(published)}, which the site publishes"
        raise WrongCall(f"{cause}, so nothing was written. Keep it in another folder.")


def _hide_from_git(folder: Path, files: Iterable[str]) -> None:
    """The whole folder, unless it holds more than these files."""
    ours = {Path(path).parts[0] for path in files}
    has_more = any(each.name not in ours for each in folder.iterdir())
    patterns = [f"/{name}" for name in sorted(ours)] if has_more else ["*"]
    with (folder / ".gitignore").open("a+", encoding="utf-8", errors="replace") as rules:
        rules.seek(0)
        known = (text := rules.read()).splitlines()
        if known != ["*"] and (new := [each for each in patterns if each not in known]):
            rules.write("\n" * bool(text) + "\n".join(new) + "\n")


def _tell(notes: Iterable[object]) -> None:
    for note in notes:
        click.echo(note, err=True)


def _write(folder: Path, files: Mapping[str, bytes], *, again: bool = False) -> None:
    """All of the files, or none: each is written aside, and they move in once all are whole."""
    _refuse_to_overwrite([] if again else [folder / path for path in files])
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".perceptron-", dir=folder) as aside, ExitStack() as undo:
        for number, content in enumerate(files.values()):
            Path(aside, str(number)).write_bytes(content)
        for number, path in enumerate(files):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            moved = Path(aside, str(number)).replace(folder / path)
            if not again:  # or the file that it replaced would be lost too
                undo.callback(moved.unlink)
        undo.pop_all()


def _refuse_to_overwrite(files: list[Path]) -> None:
    if taken := next(filter(os.path.lexists, files), None):
        raise WrongCall(f"{shown(taken)} exists, so nothing was written. Choose another name.")


def _absolute(path: Path) -> Path:
    """With any ".." worked out, but a link left as the link that it is."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
