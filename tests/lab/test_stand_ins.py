"""What takes the place of the libraries that a browser lacks."""

import ast
import sys

from perceptron.cache import PACKAGE
from perceptron.lab.hosting import pins


def test_every_library_that_a_lesson_imports_is_in_the_browser_or_accounted_for():
    """If this fails, pin a wheel in lab/hosting/pins.py or write a stand-in in browser.py."""
    shipped = {wheel.partition("==")[0].removesuffix("_py") for wheel in pins.WHEELS}
    shipped |= {*sys.stdlib_module_names, "markupsafe", "yaml", "perceptron"}
    stood_in = {"math_core", "threadpoolctl", "scipy.optimize.nnls"}
    never_reached = {"duckdb", "llvmlite", "matplotlib", "numba", "sklearn"}
    layers = ["engine", "experiment", "lab/picture", "lesson", "read"]
    imported = set()
    for file in (file for layer in layers for file in (PACKAGE / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {start + each.name for each in node.names}
    known = shipped | stood_in | never_reached
    assert not {name for name in imported if not {name, name.partition(".")[0]} & known}
