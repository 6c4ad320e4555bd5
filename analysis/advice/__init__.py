"""Which model to try next, and why."""
