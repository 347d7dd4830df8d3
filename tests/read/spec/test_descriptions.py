"""The descriptions are the manual's reference."""

import ast
import inspect
from itertools import pairwise

from perceptron.language import language_codes
from perceptron.read.spec import data, model, schema, train
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.train import Train


def test_every_language_is_listed():
    said = Spec.model_fields["language"].description
    assert [code for code in language_codes() if f"`{code}`" not in said] == []


def test_the_rules_are_stated_as_books_state_them():
    assert (
        "`perceptron`: δ = y − ŷ on a mistake. `signed`: δ = y on a mistake, with y = ±1. "
        "`hebb`: δ = y on every row, with y = ±1. `delta`: gradient descent on the `loss`."
    ) in Train.model_fields["rule"].description


def test_a_key_is_described_by_the_docstring_that_python_finds_beneath_it():
    for module in (data, model, schema, train):
        classes = ast.parse(inspect.getsource(module)).body
        for owner in (node for node in classes if isinstance(node, ast.ClassDef)):
            for pair in pairwise(owner.body):
                match pair:
                    case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(text)):
                        field = getattr(module, owner.name).model_fields[key]
                        assert field.description == " ".join(text.split())
