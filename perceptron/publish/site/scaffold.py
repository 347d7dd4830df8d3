"""The files that `init` and `new` write: a site, and a first spec to edit."""

import hashlib
import json
import os
import re
from base64 import urlsafe_b64encode
from importlib.metadata import Distribution, distribution
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from markupsafe import escape

from perceptron.cache import PACKAGE, package_files
from perceptron.faults import Fault, Refusal
from perceptron.language import language, speaking, tr, tr_in
from perceptron.lesson.blocks.json_schema import spec_schema
from perceptron.lesson.explain.markup import literal, title_of
from perceptron.lesson.page.downloads import zipped
from perceptron.publish.site.config_file import docs_of, site_wording
from perceptron.publish.site.first_spec import learner, scalar, what_was_used
from perceptron.publish.site.folder import (
    EXPERIMENTS,
    SPEC_SUFFIXES,
    config_file,
    files_under,
    inside,
)
from perceptron.read.data.survey import Survey, survey
from perceptron.read.data.table import DataFile

NAME = "mkdocs-perceptron"
SCHEMA = "perceptron.schema.json"
STARTER = Path(__file__).parent / "starter"
# Kept under plain names, since tools treat hidden files specially.
_HIDDEN = {"gitignore": ".gitignore", "pages.yml": ".github/workflows/pages.yml"}


def starter_site(name: str, code: str = "en") -> dict[str, bytes]:
    paths = [file.relative_to(STARTER).as_posix() for file in sorted(files_under(STARTER))]
    with speaking(language(code)):
        title = title_of(name) or tr("Lessons")
        own = {"title": json.dumps(escape(title), ensure_ascii=False), "heading": literal(title)}
        files = {_HIDDEN.get(p, p): _filled_in(p, language=code, **own).encode() for p in paths}
    return files | {SCHEMA: schema_text().encode()} | _requirement_files()


def _filled_in(path: str, **own: str) -> str:
    """One of the starter's files, in the language that is spoken."""
    labels = {
        "to_dark": tr("Switch to dark"),
        "to_light": tr("Switch to light"),
        "permalink": tr("Link to this section"),
        "home": tr("Home"),
        "learning": tr("How a neuron learns"),
        "learning_summary": tr(
            "The perceptron rule finds the weights of an AND gate, one mistake at a time."
        ),
        "spam_title": tr("Is it spam?"),
        "spam_summary": tr("One neuron weighs three clues and makes a prediction."),
        "money": tr("Mentions money"),
        "link": tr("Has a suspicious link"),
        "stranger": tr("Sender is unknown"),
        "not_spam": tr("Not spam"),
        "spam": tr("Spam"),
        "all_three": tr("All three"),
        "only_a_link": tr("Only a link"),
    }
    prose = {
        "welcome": tr(
            "Each YAML file in `experiments/` is a lesson. Change a weight in "
            "`experiments/spam.yaml` and save: its page is worked out again."
        ),
        "add": tr("Add a lesson"),
        "my_lesson": tr_in("in a command", "my-lesson"),
        "my_data": tr_in("in a command", "my-data"),
        "results": tr_in("in a command", "results"),
        "passed": tr_in("in a command", "passed"),
        "this_page": tr("This page is `docs/index.md`."),
        "cases": tr("Each case is worked through on the page."),
    }
    values = own | prose | {key: scalar(text) for key, text in labels.items()}
    return Template((STARTER / path).read_text(encoding="utf-8")).safe_substitute(values)


def schema_text() -> str:
    return json.dumps(spec_schema(), indent=2, ensure_ascii=False) + "\n"


def _requirement_files() -> dict[str, bytes]:
    """requirements.txt, and a wheel for it to name if we came from no public address.

    We are not on PyPI, where our name could be anyone's, so a requirement never goes by name alone.
    """
    installed = distribution(NAME)
    if url := public_url(json.loads(installed.read_text("direct_url.json") or "{}")):
        return {"requirements.txt": f"{NAME} @ {url}\n".encode()}
    stem = f"{NAME.replace('-', '_')}-{installed.version}"
    path = f"vendor/{stem}-py3-none-any.whl"
    text = f"# A copy of the {NAME} that started this site. Commit it with the rest.\n./{path}\n"
    return {"requirements.txt": text.encode(), path: _wheel(installed, f"{stem}.dist-info")}


