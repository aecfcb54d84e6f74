"""A run's history is a record of each generation, and a summary of the whole run."""
