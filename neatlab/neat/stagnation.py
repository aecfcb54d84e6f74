"""The name that a script gives to `Config` for stagnation."""


class DefaultStagnation:
    """Stands for neatlab's own rule for species that make no progress."""
