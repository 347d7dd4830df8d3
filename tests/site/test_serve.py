"""A real `mkdocs serve`, edited as a teacher would."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from sites import LEARNER, MARKS, QUICK, make_site, write


class Server:
    def __init__(self, port, log):
        self.url, self.log = f"http://127.0.0.1:{port}/", log

    def get(self, path):
        try:
            return build_opener(ProxyHandler({})).open(self.url + path, timeout=60).read().decode()
        except HTTPError as error:
            return f"status {error.code}"

    def shows(self, path, text):
        for _ in range(1200):
            with suppress(OSError):
                if text in self.get(path):
                    return True
            time.sleep(0.05)
        return False

    def rebuilds(self):
        return self.log.read_text(encoding="utf-8").count("Detected file changes")


@pytest.fixture
def server(tmp_path):
    make_site(tmp_path, {})
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mkdocs", "serve", "--strict", "-a", f"127.0.0.1:{port}"]
    with (tmp_path / "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log)
    try:
        yield Server(port, tmp_path / "log")
    finally:
        process.kill()
        process.wait()


def test_an_editing_session(server, tmp_path):
    folder = tmp_path / "experiments"
    assert server.shows("experiments/", "no lessons yet")

    write(folder, {"a.yaml": "title: First\n" + QUICK})
    assert server.shows("experiments/a/", "First")

    write(folder, {"b.yaml": "title: Second\n" + LEARNER.replace("marks", "../data/marks")})
    assert server.shows("experiments/b/", "experiments/b.yaml:2")
    assert "pc-fault" not in server.get("experiments/a/")

    write(tmp_path, {"data/marks.csv": MARKS.replace("passed", "past")})
    assert server.shows("experiments/b/", "past")

    write(tmp_path, {"data/marks.csv": MARKS})
    assert server.shows("experiments/b/", "pc-figure")

    (folder / "a.yaml").rename(folder / "c.yml")
    assert server.shows("experiments/c/", "First")
    assert server.get("experiments/a/") == "status 404"

    (folder / "c.yml").unlink()
    assert server.shows("experiments/c/", "status 404")
    assert server.rebuilds() == 6
