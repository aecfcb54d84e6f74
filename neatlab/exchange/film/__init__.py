"""A film of a run's learning. Start reading at `saving.py`, and then at `directing.py`."""
