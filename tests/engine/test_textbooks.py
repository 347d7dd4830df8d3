"""Tables as books print them."""

from fractions import Fraction as F

from pytest import approx


def weights(network):
    return network.top.weights.tolist()


def test_and_ends_where_a_pencil_does_and_floats_do_not(ran):
    results = ran("{data: and, train: {rate: 0.1}, compare: {floats: {arithmetic: float}}}")
    assert weights(results.network) == [[F("0.2"), F("0.1")]]
    assert results.network.top.bias[0] == F("-0.3")
    assert (results.training.epochs, results.training.updates) == (6, 11)
    floats = results.compare["floats"]
    assert (floats.network.top.bias[0], floats.training.epochs) == (-0.20000000000000004, 4)


def test_cornell_or_with_a_bias_input_of_minus_one(ran):
    steps = ran("{data: or, model: {bias_input: -1}, train: {rate: 0.5}}").training.steps
    assert steps[0].after.top.bias[0] == F(1, 2)
    assert steps[1].passes[-1].z[0] == steps[6].passes[-1].z[0] == F(-1, 2)
    assert weights(steps[1].after) == [[0, F(1, 2)]]


def test_cs188_multiclass_update(ran):
    results = ran("""
        classes: [a, b, c]
        data: [[-2, 3, 1, c]]
        model: {weights: [[-2, 2, 1], [0, 3, 4], [1, 4, -2]], bias: none}
        train: {epochs: 1}
    """)
    assert results.training.steps[0].passes[-1].z.tolist() == [11, 13, 8]
    assert results.training.steps[0].deltas[0].tolist() == [0, -1, 1]
    assert weights(results.network) == [[-2, 2, 1], [2, 0, 3], [-1, 7, -1]]


def test_hagan_without_a_bias(ran):
    results = ran("""
        data: [[1, 2, 1], [-1, 2, 0], [0, -1, 0]]
        model: {weights: [1, -0.8], bias: none}
        train: {}
    """)
    assert [weights(step.after) for step in results.training.steps[:3]] == [
        [[2, F("1.2")]],
        [[3, F("-0.8")]],
        [[3, F("0.2")]],
    ]
    assert results.network.top.bias is None


def test_hagan_two_neurons(ran):
    results = ran("""
        data: [[1, 1, [0, 0]], [1, 2, [0, 0]], [2, -1, [0, 1]], [2, 0, [0, 1]],
               [-1, 2, [1, 0]], [-2, 1, [1, 0]], [-1, -1, [1, 1]], [-2, -2, [1, 1]]]
        model: {weights: [[1, 0], [0, 1]], bias: [1, 1]}
        train: {}
    """)
    assert weights(results.network) == [[-2, 0], [0, -2]]
    assert results.network.top.bias.tolist() == [-1, 0]
    assert (results.classes, results.rows.score.correct) == ((), 8)


def test_fausett_and_with_an_undecided_band(ran):
    results = ran("""
        data: [[1, 1, 1], [1, 0, -1], [0, 1, -1], [0, 0, -1]]
        model: {activation: sign, band: 0.2}
        train: {rule: signed}
    """)
    assert (weights(results.network), results.network.top.bias[0]) == ([[2, 3]], -4)
    assert results.training.epochs == 10


def test_wikipedia_nand_with_a_bias_and_a_threshold(ran):
    results = ran(
        "{data: nand, model: {bias: 0, threshold: 0.5, tie: negative}, train: {rate: .1}}"
    )
    twelfth = results.training.steps[11].after
    assert (weights(twelfth), twelfth.top.bias[0]) == ([[0, 0]], F(1, 2))
    assert weights(results.network) == [[F("-0.2"), F("-0.1")]]


def test_brownlee_line_in_floats_and_in_fractions(ran):
    results = ran("""
        data: [[1, 1], [2, 3], [4, 3], [3, 2], [5, 5]]
        model: {activation: identity}
        train: {rate: 0.01, epochs: 4}
        compare: {exact: {arithmetic: exact}}
    """)
    assert weights(results.compare["exact"].training.steps[1].after) == [[F("0.0694")]]
    for each in (results, results.compare["exact"]):
        assert float(each.network.top.weights[0, 0]) == approx(0.7904386102, abs=1e-10)
        assert float(each.network.top.bias[0]) == approx(0.230897491, abs=1e-9)


def test_adaline_cuts_midway_between_its_labels(ran):
    results = ran("{data: [[-1, 0], [1, 1]], train: {rule: delta, rate: 0.1}, cases: {a: [-0.5]}}")
    training = results.training
    assert results.cases["a"].passes[-1].z[0] == approx(0.25)
    assert results.cases["a"].verdict == 0
    networks = [results.start, training.steps[0].after, *(s.network for s in training.snapshots)]
    assert {network.threshold for network in networks} == {0.5}


def test_goodfellow_xor(ran):
    results = ran("""
        data: xor
        model:
          hidden: [{weights: [[1, 1], [1, 1]], bias: [0, -1], activation: relu}]
          weights: [1, -2]
          activation: identity
        cases: {both: [1, 1]}
    """)
    assert results.cases["both"].passes[0].output.tolist() == [2, 1]
    assert results.rows.score.mse == 0


def test_mazur_backpropagation(ran):
    network = ran("""
        data: [[0.05, 0.1, [0.01, 0.99]]]
        model:
          hidden: [{weights: [[0.15, 0.2], [0.25, 0.3]], bias: [0.35, 0.35]}]
          weights: [[0.4, 0.45], [0.5, 0.55]]
          bias: [0.6, 0.6]
          activation: sigmoid
        train: {rate: 0.5, epochs: 1, learn_bias: no}
    """).network
    hidden, top = (layer.weights.ravel() for layer in network.layers)
    assert hidden == approx([0.149780716, 0.19956143, 0.24975114, 0.29950229], abs=1e-8)
    assert top == approx([0.35891648, 0.408666186, 0.511301270, 0.561370121], abs=1e-8)
