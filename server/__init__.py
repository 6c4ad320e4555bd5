"""The table store, the routes and guards around the dashboard, and the servers that run it."""

UPLOAD = "/upload"
