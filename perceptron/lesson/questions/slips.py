"""Known mistakes. Each changes what is given, and the engine then works the question again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from perceptron.engine.model import ACTIVATIONS
from perceptron.language import tr
from perceptron.lesson.explain.notation import ALPHA, DELTA, THETA, Y_HAT, Y
from perceptron.lesson.questions.given import Given
from perceptron.lesson.questions.question import Part, Slip

Answer = Callable[[Given], Sequence[Part]]
Changes = Callable[[Given], Iterator[tuple[str, Given]]]


def slips(answer: Answer, given: Given, *kinds: Changes) -> list[Slip]:
    """A slip that makes training blow up leads to no answer."""
    changes = (each for kind in kinds for each in kind(given))
    return [(hint, parts) for hint, changed in changes if (parts := answer(changed))]


def in_the_sum(given: Given) -> Iterator[tuple[str, Given]]:
    network = given.network
    hint = tr("There is a tie. Did you use the other rule for one?")
    for tie in ("positive", "negative"):
        if tie != network.tie:
            yield hint, given.with_network(tie=tie)
    if any(layer.bias is not None for layer in network.layers):
        constant = network.bias_input
        yield tr("Did you forget the bias?"), given.with_network(bias_input=0 * constant)
        yield tr("Did you reverse the sign of the bias?"), given.with_network(bias_input=-constant)
    if network.threshold and not network.learns_threshold:
        hint = tr("Did you forget the threshold {threshold}?", threshold=THETA)
        yield hint, given.with_network(threshold=0 * network.threshold)


def in_the_activation(given: Given) -> Iterator[tuple[str, Given]]:
    network = given.network
    bare = [replace(layer, activation="identity") for layer in network.layers]
    if not ACTIVATIONS[network.top.activation].decides:
        hint = tr("That is the sum. Did you forget the activation?")
        yield hint, given.with_network(layers=(*network.hidden, bare[-1]), threshold=0)
    if network.hidden:
        hint = tr("Did you forget the activation of the hidden units?")
        yield hint, given.with_network(layers=(*bare[:-1], network.top))


def in_the_update(given: Given) -> Iterator[tuple[str, Given]]:
    network, options, rule = given.network, given.options, given.training.learning_rule
    assert options.rate and given.targets is not None
    yield tr("Did you reverse the sign of the update?"), given.with_options(rate=-options.rate)
    if options.rate != 1:
        yield tr("Did you leave out the rate {rate}?", rate=ALPHA), given.with_options(rate=1)
    if network.top.bias is not None:
        yield tr("Did you forget to update the bias?"), given.with_options(learn_bias=False)
    if options.l1 or options.l2:
        yield tr("Did you leave out the penalty?"), given.with_options(l1=0, l2=0)
    if options.momentum:
        yield tr("Did you leave out the momentum?"), given.with_options(momentum=0)
    if options.decay != "none":
        yield tr("The rate falls at each step. Did you keep it?"), given.with_options(decay="none")
    symbols = {"delta": DELTA, "target": Y, "output": Y_HAT}
    if network.top.activation == "sign" and rule.name == "perceptron":
        hint = tr("Did you use {target} where the rule has {target} − {output}?", **symbols)
        yield hint, given.with_options(rule="signed")
    if network.top.activation == "sign" and rule.name == "signed":
        hint = tr("Did you use {target} − {output} where the rule has {target}?", **symbols)
        yield hint, given.with_options(rule="perceptron")
    if network.top.activation == "sigmoid" and 0 <= given.targets.min() <= given.targets.max() <= 1:
        if "slope" in rule.formula:
            hint = tr("Did you leave the sigmoid's slope out of {delta}?", **symbols)
            yield hint, given.with_options(loss="cross-entropy")
        elif rule.formula == "y - y_hat":
            hint = tr("With this loss the sigmoid's slope cancels. Did you keep it?")
            yield hint, given.with_options(loss="squared")
