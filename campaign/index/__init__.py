"""Triggers tell the search index of every write, however that is made, so no feature has to."""
