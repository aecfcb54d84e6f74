"""The name that a script gives to `Config` for reproduction."""


class DefaultReproduction:
    """Stands for neatlab's own breeding."""
