"""Django looks for a database backend in its package's `base` module."""
