"""A fit in the forms that people take away."""
