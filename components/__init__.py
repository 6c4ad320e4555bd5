"""Results in, layout and figures out. Nothing here computes a statistic."""
