"""`{% load features %}` brings the tags that the features declare in their `parts`."""

from campaign import features
from rolls.play.drawing import register

__all__ = ["register"]

features.load("parts")
