"""From a spec's `model`, `train` and `features` to a trained network."""
