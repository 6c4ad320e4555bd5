"""From the state in the URL to the table and the fits that it stands for."""
