"""Notices when a file that lessons depend on is saved, made, renamed or deleted.

The host's own watcher cannot follow a file or a folder that does not exist yet. It also takes an
editor's swap file for a save, and looks only twice a second.
"""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from perceptron.publish.site.build_lessons import warm_up
from perceptron.publish.site.folder import files_under, inside

INTERVAL = 0.05

Stamps = dict[Path, tuple[int, ...] | None]


class Watcher:
    """Follows a folder and some files elsewhere, less the folders that the host follows itself."""

    def __init__(self, folder: Path, hosts: Iterable[Path] = ()) -> None:
        self._folder = folder
        self._hosts = list(hosts)
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._others: set[Path] = set()
        self._seen = self._look()

    def follow(self, files: Iterable[Path]) -> None:
        """Take these as the files that matter besides the folder's own."""
        with self._lock:
            self._others = set(files)
            self._seen = stamps(self._others) | self._seen

    def changed(self) -> bool:
        """Whether anything has changed since the last call."""
        with self._lock:
            before, self._seen = self._seen, self._look()
            gone = {file for file in before.keys() - self._seen.keys() if not _stamp(file)}
            moved = [f for f in {*gone, *self._seen} if before.get(f) != self._seen.get(f)]
        return any(not any(inside(file, host) for host in self._hosts) for file in moved)

    def start(self, rebuild: Callable[[], None]) -> None:
        def run() -> None:
            warm_up()  # so that the first save is as quick as the rest
            while not self._stopped.wait(INTERVAL):
                if self.changed():
                    rebuild()

        threading.Thread(target=run, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _look(self) -> Stamps:
        return stamps({*files_under(self._folder), *self._others})


def stamps(files: Iterable[Path]) -> Stamps:
    return {file: _stamp(file) for file in files}


def _stamp(file: Path) -> tuple[int, ...] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