def public_url(origin: dict[str, object]) -> str | None:
    """The pinned address in a direct_url.json, unless it is local or needs a login."""
    url, vcs = urlsplit(str(origin.get("url", ""))), origin.get("vcs_info")
    if url.scheme != "https" or "@" in url.netloc or url.query or "subdirectory" in origin:
        return None
    if isinstance(vcs, dict):
        return f"{vcs['vcs']}+{url.geturl()}@{vcs['commit_id']}"
    return url.geturl()


def _wheel(installed: Distribution, info: str) -> bytes:
    files = {f.relative_to(PACKAGE.parent).as_posix(): f.read_bytes() for f in package_files()}
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = ""
    for path, held in files.items():
        digest = urlsafe_b64encode(hashlib.sha256(held).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(held)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return zipped(files)


def spec_path(root: Path, name: str) -> Path | None:
    """Where a spec of this name goes, unless that is no place for a lesson."""
    parts = name.replace("\\", "/").removeprefix(f"{EXPERIMENTS}/").split("/")
    if not all(part.strip() and not re.search(r'^\.|[<>:"|?*\x00-\x1f]', part) for part in parts):
        return None
    spec = root.joinpath(EXPERIMENTS, *parts)
    if spec.suffix.lower() not in SPEC_SUFFIXES:
        spec = spec.with_name(f"{spec.name}.yaml")
    return None if spec.stem.casefold() in ("index", "readme", "mkdocs") else spec


def new_spec(
    spec: Path, root: Path, data: Path | None, target: str | None
) -> tuple[dict[str, bytes], list[str]]:
    """The files to write, by their paths from `root`, and what to tell the author about them."""
    files, report = {}, []
    with site_wording(spec).applied():
        body = re.sub(r"(?m)^(# yaml-|title:|order:).*\n", "", _filled_in("experiments/spam.yaml"))
        if data:
            _refuse_if_published(data, root)
            found = survey(DataFile(data), target)
            table = _place_of_table(data, spec, root, found)
            body = learner(found, _path(table, spec.parent))
    if data:  # the report is in English
        content = found.extract or data.read_bytes()
        if not (table.is_file() and table.read_bytes() == content):
            files[table] = content
        report = [*what_was_used(found, data), *_what_is_shared(found, data, table, root)]
    if not (root / SCHEMA).exists():
        files[root / SCHEMA] = schema_text().encode()
    schema = f"# yaml-language-server: $schema={_path(root / SCHEMA, spec.parent)}"
    files[spec] = f"{schema}\ntitle: {scalar(title_of(spec.stem))}\n{body}".encode()
    return {_path(file, root): content for file, content in files.items()}, report


def _refuse_if_published(data: Path, root: Path) -> None:
    """The spec would read a copy, and then nothing would keep the original off the site."""
    docs = docs_of(config) if (config := config_file(root)) else root / "docs"
    if inside(data, docs) or inside(data.parent, docs):
        cause = f"A file in {_path(docs, root)}/ is published whole, as soon as a page links to it."
        fix = "Move it out of the site's folder, and run this again."
        raise Refusal(Fault(data, 1, f"{cause} {fix}"))


def _place_of_table(data: Path, spec: Path, root: Path, found: Survey) -> Path:
    """The file that the spec will read. A site reads nothing outside its folder."""
    if found.extract:
        table = spec.with_suffix(".csv")
        return table.with_stem(f"{spec.stem}-columns") if table.exists() else table
    return data.parent.resolve() / data.name if inside(data, root) else spec.with_name(data.name)


def _what_is_shared(found: Survey, data: Path, table: Path, root: Path) -> list[str]:
    repository = (
        f"{_path(table, root)} goes into your repository. It holds every row of the columns "
        "in use, and no other column. Anyone who can read the repository can read it."
    )
    if inside(data, root) and data.resolve() != table.resolve():
        repository += (
            f" {_path(data, root)} lies inside the site's folder, so it would be pushed too. "
            "The lesson does not need it: move it out."
        )
    target = "the classes' names and counts" if found.classes else "the target's name"
    return [
        repository,
        f"The site will show the names of the inputs and of their categories, {target}, averages "
        "and spreads, weights and scores, but no row. To show the rows as points, add "
        "`publish: rows` under `data`.",
    ]


def _path(file: Path, folder: Path) -> str:
    return Path(os.path.relpath(file, folder)).as_posix()
