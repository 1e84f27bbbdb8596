"""The search index. Triggers tell it of every write, however that is made, so no feature has to."""
