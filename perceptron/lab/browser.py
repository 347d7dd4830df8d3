"""Sets Python up in a browser. This is the one place that knows which libraries it lacks.

numba needs nothing here, since the engine goes without it. Nor does DuckDB, which only reads files
on a disk, nor Babel, since the catalogues come compiled, nor matplotlib, which only exports.
"""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import invalidate_caches
from types import SimpleNamespace
from typing import Any

import yaml

from perceptron.engine.geometry import nnls
from perceptron.lab import temml


def prepare(unpack: Callable[[str], bool], typeset: temml.Typeset) -> None:
    """`unpack` fetches a module's archive, if it has one of its own. `typeset` calls Temml."""

    def find_spec(name: str, *_: object) -> None:
        if unpack(name):
            invalidate_caches()

    finder: Any = SimpleNamespace(find_spec=find_spec)
    sys.meta_path.insert(0, finder)
    vars(yaml)["CBaseLoader"] = yaml.BaseLoader
    stand_ins: dict[str, Any] = {
        "math_core": SimpleNamespace(
            LatexToMathML=partial(temml.Converter, typeset), LatexError=temml.LatexError
        ),
        "scipy.optimize": nnls,
        "threadpoolctl": SimpleNamespace(threadpool_limits=lambda *_: nullcontext()),
    }
    sys.modules.update(stand_ins)
