"""Models side by side, on the same rows and in the response's own units."""
