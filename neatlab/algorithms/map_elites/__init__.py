"""This package is MAP-Elites, with NEAT's genomes."""
