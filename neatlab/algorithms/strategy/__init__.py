"""Draws children around a centre and learns from them, for `es` and for adaptive NEAT."""
