"""Backups of the SQLite database, and the checks that keep a command from harming it."""
