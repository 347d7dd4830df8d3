import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from perceptron import cache as module
from perceptron.cache import Cache


def entries(cache):
    return list(cache.folder.glob("[!.]*"))


def test_a_value_outlives_its_build(tmp_path):
    Cache(tmp_path).put("figure", b"<svg/>")
    assert Cache(tmp_path).get("figure") == b"<svg/>"
    assert Cache(tmp_path).get("another") is None


@pytest.mark.parametrize("damage", [lambda _: b"", lambda b: b[:-1], lambda b: b[:-1] + b"?"])
def test_a_damaged_entry_is_a_miss(tmp_path, damage):
    cache = Cache(tmp_path)
    cache.put("figure", b"<svg/>")
    [entry] = entries(cache)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.get("figure") is None


def test_a_folder_that_cannot_be_written_is_an_empty_cache(tmp_path):
    (tmp_path / ".cache").write_text("in the way")
    cache = Cache(tmp_path)
    cache.put("figure", b"<svg/>")
    cache.trim()
    assert cache.get("figure") is None


def test_the_fingerprint_follows_our_code_and_every_library(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "PACKAGE", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    fingerprint = module.fingerprint.__wrapped__
    seen = [fingerprint()]
    for code in ("rate = 1", "rate = 2"):
        (tmp_path / "rules.py").write_text(code)
        seen.append(fingerprint())
    (tmp_path / "numpy-99.0.dist-info").mkdir()
    assert len({*seen, fingerprint()}) == 4


def test_another_fingerprint_sees_nothing(tmp_path, monkeypatch):
    Cache(tmp_path).put("figure", b"<svg/>")
    monkeypatch.setattr(module, "fingerprint", lambda: b"upgraded")
    assert Cache(tmp_path).get("figure") is None


def test_nothing_is_kept_once_a_file_is_saved_in_mid_build(tmp_path):
    data = tmp_path / "marks.csv"
    data.write_text("1")
    cache = Cache(tmp_path)
    key = cache.digest(data)
    data.write_text("2")
    os.utime(data, (now := time.time(), now))
    cache.put(key, b"drawn from 2")
    assert cache.get(key) is None


def test_readers_never_see_half_of_a_write(tmp_path):
    values = [bytes([n]) * 200_000 for n in range(4)]

    def race(value):
        cache = Cache(tmp_path)
        return {cache.put("figure", value) or cache.get("figure") for _ in range(20)}

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(race, values)) - {None} <= set(values)
    assert Cache(tmp_path).get("figure") in values


def test_trimming_drops_the_oldest_and_spares_what_is_in_use(tmp_path):
    cache = Cache(tmp_path)
    for day, key in enumerate(["in use", "old", "recent"], 1):
        cache.put(key, bytes(10_000))
        os.utime(max(entries(cache), key=os.path.getmtime), (day * 86400, day * 86400))
    cache.get("in use")
    cache.trim(spare=15_000)
    assert [bool(cache.get(key)) for key in ["in use", "old", "recent"]] == [True, False, True]
