"""A bird, gravity and pipes."""
