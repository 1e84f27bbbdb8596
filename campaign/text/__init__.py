"""This package reads users' text, whatever it is for. Nothing here knows a feature or a model."""
