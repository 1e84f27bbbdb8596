"""Saved spells."""
