"""A feed-forward network has no memory."""

from neatlab.neat.nn.phenotype import Phenotype


class FeedForwardNetwork(Phenotype):
    """This network's outputs depend only on its inputs. A node in or behind a cycle stays at 0."""

    _kind = "feed_forward"
