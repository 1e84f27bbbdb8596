"""Playing a scene, and searching it."""
