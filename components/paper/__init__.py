"""Results for reading away from the page: figures as files, the report, and the same sections as plain text."""
