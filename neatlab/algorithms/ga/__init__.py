"""This package is a genetic algorithm for networks of a fixed topology, after Kulju (2018)."""
