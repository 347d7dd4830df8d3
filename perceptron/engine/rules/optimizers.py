"""The optimizers, which turn a weight's gradient into its change. A new one is one more entry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from perceptron.language import tr_later

Change = tuple[Any, Any, Any]
"""What is added to the weight, and the two numbers to remember for its next update."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Optimizer:
    name: str  # as `train.optimizer` spells it
    title: str
    change: Callable[[Any, Any, Any, Any, Any, Any, Any], Change]
    """From (g, first, second, rate, t, settings, maths).

    g is the gradient, and t counts updates from 1. `first` and `second` are what it remembered
    last time, and start at 0. `maths` has NumPy's exp, log, log1p, sqrt, tanh and maximum.
    """
    formulas: Mapping[str, str]
    """The same for the page to print, in Python's syntax: each name's new value, ending with w's.

    They can use w, g or step, rate, t, the `settings` and each other. m_hat prints as m̂.
    """
    takes_step: bool = False  # its function is given the step, −rate · g, in place of g
    remembers: tuple[str, ...] = ()  # the names in `formulas` of `first` and `second`
    settings: tuple[str, ...] = ()
    """The keys under `train` that only it reads. With another optimizer they are refused."""
    rational: bool  # it has no exp, log or root, so it can be worked in fractions
    rate: Fraction | None = None
    """Where none is given. Without one, a rate is found that is stable for plain descent."""


def _momentum(step: Any, v: Any, unused: Any, rate: Any, t: Any, s: Any, maths: Any) -> Change:
    v = s.momentum * v + step
    return v, v, unused


def _adam(g: Any, m: Any, v: Any, rate: Any, t: Any, s: Any, maths: Any) -> Change:
    """Kingma and Ba's Algorithm 1."""
    m = 0.9 * m + 0.1 * g
    v = 0.999 * v + 0.001 * (g * g)
    m_hat = m * (1 / (1 - 0.9**t) if t < 400 else 1)  # by then the slow power rounds away
    v_hat = v * (1 / (1 - 0.999**t) if t < 40_000 else 1)
    return -rate * m_hat / (maths.sqrt(v_hat) + 1e-8), m, v


SGD = Optimizer(
    name="sgd",
    title=tr_later("Gradient descent"),
    change=lambda step, first, second, rate, t, s, maths: (step, first, second),
    takes_step=True,
    formulas={"w": "w + step"},
    rational=True,
)

OPTIMIZER_TABLE = (
    SGD,
    Optimizer(
        name="sgd",
        title=tr_later("Momentum"),
        change=_momentum,
        takes_step=True,
        formulas={"v": "momentum * v + step", "w": "w + v"},
        remembers=("v",),
        settings=("momentum",),
        rational=True,
    ),
    Optimizer(
        name="adam",
        title=tr_later("Adam"),
        change=_adam,
        formulas={
            "m": "0.9 * m + 0.1 * g",
            "v": "0.999 * v + 0.001 * g ** 2",
            "m_hat": "m / (1 - 0.9 ** t)",
            "v_hat": "v / (1 - 0.999 ** t)",
            "w": "w - rate * m_hat / (sqrt(v_hat) + 1e-8)",
        },
        remembers=("m", "v"),
        rational=False,
        rate=Fraction("0.001"),
    ),
)
