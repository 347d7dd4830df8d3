"""Results of earlier builds, found by content and never by time."""

import hashlib
import os
import platform
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
SPARE_BYTES = 100_000_000
"""How much is kept besides what the latest build used."""

_CHECKSUM = hashlib.sha256().digest_size


def package_files() -> Iterator[Path]:
    for folder, folders, names in os.walk(PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        yield from (Path(folder, name) for name in sorted(names))


@cache
def fingerprint() -> bytes:
    """Our code, Python, and the version of every installed library."""
    # A library's version is in its folder's name, which is far quicker to read than its metadata.
    libraries = {found.name for folder in sys.path for found in Path(folder).glob("*.*-info")}
    state = hashlib.sha256(repr((sys.version, platform.machine(), sorted(libraries))).encode())
    for file in package_files():
        state.update(file.name.encode() + file.read_bytes())
    return state.digest()


class Cache:
    """One build's. Each key includes our code. A cache that cannot be used only costs time."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".cache" / "perceptron"
        self.opened = time.time()
        self._salt = fingerprint()
        self._digests: dict[Path, str] = {}

    def get(self, key: str) -> bytes | None:
        entry = self._entry(key)
        try:
            held = entry.read_bytes()
        except OSError:
            return None
        checksum, value = held[:_CHECKSUM], held[_CHECKSUM:]
        if checksum != hashlib.sha256(value).digest():
            return None
        with suppress(OSError):
            os.utime(entry)
        return value

    def put(self, key: str, value: bytes) -> None:
        entry = self._entry(key)
        draft = entry.with_suffix(f".{os.urandom(6).hex()}")
        with suppress(OSError):
            if self._saved_since_opening():
                return
            if not self.folder.is_dir():
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / ".gitignore").write_bytes(b"*\n")
            draft.write_bytes(hashlib.sha256(value).digest() + value)
            draft.replace(entry)

    def digest(self, file: Path) -> str:
        if file not in self._digests:
            with file.open("rb") as stream:
                self._digests[file] = hashlib.file_digest(stream, "sha256").hexdigest()
        return self._digests[file]

    def trim(self, spare: int = SPARE_BYTES) -> None:
        """Drop the entries unused for longest, and none that this build has used."""
        entries = []
        with suppress(OSError):
            for entry in self.folder.glob("[!.]*"):
                with suppress(OSError):  # another build may be trimming too
                    entries.append((entry.stat(), entry))
        for status, entry in sorted(entries, key=lambda each: -each[0].st_mtime):
            if status.st_mtime < self.opened - 2:  # some file systems keep time to two seconds
                spare -= max(status.st_size, 4096)
                if spare < 0:
                    with suppress(OSError):
                        entry.unlink()

    def _saved_since_opening(self) -> bool:
        """Whether a file was saved in mid-build, so that its digest may not be of what was read."""
        statuses = [file.stat() for file in self._digests]
        times = [when for status in statuses for when in (status.st_mtime, status.st_ctime)]
        return any(self.opened <= when <= time.time() for when in times)

    def _entry(self, key: str) -> Path:
        name = hashlib.sha256(self._salt + key.encode(errors="surrogatepass"))
        return self.folder / name.hexdigest()[:40]
