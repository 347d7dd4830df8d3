"""Two things that the host's server lacks, done through its public methods."""

from pathlib import Path
from typing import Any

from watchdog.events import FileModifiedEvent


def request_rebuild(server: Any) -> None:
    """Report a change as the server's own watcher would, without waiting for its next look."""
    # To all, since the watch on a single file, such as the config, may drop the event.
    for emitter in list(server.observer.emitters):
        emitter.queue_event(FileModifiedEvent(emitter.watch.path))


def reload_missing_pages(server: Any) -> None:
    """Serve the 404 page as any other is, with the script that reloads it after a build."""
    plain = server.error_handler

    def error_page(code: int) -> bytes | None:
        if code != 404 or not Path(server.root, "404.html").is_file():
            return plain(code)  # type: ignore[no-any-return]
        path = f"{server.mount_path}404.html".encode().decode("latin-1")  # as WSGI has it
        return b"".join(server.serve_request({"PATH_INFO": path}, lambda *_: None))

    server.error_handler = error_page
