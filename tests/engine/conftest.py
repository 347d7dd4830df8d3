from collections.abc import Callable
from pathlib import Path

import pytest
import yaml

from perceptron.results.experiment import run
from perceptron.results.results import Results
from perceptron.spec.schema import Spec


@pytest.fixture(scope="session")
def ran() -> Callable[..., Results]:
    """Runs a spec given as YAML, or as keywords."""

    def ran(text: str = "{}", **keys: object) -> Results:
        return run(Spec.model_validate(yaml.load(text, yaml.BaseLoader) | keys), Path("spec.yaml"))

    return ran
