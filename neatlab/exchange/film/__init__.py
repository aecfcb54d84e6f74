"""This package films a run's learning. Start reading at `saving.py`, and then `directing.py`."""
