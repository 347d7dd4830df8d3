"""Where a lesson's links and pictures lead, and the files that are published for them."""

import os
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from perceptron.faults import Note, SpecError, quoted
from perceptron.lesson.page.private_data import PrivateFile, private_link
from perceptron.read.spec.files import Host, Reader, beside, host_of

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
_SPECS = (".yaml", ".yml")
_PAGES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # a host would make a page of any of them
_ELSEWHERE = re.compile(r"https?:|mailto:|//|[#?]|$", re.IGNORECASE)


@dataclass
class Links:
    """`address` is the lesson's path in its site. With no `root` there is no site to link to."""

    spec: Path
    address: str
    root: Path | None
    withheld: Iterable[Path]
    reader: Reader
    pictures: dict[Path, str] = field(default_factory=dict)  # each with its published name
    attachments: dict[Path, str] = field(default_factory=dict)
    borrowed: dict[Path, Path] = field(default_factory=dict)  # pictures in docs/, by typed path
    targets: list[Path] = field(default_factory=list)  # others, without which a link would be dead
    lines: dict[Path, int] = field(default_factory=dict)  # where each file is first linked
    headings: dict[str, int] = field(default_factory=dict)  # likewise each "page.md#heading"
    notes: list[Note] = field(default_factory=list)

    def files(self) -> dict[str, bytes]:
        published = self.pictures | self.attachments
        return {name: self.reader.read_bytes(file) for file, name in published.items()}

    def to_own(self, name: str) -> str:
        """The link to one of the lesson's own files."""
        return quote(f"{PurePosixPath(self.address).name}/{name}")

    def follow(self, prose: Path, typed: str, line: int, is_picture: bool) -> str:
        """What the host should be given for a target that is typed in the file `prose`."""
        if typed.startswith("#"):
            self._note_heading(f"{self.address}.md", typed, line)
        if _ELSEWHERE.match(typed) or (typed.startswith("/") and not is_picture):
            return typed
        path = re.split("[#?]", typed)[0]
        name, rest = unquote(path).replace("\\", "/"), typed.removeprefix(path)
        if self._find(prose.parent / typed) and not self._find(prose.parent / name):
            name, rest = typed, ""  # its % or # is part of the file's name
        suffix = PurePosixPath(name).suffix.lower()
        if is_picture and suffix not in PICTURES:
            raise SpecError((), f"{quoted(name)} is not a picture ({', '.join(PICTURES)}).")
        if suffix in _SPECS + _PAGES:
            self._note_heading(self._in_site(page := self._page(prose, name, line)), rest, line)
            return quote(page) + rest
        if not self._find(prose.parent / name) and (
            self._in_docs(name, line) or not (is_picture or self._must_exist(name))
        ):
            if is_picture and self._host.docs:
                self.borrowed[prose.parent / name] = self._host.docs / self._in_site(name)
            return quote(name) + rest
        file = beside(prose, name, (), self.root, self.reader)
        return self.to_own(self._publish(file, name, line, is_picture)) + rest

    def _note_heading(self, page: str, ending: str, line: int) -> None:
        # Every browser knows "#top", and a lab keeps its state in "#lab=…".
        if (heading := unquote(ending.partition("#")[2])) not in ("", "top") and "=" not in heading:
            self.headings.setdefault(f"{page}#{heading}", line)

    def _page(self, prose: Path, name: str, line: int) -> str:
        """Another lesson, by its spec or by its page, or a page that is written by hand."""
        stem, suffix = posixpath.splitext(name)
        is_spec = suffix.lower() in _SPECS
        if not self.root:
            return f"{stem}.md" if is_spec else name
        for folder in (self.spec.parent, prose.parent):
            for spec in [name] if is_spec else [stem + each for each in _SPECS]:
                path = posixpath.relpath((folder / spec).as_posix(), self.spec.parent.as_posix())
                if self._is_among_lessons(path) and self._find(folder / spec):
                    self.targets.append(folder / spec)
                    return f"{posixpath.splitext(path)[0]}.md"
        is_gallery = self._in_site(name) == f"{self.address.partition('/')[0]}/index.md"
        if is_gallery or self._in_docs(name, line):
            return name
        if is_spec:
            beside(self.spec, name, (), self.root, self.reader)
            raise SpecError((), f"{quoted(name)} is not one of the site's lessons.")
        cause = f"There is no page {quoted(self._in_site(name))} in the site, for {quoted(name)}."
        if not self._host.may_add_pages:
            raise SpecError((), cause)
        self.notes.append(Note(prose, line, f"{cause} The link is dead unless a plugin makes it."))
        return name

    def _publish(self, file: Path, name: str, line: int, is_picture: bool) -> str:
        self._check_public(file, name, line)
        resolve = self.reader.resolve
        within = resolve(file).relative_to(resolve(self.root)).parts if self.root else ()
        if any(part.startswith(".") for part in within):
            raise SpecError((), f"{quoted(name)} is a hidden file, and those are never published.")
        if is_picture:
            published = f"picture-{len(self.pictures) + 1}{file.suffix.lower()}"
            return self.pictures.setdefault(file, published)
        # A folder each, so that every file keeps its name.
        return self.attachments.setdefault(file, f"file-{len(self.attachments) + 1}/{file.name}")

    def _check_public(self, file: Path, name: str, line: int) -> None:
        if any(PrivateFile(each, self.reader).is_in(file) for each in self.withheld):
            raise SpecError((), private_link(name))
        self.lines.setdefault(file, line)

    def _must_exist(self, name: str) -> bool:
        """A folder's address, or a file that another lesson publishes, is the host's to check."""
        if not (self.root and PurePosixPath(name).suffix and self._host.is_known):
            return False
        lesson = self.spec.parent / posixpath.dirname(name)
        return not any(self._find(Path(f"{lesson}{suffix}")) for suffix in _SPECS)

    def _in_docs(self, name: str, line: int) -> bool:
        path = self._in_site(name)
        docs = self._host.docs
        if not docs or path.startswith(("../", "/")) or not self._find(docs / path):
            return False
        self._check_public(docs / path, name, line)
        self.targets += [docs / path, *self._host.config]
        return True

    def _in_site(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.address), name))

    def _is_among_lessons(self, name: str) -> bool:
        """Whether a path from the spec stays within the site's folder of lessons."""
        depth = len(Path(os.path.relpath(self.spec.parent, self.root)).parts)
        return name.split("/").count("..") < max(depth, 1)

    def _find(self, file: Path) -> bool:
        try:
            return self.reader.is_file(file)
        except OSError:  # a name that no file can have
            return False

    @cached_property
    def _host(self) -> Host:
        return host_of(self.root, self.reader)
