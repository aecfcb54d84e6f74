"""This package holds NEAT's genetic operators: innovation numbers, crossover and mutation."""
