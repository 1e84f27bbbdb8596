"""Preparing scenes and clues, and who knows which clue."""
