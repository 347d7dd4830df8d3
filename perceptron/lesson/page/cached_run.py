"""One spec, run at most once, and not at all when a store has everything that the page asks."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any

from perceptron.cache import Cache
from perceptron.experiment.paths import result_tree
from perceptron.experiment.paths.conditions import misses
from perceptron.experiment.paths.formulas import Saturated, Tree, evaluate, grown
from perceptron.experiment.privacy.public import for_page, published
from perceptron.experiment.privacy.withheld import Withheld, if_published
from perceptron.experiment.results import Results
from perceptron.experiment.run import run
from perceptron.faults import MOST_FAULTS, Fault, Note, Refusal, SpecError
from perceptron.lesson.blocks import Block
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.prose import Instructions, given_away
from perceptron.lesson.blocks.output import Figure, Output, Player, restored, stored
from perceptron.lesson.blocks.practice.explore import Explore
from perceptron.lesson.explain.markup import title_of
from perceptron.lesson.explain.notation import Wording, notation
from perceptron.lesson.page.advice import advice
from perceptron.lesson.page.default_page import default_page
from perceptron.lesson.page.page_items import Item, Placed, amounts, placed, read_page, read_prose
from perceptron.limits import Limit
from perceptron.read.data.table import DataFile
from perceptron.read.spec.files import DISK, Reader, beside
from perceptron.read.spec.scalars import one_line
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.source import parse

_PRESENTATION = ("title", "summary", "order", "page", "expect", "homework")  # change no result
_MARK = "\0"  # the key that tags a fraction or saturated output in JSON; no label holds it
_MOST_STORED = 200_000  # weights over all steps


class CachedRun:
    def __init__(
        self,
        file: Path,
        root: Path | None = None,
        store: Cache | None = None,
        wording: Wording | None = None,
        reader: Reader = DISK,
    ) -> None:
        """Given a site's `root`, every file must lie inside it. `wording` is the site's."""
        self.file, self.root, self.reader, self._store = file, root, reader, store
        self._items: list[Item] = []
        self.source = parse(reader.read_text(file), file)
        self.spec = spec = Spec.read(self.source, self.source.tree)
        with self.source.locating():
            symbols = spec.notation.model_dump(exclude_none=True)
            self.wording = (wording or Wording()).choosing(spec.language, symbols)
            self._tables = {
                ("data",) if name is None else ("compare", name, "data"): each.data
                for name, each in spec.experiments().items()
                if each.data
            }
            self.data_files = {
                name: beside(file, name, (*under, key), root, reader)
                for under, data in self._tables.items()
                for key, name in data.files.items()
            }
        self._as_gradient = notation(self.wording.notation).gradient
        settings = {k: v for k, v in self.source.tree.items() if k.casefold() not in _PRESENTATION}
        digests = [store.digest(each) for each in self.data_files.values() if store is not None]
        identity = json.dumps([settings, digests, repr(self.wording)])
        self._identity = sha256(identity.encode()).hexdigest()

    @property
    def title(self) -> str:
        return self.spec.title or one_line(title_of(self.file.stem)) or self.file.stem

    @property
    def is_private(self) -> bool:
        return any(data.is_private for data in self._tables.values())

    @property
    def withheld(self) -> list[Path]:
        """The data files, but for those that the spec lets the site offer wherever it uses them."""
        kept_back = (data for data in self._tables.values() if data.publish != "yes")
        names = (name for data in kept_back for name in data.files.values())
        return list(dict.fromkeys(self.data_files[name] for name in names))

    @property
    def private_weights(self) -> str:
        """A checksum of the weights that a site shows, if they come from a private table."""
        spec = self.spec
        is_learnt = spec.train or spec.model.weights == "least-squares"
        model = self.public_tree.get("model") if spec.data and spec.data.is_private else None
        return sha256(repr(model).encode()).hexdigest() if is_learnt and model else ""

    @property
    def private_counts(self) -> dict[str, int]:
        """Those of each class, if the main table is private."""
        is_private = self.spec.data and self.spec.data.is_private
        return dict(self.public_tree.get("data", {}).get("counts", {})) if is_private else {}

    @property
    def files(self) -> dict[str, DataFile]:
        # A file on disk may be large, and is then read in parts.
        return {
            name: DataFile(file, None if self.reader is DISK else self.reader.read_bytes(file))
            for name, file in self.data_files.items()
        }

    @cached_property
    def results(self) -> Results:
        check = self._check_page if self.spec.page and self._items else None
        with self.source.locating():
            return run(self.spec, self.files, self.source.locating, check)

    @cached_property
    def tree(self) -> Tree:
        return result_tree.tree(self.results)

    @property
    def public_tree(self) -> Tree:
        """The results that a site may hold, but for what is costly to work out."""
        return self._stored["computed"]

    @cached_property
    def _stored(self) -> dict[str, Tree]:
        def trees_to_store() -> dict[str, Tree]:
            runs = [self.results, *self.results.compare.values()]
            size = sum(len(run.training.steps) * run.weight_count for run in runs if run.training)
            trees = {"computed": result_tree.tree(published(self.results))}
            if self.spec.page and (self._as_gradient or not all(r.network.exact for r in runs)):
                trees["on paper"] = self._paper_tree
            left_out = [*result_tree.ON_REQUEST, *["steps"] * (size > _MOST_STORED)]
            left_out += ["geometry", "least_squares"] * any(each.solving_is_slow for each in runs)
            return {name: grown(tree, left_out) for name, tree in trees.items()}

        return dict(self.remembered(["values", bool(self.spec.page)], trees_to_store))

    @cached_property
    def _paper_tree(self) -> Tree:
        shown = for_page(self.results)
        return result_tree.tree(shown, as_gradient=self._as_gradient, for_prose=True)

    def look_up(self, path: str) -> Any:
        """A value for prose. Raises `Withheld` if it is one that the site must not hold."""
        if any(name in path.casefold() for name in result_tree.ON_REQUEST):
            return self.remembered(["result", path], partial(self._on_paper, path))
        if self._store is not None and "results" not in vars(self):
            with suppress(SpecError):
                return evaluate(self._stored.get("on paper", self.public_tree), path)
        return self._on_paper(path)

    def _on_paper(self, path: str) -> Any:
        try:
            return evaluate(self._paper_tree, path)
        except SpecError:
            if not self.is_private:
                raise
            evaluate(self.tree, path)  # raises if there is no such result at all
            raise Withheld((), f"`{path}` would tell of private rows.") from None

    def page(self) -> tuple[list[Item], Path | None]:
        """Asked for ahead of the results, it is checked before any long training."""
        page = self.spec.page or self.remembered("page", lambda: default_page(self.results))
        self._items, prose_file = read_page(page, self.source, self.root, self.reader)
        for at, item in enumerate(self._items if self.instructions else ()):
            if isinstance(item, Placed) and isinstance(item.block, Assessment):
                self._items[at:at] = self.instructions
                break
        return self._items, prose_file

    @cached_property
    def instructions(self) -> list[Placed]:
        """The block that shows them, if there are any."""
        key, typed = ("homework", "instructions"), self.spec.homework.instructions
        prose = read_prose(typed, self.source, key, self.root, self.reader)
        return [Placed(Instructions(typed=typed, prose=prose), self.source, key)] * bool(typed)

    def _check_page(self, dry_run: Results) -> None:
        """Find what faults can be found before the slow work of training."""
        self.check_totals(self._items, dry_run)
        faults = [item for item in self._items if isinstance(item, Fault)]
        for item in placed(self._items):
            try:
                with item.source.locating(*item.key), suppress(Withheld):
                    item.block.subject(dry_run)
            except Refusal as refusal:
                faults += refusal.faults
        if faults:
            raise Refusal(*sorted(faults, key=lambda fault: fault.line))

    def check_totals(self, items: Sequence[Item], dry_run: Results | None = None) -> None:
        """Refuse the block that takes the page past a limit, before any is drawn."""

        def frames(block: Explore) -> int:
            def count() -> int:
                return block.frames(block.subject(dry_run or self.results))

            with suppress(SpecError):  # a block that is at fault says so in its turn
                return count() if dry_run else int(self.remembered(["frames", repr(block)], count))
            return 0

        total = Counter[Limit]()
        for item in placed(items):
            for limit, amount in amounts(item.block, frames):
                total[limit] += amount
                if excess := limit.excess(total[limit]):
                    raise Refusal(item.source.fault(item.key, f"{excess} Split the lesson."))

    def misses(self) -> list[Fault]:
        found = self.remembered(
            ["expect", self.spec.expect],
            lambda: [miss.args for miss in islice(misses(self.results, self.tree), MOST_FAULTS)],
        )
        return [self.source.fault(tuple(key), cause) for key, cause in found]

    def notes(self) -> list[Note]:
        asked = ["advice", list(self.spec.expect), bool(self.spec.page)]
        found = self.remembered(asked, lambda: list(advice(self.results)))
        return [Note(self.file, self.source.line(tuple(key)), text) for key, text in found]

    def given_away(self, block: Block, formulas: list[str]) -> str | None:
        find = partial(if_published, lambda: given_away(block, for_page(self.results), formulas))
        return self.remembered(["given away", repr(block), formulas], find) or None

    def outputs(self, block: Block) -> list[Output] | None:
        """None if it needs more than a private table publishes."""
        name = repr(block.model_copy(update={"caption": None}))
        made = self.remembered(name, lambda: if_published(lambda: block.outputs(self.results)))
        return None if made is None else list(made if self._store is None else restored(made))

    def remembered(self, name: object, work_out: Callable[[], Any]) -> Any:
        """Something that depends on the results alone, and that JSON can hold."""
        if self._store is None:
            return work_out()
        key = sha256(json.dumps([self._identity, name]).encode()).hexdigest()
        if (held := self._store.get(key)) is None:
            self._store.put(key, held := json.dumps(work_out(), default=_encoded).encode())
        return json.loads(held, object_hook=_decoded)


def _encoded(value: Fraction | Saturated | Figure | Player) -> object:
    if isinstance(value, Saturated):
        return {_MARK: value.value}
    if isinstance(value, Fraction):
        return {_MARK: f"{value.numerator:x}/{value.denominator:x}"}  # hex has no limit on digits
    return stored(value)


def _decoded(node: dict[str, Any]) -> Any:
    if _MARK not in node:
        return node
    if isinstance(value := node[_MARK], str):
        return Fraction(*(int(part, 16) for part in value.split("/")))
    return Saturated(value)
