"""NEAT by the rules of neat-python 2.0, for the scripts that were written for it."""
