"""A script passes `DefaultStagnation` to `Config`."""


class DefaultStagnation:
    """This class is only a placeholder, since neatlab's engine removes stagnant species."""
