"""What determines a run: its task, algorithm, settings, limits and schedule."""
