"""What the live panels draw, as data. Given a fit at many λ, each array gains a first axis for λ."""
