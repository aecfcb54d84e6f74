"""Many seeds of several experiments, and how they compare."""
