"""Gets every spec's lesson: from the cache, or else built, on several cores where that pays."""

import functools
import gc
import io
import json
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import chain, repeat

from perceptron.cache import Cache
from perceptron.cores import cores
from perceptron.faults import Note, Refusal, guarded
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.progress import progress
from perceptron.publish.site.folder import Place, inside, misplaced
from perceptron.read.spec.files import DISK, Excerpt

Outcome = Lesson | Refusal

LESSONS_PER_WORKER = {"fork": 3, "spawn": 6}
"""The fewest that repay starting a worker. A spawned one has to import everything again."""

_WARMING_UP = threading.Lock()
"""Two threads that import the same modules at once can each find one half loaded."""


def lessons(places: list[Place], docs: Iterable[str], wording: Wording) -> dict[Place, Outcome]:
    with _WARMING_UP:  # wait for it to end
        pass
    found: dict[Place, Outcome] = {at: Refusal(why) for at, why in misplaced(places, docs).items()}
    cache_of = functools.cache(Cache)  # so that data shared by lessons is hashed once
    for at in places:
        if at.root and at not in found and (lesson := _recall(at, cache_of(at.root), wording)):
            found[at] = lesson
    cold = [place for place in places if place not in found]
    rest = ((place, _build(place, wording)) for place in cold if place not in found)
    with progress("Building lessons", len(cold)) as advance:
        for place, outcome in chain(_in_parallel(cold, wording), rest):
            found[place] = outcome
            advance(1)
    return {place: found[place] for place in places}


def warm_up() -> None:
    """Load what a build needs. If that fails, the build that needs it will say why."""
    gc.disable()  # imports make many objects and no garbage
    with _WARMING_UP, suppress(Exception):
        import_module("perceptron.lesson.page.build")
    gc.freeze()
    gc.enable()


def _build(place: Place, wording: Wording) -> Outcome:
    cache = Cache(place.root) if place.root else None
    try:
        with guarded(place.spec):
            from perceptron.lesson.page.build import build

            reader = DISK if place.text is None else Excerpt(place.spec, place.text)
            lesson = build(place.spec, place.address, place.root, cache, wording, reader)
    except Refusal as refusal:
        return refusal
    if cache:
        _keep(lesson, place, cache, wording)
    return lesson


def _start_method() -> str:
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _in_parallel(places: list[Place], wording: Wording) -> Iterator[tuple[Place, Outcome]]:
    """As many of the lessons as workers can build. The caller builds the rest."""
    method = _start_method()
    workers = min(cores(), len(places) // LESSONS_PER_WORKER[method], 8)
    if workers < 2:
        return

    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    if method == "fork":
        warm_up()
    with (
        suppress(BrokenExecutor, OSError, NotImplementedError),
        ProcessPoolExecutor(workers, get_context(method), _end_with_parent) as pool,
    ):
        yield from zip(places, pool.map(_build, places, repeat(wording)), strict=True)


def _end_with_parent() -> None:
    """Without this, the workers of a killed build would wait for ever."""
    import signal
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


def _recall(place: Place, cache: Cache, wording: Wording) -> Lesson | None:
    """A cached lesson is good for as long as the files that it read are unchanged."""
    root = cache.root
    with suppress(OSError):
        if held := cache.get(_key(place, cache, wording)):
            stream = io.BytesIO(held)
            head = json.loads(stream.readline())
            reads = {root / name: digest for name, digest in head.pop("reads").items()}
            if all(inside(file, root) and cache.digest(file) == reads[file] for file in reads):
                body = tuple(Chunk(stream.read(n).decode(), html) for n, html in head.pop("body"))
                files = {name: stream.read(size) for name, size in head.pop("files").items()}
                head["withheld"] = tuple(root / name for name in head["withheld"])
                head["notes"] = tuple(Note(root / name, *rest) for name, *rest in head["notes"])
                return Lesson(**head, body=body, files=files, reads=tuple(reads))
    return None


def _keep(lesson: Lesson, place: Place, cache: Cache, wording: Wording) -> None:
    """Store a line of JSON, then the bytes of the body and of each file."""
    with suppress(OSError, ValueError):  # ValueError: it read a file by a path outside the site
        names = {file: file.relative_to(cache.root).as_posix() for file in lesson.reads}
        reads = {names[file]: cache.digest(file) for file in lesson.reads}
        texts = [chunk.text.encode() for chunk in lesson.body]
        head = vars(lesson) | {
            "reads": reads,
            "withheld": [names[file] for file in lesson.withheld],
            "notes": [(names[note.file], note.line, note.cause) for note in lesson.notes],
            "body": [(len(text), c.html) for text, c in zip(texts, lesson.body, strict=True)],
            "files": {name: len(content) for name, content in lesson.files.items()},
        }
        parts = [json.dumps(head).encode(), b"\n", *texts, *lesson.files.values()]
        cache.put(_key(place, cache, wording), b"".join(parts))


def _key(place: Place, cache: Cache, wording: Wording) -> str:
    spec = f"{place.spec.name} {cache.digest(place.spec)} {place.text}"
    return f"lesson {place.address} {spec} {wording}"
