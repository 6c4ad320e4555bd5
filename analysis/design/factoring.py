"""QR, with R's rule for aliased columns: one that the earlier ones explain is passed over."""

import numpy as np

from unbend.analysis.arrays import Mask, Matrix, Vector, blocks

# R's, as a share of the column's length. Here the columns were centred first, so it bites only on real aliases.
TOLERANCE = 1e-7


def qr(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """Overwrites `matrix`, if it is long. Cholesky is several times quicker than Householder there."""
    if matrix.size < 50_000 or len(matrix) < 2 * matrix.shape[1]:
        return np.linalg.qr(matrix)
    r = np.eye(matrix.shape[1])
    # A pass loses the square of the condition number, and a second pass wins it back.
    for _ in range(2):
        gram = matrix.T @ matrix
        lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
        sizes = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
        if sizes[0] < 1e-12 * sizes[-1]:
            return np.linalg.qr(matrix)
        factor = np.linalg.cholesky(gram, upper=True)
        inverse = np.linalg.inv(factor)
        for part in blocks(len(matrix), min(matrix.shape[1], 32)):
            matrix[part] = (inverse.T @ matrix[part].T).T
        r = factor @ r
        if sizes[0] > 1e-3 * sizes[-1]:
            break
    return matrix, r


def independent(r: Matrix, noise: Vector) -> Mask:
    """Which columns to keep, given the length of each one's rounding error.

    The columns of R have the same lengths and angles as those that it came from.
    """
    lengths = np.linalg.norm(r, axis=0)
    least = np.maximum(TOLERANCE * lengths, noise)
    if r.shape[0] == r.shape[1] and (np.abs(r.diagonal()) > least).all():
        return np.ones(len(lengths), bool)
    keep, found, rank = np.zeros(len(lengths), bool), np.zeros((len(r), len(r))), 0
    for place, column in enumerate(r.T):
        for _ in range(2):
            column = column - (found[:rank] @ column) @ found[:rank]
        if rank < len(r) and (length := np.linalg.norm(column)) > least[place]:
            keep[place], found[rank], rank = True, column / length, rank + 1
    return keep
