"""Sets Python up in a browser. This is the one place that knows which libraries it lacks.

numba needs nothing here, since the engine goes without it. Nor does DuckDB, which only reads files
on a disk, nor Babel, since the catalogues come compiled, nor matplotlib, which only exports.
"""

import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from importlib import invalidate_caches
from itertools import count
from types import SimpleNamespace
from typing import Any

import yaml
from markupsafe import escape

from perceptron.engine.geometry import nnls

Typeset = Callable[[str, bool], str]
"""From LaTeX, and whether it is displayed, to MathML or else to what is wrong with it."""

_ONLY_DISPLAYED = r"\\begin\{(?:align|equation|gather|multline)\*?\}"
_LABEL = r"\\label\{([^{}]*)\}"
_NUMBER = r'<mtext><span class="tml-eqn"></span></mtext>'
_LABELLED = r'<mtr id="L(\d+)"(.*?)><mtext class="tml-tag">'


def prepare(unpack: Callable[[str], bool], typeset: Typeset) -> None:
    """`unpack` fetches a module's archive, if it has one of its own. `typeset` calls Temml."""

    def find_spec(name: str, *_: object) -> None:
        if unpack(name):
            invalidate_caches()

    finder: Any = SimpleNamespace(find_spec=find_spec)
    sys.meta_path.insert(0, finder)
    vars(yaml)["CBaseLoader"] = yaml.BaseLoader
    converter = partial(Converter, typeset)
    stand_ins: dict[str, Any] = {
        "math_core": SimpleNamespace(LatexToMathML=converter, LatexError=ValueError),
        "scipy.optimize": nnls,
        "threadpoolctl": SimpleNamespace(threadpool_limits=lambda *_: nullcontext()),
    }
    sys.modules.update(stand_ins)


class Converter:
    """Temml, made to answer as math-core does, which has no wheel for a browser.

    Temml leaves numbers, alignment and rules to a stylesheet. Here they go into the MathML.
    """

    def __init__(self, typeset: Typeset, **_: bool) -> None:
        self._typeset, self._numbers = typeset, count(1)

    def convert_with_global_state(self, source: str, *, displaystyle: bool) -> str:
        # Temml drops the colon from a label such as eq:rule, so it gets only the place of each.
        labels, places = re.findall(_LABEL, source), count()
        source = re.sub(_LABEL, lambda _: rf"\label{{L{next(places)}}}", source)
        mathml = self._typeset(source, displaystyle or bool(re.search(_ONLY_DISPLAYED, source)))
        if not mathml.startswith("<math"):
            cause = re.split(" at position | at end of input", mathml)[0].strip()
            raise ValueError(f"Temml: {cause}.")

        def numbered(_: object) -> str:
            return f'<mtext class="tml-tag">({next(self._numbers)})</mtext>'

        def labelled(row: re.Match[str]) -> str:
            return f'<mtr{row[2]} id="{escape(labels[int(row[1])])}"><mtext>'

        mathml = re.sub(_LABELLED, labelled, re.sub(_NUMBER, numbered, mathml))
        aligned = r'style="text-align:\1;justify-items:\1;'
        mathml = re.sub(r'class="tml-(left|right)" style="', aligned, mathml)
        ruled = r'<mrow style="border-\1:.05em solid;padding-\1:.1em">'
        return re.sub(r'<menclose notation="(top|bottom)"[^>]*>', ruled, mathml)
