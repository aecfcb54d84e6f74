"""This package makes a task for two of a PettingZoo environment, parallel or turn-based."""
