"""A script passes `DefaultReproduction` to `Config`."""


class DefaultReproduction:
    """This class is only a placeholder, since neatlab's engine does the breeding."""
