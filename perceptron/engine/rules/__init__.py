"""The tables of rules, losses and optimizers, and which entry a spec's words stand for.

An entry's functions are plain arithmetic with no `if`, so they run as they stand on fractions,
floats and arrays, and numba can compile them. The spec reads the tables, so they import no NumPy.
"""

from perceptron.engine.rules.losses import WITH_A_LOSS, Loss
from perceptron.engine.rules.optimizers import OPTIMIZER_TABLE, SGD, Optimizer
from perceptron.engine.rules.rule import WITHOUT_A_LOSS, Rule, signed

__all__ = ["OPTIMIZER_TABLE", "SGD", "Loss", "Optimizer", "Rule", "signed"]

TABLE = (*WITHOUT_A_LOSS, *WITH_A_LOSS)

# In the table's order. Where entries share a name, the first stands for it.
RULES = {rule.name: rule for rule in (*TABLE, *TABLE[::-1])}
LOSSES = {loss.loss_name: loss for loss in (*WITH_A_LOSS, *WITH_A_LOSS[::-1])}
OPTIMIZERS = {each.name: each for each in (*OPTIMIZER_TABLE, *OPTIMIZER_TABLE[::-1])}


def rule_for(
    name: str | None, activation: str | None, hidden_layers: bool, loss: str | None = None
) -> Rule:
    """The entry that a loss or a name stands for, or with neither the default."""
    if loss:
        same = (each for each in WITH_A_LOSS if each.loss_name == loss)
        return next((each for each in same if activation in each.suits), LOSSES[loss])
    if name and not hidden_layers:
        name = RULES[name].same_as.get(activation or "", name)
    named = [rule for rule in TABLE if rule.name == name]
    able = named or [rule for rule in TABLE if rule.descends or not hidden_layers]
    return next((rule for rule in able if activation in rule.default_for), able[0])


def activations_for(loss: str | None) -> list[str]:
    """Those that a loss suits, or with none the perceptron rule. The usual ones come first."""
    named = [each for each in WITH_A_LOSS if each.loss_name == loss]
    return [name for rule in named or TABLE[:1] for name in rule.suits]


def optimizer_for(name: str, options: object) -> Optimizer:
    """Of the entries with this name, the last whose own settings are all among the options."""
    named = (each for each in reversed(OPTIMIZER_TABLE) if each.name == name)
    given = (each for each in named if all(getattr(options, key) for key in each.settings))
    return next(given, OPTIMIZERS[name])
