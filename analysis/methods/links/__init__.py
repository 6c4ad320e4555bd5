"""Generalised linear models: a link makes the mean linear, and a family says how y scatters around it."""
