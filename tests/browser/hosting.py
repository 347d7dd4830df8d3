"""Builds a site, and serves it under a sub-path as GitHub Pages would."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

REPOSITORY = Path(__file__).parents[2]
SUB_PATH = "/course/"
SITE_URL = f"http://127.0.0.1{SUB_PATH}"

SPAM = "experiments/1-one-neuron/spam/"
MARKS = "experiments/1-one-neuron/marks/"
SIGMOID = "experiments/1-one-neuron/sigmoid/"
CREDIT = "experiments/2-drawing-the-line/credit-line/"
RULE = "experiments/3-how-it-learns/rule/"
MOVED = {  # lessons that became part of another, and that part's heading
    "experiments/2-drawing-the-line/credit-corner/": "A rule that no line can follow",
    "experiments/3-how-it-learns/how-long/": "How long does it really take?",
    "experiments/3-how-it-learns/rate/": "Does the learning rate matter?",
}


def run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        env=os.environ | {"SITE_URL": SITE_URL},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr


def built(root: Path, into: Path, *options: str) -> Path:
    run(root, "mkdocs", "build", "--site-dir", into, *options)
    return into


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        with suppress(ConnectionError):  # a page may close at any moment
            if not self.path.startswith(SUB_PATH):
                self.send_error(404)
            elif self.path == f"{SUB_PATH}sitemap.xml":
                self._sitemap()
            else:
                super().do_GET()

    def _sitemap(self) -> None:
        """Instant navigation follows only the sitemap's links, and the build knew no port."""
        text = Path(self.translate_path(self.path)).read_text(encoding="utf-8")
        self.send_response(200)
        self.send_header("Content-Type", "application/xml")
        self.end_headers()
        self.wfile.write(text.replace("127.0.0.1", self.headers["Host"]).encode())

    def translate_path(self, path: str) -> str:
        return super().translate_path("/" + path.removeprefix(SUB_PATH))

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def served(site: Path) -> Iterator[str]:
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=str(site))) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
