"""Tables in, results out. Nothing here imports Dash or draws."""
