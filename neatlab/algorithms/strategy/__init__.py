"""This package is the evolution strategy that `es` and adaptive NEAT share."""
