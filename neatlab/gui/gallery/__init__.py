"""The first screen: what there is to evolve."""
