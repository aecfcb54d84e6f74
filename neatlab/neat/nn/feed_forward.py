"""A network without memory."""

from neatlab.neat.nn.phenotype import Phenotype


class FeedForwardNetwork(Phenotype):
    """Its outputs depend on the inputs alone. A node in a cycle, or behind one, stays at 0."""

    _kind = "feed_forward"
