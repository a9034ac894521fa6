"""Posts and claims in, stances out."""
