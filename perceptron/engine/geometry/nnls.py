"""Non-negative least squares as SciPy has it, for small systems and for a browser."""

import numpy as np

from perceptron.engine.arrays import Array


def nnls(A: Array, b: Array, *, maxiter: int) -> tuple[Array, float]:
    """The x ≥ 0 that makes |Ax − b| least, and that length, by Lawson and Hanson's method."""
    x = np.zeros(A.shape[1])
    for _ in range(maxiter):
        # Judged at right angles to the columns in use, since b − Ax would lose a thin gap's digits.
        used = np.flatnonzero(x)
        across = np.linalg.qr(A[:, used], mode="complete")[0][:, len(used) :].T
        columns = across @ A
        gradient = (across @ b) @ columns
        is_rounding = np.linalg.norm(columns, axis=0) <= 1e-14 * np.linalg.norm(A, axis=0)
        gradient[used] = gradient[is_rounding] = 0
        better = _with_column(A, b, x, int(gradient.argmax())) if gradient.max() > 0 else x
        if np.array_equal(better, x):
            break
        x = better
    return x, float(np.linalg.norm(A @ x - b))


def _with_column(A: Array, b: Array, x: Array, column: int) -> Array:
    """Move towards the least-squares solution, and drop each column whose share reaches zero."""
    free = x > 0
    free[column] = True
    while True:
        goal, (Q, R) = np.zeros(len(x)), np.linalg.qr(A[:, free])
        goal[free] = np.linalg.solve(R, Q.T @ b)
        if not len(blocked := np.flatnonzero(goal < 0)):
            return goal
        steps = x[blocked] / (x[blocked] - goal[blocked])
        x = np.maximum(x + steps.min() * (goal - x), 0)
        free[blocked[steps.argmin()]] = False
