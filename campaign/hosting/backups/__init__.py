"""This package backs up the SQLite database, and keeps commands from harming it."""
