import pytest
from specs import refusal


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        *((f"train: {{{key}: -1}}", f"`{key}` cannot be negative") for key in ("l1", "l2")),
        ("train: {tolerance: -1}", "`tolerance` cannot be negative"),
        *((f"train: {{momentum: {n}}}", "from 0 to below 1") for n in (-1, 1)),
        ("train: {epochs: 1000001}", "limit of 1,000,000 epochs"),
        ("model: {activation: sign, band: -1}", "`band` cannot be negative"),
        ("model: {kernel: {kind: polynomial, offset: -1}}", "`offset` cannot be negative"),
        ("model: {kernel: {kind: polynomial, degree: 0}}", "`degree` should be greater"),
        ("model: {kernel: {kind: rbf, gamma: 0}}", "`gamma` must be above 0"),
        ("inputs: {a: {range: [1, 1]}, b: {}}", "from the lower number to the higher"),
        (f"cases: {dict.fromkeys(range(501), 1)}", "limit of 500 cases"),
    ],
    ids=lambda text: text[:40],
)
def test_a_number_out_of_bounds_is_refused_at_its_line(tmp_path, keys, words):
    said = refusal(tmp_path, f"data: and\n{keys}")
    assert said.startswith("spec.yaml:2:")
    assert words in said
