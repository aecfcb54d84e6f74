"""In interactive evolution, a person picks the parents of each generation."""
