"""NEAT itself: a population in species, which breed in the classic or the adaptive way."""
