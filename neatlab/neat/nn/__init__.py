"""A script builds these networks from its genomes."""

from neatlab.neat.nn.feed_forward import FeedForwardNetwork
from neatlab.neat.nn.recurrent import RecurrentNetwork

__all__ = ["FeedForwardNetwork", "RecurrentNetwork"]
