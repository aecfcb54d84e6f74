"""This package is NEAT itself: a population in species, with classic or adaptive breeding."""
