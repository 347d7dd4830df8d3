"""`perceptron.fit` and its estimators, which need no spec."""
