"""This package is NEAT by the rules of neat-python 2.0, for scripts that were written for it."""
