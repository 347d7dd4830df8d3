import os
import shutil

import pytest
from sites import LEARNER, MARKS, QUICK, write

from perceptron.faults import Refusal
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.page import build as builder
from perceptron.publish.site import build_lessons as module
from perceptron.publish.site.folder import Place, specs_under


def lessons(root, docs=()):
    places = [Place.of(spec, root) for spec in specs_under(root / "experiments")]
    return {
        place.spec.name: found for place, found in module.lessons(places, docs, Wording()).items()
    }


@pytest.fixture
def built(monkeypatch):
    """The names of the specs that had to be built."""
    names, build = [], builder.build
    monkeypatch.setattr(builder, "build", lambda f, *rest: names.append(f.name) or build(f, *rest))
    return names


def test_a_cached_lesson_equals_the_one_that_was_built(tmp_path, built):
    write(
        tmp_path, {"experiments/é.yaml": "title: Größe\n" + LEARNER, "experiments/marks.csv": MARKS}
    )
    assert lessons(tmp_path) == lessons(tmp_path)
    assert built == ["é.yaml"]


def test_data_of_the_same_size_and_time_is_noticed(tmp_path, built):
    spec = LEARNER.replace("passed}", "passed, publish: rows}")
    files = {"a.yaml": spec, "b.yaml": QUICK, "marks.csv": MARKS}
    data = write(tmp_path / "experiments", files) / "marks.csv"
    before, status = lessons(tmp_path), data.stat()
    data.write_bytes(MARKS.replace("7,8", "9,8").encode())
    os.utime(data, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert lessons(tmp_path)["a.yaml"].body != before["a.yaml"].body
    assert built == ["a.yaml", "b.yaml", "a.yaml"]


def test_changed_prose_and_deleted_data_are_noticed(tmp_path):
    spec = "data: marks.csv\npage: a.md\n"
    folder = write(tmp_path / "experiments", {"a.yaml": spec, "a.md": "Old.", "marks.csv": MARKS})
    assert "Old." in lessons(tmp_path)["a.yaml"].markdown
    write(folder, {"a.md": "New."})
    assert "New." in lessons(tmp_path)["a.yaml"].markdown
    (folder / "marks.csv").unlink()
    assert "marks.csv" in str(lessons(tmp_path)["a.yaml"].faults[0])


def test_a_moved_site_keeps_its_cache(tmp_path, built):
    write(tmp_path / "old/experiments", {"a.yaml": LEARNER, "marks.csv": MARKS})
    lessons(tmp_path / "old")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert all(file.is_file() for file in lessons(tmp_path / "new")["a.yaml"].reads)
    assert built == ["a.yaml"]


@pytest.mark.parametrize("method", ["fork", "spawn"][os.name == "nt" :])
def test_workers_build_what_one_process_does(tmp_path, monkeypatch, method):
    files = {"a.yaml": LEARNER, "b.yaml": QUICK, "c.yaml": "titel: x", "marks.csv": MARKS}
    write(tmp_path / "experiments", files)
    alone = lessons(tmp_path)
    shutil.rmtree(tmp_path / ".cache")
    monkeypatch.setattr(module, "_start_method", lambda: method)
    monkeypatch.setattr(module, "cores", lambda: 2)
    monkeypatch.setitem(module.LESSONS_PER_WORKER, method, 1)
    places = [Place.of(spec, tmp_path) for spec in specs_under(tmp_path)]
    a, b, c = dict(module._in_parallel(places, Wording())).values()
    assert (a, b, c.faults) == (alone["a.yaml"], alone["b.yaml"], alone["c.yaml"].faults)


def test_a_bug_of_ours_is_one_lessons_fault(tmp_path, monkeypatch):
    write(tmp_path / "experiments", {"a.yaml": QUICK, "b.yaml": QUICK})
    build = builder.build
    monkeypatch.delenv("PERCEPTRON_DEBUG", raising=False)
    monkeypatch.setattr(
        builder, "build", lambda f, *rest: build(f, *rest) if f.stem == "b" else 1 / 0
    )
    found = lessons(tmp_path)
    assert "a.yaml:1: perceptron itself failed" in str(found["a.yaml"])
    assert "ZeroDivisionError" in str(found["a.yaml"])
    assert found["b.yaml"].body


def test_two_pages_cannot_share_an_address(tmp_path):
    names = ["a.yaml", "a.yml", "index.yaml", "notes.yaml"]
    write(tmp_path / "experiments", dict.fromkeys(names, QUICK))
    found = lessons(tmp_path, docs=["experiments/notes/index.md"])
    assert [name for name in names if isinstance(found[name], Refusal)] == names[1:]
    assert "same address as experiments/a.yaml" in str(found["a.yml"])


@pytest.mark.skipif(os.name == "nt", reason="links need privileges on Windows")
def test_a_link_out_of_the_site_is_refused_even_when_cached(tmp_path):
    files = {"a.yaml": LEARNER, "b.yaml": QUICK, "marks.csv": MARKS}
    folder = write(tmp_path / "site/experiments", files)
    lessons(tmp_path / "site")
    for name in ("b.yaml", "marks.csv"):
        (folder / name).symlink_to((folder / name).rename(tmp_path / name))
    found = lessons(tmp_path / "site")
    assert all("outside the site's folder" in str(found[name]) for name in ("a.yaml", "b.yaml"))
