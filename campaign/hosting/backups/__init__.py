"""This package backs up the database, and keeps commands from harming it."""
