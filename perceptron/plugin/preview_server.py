"""A WSGI application in front of MkDocs' server, for the things that it lacks."""

import mimetypes
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File
from watchdog.events import FileModifiedEvent

from perceptron.lab.hosting.site_files import ENGINE
from perceptron.publish.site.folder import EXPERIMENTS


class PreviewServer:
    """Paths are from the site's root."""

    def __init__(self) -> None:
        self.engine: Callable[[], dict[str, bytes]] = dict
        self.downloads: dict[str, File] = {}
        self.postponed: set[str] = set()  # pages that are built only once they are asked for
        self.asked_for: set[str] = set()

    def attach(self, server: Any) -> None:
        self._server = server
        server.set_app(self._respond)

    def hold(self, files: Iterable[File]) -> None:
        """Serve lessons' downloads from memory, not write them after each save."""
        for file in files:
            if file.src_uri.startswith(f"{EXPERIMENTS}/") and not file.is_documentation_page():
                file.copy_file = lambda dirty=False: None  # type: ignore[method-assign]
                self.downloads[file.dest_uri] = file

    def request_rebuild(self) -> None:
        """Report a change as the server's own watcher would, without waiting for its next look."""
        # To all, since the watch on a single file, such as the config, may drop the event.
        for emitter in list(self._server.observer.emitters):
            emitter.queue_event(FileModifiedEvent(emitter.watch.path))

    def _respond(self, environ: dict[str, Any], start: Callable[..., object]) -> Iterable[bytes]:
        # The server is asked first, since it waits for any rebuild, which may withdraw a file.
        status, headers, body = self._ask(environ)
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        path = path.removeprefix(self._server.mount_path)
        page = f"{path}index.html" if not path or path.endswith("/") else path
        if status.startswith("200") and page in self.postponed - self.asked_for:
            self.asked_for.add(page)
            self.request_rebuild()
        if status.startswith("404") and (content := self._content(path)) is not None:
            kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
            status, headers, body = "200 OK", [("Content-Type", kind)], [content]
        elif status.startswith("404") and Path(self._server.root, "404.html").is_file():
            # Asked for by name, it has the script that reloads it after a build.
            missing = f"{self._server.mount_path}404.html".encode().decode("latin-1")
            _, headers, body = self._ask({"PATH_INFO": missing})
        start(status, headers)
        return body

    def _ask(self, environ: dict[str, Any]) -> tuple[str, Any, Iterable[bytes]]:
        head: list[Any] = []
        body = self._server.serve_request(environ, lambda *given: head.extend(given))
        return head[0], head[1], body

    def _content(self, path: str) -> bytes | None:
        if path.startswith(ENGINE):
            return self.engine().get(path)  # only this request waits, while it is being made
        return file.content_bytes if (file := self.downloads.get(path)) else None
