"""Nonlinear least squares: a formula that the user typed, or a named one that finds its own start."""
