"""Which event calls what."""
