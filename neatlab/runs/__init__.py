"""This package plays a run, and rewinds, forks and inspects a stored one."""
