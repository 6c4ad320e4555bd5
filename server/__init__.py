"""The table store, the routes beside the page, and the servers that run it."""
