"""The default page's training and five figures, with pandas, scikit-learn and matplotlib."""

import io
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1])
y = (table.pop("label") == "yes").to_numpy()
X, X_test, y, y_test = train_test_split(
    table.to_numpy(), y, test_size=0.2, stratify=y, random_state=0
)
scaler = StandardScaler().fit(X)
X, X_test = scaler.transform(X), scaler.transform(X_test)

model = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, average=True)
mistakes = []
for _ in range(20):
    model.partial_fit(X, y, classes=[False, True])
    mistakes.append((model.predict(X) != y).sum())
print(model.score(X, y), confusion_matrix(y_test, model.predict(X_test)))

weights, sample = model.coef_[0], X[:400]
for draw in (
    lambda axes: axes.barh(["no", "yes"], np.bincount(y)),
    lambda axes: axes.plot(mistakes),
    lambda axes: axes.barh(table.columns, weights),
    lambda axes: axes.scatter(model.decision_function(sample), sample[:, 0], c=y[:400]),
    lambda axes: axes.barh(table.columns, weights * X_test[0]),
):
    figure, axes = plt.subplots()
    draw(axes)
    figure.savefig(io.StringIO(), format="svg")
