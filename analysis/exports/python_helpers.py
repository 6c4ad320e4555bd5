"""The functions that a Python script defines for itself where its model needs them."""

HELPERS = {
    "poly": '''
def poly(x, alpha, beta):
    """R's orthogonal polynomials, from their three-term recurrence."""
    columns = [0 * x, 0 * x + 1 / beta[0]]
    for j in range(len(alpha)):
        columns.append(((x - alpha[j]) * columns[-1] - beta[j] * columns[-2]) / beta[j + 1])
    return np.column_stack(columns[2:])''',
    "splines": '''
def splines(knots, boundary, degree):
    """Every B-spline but the first, which the intercept stands for."""
    ends = np.repeat(boundary, degree + 1).reshape(2, -1)
    return interpolate.BSpline([*ends[0], *knots, *ends[1]], np.eye(len(knots) + degree + 1)[:, 1:], degree)''',
    "ns": '''
def ns(x, knots, boundary):
    """R's natural cubic splines, which are straight beyond the boundary."""
    basis, inside = splines(knots, boundary, 3), np.clip(x, *boundary)
    straight = np.linalg.qr(basis(boundary, 2).T, mode="complete")[0][:, 2:]
    return (basis(inside) + np.asarray(x - inside)[:, None] * basis(inside, 1)) @ straight''',
    "elastic_net": '''
def elastic_net(x, y, w, penalty, alpha, intercept):
    """Coordinate descent, with the standardising and the scale of the penalty that R's glmnet has."""
    w = np.asarray(w / w.sum())
    columns = np.column_stack([x.iloc[:, intercept:], y])
    means = w @ columns
    spreads = np.sqrt(w @ (columns - means) ** 2)
    if not intercept:
        means, spreads[-1] = 0 * means, np.sqrt(w @ y**2)
    spreads[np.ptp(columns, axis=0) == 0] = np.inf
    columns = (columns - means) / spreads
    gram, penalty = columns.T * w @ columns, penalty / spreads[-1]
    slopes = np.zeros(len(gram) - 1)
    for _ in range(100_000):
        before = slopes.copy()
        for j in np.flatnonzero(gram.diagonal()[:-1]):
            pull = gram[j, -1] - gram[j, :-1] @ slopes + gram[j, j] * slopes[j]
            slopes[j] = np.sign(pull) * max(abs(pull) - penalty * alpha, 0) / (gram[j, j] + penalty * (1 - alpha))
        if np.abs(slopes - before).max() < 1e-12:
            break
    slopes *= spreads[-1] / spreads[:-1]
    return pd.Series([*[means[-1] - means[:-1] @ slopes] * intercept, *slopes], x.columns)''',
}
