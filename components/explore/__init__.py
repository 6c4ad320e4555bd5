"""The Explore tab: the model bar, the verdict, the four live panels and the details below them."""
