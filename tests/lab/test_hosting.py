"""Getting the engine into a site. The server on loopback holds a made-up runtime."""

import json
import logging
import ssl
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Event, Thread
from urllib.request import urlopen
from zipfile import ZipFile

import pytest
from mkdocs.commands.build import build as build_site
from mkdocs.config import load_config
from mkdocs.livereload import LiveReloadServer
from sites import BARE, QUICK, build, contents, dead_links, make_site, soup

from perceptron.lab.hosting import pins, runtime
from perceptron.publish.export.plain_site import export

LAB = BARE.replace("perceptron]", "{perceptron: {lab: true}}]")
EDITOR = {"mkdocs.yml": LAB, "docs/write.md": "# Write\n\n<!-- perceptron: editor -->\n"}
ENGINE = "assets/perceptron/lab"


def zipped(files):
    with ZipFile(held := BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return held.getvalue()


FILES = {
    "pyodide.asm.wasm": b"\0asm" * 1000,
    "python_stdlib.zip": zipped({"os.py": "", "unittest/case.py": ""}),
    "pyodide.mjs": b"// made up",
    "LICENSE": b"Temml is free",
}
WHEEL = zipped(
    {
        "numpy/core.py": "",
        "numpy/random/bits.py": "",
        "numpy/tests/test_core.py": "",
        "numpy-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: numpy\nVersion: 1\n",
        "numpy-1.dist-info/licenses/LICENSE.txt": "So is NumPy",
        "numpy-1.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
    }
)


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.open.wait(60)
        content = FILES[self.path.removeprefix("/pyodide@1/")]
        self.send_response(404 if self.server.trouble == "missing" else 200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(
            {"cut": content[:99], "changed": content[::-1]}.get(self.server.trouble, content)
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    (tmp_path / "numpy-1-py3-none-any.whl").write_bytes(WHEEL)
    hashes = {name: sha256(content).hexdigest() for name, content in FILES.items()}
    monkeypatch.setattr(pins, "NPM", {"pyodide@1": hashes})
    monkeypatch.setattr(pins, "WHEELS", {"numpy==1": sha256(WHEEL).hexdigest()})
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.trouble, server.cache = [], None, tmp_path / "cache"
        server.open = Event()
        server.open.set()
        variables = {
            "PERCEPTRON_CDN": f"http://127.0.0.1:{server.server_port}",
            "PERCEPTRON_CACHE": str(server.cache),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": tmp_path.as_uri(),
            "PATH": "",  # a teacher with no Node.js
            "no_proxy": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_the_engine_is_fetched_once_trimmed_and_hosted(tmp_path, mirror):
    root = make_site(tmp_path / "course", EDITOR | {"experiments/a b.yaml": QUICK})
    build(root)
    runtime._engines.clear()  # as in a new process
    site = build(root)
    assert len(mirror.asked) == len(FILES)
    engine = site / ENGINE
    listing = json.loads((engine / "engine.json").read_bytes())
    hosted = engine / listing["runtime"]
    assert (hosted / "pyodide.asm.wasm").read_bytes() == FILES["pyodide.asm.wasm"]
    assert ZipFile(hosted / "python_stdlib.zip").namelist() == ["os.py"]
    libraries, ours = (set(ZipFile(engine / path).namelist()) for path in listing["archives"])
    assert {name for name in libraries if name.endswith(".py")} == {"numpy/core.py"}
    assert ZipFile(engine / listing["onDemand"]["numpy.random"]).namelist() == [
        "numpy/random/bits.py"
    ]
    assert {"perceptron/lab/live/requests.py", "perceptron/locale/de.mo", "yaml/parser.py"} <= ours
    assert (hosted / "pyodide.js").read_bytes() == FILES["pyodide.mjs"]
    licences = (engine / "licences.txt").read_text("utf-8")
    owners = ["Mozilla Public License", "Python Software Foundation", "Kirill Simonov", "Pallets"]
    assert all(each in licences for each in [*owners, "Temml is free", "So is NumPy"])
    assert soup(site / "experiments/a b/index.html").select_one("a.pc-edit")["href"] == (
        "../../write/?editor=experiments/a%20b"
    )
    assert not dead_links(site)

    exported, notes = export(root / "mkdocs.yml")
    assert not notes
    assert {f"docs/{ENGINE}/{path}": held for path, held in contents(engine).items()} == {
        path: held for path, held in exported.items() if ENGINE in path
    }


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        ("cut", "more expected"),
        ("changed", "wrong hash"),
        ("missing", "404"),
        ("wheel", "pip failed"),
    ],
)
def test_without_the_engine_a_site_builds_and_says_why(tmp_path, mirror, caplog, trouble, reason):
    mirror.trouble = trouble
    if trouble == "wheel":
        pins.WHEELS["numpy==1"] = "0" * 64
    root = make_site(tmp_path / "course", EDITOR | {"experiments/a.yaml": QUICK})
    site = build(root)
    [note] = [line for line in caplog.messages if "still pictures" in line]
    assert "mkdocs.yml:3: note:" in note and reason in note
    page = soup(site / "write/index.html")
    assert page.select(".pc-preview svg") and page.select("textarea[readonly]")
    assert not (page.select("pc-live") or (site / ENGINE).exists())
    assert not soup(site / "experiments/a/index.html").select("a.pc-edit")
    assert not list(mirror.cache.iterdir())


def test_a_failure_is_tried_again_only_by_the_next_process(tmp_path, mirror):
    root, mirror.trouble = make_site(tmp_path / "course", EDITOR), "missing"
    build(root)
    mirror.trouble = None
    assert not (build(root) / ENGINE).exists()  # a server's rebuild
    assert len(mirror.asked) == 1
    runtime._engines.clear()
    assert (build(root) / ENGINE / "engine.json").exists()


def test_neither_a_damaged_cache_nor_an_edited_site_reaches_the_next_site(tmp_path, mirror):
    root = make_site(tmp_path / "course", EDITOR)
    whole = contents(site := build(root) / ENGINE)
    next(site.glob("*/*.wasm")).write_bytes(b"edited")
    runtime._engines.clear()
    assert contents(build(root) / ENGINE) == whole and len(mirror.asked) == len(FILES)
    next(mirror.cache.glob("*/*.wasm")).write_bytes(b"\0asm")
    next(mirror.cache.glob("*/perceptron.zip")).unlink()
    runtime._engines.clear()
    assert contents(build(root) / ENGINE) == whole


def test_a_preview_is_served_before_the_engine_is_there(tmp_path, mirror):
    root = make_site(tmp_path / "course", EDITOR)
    mirror.open.clear()
    with previewed(root) as get:
        assert b"<pc-live" in get("write/")
        mirror.open.set()
        listing = json.loads(get(f"{ENGINE}/engine.json"))
        assert get(f"{ENGINE}/{listing['runtime']}pyodide.asm.wasm") == FILES["pyodide.asm.wasm"]


@contextmanager
def previewed(root):
    """Built and hooked up as `mkdocs serve` does it, but asked without a socket."""
    config = load_config(str(root / "mkdocs.yml"))
    config.plugins.on_startup(command="serve", dirty=False)
    build_site(config)
    server = LiveReloadServer(lambda: None, "127.0.0.1", 0, config.site_dir)
    config.plugins.on_serve(server, config=config, builder=lambda: None)
    try:
        yield lambda path: b"".join(server.get_app()({"PATH_INFO": f"/{path}"}, lambda *_: None))
    finally:
        config.plugins.on_shutdown()
        config.plugins.on_startup(command="build", dirty=False)  # MkDocs keeps the plugin
        server.server_close()


def test_a_python_with_no_root_certificates_uses_those_of_certifi(tmp_path, mirror, monkeypatch):
    monkeypatch.setattr(
        ssl, "create_default_context", lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )
    roots = []

    def opened(url, context, **_):
        roots.extend(context.get_ca_certs())
        return urlopen(url)

    monkeypatch.setattr(runtime, "urlopen", opened)
    runtime.npm_files("pyodide@1", pins.NPM["pyodide@1"], tmp_path)
    assert len(roots) > 50


def test_a_site_that_has_no_use_for_the_engine_fetches_nothing(tmp_path, mirror):
    shown = "```\n<!-- perceptron: editor -->\n```\n"
    files = {"mkdocs.yml": LAB, "docs/how.md": shown, "experiments/a.yaml": QUICK}
    assert not (build(make_site(tmp_path / "course", files)) / ENGINE).exists()
    assert not (mirror.asked or mirror.cache.exists())


def test_the_editor_needs_the_option(tmp_path, caplog):
    with pytest.raises(SystemExit):
        build(make_site(tmp_path, EDITOR | {"mkdocs.yml": BARE}))
    assert "write.md:3: The editor needs `lab: true`" in caplog.text
