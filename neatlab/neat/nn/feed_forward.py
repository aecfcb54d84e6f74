"""A network without memory."""

from neatlab.neat.nn.phenotype import Phenotype


class FeedForwardNetwork(Phenotype):
    """Its outputs depend on the inputs alone: any recurrent connections carry nothing."""

    remembers = False
